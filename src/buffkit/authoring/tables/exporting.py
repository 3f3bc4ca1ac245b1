"""Content as the bytes of a workbook or of CSV files, which are read back before they are handed over."""

from __future__ import annotations

import csv
import io
import unicodedata
from pathlib import Path

from buffkit.authoring.tables.cell_reader import FORMULA_STARTS
from buffkit.authoring.tables.cell_writer import CellValue, CellWriter, Percentage
from buffkit.authoring.tables.headers import Names
from buffkit.authoring.tables.table_files import TableReader
from buffkit.authoring.tables.table_writer import TableWriter
from buffkit.authoring.tree import Unreadable
from buffkit.content.digest import fingerprint
from buffkit.content.forms import Verbs, definitions_in, normal_definitions
from buffkit.content.source import Document
from buffkit.errors import Problem, SaveError, brief

Rows = list[list[CellValue | None]]

_NARROWEST, _WIDEST = 8, 60


def to_workbook(documents: list[Document], verbs: Verbs) -> bytes:
    """A sheet for each section. It needs the `tables` extra, and raises `SaveError` rather than lose anything."""
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    for section, rows in _tables(documents, verbs, for_workbook=True).items():
        sheet = book.create_sheet(section.capitalize())
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value is None:
                    continue
                cell = sheet.cell(number, column, float(value) if isinstance(value, Percentage) else value)
                if isinstance(value, Percentage):
                    cell.number_format = "0%" if round(value * 100, 9).is_integer() else "0.0###%"
                elif isinstance(value, str):
                    # openpyxl would make a formula of "=x". The prefix keeps it text when it is edited, too.
                    cell.data_type = "s"
                    if value.startswith((*FORMULA_STARTS, "'")):
                        cell.quotePrefix = True
        for column, cells in enumerate(zip(*rows, strict=True), 1):
            width = max(_width(str(value)) for value in cells if value is not None) + 3
            sheet.column_dimensions[get_column_letter(column)].width = min(max(width, _NARROWEST), _WIDEST)
            sheet.cell(1, column).font = Font(name="Calibri", size=11, bold=True)
            sheet.cell(1, column).fill = PatternFill("solid", fgColor="DDE6F3")
        sheet.freeze_panes = "B2"
    data = io.BytesIO()
    book.save(data)
    _check({"export.xlsx": data.getvalue()}, documents, verbs)
    return data.getvalue()


def to_text_files(documents: list[Document], verbs: Verbs, suffix: str = ".csv") -> dict[str, bytes]:
    """A file for each section, by its name. Raises `SaveError` rather than lose anything."""
    files = {}
    for section, rows in _tables(documents, verbs, for_workbook=False).items():
        text = io.StringIO()
        csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",").writerows(rows)
        # Without a BOM, Excel reads the file in the computer's own encoding.
        files[section + suffix] = text.getvalue().encode("utf-8-sig")
    _check(files, documents, verbs)
    return files


def _tables(documents: list[Document], verbs: Verbs, for_workbook: bool) -> dict[str, Rows]:
    names, cell_writer = Names(documents, verbs), CellWriter(verbs, for_workbook)
    sections = definitions_in(documents) or {"effects": []}
    return {section: TableWriter(section, names, cell_writer).table(entries) for section, entries in sections.items()}


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text[:_WIDEST])


def _check(files: dict[str, bytes], documents: list[Document], verbs: Verbs) -> None:
    problems: list[Problem] = []
    reader = TableReader([], problems, verbs)
    try:
        for name, data in files.items():
            reader.open(Path(name), data, [])
    except Unreadable as error:
        raise SaveError(f"the tables would not load back: {error.message}") from None
    again = normal_definitions(reader.documents(), verbs)
    if problems:
        raise SaveError(f"the tables would not load back: {problems[0]}")
    for section, entries in normal_definitions(documents, verbs).items():
        for index, entry in enumerate(entries):
            if fingerprint(again.get(section, [])[index : index + 1]) != fingerprint([entry]):
                raise SaveError(f"{brief(entry[0])} in '{section}' would not load back from a table as it is now")
