"""The sheets of a file, and the header, labels and cells of each column, found with no mapping to go by."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from buffkit.authoring.tables import is_json, layout
from buffkit.authoring.tables.cell_reader import loose_key
from buffkit.authoring.tables.delimited import read_delimited
from buffkit.authoring.tables.encodings import decode_table
from buffkit.authoring.tables.json_records import read_records
from buffkit.authoring.tables.sheets import Cell, Row, Sheet, is_comment
from buffkit.authoring.tables.table_files import read_table_bytes, workbook_in
from buffkit.authoring.tree import Unreadable
from buffkit.errors import unknown

_IDENTIFIER = re.compile(r"[*#]*[A-Za-z_][\w.]*", re.ASCII)


@dataclass(slots=True, eq=False)
class SurveyedColumn:
    """`labels` are its cells in the rows of labels and types around the header. `cells` are its data, by row."""

    index: int
    header: str
    labels: list[str]
    cells: dict[int, Cell]


@dataclass(slots=True)
class Survey:
    """`first_row` is given only where unmarked rows of labels stand below the header."""

    sheet: Sheet
    header: int
    first_row: int | None
    columns: list[SurveyedColumn]


def sheets_in(path: Path, only: str | None) -> list[Sheet]:
    """Raises `Unreadable`."""
    data = read_table_bytes(path)
    if (book := workbook_in(path, data)) is not None:
        names = [name for name in book.names if (loose_key(name) == loose_key(only) if only else name[:1] != "#")]
        if only and not names:
            raise Unreadable(unknown("sheet", only, book.names))
        return [book.sheet(name) for name in names]
    # Trying the mapping gives the warning about a guessed encoding.
    text = decode_table(data, None, lambda _: None)
    if is_json(path):
        sheet = read_records(str(path), text, only, (), [])
        sheet.name = only or ""
        return [sheet]
    if only:
        raise Unreadable("this is a text file, which has no sheets")
    return [read_delimited(str(path), text, _regularity)]


def _regularity(sheet: Sheet) -> int:
    """The right delimiter cuts many rows into the same number of cells."""
    return max(((width - 1) * rows**2 for width, rows in Counter(sheet.widths.values()).items()), default=0)


def survey(sheet: Sheet, is_known: Callable[[str], bool]) -> Survey:
    """`is_known` says whether a header suggests a field. The sheet has at least one row."""
    is_records = sheet.positions is not None
    header, around = (1, []) if is_records else _header_and_labels(sheet, is_known)
    labels_below = [number for number in around if number > header and not layout.marker(sheet.rows[number])]
    start, left = max([header, *around]), min(layout.as_shown(sheet, header))
    data = {
        number: row
        for number, row in sheet.rows.items()
        if number > start and row and (is_records or not (is_comment(row[min(row)]) and min(row) <= left))
    }
    for top, column, bottom, _ in sheet.merges:
        if column in data.get(top, {}):
            for number in data.keys() & range(top + 1, min(bottom, top + len(sheet.rows)) + 1):
                data[number] = {column: data[top][column]} | data[number]
    columns = [
        SurveyedColumn(
            index,
            str(text).removesuffix(".0") if isinstance(text, float) else str(text),
            [str(sheet.rows[number][index]) for number in around if index in sheet.rows[number]],
            {number: row[index] for number, row in data.items() if index in row},
        )
        for index, text in layout.header_cells(sheet, header)[0].items()
        if not is_comment(text)
    ]
    return Survey(sheet, header, start + 1 if labels_below else None, columns)


def _header_and_labels(sheet: Sheet, is_known: Callable[[str], bool]) -> tuple[int, list[int]]:
    rows = dict(islice(sheet.rows.items(), layout.SEARCHED_ROWS))
    widths = {number: _width(sheet, number) for number in rows}
    widest = max(widths.values())
    # Titles above the table are narrower than it is.
    start = next(number for number, row in rows.items() if widths[number] * 2 > widest or layout.marker(row))
    below = [number for number in rows if number > start][: layout.HEADER_ROWS + 1]
    block = [start, *takewhile(lambda number: layout.marker(rows[number]) or _is_words(rows[number]), below)]
    types = [number for number in block if layout.is_types([str(cell) for cell in rows[number].values()])]
    candidates = [number for number in block if number not in types and widths[number] * 2 > widest] or [start]

    def merit(number: int) -> tuple[bool, int]:
        shown = layout.as_shown(sheet, number)
        names = [str(cell) for cell in shown.values() if _IDENTIFIER.fullmatch(str(cell))]
        is_by_types = any(abs(number - each) == 1 for each in types) and len(names) == len(shown)
        return is_by_types and number < max(types) + (start in types) * 2, sum(map(is_known, names))

    header = layout.luban_header(sheet, candidates) or max(candidates, key=merit)
    data = [row for number, row in rows.items() if number > block[-1]]
    filled = {index for row in data for index in row}
    numeric = {index for index in filled if all(layout.has_numbers([row[index]]) for row in data if index in row)}
    # Words in a column of numbers are labels; other rows of words may be definitions.
    labels = [each for each in block if each in types or layout.marker(rows[each]) or numeric & rows[each].keys()]
    return header, [number for number in block if number != header and number <= max([header, *labels])]


def _width(sheet: Sheet, number: int) -> int:
    """How many columns a row's cells cover. A title that is merged across the table counts as one."""
    row = layout.as_shown(sheet, number)
    further = sum(right - left for top, left, _, right in sheet.merges if top == number and left in row)
    return len(row) + further if len(row) > 1 else 1


def _is_words(row: Row) -> bool:
    return not layout.has_numbers(row.values())
