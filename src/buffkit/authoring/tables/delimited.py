"""CSV and TSV files, in whatever encoding and with whatever delimiter they were saved."""

from __future__ import annotations

import _csv
import importlib.util
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from buffkit import limits
from buffkit.authoring.files import unicode_encoding
from buffkit.authoring.tables.sheets import Sheet, text_cell
from buffkit.authoring.tree import Unreadable
from buffkit.errors import brief

_SETTLE = "save it as CSV UTF-8, or give its 'encoding' under 'tables'"
_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)
_BEYOND_ASCII = re.compile(r"([A-Za-z]?)([^\x00-\x7f]+)(?=([A-Za-z]?))")
_SAMPLE_ROWS = 200


def _private_csv() -> Any:
    """A second instance of the module behind `csv`, whose limit on a cell's size is not the host program's."""
    spec: Any = _csv.__spec__
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.FILE_BYTES)
    return module


_CSV = _private_csv()


def read_delimited(
    file: str, data: bytes, encoding: str | None, rate: Callable[[Sheet], int], warn: Callable[[str], None]
) -> Sheet:
    """`rate` says how well a sheet's first rows make a header, which is what tells the delimiter."""
    text = _decode(data, encoding, warn).lstrip("\ufeff").rstrip("\x1a")
    text = _FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")) + "\n"
    if declared := _DECLARED.match(text):
        # Excel does not show this line, so it is no row.
        text, delimiter = text[declared.end() :], declared[1]
    else:
        usual = "\t,;" if file.lower().endswith((".tsv", ".txt")) else ",;\t"
        delimiter = max(usual, key=lambda each: rate(_sheet(file, islice(_records(text, each), _SAMPLE_ROWS), each)))
    _check_quotes(text, delimiter)
    return _sheet(file, _records(text, delimiter), delimiter)


def _records(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    yield from _CSV.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)


def _sheet(file: str, records: Iterator[list[str]], delimiter: str) -> Sheet:
    sheet = Sheet(file, "", {}, delimiter)
    for number, record in enumerate(records, 1):
        cells = {column: cell for column, text in enumerate(record, 1) if text and (cell := text_cell(text))}
        if cells:
            sheet.rows[number] = cells
            sheet.widths[number] = len(record)
    return sheet


def _check_quotes(text: str, delimiter: str) -> None:
    """A stray quote is harmless within its line, but beyond that it swallows rows."""
    with suppress(_CSV.Error):
        for _ in _records(text, delimiter, strict=True):
            pass
        return
    lines = io.StringIO(text).readlines()
    start = 0
    for number, record in enumerate(_records(text, delimiter), 1):
        breaks = [cell.count("\n") for cell in record]
        own, start = "".join(lines[start : start + sum(breaks) + 1]), start + sum(breaks) + 1
        try:
            next(_records(own, delimiter, strict=any(breaks)), None)
        except _CSV.Error:
            column = next(column for column, count in enumerate(breaks, 1) if count)
            raise Unreadable("this cell opens a quote that it does not close", (number, column)) from None


def _decode(data: bytes, given: str | None, warn: Callable[[str], None]) -> str:
    known = unicode_encoding(data) or given
    try:
        return data.decode(known or "utf-8")
    except UnicodeError as error:
        if known is not None:
            before = data[: getattr(error, "start", 0)].decode(known, "ignore")
            message = f"the text of this row is not valid {brief(known)}; {_SETTLE}"
            raise Unreadable(message, (before.count("\n") + 1, 1)) from None
    with suppress(UnicodeDecodeError):
        text = data.decode("gb18030")
        if _is_chinese(text):
            warn(f"this is not UTF-8, and was read as GB18030 (Chinese){_sample(text)}; to be sure, {_SETTLE}")
            return text
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError as error:
        message = f"the text is not UTF-8, UTF-16, GB18030 or Windows-1252; {_SETTLE}"
        raise Unreadable(message, (data.count(b"\n", 0, error.start) + 1, 1)) from None
    warn(f"this is not UTF-8, and was read as Windows-1252 (Western){_sample(text)}; to be sure, {_SETTLE}")
    return text


def _sample(text: str) -> str:
    word = re.search(r"\w{0,12}[^\x00-\x7f]\w{0,12}", text)
    return f", as in {brief(word[0])}" if word else ""


def _is_chinese(text: str) -> bool:
    """Accented Western text can be valid GB18030 too, but gives rare characters, and inside Latin words."""
    common = total = 0
    for before, run, after in _BEYOND_ASCII.findall(text):
        total += len(run)
        ranks = [_rank(character) for character in run]
        if len(run) == 1 and before and after:
            continue
        is_word = 1 in ranks or not (before or after or run.encode("gb18030")[-1] < 0x80)
        common += ranks.count(1) + (ranks.count(2) if is_word else 0)
    return common * 2 > total


def _rank(character: str) -> int:
    """1 for everyday characters and signs, 2 for rarer and for traditional ones, and 3 for the rest."""
    simplified, traditional = character.encode("gb2312", "ignore"), character.encode("big5", "ignore")
    if (simplified and (simplified[0] <= 0xA3 or 0xB0 <= simplified[0] <= 0xD7)) or len(
        character.encode("gb18030")
    ) == 4:
        return 1
    return 2 if simplified or (traditional and traditional[0] <= 0xC6) else 3
