"""The arithmetic of a pool that regenerates. Its level is a straight line in time, so it needs no ticks."""

from __future__ import annotations

import math
from typing import Final

from buffkit.clock import SECOND
from buffkit.definitions.numbers import rounded
from buffkit.formula.values import FORGIVEN
from buffkit.state.records import Flow, PoolState

# In units. What takes longer than this never happens.
_LONGEST: Final = 2e18


def _unbounded(held: PoolState, flow: Flow, time: int) -> float:
    return held.stored + flow.part + flow.rate * (float(time - flow.since) / SECOND)


def level(held: PoolState, flow: Flow, time: int) -> float:
    """Before rounding."""
    amount = _unbounded(held, flow, time)
    return min(amount, flow.limit) if flow.rate > 0.0 else max(amount, flow.limit) if flow.rate < 0.0 else amount


def shown(held: PoolState, flow: Flow, time: int) -> float:
    if time == flow.since:
        return held.stored
    amount = level(held, flow, time)
    return amount if amount == flow.limit else rounded(held.pool.rounding, amount)


def overflow(held: PoolState, flow: Flow, time: int) -> float:
    """What it would have gained, had it not been full."""
    return max(0.0, _unbounded(held, flow, time) - flow.limit) if flow.rate > 0.0 else 0.0


def _has_reached(held: PoolState, flow: Flow, time: int, goal: float) -> bool:
    amount = shown(held, flow, time)
    return amount >= goal - FORGIVEN if flow.rate > 0.0 else amount <= goal + FORGIVEN


def time_of(held: PoolState, flow: Flow, goal: float) -> int | None:
    """When it first shows `goal`, or has passed it; `None` if it never does."""
    if flow.rate == 0.0 or _has_reached(held, flow, flow.since, goal):
        return flow.since if flow.rate != 0.0 else None
    units = (goal - held.stored - flow.part) / flow.rate * SECOND
    if not units < _LONGEST:
        return None
    # The straight line gives the answer, but for the pool's rounding and that of floats.
    late = flow.since + max(1, math.ceil(units - 0.01))
    step = 1
    while not _has_reached(held, flow, late, goal):
        if level(held, flow, late) == flow.limit or step > _LONGEST:
            return None
        late += step
        step += step
    early = flow.since if held.pool.rounding or step > 1 else late - 1
    while late - early > 1:
        middle = (early + late) >> 1
        if _has_reached(held, flow, middle, goal):
            late = middle
        else:
            early = middle
    return late
