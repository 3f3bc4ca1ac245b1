"""One sheet's rows to a document, with a definition for each."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import islice, takewhile
from typing import Any

from buffkit.authoring.tables import layout
from buffkit.authoring.tables.cell_reader import CellReader, loose_key, split
from buffkit.authoring.tables.cell_values import join, put, read_by_rule
from buffkit.authoring.tables.columns import NAMING, Column, Columns
from buffkit.authoring.tables.headers import NAME, Headers, Names
from buffkit.authoring.tables.mappings import TableMapping
from buffkit.authoring.tables.numbers import Numbers
from buffkit.authoring.tables.sheets import BadCell, Cell, Row, Sheet, as_text, is_comment
from buffkit.authoring.tables.templates import TemplateFiller
from buffkit.content.forms import item_of
from buffkit.content.references import singular
from buffkit.content.source import Document, Path
from buffkit.errors import Place, Problem, brief, column_letters
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN, Kind

# In these a formula may be a bare name of the designer's own, which looks like a label.
_WITH_BARE_NAMES = ("stats", "pools", "actors")


class Table:
    def __init__(
        self, sheet: Sheet, header: int, section: str, mapping: TableMapping, names: Names, problems: list[Problem]
    ) -> None:
        self.sheet = sheet
        self.header = header
        self.section = section
        self.mapping = mapping
        self.verbs = names.verbs
        self.problems = problems
        self.headers = Headers(section, names, cache(self._words))
        self.columns = Columns(sheet, header, self.headers, mapping, problems)
        self.reader = CellReader(Numbers(mapping.decimal, sheet.delimiter, self._numerals), names.verbs)
        self.rows: dict[int, Row] = {}
        self.unheaded: set[int] = set()
        self.has_all_names = True

    def complain(self, number: int, column: int, message: str, warning: bool = False) -> None:
        self.problems.append(Problem.at(self.sheet.place(number, column), message, warning))

    def documents(self) -> list[Document]:
        self.rows = dict(self._below_header())
        if self.mapping.first_row is None:
            self._drop_labels()
        self._drop_total()
        self._spread_merged_cells()
        documents = [self._document()]
        for number, row in self.rows.items():
            if self.section == "rules":
                # They are a list, in which an effect may stand twice.
                documents.append(self._document())
            if self._fits(number, row):
                self._define(documents[-1], number, row)
        return documents

    def _document(self) -> Document:
        mark = (self.header, min(self.columns.headed))
        return Document(self.sheet.file, {self.section: {}}, {(): mark}, sheet=self.sheet.name)

    def _words(self) -> set[str]:
        rows = (row for number, row in self.sheet.rows.items() if number > self.header)
        # Only formulas say how a name is spelt; a label or a title does not.
        formulas = (cell for row in rows for cell in row.values() if isinstance(cell, str))
        return {word for text in formulas if not text.istitle() for word in re.findall(r"[^\W\d]\w*", text)}

    def _numerals(self) -> Iterator[str]:
        for column in self.columns.read:
            holds_prose = [
                isinstance(item_of(target.kinds[-1]), (kinds.Text, kinds.Word, kinds.Tag, kinds.Ref))
                or "meta" in target.path
                for target in column.targets
            ]
            if not (holds_prose and all(holds_prose)) and not (column.rule and column.rule.split):
                cells = (row.get(column.index) for row in self.rows.values())
                yield from (piece for cell in cells if isinstance(cell, str) for piece in split(cell))

    def _name_cell(self, row: Row) -> Cell | None:
        return None if self.columns.name is None else row.get(self.columns.name.index)

    def _below_header(self) -> Iterator[tuple[int, Row]]:
        """But for comments, banners across the table, and the header again."""
        start = max(self.header + 1, self.mapping.first_row or 0)
        left = min(self.columns.headed)
        named = self.columns.name.index if self.columns.name else left
        banners = {top for top, first, _, last in self.sheet.merges if first <= named <= last and first < last}
        heading = self._spelling(self.sheet.rows[self.header])
        for number, row in self.sheet.rows.items():
            if number < start or (number in banners and len(row) == 1):
                continue
            first = min(row)
            if is_comment(row.get(named)) or (is_comment(row[first]) and (first <= left or named not in row)):
                self._check_comment(number, row, first, named)
            elif loose_key(str(row.get(named))) != heading.get(named) or self._spelling(row) != heading:
                yield number, row

    def _spelling(self, row: Row) -> dict[int, str]:
        return {column.index: loose_key(str(row[column.index])) for column in self.columns.read if column.index in row}

    def _check_comment(self, number: int, row: Row, first: int, named: int) -> None:
        """A colour or a title in the first column may start with # and mean no comment."""
        column = next((column for column in self.columns.read if column.index == first), None)
        is_prose = column and any(isinstance(each.kinds[-1], (kinds.Text, kinds.Anything)) for each in column.targets)
        if is_prose and first != named and named in row and not is_comment(row[named]):
            message = "this row starts with #, so it is a comment; if it is not, move the column 'name' to the left"
            self.complain(number, first, message, warning=True)

    def _cells(self, row: Row) -> list[tuple[Column, Cell]]:
        return [(column, row[column.index]) for column in self.columns.read if column.index in row]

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
        has_bare_names = self.section in _WITH_BARE_NAMES and not layout.is_name_label(name)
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
        self.complain(number, cells[0][0].index, message, warning=True)
        return True

    def _drop_total(self) -> None:
        rows = list(self.rows.values())
        if rows and layout.is_total(self._name_cell(rows[-1]), rows[-1], rows[:-1]):
            number, last = self.rows.popitem()
            self.complain(number, min(last), "this row was taken for a total; start it with # to say so", warning=True)

    def _spread_merged_cells(self) -> None:
        """A merged cell shows one value for all that it covers, though only its corner holds it."""
        numbers = list(self.rows)
        for top, left, bottom, right in self.sheet.merges:
            cell = self.sheet.rows.get(top, {}).get(left)
            covered = [column.index for column in self.columns.read if left <= column.index <= right]
            if cell is not None and top in self.rows and left in covered:
                for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                    self.rows[number] = dict.fromkeys(covered, cell) | self.rows[number]

    def _fits(self, number: int, row: Row) -> bool:
        """Whether the row's cells can be trusted to stand under their headers."""
        for index in row.keys() - self.columns.headed.keys():
            if is_comment(row[index]) or self.mapping.ignores(""):
                continue
            if self.sheet.delimiter and index > self.sheet.widths[self.header]:
                advice = (
                    f"put quotes around a cell that holds {brief(self.sheet.delimiter)}, or give the column a header"
                )
                self.complain(number, index, f"this row has more cells than the header; {advice}")
                self.has_all_names = False
                return False
            if index not in self.unheaded:
                self.unheaded.add(index)
                message = f"column {column_letters(index)} has no header, and was skipped; head it with # to say so"
                self.complain(number, index, message, warning=True)
        return any(column.index in row for column in self.columns.read)

    def _value(self, number: int, row: Row, column: Column, kind: Kind) -> object:
        """`None` for an empty cell, and `BROKEN` for one that has been reported."""
        cell = row.get(column.index)
        if cell is None:
            return None
        try:
            more = [as_text(row[index]) for _, index in sorted(column.parts.items()) if index in row]
            cell = "".join([as_text(cell), *more]) if more else cell
            return read_by_rule(self.reader, column.rule, kind, cell) if column.rule else self.reader.read(kind, cell)
        except BadCell as error:
            self.complain(number, column.index, str(error))
            return BROKEN

    def _define(self, document: Document, number: int, row: Row) -> None:
        definition: dict[str, Any] = {}
        name: object = None
        cells: dict[Path, int] = {}
        for column, _ in self._cells(row):
            for target in column.targets:
                value = self._value(number, row, column, target.kinds[-1])
                if target is NAMING:
                    name = value
                elif value is not None:
                    try:
                        put(definition, target, value, self.verbs)
                    except BadCell as error:
                        self.complain(number, column.index, str(error))
                    for path in [target.path] if target.path else [(key,) for key in definition if (key,) not in cells]:
                        cells[path] = column.index
        sources: dict[Path, str | Place] = {}
        if self.mapping.template is not None:
            filler = TemplateFiller(
                lambda key, kind: self._value(number, row, self.columns.by_header[key], kind), self.verbs
            )
            start: Any = filler.fill(self.headers.kind, self.mapping.template.written) or {}
            made_name = start.pop(NAME, None)
            name = made_name if name is None else name
            join(self.headers.kind, start, definition, self.verbs, new_wins=True)
            definition, sources = start, filler.sources
        named_at = self.columns.name.index if self.columns.name else self._cells(row)[0][0].index
        if self._enter(document, (number, named_at), name, definition):
            self._mark(document, (self.section, str(name)), number, cells, sources)

    def _enter(self, document: Document, mark: tuple[int, int], name: object, definition: dict[str, Any]) -> bool:
        data: Any = document.data
        path = (self.section, str(name))
        if name is None:
            self.complain(*mark, "this row has no name; if it holds units, totals or notes, start it with #")
        elif path in document.marks:
            first = document.place(path).position
            self.complain(*mark, f"the {singular(self.section)} {brief(name)} is defined twice: here, and at {first}")
        elif name is BROKEN:
            self.has_all_names = False
        else:
            data[self.section][path[1]] = definition.get("level", 1) if self.section == "rules" else definition
            document.marks[path] = mark
            return True
        return False

    def _mark(
        self, document: Document, root: Path, number: int, cells: dict[Path, int], sources: dict[Path, str | Place]
    ) -> None:
        for path, index in cells.items():
            for length in range(1, len(path)):
                document.marks.setdefault(root + path[:length], (number, index))
            document.marks[root + path] = (number, index)
        for path, source in sources.items():
            if any(path[:length] in cells for length in range(len(path) + 1)):
                continue
            if isinstance(source, Place):
                document.borrowed[root + path] = source
            else:
                document.marks[root + path] = (number, self.columns.by_header[source].index)
