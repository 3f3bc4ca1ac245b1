"""The format as the editor reads it: from the declarations that loading uses, and tolerant of any mistake."""

from __future__ import annotations

from typing import Any

from buffkit.content.extensions import Extensions
from buffkit.content.forms import LEVEL
from buffkit.schema import kinds
from buffkit.schema.common import VALUE
from buffkit.schema.kinds import Kind, Record, as_flag, verbs_in
from buffkit.schema.sections import CONTENT
from buffkit.state.sender_kinds import SECTION_OF

SECTIONS = {field.name: field.kind.value for field in CONTENT.fields if isinstance(field.kind, kinds.MapOf)}
# Each file may have one of these, and it goes by the file's name.
ROSTERS = {field.name: field.kind for field in CONTENT.fields if isinstance(field.kind, (kinds.Leveled, Record))}
KINDS: dict[str, Kind] = {**SECTIONS, **ROSTERS}
SENDERS = {section: kind for kind, section in SECTION_OF.items()}
PARENT = "is"

SEQUENCES = (kinds.Actions, kinds.Steps)
FLOWS = (*SEQUENCES, kinds.Handlers)
MAPS = (kinds.MapOf, kinds.Vars, kinds.Locals, kinds.Writes, kinds.Leveled)


class Language:
    def __init__(self, extensions: Extensions) -> None:
        self.extensions = extensions
        verbs = {name: verb.record for name, verb in extensions.verbs.items()}
        # Those that only a scenario's own list of steps can hold.
        self.steps = {name: step for name, step in extensions.steps.items() if name not in verbs}
        self.records = verbs | self.steps
        # As a step, `use` has other fields than as an action.
        self.scenario_records = verbs | extensions.steps

    def verb_of(self, action: object) -> str:
        """Empty for what is not an action."""
        found = verbs_in(action, self.records) if isinstance(action, dict) else []
        return action if isinstance(action, str) and self.is_bare(action) else found[0] if len(found) == 1 else ""

    def is_bare(self, verb: str) -> bool:
        return verb in self.extensions.verbs and self.extensions.verbs[verb].bare


def has_graph(kind: Kind) -> bool:
    return isinstance(kind, Record) and not kind.short and any(isinstance(each.kind, FLOWS) for each in kind.fields)


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def kind_for(kind: Kind, value: object) -> Kind:
    """A map may mean something else than the field's usual value, as the parts of a hit or `{name: formula}` do."""
    return kind.as_map if kind.as_map is not None and isinstance(value, dict) else kind


def entry_kind(kind: Kind) -> Kind:
    """The kind of the values in one of the `MAPS`."""
    if isinstance(kind, (kinds.MapOf, kinds.Vars)):
        return kind.value
    return LEVEL if isinstance(kind, kinds.Leveled) else VALUE


def long_form(kind: Kind, value: object) -> dict[str, Any] | None:
    """A record or one of the `MAPS` as a new map, without its shorthand; `None` if the value has no such form."""
    if isinstance(value, dict) or value is None:
        return dict(value or {})
    if isinstance(kind, kinds.Leveled):
        names = {str(name): 1 for name in as_list(value) if isinstance(name, (str, int))}
        return names if len(names) == len(as_list(value)) else None
    if isinstance(kind, Record) and kind.short:
        return {kind.short: value}
    return {} if isinstance(kind, Record) and kind.switch and as_flag(value) is not None else None


def short_form(kind: Kind, fields: dict[str, Any], was: object) -> object:
    """Undo `long_form`, if a shorthand was in use and still will do."""
    if isinstance(kind, Record) and kind.switch and not fields:
        return True
    if isinstance(was, dict):
        return fields
    if isinstance(kind, Record) and list(fields) == [kind.short]:
        return fields[kind.short]
    if isinstance(kind, kinds.Leveled) and all(level == 1 for level in fields.values()):
        return list(fields) if was is None or isinstance(was, list) or len(fields) != 1 else next(iter(fields))
    return fields
