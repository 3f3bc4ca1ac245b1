"""Means and their 95% intervals, from sums that are exact, and so the same in whatever order they are added."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

# Values are counted in billionths, as whole numbers.
UNIT = 10**9
_Z = 1.959963984540054
_T = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004)
_LARGEST = 1e100


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean and its 95% interval. A single run gives no interval, except for a rate."""

    mean: float
    """The mean over the runs."""
    low: float
    """The lower end of the 95% interval."""
    high: float
    """The upper end of the 95% interval."""

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def within(self, low: float, high: float) -> Estimate:
        """The same estimate, with its interval cut to these bounds."""
        return Estimate(self.mean, max(low, self.low), min(high, self.high))

    def per(self, step: float) -> Estimate:
        """The same estimate, divided by `step`."""
        low, high = sorted((self.low / step, self.high / step))
        return Estimate(self.mean / step, low, high)


def is_clear(estimate: Estimate) -> bool:
    """Whether the interval leaves out 0."""
    return estimate.low > 0 or estimate.high < 0


def counted(value: float) -> int:
    return round((value if -_LARGEST < value < _LARGEST else math.copysign(_LARGEST, value)) * UNIT)


class Sums:
    """Of one figure and of its square, over runs. A run that adds nothing counts as 0."""

    __slots__ = ("squares", "total")

    def __init__(self, total: int = 0, squares: int = 0) -> None:
        self.total = total
        self.squares = squares

    def add(self, units: int) -> None:
        self.total += units
        self.squares += units * units

    def merge(self, other: Sums) -> None:
        self.total += other.total
        self.squares += other.squares

    def is_yes_or_no(self) -> bool:
        """For a count: whether it was never above 1."""
        return self.squares == self.total * UNIT

    def __reduce__(self) -> tuple[object, ...]:
        return Sums, (self.total, self.squares)


def student(freedom: int) -> float:
    """The 97.5% point of Student's t. Past the table, the series of Abramowitz and Stegun 26.7.5 is right to 1e-4."""
    if freedom <= len(_T):
        return _T[freedom - 1]
    z, square = _Z, _Z * _Z
    terms = (
        (square + 1) / 4,
        ((5 * square + 16) * square + 3) / 96,
        (((3 * square + 19) * square + 17) * square - 15) / 384,
        ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160,
    )
    return z * (1 + math.fsum(term / freedom**power for power, term in enumerate(terms, 1)))


def mean_of(sums: Sums, runs: int) -> Estimate:
    mean = sums.total / (runs * UNIT)
    if runs < 2:
        return Estimate(mean, -math.inf, math.inf)
    variance = (runs * sums.squares - sums.total**2) / (runs * (runs - 1) * UNIT**2)
    margin = student(runs - 1) * math.sqrt(variance / runs)
    return Estimate(mean, mean - margin, mean + margin)


def _wilson(share: float, runs: int) -> Estimate:
    pull = _Z * _Z / runs
    centre = (share + pull / 2) / (1 + pull)
    margin = _Z * math.sqrt(share * (1 - share) / runs + pull / (4 * runs)) / (1 + pull)
    return Estimate(share, centre - margin if share > 0 else 0.0, centre + margin if share < 1 else 1.0)


def rate_of(sums: Sums, runs: int) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    return _wilson(sums.total / (runs * UNIT), runs)


def change_of_rate(changes: Sums, runs: int) -> Estimate:
    """Bonett and Price's interval for paired outcomes, each of which changed by -1, 0 or 1.

    It counts one more change each way, so that seeing none in a few runs is not taken for proof that there is none.
    """
    net = changes.total / UNIT
    centre = net / (runs + 2)
    changed = (changes.squares / UNIT**2 + 2) / (runs + 2)
    margin = _Z * math.sqrt((changed - centre * centre) / (runs + 2))
    mean = net / runs
    return Estimate(mean, min(mean, centre - margin), max(mean, centre + margin)).within(-1.0, 1.0)


# Stopping as soon as an interval looks narrow would favour streaks, whose intervals are both narrow and wrong. So these
# two give the margin for the least favourable truth that the runs so far still allow.


def likely_margin_of_rate(sums: Sums, runs: int) -> float:
    seen = rate_of(sums, runs)
    return _wilson(min(max(0.5, seen.low), seen.high), runs).margin


def likely_margin_of_change(changes: Sums, runs: int) -> float:
    changed = _wilson(changes.squares / (runs * UNIT**2), runs).high
    return max(_Z * math.sqrt(changed / runs), change_of_rate(changes, runs).margin)


def ratio_of(top: Sums, bottom: Sums, products: int, runs: int) -> Estimate:
    """One total divided by another, by the delta method. `products` is the sum of top times bottom, run by run."""
    if not bottom.total:
        return Estimate(0.0, 0.0, 0.0)
    ratio = Fraction(top.total, bottom.total)
    return _around(ratio, _residuals(top, bottom, products) / bottom.total**2, runs)


def change_of_ratio(
    tops: tuple[Sums, Sums, Sums], bottoms: tuple[Sums, Sums, Sums], products: tuple[int, int, int, int], runs: int
) -> Estimate:
    """The same for a paired change.

    `tops` and `bottoms` are the sums before, after, and of the change. `products` are those of top and bottom: before
    and before, after and after, after and before, and before and after.
    """
    (top, new_top, _), (bottom, new_bottom, _) = tops, bottoms
    if not bottom.total:
        return ratio_of(new_top, new_bottom, products[1], runs)
    if not new_bottom.total:
        return ratio_of(top, bottom, products[0], runs).per(-1.0)
    old, new = Fraction(top.total, bottom.total), Fraction(new_top.total, new_bottom.total)
    of_tops, of_bottoms = (Fraction(a.squares + b.squares - change.squares, 2) for a, b, change in (tops, bottoms))
    shared = of_tops - old * products[2] - new * products[3] + old * new * of_bottoms
    variance = _residuals(top, bottom, products[0]) / bottom.total**2
    variance += _residuals(new_top, new_bottom, products[1]) / new_bottom.total**2
    return _around(new - old, variance - 2 * shared / (bottom.total * new_bottom.total), runs)


def _residuals(top: Sums, bottom: Sums, products: int) -> Fraction:
    ratio = Fraction(top.total, bottom.total)
    return top.squares - 2 * ratio * products + ratio * ratio * bottom.squares


def _around(mean: Fraction, variance: Fraction, runs: int) -> Estimate:
    margin = student(runs - 1) * math.sqrt(max(0.0, float(variance)) * runs / (runs - 1)) if runs > 1 else math.inf
    return Estimate(float(mean), float(mean) - margin, float(mean) + margin)
