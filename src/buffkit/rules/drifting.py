"""Values that change by the mere passing of time: a pool that regenerates, a buff's `progress`, and what reads those.

Whoever asks for one gets it exactly. But a rule that must follow one, such as a `while` or a speed, sees it through a
lens in which it changes only at each pulse of game time. So what that rule does cannot depend on how often it looks.
"""

from __future__ import annotations

from typing import Final

from buffkit import limits
from buffkit.clock import INF, to_units
from buffkit.formula.nodes import Formula, Node
from buffkit.rules import timing
from buffkit.state.live import number_or
from buffkit.state.records import BuffState
from buffkit.state.world import Frame, WorldState

PULSE_UNITS: Final = int(to_units(limits.PULSE))

EXACT: Final = 0
# As at the latest pulse, or at its latest sudden change.
STEPPED: Final = 1
# The same, but `progress` is as half-way to the next pulse: a speed that fades then covers the true distance.
AVERAGED: Final = 2


def look_through(state: WorldState, lens: int) -> int:
    """Gives the lens to put back."""
    former, state.lens = state.lens, lens
    state.looks += 1
    return former


def stamp(state: WorldState, epoch: int) -> int:
    """For a cached value that drifts. Each of the three only rises, so the sum changes whenever one of them does."""
    return -3 - epoch - state.time - state.looks


def last_pulse(state: WorldState, changes_at: int | None) -> int:
    """For a value on the move that is being seen through a lens. Whoever is looking must look again at the next."""
    pulse = state.time - state.time % PULSE_UNITS
    soonest = pulse + PULSE_UNITS if changes_at is None else min(changes_at, pulse + PULSE_UNITS)
    if state.next_look < 0 or soonest < state.next_look:
        state.next_look = soonest
    return pulse


def followed(formula: Formula, frame: Frame, lens: int, fallback: float) -> float:
    """`number_or`, through a lens."""
    state = frame.state
    if not state.library.has_pulses:
        return number_or(formula, frame, fallback)
    former = look_through(state, lens)
    try:
        return number_or(formula, frame, fallback)
    finally:
        look_through(state, former)


class Stepped(Node):
    """A condition or a bound that rests on something that drifts."""

    def __init__(self, inner: Node) -> None:
        super().__init__(inner.result, inner.item)
        self.inner = inner

    def value(self, frame: Frame) -> object:
        former = look_through(frame.state, STEPPED)
        try:
            return self.inner.value(frame)
        finally:
            look_through(frame.state, former)


def progress(state: WorldState, buff: BuffState) -> float:
    if state.lens == EXACT or buff.rate == 0.0 or buff.expires == INF:
        return _progress_at(buff, timing.own_time(state, buff))
    pulse = last_pulse(state, None)
    begun = _progress_at(buff, buff.elapsed + float(max(0, pulse - buff.origin)) * buff.rate)
    if state.lens == STEPPED:
        return begun
    return (begun + _progress_at(buff, buff.elapsed + float(pulse + PULSE_UNITS - buff.origin) * buff.rate)) / 2


def _progress_at(buff: BuffState, own_time: float) -> float:
    length = to_units(buff.duration)
    if buff.expires == INF or not 0.0 < length < INF:
        return 0.0
    return min(1.0, max(0.0, 1.0 - (buff.expires - own_time) / length))
