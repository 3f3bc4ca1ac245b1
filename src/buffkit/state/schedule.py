"""The timers of a world, in the one order in which they fire.

Timers that share a delay are set in the order in which they fall due, so they are chained into runs, and the heap
holds only the head of each run. A cancelled timer stays in place until it is reached or swept.
"""

from __future__ import annotations

from heapq import heapify, heappop, heappush, heapreplace
from typing import Final

# At one instant all early kinds fire before any late one; then the older sender first; then in this order.
TICK: Final = 0
HIT: Final = 1
DELAY: Final = 2
COMPLETION: Final = 3
EXPIRY: Final = 4
LINGER: Final = 5
RECHARGE: Final = 6

_KIND_BITS: Final = 3
_KIND_MASK: Final = 7
LATE: Final = 1 << 56
_SWEEP_FLOOR: Final = 64


class Timer:
    """`subject` is `None` once it is cancelled. `streak` counts the hasty timers that led to this one."""

    __slots__ = ("next", "order", "serial", "streak", "subject", "time")

    def __init__(self, time: int, order: int, subject: object) -> None:
        self.time = time
        self.order = order
        self.subject = subject
        self.serial = 0
        self.streak = 0
        self.next: Timer | None = None

    def kind(self) -> int:
        return self.order & _KIND_MASK

    def age(self) -> int:
        return (self.order % LATE) >> _KIND_BITS

    def __lt__(self, other: Timer) -> bool:
        if self.time != other.time:
            return self.time < other.time
        if self.order != other.order:
            return self.order < other.order
        return self.serial < other.serial


def order_of(kind: int, age: int) -> int:
    return (LATE if kind >= EXPIRY else 0) + (age << _KIND_BITS) + kind


class Schedule:
    __slots__ = ("cancelled", "heads", "size", "tails")

    def __init__(self) -> None:
        self.heads: list[Timer] = []
        self.tails: dict[int, Timer] = {}
        self.size = 0
        self.cancelled = 0

    def add(self, timer: Timer, delay: int) -> None:
        self.size += 1
        tail = self.tails.get(delay)
        if tail is not None and tail.subject is not None and tail < timer:
            tail.next = timer
        else:
            heappush(self.heads, timer)
            if len(self.tails) > _SWEEP_FLOOR + 2 * len(self.heads):
                self.tails.clear()
        self.tails[delay] = timer

    def cancel(self, timer: Timer | None) -> None:
        if timer is None or timer.subject is None:
            return
        timer.subject = None
        self.cancelled += 1
        if self.cancelled > _SWEEP_FLOOR and 2 * self.cancelled > self.size:
            self._sweep()

    def take(self, time: int, late: bool) -> Timer | None:
        """Remove the first timer due by `time`; at `time` itself, late ones only if `late`.

        The caller clears its `subject` before it adds any timer.
        """
        heads = self.heads
        while heads:
            timer = heads[0]
            if timer.time > time or (timer.time == time and not late and timer.order >= LATE):
                return None
            following = timer.next
            if following is None:
                heappop(heads)
            else:
                timer.next = None
                heapreplace(heads, following)
            self.size -= 1
            if timer.subject is not None:
                return timer
            self.cancelled -= 1
        return None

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
        runs = list(self.heads)
        self.heads.clear()
        self.tails.clear()
        for head in runs:
            last: Timer | None = None
            timer: Timer | None = head
            while timer is not None:
                following = timer.next
                timer.next = None
                if timer.subject is not None:
                    if last is None:
                        self.heads.append(timer)
                    else:
                        last.next = timer
                    last = timer
                timer = following
        heapify(self.heads)
        self.size -= self.cancelled
        self.cancelled = 0
