"""`BuffComponent`, one for each actor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.observers import Observers
from buffkit.bridge.validation import TagLike
from buffkit.handles.senders import Buff
from buffkit.state.records import ActorState

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor


class BuffComponent:
    """One actor's buffs, oldest first, including dormant ones. Iterate over it to get each `Buff`."""

    __slots__ = ("_bridge", "_manager", "_observers", "_record")

    def __init__(self, bridge: Bridge, record: ActorState, observers: Observers) -> None:
        self._bridge = bridge
        self._record = record
        self._observers = observers
        self._manager = bridge.manager

    @property
    def owner(self) -> Actor:
        """The actor that has these buffs."""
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
        title: str | None = None,
        meta: Any = None,
        tags: TagLike | Iterable[TagLike] | None = None,
        modify: Mapping[str, Mapping[str, float]] | None = None,
    ) -> Buff | None:
        """Apply an effect to this actor, as `BuffManager.commit` does."""
        return self._manager.commit(
            self.owner,
            effect,
            caster,
            level,
            stacks,
            duration=duration,
            vars=vars,
            title=title,
            meta=meta,
            tags=tags,
            modify=modify,
        )

    def remove(
        self, effect: Buff | str | int | None = None, *, tag: TagLike | None = None, reason: str = "removed"
    ) -> int:
        """Remove buffs from this actor, as `BuffManager.remove` does."""
        return self._manager.remove(self.owner, effect, tag=tag, reason=reason)

    def on_changed(self, callback: Callable[[list[int]], object]) -> Callable[[], None]:
        """Call `callback(ids)` once for each settling in which the actor's buffs changed.

        A change is a buff being added, removed or refreshed, or changing its stacks. Returns a function that
        unsubscribes.
        """
        return self._bridge.listen(self._observers.add_for_buffs, callback, "on_changed", self._record)

    def __iter__(self) -> Iterator[Buff]:
        return iter([Buff(self._bridge, buff) for buff in self._record.buffs])

    def __len__(self) -> int:
        return len(self._record.buffs)

    def __contains__(self, effect: Buff | str | int) -> bool:
        """Whether the actor has this buff, or a buff of the effect with this name or id."""
        return bool(self._manager._matching(self.owner, effect, None))

    def __repr__(self) -> str:
        return f"<BuffComponent {[buff.effect.name for buff in self._record.buffs]}>"
