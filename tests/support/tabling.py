"""Making tables for tests, as spreadsheet programs would save them."""

import csv
import io
import re
import zipfile

import openpyxl


def as_csv(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def as_workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def patched(workbook, pattern, replacement, part="xl/worksheets/sheet1.xml"):
    """The workbook with XML in it that openpyxl does not write. With `part=None`, in every part."""
    data = io.BytesIO()
    changes = 0
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            xml, count = re.subn(pattern, replacement, old.read(name)) if part in (name, None) else (old.read(name), 0)
            changes += count
            new.writestr(name, xml)
    assert changes
    return data.getvalue()
