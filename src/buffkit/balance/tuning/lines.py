"""Searching along a line of values, with SciPy's Brent methods: for a target, and for the ends of its interval."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import Any

from buffkit.balance.optional_imports import needing
from buffkit.balance.tuning.goals import Point
from buffkit.balance.tuning.trials import FIRST_RUNS, Trial, Trials

# How many evenly spaced values are tried first, and how many more around a peak among them.
_SCANNED = 9
_AROUND_A_PEAK = 8
# A root is taken as found within this many margins, as more trials would only chase noise.
_NEAR = 0.1
_MOST_STEPS = 60

# How far a trial is from something, with a sign for the side.
Gap = Callable[[Trial], float]


def optimize() -> Any:
    """Imported late, as SciPy is optional and slow to load."""
    with needing("tune", "tuning"):
        from scipy import optimize as module  # type: ignore[import-untyped, unused-ignore]
    return module


def gap_to(index: int, is_low: bool) -> Gap:
    """How far a trial is inside the lower or the upper end of a target's aim. It is 0 when that is near enough.

    Each trial that comes within a margin doubles what is near enough, since a rough figure may never come closer.
    """
    close: dict[Point, float] = {}

    def gap(trial: Trial) -> float:
        reading = trial.readings[index]
        inside = reading.estimate.mean - reading.aim[0] if is_low else reading.aim[1] - reading.estimate.mean
        if abs(inside) <= 1e-9 and not reading.target.is_exact:
            # The figure may rest on the limit over a stretch of values, whose nearer end is still to be found.
            return 1e-9
        if abs(inside) > reading.margin:
            return inside
        return 0.0 if abs(inside) <= close.setdefault(trial.point, _NEAR * 2 ** len(close)) * reading.margin else inside

    return gap


class Line:
    """Trials along a line, by the number that places each on it."""

    def __init__(self, trials: Trials, point_at: Callable[[float], Iterable[float]], start: float, end: float) -> None:
        self.trials = trials
        self.point_at = point_at
        self.length = end - start
        self.known: dict[float, Trial] = {}
        self.places = [start + self.length * step / (_SCANNED - 1) for step in range(_SCANNED)]

    def scan(self) -> list[Trial]:
        return self.trials.sample((self.trials.allowed(self.point_at(place)) for place in self.places), FIRST_RUNS)

    def at(self, place: float) -> Trial:
        trial = self.known[place] = self.trials.settle(self.trials.allowed(self.point_at(place)))
        return trial

    def cross(self, gap: Gap, origin: float, is_done: Callable[[], bool]) -> None:
        """Close in on each place at which `gap` changes sign, nearest to `origin` first, until `is_done`."""
        is_crossed = False
        pairs = sorted(itertools.pairwise(self.places), key=lambda pair: max(pair[0] - origin, origin - pair[1]))
        for one, other in pairs:
            if gap(self.at(one)) * gap(self.at(other)) <= 0.0:
                is_crossed = True
                self._close_in(gap, one, other)
                if is_done():
                    return
        if not is_crossed and self._climb(gap):
            self.cross(gap, origin, is_done)

    def _close_in(self, gap: Gap, one: float, other: float) -> None:
        """Try values until `gap` is 0 or is seen to jump over 0. Only a figure with no dice is worth many digits."""
        has_dice = any(each.estimate.margin for place in (one, other) for each in self.at(place).readings)
        tolerances = {"xtol": 1e-11 * self.length, "rtol": 1e-4 if has_dice else 1e-11, "maxiter": _MOST_STEPS}
        optimize().brentq(lambda place: gap(self.at(place)), one, other, disp=False, **tolerances)

    def _climb(self, gap: Gap) -> bool:
        """Where the closest place is not an end, the figure has a peak nearby. Returns whether that reaches the aim."""
        side = 1.0 if gap(self.at(self.places[0])) > 0.0 else -1.0

        def short(place: float) -> float:
            return max(0.0, side * gap(self.at(place)))

        shorts = list(map(short, self.places))
        if min(shorts) in (shorts[0], shorts[-1]):
            return False
        closest = shorts.index(min(shorts))
        bounds = self.places[closest - 1], self.places[closest + 1]
        peak = optimize().minimize_scalar(short, bounds=bounds, options={"maxiter": _AROUND_A_PEAK})
        if peak.fun == 0.0:
            self.places = sorted([*self.places, float(peak.x)])
        return bool(peak.fun == 0.0)

    def edge(self, value: float, end: float) -> float:
        """From `value` towards `end`, where the one target's figure comes to be a margin away from that target."""
        if value == end:
            return end
        side = 1.0 if end > value else -1.0
        beyond = sorted(side * (place - value) for place in {*self.known, *self.places} if side * (place - value) > 0)

        def miss(offset: float) -> float:
            return self.at(value + side * offset).miss

        # The edge is interpolated from about twice as far. Sought directly, noise would often place it too near.
        def outside(offset: float) -> float:
            return 0.0 if 1.5 <= miss(offset) <= 3.0 else miss(offset) - 2.0

        inner, outer = next((pair for pair in itertools.pairwise([0.0, *beyond]) if outside(pair[1]) >= 0.0), (0, 0))
        if outer:
            finest = 1e-3 * min(abs(value) or self.length, self.length)
            optimize().brentq(outside, inner, outer, xtol=finest, rtol=0.05, maxiter=_MOST_STEPS, disp=False)
            tried = [offset for place in self.known if 0.0 < (offset := side * (place - value)) <= outer]
            outer = min(offset for offset in tried if outside(offset) >= 0.0)
        elif beyond and miss(beyond[-1]) > 1.0:
            outer = beyond[-1]
        else:
            return end
        here, there = (self.at(value + side * offset).readings[0] for offset in (0.0, outer))
        start = here.miss if here.is_above == there.is_above else -here.miss
        edge = outer * (1.0 - start) / (there.miss - start)
        # A figure that moves in steps may not have moved yet.
        is_flat = self.at(value + side * edge).readings[0].estimate.mean == here.estimate.mean
        return value + side * (outer if is_flat else edge)
