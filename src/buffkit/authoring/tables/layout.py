"""Finding a table in a sheet: which row is its header, and which of the rows around that define nothing."""

from __future__ import annotations

import math
import re
import sys
from bisect import bisect_right
from collections.abc import Collection, Iterable
from itertools import islice, pairwise, takewhile

from buffkit.authoring.tables.cell_reader import FORMULAS, CellReader, is_formula, loose_key
from buffkit.authoring.tables.headers import NAME, Headers
from buffkit.authoring.tables.mappings import TableMapping, header_key
from buffkit.authoring.tables.numbers import is_numeral, narrow
from buffkit.authoring.tables.sheets import Cell, Row, Sheet, is_comment
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record

SEARCHED_ROWS = 100
# Rows of labels, types and groups that stand together with the header.
HEADER_ROWS = 4

_SCALAR = (
    r"str(?:ing)?|text|u?int(?:eger|\d*)|u?long|short|byte|float\d*|double|decimal|number|num|bool(?:ean)?|enum|json|yaml"
    r"|any|object|formula|expr|percent|list|array|map|dict|table|vector\d|字符串|字符|文本|整数|整型|浮点数?|小数|数字|数值|布尔值?|列表|数组"
)
_TYPE = re.compile(rf"\(?(?:{_SCALAR})(?:[?!\[<(#&,:|].*)?|.+\[\]", re.IGNORECASE)
_LUBAN_LIST = re.compile(r"\(?(?:list|array|set)\b")
_LUBAN_SEPARATOR = re.compile(r"[#&]sep=([^\w\s|])(?:[)#&]|$)")
_GROUP = re.compile(r"[cs]|c[,|/]?s|s[,|/]?c|client|server|both|all", re.IGNORECASE)
_NAME_LABEL = re.compile(
    r"(?:.*(?:名称|名字|名稱)|(?:效果|技能|属性|状态|buff ?)?名|编号|編號|标识符?|(?:\w+ )?name|id|key)"
    r" ?(?:\(.{0,200}\))?",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d][^*+{}\[\]<>=.]*")
_TOTAL = re.compile(r"(?:grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计", re.IGNORECASE)


def find_header(sheet: Sheet, headers: Headers, mapping: TableMapping) -> tuple[int | None, int]:
    """The row that names the columns, if one does, and how many of its cells are understood."""

    def is_key(text: str) -> bool:
        key = header_key(text)
        return key == NAME or mapping.uses(text) or (mapping.written is not None and key == "id")

    def keys(number: int) -> set[int]:
        return {column for column, cell in as_shown(sheet, number).items() if isinstance(cell, str) and is_key(cell)}

    def understood(number: int) -> int:
        texts = _texts(as_shown(sheet, number)) if number in sheet.rows else []
        return sum(is_key(text) or headers.knows(text.removeprefix("*")) for text in texts)

    def merit(number: int) -> tuple[int, bool, int]:
        row = sheet.rows[number]
        first = row[min(row)]
        # Labels above the header often match it but for their capitals.
        exact = sum(text in mapping.headers or text.islower() for text in _texts(row))
        return understood(number), not is_comment(first), exact

    if sheet.positions is not None:
        return 1, understood(1)
    if mapping.header is not None:
        return mapping.header if understood(mapping.header) else None, understood(mapping.header)
    searched = list(islice(sheet.rows, SEARCHED_ROWS))
    keyed = [number for number in searched if keys(number)]
    if (marked := luban_header(sheet, keyed)) is not None:
        return marked, understood(marked)
    if not keyed:
        return None, max(map(understood, searched[:10]), default=0)
    first = next((number for number in keyed if understood(number) > 1), keyed[0])
    near = [first]
    for number in searched[searched.index(first) + 1 :][:HEADER_ROWS]:
        if has_numbers(sheet.rows[number].values()) and number not in keyed:
            break
        near += [number] if keys(number) & keys(first) else []
    best = max(near, key=merit)
    return best, understood(best)


def as_shown(sheet: Sheet, number: int) -> Row:
    """A row with the merged cells that reach down into it, as they do beside a header that groups several others."""
    above = {left: sheet.rows.get(top, {}).get(left) for top, left, bottom, _ in sheet.merges if top < number <= bottom}
    return {column: cell for column, cell in above.items() if cell is not None} | sheet.rows[number]


def _texts(row: Row) -> list[str]:
    return [cell for cell in row.values() if isinstance(cell, str) and not is_comment(cell)]


def marker(row: Row) -> str:
    """Luban's mark at the start of a row, such as `##var` or `##type`; "" if the row has none."""
    first = row[min(row)] if row else None
    return loose_key(first) if isinstance(first, str) and first.startswith("##") else ""


def luban_header(sheet: Sheet, candidates: Collection[int]) -> int | None:
    """Luban's header is the first `##var` row, or a first row marked `##`, whatever the rows of labels below it say.

    People also start a row of labels with `##`, above the header. So such a row must be one of the `candidates`, and
    must be followed neither by a whole header marked `##var`, nor by an unmarked one.
    """
    first, *below = list(islice(sheet.rows, SEARCHED_ROWS)) or [0]
    named = next((number for number in (first, *below) if marker(sheet.rows.get(number, {})) == "##var"), None)
    if first in candidates and marker(sheet.rows[first]) == "##" and named not in candidates:
        has_types = any(marker(sheet.rows[number]) == "##type" for number in below)
        if has_types or all(marker(sheet.rows[number]) for number in below[:HEADER_ROWS] if number in candidates):
            return first
    is_stray = named is not None and named not in candidates and any(number < named for number in candidates)
    return None if is_stray else named


def marked_rows(sheet: Sheet, header: int, markers: Collection[str]) -> list[int]:
    """Among the `##` rows that follow a Luban header, those with one of these marks."""
    below = (number for number in sheet.rows if number > header) if marker(sheet.rows[header]) else ()
    block = takewhile(lambda number: marker(sheet.rows[number]), below)
    return [number for number in block if marker(sheet.rows[number]) in markers]


def header_cells(sheet: Sheet, header: int) -> tuple[Row, dict[int, int]]:
    """The headers by column and, for each that spans several columns, the last of those.

    Luban writes the parts of a wide header in further `##var` rows. They are joined to it with a dot.
    """
    cells = as_shown(sheet, header)
    written_in = dict.fromkeys(cells, header)
    spans = _bracketed_spans(cells) if marker(cells) else {}
    for number in marked_rows(sheet, header, ("##var", "##+")):
        above, lefts = dict(cells), sorted(cells)
        for column, part in sheet.rows[number].items():
            parent = above[lefts[max(bisect_right(lefts, column) - 1, 0)]]
            if not is_comment(parent):
                star = "*" if str(part).startswith("*") and not str(parent).startswith("*") else ""
                cells[column] = part if is_comment(part) else f"{star}{parent}.{str(part).removeprefix('*')}"
                written_in[column] = number
    spans |= {left: right for top, left, end, right in sheet.merges if top <= written_in.get(left, 0) <= end}
    types = marked_rows(sheet, header, ["##type"])
    merged_types = {left: right for top, left, _, right in sheet.merges if top in types}
    for column in _luban_lists(sheet, header):
        if written_in.get(column) == header:
            # Saving as CSV undoes the merge, and leaves the list's other columns with no header.
            spans.setdefault(column, sheet.widths[header] if sheet.delimiter else merged_types.get(column, column))
    ends = {left: min(spans.get(left, left), right - 1) for left, right in pairwise([*sorted(cells), sys.maxsize])}
    return dict(sorted(cells.items())), {left: end for left, end in ends.items() if end > left}


def _luban_lists(sheet: Sheet, header: int) -> dict[int, str]:
    """By column, each `##type` that is a list."""
    rows = [sheet.rows[number] for number in marked_rows(sheet, header, ["##type"])]
    return {column: str(cell) for row in rows for column, cell in row.items() if _LUBAN_LIST.match(str(cell))}


def luban_separators(sheet: Sheet, header: int) -> dict[int, str]:
    """By column, what parts the items of a list in one cell, as the type `(list#sep=;),int` says."""
    matches = {column: _LUBAN_SEPARATOR.search(text) for column, text in _luban_lists(sheet, header).items()}
    return {column: match[1] for column, match in matches.items() if match}


def is_transposed(sheet: Sheet) -> bool:
    """Whether Luban's mark, such as `##column#var`, says that each record is a column."""
    first = sheet.rows.get(1, {})
    return bool(re.fullmatch(r"##(?:var#)?(?:column|vertical)(?:#var)?", marker(first)))


def _bracketed_spans(cells: Row) -> dict[int, int]:
    """Luban's way to span columns in CSV is `[marks` in the first and `marks]` in the last. This takes them off."""
    spans = {}
    for left, right in pairwise(sorted(cells)):
        opening = str(cells.get(left))
        if opening.startswith("[") and cells[right] == f"{opening[1:]}]":
            cells[left], spans[left] = opening[1:], right
            del cells[right]
    return spans


def has_numbers(cells: Iterable[Cell]) -> bool:
    return any(not isinstance(cell, str) or is_numeral(cell) for cell in cells)


def is_types(cells: list[str]) -> bool:
    """Whether a row's cells give each column's type, or say whether it is for client or server."""
    texts = [narrow(cell) for cell in cells]
    if len(texts) < 2:
        return False
    types = sum(bool(_TYPE.fullmatch(text)) for text in texts)
    # The rest may be a team's own types, such as ETag.
    are_types = types * 2 > len(texts) and all(
        re.fullmatch(r"[\w.]+\??", text) or _TYPE.fullmatch(text) for text in texts
    )
    return are_types or all(_GROUP.fullmatch(text) for text in texts)


def could_be_a_label(name: str) -> bool:
    """Whether a row with this name, just below the header, might not be taken for a definition."""
    return bool(is_name_label(name) or _TYPE.fullmatch(narrow(name)) or _GROUP.fullmatch(narrow(name)))


def is_total_label(name: Cell | None) -> bool:
    return isinstance(name, str) and _TOTAL.fullmatch(name.rstrip(":：")) is not None


def is_name_label(cell: Cell | None) -> bool:
    return isinstance(cell, str) and _NAME_LABEL.fullmatch(narrow(cell)) is not None


def is_label(kind: Kind, text: str, reader: CellReader, has_bare_names: bool) -> bool | None:
    """Whether a cell is words that its field could not hold; `None` for a field that holds any words."""
    if isinstance(kind, Record) and kind.short:
        kind = kind.by_name[kind.short].kind
    if isinstance(kind, FORMULAS):
        is_name = text.isidentifier() and (has_bare_names or (text.isascii() and text.islower()))
        is_prose = not text.isascii() or text[0].isupper() or not is_formula(text)
        return bool(_WORDS.fullmatch(text)) and is_prose and not is_name and isinstance(reader.flag(text), str)
    if isinstance(kind, kinds.Choice):
        return reader.read(kind, text) not in kind.options
    if isinstance(kind, (kinds.Number, kinds.Flag, Record, kinds.Actions, kinds.MapOf, kinds.Vars, kinds.Handlers)):
        return (
            bool(_WORDS.fullmatch(text))
            and ": " not in text
            and text not in reader.verbs
            and isinstance(reader.flag(text), str)
        )
    return None


def is_total(name: Cell | None, row: Row, above: list[Row]) -> bool:
    """Whether a row is called a total, and has the sum of one of the columns above it."""
    if not is_total_label(name):
        return False
    for column, cell in row.items():
        terms = [_amount(other[column]) for other in above if column in other]
        if terms and math.isclose(sum(terms), _amount(cell)):
            return True
    return False


def _amount(cell: Cell) -> float:
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        return math.nan
