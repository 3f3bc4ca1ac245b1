"""The records of what clients see, each rendered once for all of them and kept until it changes."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from buffkit.net.rendering import Renderer, Thing
from buffkit.net.wire import Json, difference
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState

_NOBODY: frozenset[int] = frozenset()


class Entry(NamedTuple):
    """`record` is never changed. `mentions` are the other actors on whose being seen it depends."""

    record: Json | None
    mentions: frozenset[int]
    departed: Json


class Catalog:
    def __init__(self, state: WorldState) -> None:
        self.state = state
        # For each thing, by which of the actors that it mentions are hidden.
        self.entries: dict[Thing, dict[frozenset[int], Entry]] = {}
        self.patches: dict[tuple[int, int], tuple[Json, Json, Json]] = {}

    def follow(self, feed: Feed) -> None:
        self.patches = {}
        changed: list[Thing] = [*feed.actors.values(), *feed.placed.values()]
        for thing in changed:
            self.entries.pop(thing, None)
        renderer = Renderer(self.state, None)
        for actor in feed.moved.values():
            versions = self.entries.get(actor)
            if versions and not renderer.shows(actor):
                del self.entries[actor]
            elif versions:
                for hidden, (record, mentions, departed) in versions.items():
                    versions[hidden] = Entry(record and renderer.moved(record, actor), mentions, departed)

    def entry(self, thing: Thing, seen: Set[int] | None) -> Entry:
        """For a client that sees these actors. A thing that has ended or left has no record."""
        versions = self.entries.get(thing)
        if versions is None:
            versions = {_NOBODY: self._render(thing, None)}
            if versions[_NOBODY].record is not None:
                self.entries[thing] = versions
        whole = versions[_NOBODY]
        if seen is None or whole.mentions <= seen:
            return whole
        hidden = whole.mentions - seen
        if hidden not in versions:
            versions[hidden] = self._render(thing, seen)._replace(mentions=whole.mentions)
        return versions[hidden]

    def _render(self, thing: Thing, seen: Set[int] | None) -> Entry:
        renderer = Renderer(self.state, seen)
        record = renderer.record(thing)
        return Entry(
            record, frozenset(renderer.asked - {0, thing.id if isinstance(thing, ActorState) else 0}), renderer.departed
        )

    def patch(self, old: Json, new: Json) -> Json:
        key = id(old), id(new)
        if key not in self.patches:
            # The records are kept too, so that their addresses are not used again.
            self.patches[key] = difference(old, new), old, new
        return self.patches[key][0]
