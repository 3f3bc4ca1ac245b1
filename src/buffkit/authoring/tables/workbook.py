"""Reading xlsx workbooks. It needs the `tables` extra.

`openpyxl.load_workbook` checks every font, fill, filter and print setting, and refuses many that Excel accepts. So only
the parts that hold values are opened here, and openpyxl is given nothing but the cells.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring, iterparse
from openpyxl import utils
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, from_excel
from openpyxl.worksheet._reader import WorkSheetParser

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
_UNNUMBERED = re.compile(rb"<(?:row|c)(?=[\s/>])(?! r=)(?![^<>]*\sr=)")
_EMPTY_CELL = re.compile(rb"<c [^<>]*+(?:(?<=/)>|></c>)")
_EMPTY_ROW = re.compile(rb"<row [^<>]*+(?:(?<=/)>|>\s*+</row>)")
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# The built-in date and time formats of Chinese, Japanese, Korean and Thai Excel, which openpyxl does not list.
_ASIAN_DATE_FORMATS = {*range(27, 37), *range(50, 59), *range(71, 82)}
# In a number format: quoted or escaped text, colours and locales, the names of the general format, and exponents.
_NO_DATE_CODE = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]|general|standard|e[+-]', re.IGNORECASE)
# East Asian Excel adds `e` for the year of an era, and `aaa` for the weekday.
_DATE_CODE = re.compile(r"[dmyhse]|aaa", re.IGNORECASE)


class Workbook:
    """Sheets are parsed only when asked for, so one that is skipped costs little and cannot fail."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        with _reading():
            self.archive = zipfile.ZipFile(io.BytesIO(data))
            if sum(part.file_size for part in self.archive.infolist()) > limits.WORKBOOK_BYTES:
                most = limits.WORKBOOK_BYTES // 2**20
                raise Unreadable(f"the workbook unpacks to more than the limit of {most} MiB; split it")
            self.parts = {part.filename.replace("\\", "/").lower(): part for part in self.archive.infolist()}
            main = dict(self._related("").values())["officeDocument"]
            book, related = fromstring(self._xml(main)), self._related(main)
            self.sheet_parts = {
                sheet.attrib["name"]: part
                for sheet in book.iter(f"{_MAIN}sheet")
                for kind, part in [related.get(sheet.get(_RELATION_ID, ""), ("", ""))]
                if kind == "worksheet"
            }
            by_kind = dict(related.values())
            self.strings = self._strings(by_kind["sharedStrings"]) if "sharedStrings" in by_kind else []
            self.date_styles = _date_styles(fromstring(self._xml(by_kind["styles"]))) if "styles" in by_kind else set()
        self.names = list(self.sheet_parts)
        self.epoch = CALENDAR_MAC_1904 if _is_set(book, "workbookPr", "date1904") else CALENDAR_WINDOWS_1900
        # Libraries that cannot calculate save 0 for each formula, and set this.
        self.has_placeholders = _is_set(book, "calcPr", "fullCalcOnLoad")

    def _xml(self, name: str) -> bytes:
        part = self.parts[name]
        with self.archive.open(part) as stream:
            # No more than the size that was checked against the limit, whatever the part really holds.
            xml = stream.read(part.file_size)
        for strict, usual in _STRICT.items():
            xml = xml.replace(strict, usual)
        return xml

    def _related(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that a part refers to, by the id of the reference."""
        folder, file = posixpath.split(name)
        related = {}
        for link in fromstring(self._xml(posixpath.join(folder, "_rels", f"{file}.rels"))):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/").lower()
            if target in self.parts:
                related[link.get("Id", "")] = posixpath.basename(link.get("Type", "")), target
        return related

    def _strings(self, part: str) -> list[str]:
        strings = []
        for _, element in iterparse(io.BytesIO(self._xml(part))):
            if element.tag == f"{_MAIN}si":
                strings.append(_plain_text(element))
                element.clear()
        return strings

    def sheet(self, name: str) -> Sheet:
        sheet = Sheet(self.file, name, {})
        with _reading():
            xml = self._xml(self.sheet_parts[name])
            if not _UNNUMBERED.search(xml):
                # A formatted but empty range can be millions of cells.
                xml = _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))
            parser: Any = _CellParser(io.BytesIO(), self.strings, data_only=True)
            for _, element in iterparse(io.BytesIO(xml)):
                if element.tag == f"{_MAIN}row":
                    for parsed in parser.parse_row(element)[1]:
                        if (cell := self._cell(parsed)) is not None:
                            sheet.rows.setdefault(parsed["row"], {})[parsed["column"]] = cell
                    element.clear()
                elif element.tag == f"{_MAIN}mergeCell":
                    left, top, right, bottom = utils.range_boundaries(element.attrib["ref"])
                    if left and top and right and bottom:
                        sheet.merges.append((top, left, bottom, right))
        sheet.rows = dict(sorted(sheet.rows.items()))
        return sheet

    def _cell(self, parsed: dict[str, Any]) -> Cell | None:
        value, kind = parsed["value"], parsed["data_type"]
        is_placeholder = self.has_placeholders and kind == "n" and value == 0
        if parsed["is_formula"] and (is_placeholder or (value is None and kind != "str")):
            return _UNCALCULATED
        if kind == "n" and value is not None and parsed["style_id"] in self.date_styles:
            with suppress(OverflowError, ValueError):
                value = from_excel(value, self.epoch)
            return _date_cell(value)
        if value is None or isinstance(value, int):
            return value
        if kind == "e":
            return error_cell(value)
        if isinstance(value, str):
            return text_cell(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), value))
        if isinstance(value, float):
            # Excel shows 15 digits; what lies beyond them is the noise of its arithmetic.
            return float(f"{value:.15g}")
        return _date_cell(value)


def _date_cell(value: object) -> CellError:
    return CellError(
        f"this cell holds a date or time ({str(value).removesuffix(' 00:00:00')}), which Excel makes of entries "
        "such as 1.5 or 1/2; format the cell as a number or as text, and type the value again"
    )


class _CellParser(WorkSheetParser):
    """openpyxl's public readers give either formulas or their values, and make a cell for every gap."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        inline = element.find(f"{_MAIN}is")
        if inline is not None:
            element.remove(inline)
        parsed = {**super().parse_cell(element), "is_formula": element.find(f"{_MAIN}f") is not None}
        return parsed if inline is None else {**parsed, "value": _plain_text(inline)}


def _plain_text(string: Element) -> str:
    """A string without its fonts, and without the reading aids that Japanese Excel stores in it."""
    return "".join(run.findtext(f"{_MAIN}t", "") for run in (string, *string.iterfind(f"{_MAIN}r")))


def _date_styles(styles: Element) -> set[int]:
    """The indexes of the cell styles that show a number as a date or time."""
    custom = styles.iterfind(f"{_MAIN}numFmts/{_MAIN}numFmt")
    codes = {**BUILTIN_FORMATS, **{int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in custom}}
    formats = [int(style.get("numFmtId", 0)) for style in styles.iterfind(f"{_MAIN}cellXfs/{_MAIN}xf")]
    dates = {each for each in set(formats) if (_is_date(codes[each]) if each in codes else each in _ASIAN_DATE_FORMATS)}
    return {index for index, each in enumerate(formats) if each in dates}


def _is_date(number_format: str) -> bool:
    return _DATE_CODE.search(_NO_DATE_CODE.sub("", number_format).partition(";")[0]) is not None


def _is_set(book: Element, tag: str, flag: str) -> bool:
    return any(element.get(flag) in ("1", "true") for element in book.iterfind(_MAIN + tag))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        # What it raises for a damaged part depends on where that part breaks.
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0][:200]
        raise Unreadable(
            f"this workbook is damaged ({cause}); open it in a spreadsheet program and save it as .xlsx"
        ) from None
