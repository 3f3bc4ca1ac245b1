"""Picking the rows that hold data, from among a sheet's comments, labels, types, banners and totals."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, takewhile

from buffkit.authoring.tables import layout
from buffkit.authoring.tables.cell_reader import CellReader, loose_key, split
from buffkit.authoring.tables.columns import Column, Columns
from buffkit.authoring.tables.numbers import Numbers
from buffkit.authoring.tables.sheets import Cell, Row, SheetProblems, is_comment
from buffkit.content.forms import item_of
from buffkit.errors import brief, column_letters
from buffkit.schema import kinds

# In these a formula may be a bare name of the designer's own, which looks like a label.
_WITH_BARE_NAMES = ("stats", "pools", "actors")


class DataRows:
    """`rows` has them by number. `merged` has the row and column of each cell that a merged cell above it fills.

    `commented` has the numbers of the rows that look like definitions, but were made comments.
    """

    def __init__(self, columns: Columns, problems: SheetProblems) -> None:
        self.columns = columns
        self.sheet, self.header, self.mapping = columns.sheet, columns.row, columns.mapping
        self.problems = problems
        numbers = Numbers(self.mapping.decimal, self.sheet.delimiter, self._numerals)
        self.reader = CellReader(numbers, columns.headers.names.verbs)
        self.merged: set[tuple[int, int]] = set()
        self.commented: list[int] = []
        self.has_all_rows = True
        if self.sheet.positions is not None:
            # JSON has nothing but records.
            self.rows = {number: row for number, row in self.sheet.rows.items() if number > self.header}
        else:
            self.rows = dict(self._below_header())
            if self.mapping.first_row is None:
                self._drop_labels()
            self._drop_total()
            self._spread_merged_cells()
        self.rows = {number: row for number, row in self.rows.items() if self._fits(number, row)}

    def _numerals(self) -> Iterator[str]:
        for column in self.columns.read:
            holds_prose = [
                isinstance(item_of(target.kinds[-1]), (kinds.Text, kinds.Word, kinds.Tag, kinds.Ref))
                or "meta" in target.path
                for target in column.targets
            ]
            if not (holds_prose and all(holds_prose)) and not (column.rule and column.rule.split):
                cells = (row[index] for row in self.rows.values() for index in column.filled(row))
                yield from (piece for cell in cells if isinstance(cell, str) for piece in split(cell))

    def _name_cell(self, row: Row) -> Cell | None:
        return None if self.columns.name is None else row.get(self.columns.name.index)

    def _below_header(self) -> Iterator[tuple[int, Row]]:
        """All but comments, banners across the table, and repeats of the header."""
        start = max(self.header + 1, self.mapping.first_row or 0)
        left = self.columns.left
        named = self.columns.name.index if self.columns.name else left
        banners = {top for top, first, _, last in self.sheet.merges if first <= named <= last and first < last}
        heading = self._spelling(layout.as_shown(self.sheet, self.header))
        for number, row in self.sheet.rows.items():
            if number < start or (number in banners and len(row) == 1):
                continue
            first = min(row)
            if is_comment(row.get(named)) or (is_comment(row[first]) and (first <= left or named not in row)):
                self._check_comment(number, row, first, named)
                if self._looks_like_a_definition(row):
                    self.commented.append(number)
            elif loose_key(str(row.get(named))) != heading.get(named) or self._spelling(row) != heading:
                yield number, row

    def _looks_like_a_definition(self, row: Row) -> bool:
        """A note has one cell, and a list's item that was made a comment has no name."""
        filled = [column for column, cell in self._cells(row) if str(cell).strip("#＃ ")]
        return len(filled) > 1 and any(column in self.columns.naming for column in filled)

    def _spelling(self, row: Row) -> dict[int, str]:
        return {column.index: loose_key(str(row[column.index])) for column in self.columns.read if column.index in row}

    def _check_comment(self, number: int, row: Row, first: int, named: int) -> None:
        """A colour or a title in the first column may start with # and mean no comment."""
        column = next((column for column in self.columns.read if column.index == first), None)
        is_prose = column and any(isinstance(each.kinds[-1], (kinds.Text, kinds.Anything)) for each in column.targets)
        if is_prose and first != named and named in row and not is_comment(row[named]):
            message = "this row starts with #, so it is a comment; if it is not, move the column 'name' to the left"
            self.problems.warn(number, first, message)

    def _cells(self, row: Row) -> list[tuple[Column, Cell]]:
        return [(column, row[index]) for column in self.columns.read for index in column.filled(row)]

    def _drop_labels(self) -> None:
        """Teams keep rows of labels and types below the header. None of them holds a number."""
        first_rows = [(number, self._cells(row)) for number, row in islice(self.rows.items(), layout.HEADER_ROWS)]
        wordy = dict(takewhile(lambda pair: not layout.has_numbers(cell for _, cell in pair[1]), first_rows))
        types = [number for number, cells in wordy.items() if self._is_types(number, cells)]
        for number, cells in wordy.items():
            if number not in types and not self._is_labels(number, cells, number + 1 in types):
                break
            del self.rows[number]

    def _is_types(self, number: int, cells: list[tuple[Column, Cell]]) -> bool:
        name = self._name_cell(self.rows[number])
        is_named = name is not None and not layout.could_be_a_label(str(name))
        return not cells or (not is_named and layout.is_types([str(cell) for _, cell in cells]))

    def _is_labels(self, number: int, cells: list[tuple[Column, Cell]], is_above_types: bool) -> bool:
        name = self._name_cell(self.rows[number])
        has_bare_names = self.columns.headers.section in _WITH_BARE_NAMES and not layout.is_name_label(name)
        verdicts = [
            layout.is_label(target.kinds[-1], str(cell), self.reader, has_bare_names)
            for column, cell in cells
            for target in column.targets
        ]
        if str(name).startswith('"'):
            return False
        if is_above_types and len(cells) == len(self.columns.read) and self._cells(self.rows[number + 1]):
            return True
        if layout.is_name_label(name) and (verdicts.count(True) > verdicts.count(False) or not str(name).isascii()):
            return True
        if name is None or False in verdicts or verdicts.count(True) < 2:
            return False
        message = "this row was taken for the columns' labels, as it holds only words; start it with # to say so"
        self.problems.warn(number, cells[0][0].index, message)
        return True

    def _drop_total(self) -> None:
        rows = list(self.rows.values())
        if rows and layout.is_total(self._name_cell(rows[-1]), rows[-1], rows[:-1]):
            number, last = self.rows.popitem()
            self.problems.warn(number, min(last), "this row was taken for a total; start it with # to say so")

    def _spread_merged_cells(self) -> None:
        """A merged cell shows one value for all that it covers, though only its corner holds it."""
        numbers = list(self.rows)
        for top, left, bottom, right in self.sheet.merges:
            cell = self.sheet.rows.get(top, {}).get(left)
            covered = [column.index for column in self.columns.read if left <= column.index <= right]
            if cell is not None and top in self.rows and left in covered:
                for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                    self.merged.update((number, index) for index in covered if number > top)
                    self.rows[number] = dict.fromkeys(covered, cell) | self.rows[number]

    def _fits(self, number: int, row: Row) -> bool:
        """Whether the row has cells to read, and they can be trusted to stand under their headers."""
        for index in sorted(row.keys() - self.columns.headed):
            if is_comment(row[index]):
                continue
            if self.mapping.ignores(""):
                self._check_ignored(number, index)
            elif self.sheet.delimiter and index > self.sheet.widths[self.header]:
                advice = (
                    f"put quotes around a cell that holds {brief(self.sheet.delimiter)}, or give the column a header"
                )
                self.problems.error(number, index, f"this row has more cells than the header; {advice}")
                self.has_all_rows = False
                return False
            else:
                message = f"column {column_letters(index)} has no header, and was skipped; head it with # to say so"
                self.problems.warn(number, index, message)
        return any(column.filled(row) for column in self.columns.read)

    def _check_ignored(self, number: int, index: int) -> None:
        """Even under `ignore: "*"`, a cell with no header may be the rest of the column to its left."""
        position = bisect_left(self.columns.all, index, key=lambda column: column.index)
        if position and (left := self.columns.all[position - 1]) in self.columns.read:
            message = (
                f"column {column_letters(index)} has no header, and was skipped; if it continues {brief(left.header)}, "
                "merge the header over both or put the list in one cell, and otherwise head it with #"
            )
            self.problems.warn(number, index, message)
