"""A table's columns: its header row, read with its mapping."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from buffkit.authoring.tables.cell_reader import loose_key
from buffkit.authoring.tables.headers import NAME, Headers, Target
from buffkit.authoring.tables.layout import as_shown, header_cells, luban_separators
from buffkit.authoring.tables.mappings import ColumnRule, TableMapping, header_key, with_split
from buffkit.authoring.tables.numbers import is_numeral
from buffkit.authoring.tables.sheets import BadCell, Row, Sheet, as_text, is_comment
from buffkit.authoring.tables.templates import headers_under
from buffkit.content.forms import LEVEL
from buffkit.errors import Place, Problem, brief, unknown
from buffkit.schema.kinds import Word

# These two say which definition a row belongs to, and fill no field of it.
NAME_TARGET = Target((NAME,), (Word(), Word()))
LEVEL_TARGET = Target(("level",), (Word(), LEVEL))
SECTIONS_WITH_LEVELS = ("effects", "abilities", "projectiles", "areas")
_PART = re.compile(r"(.+?)(?<! ) *\(part ([0-9]{1,4})\)", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Column:
    """Its header spans from `index` to `last`. `parts` are the columns that continue a long text, by their numbers."""

    index: int
    last: int
    header: str
    rule: ColumnRule | None = None
    is_multi_row: bool = False
    targets: list[Target] = field(default_factory=list)
    parts: dict[int, int] = field(default_factory=dict)

    def filled(self, row: Row) -> list[int]:
        """Which of the columns under this header have a cell in the row."""
        if self.last == self.index:
            return [self.index] if self.index in row else []
        return sorted(index for index in row if self.index <= index <= self.last)

    @property
    def has_default(self) -> bool:
        return self.rule is not None and self.rule.default is not None


class Columns:
    """`read` lists the columns whose cells are read, and `by_header` those that the mapping names, as it spells them.

    `headed` has the index of every column under a header, even an ignored one or a comment.
    """

    def __init__(
        self, sheet: Sheet, row: int, headers: Headers, mapping: TableMapping, problems: list[Problem]
    ) -> None:
        self.sheet = sheet
        self.row = row
        self.headers = headers
        self.mapping = mapping
        self.problems = problems
        self.is_valid = True
        self.all = self._all_columns()
        self.headed = {index for column in self.all for index in range(column.index, column.last + 1)}
        self.left = min([*sheet.rows[row], *self.headed])
        self.by_header = self._match_mapping()
        self.read: list[Column] = []
        self.filled: dict[tuple[str, ...], Column] = {}
        self._choose_columns()
        separators = luban_separators(sheet, row)
        for column in self.read:
            if column.index in separators:
                column.rule = with_split(column.rule, separators[column.index])
        self.name = self._name_column()
        self.level = next(
            (column for column in self.read if any(each is LEVEL_TARGET for each in column.targets)), None
        )
        in_name = headers_under(mapping.template.written.field(NAME)) if mapping.template else []
        # The columns that a row's name is made of.
        self.naming = [self.name] if self.name else [self.by_header[each] for each in in_name if each in self.by_header]
        for column in self.naming:
            # Some teams put a star before each column that must be filled in.
            column.is_multi_row = False

    def complain(self, place: Place, message: str) -> None:
        self.problems.append(Problem.at(place, message))

    def _all_columns(self) -> list[Column]:
        cells, spans = header_cells(self.sheet, self.row)
        from_above = as_shown(self.sheet, self.row).keys() - self.sheet.rows[self.row].keys()
        columns = []
        for index, following in pairwise([*cells, sys.maxsize]):
            try:
                text = as_text(cells[index])
            except BadCell as error:
                self.complain(self.sheet.place(self.row, index), str(error))
                text = "#"
            column = Column(index, spans.get(index, index), text, is_multi_row=text.startswith("*"))
            # What reaches down from a row above may be only a label or a title.
            if index not in from_above or self.mapping.uses(text) or self._names_a_field(text):
                columns += self._numbered(column, following - 1)
        return columns

    def _numbered(self, column: Column, furthest: int) -> list[Column]:
        """A column for each one under a wide header, if the mapping numbers them. Saving as CSV undoes a merge."""
        highest = self.mapping.numbered.get(header_key(column.header))
        if highest is None or self.sheet.positions is not None:
            return [column]
        last = column.last if column.last > column.index else min(column.index + highest, furthest)
        return [
            Column(index, index, f"{column.header}.{number}", is_multi_row=column.is_multi_row)
            for number, index in enumerate(range(column.index, last + 1))
        ]

    def _match_mapping(self) -> dict[str, Column]:
        """A header that is spelt exactly as in the mapping comes first, which tells `Id` from `ID`."""
        by_key = defaultdict(list)
        for column in self.all:
            by_key[header_key(column.header)].append(column)
        found = {}
        for header, written in self.mapping.headers.items():
            alike = by_key[header_key(header)]
            exact = [each for each in alike if each.header == header]
            exact = exact or [each for each in alike if each.header.removeprefix("*") == header.removeprefix("*")]
            if exact or len(alike) == 1:
                found[header], *others = exact or alike
                for other in others:
                    self._repeated(other, found[header], f"the column {brief(header)} is repeated")
                continue
            self.is_valid = False
            if alike:
                choices = " or ".join(brief(each.header) for each in alike)
                message = f"the column {brief(header)} may be {choices}; spell it as the table does"
            else:
                message = unknown("column", header, [column.header for column in self.all])
            self.complain(
                written.place, f"{message} (the header is at {self.sheet.place(self.row, self.left).position})"
            )
        for rule in self.mapping.rules:
            if (ruled := found.get(rule.written.key)) is not None:
                if ruled.rule is not None:
                    message = f"the column {brief(rule.written.key)} is repeated; give one 'field' a list"
                    self.complain(rule.written.place, message)
                ruled.rule = ruled.rule or rule
                ruled.is_multi_row |= rule.is_multi_row
        return found

    def _choose_columns(self) -> None:
        self.headers.ignores_capitals = any(each.header != NAME and loose_key(each.header) == NAME for each in self.all)
        mapped = set(self.by_header.values())
        parts = []
        for column in self.all:
            if column not in mapped and (is_comment(column.header) or self._is_ignored(column)):
                continue
            if column not in mapped and (part := _PART.fullmatch(column.header)):
                parts.append((column, part))
            else:
                self._add(column)
        by_key = {loose_key(column.header): column for column in reversed(self.read)}
        for column, part in parts:
            if (first := by_key.get(loose_key(part[1]))) is not None:
                first.parts[int(part[2])] = column.index
            else:
                self.complain(
                    self.sheet.place(self.row, column.index), f"there is no column {brief(part[1])} to go on from"
                )

    def _is_ignored(self, column: Column) -> bool:
        """Where a table has both `Id` and `ID`, to ignore the one leaves the other to fill its field."""
        if (part := _PART.fullmatch(column.header)) and self.mapping.uses(part[1]):
            return False
        twins = self.mapping.ignored_by_key.get(loose_key(column.header))
        if twins and column.header not in twins and any(each.header in twins for each in self.all):
            return not self._names_a_field(column.header)
        return self.mapping.ignores(column.header)

    def _add(self, column: Column) -> None:
        self.read.append(column)
        if column.rule is not None and column.rule.fields:
            for written in column.rule.fields:
                self._add_target(column, str(written.value), written.place)
        elif not self._is_only_for_template(column):
            place = self.sheet.place(self.row, column.index)
            self._add_target(column, column.header.removeprefix("*"), place, self.mapping.written is not None)

    def _names_a_field(self, header: str) -> bool:
        return header_key(header) == NAME or self.headers.knows(header.removeprefix("*"))

    def _is_only_for_template(self, column: Column) -> bool:
        template = self.mapping.template
        if template is None or not any(self.by_header.get(header) is column for header in template.headers):
            return False
        if self._is_ignored(column) or not self._names_a_field(column.header):
            return True
        target = self._target(column.header.removeprefix("*"))
        if self.headers.section == "curves" and target.kinds[-1] is self.headers.resolve("0").kinds[-1]:
            # Any header can be the key of a curve, but only a number is a valid one.
            return not is_numeral(column.header)
        return any(slot[: len(target.path)] == target.path for slot in template.slots)

    def _target(self, spelt: str) -> Target:
        if loose_key(spelt) == "level" and self.headers.section in SECTIONS_WITH_LEVELS:
            return LEVEL_TARGET
        return NAME_TARGET if loose_key(spelt) == NAME else self.headers.resolve(spelt)

    def _add_target(self, column: Column, spelt: str, place: Place, could_be_mapped: bool = False) -> None:
        advice = " (under 'tables', give it a field in 'columns', or list it in 'ignore')" if could_be_mapped else ""
        try:
            target = self._target(spelt)
        except BadCell as error:
            self.complain(place, f"{error}{advice}")
            return
        first = self.filled.setdefault(target.path, column)
        if first is column:
            column.targets.append(target)
        elif first.header == column.header or (not could_be_mapped and loose_key(first.header) == loose_key(spelt)):
            self._repeated(column, first, f"the column {brief(column.header)} is repeated", advice)
        else:
            words = f"{brief(column.header)} and {brief(first.header)} both fill {brief('.'.join(target.path))}"
            self._repeated(column, first, words, advice)

    def _repeated(self, column: Column, first: Column, words: str, advice: str = "") -> None:
        where = self.sheet.place(self.row, first.index).position
        self.complain(self.sheet.place(self.row, column.index), f"{words}: here, and at {where}{advice}")

    def _name_column(self) -> Column | None:
        """In a mapped table that has no names, and no template to make them, the ids serve."""
        template = self.mapping.template
        if NAME_TARGET.path in self.filled or (template is not None and template.written.field(NAME).value is not None):
            return self.filled.get(NAME_TARGET.path)
        spare = [each for each in self.all if each not in self.read] if "*" in self.mapping.ignored else []
        for key in () if ("id",) in self.filled else (NAME, "id"):
            # Rows cannot do without names, so `ignore: "*"` is not meant for this column.
            if (column := next((each for each in spare if header_key(each.header) == key), None)) is not None:
                self.read.append(column)
                column.targets.append(NAME_TARGET)
                if key == "id" and self.headers.section == "effects":
                    column.targets.append(self._target(key))
                return column
        ids = self.filled.get(("id",))
        if ids is not None and self.mapping.written is not None:
            ids.targets.append(NAME_TARGET)
        elif self.is_valid:
            self.is_valid = False
            advice = (
                "; give one the field 'name' in 'columns', or give the template a name" if self.mapping.written else ""
            )
            self.complain(self.sheet.place(self.row, self.left), f"no column gives each row its 'name'{advice}")
        return ids
