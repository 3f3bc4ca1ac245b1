"""What a subscriber to `roll` is given."""

from __future__ import annotations

from dataclasses import dataclass

from buffkit.handles.actor import Actor


@dataclass(frozen=True, slots=True, kw_only=True)
class DiceRoll:
    """A `roll` in a formula, with the sum or product that it is part of."""

    source: Actor
    """The caster of the sender whose formula it is."""
    dice: tuple[tuple[int, int], ...]
    """The sides and the face of each die."""
    total: float
    """The value of the whole sum."""
    text: str
    """The sum with its dice, such as `d20 (14) + 5`."""
