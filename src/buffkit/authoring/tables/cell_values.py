"""From a row's cells to a definition: a mapping's rules for one cell, and putting its value in its place."""

from __future__ import annotations

import copy
from contextlib import suppress
from functools import reduce
from typing import Any

from buffkit.authoring.tables.cell_reader import FORMULAS, LISTS, CellReader, split
from buffkit.authoring.tables.headers import Target
from buffkit.authoring.tables.mappings import ColumnRule, value_key
from buffkit.authoring.tables.numbers import scaled
from buffkit.authoring.tables.sheets import BadCell, Cell, as_text
from buffkit.content.forms import Verbs, in_full, inner, item_of, shape_of
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN, Kind, verbs_in

_MAPS = (kinds.Record, kinds.MapOf, kinds.Vars, kinds.Handlers, kinds.Leveled, kinds.Writes, kinds.Locals)
_MAY_BE_LISTS = (*LISTS, kinds.Anything, *FORMULAS)


def read_by_rule(reader: CellReader, rule: ColumnRule, kind: Kind, cell: Cell) -> object:
    """`None` if the rule maps the cell to nothing."""
    text = as_text(cell)
    if value_key(text) in rule.values:
        return copy.deepcopy(rule.values[value_key(text)])
    changes_items = rule.split or rule.values or rule.scale is not None
    if changes_items and isinstance(cell, str) and isinstance(kind, _MAY_BE_LISTS):
        pieces = _pieces(reader, rule, text)
        if pieces is not None:
            items = [read_by_rule(reader, rule, item_of(kind), piece) for piece in pieces]
            return _without_gaps(kind, items) or None
    if rule.scale is None:
        return reader.read(kind, cell)
    number = reader.numbers.read(cell) if isinstance(cell, str) else cell
    if isinstance(number, bool) or not isinstance(number, (int, float)):
        raise BadCell(f"this column is scaled by {rule.scale:g}, so it takes plain numbers, not {brief(text)}")
    return reader.read(kind, scaled(number, rule.scale))


def _pieces(reader: CellReader, rule: ColumnRule, text: str) -> list[Cell] | None:
    """The items of a cell that holds a list."""
    if text[0] + text[-1] == "[]" and rule.split in ("", ","):
        with suppress(BadCell):
            items = reader.inline(kinds.Anything(), text)
            if isinstance(items, list) and items and all(isinstance(item, (str, int, float)) for item in items):
                return [item for item in items if item != ""]
    pieces = [piece.strip() for piece in text.split(rule.split)] if rule.split else split(text)
    return [piece for piece in pieces if piece] if len(pieces) > 1 else None


def _without_gaps(kind: Kind, values: list[object]) -> list[object]:
    given = [value for value in values if value is not None]
    if isinstance(kind, FORMULAS) and None in values[: len(given)]:
        raise BadCell("this list by level has a gap, which would move the later values to the wrong levels; fill it in")
    return given


def gather(kind: Kind, values: list[object], verbs: Verbs) -> object:
    """One field's value from several cells, each read as `kind`, or `None` where it is empty. Raises `BadCell`."""
    if isinstance(kind, kinds.Record) and kind.short and not any(isinstance(value, dict) for value in values):
        kind = inner(kind, kind.short)
    given = _without_gaps(kind, values)
    if BROKEN in given:
        return BROKEN
    if len(given) < 2:
        return given[0] if given else None
    if all(isinstance(value, dict) for value in given) and isinstance(kind, _MAPS):
        return reduce(lambda old, new: join(kind, old, new, verbs), given)
    if isinstance(kind, LISTS):
        return [item for value in given for item in (value if isinstance(value, list) else [value])]
    if isinstance(kind, _MAY_BE_LISTS):
        return given
    if any(value != given[0] for value in given):
        raise BadCell("several cells under this header are filled, but its field takes one value and not a list")
    return given[0]


def put(definition: dict[str, Any], target: Target, value: object, verbs: Verbs) -> None:
    """Raises `BadCell` if another cell has already given the same field."""
    if not target.path and not isinstance(value, dict):
        if value is BROKEN:
            return
        raise BadCell("this column takes a map of fields, such as {duration: 4}")
    for key in reversed(target.path):
        value = {key: value}
    join(target.kinds[0], definition, value, verbs)


def join(kind: Kind, old: Any, new: Any, verbs: Verbs, new_wins: bool = False) -> object:
    """Merges two values of one field, into `old` if that is a map. A clash raises `BadCell`, unless `new_wins`."""
    if old is BROKEN or new is BROKEN:
        return BROKEN
    if isinstance(old, dict) != isinstance(new, dict):
        old, new = _as_map(kind, old), _as_map(kind, new)
        if isinstance(kind, kinds.Record) and kind.switch and (new is False or (old is False and not new_wins)):
            return False
    if isinstance(old, dict) and isinstance(new, dict):
        is_other_verb = isinstance(kind, kinds.Actions) and verbs_in(new, verbs) not in ([], verbs_in(old, verbs))
        if new_wins and is_other_verb:
            return new
        shape = shape_of(kind, old | new, verbs)
        for key, value in new.items():
            old[key] = join(inner(shape, key), old[key], value, verbs, new_wins) if key in old else value
        return old
    if new_wins:
        return new
    raise BadCell("another cell of this row gives the same field; leave one of them empty")


def _as_map(kind: Kind, value: object) -> object:
    if isinstance(kind, kinds.Actions) and isinstance(value, (list, str)):
        return {"do": value}
    if isinstance(kind, kinds.Leveled) and isinstance(value, list):
        return dict.fromkeys(map(str, value), 1)
    return in_full(kind, value)
