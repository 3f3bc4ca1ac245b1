"""The value that a column has in one row, and where that value is written."""

from __future__ import annotations

import copy

from buffkit.authoring.tables.cell_values import gather, read_by_rule
from buffkit.authoring.tables.columns import Column
from buffkit.authoring.tables.grouping import Line
from buffkit.authoring.tables.rows import DataRows
from buffkit.authoring.tables.sheets import BadCell, Cell, as_text
from buffkit.authoring.tree import Mark
from buffkit.errors import Place
from buffkit.schema.kinds import BROKEN, Kind

# The row and column of a cell, or a place in the mapping.
Source = Mark | Place


class LineReader:
    """Values are `None` for an empty cell, and `BROKEN` for a cell whose error has been reported."""

    def __init__(self, data: DataRows) -> None:
        self.rows = data.rows
        self.reader = data.reader
        self.verbs = data.reader.verbs
        self.problems = data.problems

    def source(self, line: Line, column: Column) -> Source:
        if column not in line.cells and column.rule is not None and column.has_default:
            return column.rule.written.field("default").place
        return line.cells.get(column, line.number), column.index

    def fail(self, source: Source, error: BadCell) -> object:
        place = source if isinstance(source, Place) else self.problems.sheet.place(*source)
        self.problems.error_at(place, str(error))
        return BROKEN

    def value(self, line: Line, column: Column, kind: Kind) -> object:
        if column not in line.cells:
            default = column.rule.default if column.rule else None
            if default is None or isinstance(default, (list, dict)):
                return copy.deepcopy(default)
            return self._read(column, kind, default, self.source(line, column))
        number = line.cells[column]
        row = self.rows[number]
        if column.parts and column.index in row:
            indexes = [column.index, *(index for _, index in sorted(column.parts.items()) if index in row)]
            if len(indexes) > 1:
                try:
                    text = "".join(as_text(row[index]) for index in indexes)
                except BadCell as error:
                    return self.fail((number, column.index), error)
                return self._read(column, kind, text, (number, column.index))
        values = [
            self._read(column, kind, row[index], (number, index)) if index in row else None
            for index in range(column.index, column.filled(row)[-1] + 1)
        ]
        return values[0] if len(values) == 1 else self.gather(kind, values, (number, column.index))

    def gather(self, kind: Kind, values: list[object], source: Source) -> object:
        try:
            return gather(kind, values, self.verbs)
        except BadCell as error:
            return self.fail(source, error)

    def _read(self, column: Column, kind: Kind, cell: Cell, source: Source) -> object:
        try:
            return read_by_rule(self.reader, column.rule, kind, cell) if column.rule else self.reader.read(kind, cell)
        except BadCell as error:
            return self.fail(source, error)
