"""The world as a client has been told it. All the clients that see everything share one view, and its messages."""

from __future__ import annotations

from collections.abc import Collection

from buffkit.net import paths
from buffkit.net.catalog import Catalog
from buffkit.net.happenings import Happenings
from buffkit.net.rendering import TABLE_OF, Renderer, Thing
from buffkit.net.scope import Scope
from buffkit.net.sight import Eyes
from buffkit.net.wire import Json, difference, encode, seconds
from buffkit.state.records import ActorState, AreaState, ProjectileState

Tables = dict[str, Json]


def parties_to(sender: Thing) -> list[int]:
    """The actors with whom a projectile or area is seen, if not by its place."""
    if isinstance(sender, ProjectileState):
        return [sender.caster.id, *([sender.aim.id] if isinstance(sender.aim, ActorState) else [])]
    return [sender.caster.id, *sender.members] if isinstance(sender, AreaState) else []


def empty_tables() -> Tables:
    return {name: {} for name in TABLE_OF.values()}


class View:
    """`stale` and `happenings` are filled by the publisher. `revise` then makes the `patch` of this message.

    A record in `tables` is replaced and never changed, so a copy of the tables stays as it was.
    """

    def __init__(self, catalog: Catalog, hits: bool, tables: Tables) -> None:
        self.catalog = catalog
        self.state = catalog.state
        self.hits = hits
        self.tables = tables
        self.seen: set[int] | None = None
        self.has_other_sight = False
        self.stale: set[Thing] = set()
        self.happenings = Happenings()
        self.patch: Tables = {}
        self.departed: Json = {}
        self._encoded_patch = b""

    def everything(self) -> list[Thing]:
        state = self.state
        return [state.environment, *state.actors.values(), *state.projectiles.values(), *state.areas.values()]

    def record_of(self, thing: Thing) -> Json | None:
        entry = self.catalog.entry(thing, None)
        self.departed |= entry.departed
        return entry.record

    def revise(self) -> None:
        self.patch, self.departed, self._encoded_patch = {}, {}, b""
        stale, self.stale = self.stale, set()
        for thing in sorted(stale, key=lambda thing: thing.id):
            self.put(TABLE_OF[type(thing)], str(thing.id), self.record_of(thing))

    def put(self, name: str, key: str, record: Json | None) -> None:
        table = self.tables[name]
        old = table.get(key)
        if old is record:
            return
        if record is None:
            del table[key]
        else:
            table[key] = record
        patch = record if old is None or record is None else self.catalog.patch(old, record)
        if patch != {}:
            self.patch.setdefault(name, {})[key] = patch

    def patch_from(self, known: Tables) -> Tables:
        """For a client that joins this view, and knows only that."""
        self.departed = {}
        for thing in self.everything():
            self.record_of(thing)
        return difference(known, self.tables)

    def hears_cue_at(self, source: ActorState, x: float, y: float) -> bool:
        return True

    def news(self, controls: Collection[int], since: int = 0) -> Json:
        """What happened, as against what now is."""
        if not self.happenings:
            return {}
        renderer = Renderer(self.state, self.seen)
        news = self.happenings.render(renderer, controls, since, self.hits, self.hears_cue_at)
        self.departed |= renderer.departed
        return news

    def head(self) -> Json:
        return {"type": "update", "time": seconds(self.state.time)}

    def encoded_patch(self) -> bytes:
        self._encoded_patch = self._encoded_patch or encode(self.head() | self.patch)
        return self._encoded_patch

    def with_departed(self, fields: Json) -> Json:
        return {**fields, "departed": self.departed} if self.departed else fields


class LimitedView(View):
    """One client's. It has the things in `sighted`, and those to which one of the `listed` actors is a party."""

    seen: set[int]

    def __init__(self, catalog: Catalog, hits: bool, tables: Tables) -> None:
        super().__init__(catalog, hits, tables)
        self.seen = set()
        self.listed: frozenset[int] = frozenset()
        self.eyes: Eyes | None = None
        self.sighted: set[Thing] = set()
        self.mentions: dict[Thing, frozenset[int]] = {}
        # For what is on the move: its path as it is, and as this client was told it.
        self.joined: dict[Thing, tuple[Json, Json]] = {}
        # What the client knew before this view, and has to forget unless it is still seen.
        self.inherited = [(name, key) for name, table in tables.items() for key in table]

    def rescope(self, scope: Scope, sighted: set[Thing]) -> tuple[set[int], frozenset[int]]:
        """Returns the actors that came into view or left it, and those that joined or left the `listed`."""
        given = scope.sees or frozenset()
        listed = given if scope.sight is not None else given | scope.controls | {0}
        seen = {0, *given, *scope.controls, *[thing.id for thing in sighted if type(thing) is ActorState]}
        changed, relisted = seen ^ self.seen, listed ^ self.listed
        self.stale |= sighted ^ self.sighted
        self.seen, self.listed, self.sighted = seen, listed, sighted
        if changed:
            self.has_other_sight = True
            state = self.state
            self.stale.update(state.present[id] for id in changed if id in state.present)
            self.stale.update([state.environment] if 0 in changed else [])
            self.stale.update(thing for thing, others in self.mentions.items() if not others.isdisjoint(changed))
        return changed, relisted

    def _shows(self, thing: Thing) -> bool:
        if isinstance(thing, ActorState):
            return thing.id in self.seen
        return thing in self.sighted or not self.listed.isdisjoint(parties_to(thing))

    def record_of(self, thing: Thing) -> Json | None:
        record, mentions, departed = self.catalog.entry(thing, self.seen) if self._shows(thing) else (None, None, {})
        if mentions:
            self.mentions[thing] = mentions
        else:
            self.mentions.pop(thing, None)
        self.departed |= departed
        return self._without_its_past(thing, record)

    def _without_its_past(self, thing: Thing, record: Json | None) -> Json | None:
        """The start of a path would tell where a thing was, or who launched it, before it came into view."""
        joined = self.joined.pop(thing, None)
        if record is None or not paths.is_changing(thing):
            return record
        path = paths.written(self.state, thing)
        if joined is None or joined[0] != path:
            joined = path, paths.written(self.state, thing, True)
        self.joined[thing] = joined
        return record if joined[1] == path else record | joined[1]

    def revise(self) -> None:
        kept = {(TABLE_OF[type(thing)], str(thing.id)) for thing in self.stale} if self.inherited else set()
        super().revise()
        inherited, self.inherited = self.inherited, []
        for name, key in inherited:
            if (name, key) not in kept:
                self.put(name, key, None)

    def patch_from(self, known: Tables) -> Tables:
        return self.patch

    def hears_cue_at(self, source: ActorState, x: float, y: float) -> bool:
        return source.id in self.listed or (self.eyes is not None and self.eyes.see(None, x, y))
