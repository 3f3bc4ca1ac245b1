"""The world as all the clients that see the same actors have been told it. Its changes are worked out once for all."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from buffkit.net.rendering import Renderer, is_shown, point
from buffkit.net.wire import Json, difference, encode, seconds
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState, BuffState, ProjectileState, SenderState
from buffkit.state.world import WorldState


def revise(table: Json, patch: Json, id: int, record: Json | None) -> None:
    """Put a record in its table, or take it out, and add what that changed to the table's patch."""
    key = str(id)
    old = table.get(key)
    if old == record:
        return
    if record is None:
        del table[key]
        patch[key] = None
    else:
        table[key] = record
        patch[key] = record if old is None else difference(old, record)


def secretly_concerned(feed: Feed) -> set[int]:
    """The actors whose controllers hear other cues or notices from this feed than everyone else does."""
    found = {
        notice.actor.id
        for notice in feed.notices
        if not notice.public or any(effect.visible == "owner" for effect in notice.effects)
    }
    values: list[object] = [value for _, cue in feed.cues for value in (cue.sender, *cue.values.values())]
    while values:
        value = values.pop()
        if isinstance(value, list):
            values += value
        elif isinstance(value, BuffState) and value.effect.visible == "owner":
            found.add(value.owner.id)
    return found


class View:
    """A record in `tables` is replaced and never changed, so a copy of the tables stays as it was.

    After `follow`: `patch` is what changed, `bare` that as a message, and `update` the whole message, if there is any
    news, for a client with nothing of its own to hear.
    """

    def __init__(self, state: WorldState, sees: frozenset[int] | None) -> None:
        self.renderer = Renderer(state, sees)
        self.tables: dict[str, Json] = {"actors": {}, "projectiles": {}, "areas": {}}
        self.patch: Json = {}
        self.bare = b""
        self.update: bytes | None = None

    def render_all(self) -> None:
        state, sees = self.renderer.state, self.renderer.sees
        actors = state.actors.values() if sees is None else [state.actors[id] for id in sees if id in state.actors]
        self._render([state.environment, *actors], [*state.projectiles.values(), *state.areas.values()])

    def _render(self, actors: Iterable[ActorState], placed: Iterable[SenderState]) -> dict[str, Json]:
        renderer = self.renderer
        patches: dict[str, Json] = {name: {} for name in self.tables}
        for actor in actors:
            if renderer.may_know(actor):
                record = renderer.actor(actor) if renderer.shows(actor) else None
                revise(self.tables["actors"], patches["actors"], actor.id, record)
        for sender in placed:
            name = "projectiles" if isinstance(sender, ProjectileState) else "areas"
            revise(self.tables[name], patches[name], sender.id, renderer.placed(sender))
        return patches

    def follow(self, feed: Feed) -> None:
        self.renderer.departed = {}
        patches = self._render(feed.actors.values(), feed.placed.values())
        actors = self.tables["actors"]
        for actor in feed.moved.values():
            record = actors.get(str(actor.id))
            if record is not None and actor.id not in feed.actors:
                revise(actors, patches["actors"], actor.id, {**record, "position": point(actor.x, actor.y)})
        self.patch = {name: patch for name, patch in patches.items() if patch}
        self.bare = b""
        news = self.news(feed, (), 0)
        self.update = encode(self._head() | self.with_departed(news)) if self.patch or news else None

    def _head(self) -> Json:
        return {"type": "update", "time": seconds(self.renderer.state.time), **self.patch}

    def encoded_patch(self) -> bytes:
        self.bare = self.bare or encode(self._head())
        return self.bare

    def with_departed(self, fields: Json) -> Json:
        return {**fields, "departed": self.renderer.departed} if self.renderer.departed else fields

    def news(self, feed: Feed, controls: Collection[int], first_cue: int) -> Json:
        """What happened, as against what now is: the calls of `on_changed`, and the cues."""
        renderer = self.renderer
        changed = self._changed(feed, controls)
        cues = [cue for time, raised in feed.cues[first_cue:] if (cue := renderer.cue(time, raised, controls))]
        return {name: items for name, items in (("changed", changed), ("cues", cues)) if items}

    def _changed(self, feed: Feed, controls: Collection[int]) -> list[object]:
        """Each list of ids is told as an edit of the one after it, and the last as an edit of the present one."""
        changed: list[object] = []
        later: dict[int, list[int]] = {}
        for notice in reversed(feed.notices):
            actor = notice.actor
            owned = actor.id in controls
            if not (notice.public or owned) or not self.renderer.may_know(actor):
                continue
            if actor.id not in later:
                present = actor.buffs if self.renderer.shows(actor) else []
                later[actor.id] = [buff.effect.id for buff in present if is_shown(buff.effect, owned)]
            then = [effect.id for effect in notice.effects if is_shown(effect, owned)]
            changed.append(actor.id if then == later[actor.id] else [actor.id, *_splice(later[actor.id], then)])
            later[actor.id] = then
        return changed[::-1]


def _splice(old: list[int], new: list[int]) -> tuple[int, int, list[int]]:
    """Where to cut into `old`, how many to take out, and what to put in, to get `new`."""
    shorter = min(len(old), len(new))
    start = next((index for index in range(shorter) if old[index] != new[index]), shorter)
    kept = next((count for count in range(shorter - start) if old[~count] != new[~count]), shorter - start)
    return start, len(old) - start - kept, new[start : len(new) - kept]
