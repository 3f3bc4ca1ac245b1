"""The files under a path, as loading finds them, and the definitions that its spreadsheets hold."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from buffkit.authoring.sources import content_files, read_tables
from buffkit.authoring.tables import is_table
from buffkit.content.source import Document
from buffkit.editor.model.fragments import Fragment, Parsed, analyse
from buffkit.editor.model.language import Language
from buffkit.editor.text.disk import Stamp, stamp_of
from buffkit.errors import Problem


class FileFinder:
    """Files go by their names within `folder`. Nothing that a link leads to outside `path` is opened."""

    def __init__(self, path: Path, folder: Path, language: Language) -> None:
        self.path = path
        self.folder = folder
        self.language = language
        self.texts: list[str] = []
        self.skipped: list[Problem] = []
        self._tables: list[Path] = []
        self._stamps: dict[Path, Stamp] = {}
        self._basis: object = None
        self._read: tuple[list[Fragment], list[Problem]] = ([], [])

    def _name(self, file: object) -> str:
        return os.path.normpath(str(file)).removeprefix(os.path.join(self.folder, "")).replace(os.sep, "/")

    def look(self) -> bool:
        """Find the files again. Gives whether anything but the text files has changed."""
        before = self.skipped, self._stamps
        problems: list[Problem] = []
        files = content_files(self.path, problems, within=self.path)
        # An empty folder is nothing to warn of here.
        problems = [each for each in problems if not each.warning or each.file != str(self.path)]
        self.skipped = [replace(each, file=self._name(each.file)) for each in problems]
        self._tables = [file for file in files if is_table(file)]
        self.texts = [self._name(file) for file in files if file not in self._tables]
        self._stamps = self._stamp_tables()
        if self._stamps != before[1]:
            self._basis = None
        return (self.skipped, self._stamps) != before

    def _stamp_tables(self) -> dict[Path, Stamp]:
        # A mapping can name a file that is not found by itself.
        mapped = [self.folder / fragment.file for fragment in self._read[0]]
        return {file: stamp_of(file) for file in (*self._tables, *mapped)}

    def tables(self, fragments: list[Fragment]) -> tuple[list[Fragment], list[Problem]]:
        """They are read again only if they, their mappings or the names that their headers may use have changed."""
        mapping = [each for each in fragments if not each.header and any(map(_has_mappings, each.parsed.written))]
        if not mapping and not self._tables:
            return [], []
        names = [
            (entry.section, entry.name, _inner_names(entry.section, entry.value))
            for fragment in fragments
            for entry in fragment.parsed.entries
        ]
        basis = names, [(fragment.file, fragment.shift, fragment.text) for fragment in mapping]
        if basis != self._basis:
            self._basis, self._read = basis, self._read_tables(fragments)
            self._stamps = self._stamp_tables()
        return self._read

    def _read_tables(self, fragments: list[Fragment]) -> tuple[list[Fragment], list[Problem]]:
        documents = [self._copy(fragment, each) for fragment in fragments for each in fragment.parsed.checked]
        problems: list[Problem] = []
        verbs, all_read = self.language.extensions.verbs, all(fragment.parsed.is_readable for fragment in fragments)
        tables, all_read = read_tables(self._tables, documents, problems, verbs, all_read=all_read, within=self.path)
        found = []
        for table in tables:
            table.file = self._name(table.file)
            table.borrowed = {path: replace(at, file=self._name(at.file)) for path, at in table.borrowed.items()}
            found.append(Fragment(table.file, "", "", 0, 0, analyse(self.language, Parsed([table], []))))
        if not all_read:
            found.append(Fragment("a spreadsheet", "", "", 0, 0, Parsed([], [], is_readable=False)))
        return found, [replace(problem, file=self._name(problem.file)) for problem in problems]

    def _copy(self, fragment: Fragment, document: Document) -> Document:
        """Reading tables takes the mappings out of it, and finds files from its real path."""
        if not _has_mappings(document):
            return document
        assert isinstance(document.data, dict)
        marks = {path: (line + fragment.shift, column) for path, (line, column) in document.marks.items()}
        return Document(str(self.folder / fragment.file), dict(document.data), marks)


def _inner_names(section: str, value: object) -> list[str]:
    """An event's fields, or a sender's vars."""
    named = value.get("vars") if isinstance(value, dict) and section != "events" else value
    return list(named) if isinstance(named, dict) else []


def _has_mappings(document: Document) -> bool:
    return isinstance(document.data, dict) and "tables" in document.data
