"""What has changed since a world's clients were last told. A world has a feed only while it has clients.

`touch` and `displace` feed it. A rule that changes something visible without either must `note` it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.definitions.senders import EffectDef
from buffkit.state.records import ActorState, AreaState, BuffState, ProjectileState, Recharge, SenderState, Timed
from buffkit.state.work import RaisedCue

_MOST_ENTRIES: Final = 10_000


class Notice:
    """One call of an actor's `on_changed`. It is `public` unless only buffs that are its owner's secret changed."""

    __slots__ = ("actor", "effects", "public")

    def __init__(self, actor: ActorState, public: bool) -> None:
        self.actor = actor
        self.public = public
        self.effects: list[EffectDef] = [buff.effect for buff in actor.buffs]


class Feed:
    """`drain` empties it. It is called when the feed grows long, so that an unread one stays bounded."""

    __slots__ = ("actors", "cues", "drain", "moved", "notices", "placed", "restacked")

    def __init__(self, drain: Callable[[], None]) -> None:
        self.drain = drain
        self.actors: dict[int, ActorState] = {}
        self.moved: dict[int, ActorState] = {}
        self.placed: dict[int, SenderState] = {}
        self.cues: list[tuple[int, RaisedCue]] = []
        self.notices: list[Notice] = []
        self.restacked: dict[ActorState, bool] = {}

    def note(self, thing: Timed) -> None:
        if isinstance(thing, (ProjectileState, AreaState)):
            self.placed[thing.id] = thing
        elif isinstance(thing, SenderState):
            self.actors[thing.owner.id] = thing.owner
        elif isinstance(thing, Recharge):
            self.note(thing.cast)

    def note_restack(self, buff: BuffState) -> None:
        visible = buff.effect.visible
        if visible != "server":
            self.restacked[buff.owner] = visible == "all" or self.restacked.get(buff.owner, False)

    def end_settling(self) -> None:
        if self.restacked:
            self.notices.extend([Notice(actor, public) for actor, public in self.restacked.items()])
            self.restacked.clear()
        if self.size() > _MOST_ENTRIES:
            self.drain()

    def size(self) -> int:
        return len(self.actors) + len(self.moved) + len(self.placed) + len(self.cues) + len(self.notices)
