"""A value as a cell: the plainest spelling that reads back as the same value."""

from __future__ import annotations

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from buffkit.authoring.tables.cell_reader import FORMULA_STARTS, FORMULAS, NAMES, CellReader, split
from buffkit.authoring.tables.numbers import Numbers, is_numeral
from buffkit.authoring.tables.sheets import BadCell, as_text, text_cell
from buffkit.content.digest import fingerprint
from buffkit.content.forms import Verbs, item_of, normal_form
from buffkit.formula.syntax import spelt_number
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, as_flag

CellValue = str | float | bool

# What XML cannot hold, what a workbook takes for an escape, and what reading takes for a code fence.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|x[0-9A-Fa-f]{4}_|```")
_PLAIN = re.compile(r"-?[\w(][\w .*/+\-()%<>=!']*(?<! )")
_NOT_TEXT = re.compile(r"null|true|false|0[xo].*|[-+.0-9e]+", re.IGNORECASE)


class Percentage(float):
    """A number that is shown as a percentage."""


class CellWriter:
    def __init__(self, verbs: Verbs, for_workbook: bool) -> None:
        self.verbs = verbs
        self.for_workbook = for_workbook
        self.reader = CellReader(Numbers(None, ",", tuple), verbs)

    def cell(self, kind: Kind, value: object) -> CellValue | None:
        """`None` if no cell of this kind can hold it, such as text with a space at its end."""
        wanted = fingerprint(normal_form(kind, value, self.verbs))
        for candidate in self._candidates(kind, value):
            spelt = candidate if self.for_workbook else as_csv(candidate)
            cell = (
                text_cell(spelt) if isinstance(spelt, str) else float(f"{spelt:.15g}") if _is_number(spelt) else spelt
            )
            if cell is None or (isinstance(spelt, str) and _misleads(kind, spelt)):
                continue
            try:
                if fingerprint(normal_form(kind, self.reader.read(kind, cell), self.verbs)) == wanted:
                    return spelt
            except BadCell:
                continue
        return None

    def _candidates(self, kind: Kind, value: Any) -> Iterator[CellValue]:
        if isinstance(kind, kinds.Flag):
            value = as_flag(value)
        if isinstance(value, str) and isinstance(kind, FORMULAS) and (number := spelt_number(value)) is not None:
            value = Percentage(number) if value.rstrip().endswith("%") else number
        if isinstance(kind, (kinds.Text, kinds.Word, kinds.Tag)):
            value = str(value)
        if isinstance(value, list) and len(value) > isinstance(kind, FORMULAS) and _is_listed_with_bars(kind):
            items = [item if isinstance(item, str) else json.dumps(item) for item in value]
            yield from ["|".join(items)] if not any(isinstance(item, (dict, list)) for item in value) else []
        if isinstance(value, (int, float)):
            yield from [value] if abs(value) < 1e300 else []
            yield repr(value)
        elif isinstance(value, str):
            yield value
        yield inline(value)
        yield _escaped(value)


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _is_listed_with_bars(kind: Kind) -> bool:
    """A point reads better as [x, y]."""
    if isinstance(kind, kinds.Expr):
        return kind.wants == "number"
    return isinstance(kind, (kinds.Many, kinds.Leveled))


def _misleads(kind: Kind, text: str) -> bool:
    """Whether it would not survive in a file, or would say that the table has decimal commas."""
    is_prose = isinstance(item_of(kind), (kinds.Text, *NAMES))
    return bool(_UNSAFE.search(text)) or (
        not is_prose and any("," in each and is_numeral(each) for each in split(text))
    )


def as_csv(spelt: CellValue) -> str:
    if isinstance(spelt, str):
        return f"'{spelt}" if spelt.startswith(FORMULA_STARTS) else spelt
    if isinstance(spelt, Percentage) and spelt >= 0:
        return f"{spelt * 100:.15g}%"
    return as_text(spelt)


def inline(value: object) -> str:
    """YAML on one line, with quotes only where they are needed."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(key, True)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    return _text(value) if isinstance(value, str) else json.dumps(value)


def _text(text: str, is_key: bool = False) -> str:
    is_plain = (
        _PLAIN.fullmatch(text) and text.count("(") == text.count(")") and (is_key or not _NOT_TEXT.fullmatch(text))
    )
    return text if is_plain and _survives(text) else quoted(text)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if _survives(text) else _escaped(text)


def _survives(text: str) -> bool:
    return not _UNSAFE.search(text) and unicodedata.is_normalized("NFC", text)


def _escaped(value: object) -> str:
    """JSON in ASCII, which can spell anything."""
    return _UNSAFE.sub(
        lambda match: f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}", json.dumps(value).replace("`", "\\u0060")
    )
