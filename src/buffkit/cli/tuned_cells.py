"""Changing one number in a table's file. `old` and `new` are the field's values, whatever unit its cell is in."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from buffkit.authoring.tables.numbers import Numbers
from buffkit.authoring.tables.sheets import BadCell
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import Place

_JSON_ENTRY = re.compile(r'"(?:[^"\\]|\\.)*+"\s*:\s*("[^"]*"|[^\s,\]}]+)')
_DECLARED_DELIMITER = re.compile(r'[^"s\n]{0,3}"?sep=([^"\r\n])[^\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
_NUMBER_IN_TEXT = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?%?(?![\w.])")
_NOT_PLAIN = "its cell does not hold it as one plain number"


def in_json_records(text: str, place: Place, old: float, new: float) -> str:
    start = sum(len(line) + 1 for line in text.split("\n")[: place.line - 1]) + place.column - 1
    changed = _with_cell(_JSON_ENTRY.match(text, start), old, new, ".")
    if changed is None:
        raise RefusedError(_NOT_PLAIN)
    return changed


def in_delimited(data: bytes, place: Place, old: float, new: float) -> bytes:
    encoding = _lossless_encoding(data)
    text = data.decode(encoding)
    declared = _DECLARED_DELIMITER.match(text)
    commas, points = (len(re.findall(rf"\d[{mark}]\d", text)) for mark in ",.")
    # A wrong delimiter leaves no such number in that cell.
    for delimiter in declared[1] if declared else sorted(",;\t", key=text.count, reverse=True):
        mark = "," if delimiter != "," and commas > points else "."
        cell = _cell_at(text, declared.end() if declared else 0, delimiter, place)
        if (changed := _with_cell(cell, old, new, mark)) is not None:
            return changed.encode(encoding)
    raise RefusedError(_NOT_PLAIN)


def _lossless_encoding(data: bytes) -> str:
    """Latin-1 gives back each byte of any code page. A named byte order keeps the BOM as a character."""
    encoding = json.detect_encoding(data)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(b"\xff\xfe") else "-be")
    return "latin-1" if encoding.startswith("utf-8") else encoding


def _cell_at(text: str, start: int, delimiter: str, place: Place) -> re.Match[str] | None:
    end = re.escape(delimiter)
    row = column = 1
    for cell in re.compile(rf'((?: *+"(?:[^"]|"")*+")?[^{end}\r\n]*+)({end}|\r\n?|\n|\Z)').finditer(text, start):
        if (row, column) == (place.line, place.column):
            return cell
        row, column = (row, column + 1) if cell[2] == delimiter else (row + 1, 1)
    return None


def _with_cell(cell: re.Match[str] | None, old: float, new: float, usual_mark: str) -> str | None:
    """The whole text, with the cell's number changed. In a cell such as `3|4|5`, the old number must stand once."""
    if cell is None:
        return None
    whole = cell[1].strip(' "')
    readings = {mark: number for mark in sorted(",.", key=usual_mark.__ne__) if (number := _read(whole, mark))}
    if readings and old:
        mark = next((mark for mark in readings if readings[mark] == old), next(iter(readings)))
        start, was, now = cell[1].index(whole), whole, _spelt(new * readings[mark] / old, whole, mark)
    else:
        same = [found for found in _NUMBER_IN_TEXT.finditer(cell[1]) if _read(found[0], ".") == old]
        if len(same) != 1:
            return None
        start, was, now = same[0].start(), same[0][0], _spelt(new, same[0][0], ".")
    start += cell.start(1)
    return cell.string[:start] + now + cell.string[start + len(was) :]


def _read(text: str, decimal_mark: str) -> float | None:
    with suppress(BadCell):
        return Numbers(decimal_mark, "", list).read(text)
    return None


def _spelt(number: float, like: str, decimal_mark: str) -> str:
    is_percentage = like.endswith("%")
    digits = f"{number * (100 if is_percentage else 1):.12g}"
    # 1.234 could be read as more than a thousand.
    digits += "0" * bool(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", digits))
    return digits.replace(".", decimal_mark) + "%" * is_percentage
