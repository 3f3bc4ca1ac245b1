"""A sheet as it was saved: its cells that are not empty, with no meaning given to them yet."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field

from buffkit.authoring.tree import Mark
from buffkit.errors import Place, Problem


@dataclass(frozen=True, slots=True)
class CellError:
    """A cell that has no usable value. That matters only if it is read."""

    message: str


Cell = str | float | bool | CellError
Row = dict[int, Cell]


class BadCell(Exception):  # noqa: N818 - it never leaves this package
    """Says what is wrong with the cell that is being read."""


@dataclass(slots=True)
class Sheet:
    """Rows and columns count from 1. A CSV file's `name` is "", and only it has a `delimiter` and `widths`."""

    file: str
    name: str
    rows: dict[int, Row]
    delimiter: str = ""
    widths: dict[int, int] = field(default_factory=dict)
    # The top, left, bottom and right of each range of merged cells.
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)
    # Only for a JSON file: the line and column in its text of each cell, and under column 0 of each row.
    positions: dict[Mark, Mark] | None = None

    def mark(self, row: int, column: int) -> Mark:
        if self.positions is None:
            return row, column
        return self.positions.get((row, column)) or self.positions.get((row, 0), (0, 0))

    def starts_record(self, row: int) -> bool:
        """Whether a row is known to continue no other, as the first row of a JSON record is."""
        return self.positions is not None and (row, 0) in self.positions

    def place(self, row: int = 0, column: int = 0) -> Place:
        return Place(self.file, *self.mark(row, column), sheet=self.name if self.positions is None else None)


class SheetProblems:
    """The problems in one sheet's rows. An error is listed once, and a warning once for each column."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.errors: dict[tuple[Place, str], None] = {}
        self.warned_rows: dict[tuple[int, str], set[int]] = {}

    def error(self, row: int, column: int, message: str) -> None:
        self.error_at(self.sheet.place(row, column), message)

    def error_at(self, place: Place, message: str) -> None:
        self.errors[place, message] = None

    def warn(self, row: int, column: int, message: str) -> None:
        self.warned_rows.setdefault((column, message), set()).add(row)

    def all(self) -> list[Problem]:
        found = [Problem.at(place, message) for place, message in self.errors]
        for (column, message), rows in self.warned_rows.items():
            more = f" (the first of {len(rows)} such rows)" if len(rows) > 1 else ""
            found.append(Problem.at(self.sheet.place(min(rows), column), message + more, warning=True))
        return found


# Excel translates these, but keeps their shape.
_ERROR = re.compile(
    r"#(?:N/[ADBV]|NV|I/T|Н/Д|SPILL|GETTING_DATA)!?|#[¡¿]?(?:DIV/0|ДЕЛ/0|REF|NAME|VALUE|NUM|NULL|SPILL|CALC|ERROR|FIELD"
    r"|BLOCKED|BUSY|CONNECT|UNKNOWN|BEZUG|WERT|ZAHL|NOM|VALEUR|NOMBRE|VALOR|NOME|RIF|VALORE|ССЫЛКА|ЗНАЧ|ИМЯ)[!?]|Err:5\d\d"
)
_PADDING = re.compile(r"\A[\s\0\u200b\ufeff]+")


def text_cell(text: str) -> Cell | None:
    """A cell that was saved as text; `None` if it is blank."""
    if not text.isascii() or not text.isprintable():
        text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
        text = _PADDING.sub("", _PADDING.sub("", text[::-1])[::-1])
    text = text.strip()
    return error_cell(text) if _ERROR.fullmatch(text) else text or None


def error_cell(shown: str) -> CellError:
    return CellError(f"this cell holds the spreadsheet error {shown}; mend its formula, or type the value")


def as_text(cell: Cell) -> str:
    """What the spreadsheet shows."""
    if isinstance(cell, CellError):
        raise BadCell(cell.message)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def is_comment(cell: Cell | None) -> bool:
    return isinstance(cell, str) and cell.startswith(("#", "＃"))
