"""A cell's value, read by the kind of its field. What is still wrong with it afterwards is for validation to say."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from buffkit import limits
from buffkit.authoring.json_reader import read_json
from buffkit.authoring.tables.numbers import Numbers, is_numeral, narrow, refuse_lookalikes, simplest
from buffkit.authoring.tables.sheets import BadCell, Cell, as_text
from buffkit.authoring.tree import Mark, Node, Unreadable, to_document, whole_characters
from buffkit.authoring.yaml_reader import read_yaml
from buffkit.content.forms import Verbs, inner, item_of, shape_of
from buffkit.errors import Problem, brief
from buffkit.formula.syntax import FormulaError, parse
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record, as_flag

FORMULAS = (kinds.Expr, kinds.Recipients)
LISTS = (kinds.Many, kinds.Leveled, kinds.Actions, kinds.Steps)
NAMES = (kinds.Word, kinds.Ref, kinds.Local, kinds.Tag)
# A spreadsheet takes text that starts with one of these for a formula, unless an apostrophe goes before it.
FORMULA_STARTS = ("=", "+", "-", "@")

_TRUTHS = {
    **dict.fromkeys(["true", "是", "真", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "истина"], True),
    **dict.fromkeys(["false", "否", "假", "falsch", "faux", "falso", "ложь"], False),
}
# These could be names in a formula, so only a true/false field takes them.
_FLAGS = {
    **dict.fromkeys(["y", "t", "ja", "oui", "sí", "✓", "✔", "√"], True),
    **dict.fromkeys(["n", "f", "nein", "non", "✗", "✘"], False),
}
# An escaped quote opens nothing, or the rest of the text would be searched again from each.
_QUOTED = r"""(?<!\\)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_STRUCTURE = re.compile(rf"{_QUOTED}|\|\||[][(){{}}|｜]")
_IN_FORMULA = re.compile(rf"{_QUOTED}|[^\W\d]\w*|(?<!\d)\d++,\d+|.", re.DOTALL)
_BLOCK = re.compile(r"- |[^\s:'\"()\[\]{}]+:(?:\s|$)")
_DECIMAL_COMMA = re.compile(r":[^:,()\[\]{}\n]*\d,\d[^:,()\[\]{}\n]*[,}]")
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:[.,]0+)?")


class CellReader:
    def __init__(self, numbers: Numbers, verbs: Verbs) -> None:
        self.numbers = numbers
        self.verbs = verbs
        # Parsing YAML is most of the cost of a table, and many rows say the same.
        self._parsed: dict[str, Node | None] = {}

    def read(self, kind: Kind, cell: Cell) -> object:
        """Raises `BadCell`."""
        if isinstance(cell, (int, float)) and isinstance(kind, (*FORMULAS, kinds.Number, kinds.Anything)):
            return simplest(cell)
        text = without_apostrophe(as_text(cell), isinstance(kind, FORMULAS))
        if isinstance(kind, FORMULAS):
            return self.formula(kind, text)
        if isinstance(kind, NAMES):
            return self.name(kind, text)
        match kind:
            case kinds.Text():
                return text
            case kinds.Number():
                return self.number(text, kind.whole)
            case kinds.Flag():
                return self.flag(text)
            case kinds.Choice():
                return _spelt_as(text, kind.options)
            case kinds.Anything():
                return self.anything(text)
            case kinds.Many() | kinds.Leveled() | kinds.Actions() | kinds.Steps():
                return self.items(kind, text)
            case Record() if not _is_inline_map(text) and (kind.short or kind.switch):
                return self.read(inner(kind, kind.short), cell) if kind.short else self.flag(text)
        return self.inline(kind, text)

    def number(self, text: str, whole: bool = False) -> object:
        number = self.numbers.read(text, whole)
        if number is None:
            refuse_lookalikes(text)
        return text if number is None else number

    def flag(self, text: str) -> object:
        word = narrow(text).lower()
        number = self.numbers.read(word)
        found = (as_flag(word), _TRUTHS.get(word), _FLAGS.get(word), bool(number) if number in (0, 1) else None)
        return next((flag for flag in found if flag is not None), text)

    def name(self, kind: Kind, text: str) -> object:
        quoted = _json_text(text)
        if quoted is not None or not _WHOLE.fullmatch(narrow(text)):
            return text if quoted is None else quoted
        whole = int(re.split("[.,]", narrow(text))[0])
        # An effect can be named by its id.
        return whole if isinstance(kind, kinds.Ref) else str(whole)

    def formula(self, kind: Kind, text: str) -> object:
        pieces = split(text)
        if len(pieces) > 1:
            if not pieces[-1]:
                pieces.pop()
            if "" in pieces:
                raise BadCell(f"the list {brief(text)} has an empty item")
            return [self.formula(kind, piece) for piece in pieces]
        if text.startswith("["):
            try:
                return self.inline(kind, text)
            except BadCell:
                if text.endswith("]") or not is_formula(text):
                    raise
        number = self.number(text)
        if not isinstance(number, str):
            return number
        if not isinstance(kind, kinds.Expr):
            return self.tidy(text)
        word = narrow(text).lower()
        if word in _TRUTHS and (kind.wants == "condition" or word.isascii() or word in "是否"):
            return _TRUTHS[word]
        return word if word in kind.words else self.tidy(text)

    def tidy(self, formula: str) -> str:
        """With ASCII digits and signs, and decimal points, except within names and quotes."""
        if (formula.isascii() and "," not in formula) or len(formula) > limits.FORMULA_LENGTH:
            return formula
        depth = 0

        def respell(match: re.Match[str]) -> str:
            nonlocal depth
            token = match[0]
            if token[0] in "'\"" or token.isidentifier():
                return token
            token = narrow(token)
            depth += (token in "([") - (token in ")]")
            # Between brackets a comma parts arguments.
            number = self.numbers.read(token) if depth == 0 and len(token) > 1 else None
            return token if number is None else repr(number)

        return _IN_FORMULA.sub(respell, formula)

    def anything(self, text: str) -> object:
        if text[0] + text[-1] in ("[]", "{}"):
            return self.inline(kinds.Anything(), text)
        if text.lower() in ("true", "false", "是", "否") or (text.isupper() and text.lower() in _TRUTHS):
            return _TRUTHS[text.lower()]
        plain = narrow(text)
        is_code = re.match(r"0[0-9]|.*[0-9] [0-9]", plain) or ("," in plain and not self.numbers.has_decimal_commas)
        number = self.numbers.read(plain.rstrip("% ")) if is_numeral(plain) and not is_code else None
        if number is not None:
            # As in YAML, a percentage stays text, which lookups and events read as its number.
            return f"{number}%" if plain.endswith("%") else number
        quoted = _json_text(text)
        return text if quoted is None else quoted

    def items(self, kind: Kind, text: str) -> object:
        item = item_of(kind)
        pieces = [piece for piece in split(text, has_quotes=not isinstance(item, NAMES) or '"' in text) if piece]
        if len(pieces) == 1 and (text.startswith("[") or _is_inline_map(text) or item is kind):
            return self.inline(kind, pieces[0])
        if item is kind and _BLOCK.match(text) and "\n" in text:
            return self.inline(kind, text)
        return [self.inline(kind, piece) if item is kind else self.read(item, piece) for piece in pieces]

    def inline(self, kind: Kind, text: str) -> object:
        if text not in self._parsed:
            self._parsed[text] = _parse(text)
        root = self._parsed[text]
        if root is None:
            raise BadCell("in YAML this is only a comment; to leave the field out, empty the cell")
        problems: list[Problem] = []
        try:
            value = to_document("", root, problems).data
        except Unreadable as error:
            raise BadCell(error.message) from None
        if problems:
            raise BadCell(problems[0].message.partition(": here, and at")[0])
        return value if text.isascii() else self.with_ascii_numbers(kind, value)

    def with_ascii_numbers(self, kind: Kind, value: Any) -> object:
        """Inline YAML, with the full-width digits and Chinese flags that a cell may have."""
        if isinstance(value, list):
            return [self.with_ascii_numbers(item_of(kind), item) for item in value]
        if isinstance(value, dict):
            shape = shape_of(kind, value, self.verbs)
            return {key: self.with_ascii_numbers(inner(shape, key), item) for key, item in value.items()}
        if not isinstance(value, str) or value.isascii():
            return value
        if isinstance(kind, FORMULAS):
            return self.tidy(value)
        return self.read(kind, value) if isinstance(kind, (kinds.Number, kinds.Flag)) else value


def without_apostrophe(text: str, in_formula: bool = False) -> str:
    """Without the apostrophe that keeps it text in a spreadsheet. In a formula, that may open a pair instead."""
    is_guarded = text.startswith("'") and text.startswith(FORMULA_STARTS, 1)
    return text[1:] if is_guarded and not (in_formula and is_formula(text)) else text


def split(text: str, has_quotes: bool = True) -> list[str]:
    """At each `|` that is not within brackets or quotes."""
    if "|" not in text and "｜" not in text:
        return [text]
    if not has_quotes and not text.startswith(("[", "{")):
        return [piece.strip() for piece in re.split("[|｜]", text)]
    pieces, start, depth = [], 0, 0
    for match in _STRUCTURE.finditer(text):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth == 0 and match[0] in ("|", "｜"):
            pieces.append(text[start : match.start()].strip())
            start = match.end()
    return [*pieces, text[start:].strip()]


def loose_key(text: str) -> str:
    """What is left of a name when case, spaces and underscores do not count."""
    return re.sub(r"[\s_-]+", "", narrow(text)).lower()


def _spelt_as(text: str, options: tuple[str, ...]) -> str:
    return text if text in options else next((each for each in options if loose_key(each) == loose_key(text)), text)


def _is_inline_map(text: str) -> bool:
    return text.startswith("{") or _BLOCK.match(text) is not None


def _json_text(text: str) -> str | None:
    if text.startswith('"'):
        with suppress(ValueError):
            return whole_characters(json.loads(text))
    return None


def is_formula(formula: str) -> bool:
    try:
        parse(formula)
    except FormulaError:
        return False
    return True


def _parse(text: str) -> Node | None:
    def complain(mark: Mark, message: str) -> None:
        raise BadCell(message)

    with suppress(Unreadable):
        # Not all JSON is YAML: it may be indented with tabs.
        return read_json(text)[0]
    if "{" in text and _DECIMAL_COMMA.search(re.sub(_QUOTED, "", text)):
        raise BadCell(f"within braces a comma parts fields, so write numbers with a decimal point in {brief(text)}")
    try:
        roots = read_yaml(text, complain)
    except Unreadable as error:
        raise BadCell(f"{error.message}, in {brief(text)}") from None
    if len(roots) > 1:
        raise BadCell("a cell holds one YAML document, but '---' starts another")
    return roots[0] if roots else None
