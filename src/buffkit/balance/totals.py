"""What is kept of any number of runs. It does not grow with the runs, and two sets of totals merge exactly."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from buffkit import limits
from buffkit.balance.intervals import Sums, counted
from buffkit.balance.measuring import Run
from buffkit.schema.figures import Figure, ratio_parts

SumsByFigure = dict[Figure, Sums]
_MOST_RANKED = 2_000


@dataclass(frozen=True, slots=True)
class Failure:
    variant: int
    seed: int
    message: str


@dataclass(frozen=True, slots=True)
class Example:
    length: float
    seed: int


# A figure's value in one run, and that run.
Sample = tuple[float, Example]


def _coarse(value: float, digits: int = 3) -> float:
    """Three digits are enough to draw, and keep the number of distinct values bounded."""
    return float(f"{value:.{digits}g}")


class Ranking:
    """Finds the runs in which a figure was lowest, median and highest.

    It keeps one run for each distinct value, and tells values apart by fewer digits once there are too many.
    """

    def __init__(self) -> None:
        self.digits = 12
        self.counts: Counter[float] = Counter()
        self.samples: dict[float, Sample] = {}
        self.extremes: list[Sample] = []

    def add(self, sample: Sample, count: int = 1) -> None:
        key = _coarse(sample[0], self.digits)
        self.counts[key] += count
        self.samples.setdefault(key, sample)
        self.stretch(sample)

    def stretch(self, sample: Sample) -> None:
        if not self.extremes:
            self.extremes = [sample, sample]
        elif sample[0] < self.extremes[0][0]:
            self.extremes[0] = sample
        elif sample[0] > self.extremes[1][0]:
            self.extremes[1] = sample

    def merge(self, later: Ranking) -> None:
        for sample in later.extremes:
            self.stretch(sample)
        self._add_all(later.samples, later.counts)
        while len(self.samples) > _MOST_RANKED and self.digits > 1:
            samples, counts = self.samples, self.counts
            self.samples, self.counts, self.digits = {}, Counter(), self.digits - 1
            self._add_all(samples, counts)

    def _add_all(self, samples: dict[float, Sample], counts: Counter[float]) -> None:
        for key, sample in samples.items():
            self.add(sample, counts[key])

    def notable(self) -> list[Sample]:
        """The lowest, the median and the highest; none if every run failed."""
        if not self.extremes:
            return []
        return [self.extremes[0], self.samples[quantile(self.counts, 0.5)], self.extremes[1]]


class Totals:
    """Each list has an entry for each variant. The first is the baseline, from which changes are taken.

    A ratio of two figures has no sums of its own. Its `products` are the sums of numerator times denominator: both
    from the variant, then the denominator from the baseline, then the numerator from the baseline.
    The rankings, and the baseline's distributions of `lengths` and `damage`, leave out runs that failed.
    """

    def __init__(self, variants: int) -> None:
        self.runs = 0
        self.figures: list[SumsByFigure] = [defaultdict(Sums) for _ in range(variants)]
        self.changes: list[SumsByFigure] = [defaultdict(Sums) for _ in range(variants)]
        self.products: list[dict[Figure, list[int]]] = [{} for _ in range(variants)]
        self.rankings: list[dict[Figure, Ranking]] = [defaultdict(Ranking) for _ in range(variants)]
        self.failed = 0
        self.failures: list[Failure] = []
        self.lengths: dict[tuple[str, ...], Counter[float]] = defaultdict(Counter)
        self.damage: dict[str, Counter[float]] = defaultdict(Counter)

    def add(self, runs: list[Run], ranked: Sequence[Figure]) -> None:
        """The runs of one seed, one for each variant. The first of the `ranked` figures is the fight's length."""
        self.runs += 1
        base: dict[Figure, int] = {}
        base_ratios: dict[Figure, tuple[Figure, Figure]] = {}
        for variant, run in enumerate(runs):
            values, ratios = self._add_figures(variant, run)
            if not variant:
                base, base_ratios = values, ratios
            for figure in values.keys() | base.keys() if variant else ():
                self.changes[variant][figure].add(values.get(figure, 0) - base.get(figure, 0))
            for figure, (top, bottom) in (ratios | base_ratios).items():
                products = self.products[variant].setdefault(figure, [0, 0, 0])
                products[0] += values.get(top, 0) * values.get(bottom, 0)
                if variant:
                    products[1] += values.get(top, 0) * base.get(bottom, 0)
                    products[2] += base.get(top, 0) * values.get(bottom, 0)
            if run.failure is not None:
                self.note_failures(1, [Failure(variant, run.seed, run.failure)])
                continue
            example = Example(run._figures.get(ranked[0], 0.0), run.seed)
            for figure in ranked:
                self.rankings[variant][figure].add((run._figures.get(figure, 0.0), example))
            if not variant:
                self.lengths[run.winners][_coarse(example.length)] += 1
                for figure, value in run._figures.items():
                    if figure[0] == "damage" and figure[1] == "by_actor":
                        self.damage[figure[2]][_coarse(value)] += 1

    def _add_figures(self, variant: int, run: Run) -> tuple[dict[Figure, int], dict[Figure, tuple[Figure, Figure]]]:
        """Returns the run's figures in whole units, and the parts of its ratios."""
        values, ratios, sums = {}, {}, self.figures[variant]
        for figure, value in run._figures.items():
            if parts := ratio_parts(figure):
                ratios[figure] = parts
            else:
                units = values[figure] = counted(value)
                sums[figure].add(units)
        return values, ratios

    def note_failures(self, count: int, failures: list[Failure]) -> None:
        self.failed += count
        self.failures += failures[: limits.FAILURES_LISTED - len(self.failures)]

    def merge(self, later: Totals) -> None:
        """Take in the runs that come straight after these."""
        self.runs += later.runs
        for ours, theirs in zip(self.figures + self.changes, later.figures + later.changes, strict=True):
            for figure, sums in theirs.items():
                ours[figure].merge(sums)
        for variant, rankings in enumerate(later.rankings):
            for figure, ranking in rankings.items():
                self.rankings[variant][figure].merge(ranking)
            known = self.products[variant]
            for figure, products in later.products[variant].items():
                known[figure] = [a + b for a, b in zip(known.get(figure, (0, 0, 0)), products, strict=True)]
        self.note_failures(later.failed, later.failures)
        for winners, counts in later.lengths.items():
            self.lengths[winners].update(counts)
        for actor, counts in later.damage.items():
            self.damage[actor].update(counts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "rankings" not in state:
            # Pickled by version 0.1, which had no ratios, and ranked only the baseline's length.
            ranking, counts = Ranking(), sum(state["lengths"].values(), Counter[float]())
            for example in state.pop("extremes"):
                ranking.stretch((example.length, example))
            for length, example in state.pop("examples").items():
                ranking.add((example.length, example), counts[length])
            state = vars(Totals(len(state["figures"]))) | state
            state["rankings"][0] |= {("fight_length",): ranking, ("rounds",): ranking}
        vars(self).update(state)


def quantile(counts: Counter[float], share: float) -> float:
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            break
    return value
