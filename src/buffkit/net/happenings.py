"""What happened between two messages, as against what now is: changes of buffs, cues, hits and teleports."""

from __future__ import annotations

from collections.abc import Callable, Collection

from buffkit.net.rendering import Renderer, is_shown
from buffkit.net.wire import Json
from buffkit.state.feed import Feed, Notice
from buffkit.state.records import ActorState, BuffState
from buffkit.state.work import Event, RaisedCue
from buffkit.state.world import WorldState


def secretly_concerned(state: WorldState, feed: Feed) -> set[int]:
    """The actors whose controllers hear something else from this feed than everyone else does."""
    found = {
        notice.actor.id
        for notice in feed.notices
        if not notice.public or any(effect.visible == "owner" for effect in notice.effects)
    }
    values: list[object] = []
    for _, signal in feed.cues:
        values += [signal.sender, *(signal.fields if isinstance(signal, Event) else signal.values).values()]
        if isinstance(signal, Event) and state.library.pools["health"].visible == "owner":
            found.add(subject_of(signal).id)
    while values:
        value = values.pop()
        if isinstance(value, list):
            values += value
        elif isinstance(value, BuffState) and value.effect.visible == "owner":
            found.add(value.owner.id)
    return found


def subject_of(signal: RaisedCue | Event) -> ActorState:
    """The actor that a cue or hit is about: its target if that is an actor, and otherwise its source."""
    return signal.target if isinstance(signal.target, ActorState) else signal.source


class Happenings:
    """Those that one view may hear of. A signal is a cue or a hit, with its place in the feed and its time."""

    def __init__(self) -> None:
        self.notices: list[Notice] = []
        self.teleported: set[int] = set()
        self.signals: list[tuple[int, tuple[int, RaisedCue | Event]]] = []

    def __bool__(self) -> bool:
        return bool(self.notices or self.signals or self.teleported)

    def render(
        self,
        renderer: Renderer,
        controls: Collection[int],
        since: int,
        with_hits: bool,
        hears_cue_at: Callable[[ActorState, float, float], bool],
    ) -> Json:
        cues, hits = [], []
        for index, (time, signal) in self.signals:
            if index < since:
                continue
            if isinstance(signal, Event):
                hits += [renderer.hit(time, signal, controls)] if with_hits else []
            elif not isinstance(signal.target, list) or hears_cue_at(signal.source, *signal.target):
                cues.append(renderer.cue(time, signal, controls))
        news = {"changed": self._changed(renderer, controls), "cues": cues, "hits": list(filter(None, hits))}
        return {name: items for name, items in (*news.items(), ("teleported", sorted(self.teleported))) if items}

    def _changed(self, renderer: Renderer, controls: Collection[int]) -> list[object]:
        """Each list of ids is told as an edit of the one after it, and the last as an edit of the present one."""
        changed: list[object] = []
        later: dict[int, list[int]] = {}
        for notice in reversed(self.notices):
            actor = notice.actor
            owned = actor.id in controls
            if not (notice.public or owned):
                continue
            if actor.id not in later:
                present = actor.buffs if renderer.shows(actor) else []
                later[actor.id] = [buff.effect.id for buff in present if is_shown(buff.effect.visible, owned)]
            then = [effect.id for effect in notice.effects if is_shown(effect.visible, owned)]
            changed.append(actor.id if then == later[actor.id] else [actor.id, *_splice(later[actor.id], then)])
            later[actor.id] = then
        return changed[::-1]


def _splice(old: list[int], new: list[int]) -> tuple[int, int, list[int]]:
    """Where to cut into `old`, how many to take out, and what to put in, to get `new`."""
    shorter = min(len(old), len(new))
    start = next((index for index in range(shorter) if old[index] != new[index]), shorter)
    kept = next((count for count in range(shorter - start) if old[~count] != new[~count]), shorter - start)
    return start, len(old) - start - kept, new[start : len(new) - kept]
