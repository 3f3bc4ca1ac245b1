"""What has changed since a world's clients were last told. A world has a feed only while someone reads it.

`touch` and `displace` feed it. A rule that changes something visible without either must `note` it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.definitions.senders import EffectDef
from buffkit.state.records import ActorState, AreaState, BuffState, ProjectileState, Recharge, SenderState, Timed
from buffkit.state.work import Countdown, Event, RaisedCue

_MOST_ENTRIES: Final = 10_000


class Notice:
    """One call of an actor's `on_changed`. It is `public` unless only buffs that are its owner's secret changed."""

    __slots__ = ("actor", "effects", "public")

    def __init__(self, actor: ActorState, public: bool) -> None:
        self.actor = actor
        self.public = public
        self.effects: list[EffectDef] = [buff.effect for buff in actor.buffs]


class Feed:
    """A server's `drain` empties it. That is called when the feed grows long, so that an unread one stays bounded.

    `show` is called as the world settles, with the actors, projectiles and areas that have changed.
    """

    __slots__ = (
        "actors",
        "cues",
        "drain",
        "moved",
        "notices",
        "placed",
        "restacked",
        "show",
        "space_changed",
        "stirred",
        "teleported",
    )

    def __init__(self) -> None:
        self.drain: Callable[[], None] | None = None
        self.show: Callable[[list[object]], None] | None = None
        self.stirred: list[object] = []
        self.actors: dict[int, ActorState] = {}
        self.moved: dict[int, ActorState] = {}
        # Those of the moved that were put somewhere while they had a course.
        self.teleported: set[int] = set()
        self.placed: dict[int, SenderState] = {}
        # Hits too, for clients that are sent those.
        self.cues: list[tuple[int, RaisedCue | Event]] = []
        self.notices: list[Notice] = []
        self.restacked: dict[ActorState, bool] = {}
        self.space_changed = False

    def is_read(self) -> bool:
        return self.drain is not None or self.show is not None

    def take(self) -> Feed:
        """All that a server reads, which leaves this feed empty."""
        taken = Feed()
        taken.actors, self.actors = self.actors, taken.actors
        taken.moved, self.moved = self.moved, taken.moved
        taken.teleported, self.teleported = self.teleported, taken.teleported
        taken.placed, self.placed = self.placed, taken.placed
        taken.cues, self.cues = self.cues, taken.cues
        taken.notices, self.notices = self.notices, taken.notices
        taken.space_changed, self.space_changed = self.space_changed, False
        return taken

    def note_touched(self, actor: ActorState) -> None:
        self.actors[actor.id] = actor
        if self.show is not None:
            self.stirred.append(actor)

    def show_stirred(self) -> None:
        stirred, self.stirred = self.stirred, []
        if self.show is not None:
            self.show(stirred)

    def note(self, thing: Timed) -> None:
        if isinstance(thing, (ProjectileState, AreaState)):
            self.placed[thing.id] = thing
            if self.show is not None:
                self.stirred.append(thing)
        elif isinstance(thing, SenderState):
            self.actors[thing.owner.id] = thing.owner
        elif isinstance(thing, Recharge):
            self.note(thing.cast)
        elif isinstance(thing, Countdown) and thing.holder is not None:
            self.actors[thing.holder.id] = thing.holder

    def note_restack(self, buff: BuffState) -> None:
        visible = buff.effect.visible
        if visible != "server":
            self.restacked[buff.owner] = visible == "all" or self.restacked.get(buff.owner, False)

    def end_settling(self) -> None:
        if self.restacked:
            self.notices.extend([Notice(actor, public) for actor, public in self.restacked.items()])
            self.restacked.clear()
        if self.drain is None:
            self.take()
        elif self.size() > _MOST_ENTRIES:
            self.drain()

    def size(self) -> int:
        changed = len(self.actors) + len(self.moved) + len(self.placed) + int(self.space_changed)
        return changed + len(self.cues) + len(self.notices)
