"""What is kept of any number of runs. It does not grow with them, and two of it merge exactly."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from buffkit import limits
from buffkit.balance.intervals import Sums, counted
from buffkit.balance.measuring import Run
from buffkit.schema.figures import Figure

Table = dict[Figure, Sums]


@dataclass(frozen=True, slots=True)
class Failure:
    variant: int
    seed: int
    message: str


@dataclass(frozen=True, slots=True)
class Example:
    length: float
    seed: int


def _coarse(value: float) -> float:
    """Three digits are enough to draw, and keep the number of distinct values bounded."""
    return float(f"{value:.3g}")


class Totals:
    """`figures` and `changes` have a table for each variant; the first is the baseline, from which changes are taken.

    The distributions and examples are of the baseline, and of runs that did not fail.
    """

    def __init__(self, variants: int) -> None:
        self.runs = 0
        self.figures: list[Table] = [defaultdict(Sums) for _ in range(variants)]
        self.changes: list[Table] = [defaultdict(Sums) for _ in range(variants)]
        self.failed = 0
        self.failures: list[Failure] = []
        self.lengths: dict[tuple[str, ...], Counter[float]] = defaultdict(Counter)
        self.damage: dict[str, Counter[float]] = defaultdict(Counter)
        self.examples: dict[float, Example] = {}
        self.extremes: list[Example] = []

    def add(self, runs: list[Run], length: Figure) -> None:
        """The runs of one seed, one for each variant."""
        self.runs += 1
        values = [{figure: counted(value) for figure, value in run._figures.items()} for run in runs]
        for variant, run in enumerate(runs):
            for figure, units in values[variant].items():
                self.figures[variant][figure].add(units)
            for figure in values[variant].keys() | values[0].keys() if variant else ():
                self.changes[variant][figure].add(values[variant].get(figure, 0) - values[0].get(figure, 0))
            if run.failure is not None:
                self.note_failures(1, [Failure(variant, run.seed, run.failure)])
        baseline = runs[0]
        if baseline.failure is None:
            example = Example(baseline._figures.get(length, 0.0), baseline.seed)
            self.lengths[baseline.winners][_coarse(example.length)] += 1
            self.examples.setdefault(_coarse(example.length), example)
            self.note_extremes([example])
            for figure, value in baseline._figures.items():
                if figure[:2] == ("damage", "by_actor"):
                    self.damage[figure[2]][_coarse(value)] += 1

    def note_failures(self, count: int, failures: list[Failure]) -> None:
        self.failed += count
        self.failures += failures[: limits.FAILURES_LISTED - len(self.failures)]

    def note_extremes(self, examples: list[Example]) -> None:
        known = self.extremes + examples
        if known:
            self.extremes = [choose(known, key=lambda example: example.length) for choose in (min, max)]

    def merge(self, later: Totals) -> None:
        """Take in the runs that come straight after these."""
        self.runs += later.runs
        for ours, theirs in zip(self.figures + self.changes, later.figures + later.changes, strict=True):
            for figure, sums in theirs.items():
                ours[figure].merge(sums)
        self.note_failures(later.failed, later.failures)
        for winners, counts in later.lengths.items():
            self.lengths[winners].update(counts)
        for actor, counts in later.damage.items():
            self.damage[actor].update(counts)
        for length, example in later.examples.items():
            self.examples.setdefault(length, example)
        self.note_extremes(later.extremes)

    def notable(self) -> dict[str, Example]:
        if not self.extremes:
            return {}
        median = self.examples[quantile(sum(self.lengths.values(), Counter()), 0.5)]
        return {"shortest": self.extremes[0], "median": median, "longest": self.extremes[1]}


def quantile(counts: Counter[float], share: float) -> float:
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            break
    return value
