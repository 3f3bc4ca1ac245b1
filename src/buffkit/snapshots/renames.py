"""Finding, in the content at hand, what a save names, and keeping the list of what is gone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from buffkit.definitions.base import Later
from buffkit.definitions.library import Library
from buffkit.definitions.senders import SenderDef
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.snapshots.layout import SECTIONS
from buffkit.snapshots.stored import Stored

Renames = Mapping[str, Mapping[str, str]]


class Names:
    def __init__(self, library: Library, renames: Renames | None) -> None:
        self.library = library
        self.renames = {} if renames is None else renames
        # For each thing that is gone, how many things use it, and the first of them.
        self.gone: dict[str, tuple[int, str]] = {}
        shape = "renames is a dict such as {'effects': {'old name': 'new name'}}"
        if not isinstance(self.renames, Mapping):
            raise UsageError(shape)
        for section, pairs in self.renames.items():
            if section not in SECTIONS.values():
                raise UnknownNameError(f"{unknown('section', str(section), SECTIONS.values())} ({shape})")
            if not isinstance(pairs, Mapping):
                raise UsageError(shape)
            for name in pairs.values():
                if name not in self.section(section):
                    raise UnknownNameError(
                        "renames: " + unknown(f"name in {section}", str(name), self.section(section))
                    )

    def section(self, section: str) -> Mapping[str, Any]:
        named: Mapping[str, Any] = (
            self.library.events.by_name if section == "events" else getattr(self.library, section)
        )
        return named

    def renamed(self, kind: str, name: str) -> str:
        return self.renames.get(SECTIONS.get(kind, ""), {}).get(name, name)

    def find(self, kind: str, name: str, user: str | None) -> Any:
        """The definition, or `None`. If `user` says who needs it, one that is gone is listed."""
        section = self.section(SECTIONS[kind])
        found = section.get(self.renamed(kind, name))
        if found is None and user is not None:
            self.lose(f"the {kind} {brief(name)}", user)
        return found

    def lose(self, what: str, user: str) -> None:
        count, first = self.gone.get(what, (0, user))
        self.gone[what] = (count + 1, first)

    def missing(self) -> list[str]:
        return [
            f"{what}, used by {first}" + (f" and {count - 1} more" if count > 1 else "")
            for what, (count, first) in sorted(self.gone.items())
        ]

    def later(self, definition: SenderDef, saved: Stored) -> Later | None:
        """In that handler: the `after` with the same actions, or, if none came or went, the one in its place."""
        key = saved.field("handler").text()
        index = saved.field("index").whole()
        candidates = definition.laters.get(key, [])
        same = [later for later in candidates if later.code == saved.field("code").text()]
        if same:
            return next((later for later in same if later.index == index), same[0])
        if len(candidates) == saved.field("of").whole() and 0 <= index < len(candidates):
            return candidates[index]
        self.lose(f"an 'after' in {key} of the {definition.kind} {brief(definition.name)}", "a pending delay")
        return None
