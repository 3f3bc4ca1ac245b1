"""From a row's cells to a definition: a mapping's rules for one cell, and putting its value in its place."""

from __future__ import annotations

import copy
from typing import Any

from buffkit.authoring.tables.cell_reader import FORMULAS, CellReader, split
from buffkit.authoring.tables.headers import Target
from buffkit.authoring.tables.mappings import ColumnRule, value_key
from buffkit.authoring.tables.numbers import scaled
from buffkit.authoring.tables.sheets import BadCell, Cell, as_text
from buffkit.content.forms import Verbs, in_full, inner, item_of, shape_of
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN, Kind, verbs_in

_LISTS = (kinds.Many, kinds.Leveled, kinds.Actions, kinds.Anything, *FORMULAS)


def read_by_rule(reader: CellReader, rule: ColumnRule, kind: Kind, cell: Cell) -> object:
    """`None` if the rule maps the cell to nothing."""
    text = as_text(cell)
    if value_key(text) in rule.values:
        return copy.deepcopy(rule.values[value_key(text)])
    if isinstance(cell, str) and isinstance(kind, _LISTS) and (rule.split or rule.values or rule.scale is not None):
        pieces = [piece.strip() for piece in text.split(rule.split)] if rule.split else split(text)
        if len(pieces) > 1:
            items = [read_by_rule(reader, rule, item_of(kind), piece) for piece in pieces if piece]
            return [item for item in items if item is not None] or None
    if rule.scale is None:
        return reader.read(kind, cell)
    number = reader.numbers.read(cell) if isinstance(cell, str) else cell
    if isinstance(number, bool) or not isinstance(number, (int, float)):
        raise BadCell(f"this column is scaled by {rule.scale:g}, so it takes plain numbers, not {brief(text)}")
    return reader.read(kind, scaled(number, rule.scale))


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
    """Two accounts of one field as one, in `old` if that is a map. Where they clash and neither wins, `BadCell`."""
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
