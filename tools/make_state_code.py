"""Writes the code that follows from the declared fields of a world's state: see `buffkit/declared.py`.

usage: python tools/make_state_code.py [--check] [SOURCE_FOLDER]

It writes `snapshots/generated.py` and each record's `__slots__`. They are written ahead, not at import, so that mypyc
can compile them. With `--check` it changes nothing, and fails if a field is not declared or that code is out of date.
"""

import ast
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The records that a world's state is made of, by module, each after its base class.
RECORDS = {
    "geometry": "Shape",
    "state.paths": "Course Flight",
    "state.records": "StatState Flow PoolState Innate Blow Dose Hands Press ActorState Timed Recharge "
    "SenderState BuffState CastState ProjectileState AreaState",
    "state.questions": "Query",
    "state.turns": "TurnOrder Autopilot",
    "state.schedule": "Timer",
    "state.work": "Queued Event Delay Countdown",
    "state.world": "WorldState",
}
# A save holds these as lists, which have no room for further fields.
ONLY_GIVEN = ("Innate",)
# Side records, which are saved and copied field by field as a part of the record that has them.
PARTS = ("Course", "Flight", "Flow", "Hands", "Press", "Query", "TurnOrder", "Autopilot")
# For each type that can be saved: its name among the `Saver`'s writers and the `Restorer`'s readers, and its copy.
SINGLE = {
    "float": ("number", "{}"),
    "int": ("whole", "{}"),
    "Moment": ("moment", "{}"),
    "Age": ("age", "{}"),
    "bool": ("flag", "{}"),
    "str": ("text", "{}"),
    "frozenset[str]": ("tags", "{}"),
    "object": ("value", "self.value({})"),
    "ActorState": ("actor", "self.actor({})"),
    "SenderState": ("sender", "self.sender({})"),
}
# These are left out of a save when they are empty.
COMPOUND = {
    "list[float]": ("numbers", "{}.copy()"),
    "set[int]": ("wholes", "{}.copy()"),
    "Deadlines": ("deadlines", "{}.copy()"),
    "Streams": ("streams", "{}.copy()"),
    "dict[AbilityDef, int]": ("abilities", "{}.copy()"),
    "dict[str, object]": ("named_values", "{{name: self.value(item) for name, item in {}.items()}}"),
    "dict[int, ActorState]": ("members", "{{id: self.actor(item) for id, item in {}.items()}}"),
    "dict[AbilityDef, Recharge]": ("recharges", "self.recharges({})"),
    "Vars": ("vars", "[self.value(item) for item in {}]"),
    "list[Innate]": ("innates", "self.innates({})"),
    "list[Dose]": ("doses", "[self.dose(item) for item in {}]"),
    **{name: (name, f"self.part_{name.lower()}({{}})") for name in PARTS},
    "Blow": ("blow", "self.blow({})"),
    # A shape never changes, and a script is given to the copy by the host's side.
    "Shape": ("shape", "{}"),
    "ScriptState": ("script", None),
}
# A blank record already has these, so they are copied into it.
IN_PLACE = {"list[StatState]": "stats", "list[PoolState]": "pools"}
COPIER = '''class Copier:
    """Copies the saved fields of a record to a blank one. `Cloner` says how to copy what they refer to."""

''' + "".join(
    f"    def {signature}:\n        raise NotImplementedError\n\n"
    for signature in (
        "value(self, value: object) -> object",
        "actor(self, actor: ActorState) -> ActorState",
        "sender(self, sender: SenderState) -> SenderState",
        "blow(self, blow: Blow) -> Blow",
        "dose(self, dose: Dose) -> Dose",
        "innates(self, innates: list[Innate]) -> list[Innate]",
        "recharges(self, recharges: dict[AbilityDef, Recharge]) -> dict[AbilityDef, Recharge]",
        "stats(self, old: list[StatState], new: list[StatState]) -> None",
        "pools(self, old: list[PoolState], new: list[PoolState]) -> None",
    )
)
HEADING = '''"""Written by `tools/make_state_code.py` from the records' declared fields. Do not edit it.

A layout lists a record's saved fields: the attribute, its name in a save, its type, and the default that is left out.
"""

from __future__ import annotations

from typing import Final, cast

from buffkit import limits
from buffkit.definitions.senders import AbilityDef
{imports}

ALWAYS: Final = object()
UNLESS_EMPTY: Final = object()
'''


@dataclass
class Field:
    name: str
    role: str
    type: str
    # The source of its first value, or `None` if the constructor must be given that.
    first: str | None
    options: dict


@dataclass
class Record:
    name: str
    base: "Record | None"
    own: list[Field] = field(default_factory=list)

    def fields(self, role):
        return (self.base.fields(role) if self.base else []) + [each for each in self.own if each.role == role]

    def lineage(self):
        return [self, *(self.base.lineage() if self.base else [])]

    @property
    def word(self):
        return re.sub("(?<=.)(?=[A-Z])", "_", self.name).lower()


def own_attributes(node):
    found = [part for part in ast.walk(node) if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)]
    return {part.attr for part in found if ast.unparse(part.value) == "self"}


def read_field(statement, defaults):
    annotation, options = statement.annotation, {}
    if ast.unparse(annotation).startswith("Annotated["):
        annotation, options = annotation.slice.elts[0], ast.literal_eval(annotation.slice.elts[1])
    if not isinstance(annotation, ast.Subscript):
        return None
    role, first = ast.unparse(annotation.value), ast.unparse(statement.value)
    if role not in ("Saved", "Given", "Derived", "Transient"):
        return None
    return Field(statement.target.attr, role, ast.unparse(annotation.slice), defaults.get(first, first), options)


def read_record(node, records):
    record = Record(node.name, records.get(ast.unparse(node.bases[0])) if node.bases else None)
    init = next(part for part in node.body if getattr(part, "name", "") == "__init__")
    names = [argument.arg for argument in init.args.args]
    defaults = dict.fromkeys(names) | dict(zip(names[::-1], map(ast.unparse, init.args.defaults[::-1]), strict=False))
    found = [read_field(part, defaults) for part in init.body if isinstance(part, ast.AnnAssign)]
    record.own = [each for each in found if each is not None]
    for name in sorted(own_attributes(node) - {each.name for kin in record.lineage() for each in kin.own}):
        sys.exit(f"{node.name}.{name} is not declared: say in __init__ whether it is Saved, Derived or Transient")
    for each in record.own:
        bare = each.type.removesuffix(" | None")
        if each.role == "Saved" and (node.name in ONLY_GIVEN or bare not in {**SINGLE, **COMPOUND, **IN_PLACE}):
            sys.exit(f"{node.name}.{each.name} cannot be saved yet: add its type to tools/make_state_code.py")
    return record


def layout_entry(each):
    bare = each.type.removesuffix(" | None")
    if each.options.get("always"):
        default = "ALWAYS"
    elif bare not in SINGLE:
        default = "UNLESS_EMPTY"
    else:
        default = repr(each.options["default"]) if "default" in each.options else each.first or "ALWAYS"
    type = IN_PLACE.get(bare) or {**SINGLE, **COMPOUND}[bare][0]
    return f"({each.name!r}, {each.options.get('name', each.name)!r}, {type!r}, {default}),"


def copy_lines(each):
    bare, old, new = each.type.removesuffix(" | None"), f"old.{each.name}", f"new.{each.name}"
    if bare in IN_PLACE:
        return [f"self.{IN_PLACE[bare]}({old}, {new})"]
    how = {**SINGLE, **COMPOUND}[bare][1]
    if how is None:
        return []
    line = f"{new} = {how.format(old)}"
    if how == "{}":
        return [line]
    if bare != each.type:
        return [f"if {old} is not None:", f"    {line}"]
    return [f"if {old}:", f"    {line}"] if bare in COMPOUND else [line]


def block(heading, lines, depth=0):
    margin = "    " * depth
    return "\n".join([margin + heading, *(f"{margin}    {line}" for line in lines or ["pass"])]) + "\n\n"


def dispatch(records, subject, body):
    """The most derived classes come first."""
    lines = []
    for record in sorted(records, key=lambda record: -len(record.lineage())):
        lines += [f"{'el' * bool(lines)}if isinstance({subject}, {record.name}):", *(f"    {x}" for x in body(record))]
    return [*lines, "else:", f"    raise AssertionError({subject})"]


def generate(records, imports):
    stored = [record for record in records if record.name not in (*ONLY_GIVEN, "Timed", "Queued")]
    text = "LAYOUTS: Final[dict[type, tuple[tuple[str, str, str, object], ...]]] = {\n"
    for record in stored:
        text += f"{record.name}: ({''.join(map(layout_entry, record.fields('Saved')))}),\n"
    text += f"}}\nPARTS: Final[tuple[type, ...]] = ({', '.join(PARTS)},)\n\n" + COPIER
    for record in [record for record in stored if record.name in PARTS]:
        lines = [f"new = {record.name}()", f"self.copy_{record.word}(old, new)", "return new"]
        text += block(f"def part_{record.name.lower()}(self, old: {record.name}) -> {record.name}:", lines, 1)
    referred = [
        record for record in stored if {"ActorState", "SenderState", "Event"} & {kin.name for kin in record.lineage()}
    ]
    calls = dispatch(referred, "old", lambda record: [f"self.copy_{record.word}(old, cast({record.name}, new))"])
    text += block("def copy(self, old: object, new: object) -> None:", calls, 1)
    for record in stored:
        lines = [line for each in record.fields("Saved") for line in copy_lines(each)]
        text += block(f"def copy_{record.word}(self, old: {record.name}, new: {record.name}) -> None:", lines, 1)
    resets = dispatch(
        [record for record in stored if record.fields("Derived")],
        "record",
        lambda record: [f"record.{each.name} = {each.first}" for each in record.fields("Derived")],
    )
    text += block("def reset(record: object) -> None:", ['"""Give its derived fields their first values."""', *resets])
    needed = [f"from {imports[name]} import {name}" for name in imports if re.search(rf"(?<![.\w'])({name})\b", text)]
    return HEADING.format(imports="\n".join(needed)) + text


def with_slots(source, node, record):
    slots = next((part for part in node.body if ast.unparse(part).startswith("__slots__")), None)
    names = tuple(sorted(each.name for each in record.own))
    if slots is None or set(ast.literal_eval(slots.value)) == set(names):
        return source
    lines = source.splitlines(keepends=True)
    return "".join([*lines[: slots.lineno - 1], f"    __slots__ = {names}\n", *lines[slots.end_lineno :]])


def tidy(text, path):
    for command in (["check", "--select", "I", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--config", ROOT / "pyproject.toml"]
        text = subprocess.check_output([*ruff, "--stdin-filename", path], input=text, encoding="utf-8", cwd=ROOT)
    return text


def wanted_files(package):
    records, imports, files = {}, {}, {}
    for module, names in RECORDS.items():
        path = package / f"{module.replace('.', '/')}.py"
        source = before = path.read_text(encoding="utf-8")
        tree = ast.parse(source)
        for node in tree.body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("buffkit."):
                imports |= {name.name: node.module for name in node.names if name.name != "AbilityDef"}
            elif isinstance(node, (ast.ClassDef, ast.AnnAssign)):
                imports[getattr(node, "name", None) or node.target.id] = f"buffkit.{module}"
        classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        for name in names.split():
            records[name] = read_record(classes[name], records)
        for name in reversed([name for name in classes if name in names.split()]):
            source = with_slots(source, classes[name], records[name])
        files[path] = source if source == before else tidy(source, path)
    path = package / "snapshots" / "generated.py"
    return files | {path: tidy(generate(list(records.values()), imports), path)}


def main(arguments):
    folders = [argument for argument in arguments if argument != "--check"]
    for path, text in wanted_files(Path(folders[0] if folders else ROOT / "src", "buffkit")).items():
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if "--check" in arguments:
            sys.exit(f"{path.name} is out of date: run python tools/make_state_code.py")
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
