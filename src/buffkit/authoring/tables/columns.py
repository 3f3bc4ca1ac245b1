"""A table's columns: its header row, read with its mapping."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from buffkit.authoring.tables.cell_reader import loose_key
from buffkit.authoring.tables.headers import NAME, Headers, Target
from buffkit.authoring.tables.layout import header_cells
from buffkit.authoring.tables.mappings import ColumnRule, TableMapping
from buffkit.authoring.tables.sheets import BadCell, Sheet, as_text, is_comment
from buffkit.errors import Place, Problem, brief, unknown
from buffkit.schema.kinds import Word

NAMING = Target((NAME,), (Word(), Word()))
_PART = re.compile(r"(.+?)(?<! ) *\(part ([0-9]{1,4})\)", re.IGNORECASE)


@dataclass(slots=True)
class Column:
    """`parts` are the columns that go on with text that is too long for one cell, by their numbers."""

    index: int
    header: str
    rule: ColumnRule | None
    targets: list[Target] = field(default_factory=list)
    parts: dict[int, int] = field(default_factory=dict)


class Columns:
    """`read` lists the columns whose cells are read. `headed` has every header, even ignored ones and comments."""

    def __init__(
        self, sheet: Sheet, row: int, headers: Headers, mapping: TableMapping, problems: list[Problem]
    ) -> None:
        self.sheet = sheet
        self.row = row
        self.headers = headers
        self.mapping = mapping
        self.problems = problems
        self.headed = header_cells(sheet, row)
        self.read: list[Column] = []
        self.by_header: dict[str, Column] = {}
        self.filled: dict[tuple[str, ...], Column] = {}
        self.is_valid = True
        self._find()
        self.name = self._name_column()

    def complain(self, place: Place, message: str) -> None:
        self.problems.append(Problem.at(place, message))

    def _find(self) -> None:
        texts = {}
        for index, cell in self.headed.items():
            try:
                texts[index] = as_text(cell)
            except BadCell as error:
                self.complain(self.sheet.place(self.row, index), str(error))
        self.headers.ignores_capitals = any(text != NAME and loose_key(text) == NAME for text in texts.values())
        parts = {index: part for index, text in texts.items() if (part := _PART.fullmatch(text))}
        for index, text in texts.items():
            if index not in parts and (self.mapping.uses(text) or not (is_comment(text) or self.mapping.ignores(text))):
                self._add(Column(index, text, self.mapping.rules.get(loose_key(text))))
        for index, part in parts.items():
            first = self.by_header.get(loose_key(part[1]))
            if first is not None:
                first.parts[int(part[2])] = index
            elif not is_comment(part[0]) and not self.mapping.ignores(part[0]):
                self.complain(self.sheet.place(self.row, index), f"there is no column {brief(part[1])} to go on from")
        wanted = [(rule.written.key, rule.written) for rule in self.mapping.rules.values()]
        for header, written in wanted + list(self.mapping.template.headers.values() if self.mapping.template else []):
            if loose_key(header) not in self.by_header:
                self.is_valid = False
                where = self.sheet.place(self.row, min(self.headed)).position
                self.complain(written.place, f"{unknown('column', header, texts.values())} (the header is at {where})")

    def _add(self, column: Column) -> None:
        place = self.sheet.place(self.row, column.index)
        first = self.by_header.setdefault(loose_key(column.header), column)
        if first is not column and self.mapping.uses(column.header):
            self._repeated(column, first, f"the column {brief(column.header)} is repeated")
            return
        self.read.append(column)
        if column.rule is not None and column.rule.fields:
            for written in column.rule.fields:
                self._add_target(column, str(written.value), written.place)
        elif not self._is_only_for_template(column.header):
            self._add_target(column, column.header, place)

    def _is_only_for_template(self, header: str) -> bool:
        template = self.mapping.template
        if template is None or loose_key(header) not in template.headers:
            return False
        if self.mapping.ignores(header) or not (loose_key(header) == NAME or self.headers.knows(header)):
            return True
        path = self._target(header).path
        return any(slot[: len(path)] == path for slot in template.slots)

    def _target(self, spelt: str) -> Target:
        return NAMING if loose_key(spelt) == NAME else self.headers.resolve(spelt)

    def _add_target(self, column: Column, spelt: str, place: Place) -> None:
        try:
            target = self._target(spelt)
        except BadCell as error:
            is_unmapped = self.mapping.written is not None and spelt is column.header
            advice = " (under 'tables', give it a field in 'columns', or list it in 'ignore')" if is_unmapped else ""
            self.complain(place, f"{error}{advice}")
            return
        first = self.filled.setdefault(target.path, column)
        if first is column:
            column.targets.append(target)
        elif loose_key(first.header) == loose_key(column.header):
            self._repeated(column, first, f"the column {brief(column.header)} is repeated")
        else:
            self._repeated(column, first, f"{brief(column.header)} and {brief(first.header)} both fill {brief(spelt)}")

    def _repeated(self, column: Column, first: Column, words: str) -> None:
        where = self.sheet.place(self.row, first.index).position
        self.complain(self.sheet.place(self.row, column.index), f"{words}: here, and at {where}")

    def _name_column(self) -> Column | None:
        """In a mapped table that has no names, and no template to make them, the ids serve."""
        template = self.mapping.template
        if NAMING.path in self.filled or (template is not None and template.written.field(NAME).value is not None):
            return self.filled.get(NAMING.path)
        ids = self.filled.get(("id",))
        if ids is not None and self.mapping.written is not None:
            ids.targets.append(NAMING)
        elif self.is_valid:
            self.is_valid = False
            self.complain(self.sheet.place(self.row, min(self.headed)), "no column gives each row its 'name'")
        return ids
