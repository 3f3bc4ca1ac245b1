"""The timers of a world, in the one order in which they fire.

Timers that share a delay are set in the order in which they fall due, so they are chained into runs, and the heap
holds only the head of each run. A cancelled timer stays in place until it is reached or swept. Timers that nothing
refers to any more are used again, as each new object that lives a while costs the garbage collector dear.
"""

from __future__ import annotations

from heapq import heapify, heappush
from typing import Annotated, Final

from buffkit.declared import Age, Derived, Given, Moment, Saved

# At one instant all early kinds fire before any late one; then the older sender first; then in this order.
TICK: Final = 0
HIT: Final = 1
DELAY: Final = 2
COMPLETION: Final = 3
# From here to ARRIVAL, `rules.real_time` fires them. The early ones have the age 0, and so come first at their instant.
PULSE: Final = 4
CROSSING: Final = 5
CATCH: Final = 6
LEG: Final = 7
ARRIVAL: Final = 8
EXPIRY: Final = 9
LINGER: Final = 10
RECHARGE: Final = 11
QUEUE: Final = 12
REOFFER: Final = 13
KIND_NAMES: Final = (
    *("tick", "hit", "delay", "completion"),
    *("pulse", "crossing", "catch", "leg", "arrival"),
    *("expiry", "linger", "recharge", "queue", "reoffer"),
)

KIND_BITS: Final = 5
KIND_MASK: Final = 31
LATE: Final = 1 << 56
# The age of a timer that comes after all others of its instant.
LAST_AGE: Final = 1 << 50
_SWEEP_FLOOR: Final = 64
_NEVER: Final = 1 << 61
# The last timer for each delay is kept at that delay modulo this prime. Delays that collide only make shorter runs.
_LANES: Final = 31
# The `serial` of a timer that its holder has let go of.
_ABANDONED: Final = -1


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
        return self.precedes(other)

    def precedes(self, other: Timer) -> bool:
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
        self.tails: list[Timer | None] = [None] * _LANES
        # A chain of timers to use again.
        self.spare: Timer | None = None
        self.size = 0
        self.cancelled = 0

    def add(self, timer: Timer, delay: int) -> None:
        self.size += 1
        self._append(timer, timer, delay)

    def set(self, time: int, order: int, subject: object, delay: int, serial: int = 0) -> Timer:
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
        timer.serial = serial
        self.size += 1
        tail = self.tails[delay % _LANES]
        # The common case of `_append`, spelt out: uncompiled, the calls would double the cost of a timer.
        if tail is None or tail.next is not None or tail.subject is None or tail.time > time or tail.order >= order:
            self._append(timer, timer, delay)
        else:
            tail.next = self.tails[delay % _LANES] = timer
        return timer

    def retire(self, first: Timer, last: Timer, count: int) -> None:
        """The first run has been fired from `first` to `last`, and nothing refers to those timers any more."""
        self.size -= count
        self._skip_to(last.next)
        last.next = self.spare
        self.spare = first

    def _append(self, first: Timer, last: Timer, delay: int) -> None:
        tail = self.tails[delay % _LANES]
        # A timer that has fired or been cancelled has no subject, and one that was queued again has left its place.
        if tail is None or tail.subject is None or tail.next is not None or tail is last or not tail.precedes(first):
            heappush(self.heads, first)
        else:
            tail.next = first
        self.tails[delay % _LANES] = last

    def second_time(self) -> int:
        """When the head of the run after the first is due."""
        heads = self.heads
        if len(heads) > 2:
            return min(heads[1].time, heads[2].time)
        return heads[1].time if len(heads) == 2 else _NEVER

    def _skip_to(self, following: Timer | None) -> None:
        """`following` is what is left of the first run. This sifts by itself, as `heapq` is slow to compare timers."""
        heads = self.heads
        count = len(heads)
        if following is None:
            count -= 1
            following = heads[0] = heads[count]
            heads.pop()
        else:
            heads[0] = following
        place = 0
        child = 1
        while child < count:
            if child + 1 < count and heads[child + 1].precedes(heads[child]):
                child += 1
            if not heads[child].precedes(following):
                return
            heads[place] = heads[child]
            heads[child] = following
            place = child
            child += child + 1

    def requeue(self, first: Timer, last: Timer, delay: int) -> None:
        """The first run has been fired from `first` to `last`, and those timers have been set `delay` later."""
        self._skip_to(last.next)
        last.next = None
        self._append(first, last, delay)

    def cancel(self, timer: Timer | None) -> None:
        if timer is None or timer.subject is None:
            return
        timer.subject = None
        self.cancelled += 1
        if self.cancelled > _SWEEP_FLOOR and 2 * self.cancelled > self.size:
            self._sweep()

    def abandon(self, timer: Timer) -> None:
        """Cancel it if it has not fired. The caller held the only reference to it, and gives that up."""
        if timer.subject is not None:
            self.cancel(timer)
        timer.serial = _ABANDONED

    def recycle(self, timer: Timer) -> None:
        """For one that has been taken and is done with."""
        if timer.serial == _ABANDONED:
            timer.next = self.spare
            self.spare = timer

    def is_due(self, time: int, late: bool) -> bool:
        """Whether the first timer is due by `time`; at `time` itself, a late one only if `late`."""
        heads = self.heads
        while heads:
            timer = heads[0]
            if timer.time >= time and (timer.time > time or (not late and timer.order >= LATE)):
                return False
            if timer.subject is not None:
                return True
            self._skip_cancelled(timer)
        return False

    def _skip_cancelled(self, first: Timer) -> None:
        following = first.next
        while following is not None and following.subject is None:
            following = following.next
        self._skip_to(following)
        timer: Timer | None = first
        while timer is not None and timer is not following:
            self.size -= 1
            self.cancelled -= 1
            skipped = timer
            timer = timer.next
            self.recycle(skipped)

    def take(self) -> Timer:
        """Remove the first timer. The caller clears its `subject` before it adds any."""
        timer = self.heads[0]
        self.size -= 1
        self._skip_to(timer.next)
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
        self.size -= self.cancelled
        self.cancelled = 0
