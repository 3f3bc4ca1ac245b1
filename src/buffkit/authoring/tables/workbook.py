"""Reading xlsx workbooks. It needs the `tables` extra."""

from __future__ import annotations

import io
import re
import threading
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import defusedxml  # noqa: F401 - openpyxl refuses XML entities only if this is there
import openpyxl
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from buffkit import limits
from buffkit.authoring.tables.sheets import Cell, CellError, Sheet, error_cell, text_cell
from buffkit.authoring.tree import Unreadable

_UNCALCULATED = CellError(
    "this cell's formula was never calculated; save the workbook from a spreadsheet program, or type the value"
)
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
# The warning filters belong to the process. Two threads that overlapped would leave them changed for good.
_SILENCING = threading.RLock()
_UNNUMBERED = re.compile(rb"<(?:row|c)(?=[\s/>])(?! r=)(?![^<>]*\sr=)")
_EMPTY_CELL = re.compile(rb"<c [^<>]*+(?:(?<=/)>|></c>)")
_EMPTY_ROW = re.compile(rb"<row [^<>]*+(?:(?<=/)>|>\s*+</row>)")
_CALCULATE_ON_LOAD = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Workbook:
    """Sheets are parsed only when asked for, so one that is skipped costs little and cannot fail."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.has_placeholders = False
        with _reading():
            self.book: Any = openpyxl.load_workbook(self._unpack(data), read_only=True, keep_links=False)
        self.names: list[str] = [sheet.title for sheet in self.book.worksheets]

    def _unpack(self, data: bytes) -> io.BytesIO:
        """A copy that is known to be within the limit, whatever its parts claim, and that has no empty cells."""
        copy = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
            if sum(part.file_size for part in packed.infolist()) > limits.WORKBOOK_BYTES:
                most = limits.WORKBOOK_BYTES // 2**20
                raise Unreadable(f"the workbook unpacks to more than the limit of {most} MiB; split it")
            for part in packed.infolist():
                with packed.open(part) as stream:
                    xml = stream.read(part.file_size)
                for strict, usual in _STRICT.items():
                    xml = xml.replace(strict, usual)
                if part.filename.endswith("workbook.xml"):
                    # Libraries that cannot calculate save 0 for each formula, and set this.
                    self.has_placeholders = bool(_CALCULATE_ON_LOAD.search(xml))
                elif "worksheets/" in part.filename and not _UNNUMBERED.search(xml):
                    xml = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))
                unpacked.writestr(part.filename, xml)
        return copy

    def sheet(self, name: str) -> Sheet:
        sheet = Sheet(self.file, name, {})
        with _reading(), self.book[name]._get_source() as source:
            parser = _Parser(source, self.book[name]._shared_strings, self.book)
            for _, cells in parser.parse():
                for parsed in cells:
                    if (cell := self._cell(parsed)) is not None:
                        sheet.rows.setdefault(parsed["row"], {})[parsed["column"]] = cell
            merged = parser.merged_cells.mergeCell if parser.merged_cells else []
            sheet.merges = [(each.min_row, each.min_col, each.max_row, each.max_col) for each in merged]
        sheet.rows = dict(sorted(sheet.rows.items()))
        return sheet

    def _cell(self, parsed: dict[str, Any]) -> Cell | None:
        value, kind = parsed["value"], parsed["data_type"]
        is_placeholder = self.has_placeholders and kind == "n" and value == 0
        if parsed["is_formula"] and (is_placeholder or (value is None and kind != "str")):
            return _UNCALCULATED
        if value is None or isinstance(value, int):
            return value
        if kind == "e":
            return error_cell(value)
        if isinstance(value, str):
            return text_cell(value.replace("_x000D_", "\r").replace("_x000A_", "\n"))
        if isinstance(value, float):
            # Excel shows 15 digits; what lies beyond them is the noise of its arithmetic.
            return float(f"{value:.15g}")
        return CellError(
            f"this cell holds a date or time ({str(value).removesuffix(' 00:00:00')}), which Excel makes of entries "
            "such as 1.5 or 1/2; format the cell as a number or as text, and type the value again"
        )


class _Parser(WorkSheetParser):
    """openpyxl's public readers give either formulas or their values, and make a cell for every gap."""

    def __init__(self, source: Any, strings: Any, book: Any) -> None:
        super().__init__(source, strings, True, book.epoch, book._date_formats, book._timedelta_formats)

    def parse_cell(self, element: Any) -> dict[str, Any]:
        return {**super().parse_cell(element), "is_formula": element.find(FORMULA_TAG) is not None}


@contextmanager
def _reading() -> Iterator[None]:
    try:
        # openpyxl warns of each feature that it would lose in saving.
        with _SILENCING, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except Unreadable:
        raise
    except Exception as error:
        # What it raises for a damaged part depends on where that part breaks.
        cause = str(error.__cause__ or error).partition("\n")[0][:200]
        raise Unreadable(
            f"this workbook is damaged ({cause}); open it in a spreadsheet program and save it as .xlsx"
        ) from None
