"""The files under a path, as loading finds them, and the definitions that its spreadsheets hold."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from buffkit.authoring.sources import content_files, read_tables
from buffkit.authoring.tables import is_table
from buffkit.content.source import Document
from buffkit.editor.disk import Stamp, stamp_of
from buffkit.editor.language import Language
from buffkit.editor.pieces import Piece, Reading, digest_documents
from buffkit.errors import Problem


class Finder:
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
        self._read: tuple[list[Piece], list[Problem]] = ([], [])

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
        mapped = [self.folder / piece.file for piece in self._read[0]]
        return {file: stamp_of(file) for file in (*self._tables, *mapped)}

    def tables(self, pieces: list[Piece]) -> tuple[list[Piece], list[Problem]]:
        """They are read again only if they, their mappings or the names that their headers may use have changed."""
        mapping = [piece for piece in pieces if any(map(_has_mappings, piece.reading.written))]
        if not mapping and not self._tables:
            return [], []
        names = [
            (section, name, _inner_names(section, value))
            for piece in pieces
            for _, section, name, value, _ in piece.reading.definitions
        ]
        basis = names, [(piece.file, piece.shift, piece.text) for piece in mapping]
        if basis != self._basis:
            self._basis, self._read = basis, self._read_tables(pieces)
            self._stamps = self._stamp_tables()
        return self._read

    def _read_tables(self, pieces: list[Piece]) -> tuple[list[Piece], list[Problem]]:
        documents = [self._copy(piece, each) for piece in pieces for each in piece.reading.checked]
        problems: list[Problem] = []
        verbs, all_read = self.language.extensions.verbs, all(piece.reading.is_readable for piece in pieces)
        tables, all_read = read_tables(self._tables, documents, problems, verbs, all_read=all_read, within=self.path)
        found = []
        for table in tables:
            table.file = self._name(table.file)
            table.borrowed = {path: replace(at, file=self._name(at.file)) for path, at in table.borrowed.items()}
            found.append(Piece(table.file, "", "", 0, 0, digest_documents(self.language, Reading([table], []))))
        if not all_read:
            found.append(Piece("a spreadsheet", "", "", 0, 0, Reading([], [], is_readable=False)))
        return found, [replace(problem, file=self._name(problem.file)) for problem in problems]

    def _copy(self, piece: Piece, document: Document) -> Document:
        """Reading tables takes the mappings out of it, and finds files from its real path."""
        if not _has_mappings(document):
            return document
        assert isinstance(document.data, dict)
        marks = {path: (line + piece.shift, column) for path, (line, column) in document.marks.items()}
        return Document(str(self.folder / piece.file), dict(document.data), marks)


def _inner_names(section: str, value: object) -> list[str]:
    """An event's fields, or a sender's vars."""
    named = value.get("vars") if isinstance(value, dict) and section != "events" else value
    return list(named) if isinstance(named, dict) else []


def _has_mappings(document: Document) -> bool:
    return isinstance(document.data, dict) and "tables" in document.data
