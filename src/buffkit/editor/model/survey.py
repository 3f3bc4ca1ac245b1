"""One version of the whole content: its definitions, its problems, and who uses what."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

from buffkit.content.source import Document, Path
from buffkit.editor.model.fragments import Entry, Fragment
from buffkit.editor.model.language import KINDS, ROSTERS, SENDERS, Language, as_list
from buffkit.editor.model.mentions import ANY_NAME, EFFECT_ID, NUMBERS, TESTED, WALKS, Mention, could_match
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import ContentError, Place, Problem, brief
from buffkit.events import EventCatalogue
from buffkit.garbage import without_collecting
from buffkit.tags import fold, lineage
from buffkit.world.content import Content, in_reading_order, make_content

_Result = TypeVar("_Result")


@dataclass(slots=True, eq=False)
class Definition:
    entry: Entry
    fragment: Fragment

    @property
    def section(self) -> str:
        return self.entry.section

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def value(self) -> Any:
        return self.entry.value

    @property
    def document(self) -> int:
        return self.entry.document

    @property
    def path(self) -> Path:
        return (self.section,) if self.section in ROSTERS else (self.section, self.name)

    @property
    def place(self) -> Place:
        place = self.fragment.parsed.written[self.document].place(self.path)
        place.line += self.fragment.shift
        return place

    @property
    def is_from_table(self) -> bool:
        return self.fragment.parsed.written[self.document].sheet is not None

    def field(self, name: str) -> Any:
        return self.value.get(name) if isinstance(self.value, dict) else None

    @property
    def tags(self) -> list[str]:
        return [str(tag) for tag in as_list(self.field("tags")) if isinstance(tag, (str, int))]

    def alone(self) -> Document:
        """A validated document that holds this definition and no other."""
        document = self.fragment.documents()[self.document]
        if self.fragment.header:
            return document
        shift = self.fragment.shift
        held = document.data.get(self.section) if isinstance(document.data, dict) else None
        if self.section not in ROSTERS:
            held = {self.name: held.get(self.name)} if isinstance(held, dict) else {}
        marks = document.marks
        marks = {path: (line + shift, column) for path, (line, column) in marks.items()} if shift else marks
        return Document(document.file, {self.section: held}, marks, sheet=document.sheet, borrowed=document.borrowed)


def remembered(function: Callable[[Definition], _Result]) -> Callable[[Definition], _Result]:
    """For what depends only on a definition's own text: it is worked out again only when that text changes."""

    @wraps(function)
    def cached(definition: Definition) -> _Result:
        memo = definition.entry.memo
        if function not in memo:
            memo[function] = function(definition)
        result: _Result = memo[function]
        return result

    return cached


class Survey:
    """Making one is quick. The content is linked when `content`, `problems` or `errors` is first read.

    `unread` are the problems of files that have no fragments. A survey never changes, so any thread may read it.
    """

    def __init__(self, language: Language, fragments: list[Fragment], unread: Iterable[Problem]) -> None:
        self.language = language
        self.fragments = fragments
        self.unread = list(unread)
        self.definitions = [Definition(entry, each) for each in fragments for entry in each.parsed.entries]
        self.sections: dict[str, dict[str, Definition]] = {section: {} for section in KINDS}
        # Those whose name was already taken.
        self.repeats: list[Definition] = []
        for definition in self.definitions:
            entry = definition.entry
            if self.sections[entry.section].setdefault(entry.name, definition) is not definition:
                self.repeats.append(definition)
        self._linked: tuple[Content | None, list[Problem]] | None = None

    @cached_property
    def shape_problems(self) -> list[Problem]:
        """What reading and validating found, without linking."""
        faulty = (each for each in self.fragments if each.parsed.problems or each.parsed.faults)
        return [*self.unread, *(problem for fragment in faulty for problem in fragment.problems())]

    @cached_property
    def unreadable(self) -> list[str]:
        """The files that may hold definitions which cannot be seen."""
        files = {each.file for each in self.fragments if not each.parsed.is_readable}
        return sorted(files | {each.file for each in self.unread if not each.warning and not each.path})

    @property
    def is_linked(self) -> bool:
        return self._linked is not None

    def link(self) -> tuple[Content | None, list[Problem]]:
        if self._linked is None:
            self._linked = self._link()
        return self._linked

    @without_collecting
    def _link(self) -> tuple[Content | None, list[Problem]]:
        documents = [document for fragment in self.fragments for document in fragment.documents()]
        try:
            content = make_content(documents, self.language.extensions, self.shape_problems)
        except ContentError as error:
            found = set(self.shape_problems)
            problems = in_reading_order([*error.problems, *error.warnings])
            return None, [problem for problem in problems if problem in found or self.is_certain(problem)]
        return content, content.warnings

    def is_certain(self, problem: Problem) -> bool:
        """A name that seems unknown may be defined in a file that could not be read."""
        return not (self.unreadable and problem.message.startswith("unknown"))

    @property
    def content(self) -> Content | None:
        """`None` while there are errors."""
        return self.link()[0]

    @property
    def problems(self) -> list[Problem]:
        return self.link()[1]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    def find(self, section: str, name: str) -> Definition:
        definition = self.sections.get(section, {}).get(name)
        if definition is None:
            raise RefusedError(f"There is no {brief(name)} among the {section}.")
        return definition

    def holder(self, place: Place) -> Definition | None:
        """The definition that a place is in. Its name may hold dots, and may be defined more than once."""
        section, _, rest = place.path.partition(".")
        section = section.partition("[")[0]
        ends = [len(rest), *(index for index in reversed(range(len(rest))) if rest[index] in ".[")]
        for name in [place.file] if section in ROSTERS else [rest[:end] for end in ends]:
            if first := self.sections.get(section, {}).get(name):
                copies = [first, *(each for each in self.repeats if each.path == first.path)]
                copies = [each for each in copies if each.fragment.file == place.file]
                if copies:
                    return next((each for each in copies[:0:-1] if each.place.line <= place.line), copies[0])
        return None

    @cached_property
    def events(self) -> EventCatalogue:
        catalogue = EventCatalogue()
        for name, definition in self.sections["events"].items():
            if catalogue.can_declare(fold(name)):
                catalogue.declare(fold(name), {}, str(definition.field("description") or "An event of the game's own."))
        return catalogue

    def mentions_of(self, definition: Definition) -> dict[Mention, list[Definition]]:
        """The ways in which a definition is named, and who names it so."""
        section, name = definition.section, definition.name
        names = [name, *lineage(fold(name))]
        if section == "effects":
            names.append(str(effect_id(definition)))
        elif section == "events":
            names += [spelling for event in self.events.find(name) for spelling in (event.name, fold(event.tag))]
        spellings = set(names)
        found: dict[Mention, list[Definition]] = {}
        for user in self.definitions:
            if not spellings.isdisjoint(user.entry.mentioned_names):
                for mention in user.entry.mentions:
                    if mention.name in spellings:
                        found.setdefault(mention, []).append(user)
        return {mention: users for mention, users in found.items() if self._means(mention, definition)}

    @cached_property
    def given_tags(self) -> set[str]:
        return {tag for definition in self.definitions for tag in definition.entry.given_tags}

    def _means(self, mention: Mention, definition: Definition) -> bool:
        section, name = definition.section, definition.name
        if mention.section == TESTED:
            return could_match(mention, section) and mention.name in lineage(fold(name))
        if mention.section == EFFECT_ID:
            return section == "effects" and mention.name == str(effect_id(definition))
        if mention.section == "events":
            heard = self.events.find(mention.name, SENDERS.get(mention.within, ""))
            return section == "events" and any(fold(name) in lineage(event.name) for event in heard)
        if mention.section == WALKS:
            return (section, name) == ("stats", mention.name)
        if mention.section == ANY_NAME:
            return mention.name == name and (section in SENDERS or section == "actors")
        return mention.name == name and mention.section == (NUMBERS if section == "pools" else section)

    def used_by(self, definition: Definition) -> list[Definition]:
        users = {user: None for users in self.mentions_of(definition).values() for user in users}
        return sorted((user for user in users if user is not definition), key=lambda user: (user.section, user.name))


def effect_id(effect: Definition) -> int:
    given = effect.field("id")
    return given if isinstance(given, int) else zlib.crc32(effect.name.encode())
