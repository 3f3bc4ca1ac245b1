"""The entries of `tables` sections, checked and made ready for use."""

from __future__ import annotations

import fnmatch
import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from buffkit.authoring.tables.cell_reader import loose_key
from buffkit.authoring.tables.mapping_schema import COLUMN, TABLE
from buffkit.authoring.tables.numbers import narrow
from buffkit.authoring.tables.sheets import text_cell
from buffkit.authoring.tables.templates import Template
from buffkit.authoring.validation import validate
from buffkit.content.extensions import Extensions
from buffkit.content.forms import in_full
from buffkit.content.source import Document, Written
from buffkit.errors import Problem, brief
from buffkit.formula.syntax import spelt_number
from buffkit.schema.kinds import as_flag

_WITH_SHEET = re.compile(r"(.+\.(?:xls[xm]|json))[:!](.+)", re.IGNORECASE | re.DOTALL)
_NUMBERED = re.compile(r"(.+)\.([0-9]{1,3})")


@dataclass(slots=True)
class ColumnRule:
    """How one column is read. The keys of `values` are as `value_key` gives them."""

    written: Written
    fields: list[Written]
    scale: float | None
    values: dict[object, Any]
    split: str
    default: Any
    is_multi_row: bool


@dataclass
class TableMapping:
    """One entry of a `tables` section. An unmapped table is read with the defaults, and has no `written`."""

    written: Written | None = None
    file: str = ""
    sheet: str | None = None
    section: str | None = None
    header: int | None = None
    first_row: int | None = None
    encoding: str | None = None
    decimal: str | None = None
    rules: list[ColumnRule] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    template: Template | None = None

    @cached_property
    def headers(self) -> dict[str, Written]:
        """The headers that `columns` and the template name, as they spell them, and where each is first written."""
        in_columns = {rule.written.key: rule.written for rule in self.rules}
        return in_columns | (self.template.headers if self.template else {}) | in_columns

    @cached_property
    def header_keys(self) -> set[str]:
        return {header_key(header) for header in self.headers}

    @cached_property
    def numbered(self) -> dict[str, int]:
        """For each header whose columns are named one by one, as in `bonus.0` and `bonus.1`, the highest number."""
        matches = filter(None, map(_NUMBERED.fullmatch, self.header_keys))
        return dict(sorted((match[1], int(match[2])) for match in matches))

    def ignores(self, header: str) -> bool:
        """To ignore `a` is also to ignore its parts, such as `a.b`."""
        keys = (loose_key(header), header_key(header), header_key(header).partition(".")[0])
        return any(map(self._ignored_pattern.match, keys))

    @cached_property
    def ignored_by_key(self) -> dict[str, set[str]]:
        spellings: dict[str, set[str]] = {}
        for header in self.ignored:
            spellings.setdefault(loose_key(header), set()).add(header)
        return spellings

    @cached_property
    def _ignored_pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(fnmatch.translate(key.replace("[", "[[]")) for key in self.ignored_by_key) or "(?!)")

    def uses(self, header: str) -> bool:
        return header_key(header) in self.header_keys or header_key(header) in self.numbered


def header_key(header: str) -> str:
    """A header without what a mapping may leave out or spell otherwise: case, spaces, underscores and Luban's `*`."""
    return loose_key(header).removeprefix("*")


def value_key(text: str) -> object:
    """3, 3.0 and a full-width 3 are one key, as are Fire and fire."""
    number = spelt_number(narrow(text).replace(",", ".") if re.fullmatch(r"-?\d+,\d\d?", text) else narrow(text))
    return text.strip().lower() if number is None else number


def take_mappings(documents: list[Document], problems: list[Problem]) -> tuple[list[TableMapping], bool]:
    """Takes the `tables` sections out of the documents. Gives their entries, and whether all are valid."""
    found: list[Problem] = []
    mappings = []
    for document in documents:
        if isinstance(document.data, dict) and "tables" in document.data:
            own = Document(document.file, {"tables": document.data.pop("tables")}, document.marks)
            validate([own], Extensions(), found)
            entries = Written(own, (), own.data).field("tables").entries()
            mappings += [] if found else [_mapping(entry, found) for entry in entries]
    problems += found
    return mappings, not found


def _mapping(entry: Written, problems: list[Problem]) -> TableMapping:
    written = entry.instead(in_full(TABLE, entry.value))
    given: Any = written.value

    def complain(where: Written, message: str) -> None:
        problems.append(Problem.at(where.place, message))

    mapping = TableMapping(written, entry.key, section=given.get("section"), decimal=given.get("decimal"))
    if with_sheet := _WITH_SHEET.fullmatch(entry.key):
        mapping.file, mapping.sheet = with_sheet.groups()
    if given.get("sheet") is not None:
        if mapping.sheet is not None:
            complain(written.field("sheet"), "the sheet is already named after the file")
        mapping.sheet = str(given["sheet"])
    mapping.header, mapping.first_row = (given.get(key) and int(given[key]) for key in ("header", "first_row"))
    if mapping.header is not None and mapping.header < 1:
        complain(written.field("header"), "rows count from 1, as in a spreadsheet")
    if mapping.first_row is not None and mapping.first_row <= (mapping.header or 1):
        complain(written.field("first_row"), "the first row of definitions must be below the header")
    if given.get("encoding") is not None:
        mapping.encoding = str(given["encoding"])
        try:
            b"name".decode(mapping.encoding, "ignore")
        except (LookupError, ValueError):
            complain(written.field("encoding"), f"unknown encoding {brief(mapping.encoding)}; try gbk or cp1252")
    mapping.ignored = [str(item.value) for item in written.field("ignore").items()]
    for column in written.field("columns").entries():
        rule = _rule(column.instead(in_full(COLUMN, column.value)))
        mapping.rules.append(rule)
        if rule.scale is not None and not math.isfinite(rule.scale):
            complain(column.field("scale"), "a scale must be a finite number")
    if isinstance(given.get("template"), dict):
        mapping.template = Template(written.field("template"))
    elif given.get("template") is not None:
        complain(written.field("template"), "a template is a map with the fields of a definition")
    return mapping


def with_split(rule: ColumnRule | None, separator: str) -> ColumnRule:
    """A column's rule, with the separator that the sheet names unless the mapping gives one."""
    rule = rule or _rule(Written(Document("", None), (), {}))
    return replace(rule, split=rule.split or separator)


def _rule(written: Written) -> ColumnRule:
    given: Any = written.value
    values = {value_key(entry.key): entry.value for entry in written.field("values").entries()}
    return ColumnRule(
        written,
        written.field("field").items(),
        given.get("scale"),
        values,
        str(given.get("split") or ""),
        text_cell(default) if isinstance(default := given.get("default"), str) else default,
        bool(as_flag(given.get("multi_row"))),
    )
