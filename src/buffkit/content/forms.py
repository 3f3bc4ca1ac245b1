"""The kind of each part of a definition, and one form for all the ways in which it can be written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from buffkit.actions.verb import Verb
from buffkit.content.source import Document, Written
from buffkit.formula.syntax import spelt_number
from buffkit.rules.ability_modifiers import PATH_GROUPS, PLAIN_PATHS
from buffkit.schema import kinds
from buffkit.schema.common import ABOUT, CLOCK, HANDLER, NUMBER, VALUE, is_long_handler
from buffkit.schema.kinds import Field, Kind, Record, as_flag, verbs_in
from buffkit.schema.sections import CONTENT
from buffkit.schema.steps import STEPS
from buffkit.tags import fold

Verbs = Mapping[str, Verb]


@dataclass(frozen=True, eq=False)
class OwnKeys(Kind):
    """A definition whose keys, but for `title`, `description` and `meta`, are the designer's own."""

    value: Kind


ANYTHING = kinds.Anything()
ACTIONS = kinds.Actions()
LEVEL = kinds.Number(whole=True)
DESCRIBED = Record("definition", ABOUT)
# For each section, the kind of one definition in it.
DEFINITIONS: dict[str, Kind] = {
    **{field.name: field.kind.value for field in CONTENT.fields if isinstance(field.kind, kinds.MapOf)},
    "curves": OwnKeys(NUMBER),
    "events": OwnKeys(ANYTHING),
    "rules": Record("rule", (Field("level", LEVEL, "The level at which the effect is applied."),)),
    # In a table, the content's clock is one row, named for its event.
    "clock": Record("clock", CLOCK.fields[1:]),
}
_CONSTANTS = {"true": True, "false": False, "inf": float("inf")}


def shape_of(kind: Kind, holder: Mapping[str, object], verbs: Verbs) -> Kind:
    """What a map is, where `kind` is wanted: a lone item of a list, or the record of the verb that it holds."""
    if isinstance(kind, kinds.Many):
        return kind.item.as_map or kind.item
    if not isinstance(kind, (kinds.Actions, kinds.Steps)):
        return kind.as_map or kind
    if is_long_handler(holder):
        return HANDLER
    if isinstance(kind, kinds.Steps) and "use" in holder:
        return STEPS["use"]
    for verb in verbs_in(holder, verbs):
        return verbs[verb].record
    return next((STEPS[key] for key in holder if key in STEPS), ANYTHING)


def inner(kind: Kind, key: str) -> Kind:
    """The kind of what a map holds under a key."""
    if isinstance(kind, Record):
        return kind.by_name[key].kind if key in kind.by_name else ANYTHING
    if isinstance(kind, (kinds.MapOf, kinds.Vars)):
        return kind.value
    if isinstance(kind, OwnKeys):
        return inner(DESCRIBED, key) if key in DESCRIBED.by_name else kind.value
    if isinstance(kind, (kinds.Locals, kinds.Writes)):
        return VALUE
    if isinstance(kind, kinds.Handlers):
        return ACTIONS
    return LEVEL if isinstance(kind, kinds.Leveled) else ANYTHING


def key_length(kind: Kind, words: Sequence[str]) -> int:
    """How many words of a dotted path make the next key, in a map whose keys have dots of their own; otherwise 0."""
    keys = kind.keys if isinstance(kind, kinds.MapOf) else ""
    if keys == "ability tags":
        numbers = (*PATH_GROUPS, *PLAIN_PATHS)
        return next((index for index in range(1, len(words)) if fold(words[index]) in numbers), 1)
    if keys == "ability numbers":
        return 2 if fold(words[0]) in PATH_GROUPS else 1
    return 2 if keys == "event" else 0


def item_of(kind: Kind) -> Kind:
    """The kind of a list's items."""
    if isinstance(kind, kinds.Many):
        return kind.item
    if isinstance(kind, kinds.Leveled):
        return kinds.Word()
    if isinstance(kind, Record) and kind.short:
        return item_of(inner(kind, kind.short))
    return kind


def in_full(kind: Kind, value: object) -> object:
    """A record as a map, however briefly it is written; `False` for one that is switched off."""
    if not isinstance(kind, Record) or isinstance(value, dict):
        return value
    if value is None:
        return {}
    if kind.short:
        return {kind.short: value}
    is_on = as_flag(value) if kind.switch else None
    return value if is_on is None else {} if is_on else False


def normal_form(kind: Kind, value: Any, verbs: Verbs) -> Any:
    """Equal, as JSON, for values that differ only in shorthands, in the order of fields or in how a number is spelt."""
    if isinstance(kind, (kinds.Expr, kinds.Recipients)) and isinstance(value, str):
        number = spelt_number(value)
        return _CONSTANTS.get(value, value) if number is None else number
    if isinstance(kind, (kinds.Many, kinds.Actions, kinds.Steps)) and value is not None:
        item = item_of(kind)
        return [_normal_item(item, each, verbs) for each in (value if isinstance(value, list) else [value])]
    if isinstance(kind, kinds.Leveled) and not isinstance(value, (dict, list)):
        return [str(value)]
    return _normal_item(kind, value, verbs)


def _normal_item(kind: Kind, value: Any, verbs: Verbs) -> Any:
    value = in_full(kind, value)
    if isinstance(value, list):
        return [normal_form(item_of(kind), item, verbs) for item in value]
    if isinstance(value, dict):
        normal = _normal_map(shape_of(kind, value, verbs), value, verbs)
        return (
            normal[kind.short]
            if isinstance(kind, Record) and kind.annotates and list(normal) == [kind.short]
            else normal
        )
    if isinstance(kind, kinds.Flag):
        return as_flag(value)
    return str(value) if isinstance(kind, (kinds.Text, kinds.Word, kinds.Tag)) and value is not None else value


def _normal_map(kind: Kind, holder: dict[str, Any], verbs: Verbs) -> dict[str, Any]:
    if isinstance(kind, Record):
        keys = sorted(key for key, value in holder.items() if value is not None)
    else:
        # Vars, handlers, costs and the like take effect in the order written.
        keys = sorted(holder) if isinstance(kind, (kinds.Anything, OwnKeys)) else list(holder)
    return {key: normal_form(inner(kind, key), holder[key], verbs) for key in keys}


def definitions_in(documents: list[Document]) -> dict[str, list[tuple[str, Any]]]:
    """For each section that has any, its names and definitions in the order written."""
    found: dict[str, list[tuple[str, Any]]] = {section: [] for section in DEFINITIONS}
    for document in documents:
        for section in Written(document, (), document.data).entries():
            if section.key == "rules":
                levels = [(entry.key, entry.value) for entry in section.entries()]
                levels += [] if isinstance(section.value, dict) else [(str(item.value), 1) for item in section.items()]
                found["rules"] += [(name, {} if level == 1 else {"level": level}) for name, level in levels]
            elif section.key == "clock" and section.value is not None:
                clock: Any = in_full(CLOCK, section.value)
                found["clock"] = [(str(clock.get("event")), {key: clock[key] for key in clock if key != "event"})]
            elif section.key in found and isinstance(section.value, dict):
                found[section.key] += [(name, {} if value is None else value) for name, value in section.value.items()]
    return {section: entries for section, entries in found.items() if entries}


def normal_definitions(documents: list[Document], verbs: Verbs) -> dict[str, list[tuple[str, Any]]]:
    return {
        section: [(name, normal_form(DEFINITIONS[section], value, verbs)) for name, value in entries]
        for section, entries in definitions_in(documents).items()
    }
