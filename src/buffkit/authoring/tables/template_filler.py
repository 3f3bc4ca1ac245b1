"""Filling a template with the cells of one entry of a table."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from buffkit.authoring.tables.cell_reader import FORMULAS, LISTS
from buffkit.authoring.tables.cell_values import join
from buffkit.authoring.tables.columns import Column
from buffkit.authoring.tables.grouping import Entry, Line
from buffkit.authoring.tables.line_reader import LineReader, Source
from buffkit.authoring.tables.sheets import BadCell
from buffkit.authoring.tables.templates import SLOT, headers_in, headers_under
from buffkit.content.forms import inner, item_of, shape_of
from buffkit.content.source import Path, Written
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.common import is_long_handler
from buffkit.schema.kinds import BROKEN, Kind, Record

_TEXT = kinds.Text()
_BRACKET = re.compile(r"\w?\(|[][)]")


class TemplateFiller:
    """Afterwards `sources` says where each part of the result is written: in a cell, or in the template.

    A multi-row column repeats, once for each of its rows, the innermost list item or `$` key around it.
    """

    def __init__(self, cells: LineReader, columns: Mapping[str, Column]) -> None:
        self.cells = cells
        self.columns = columns
        self.verbs = cells.verbs
        self.sources: dict[Path, Source] = {}

    def fill(self, kind: Kind, written: Written, lines: Entry, path: Path = ()) -> object:
        """`None` where an empty cell leaves nothing."""
        value = written.value
        is_one_item = (
            isinstance(kind, LISTS) and not isinstance(value, list) and not _is_map_in_place_of_list(kind, value)
        )
        if isinstance(value, list) or (is_one_item and len(self._repeats(kind, written, lines)) > 1):
            value = self._list(kind, written, lines, path)
        elif isinstance(value, dict):
            lines = self._lines_for_item(kind, written, lines)[0] if is_one_item else lines
            value = self._map(shape_of(kind, value, self.verbs), written, lines, path)
        elif isinstance(value, str):
            value = self._scalar(kind, value, lines)
        if value is not None and path:
            headers = headers_in(written.value)
            self.sources.setdefault(path, self._source(headers[0], lines[0]) if headers else written.place)
        return value

    def _source(self, header: str, line: Line) -> Source:
        return self.cells.source(line, self.columns[header])

    def _lines_with(self, headers: list[str], lines: Entry) -> list[Line]:
        """The rows in which any multi-row column among these has a cell."""
        if len(lines) == 1:
            return []
        columns = [self.columns[header] for header in headers if self.columns[header].is_multi_row]
        return [line for line in lines if any(column in line.cells for column in columns)]

    def _own_headers(self, kind: Kind, written: Written) -> list[str]:
        """The headers in a part, but for those that a list or a `$` key further inside would repeat."""
        if not isinstance(written.value, dict):
            return headers_under(written)
        shape = shape_of(kind, written.value, self.verbs)
        return [
            header
            for entry in written.entries()
            if not headers_in(entry.key) and not isinstance(inner(shape, entry.key), LISTS)
            for header in self._own_headers(inner(shape, entry.key), entry)
        ]

    def _repeats(self, kind: Kind, item: Written, lines: Entry) -> list[Line]:
        """The rows for each of which a list's item is filled; none if it is filled just once."""
        return self._lines_with(self._own_headers(kind, item), lines) if len(lines) > 1 else []

    def _lines_for_item(self, kind: Kind, item: Written, lines: Entry) -> list[Entry]:
        return [[line] for line in self._repeats(kind, item, lines)] or [lines]

    def _map(self, kind: Kind, written: Written, lines: Entry, path: Path) -> object:
        filled: dict[str, Any] = {}
        for entry in written.entries():
            headers = headers_in(entry.key)
            repeats = (
                self._lines_with(headers + headers_under(entry), lines) if self._lines_with(headers, lines) else []
            )
            for own in [[line] for line in repeats] or [lines]:
                key = self._key(entry, own[0])
                if key is None:
                    continue
                # Any key will do in a lookup, so a problem there is in the value's cell.
                if headers and not (isinstance(inner(kind, key), kinds.Anything) and headers_in(entry.value)):
                    self.sources.setdefault((*path, key), self._source(headers[0], own[0]))
                value = self.fill(inner(kind, key), entry, own, (*path, key))
                if value is not None and repeats and key in filled:
                    try:
                        value = join(inner(kind, key), filled[key], value, self.verbs)
                    except BadCell:
                        error = BadCell(f"{brief(key)} is given twice for this definition")
                        value = self.cells.fail(self._source(headers[0], own[0]), error)
                if value is not None or entry.value is None:
                    filled[key] = value
                elif path and isinstance(kind, Record) and key in kind.by_name and kind.by_name[key].required:
                    # An action is left out with its verb's value.
                    return None
        return filled if filled or not written.value else None

    def _key(self, entry: Written, line: Line) -> str | None:
        key = self._text(_TEXT, entry.key, line)
        if key is None and any(self.columns[header] in line.cells for header in headers_under(entry)):
            for header in headers_in(entry.key):
                if self.columns[header] not in line.cells:
                    self._warn_of_loss(header, line, f"what stands under {brief(entry.key)}")
        return key if isinstance(key, str) else None

    def _list(self, kind: Kind, written: Written, lines: Entry, path: Path) -> object:
        filled: list[object] = []
        items = written.items()
        for index, item in enumerate(items):
            # One cell may hold several of a list's items.
            is_spread = isinstance(item.value, str) and isinstance(kind, LISTS)
            for own in self._lines_for_item(item_of(kind), item, lines):
                value = self.fill(kind if is_spread else item_of(kind), item, own, (*path, len(filled)))
                if value is None and isinstance(kind, FORMULAS) and item.value is not None:
                    # Later levels must not move up to fill the gap.
                    self._check_later_levels(item, items[index + 1 :], own[0])
                    return filled or None
                filled += value if is_spread and isinstance(value, list) else [] if value is None else [value]
        return filled if filled or not written.value else None

    def _check_later_levels(self, empty: Written, later: list[Written], line: Line) -> None:
        if any(self.columns[header] in line.cells for item in later for header in headers_under(item)):
            self._warn_of_loss(headers_under(empty)[0], line, "the rest of the list by level")

    def _scalar(self, kind: Kind, text: str, lines: Entry) -> object:
        headers = headers_in(text)
        is_whole_cell = bool(headers and SLOT.fullmatch(text))

        def read(line: Line) -> object:
            return (
                self.cells.value(line, self.columns[headers[0]], kind)
                if is_whole_cell
                else self._text(kind, text, line)
            )

        numbers = {line.number for line in self._lines_with(headers, lines)}
        if not numbers:
            return read(lines[0])
        values = [read(line) if line.number in numbers else None for line in lines]
        return self.cells.gather(kind, values, self._source(headers[0], lines[0]))

    def _text(self, kind: Kind, text: str, line: Line) -> object:
        is_formula = isinstance(kind, FORMULAS)
        # Each piece has its text at every level, or one text for all.
        pieces: list[list[str]] = []
        start = 0
        values: dict[str, object] = {}
        for slot in SLOT.finditer(text):
            is_term = is_formula and text.count("'", 0, slot.start()) % 2 == 0
            value: object = "$"
            if header := slot[1] or slot[2]:
                value = values[header] = self.cells.value(line, self.columns[header], kind if is_term else _TEXT)
            by_level = value if isinstance(value, list) and value and _is_number_at(kind, text, slot) else [value]
            pieces += [[text[start : slot.start()]], [_term(each) if is_term else str(each) for each in by_level]]
            start = slot.end()
        if BROKEN in values.values():
            return BROKEN
        empty = [header for header, value in values.items() if value is None]
        if empty and any(values[header] is not None and self.columns[header] in line.cells for header in values):
            self._warn_of_loss(empty[0], line, f"all of {brief(text)}")
        pieces.append([text[start:]])
        levels = range(max(map(len, pieces)))
        texts = ["".join(piece[min(level, len(piece) - 1)] for piece in pieces) for level in levels]
        return None if empty else texts if len(texts) > 1 else texts[0]

    def _warn_of_loss(self, header: str, line: Line, lost: str) -> None:
        column = self.columns[header]
        if column in line.cells:
            cause, advice = "is null by the column's 'values'", "to keep it, give that value a number there"
        else:
            cause, advice = "is empty", "fill it in, or give the column a 'default'"
        message = f"{brief(column.header)} {cause}, so {lost} is left out, with the other cells in it; {advice}"
        self.cells.problems.warn(line.number, column.index, message)


def _is_map_in_place_of_list(kind: Kind, value: object) -> bool:
    return is_long_handler(value) or (isinstance(kind, kinds.Leveled) and isinstance(value, dict))


def _is_number_at(kind: Kind, formula: str, slot: re.Match[str]) -> bool:
    """Whether a formula needs a number at a slot, so that a list there is by level. A function may take a real list."""
    before = formula[: slot.start()]
    calls: list[bool] = []
    for bracket in _BRACKET.findall(before):
        calls = calls[:-1] if bracket in ")]" else [*calls, bracket != "("]
    signs = {before.rstrip()[-1:], formula[slot.end() :].lstrip()[:1]}
    is_operand = bool(signs & set("+-*/")) and not re.search(r"\bin\b|\)\.", formula)
    return isinstance(kind, kinds.Expr) and kind.wants == "number" and is_operand and not any(calls)


def _term(value: object) -> str:
    """A value as part of a formula, in brackets unless it is one word or number."""
    if isinstance(value, list):
        return f"[{', '.join(map(_term, value))}]"
    text = json.dumps(value) if isinstance(value, bool) else str(value)
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"
