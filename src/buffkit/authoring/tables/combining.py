"""One definition from several rows' own: those of its levels, or those that each add an entry to a map."""

from __future__ import annotations

from typing import Any

from buffkit.authoring.tables.sheets import SheetProblems
from buffkit.content.forms import Verbs, inner, item_of, shape_of
from buffkit.content.source import Document, Path, Written, spell_path
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN, Kind

# A list in any other formula is a real list or a point.
_READ_BY_LEVEL = ("number", "condition", "value")
# Titles, descriptions and `meta`, on which no rule depends.
_DESCRIPTIVE = (kinds.Text, kinds.Anything)


class Combiner:
    """Each document holds one definition, and its marks are rows and columns. With `by_level`, they are in order."""

    def __init__(self, name: str, by_level: bool, verbs: Verbs, problems: SheetProblems) -> None:
        self.name = name
        self.by_level = by_level
        self.verbs = verbs
        self.problems = problems
        self.result = Document("", None)

    def combine(self, kind: Kind, documents: list[Document]) -> Document:
        self.result.data = self._combine(kind, [Written(each, (), each.data) for each in documents], ())
        return self.result

    def _combine(self, kind: Kind, parts: list[Written], path: Path) -> object:
        values: list[Any] = [part.value for part in parts]
        other = next((part for part in parts if part.value != values[0]), None)
        if other is None:
            return self._take(parts[0], path)
        self.result.marks[path] = parts[0].document.mark(parts[0].path)
        if BROKEN in values:
            return BROKEN
        if all(isinstance(value, dict) for value in values):
            return self._maps(shape_of(kind, values[0], self.verbs), parts, path)
        if self.by_level:
            return self._levels(kind, parts, other, path)
        message = f"the rows of {brief(self.name)} give different values for '{spell_path(path)}'"
        return self._refuse(other, parts[0], message)

    def _maps(self, shape: Kind, parts: list[Written], path: Path) -> object:
        by_key: dict[str, list[Written]] = {}
        for part in parts:
            for entry in part.entries():
                by_key.setdefault(entry.key, []).append(entry)
        combined = {}
        for key, entries in by_key.items():
            if self.by_level and len(entries) < len(parts) and not isinstance(inner(shape, key), _DESCRIPTIVE):
                lacking = next(part for part in parts if part.field(key).value is None)
                message = (
                    f"{brief(self.name)} has '{spell_path((*path, key))}' at some levels but not in this row; "
                    "give every level a value, or give the column a 'default'"
                )
                self.problems.error(*lacking.document.mark(()), message)
            combined[key] = self._combine(inner(shape, key), entries, (*path, key))
        return combined

    def _levels(self, kind: Kind, parts: list[Written], other: Written, path: Path) -> object:
        if isinstance(kind, kinds.Record) and kind.short:
            kind = inner(kind, kind.short)
        is_by_level = isinstance(kind, kinds.Expr) and kind.wants in _READ_BY_LEVEL
        lengths = {len(part.value) if isinstance(part.value, list) else None for part in parts}
        if isinstance(kind, _DESCRIPTIVE):
            message = f"'{spell_path(path)}' cannot change by level, so the one of level 1 is used"
            self.problems.warn(*other.document.mark(other.path), message)
            return self._take(parts[0], path)
        if is_by_level and lengths == {None}:
            return [self._take(part, (*path, index)) for index, part in enumerate(parts)]
        if isinstance(kind, kinds.Actions) and len(lengths) == 1 and None not in lengths:
            actions = zip(*(part.items() for part in parts), strict=True)
            return [self._combine(item_of(kind), list(each), (*path, index)) for index, each in enumerate(actions)]
        message = (
            f"only numbers and formulas can change by level, so leave this column out or name each level apart; "
            f"'{spell_path(path)}' of {brief(self.name)} differs"
        )
        return self._refuse(other, parts[0], message)

    def _refuse(self, part: Written, first: Written, message: str) -> object:
        where = self.problems.sheet.place(*first.document.mark(first.path)).position
        self.problems.error(*part.document.mark(part.path), f"{message}: here, and at {where}")
        return BROKEN

    def _take(self, part: Written, path: Path) -> object:
        """A part's value, whose places go with it."""
        if part.path in part.document.borrowed:
            self.result.borrowed[path] = part.document.borrowed[part.path]
        self.result.marks[path] = part.document.mark(part.path)
        for child in part.items() if isinstance(part.value, list) else part.entries():
            self._take(child, (*path, child.path[-1]))
        return part.value
