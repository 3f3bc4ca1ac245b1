"""Writes the generated parts of the manual: the content reference, the Python reference and the cookbook's recipes.

A generated part stands between `<!-- generated: WHAT -->` and `<!-- end -->`. Run this after changing a declaration,
a public signature or docstring, or a recipe; a test fails if a page is out of date.
"""

import re
from dataclasses import replace
from pathlib import Path

import api_reference

from buffkit import Events, events, limits
from buffkit.actions import strikes
from buffkit.actions.names import NAMES
from buffkit.actions.vocabulary import FUNCTIONS, VERBS
from buffkit.authoring.tables import mapping_schema as tables
from buffkit.schema import common, kinds, sections, senders
from buffkit.schema.figures import FIGURES
from buffkit.schema.steps import STEPS

ROOT = Path(__file__).resolve().parents[1]
PART = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
RECORDS = {
    record.name: record
    for module in (tables, common, senders, sections, strikes)
    for record in vars(module).values()
    if isinstance(record, kinds.Record)
}
SHARED = {*common.SENDER}
WANTS = {"value": "formula", "place": "actor or point", "senders": "senders", "list": "formula"}
PLAIN = {
    kinds.Anything: "anything",
    kinds.Text: "text",
    kinds.Word: "word",
    kinds.Flag: "true or false",
    kinds.Number: "plain number",
    kinds.Tag: "tag",
    kinds.Actions: "actions",
    kinds.Steps: "steps",
    kinds.Handlers: "map of [handlers](#handler)",
    kinds.Vars: "map of formulas",
    kinds.Local: "name",
    kinds.Recipients: "actors or points",
}


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def kind_in_words(kind):
    if kind.as_map is not None:
        return f"{kind_in_words(replace(kind, as_map=None))}, or {kind_in_words(kind.as_map)}"
    match kind:
        case kinds.Expr():
            return ("live " if kind.live else "constant " if kind.constant else "") + WANTS.get(kind.wants, kind.wants)
        case kinds.Choice():
            return ", ".join(f"`{option}`" for option in kind.options)
        case kinds.Ref() | kinds.Leveled():
            return f"name in `{kind.section}`" + (": a list, or a map to levels" * isinstance(kind, kinds.Leveled))
        case kinds.Many():
            return f"list: {kind_in_words(kind.item)}"
        case kinds.MapOf():
            return f"map: {kind_in_words(kind.value)}"
        case kinds.Record():
            return f"[{kind.name}](#{kind.name.replace(' ', '-')})"
    return PLAIN[type(kind)]


def fields(declared):
    def default(field):
        return "required" if field.required else "" if field.default is None else f"`{str(field.default).lower()}`"

    rows = [(f"`{field.name}`", kind_in_words(field.kind), default(field), field.description) for field in declared]
    return table(("Field", "Takes", "Default", "Meaning"), rows)


def records(*names):
    def section(record):
        short = f" A single value instead of a map is short for `{record.short}`." if record.short else ""
        own = [field for field in record.fields if field not in SHARED]
        return f"### {record.name}\n\n{record.description}{short}\n\n{fields(own)}"

    return "\n".join(section(RECORDS[name.replace("-", " ")]) for name in names)


def verbs():
    def section(verb):
        keys = " It accepts `to` and `from`." if verb.to else ""
        more = f"\n{fields(verb.fields)}" if verb.fields else ""
        return f"### `{verb.name}`\n\n{verb.record.by_name[verb.name].description}{keys}\n{more}"

    return "\n".join(section(verb) for verb in VERBS.values())


def steps():
    return "\n".join(f"### `{name}`\n\n{step.description}\n\n{fields(step.fields)}" for name, step in STEPS.items())


def names():
    return table(
        ("Name", "In", "Meaning"), [(f"`{key}`", ", ".join(n.inside), n.description) for key, n in NAMES.items()]
    )


def functions():
    rows = [(f"`{f.usage}`", "no" if f.unstable else "yes", f.description) for f in FUNCTIONS.values()]
    return table(("Function", "In live formulas", "Gives"), rows)


def event_table():
    constants = {tag.event: (name, tag) for name, tag in vars(Events).items() if name.isupper()}

    def row(event):
        constant, tag = constants[event.name]
        listed = [
            f"**`{f}`**" if f in event.writable else f"`{f}`" for f in dict.fromkeys(event.fields + event.writable)
        ]
        return (
            f"`{event.name}`",
            event.description,
            event.delivery,
            ", ".join(listed),
            f"`{event.tag}`",
            f"`{constant}`, `{tag.args.__name__}`",
        )

    return table(("Event", "When", "Delivery", "Fields", "GameplayTag", "In Python"), map(row, events.BUILT_IN))


def recipe(name):
    """A ruling's opening comment as prose, and its definitions without its scenarios."""
    text = (ROOT / "tests" / "rulings" / f"{name}.yaml").read_text(encoding="utf-8")
    comment = re.match(r"(#.*\n)+", text)[0]
    prose = " ".join(line.removeprefix("#").strip() for line in comment.splitlines())
    definitions = re.sub(r"\n\n+", "\n", text[len(comment) :].partition("\nscenarios:")[0]).strip()
    prose = prose.replace(" Figures are illustrative.", "")
    return f"{prose} [Scenarios](../tests/rulings/{name}.yaml).\n\n```yaml\n{definitions}\n```\n"


def limit_table():
    source = Path(limits.__file__).with_name("limits.py").read_text(encoding="utf-8")
    described = re.findall(r"^# (.+)\n(\w+): Final", source, re.MULTILINE)
    return table(
        ("Limit", "On"), [(f"{getattr(limits, name):,}".removesuffix(".0"), words) for words, name in described]
    )


PARTS = {
    "sections": lambda: fields([field for field in sections.CONTENT.fields if field.name != "$schema"]),
    "about": lambda: fields(common.ABOUT),
    "sender": lambda: fields([field for field in common.SENDER if field not in common.ABOUT]),
    "records": records,
    "verbs": verbs,
    "steps": steps,
    "names": names,
    "functions": functions,
    "events": event_table,
    "figures": lambda: table(("Figure", "Meaning"), [(f"`{path}`", words) for path, words in FIGURES.items()]),
    "recipe": recipe,
    "limits": limit_table,
    "api": api_reference.reference,
}


def refreshed(page):
    def generate(match):
        what, *arguments = match[2].split()
        return match[1] + PARTS[what](*arguments) + match[3]

    return PART.sub(generate, page)


if __name__ == "__main__":
    for path in (ROOT / "docs").glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
