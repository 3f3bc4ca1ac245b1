"""One sheet's rows to a document of definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from buffkit.authoring.tables.cell_reader import LISTS
from buffkit.authoring.tables.cell_values import join, put
from buffkit.authoring.tables.columns import LEVEL_TARGET, NAME_TARGET, SECTIONS_WITH_LEVELS, Column, Columns
from buffkit.authoring.tables.combining import Combiner
from buffkit.authoring.tables.grouping import Entry, Line, entries, fill_levels
from buffkit.authoring.tables.headers import NAME, Headers, Names, Target
from buffkit.authoring.tables.line_reader import LineReader, Source
from buffkit.authoring.tables.mappings import TableMapping
from buffkit.authoring.tables.rows import DataRows
from buffkit.authoring.tables.sheets import BadCell, Sheet, SheetProblems
from buffkit.authoring.tables.template_filler import TemplateFiller
from buffkit.authoring.tree import Mark
from buffkit.content.references import singular
from buffkit.content.source import Document, Path, Written
from buffkit.errors import Place, Problem, brief
from buffkit.formula.syntax import spelt_number
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN

Fields = list[tuple[Column, Target]]
_GROUPED_DIGITS = re.compile(r"-?\d{1,3}(?:[,\s]\d{3})+(?:[.,]\d+)?")


def read_table(
    sheet: Sheet, header: int, section: str, mapping: TableMapping, names: Names, problems: list[Problem]
) -> list[Document]:
    """Marks `names` as incomplete if a definition may have been missed."""
    headers = Headers(section, names, cache(lambda: _words_in_formulas(sheet, header)))
    columns = Columns(sheet, header, headers, mapping, problems)
    if not columns.is_valid:
        names.is_complete = False
        return []
    table = _Table(DataRows(columns, SheetProblems(sheet)))
    documents = table.documents()
    problems += table.problems.all()
    names.is_complete &= table.has_all_names
    return documents


def _words_in_formulas(sheet: Sheet, header: int) -> set[str]:
    rows = (row for number, row in sheet.rows.items() if number > header)
    # Only formulas say how a name is spelt; a label or a title does not.
    formulas = (cell for row in rows for cell in row.values() if isinstance(cell, str))
    return {word for text in formulas if not text.istitle() for word in re.findall(r"[^\W\d]\w*", text)}


class _Table:
    def __init__(self, data: DataRows) -> None:
        self.data = data
        self.sheet, self.columns, self.problems = data.sheet, data.columns, data.problems
        self.section, self.kind = data.columns.headers.section, data.columns.headers.kind
        self.template = data.mapping.template
        self.cells = LineReader(data)
        self.verbs = self.cells.verbs
        self.has_all_names = data.has_all_rows
        self.fields = [
            (column, target)
            for column in self.columns.read
            for target in column.targets
            if target is not NAME_TARGET and target is not LEVEL_TARGET
        ]
        # For each field that is in a list of multi-row columns, that list; and for each list, its fields.
        lists = [_list_around(target) for column, target in self.fields if column.is_multi_row]
        self.list_of: dict[Path, Target] = {}
        self.fields_of: dict[Path, Fields] = {}
        for column, target in self.fields:
            around = [each for each in lists if target.path[: len(each.path)] == each.path]
            if around:
                root = self.list_of[target.path] = min(around, key=lambda each: len(each.path))
                self.fields_of.setdefault(root.path, []).append((column, target))

    def documents(self) -> list[Document]:
        documents = [self._empty_document()]
        by_name: dict[str, list[Entry]] = {}
        for entry in entries(self.data):
            name = self._name(entry[0])
            if name is None:
                # Its other cells may have errors too.
                self._define(entry)
            elif self.section in ("rules", "clock"):
                # Rules are a list, in which an effect may stand twice, and a second clock is for linking to refuse.
                documents.append(self._empty_document())
                self._enter(documents[-1], name, self._define(entry))
            else:
                by_name.setdefault(name, []).append(entry)
        for name, group in by_name.items():
            own = self._define_from_all(name, group)
            if self.section == "lookups" and self.template is not None and len(group) > 1:
                self._check_chart(own)
            self._enter(documents[0], name, own)
        return documents

    def _check_chart(self, chart: Document) -> None:
        """A lookup may hold text, so nothing else would notice `n/a`, `½` or a label in a column of numbers."""
        by_column: dict[int, list[tuple[int, bool]]] = {}
        grouped = "this is read as text, as it may be a list; if it is one number, give its column 'scale: 1'"
        for leaf in _leaves(Written(chart, (), chart.data).field("rows")):
            if leaf.path not in chart.borrowed:
                row, column = chart.mark(leaf.path)
                is_text = isinstance(leaf.value, str) and spelt_number(leaf.value) is None
                if is_text and _GROUPED_DIGITS.fullmatch(str(leaf.value)):
                    self.problems.warn(row, column, grouped)
                else:
                    by_column.setdefault(column, []).append((row, is_text))
        for column, cells in by_column.items():
            rows = [row for row, is_text in cells if is_text]
            for row in rows if len(rows) * 2 < len(cells) else []:
                message = "this is read as text, but most of its column is numbers; 'values' can give it a number"
                self.problems.warn(row, column, message)

    def _empty_document(self) -> Document:
        place = self.sheet.place(self.columns.row, self.columns.left)
        return Document(
            self.sheet.file,
            {self.section: None if self.section == "clock" else {}},
            {(): (place.line, place.column)},
            sheet=place.sheet,
        )

    def _enter(self, document: Document, name: str, own: Document) -> None:
        data: Any = document.data
        definition: Any = own.data
        if self.section == "clock":
            data["clock"] = {"event": name, **definition}
            document.marks |= {("clock", *path): self.sheet.mark(*mark) for path, mark in own.marks.items()}
            return
        data[self.section][name] = definition.get("level", 1) if self.section == "rules" else definition
        document.marks |= {(self.section, name, *path): self.sheet.mark(*mark) for path, mark in own.marks.items()}
        document.borrowed |= {(self.section, name, *path): place for path, place in own.borrowed.items()}

    def _name_mark(self, line: Line) -> Mark:
        return line.number, (self.columns.name or min(line.cells, key=lambda column: column.index)).index

    def _name(self, line: Line) -> str | None:
        name = self.cells.value(line, self.columns.name, kinds.Word()) if self.columns.name else None
        if name is None and self.template is not None:
            filler = TemplateFiller(self.cells, self.columns.by_header)
            name = filler.fill(kinds.Anything(), self.template.written.field(NAME), [line])
        if name is BROKEN:
            self.has_all_names = False
        elif name is None:
            advice = "if it holds units, totals or notes, start it with #"
            if self.sheet.positions is not None:
                advice = "name the definitions by another key, such as the id"
            elif line.number != next(iter(self.data.rows)):
                advice += "; if it continues the row above, start the headers of its columns with *"
            self.problems.error(*self._name_mark(line), f"this row has no name; {advice}")
        return None if name is None or name is BROKEN else str(name)

    def _define_from_all(self, name: str, group: list[Entry]) -> Document:
        """The definition that all the entries with one name make."""
        if self.columns.level is not None:
            group = self._in_order_of_level(name, group, self.columns.level)
            fill_levels(self.data, group)
        documents = [self._define(entry) for entry in group]
        if len(documents) == 1:
            return documents[0]
        if self.columns.level is not None or (self.template is not None and self.template.has_cells_as_keys):
            return Combiner(name, self.columns.level is not None, self.verbs, self.problems).combine(
                self.kind, documents
            )
        first = self.sheet.place(*documents[0].marks[()]).position
        advice = "; for a row for each level, add a column 'level'" if self.section in SECTIONS_WITH_LEVELS else ""
        for other in documents[1:]:
            message = f"the {singular(self.section)} {brief(name)} is defined twice: here, and at {first}{advice}"
            self.problems.error(*other.marks[()], message)
        return documents[0]

    def _in_order_of_level(self, name: str, group: list[Entry], column: Column) -> list[Entry]:
        levels = [self.cells.value(entry[0], column, LEVEL_TARGET.kinds[-1]) for entry in group]
        if levels in ([None], [0]):
            # This definition has no levels.
            return group
        by_level: dict[int, Entry] = {}
        for level, entry in zip(levels, group, strict=True):
            if type(level) is not int or level < 1:
                message = "a level is a whole number from 1 up; to count otherwise, give the column 'values'"
            elif level in by_level:
                first = self.sheet.place(by_level[level][0].number, column.index).position
                message = f"level {level} of {brief(name)} is defined twice: here, and at {first}"
            else:
                by_level[level] = entry
                continue
            if level is not BROKEN:
                self.problems.error(entry[0].number, column.index, message)
        gap = next(((wanted, level) for wanted, level in enumerate(sorted(by_level), 1) if level != wanted), None)
        if gap is not None and len(by_level) == len(group):
            message = f"{brief(name)} has no row for level {gap[0]}; its levels must count up from 1"
            self.problems.error(by_level[gap[1]][0].number, column.index, message)
        return [by_level[level] for level in sorted(by_level)] or group[:1]

    def _define(self, entry: Entry) -> Document:
        """One entry's definition, in a document of its own whose marks are rows and columns."""
        definition: dict[str, Any] = {}
        sources: dict[Path, Source] = {}
        for column, target in self.fields:
            root = self.list_of.get(target.path) if len(entry) > 1 else None
            if root is None:
                self._put(definition, sources, entry[0], column, target)
            elif target is self.fields_of[root.path][0][1]:
                self._put_list(definition, sources, entry, root, self.fields_of[root.path])
        document = Document("", definition, {(): self._name_mark(entry[0])})
        for path, source in sources.items():
            if not isinstance(source, Place):
                for length in range(1, len(path)):
                    document.marks.setdefault(path[:length], source)
        if self.template is not None:
            filler = TemplateFiller(self.cells, self.columns.by_header)
            start: Any = filler.fill(self.kind, self.template.written, entry) or {}
            start.pop(NAME, None)
            join(self.kind, start, definition, self.verbs, new_wins=True)
            document.data = start
            sources |= {
                path: source
                for path, source in filler.sources.items()
                if not any(path[:length] in sources for length in range(len(path) + 1))
            }
        for path, source in sources.items():
            if isinstance(source, Place):
                document.borrowed[path] = source
            else:
                document.marks[path] = source
        return document

    def _put(
        self, definition: dict[str, Any], sources: dict[Path, Source], line: Line, column: Column, target: Target
    ) -> None:
        value = self.cells.value(line, column, target.kinds[-1])
        if value is None:
            return
        source = self.cells.source(line, column)
        try:
            put(definition, target, value, self.verbs)
        except BadCell as error:
            self.cells.fail(source, error)
        for path in [target.path] if target.path else [(key,) for key in definition if (key,) not in sources]:
            sources[path] = source

    def _put_list(
        self, definition: dict[str, Any], sources: dict[Path, Source], entry: Entry, root: Target, fields: Fields
    ) -> None:
        """Each row that has a cell in the list's multi-row columns gives it an item."""
        lines = {line.number for line in entry for column, _ in fields if column.is_multi_row and column in line.cells}
        values: list[object] = []
        count = 0
        for line in entry:
            item: Any = {}
            item_sources: dict[Path, Source] = {}
            for column, target in fields if line.number in (lines or {entry[0].number}) else []:
                self._put(item, item_sources, line, column, target)
            for key in root.path:
                item = item.get(key) if isinstance(item, dict) else item
            values.append(item)
            for _ in item if isinstance(item, list) else [] if item is None else [item]:
                for path, source in item_sources.items():
                    sources.setdefault(root.path, source)
                    sources.setdefault((*root.path, count), source)
                    sources[*root.path, count, *path[len(root.path) :]] = source
                count += 1
        first = self.cells.source(entry[0], fields[0][0])
        value = self.cells.gather(root.kinds[-1], values, first)
        try:
            if value is not None:
                put(definition, root, value, self.verbs)
        except BadCell as error:
            self.cells.fail(first, error)


def _leaves(written: Written) -> Iterator[Written]:
    if not isinstance(written.value, dict):
        yield written
    for entry in written.entries():
        yield from _leaves(entry)


def _list_around(target: Target) -> Target:
    """The innermost list that a field is in, such as `do` for `do.damage`; or else the field itself."""
    lengths = [length for length, kind in enumerate(target.kinds) if isinstance(kind, LISTS)]
    length = lengths[-1] if lengths else len(target.path)
    return Target(target.path[:length], target.kinds[: length + 1])
