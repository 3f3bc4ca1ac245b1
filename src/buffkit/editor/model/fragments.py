"""A file's text cut into its definitions, each read by itself, so that an edit reads again only what it changed.

A file that cannot be cut safely, such as JSON, or YAML with aliases between definitions, is one fragment.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from buffkit.authoring.tree import Unreadable
from buffkit.authoring.validation import validate
from buffkit.content.source import Document, Path
from buffkit.editor.model.language import KINDS, ROSTERS, SECTIONS, Language
from buffkit.editor.model.mentions import GIVEN, Mention, mentions_in
from buffkit.editor.text.patching import is_json, read_documents
from buffkit.errors import Place, Problem

_TOP = re.compile(r"^(?!-(?:\s|$))[^\s#]", re.MULTILINE)
_HEADER = re.compile(r"(\w+):[ \t]*(?:#.*)?$", re.MULTILINE)
_INDENT = re.compile(r"^ +(?=[^\s#])", re.MULTILINE)
_OPENING = re.compile(r"(?:\s|#.*)*+(?:---[ \t]*(?:#.*)?\n)?")


@dataclass(slots=True, eq=False)
class Entry:
    """A definition apart from its place in the file, so that it stays the same object while others are edited."""

    # The number of its document.
    document: int
    section: str
    name: str
    value: Any
    mentions: set[Mention]
    mentioned_names: set[str] = field(init=False)
    given_tags: list[str] = field(init=False)
    var_names: list[str] = field(init=False)
    # What `remembered` functions have worked out for it.
    memo: dict[object, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.mentioned_names = {mention.name for mention in self.mentions}
        self.given_tags = [mention.name for mention in self.mentions if mention.section == GIVEN]
        own_vars = self.value.get("vars") if isinstance(self.value, dict) else None
        self.var_names = list(own_vars) if isinstance(own_vars, dict) else []


@dataclass(slots=True)
class Parsed:
    """What one text says. `written` is as it stands, and `checked` as validation leaves it for linking."""

    written: list[Document]
    problems: list[Problem]
    checked: list[Document] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    is_readable: bool = True


@dataclass(slots=True)
class Fragment:
    """`text` stands at `start` in the file. It is read after `header`, and `shift` corrects the line numbers."""

    file: str
    header: str
    text: str
    start: int
    shift: int
    parsed: Parsed
    is_whole: bool = False

    def documents(self) -> list[Document]:
        return [_Shifted(document, self.shift) if self.shift else document for document in self.parsed.checked]

    def problems(self) -> list[Problem]:
        found = [*self.parsed.problems, *self.parsed.faults]
        return [replace(problem, line=problem.line + self.shift) for problem in found] if self.shift else found


class _Shifted(Document):
    __slots__ = ("shift",)

    def __init__(self, document: Document, shift: int) -> None:
        super().__init__(document.file, document.data, document.marks)
        self.shift = shift

    def place(self, path: Path) -> Place:
        place = super().place(path)
        place.line += self.shift
        return place


def analyse(language: Language, parsed: Parsed) -> Parsed:
    """Validate what was parsed, and find its definitions."""
    for index, document in enumerate(parsed.written):
        checked = copy.copy(document)
        checked.data = _copied(document.data)
        parsed.checked.append(checked)
        for section, entries in document.data.items() if isinstance(document.data, dict) else ():
            named = {document.file: entries} if section in ROSTERS else entries
            for name, value in named.items() if section in KINDS and isinstance(named, dict) else ():
                parsed.entries.append(Entry(index, section, name, value, mentions_in(language, section, value)))
    validate(parsed.checked, language.extensions, parsed.faults)
    return parsed


def _copied(value: object) -> object:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


class Splitter:
    """Splits each version of one file, and remembers what was parsed for the latest two."""

    def __init__(self, language: Language, file: str) -> None:
        self.language = language
        self.file = file
        self.text: str | None = None
        self.fragments: list[Fragment] = []
        self.recent: dict[str, Parsed] = {}
        self.older: dict[str, Parsed] = {}

    def split(self, text: str) -> list[Fragment]:
        if text != self.text and not self.try_replacing_one(text):
            known = self.older | self.recent
            self.older, self.recent = self.recent, {}
            fragments = None if is_json(self.file) else self.try_splitting(text, known)
            self.fragments = (
                [Fragment(self.file, "", text, 0, 0, self.read(text, known), True)] if fragments is None else fragments
            )
        self.text = text
        return self.fragments

    def try_replacing_one(self, text: str) -> bool:
        """Most edits stay inside one definition. The other fragments then only move."""
        old, fragments = self.text or "", self.fragments
        growth = len(text) - len(old)
        moved = (index for index, each in enumerate(fragments) if not text.startswith(each.text, each.start))
        first = next(moved, len(fragments))
        # Lines that were added at the end of a fragment show only in that the next one has moved.
        for index in range(max(0, first - 1), min(first + 1, len(fragments))):
            was = fragments[index]
            end = was.start + len(was.text)
            body = text[was.start : max(was.start, end + growth)]
            if not was.header or text != old[: was.start] + body + old[end:] or not _same_bounds(was, body):
                continue
            parsed = self.read(was.header + body, self.recent)
            if len(parsed.entries) != 1 or parsed.problems:
                return False
            self.recent.pop(was.header + was.text, None)
            lines = body.count("\n") - was.text.count("\n")
            following = [
                Fragment(each.file, each.header, each.text, each.start + growth, each.shift + lines, each.parsed)
                for each in fragments[index + 1 :]
            ]
            self.fragments = [*fragments[:index], replace(was, text=body, parsed=parsed), *following]
            return True
        return False

    def read(self, text: str, known: dict[str, Parsed]) -> Parsed:
        parsed = known.get(text)
        if parsed is None:
            problems: list[Problem] = []
            try:
                parsed = analyse(self.language, Parsed(read_documents(self.file, text, problems), problems))
            except Unreadable as error:
                parsed = Parsed([], [Problem(error.message, self.file, *error.mark)], is_readable=False)
        self.recent[text] = parsed
        return parsed

    def try_splitting(self, text: str, known: dict[str, Parsed]) -> list[Fragment] | None:
        fragments: list[Fragment] = []
        sections: set[str] = set()
        line = position = 0
        for header, start, end in _boundaries(text):
            line, position = line + text.count("\n", position, start), start
            parsed = self.read(header + text[start:end], known)
            data = parsed.written[0].data if len(parsed.written) == 1 and not parsed.problems else None
            if not isinstance(data, dict) or len(data) != 1 or text.startswith(("<<", "---", "...", "{"), start):
                return None
            section, entries = next(iter(data.items()))
            is_one = isinstance(entries, dict) and len(entries) == 1 and not text[start:end].lstrip().startswith("<<")
            if not is_one if header else section in sections:
                return None
            sections.add(section)
            fragments.append(Fragment(self.file, header, text[start:end], start, line - bool(header), parsed))
        return fragments if fragments or _OPENING.fullmatch(text) else None


def _same_bounds(was: Fragment, body: str) -> bool:
    """Whether `body` has the fragment's name and indentation, and would be cut out of the file as one fragment."""
    is_one = list(_boundaries(was.header + body))[1:] == [(was.header, len(was.header), len(was.header + body))]
    return is_one and body.endswith("\n") and body.partition(":")[0] == was.text.partition(":")[0]


def _boundaries(text: str) -> Iterator[tuple[str, int, int]]:
    """The header, start and end of each fragment, going by indentation alone."""
    opening = _OPENING.match(text)
    begin = opening.end() if opening else 0
    tops = [match.start() for match in _TOP.finditer(text, begin)]
    if tops and text[begin : tops[0]].strip() and not _OPENING.fullmatch(text, begin, tops[0]):
        tops[0] = 0
    for start, end in pairwise([*tops, len(text)]):
        header = _HEADER.match(text, start)
        indent = _INDENT.search(text, start, end)
        starts = []
        if header and indent and header[1] in SECTIONS:
            names = re.compile(rf"^{indent[0]}[^\s#\]}}]", re.MULTILINE)
            starts = [match.start() for match in names.finditer(text, start, end)]
        for index, stretch in enumerate(pairwise([start, *starts, end])):
            yield (f"{header[1]}:\n" if header and index else "", *stretch)
