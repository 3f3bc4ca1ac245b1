"""Numbers that are saved as text, as each locale and keyboard writes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property

from buffkit.authoring.tables.sheets import BadCell
from buffkit.errors import brief

_NARROW = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–。’\u3000\u00a0\u202f\u2009", "--.'    "),
}
_NUMBER = re.compile(r"([-+]?) ?([0-9][0-9., ']{0,300}?|[.,][0-9]{1,300})([eE][-+]?[0-9]{1,3})? ?(%?)")
_PLAIN = re.compile(r"([0-9]*)(?:([.,])([0-9]*))?")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([., '])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)([.,])([0-9]+))?")
_EITHER = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    r"(?:(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:(?:19|20)\d\d|[0-9]\d))(?:[ T]\d+:[\d:]+)?"
    rf"|\d\d?[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d\d|(?:\d+年)?\d+月\d+日|\d+:\d\d(?::\d\d)?",
    re.IGNORECASE,
)
_ENDLESS = {"inf": 1, ".inf": 1, "infinity": 1, "∞": 1, "-inf": -1, "-.inf": -1, "-infinity": -1, "-∞": -1}


def narrow(text: str) -> str:
    """Full-width and typographic digits and signs as ASCII."""
    return text if text.isascii() else text.translate(_NARROW)


def is_numeral(text: str) -> bool:
    return _NUMBER.fullmatch(narrow(text)) is not None


def scaled(number: float, scale: float) -> float:
    """In decimal, so that 1100 ms are 1.1 s exactly."""
    return simplest(float(Decimal(repr(number)) * Decimal(repr(scale)))) if abs(number) < 1e300 else number * scale


def simplest(number: float) -> float:
    return int(number) if isinstance(number, float) and number.is_integer() and abs(number) < 2**53 else number


class Numbers:
    """Reads one table's numbers. Where 1,500 could be either of two, its other numbers decide."""

    def __init__(self, decimal: str | None, delimiter: str, samples: Callable[[], Iterable[str]]) -> None:
        self.decimal = decimal
        self.delimiter = delimiter
        self.samples = samples

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the table is known to use."""
        if self.decimal is not None:
            return {self.decimal}
        found = set()
        for text in self.samples():
            number = _NUMBER.fullmatch(narrow(text).strip())
            if number is None or (_EITHER.fullmatch(number[2]) and not number[3]):
                continue
            if plain := _PLAIN.fullmatch(number[2]):
                found.add(plain[2])
            elif grouped := _GROUPED.fullmatch(number[2]):
                found.add(grouped[3] or {",": ".", ".": ","}.get(grouped[2]))
        return {mark for mark in found if mark}

    @property
    def has_decimal_commas(self) -> bool:
        return self.marks == {","} or (not self.marks and self.delimiter == ";")

    def read(self, written: str, whole: bool = False) -> float | None:
        """The number or percentage that a text spells, if it does."""
        text = narrow(written)
        number = _NUMBER.fullmatch(text)
        digits = None if number is None else self._digits(number[2], bool(number[3]), whole)
        if number is None or digits is None:
            return _ENDLESS[text.lower()] * float("inf") if text.lower() in _ENDLESS else None
        sign, _, exponent, percent = number.groups("")
        if digits.isdigit() and not exponent and not percent:
            return int(sign + digits)
        value = float(sign + digits + exponent)
        if whole and exponent and abs(value) >= max(1e11, 10 ** len(digits.replace(".", ""))):
            raise BadCell(f"{brief(written)} has lost its last digits; format the column as text, and type it again")
        return simplest(value / 100 if percent else value)

    def _digits(self, text: str, has_exponent: bool, whole: bool) -> str | None:
        """With a decimal point, and no thousands marks."""
        either = None if has_exponent else _EITHER.fullmatch(text)
        if either is not None:
            return text.replace(either[1], "." if self._is_decimal(text, either[1], whole) else "")
        if _PLAIN.fullmatch(text):
            return None if text.endswith(",") or ("," in text and self.decimal == ".") else text.replace(",", ".")
        grouped = _GROUPED.fullmatch(text)
        return grouped and grouped[1].replace(grouped[2], "") + (f".{grouped[4]}" if grouped[4] else "")

    def _is_decimal(self, text: str, mark: str, whole: bool) -> bool:
        if whole and not text.endswith("000"):
            return False
        if len(self.marks) == 1:
            return mark in self.marks
        if mark == "." and not self.marks and self.delimiter != ";":
            return True
        small, large = f"{float(text.replace(mark, '.')):g}", text.replace(mark, "")
        raise BadCell(
            f"{brief(text)} is ambiguous: it may be {small} or {large}, and the table's other numbers do not say "
            f"which; write {large} or {text}0, or give the table's 'decimal' mark under 'tables'"
        )


def refuse_lookalikes(written: str) -> None:
    """What a spreadsheet makes of a number can pass for a formula, and would then give another number."""
    text = narrow(written)
    if _DATE.fullmatch(text):
        raise BadCell(
            f"{brief(written)} looks like a date or time, which Excel makes of entries such as 1.5 or 1/2; "
            "format the cell as a number and type the value again (in a formula, put spaces around the signs)"
        )
    if text.startswith("(") and text.endswith(")") and is_numeral(text[1:-1]):
        raise BadCell(
            f"{brief(written)} is ambiguous, as accountants write a negative number so; "
            f"write -{text[1:-1]} or {text[1:-1]}"
        )
    if text.lower() in ("nan", "n/a", "-", "--"):
        raise BadCell(f"{brief(written)} is not a number; to leave the field out, empty the cell")
    if text.startswith("="):
        raise BadCell(
            f"{brief(written)} is a spreadsheet's formula that was never calculated; "
            "type its value, or write a buffkit formula with no '='"
        )
