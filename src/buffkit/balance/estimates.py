"""From the totals of a balance run to its estimates: means, changes, intervals and verdicts on limits."""

from __future__ import annotations

import math
from dataclasses import dataclass

from buffkit.balance import intervals
from buffkit.balance.intervals import Estimate, Sums
from buffkit.balance.jobs import Job
from buffkit.balance.measuring import standing_figures
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant
from buffkit.content.plans import figure_names
from buffkit.definitions.library import Bounds
from buffkit.errors import UnknownNameError, UsageError
from buffkit.schema.figures import FIGURES, Figure, find_figure, why_no_figure

_NOTHING = Sums()
# The fixed beginning of each kind of path, in the order in which they are shown.
BRANCHES = [tuple(step for step in shape.split(".") if not step.startswith("<")) for shape in FIGURES]


@dataclass(frozen=True, slots=True)
class Verdict:
    """A limit is judged by the mean. It is `sure` if the whole interval agrees."""

    figure: Figure
    bounds: Bounds
    estimate: Estimate

    def allows(self, value: float) -> bool:
        low, high = self.bounds.low, self.bounds.high
        return (low is None or value >= low - 1e-9) and (high is None or value <= high + 1e-9)

    @property
    def passed(self) -> bool:
        return self.allows(self.estimate.mean)

    @property
    def sure(self) -> bool:
        low, high = self.estimate.low, self.estimate.high
        if self.passed:
            return self.allows(low) and self.allows(high)
        return not any(limit is not None and low <= limit <= high for limit in (self.bounds.low, self.bounds.high))


class Estimates:
    """A variant is given by its index in the job; 0 is the baseline."""

    def __init__(self, job: Job, totals: Totals, precision: float | None = None, partial: bool = False) -> None:
        self.job = job
        self.totals = totals
        self.precision = precision
        self.partial = partial

    @property
    def runs(self) -> int:
        return self.totals.runs

    @property
    def passed(self) -> bool:
        return not self.partial and not self.totals.failed and all(verdict.passed for verdict in self.verdicts())

    def named(self, path: str, variant: int) -> Figure:
        if not self.runs:
            raise UsageError("no run was finished, so there are no figures")
        seen = {".".join(figure): figure for index in (0, variant) for figure in self.figures(variant=index)}
        names = figure_names(self.job.variants[0].content._library, self.job.scenario)
        figure = seen.get(str(path)) or find_figure(str(path), names)
        if figure is None:
            raise UnknownNameError(why_no_figure(str(path), names))
        return figure

    def figures(self, *branch: str, variant: int = 0) -> list[Figure]:
        """Those that begin so, in a fixed order: by kind, then as the scenario lists its actors, then by name."""
        if not self.runs:
            return []
        job = self.job
        cast = [name for actor in job.scenario.actors for name in (actor.name, actor.team)]
        rank = {name: index for index, name in enumerate(dict.fromkeys(cast))}
        standing = standing_figures(job.variants[variant].content._library.scenarios[job.name])
        found = {*standing, *self.totals.figures[variant], *self.totals.changes[variant]}

        def order(figure: Figure) -> tuple[object, ...]:
            kind = next(index for index, start in enumerate(BRANCHES) if figure[: len(start)] == start)
            return kind, [(rank.get(step, len(rank)), step) for step in figure]

        return sorted((figure for figure in found if figure[: len(branch)] == branch), key=order)

    def sums(self, figure: Figure, variant: int) -> Sums:
        return self.totals.figures[variant].get(figure, _NOTHING)

    def is_rate(self, figure: Figure, variant: int = 0) -> bool:
        return figure[0].endswith("_rate") or (figure[0] == "deaths" and self.sums(figure, variant).is_yes_or_no())

    def estimate(self, figure: Figure, variant: int = 0) -> Estimate:
        sums = self.sums(figure, variant)
        if self.is_rate(figure, variant):
            return intervals.rate_of(sums, self.runs)
        return intervals.mean_of(sums, self.runs).within(0.0, 1.0 if figure[0] == "uptime" else math.inf)

    def change(self, figure: Figure, variant: int) -> Estimate:
        changes = self.totals.changes[variant].get(figure, _NOTHING)
        is_rate = self.is_rate(figure) and self.is_rate(figure, variant)
        return (intervals.change_of_rate if is_rate else intervals.mean_of)(changes, self.runs)

    def rates(self) -> list[tuple[Figure, int]]:
        """What precision is about: every win rate, and every change of one."""
        variants = range(len(self.job.variants))
        return [(figure, variant) for variant in variants for figure in self.figures("win_rate", variant=variant)]

    def likely_margin(self) -> float:
        margins = [intervals.likely_margin_of_rate(self.sums(*rate), self.runs) for rate in self.rates()]
        changes = [self.totals.changes[variant].get(figure, _NOTHING) for figure, variant in self.rates() if variant]
        return max(margins + [intervals.likely_margin_of_change(sums, self.runs) for sums in changes], default=0.0)

    def margin(self) -> float:
        estimates = [self.estimate(*rate) for rate in self.rates()]
        estimates += [self.change(figure, variant) for figure, variant in self.rates() if variant]
        return max((estimate.margin for estimate in estimates), default=0.0 if self.runs else math.inf)

    def verdicts(self) -> list[Verdict]:
        limits = self.job.scenario.balance.items() if self.runs else ()
        return [Verdict(figure, bounds, self.estimate(figure)) for figure, bounds in limits]

    def of_kind(self, *kinds: str) -> list[tuple[int, Variant]]:
        variants = enumerate(self.job.variants) if self.runs else ()
        return [(index, variant) for index, variant in variants if variant.kind in kinds]
