"""A section as a table: a column for each field that is in use, and a row for each definition."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from buffkit.authoring.tables import layout
from buffkit.authoring.tables.cell_reader import FORMULA_STARTS, loose_key
from buffkit.authoring.tables.cell_writer import CellValue, CellWriter, quoted
from buffkit.authoring.tables.headers import NAME, REST, Headers, Names
from buffkit.authoring.tables.numbers import is_numeral
from buffkit.authoring.tables.sheets import BadCell, is_comment, text_cell
from buffkit.content.forms import DEFINITIONS, OwnKeys, in_full, inner
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record

Path = tuple[str, ...]
Cells = dict[Path, CellValue]

# A field that would spread over more columns than this is kept in one.
_MOST_COLUMNS = 40
# A little under the 32,767 UTF-16 units that Excel allows, even if every character takes two.
_CELL_LENGTH = 16_000
_SPREAD = (Record, OwnKeys, kinds.MapOf, kinds.Vars, kinds.Handlers)


class TableWriter:
    def __init__(self, section: str, names: Names, cell_writer: CellWriter) -> None:
        self.section = section
        self.kind = DEFINITIONS[section]
        self.headers = Headers(section, names)
        self.cell_writer = cell_writer
        # For each map, its keys that have columns, in the order of those columns.
        self.keys: dict[Path, list[str]] = defaultdict(list)
        self.unspread: set[Path] = set()
        self.readable_headers: dict[Path, bool] = {}

    def table(self, definitions: list[tuple[str, Any]]) -> list[list[CellValue | None]]:
        """The header, and then the rows."""
        rows = [self._row(value) for _, value in definitions]
        self.unspread = {path for path, keys in self.keys.items() if len(keys) > _MOST_COLUMNS}
        if self.unspread:
            self.keys.clear()
            rows = [self._row(value) for _, value in definitions]
        paths = sorted({path for row in rows for path in row}, key=self._position)
        parts = [{path: _in_parts(cell) for path, cell in row.items()} for row in rows]
        columns = [(path, part) for path in paths for part in range(max(len(row.get(path, ())) for row in parts))]
        table: list[list[CellValue | None]] = [[NAME]]
        table[0] += [(".".join(path) or REST) + (f" (part {part + 1})" if part else "") for path, part in columns]
        for (name, _), cells, row in zip(definitions, rows, parts, strict=True):
            own = [row[path][part] if part < len(row.get(path, ())) else None for path, part in columns]
            table.append([self._name(name, cells, len(table)), *own])
        return table

    def _row(self, definition: object) -> Cells:
        """Whatever no column of its own can hold goes in the last one."""
        whole: Any = in_full(self.kind, definition)
        cells: Cells = {}
        rest = {}
        for key, value in whole.items():
            if value is None and isinstance(self.kind, Record):
                continue
            own = self._cells(inner(self.kind, key), value, (key,)) if self._has_column((key,)) else None
            if own is None:
                rest[key] = value
            else:
                cells |= own
                self._place((), [key], is_ordered=False)
        spelt = self.cell_writer.cell(self.kind, rest) if rest else None
        return cells if spelt is None else {**cells, (): spelt}

    def _has_column(self, path: Path) -> bool:
        if path not in self.readable_headers:
            self.readable_headers[path] = self._reads_back(path)
        return self.readable_headers[path] and path[:-1] not in self.unspread

    def _reads_back(self, path: Path) -> bool:
        header = ".".join(path)
        is_special = loose_key(header) == NAME or "(" in header or is_comment(header) or not header.isprintable()
        is_formula = header.startswith(FORMULA_STARTS) and not is_numeral(header)
        if is_special or is_formula or header.startswith("*") or text_cell(header) != header or len(header) > 200:
            return False
        try:
            return self.headers.resolve(header).path == path and self.cell_writer.cell(kinds.Text(), header) is not None
        except BadCell:
            return False

    def _cells(self, kind: Kind, value: Any, path: Path) -> Cells | None:
        if isinstance(kind, Record) and kind.short:
            value = in_full(kind, value)
        if isinstance(value, dict) and _spreads(kind, path):
            given = {key: item for key, item in value.items() if item is not None or not isinstance(kind, Record)}
            cells: Cells = {}
            for key, item in given.items():
                own = self._cells(inner(kind, key), item, (*path, key)) if self._has_column((*path, key)) else None
                if own is None:
                    break
                cells |= own
            else:
                if cells and self._place(path, list(given), not isinstance(kind, (Record, kinds.Anything))):
                    return cells
        spelt = None if value is None else self.cell_writer.cell(kind, value)
        return None if spelt is None else {path: spelt}

    def _place(self, path: Path, keys: list[str], is_ordered: bool) -> bool:
        """Give a map's keys their columns. False if those that have one stand in another order, where order counts."""
        order = self.keys[path]
        if len(order) > _MOST_COLUMNS:
            return True
        known = [key for key in keys if key in order]
        if is_ordered and known != [key for key in order if key in known]:
            return False
        for index, key in enumerate(keys):
            following = next((later for later in keys[index:] if later in order), None)
            if following != key:
                order.insert(len(order) if following is None else order.index(following), key)
        return True

    def _position(self, path: Path) -> list[float]:
        """Fields stand as the schema declares them, but for the long ones, and `(rest)`, which go last."""
        position: list[float] = [not path or path[0] in ("description", "meta", "on", "do", "steps"), not path]
        kind = self.kind
        for length, key in enumerate(path):
            if isinstance(kind, Record):
                position.append(-1 if key == "id" else list(kind.by_name).index(key))
            else:
                position.append(self.keys[path[:length]].index(key))
            kind = inner(kind, key)
        return position

    def _name(self, name: str, cells: Cells, row: int) -> CellValue:
        """In quotes if it would be misread, or would have its row taken for labels, types or a total."""
        is_wordy = row <= layout.HEADER_ROWS and not layout.has_numbers(cells.values())
        labels = (
            layout.is_label(
                self.headers.resolve(".".join(path) or REST).kinds[-1], str(cell), self.cell_writer.reader, False
            )
            for path, cell in cells.items()
        )
        is_suspect = (is_wordy and (layout.could_be_a_label(name) or any(labels))) or layout.is_total_label(name)
        spelt = (
            None
            if is_suspect or is_comment(name) or loose_key(name) == NAME
            else self.cell_writer.cell(kinds.Word(), name)
        )
        return quoted(name) if spelt is None else spelt


def _spreads(kind: Kind, path: Path) -> bool:
    """A map of whole definitions, as a scenario's actors are, reads better in one cell."""
    if isinstance(kind, kinds.MapOf) and kind.value in DEFINITIONS.values():
        return False
    return isinstance(kind, _SPREAD) or path == ("meta",)


def _in_parts(cell: CellValue) -> list[CellValue]:
    """Cut before a letter or digit, so that no part is trimmed, or is taken for a formula or an error."""
    parts: list[CellValue] = []
    while isinstance(cell, str) and len(cell) > _CELL_LENGTH:
        cut = next((index for index in range(_CELL_LENGTH, 0, -1) if _can_cut(cell, index)), _CELL_LENGTH)
        parts.append(cell[:cut])
        cell = cell[cut:]
    return [*parts, cell]


def _can_cut(text: str, index: int) -> bool:
    return text[index].isalnum() and not text[index - 1].isspace()
