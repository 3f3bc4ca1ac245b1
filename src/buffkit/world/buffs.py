"""`BuffManager`, one for each world, and `BuffComponent`, one for each actor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from buffkit.definitions.senders import SenderDef
from buffkit.rules.applying import apply
from buffkit.rules.ending import end
from buffkit.state.records import ActorState, BuffState
from buffkit.state.work import Application
from buffkit.world import checking
from buffkit.world.bridge import Bridge
from buffkit.world.checking import TagLike
from buffkit.world.observers import Observers
from buffkit.world.senders import Buff

if TYPE_CHECKING:
    from buffkit.world.actor import Actor


def given_vars(bridge: Bridge, definition: SenderDef, values: Mapping[str, Any] | None) -> dict[str, object]:
    given = checking.entries(values, f"var of {definition.name}", definition.var_slots)
    return {name: bridge.unwrap(value, name) for name, value in given.items()}


class BuffManager:
    """Commits, finds and removes the buffs of a world's actors. An effect is named by its name or its integer id."""

    __slots__ = ("_bridge",)

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge

    def commit(
        self,
        owner: Actor,
        effect: str | int,
        caster: Actor | None = None,
        level: int = 1,
        stacks: int = 1,
        *,
        duration: float | None = None,
        vars: Mapping[str, Any] | None = None,
    ) -> Buff | None:
        """Apply an effect at once. Returns the buff (on a merge, the old one), or `None` if refused or instant."""
        bridge = self._bridge
        definition = checking.effect(bridge.state.library, effect)
        application = Application(
            definition,
            bridge.actor_record(owner, "owner"),
            bridge.source_record(caster, "caster"),
            checking.level(level),
            checking.number(stacks, "stacks", 0),
        )
        if duration is not None:
            application.duration = checking.number(duration, "duration", 0, endless=True)
        if vars is not None:
            application.given = given_vars(bridge, definition, vars)
        if bridge.recorder is not None:
            amounts = (application.level, application.stacks)
            options = {"duration": application.duration, "vars": application.given}
            bridge.noting(None, "buffs.commit", owner, definition.name, caster, *amounts, **options)
        buff = None
        with bridge:
            buff = apply(bridge.state, application)
        return None if buff is None else Buff(bridge, buff)

    def query(self, owner: Actor, effect: str | int | None = None, *, tag: TagLike | None = None) -> list[Buff]:
        """An actor's buffs, oldest first: all, or those of one effect, or those that have a tag."""
        return [Buff(self._bridge, buff) for buff in self._matching(owner, effect, tag)]

    def remove(
        self,
        owner: Actor,
        effect: Buff | str | int | None = None,
        *,
        tag: TagLike | None = None,
        reason: str = "removed",
    ) -> int:
        """Remove one buff, or all of an effect, or all that have a tag, newest first. Returns how many."""
        if effect is None and tag is None:
            checking.effect(self._bridge.state.library, effect)
        reason = checking.word(reason, "reason")
        doomed = self._matching(owner, effect, tag)
        if not doomed:
            return 0
        effect = effect if effect is None or isinstance(effect, Buff) else doomed[0].effect.name
        tag = None if tag is None else checking.tag(tag)
        removed = 0
        with self._bridge.noting(None, "buffs.remove", owner, effect, tag=tag, reason=reason):
            for buff in reversed(doomed):
                removed += not buff.ended
                end(self._bridge.state, buff, reason)
        return removed

    def _matching(self, owner: Actor, effect: Buff | str | int | None, tag: TagLike | None) -> list[BuffState]:
        actor = self._bridge.actor_record(owner, "owner")
        found = actor.buffs
        if isinstance(effect, Buff):
            buff: BuffState = self._bridge.record(effect)
            found = [buff] if buff.owner is actor and not buff.ended else []
        elif effect is not None:
            definition = checking.effect(self._bridge.state.library, effect)
            found = [buff for buff in found if buff.effect is definition]
        folded = None if tag is None else checking.tag(tag)
        return [buff for buff in found if folded is None or folded in buff.effect.tags]


class BuffComponent:
    """One actor's buffs, oldest first, dormant ones included."""

    __slots__ = ("_bridge", "_manager", "_observers", "_record")

    def __init__(self, bridge: Bridge, record: ActorState, observers: Observers) -> None:
        self._bridge = bridge
        self._record = record
        self._observers = observers
        self._manager = BuffManager(bridge)

    @property
    def owner(self) -> Actor:
        return self._bridge.actor(self._record)

    @property
    def ids(self) -> list[int]:
        """The effect id of each buff."""
        return [buff.effect.id for buff in self._record.buffs]

    def add(
        self,
        effect: str | int,
        caster: Actor | None = None,
        level: int = 1,
        stacks: int = 1,
        *,
        duration: float | None = None,
        vars: Mapping[str, Any] | None = None,
    ) -> Buff | None:
        """As `BuffManager.commit`."""
        return self._manager.commit(self.owner, effect, caster, level, stacks, duration=duration, vars=vars)

    def remove(
        self, effect: Buff | str | int | None = None, *, tag: TagLike | None = None, reason: str = "removed"
    ) -> int:
        """As `BuffManager.remove`."""
        return self._manager.remove(self.owner, effect, tag=tag, reason=reason)

    def on_changed(self, callback: Callable[[list[int]], object]) -> Callable[[], None]:
        """Get `ids` once for each settling in which a buff came, went, restacked or was refreshed."""
        return self._bridge.listen(self._observers.add_for_buffs, callback, "on_changed", self._record)

    def __iter__(self) -> Iterator[Buff]:
        return iter([Buff(self._bridge, buff) for buff in self._record.buffs])

    def __len__(self) -> int:
        return len(self._record.buffs)

    def __contains__(self, effect: Buff | str | int) -> bool:
        return bool(self._manager._matching(self.owner, effect, None))

    def __repr__(self) -> str:
        return f"<BuffComponent {[buff.effect.name for buff in self._record.buffs]}>"
