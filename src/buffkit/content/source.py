"""Content as plain data, and where each part of it is written."""

from __future__ import annotations

from dataclasses import replace

from buffkit.errors import Place
from buffkit.schema.kinds import BROKEN

Path = tuple[str | int, ...]
Marks = dict[Path, tuple[int, int]]


class Document:
    """One file, dict or table. Keys are strings; `marks` gives the line and column of each key and list item.

    `sheet` is as in a `Place`. `borrowed` has the places of the parts that a table's rows take from a template.
    """

    __slots__ = ("borrowed", "data", "file", "is_validated", "marks", "sheet")

    def __init__(
        self,
        file: str,
        data: object,
        marks: Marks | None = None,
        is_validated: bool = False,
        sheet: str | None = None,
        borrowed: dict[Path, Place] | None = None,
    ) -> None:
        self.file = file
        self.data = data
        self.marks = {} if marks is None else marks
        self.is_validated = is_validated
        self.sheet = sheet
        self.borrowed = {} if borrowed is None else borrowed

    def __reduce__(self) -> tuple[object, ...]:
        return Document, (self.file, self.data, self.marks, self.is_validated, self.sheet, self.borrowed)

    def place(self, path: Path) -> Place:
        if self.borrowed and path in self.borrowed:
            return replace(self.borrowed[path], path=spell_path(path))
        line, column = self.mark(path)
        return Place(self.file, line, column, spell_path(path), self.sheet)

    def mark(self, path: Path) -> tuple[int, int]:
        """Of the path itself, or else of the nearest thing around it."""
        while (mark := self.marks.get(path)) is None and path:
            path = path[:-1]
        return mark or (0, 0)


def spell_path(path: Path) -> str:
    spelt = ""
    for step in path:
        spelt += f"[{step}]" if isinstance(step, int) else f".{step}"
    return spelt.removeprefix(".")


class Written:
    """A value in a document."""

    __slots__ = ("_place", "document", "path", "value")

    def __init__(self, document: Document, path: Path, value: object) -> None:
        self.document = document
        self.path = path
        self.value = value
        self._place: Place | None = None

    @property
    def place(self) -> Place:
        if self._place is None:
            self._place = self.document.place(self.path)
        return self._place

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def broken(self) -> bool:
        return self.value is BROKEN

    def instead(self, value: object) -> Written:
        """Another value at the same place, such as a default or the long form of a shorthand."""
        return Written(self.document, self.path, value)

    def field(self, key: str) -> Written:
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return Written(self.document, (*self.path, key), value)

    def entries(self) -> list[Written]:
        return [self.field(key) for key in self.value] if isinstance(self.value, dict) else []

    def entries_but_about(self) -> list[Written]:
        """For a definition whose keys are the designer's own, as a curve's or an event's are."""
        return [entry for entry in self.entries() if entry.key not in ("title", "description", "meta")]

    def items(self) -> list[Written]:
        """A list's items, where a single item will do."""
        if isinstance(self.value, list):
            return [Written(self.document, (*self.path, index), item) for index, item in enumerate(self.value)]
        return [] if self.value is None else [self]


# For each section, its definitions by name.
Sections = dict[str, dict[str, Written]]
