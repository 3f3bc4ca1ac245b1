"""Letting a long absence pass without paying its ticks one by one.

One cycle of the ticks is rehearsed. If it only moves some numbers, and no formula can tell but by comparing them, then
every cycle does the same until a comparison, a bound or a timer says otherwise. That point is found by rehearsing
later cycles, and the numbers are moved there in one step. Whatever cannot be shown to repeat is played in full.
"""

from __future__ import annotations

import math
from contextlib import suppress

from buffkit.clock import UNITS_PER_SECOND
from buffkit.content.steadiness import Steadiness, UnsteadyError
from buffkit.errors import SaveError
from buffkit.rules.drifting import PULSE_UNITS
from buffkit.snapshots.stored import Json
from buffkit.state.records import SenderState
from buffkit.state.schedule import DELAY, PULSE, TICK
from buffkit.state.set_rolls import HIGHEST, LOWEST
from buffkit.world.absence.drift import IrregularError, after_cycles, drift_between, is_same, is_stream
from buffkit.world.absence.limbo import Limbo
from buffkit.world.absence.rehearsing import Rehearsal

# In ticks of the quickest buff: how many are not worth a search, and how many are played before the first one.
_FEW = 2000
_RUN_UP = 32
# About as many ticks as can be rehearsed in the time of one search.
_COST_OF_A_SEARCH = 100
# A cycle this many times as long takes in the usual cooldowns and counters, such as "every fifth tick".
_LONGER = 60
_LEAST_CYCLES = 8


def pass_absence(limbo: Limbo, units: int, seconds: float) -> Limbo:
    """Gives the world that holds the actor at the end. Scripts are told of one frame of `seconds`."""
    end = limbo.state.time + units
    run_up = _RUN_UP
    while (periods := _periods(limbo)) and end - limbo.state.time > (_FEW + run_up) * periods[0]:
        limbo.run(run_up * periods[0])
        before = limbo.state.time
        limbo = _skip(limbo, end - before)
        # Searching must stay a small part of the work where it finds little.
        run_up = _RUN_UP if limbo.state.time - before > _FEW * periods[0] else 2 * run_up
    limbo.bridge.advance(end - limbo.state.time, seconds)
    return limbo


def _periods(limbo: Limbo) -> list[int]:
    """Of all that ticks, in units of real time, shortest first. A delay may set itself again, at any pace."""
    periods = set()
    for timer in limbo.state.schedule.pending():
        sender = timer.subject
        if timer.kind() == TICK and isinstance(sender, SenderState) and 0 < sender.rate * 1e30 > sender.period:
            periods.add(max(1, round(sender.period / sender.rate)))
        elif timer.kind() == DELAY:
            periods.add(UNITS_PER_SECOND)
        elif timer.kind() == PULSE and limbo.state.library.has_pulses:
            periods.add(PULSE_UNITS)
    return sorted(periods)


def _cycle(periods: list[int], left: int) -> int:
    """A tick that is left out of the cycle costs a search each time that it comes."""
    cycle = periods[0]
    for period in periods[1:]:
        common = math.lcm(cycle, period)
        if common // periods[0] < left // period * _COST_OF_A_SEARCH and common * _LEAST_CYCLES < left:
            cycle = common
    return cycle


def _skip(limbo: Limbo, left: int) -> Limbo:
    periods = _periods(limbo)
    if not periods or not limbo.holds_only_the_party():
        return limbo
    sections = limbo.sections()
    cycle = _cycle(periods, left)
    lengths = [cycle, cycle * _LONGER] if cycle <= _LEAST_CYCLES * periods[0] else [cycle]
    best: tuple[int, Json] = (0, sections)
    for length in lengths:
        if best[0] < _FEW * periods[0] and length * _LEAST_CYCLES < left:
            with suppress(IrregularError, UnsteadyError):
                search = _Search(limbo, sections, length)
                cycles = search.farthest(left)
                if cycles * length > best[0]:
                    best = cycles * length, search.after(cycles)
    return limbo.holding(best[1]) if best[0] else limbo


class _Search:
    def __init__(self, limbo: Limbo, sections: Json, cycle: int) -> None:
        self.limbo = limbo
        self.cycle = cycle
        first = Rehearsal(limbo, sections, cycle, [])
        self.is_random = any(map(is_stream, first.drift))
        content = limbo.home.world.content
        steadiness = Steadiness(content._library, content._extensions, first.moving, self.is_random)
        self.gauges = steadiness.gauges(first.present, first.made, first.raised)
        self.first = Rehearsal(limbo, sections, cycle, self.gauges) if self.gauges else first
        if not self.ignores_rolls(sections):
            raise IrregularError

    def after(self, cycles: int) -> Json:
        return after_cycles(self.first.before, self.first.drift, cycles)

    def farthest(self, left: int) -> int:
        """How many cycles are like the first."""
        calm = left if self.first.calm is None else min(left, self.first.calm)
        alike, unlike = 0, (calm - 1) // self.cycle - 1
        if unlike <= 0 or self.is_alike(unlike):
            return max(0, unlike)
        while unlike - alike > 1:
            # Halving the exponent first finds a near end as quickly as a far one.
            middle = max(alike + 1, math.isqrt(alike * unlike)) if unlike > 4 * alike else (alike + unlike) // 2
            alike, unlike = (middle, unlike) if self.is_alike(middle) else (alike, middle)
        return alike

    def is_alike(self, cycles: int) -> bool:
        """Whether the cycle that follows so many others is like the first."""
        first = self.first
        sections = self.after(cycles)
        try:
            later = Rehearsal(self.limbo, sections, self.cycle, self.gauges)
            is_whole = drift_between(first.before, later.before).keys() <= first.drift.keys()
            is_repeat = is_whole and later.story == first.story and is_same(later.drift, first.drift)
            return is_repeat and self.ignores_rolls(sections)
        except (IrregularError, UnsteadyError, SaveError):
            return False

    def ignores_rolls(self, sections: Json) -> bool:
        """Whether the lowest and the highest rolls come to the same, as when healing at full health."""
        drift = {path: step for path, step in self.first.drift.items() if not is_stream(path)}
        return not self.is_random or all(
            is_same(Rehearsal(self.limbo, sections, self.cycle, [], rolls).drift, drift) for rolls in (LOWEST, HIGHEST)
        )
