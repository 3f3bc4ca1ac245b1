"""The timers of a world, in the one order in which they fire.

Timers that share a delay are set in the order in which they fall due, so they are chained into runs, and the heap
holds only the head of each run. A cancelled timer stays in place until it is reached or swept.
"""

from __future__ import annotations

from heapq import heapify, heappop, heappush, heapreplace
from typing import Annotated, Final

from buffkit.declared import Age, Derived, Given, Moment, Saved

# At one instant all early kinds fire before any late one; then the older sender first; then in this order.
TICK: Final = 0
HIT: Final = 1
DELAY: Final = 2
COMPLETION: Final = 3
# From here to ARRIVAL, `rules.real_time` fires them. The early ones have the age 0, and so come first at their instant.
CROSSING: Final = 4
CATCH: Final = 5
LEG: Final = 6
ARRIVAL: Final = 7
EXPIRY: Final = 8
LINGER: Final = 9
RECHARGE: Final = 10
KIND_NAMES: Final = (
    *("tick", "hit", "delay", "completion"),
    *("crossing", "catch", "leg", "arrival"),
    *("expiry", "linger", "recharge"),
)

KIND_BITS: Final = 5
KIND_MASK: Final = 31
LATE: Final = 1 << 56
_SWEEP_FLOOR: Final = 64
_NEVER: Final = 1 << 61


class Timer:
    """`subject` is `None` once it is cancelled. `streak` counts the rapid timers that led to this one."""

    __slots__ = ("next", "order", "serial", "streak", "subject", "time")

    def __init__(self, time: int, order: int, subject: object) -> None:
        self.time: Annotated[Saved[Moment], {"default": 0}] = time
        self.order: Given[int] = order
        self.subject: Given[object] = subject
        self.serial: Saved[Age] = 0
        self.streak: Saved[int] = 0
        self.next: Derived[Timer | None] = None

    def kind(self) -> int:
        return self.order & KIND_MASK

    def age(self) -> int:
        return (self.order % LATE) >> KIND_BITS

    def __lt__(self, other: Timer) -> bool:
        if self.time != other.time:
            return self.time < other.time
        if self.order != other.order:
            return self.order < other.order
        return self.serial < other.serial


def order_of(kind: int, age: int) -> int:
    return (LATE if kind >= ARRIVAL else 0) + (age << KIND_BITS) + kind


class Schedule:
    __slots__ = ("cancelled", "heads", "size", "spare", "tails")

    def __init__(self) -> None:
        self.heads: list[Timer] = []
        self.tails: dict[int, Timer] = {}
        # A chain of fired timers to use again: each new object that lives a while costs the garbage collector dear.
        self.spare: Timer | None = None
        self.size = 0
        self.cancelled = 0

    def add(self, timer: Timer, delay: int) -> None:
        self.size += 1
        tail = self.tails.get(delay)
        # The common case of `_append`, spelt out: uncompiled, the calls would double the cost of a timer.
        if tail is None or tail.next or tail.subject is None or tail.time > timer.time or tail.order >= timer.order:
            self._append(timer, timer, delay)
        else:
            tail.next = timer
            self.tails[delay] = timer

    def set(self, time: int, order: int, subject: object, delay: int) -> Timer:
        timer = self.spare
        if timer is None:
            timer = Timer(time, order, subject)
        else:
            self.spare = timer.next
            timer.next = None
            timer.time = time
            timer.order = order
            timer.subject = subject
            timer.streak = 0
        self.add(timer, delay)
        return timer

    def retire(self, first: Timer, last: Timer, count: int) -> None:
        """The first run has been fired from `first` to `last`, and nothing refers to those timers any more."""
        self._skip_to(last.next, count)
        last.next = self.spare
        self.spare = first

    def _append(self, first: Timer, last: Timer, delay: int) -> None:
        tail = self.tails.get(delay)
        # A timer that has fired or been cancelled has no subject, and one that was queued again has left its place.
        if tail is not None and tail.subject is not None and tail.next is None and tail is not last and tail < first:
            tail.next = first
        else:
            heappush(self.heads, first)
            if len(self.tails) > _SWEEP_FLOOR + 2 * len(self.heads):
                self.tails.clear()
        self.tails[delay] = last

    def second_time(self) -> int:
        """When the head of the run after the first is due."""
        heads = self.heads
        if len(heads) > 2:
            return min(heads[1].time, heads[2].time)
        return heads[1].time if len(heads) == 2 else _NEVER

    def _skip_to(self, following: Timer | None, count: int) -> None:
        """The first `count` timers of the first run have been fired, and `following` is what is left of it."""
        self.size -= count
        if following is None:
            heappop(self.heads)
        else:
            heapreplace(self.heads, following)

    def requeue(self, first: Timer, last: Timer, delay: int) -> None:
        """The first run has been fired from `first` to `last`, and those timers have been set `delay` later."""
        self._skip_to(last.next, 0)
        last.next = None
        self._append(first, last, delay)

    def cancel(self, timer: Timer | None) -> None:
        if timer is None or timer.subject is None:
            return
        timer.subject = None
        self.cancelled += 1
        if self.cancelled > _SWEEP_FLOOR and 2 * self.cancelled > self.size:
            self._sweep()

    def is_due(self, time: int, late: bool) -> bool:
        """Whether the first timer is due by `time`; at `time` itself, a late one only if `late`."""
        heads = self.heads
        while heads:
            timer = heads[0]
            if timer.time > time or (timer.time == time and not late and timer.order >= LATE):
                return False
            if timer.subject is not None:
                return True
            self.take()
            self.cancelled -= 1
        return False

    def take(self) -> Timer:
        """Remove the first timer. The caller clears its `subject` before it adds any."""
        timer = self.heads[0]
        self._skip_to(timer.next, 1)
        timer.next = None
        return timer

    def pending(self) -> list[Timer]:
        """Every timer that is still to fire, in no particular order."""
        found: list[Timer] = []
        for head in self.heads:
            timer: Timer | None = head
            while timer is not None:
                if timer.subject is not None:
                    found.append(timer)
                timer = timer.next
        return found

    def _sweep(self) -> None:
        """At no moment is a waiting timer out of reach, so an interrupt loses none."""
        heads: list[Timer] = []
        for head in self.heads:
            last: Timer | None = None
            timer: Timer | None = head
            while timer is not None:
                if timer.subject is not None:
                    if last is None:
                        heads.append(timer)
                    else:
                        last.next = timer
                    last = timer
                timer = timer.next
            if last is not None:
                last.next = None
        heapify(heads)
        self.heads = heads
        self.tails.clear()
        self.size -= self.cancelled
        self.cancelled = 0
