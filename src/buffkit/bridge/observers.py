"""Callbacks of the host's that are told things, and those that watch one actor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from buffkit.bridge.bridge import Bridge
from buffkit.dispatch.running import run_callback
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState

T = TypeVar("T")


class Callbacks(Generic[T]):
    """One that is stopped while others are being told is told no more; one that is added waits for the next time."""

    __slots__ = ("_added",)

    def __init__(self) -> None:
        self._added: dict[object, Callable[[T], object]] = {}

    def add(self, callback: Callable[[T], object]) -> Callable[[], None]:
        key = object()
        self._added[key] = callback

        def stop() -> None:
            self._added.pop(key, None)

        return stop

    def tell(self, state: WorldState, make_news: Callable[[], T]) -> None:
        for key, callback in list(self._added.items()):
            if key in self._added:
                run_callback(state, callback, make_news())

    def __bool__(self) -> bool:
        return bool(self._added)


class _Watch:
    def __init__(self, read: Callable[[], float], callback: Callable[[float, float], object]) -> None:
        self.read = read
        self.callback = callback
        self.last = read()

    def __call__(self, _: None) -> None:
        old, self.last = self.last, self.read()
        if old != self.last:
            self.callback(old, self.last)


class Observers:
    __slots__ = ("_bridge", "_of_numbers", "_record", "of_buffs")

    def __init__(self, bridge: Bridge, record: ActorState) -> None:
        self._bridge = bridge
        self._record = record
        self.of_buffs: Callbacks[list[int]] = Callbacks()
        self._of_numbers: Callbacks[None] = Callbacks()

    def add_for_number(
        self, read: Callable[[], float], callback: Callable[[float, float], object]
    ) -> Callable[[], None]:
        stop = self._of_numbers.add(_Watch(read, callback))
        self._record.observed = True
        return stop

    def add_for_buffs(self, callback: Callable[[list[int]], object]) -> Callable[[], None]:
        self._record.observed = True
        return self.of_buffs.add(callback)

    def settled(self) -> None:
        record = self._record
        if record.buffs_changed:
            record.buffs_changed = False
            self.of_buffs.tell(self._bridge.state, lambda: [buff.effect.id for buff in record.buffs])
        self._of_numbers.tell(self._bridge.state, lambda: None)
        record.observed = bool(self.of_buffs or self._of_numbers)
