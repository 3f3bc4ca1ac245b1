"""`Content`: a game's loaded definitions, which any number of worlds can share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from buffkit.bridge import validation
from buffkit.content.digest import digest, digest_as_written
from buffkit.content.extensions import Extensions
from buffkit.content.linker import link
from buffkit.content.source import Document
from buffkit.content.translations import Translation
from buffkit.definitions.library import Library
from buffkit.definitions.senders import AbilityDef, EffectDef, SenderDef
from buffkit.errors import ContentError, Problem, UsageError
from buffkit.handles.senders import own_copy
from buffkit.scripting.event_maps import Scripted, is_for_effects, listening
from buffkit.scripting.runner import hearing

Section = Literal["stats", "pools", "effects", "abilities", "projectiles", "areas", "actors", "scenarios"]
"""The name of a section of content that holds definitions."""
_SECTIONS = get_args(Section)


@dataclass(frozen=True, slots=True, kw_only=True)
class Info:
    """What a user interface needs to show a definition. `Content.info` returns it."""

    name: str
    """The definition's name."""
    title: str
    """The name that players see. By default the same as `name`."""
    description: str
    """The description as written, with its formulas not filled in. `World.tooltip` fills them in."""
    tags: tuple[str, ...]
    """The tags, as written."""
    meta: Any
    """A copy of the definition's `meta`, or `{}` if there is none."""
    id: int | None
    """An effect's integer id. `None` for other definitions."""
    target: str | None
    """What an ability can be used on: such as `any`, `enemy` or `point`. `None` for other definitions."""


class Content:
    """A game's definitions, as `load` returns them. It never changes, and any number of worlds can share it."""

    __slots__ = ("_documents", "_extensions", "_known_digest", "_library", "_warnings")

    def __init__(
        self, documents: list[Document], extensions: Extensions, library: Library, warnings: list[Problem]
    ) -> None:
        self._documents = documents
        self._extensions = extensions
        self._library = library
        self._warnings = warnings
        self._known_digest = ""

    @property
    def digest(self) -> str:
        """A fingerprint of the definitions. It does not depend on file layout, shorthands or scenarios."""
        self._known_digest = self._known_digest or digest(self._documents, self._extensions.verbs)
        return self._known_digest

    def _has_digest(self, stored: object) -> bool:
        return stored == self.digest or stored == digest_as_written(self._documents)

    @property
    def warnings(self) -> list[Problem]:
        """Things that are allowed, but are probably mistakes."""
        return list(self._warnings)

    def names(self, section: Section) -> list[str]:
        """The names defined in a section, such as `"effects"`, in the order written."""
        return list(self._section(section))

    def info(self, section: Section, name: str | int) -> Info:
        """Describe one definition. An effect can also be named by its id, as found in `buffs.ids`."""
        if section == "effects":
            definition: Any = validation.effect(self._library, name)
        else:
            definition = validation.named(self._section(section), name, f"name in {section}")
        return Info(
            name=definition.name,
            title=definition.title,
            description=definition.description,
            tags=tuple(definition.own_tags if isinstance(definition, SenderDef) else getattr(definition, "tags", ())),
            meta=own_copy(definition.meta),
            id=definition.id if isinstance(definition, EffectDef) else None,
            target=definition.target if isinstance(definition, AbilityDef) else None,
        )

    def translate(self, texts: Mapping[str, Any]) -> Translation:
        """Check titles and descriptions in another language, given as `{"effects": {"burn": {"title": ...}}}`."""
        return Translation(self._library, self._extensions, texts)

    def _section(self, section: Section) -> dict[str, Any]:
        sections = {name: getattr(self._library, name) for name in _SECTIONS}
        definitions: dict[str, Any] = validation.named(sections, section, "section")
        return definitions

    def __deepcopy__(self, memo: dict[int, object]) -> Content:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _link_again, (self._documents, self._extensions.given)

    def __repr__(self) -> str:
        counts = [f"{section}={len(self._section(section))}" for section in _SECTIONS if self._section(section)]
        return f"<Content {' '.join(counts)}>"


def _link_again(documents: list[Document], given: dict[str, Any]) -> Content:
    return make_content(documents, Extensions(**given))


def make_content(documents: list[Document], extensions: Extensions, found: Iterable[Problem] = ()) -> Content:
    """Link validated documents. `found` are the problems that reading and validating them turned up."""
    for name, cls in extensions.scripts.items():
        if not (isinstance(cls, type) and issubclass(cls, Scripted)):
            raise UsageError(f"scripts: '{name}' must be a subclass of buffkit.Script or buffkit.BuffBase")
    library, linked = link(documents, extensions)
    problems = in_reading_order([*found, *linked, *_script_problems(library, extensions.scripts)])
    if not all(problem.warning for problem in problems):
        raise ContentError(problems)
    return Content(documents, extensions, library, problems)


def in_reading_order(problems: list[Problem]) -> list[Problem]:
    """Each problem once: one in a YAML anchor would come back for each alias."""
    distinct: dict[object, Problem] = {}
    for problem in problems:
        where = (problem.file, problem.sheet, problem.line or problem.path, problem.column)
        distinct.setdefault((*where, problem.message), problem)
    return sorted(
        distinct.values(), key=lambda problem: (problem.file, problem.sheet or "", problem.line, problem.column)
    )


def _script_problems(library: Library, scripts: dict[str, type[Scripted]]) -> Iterator[Problem]:
    for definition in library.senders():
        if definition.script is None:
            continue
        cls = scripts[definition.script]
        if is_for_effects(cls) and definition.kind != "effect":
            yield Problem.at(
                definition.place, f"its script {cls.__name__} is a BuffBase, which only an effect can have"
            )
            continue
        for event, handler in cls.event_map.items():
            try:
                hearing(library.events, definition.kind, event, listening(handler, event))
            except UsageError as error:
                yield Problem.at(definition.place, f"in its script {cls.__name__}: {error}")
