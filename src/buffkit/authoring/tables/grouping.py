"""Which of a table's rows belong together: a list that goes on in the rows below, and a row for each level."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass

from buffkit.authoring.tables.columns import Column
from buffkit.authoring.tables.rows import DataRows
from buffkit.errors import brief


@dataclass(slots=True)
class Line:
    """A row, with the cells that it takes from rows above. `cells` gives the row that holds each column's cell."""

    number: int
    cells: dict[Column, int]


# A first row, and the rows in which its multi-row columns go on.
Entry = list[Line]


def entries(data: DataRows) -> list[Entry]:
    columns = data.columns
    has_multi_row = any(column.is_multi_row for column in columns.read)
    found: list[Entry] = []
    for number, row in data.rows.items():
        line = Line(number, {column: number for column in columns.read if column.filled(row)})
        above = found[-1][0] if found else None
        is_named = any(each in line.cells for each in columns.naming)
        if above and columns.naming and not is_named and (has_multi_row or columns.level in line.cells):
            _refuse_row_of_a_comment(data, found[-1][-1].number, line)
        if (
            above
            and has_multi_row
            and not data.sheet.starts_record(number)
            and all(each.is_multi_row or _repeats(data, each, above, line) for each in line.cells)
        ):
            own = {each: number for each in line.cells if each.is_multi_row and (number, each.index) not in data.merged}
            shared = {each: source for each, source in above.cells.items() if not each.is_multi_row}
            found[-1].append(Line(number, own | shared))
            continue
        if above and columns.level in line.cells and not is_named:
            # The name is often written only in the row of the first level.
            line.cells |= {each: above.cells[each] for each in columns.naming if each in above.cells}
        found.append([line])
    return found


def _refuse_row_of_a_comment(data: DataRows, previous: int, line: Line) -> None:
    """If only a definition's first row is made a comment, its other rows must not join the definition above."""
    index = bisect_left(data.commented, line.number)
    if index and (comment := data.commented[index - 1]) > previous:
        message = (
            f"this row has no name, and row {comment} above it is a comment; "
            "start this row with # too, or repeat the name of the definition that it belongs to"
        )
        data.problems.error(line.number, min(column.index for column in line.cells), message)


def _repeats(data: DataRows, column: Column, above: Line, line: Line) -> bool:
    if column not in above.cells:
        return False
    first, row = data.rows[above.cells[column]], data.rows[line.number]
    return all(first.get(index) == row[index] for index in column.filled(row))


def fill_levels(data: DataRows, levels: list[Entry]) -> None:
    """An empty cell repeats the level before it. Unless only level 1 has the cell, that is a guess, and warned of."""
    for column in data.columns.read:
        if column.has_default or column.is_multi_row:
            continue
        is_guess = column not in data.columns.naming and any(column in entry[0].cells for entry in levels[1:])
        source = None
        for entry in levels:
            if column in entry[0].cells:
                source = entry[0].cells[column]
            elif source is not None:
                for line in entry:
                    line.cells[column] = source
                if is_guess:
                    message = (
                        f"{brief(column.header)} is empty at this level, so the level before it is repeated; "
                        "fill it in, or give the column a 'default'"
                    )
                    data.problems.warn(entry[0].number, column.index, message)
