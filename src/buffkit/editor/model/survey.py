"""One version of the whole content: its definitions, its problems, and who uses what."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from buffkit.editor.model.fragments import Fragment
from buffkit.editor.model.language import KINDS, ROSTERS, SENDERS, Language, as_list
from buffkit.editor.model.mentions import ANY_NAME, EFFECT_ID, NUMBERS, TESTED, Mention, could_match
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import ContentError, Place, Problem, brief
from buffkit.events import EventCatalogue
from buffkit.garbage import without_collecting
from buffkit.tags import fold, lineage
from buffkit.world.content import Content, in_reading_order, make_content


@dataclass(slots=True, eq=False)
class Definition:
    section: str
    name: str
    value: Any
    fragment: Fragment
    document: int
    mentions: set[Mention]

    @property
    def place(self) -> Place:
        path = (self.section,) if self.section in ROSTERS else (self.section, self.name)
        place = self.fragment.parsed.written[self.document].place(path)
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


class Survey:
    """`content` is `None` while there are errors."""

    @without_collecting
    def __init__(self, language: Language, fragments: list[Fragment], unread: Iterable[Problem]) -> None:
        self.language = language
        self.fragments = fragments
        self.sections: dict[str, dict[str, Definition]] = {section: {} for section in KINDS}
        self.users: dict[str, dict[Mention, list[Definition]]] = {}
        self.by_path: dict[tuple[str, str], Definition] = {}
        for fragment in fragments:
            for document, section, name, value, mentions in fragment.parsed.definitions:
                definition = Definition(section, name, value, fragment, document, mentions)
                self.sections[section].setdefault(name, definition)
                self.by_path.setdefault(
                    (fragment.file, section if section in ROSTERS else f"{section}.{name}"), definition
                )
                for mention in mentions:
                    self.users.setdefault(mention.name, {}).setdefault(mention, []).append(definition)
        self.content: Content | None = None
        self.problems = self._link([*unread, *(problem for fragment in fragments for problem in fragment.problems())])
        self.problems_of: dict[Definition | None, list[Problem]] = {}
        for problem in self.problems:
            self.problems_of.setdefault(self.holder(problem.place), []).append(problem)

    def _link(self, found: list[Problem]) -> list[Problem]:
        documents = [document for fragment in self.fragments for document in fragment.documents()]
        try:
            self.content = make_content(documents, self.language.extensions, found)
        except ContentError as error:
            problems = in_reading_order([*error.problems, *error.warnings])
            if all(fragment.parsed.is_readable for fragment in self.fragments):
                return problems
            # A name that seems unknown may be defined in the file that could not be read.
            return [problem for problem in problems if problem in found or not problem.message.startswith("unknown")]
        return self.content.warnings

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    def find(self, section: str, name: str) -> Definition:
        definition = self.sections.get(section, {}).get(name)
        if definition is None:
            raise RefusedError(f"There is no {brief(name)} among the {section}.")
        return definition

    def holder(self, place: Place) -> Definition | None:
        """The definition that a place is in. Its name may hold dots."""
        path = place.path
        ends = [index for index, character in enumerate(path) if character in ".["]
        found = (self.by_path.get((place.file, path[:end])) for end in [len(path), *reversed(ends)])
        return next((definition for definition in found if definition is not None), None)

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
        return {
            mention: users
            for spelling in names
            for mention, users in self.users.get(spelling, {}).items()
            if self._means(mention, definition)
        }

    def _means(self, mention: Mention, definition: Definition) -> bool:
        section, name = definition.section, definition.name
        if mention.section == TESTED:
            return could_match(mention, section) and mention.name in lineage(fold(name))
        if mention.section == EFFECT_ID:
            return section == "effects" and mention.name == str(effect_id(definition))
        if mention.section == "events":
            heard = self.events.find(mention.name, SENDERS.get(mention.within, ""))
            return section == "events" and any(fold(name) in lineage(event.name) for event in heard)
        if mention.section == ANY_NAME:
            return mention.name == name and (section in SENDERS or section == "actors")
        return mention.name == name and mention.section == (NUMBERS if section == "pools" else section)

    def used_by(self, definition: Definition) -> list[Definition]:
        users = {user: None for users in self.mentions_of(definition).values() for user in users}
        return sorted((user for user in users if user is not definition), key=lambda user: (user.section, user.name))


def effect_id(effect: Definition) -> int:
    given = effect.field("id")
    return given if isinstance(given, int) else zlib.crc32(effect.name.encode())
