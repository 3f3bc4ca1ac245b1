"""Questions about what may happen. They are answered with set rolls, so they neither spend nor reveal the real ones."""

from __future__ import annotations

from functools import lru_cache
from hashlib import blake2b
from typing import Final

# After this many, a sample's rolls repeat.
_ROLLS: Final = 61
LOWEST: Final = (0.0,)
HIGHEST: Final = (1.0 - 1e-12,)


class SetRolls:
    __slots__ = ("drawn", "rolls")

    def __init__(self, rolls: tuple[float, ...]) -> None:
        self.rolls = rolls
        self.drawn = 0

    def roll(self) -> float:
        self.drawn += 1
        return self.rolls[(self.drawn - 1) % len(self.rolls)]


@lru_cache(maxsize=4)
def spread_rolls(samples: int) -> list[tuple[float, ...]]:
    """A Latin hypercube: over the samples, each roll falls once in each of as many equal parts of 0 to 1."""
    columns: list[list[float]] = []
    for roll in range(_ROLLS):
        shuffled = sorted([(blake2b(f"{roll}/{part}".encode()).digest(), part) for part in range(samples)])
        columns.append([(part + 0.5) / samples for _, part in shuffled])
    return [tuple([column[sample] for column in columns]) for sample in range(samples)]
