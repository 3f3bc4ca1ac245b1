"""Telling the host what there is to draw: things as they come and go, and hits. Worlds and replicas share it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.observers import Callbacks
from buffkit.clock import SECOND
from buffkit.dispatch.dormancy import is_active
from buffkit.handles.actor import Actor
from buffkit.handles.event_args import HitLanded
from buffkit.handles.senders import Area, Buff, Projectile, Sender
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.world.hosting import Hosting

Drawn = Actor | Buff | Projectile | Area


@dataclass(frozen=True, slots=True, kw_only=True)
class HitReport:
    """Damage or healing that has landed, as `on_hit` is given it."""

    kind: Literal["damage", "heal"]
    """Which of the two it is."""
    source: Actor
    """Who dealt it. The environment if nobody did, or if this client does not see that actor."""
    target: Actor
    """Who took it."""
    amount: float
    """The health really lost or gained."""
    absorbed: float
    """What shields took off."""
    excess: float
    """The overkill or overhealing."""
    tags: tuple[str, ...]
    """Its tags, in lower case and sorted."""
    fields: Mapping[str, Any]
    """The fields that content declares for `damage` or `heal`, such as `crit`."""
    sender: Sender | None
    """The buff, cast, projectile or area that dealt it, or `None`."""
    time: float
    """The world's time when it landed."""


def hit_of(bridge: Bridge, landed: HitLanded) -> HitReport:
    event = landed._event
    return HitReport(
        kind="heal" if event.type.family == "heal" else "damage",
        source=landed.source,
        target=landed.target,
        amount=landed.amount,
        absorbed=landed.absorbed,
        excess=landed.excess,
        tags=landed.tags,
        fields={name: bridge.wrap(value) for name, value in event.fields.items()},
        sender=landed.sender,
        time=bridge.state.time / SECOND,
    )


class Scene:
    """What the host has been told is there. It is kept only while there is a callback."""

    def __init__(self, bridge: Hosting) -> None:
        self.bridge = bridge
        self.added: Callbacks[Drawn] = Callbacks()
        self.removed: Callbacks[Drawn] = Callbacks()
        # Each actor, projectile and area that is there, and for an actor its active buffs.
        self.shown: dict[object, list[BuffState]] | None = None

    def listen(self, callbacks: Callbacks[Drawn], callback: Callable[[Drawn], object]) -> Callable[[], None]:
        if self.shown is None:
            self.shown = {thing: self._active_buffs(thing) for thing in self._everything()}
            self.attach(True)
        stop = callbacks.add(callback)

        def stop_listening() -> None:
            stop()
            if self.shown is not None and not (self.added or self.removed):
                self.shown = None
                self.attach(False)

        return stop_listening

    def attach(self, is_wanted: bool) -> None:
        """Start or stop being shown the world's changes."""
        bridge = self.bridge
        feed = bridge.state.feed or Feed()
        feed.show = self if is_wanted else None
        bridge.state.feed = feed if feed.is_read() else None
        others = [call for call in bridge.after_reload if call != self._after_reload]
        bridge.after_reload = others + [self._after_reload] * is_wanted

    def _after_reload(self) -> None:
        bridge = self.bridge
        if bridge.journal is not None and self.shown is not None:
            renewed = bridge.journal.successor
            self.shown = {renewed(thing): list(map(renewed, buffs)) for thing, buffs in self.shown.items()}
        things = [*(self.shown or ()), *self._everything()]
        if bridge.journal is not None and bridge.journal.is_resuming and bridge.state.feed is not None:
            bridge.state.feed.stirred += things
        else:
            bridge.run(lambda state: self(things))

    def _everything(self) -> list[object]:
        state = self.bridge.state
        return [state.environment, *state.actors.values(), *state.projectiles.values(), *state.areas.values()]

    def _active_buffs(self, thing: object) -> list[BuffState]:
        buffs = thing.buffs if isinstance(thing, ActorState) else []
        return [buff for buff in buffs if is_active(self.bridge.state, buff)]

    def _is_there(self, thing: object) -> bool:
        if isinstance(thing, ActorState):
            return thing.id == 0 or thing.id in self.bridge.state.present
        return isinstance(thing, SenderState) and not thing.ended

    def __call__(self, stirred: Iterable[Any]) -> None:
        bridge = self.bridge
        if bridge.journal is None:
            self._tell(stirred)
        else:
            bridge.journal.tell_watchers(bridge.state.environment, partial(self._tell, stirred))

    def _tell(self, stirred: Iterable[Any]) -> None:
        """What has gone comes first, and an actor is added before its buffs and removed after them."""
        if self.shown is None:
            return
        gone: list[object] = []
        come: list[object] = []
        for thing in sorted(set(stirred), key=lambda thing: (isinstance(thing, SenderState), thing.id)):
            before = self.shown.pop(thing, None)
            now = self._active_buffs(thing) if self._is_there(thing) else None
            if now is not None:
                self.shown[thing] = now
            if before != now:
                gone += _missing(before, now) + [thing] * (now is None)
                come += [thing] * (before is None) + _missing(now, before)
        for callbacks, things in ((self.removed, gone), (self.added, come)):
            for thing in things:
                callbacks.tell(self.bridge.state, partial(self.bridge.wrap, thing))


def _missing(buffs: list[BuffState] | None, others: list[BuffState] | None) -> list[object]:
    kept = set(others or ())
    return [buff for buff in buffs or () if buff not in kept]
