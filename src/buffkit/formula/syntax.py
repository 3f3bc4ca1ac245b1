"""Text to a syntax tree.

The grammar is a subset of Python's, but `ast` cannot read it: `20%` is a number here, and `owner.def` is a stat.
"""

from __future__ import annotations

import re
from typing import Final

from buffkit import limits
from buffkit.errors import brief

_NUMBER: Final = re.compile(r"(?:[0-9]++(?:_[0-9]++)*+\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?(?:\ ?%)?")
# Time must stay linear, so no repeat gives characters back, and a quote that is never closed ends the tokens.
TOKEN: Final = re.compile(
    rf"""
      (?P<number>{_NUMBER.pattern})
    | (?P<text>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    | (?P<name>(?:\w|[^\x00-\x7f\s])++)
    | (?P<symbol>\*\*|//|[<>=!]=|&&|\|\||\S) (?:(?<=['"])(?s:.*))?
    """,
    re.VERBOSE,
)
_ESCAPES: Final = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
KEYWORDS: Final = frozenset({"and", "or", "not", "in", "if", "else"})

_CHOICE: Final = 1
_NOT: Final = 4
_COMPARISON: Final = 5
_SIGN: Final = 8
_BINDING: Final = {
    "if": _CHOICE,
    "or": 2,
    "and": 3,
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "//": 7,
    "**": 9,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in", "not"), _COMPARISON),
}
_ADVICE: Final = {
    "%": "write mod(a, b) for a remainder",
    "=": "write == to compare",
    "^": "write ** for a power",
    "&&": "write 'and'",
    "||": "write 'or'",
    "!": "write 'not'",
    "is": "write == to compare",
    "[": "there is no indexing; first(list) gives the first item",
    "'": "the quote is never closed",
    '"': "the quote is never closed",
}


class FormulaError(Exception):
    """The text of a formula is wrong. Loading turns this into a problem at the formula's place."""


class Syntax:
    """One node. `form` is number, text, name, attribute, call, list, unary, binary, compare or choice."""

    __slots__ = ("depth", "form", "parts", "text")

    def __init__(self, form: str, text: str, parts: list[Syntax]) -> None:
        self.form = form
        self.text = text
        self.parts = parts
        self.depth: int = 1 + max([part.depth for part in parts], default=0)
        _check_depth(self.depth)


def parse(text: str) -> Syntax:
    if len(text) > limits.FORMULA_LENGTH:
        raise FormulaError(f"the formula is longer than the limit of {limits.FORMULA_LENGTH:,} characters")
    return _Parser(text).whole()


def read_number(text: str) -> float:
    """The value of a number token, which may be a percentage."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def spelt_number(text: str) -> float | None:
    """The number or percentage that `text` spells, if it does."""
    digits = text.strip()
    sign = -1.0 if digits.startswith("-") else 1.0
    match = _NUMBER.fullmatch(digits[1:].lstrip() if digits.startswith(("-", "+")) else digits)
    return None if match is None else sign * read_number(match.group())


def is_name(text: str) -> bool:
    return text.isidentifier() and text not in KEYWORDS


def _check_depth(depth: int) -> None:
    if depth > limits.FORMULA_DEPTH:
        raise FormulaError(f"the formula is nested deeper than the limit of {limits.FORMULA_DEPTH}")


def _unescape(quoted: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match.group(1), match.group(0)), quoted[1:-1])


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens: list[tuple[str, str]] = []
        for match in TOKEN.finditer(source):
            form = match.lastgroup or ""
            self.tokens.append((form, match.group(form)))
        self.tokens.append(("end", ""))
        self.index = 0
        self.depth = 0

    def whole(self) -> Syntax:
        tree = self.expression(0)
        if self.tokens[self.index][0] != "end":
            raise self.unexpected()
        return tree

    def expression(self, floor: int) -> Syntax:
        """Read operators for as long as they bind tighter than `floor`."""
        self.depth += 1
        _check_depth(self.depth)
        left = self.operand()
        while _BINDING.get(self.peek(), 0) > floor:
            left = self.operation(left)
        self.depth -= 1
        return left

    def operation(self, left: Syntax) -> Syntax:
        binding = _BINDING[self.peek()]
        if binding == _COMPARISON:
            return self.comparison(left)
        symbol = self.take()
        if binding == _CHOICE:
            condition = self.expression(_CHOICE)
            self.expect("else")
            return Syntax("choice", "", [condition, left, self.expression(0)])
        # `**` groups to the right, and takes a sign on that side.
        return Syntax("binary", symbol, [left, self.expression(_SIGN if symbol == "**" else binding)])

    def comparison(self, left: Syntax) -> Syntax:
        symbols: list[str] = []
        parts = [left]
        while _BINDING.get(self.peek(), 0) == _COMPARISON:
            symbol = self.take()
            if symbol == "not":
                self.expect("in")
            symbols.append(symbol)
            parts.append(self.expression(_COMPARISON))
        return Syntax("compare", " ".join(symbols), parts)

    def operand(self) -> Syntax:
        if self.peek() in ("not", "-", "+"):
            symbol = self.take()
            return Syntax("unary", symbol, [self.expression(_NOT if symbol == "not" else _SIGN)])
        tree = self.atom()
        while self.accept("."):
            if not is_name(self.peek()):
                raise self.unexpected()
            tree = Syntax("attribute", self.take(), [tree])
        return tree

    def atom(self) -> Syntax:
        form, text = self.tokens[self.index]
        if form == "number":
            self.take()
            if text.endswith("%") and self.tokens[self.index][0] != "end" and self.starts_operand():
                raise self.error(_ADVICE["%"])
            return Syntax("number", text, [])
        if form == "text":
            return Syntax("text", _unescape(self.take()), [])
        if is_name(text):
            self.take()
            return Syntax("call", text, self.items(")")) if self.accept("(") else Syntax("name", text, [])
        if self.accept("["):
            return Syntax("list", "", self.items("]"))
        if self.accept("("):
            tree = self.expression(0)
            self.expect(")")
            return tree
        raise self.unexpected()

    def items(self, closer: str) -> list[Syntax]:
        items: list[Syntax] = []
        while not self.accept(closer):
            items.append(self.expression(0))
            if not self.accept(","):
                self.expect(closer)
                break
        return items

    def starts_operand(self) -> bool:
        form, text = self.tokens[self.index]
        return form == "number" or text == "(" or is_name(text)

    def peek(self) -> str:
        return self.tokens[self.index][1]

    def take(self) -> str:
        self.index += 1
        return self.tokens[self.index - 1][1]

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        self.index += 1
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.error(f"'{text}' is missing") if not self.peek() else self.unexpected()

    def unexpected(self) -> FormulaError:
        text = self.peek()
        if not text:
            return self.error("it ends too early" if self.index else "it is empty")
        advice = _ADVICE.get(text)
        return self.error(f"unexpected {brief(text)}" + (f" ({advice})" if advice else ""))

    def error(self, cause: str) -> FormulaError:
        return FormulaError(f"syntax error in the formula {brief(self.source)}: {cause}")
