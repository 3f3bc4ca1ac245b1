"""CSV and TSV files, with whatever delimiter they were saved."""

from __future__ import annotations

import _csv
import importlib.util
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from buffkit import limits
from buffkit.authoring.tables.sheets import Sheet, text_cell
from buffkit.authoring.tree import Unreadable

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)
_SAMPLE_ROWS = 200


def _private_csv() -> Any:
    """A second instance of the module behind `csv`, whose limit on a cell's size is not the host program's."""
    spec: Any = _csv.__spec__
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.FILE_BYTES)
    return module


_CSV = _private_csv()


def read_delimited(file: str, text: str, rate: Callable[[Sheet], int]) -> Sheet:
    """`rate` says how well a sheet's first rows make a header, which is what tells the delimiter."""
    text = _FENCE.sub("", text.rstrip("\x1a")) + "\n"
    if declared := _DECLARED.match(text):
        # Excel does not show this line, so it is no row.
        text, delimiter = text[declared.end() :], declared[1]
    else:
        usual = "\t,;" if file.lower().endswith((".tsv", ".txt")) else ",;\t"
        delimiter = max(usual, key=lambda each: rate(_sheet(file, islice(_records(text, each), _SAMPLE_ROWS), each)))
    return _sheet(file, _records(_keep_literal_quotes(text, delimiter), delimiter), delimiter)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    yield from _CSV.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ")


def _sheet(file: str, records: Iterator[list[str]], delimiter: str) -> Sheet:
    sheet = Sheet(file, "", {}, delimiter)
    for number, record in enumerate(records, 1):
        cells = {column: cell for column, text in enumerate(record, 1) if text and (cell := text_cell(text))}
        if cells:
            sheet.rows[number] = cells
            sheet.widths[number] = len(record)
    return sheet


def _keep_literal_quotes(text: str, delimiter: str) -> str:
    """Puts proper quotes around each cell that only starts with one, such as `"Big" one`, which `csv` would strip."""
    end = re.escape(delimiter) + r"\n"
    opening = re.compile(rf'(?<![^{end}]){"" if delimiter == " " else " *+"}(")')
    quoted = re.compile(rf'"(?:[^"]++|"")*+"[^\S{end}]*+(?=[{end}])')
    # Many programs write TSV with no quoting at all, so there a quote need not be closed.
    literal = re.compile(r"[^\t\n]*" if delimiter == "\t" else rf'"[^"\n]*+"[^{end}]*')
    pieces: list[str] = []
    copied = position = 0
    while found := opening.search(text, position):
        start = found.start(1)
        cell = quoted.match(text, start)
        if cell is None or (delimiter == "\t" and _joins_whole_rows(cell)):
            cell = literal.match(text, start)
            if cell is None:
                before = list(_records("".join(pieces) + text[copied:start] + "x", delimiter))
                raise Unreadable("this cell opens a quote that it does not close", (len(before), len(before[-1])))
            pieces += [text[copied:start], '"', cell[0].replace('"', '""'), '"']
            copied = cell.end()
        position = cell.end()
    return "".join(pieces) + text[copied:]


def _joins_whole_rows(cell: re.Match[str]) -> bool:
    """Whether a pair of quotes, such as two ditto marks, stands in lines that each have the same number of tabs."""
    if "\n" not in cell[0] or "\t" not in cell[0]:
        return False
    text = cell.string
    lines = text[text.rfind("\n", 0, cell.start()) + 1 : text.index("\n", cell.end())].split("\n")
    return len({line.count("\t") for line in lines}) == 1
