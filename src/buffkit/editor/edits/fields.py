"""The edits that a form makes. A path goes by the long form of each value, and shorthand is kept where it will do."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import chain, count
from typing import Any

from buffkit.authoring.tree import Unreadable
from buffkit.editor.model.language import MAPS, PARENT, as_list, entry_kind, kind_for, long_form, short_form
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import read_value, spell_inline
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.common import BY_FORMULA
from buffkit.schema.kinds import Kind, Record

# Gives the new value at a place, or `GONE`.
Edit = Callable[[Kind, Any], Any]
GONE = object()

BY_LEVEL = ("number", "condition", "value")
_BLANKS = {"number": 1, "condition": True, "value": 0}
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}\.?[0-9]{0,15}|\.[0-9]{1,15})")
_COMPOUNDS = (*MAPS, Record, kinds.Many)


def edit_at(kind: Kind, value: Any, path: Sequence[str | int], edit: Edit) -> Any:
    if not path:
        return edit(kind, value)
    kind, step, rest = kind_for(kind, value), path[0], path[1:]
    if isinstance(step, int):
        items = as_list(value)
        if not 0 <= step < len(items):
            raise RefusedError("That item is no longer there.")
        item = edit_at(kind.item if isinstance(kind, kinds.Many) else kind, items[step], rest, edit)
        # An item or an entry whose box is emptied stays, as the designer is still typing in it.
        item = "" if item is GONE and (rest or edit is not remove) else item
        items[step : step + 1] = [] if item is GONE else [item]
        is_single = len(items) == 1 and (not isinstance(value, list) or (item is GONE and isinstance(kind, kinds.Expr)))
        return items[0] if is_single else items or GONE
    fields = long_form(kind, value)
    if fields is None or not isinstance(kind, (*MAPS, Record)):
        raise RefusedError("That field is no longer there.")
    if not isinstance(kind, Record):
        item = edit_at(entry_kind(kind), fields.get(step), rest, edit)
        item = None if item is GONE and (rest or edit is not remove) else item
    else:
        declared = kind.by_name.get(step)
        item = edit_at(declared.kind if declared else kinds.Anything(), fields.get(step), rest, edit)
        if declared is not None and (declared.required or step == kind.name) and item is GONE:
            item = blank(declared.kind) if isinstance(declared.kind, _COMPOUNDS) else ""
    if item is GONE:
        fields.pop(step, None)
    else:
        fields = _with_field(kind, fields, step, item)
    return GONE if not fields and not isinstance(kind, Record) else short_form(kind, fields, value)


def _with_field(kind: Kind, fields: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
    """A new field goes last, but above any lists of actions, which are long."""
    if name in fields or not isinstance(kind, Record):
        return fields | {name: value}
    flows = (kinds.Actions, kinds.Steps, kinds.Handlers)
    pairs = list(fields.items())
    end = len(pairs)
    while end and pairs[end - 1][0] in kind.by_name and isinstance(kind.by_name[pairs[end - 1][0]].kind, flows):
        end -= 1
    pairs.insert(0 if name == "title" else end, (name, value))
    return dict(pairs)


def blank(kind: Kind) -> Any:
    """What something new starts as."""
    match kind:
        case Record():
            return True if kind.switch else short_form(kind, blank_record(kind), None)
        case kinds.Expr():
            return _BLANKS.get(kind.wants, "")
        case kinds.Flag():
            return True
        case kinds.Number():
            return 1
        case kinds.Choice():
            return kind.options[0]
        case kinds.Many() | kinds.Leveled() | kinds.Actions() | kinds.Steps():
            return []
    return {} if isinstance(kind, MAPS) else ""


def blank_record(record: Record) -> dict[str, Any]:
    return {field.name: blank(field.kind) for field in record.fields if field.required}


def text_of(kind: Kind, value: Any) -> str:
    """What a box shows of a value; `value_of` undoes it."""
    if value is None:
        return ""
    return value if isinstance(value, str) and not isinstance(kind, kinds.Anything) else spell_inline(value)


def value_of(kind: Kind, text: str) -> Any:
    if isinstance(kind, kinds.Text):
        return text
    text = text.strip()
    if isinstance(kind, (kinds.Anything, *_COMPOUNDS)) or (kind.as_map is not None and text.startswith("{")):
        try:
            return read_value(text)
        except Unreadable as error:
            raise RefusedError(error.message) from None
    if isinstance(kind, (kinds.Word, kinds.Tag, kinds.Local, kinds.Choice)):
        return text
    if isinstance(kind, kinds.Ref):
        # An effect can be named by its id.
        return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,15}", text) else text
    if _NUMBER.fullmatch(text):
        return float(text) if "." in text.rstrip(".") else int(text.rstrip("."))
    if isinstance(kind, kinds.Number):
        return _read_number(text)
    if text.startswith("[") and getattr(kind, "wants", "") != "value" and not re.search(r"['\"]", text):
        # Written as a designer would in the file: a point, or a value for each level.
        try:
            return read_value(text)
        except Unreadable:
            return text
    return {"true": True, "false": False}.get(text.lower() if isinstance(kind, kinds.Flag) else text, text)


def _read_number(text: str) -> float | str:
    try:
        return float(text) if math.isfinite(float(text)) else text
    except ValueError:
        return text


def typed(text: str, is_yaml: bool = False) -> Edit:
    """Emptying a box leaves its field out."""
    return lambda kind, _: value_of(kinds.Anything() if is_yaml else kind, text) if text.strip() else GONE


def replaced(value: Any) -> Edit:
    return lambda kind, old: value


def remove(kind: Kind, value: Any) -> Any:
    return GONE


def first_key(as_map: Kind) -> str:
    """Where a plain value goes when it becomes a map. The first part of a hit needs some tag."""
    return as_map.fields[0].name if isinstance(as_map, Record) else "physical"


def reshaped(kind: Kind, value: Any) -> Any:
    """From an amount to a hit in parts, from a name to a formula, or from a number to its long form; and back."""
    if kind.as_map is None:
        raise RefusedError("That field has only one form.")
    is_name = kind.as_map is BY_FORMULA
    if not isinstance(value, dict):
        return {first_key(kind.as_map): (repr(str(value)) if value else "") if is_name else value}
    if len(value) > 1:
        raise RefusedError("Remove all of its parts but one first.")
    held = next(iter(value.values()), GONE)
    if not is_name:
        return held
    name = re.fullmatch(r"""\s*(['"])([^'"\\]*)\1\s*""", str(held))
    return name[2] if name else GONE


def parent_section(kind: Kind) -> str:
    """For a map of records that can inherit from a definition, as a scenario's actors do: that definition's section."""
    record = kind.value if isinstance(kind, kinds.MapOf) else None
    parent = record.by_name.get(PARENT) if isinstance(record, Record) else None
    return parent.kind.section if parent and isinstance(parent.kind, kinds.Ref) else ""


def added(text: str, defined: Mapping[str, Container[str]]) -> Edit:
    """One more item in a list, key in a map, or level in a formula. `defined` has the names in each section."""

    def edit(kind: Kind, value: Any) -> Any:
        kind = kind_for(kind, value)
        if isinstance(kind, kinds.Many):
            return [*as_list(value), value_of(kind.item, text) if text.strip() else blank(kind.item)]
        if not isinstance(kind, MAPS):
            levels = as_list(value) or [blank(kind)]
            return [*levels, levels[-1]]
        if text.strip() in defined.get(parent_section(kind), ()):
            taken = long_form(kind, value) or {}
            names = chain([text.strip()], (f"{text.strip()}_{number}" for number in count(2)))
            return taken | {next(name for name in names if name not in taken): {PARENT: text.strip()}}
        fields = _free_for(kind, value, text.strip())
        fresh = blank(entry_kind(kind))
        return short_form(
            kind, fields | {text.strip(): 0 if isinstance(entry_kind(kind), kinds.Anything) else fresh}, value
        )

    return edit


def rekeyed(old: str, new: str) -> Edit:
    def edit(kind: Kind, value: Any) -> Any:
        fields = _free_for(kind_for(kind, value), value, new.strip())
        return short_form(kind, {new.strip() if key == old else key: item for key, item in fields.items()}, value)

    return edit


def raised(step: str | int) -> Edit:
    """An item or an entry changes places with the one above it."""

    def edit(kind: Kind, value: Any) -> Any:
        kind = kind_for(kind, value)
        fields = long_form(kind, value) or {} if isinstance(kind, MAPS) else dict(enumerate(as_list(value)))
        pairs: list[tuple[Any, Any]] = list(fields.items())
        index = next((index for index, pair in enumerate(pairs) if pair[0] == step), 0)
        if not index:
            return value
        pairs[index - 1 : index + 1] = pairs[index], pairs[index - 1]
        return short_form(kind, dict(pairs), value) if isinstance(kind, MAPS) else [item for _, item in pairs]

    return edit


def _free_for(kind: Kind, value: Any, key: str) -> dict[str, Any]:
    fields = long_form(kind, value)
    if fields is None or not key or key in fields:
        raise RefusedError(f"{brief(key)} is already there." if key else "It needs a name.")
    return fields
