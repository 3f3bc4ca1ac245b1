"""`World.random`."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from typing import Any, TypeVar

from buffkit.bridge import calls, validation
from buffkit.bridge.bridge import Bridge
from buffkit.errors import UsageError, brief
from buffkit.rules.host_calls import do_nothing
from buffkit.state.streams import draw_from

T = TypeVar("T")
# A draw has this many different values.
_WIDEST = 2**53


class RandomStream:
    """A world's random numbers for the host. Drawing from it changes no roll of the content's."""

    __slots__ = ("_bridge",)

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (getattr(self._bridge, "world", None), "random")

    def _draw(self, count: int) -> list[float]:
        bridge = self._bridge.noting(calls.DRAW, None, count)
        # Not in the rule: even a call that a question puts off must give its numbers.
        drawn = [draw_from(bridge.state, bridge.state.environment, "host:random") for _ in range(count)]
        if not bridge.depth:
            bridge.run(do_nothing)
        return drawn

    def random(self) -> float:
        """A number that is at least 0 and below 1."""
        return self._draw(1)[0]

    def randint(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        if not (validation.is_whole(low) and validation.is_whole(high) and 0 <= high - low < _WIDEST):
            raise UsageError(
                f"randint needs two whole numbers, in order and under 2**53 apart, but got {brief((low, high))}"
            )
        return int(low) + _below(self.random(), int(high) - int(low) + 1)

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        if not isinstance(items, Sequence) or not items:
            raise UsageError(f"choice needs a list with something in it, but got {brief(items)}")
        return items[_below(self.random(), len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put a list in a random order, in place."""
        if not isinstance(items, MutableSequence):
            raise UsageError(f"shuffle needs a list, but got {brief(items)}")
        for last, drawn in enumerate(self._draw(max(0, len(items) - 1)), 1):
            other = _below(drawn, last + 1)
            items[last], items[other] = items[other], items[last]


def _below(drawn: float, count: int) -> int:
    return int(drawn * _WIDEST) * count // _WIDEST
