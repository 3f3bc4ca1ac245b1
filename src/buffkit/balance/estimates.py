"""From the totals of a balance run to its estimates: means, changes, intervals and verdicts on limits."""

from __future__ import annotations

import math
from dataclasses import dataclass

from buffkit import limits
from buffkit.balance import intervals
from buffkit.balance.intervals import Estimate, Sums, is_clear
from buffkit.balance.jobs import Job
from buffkit.balance.measuring import damage_of, standing_figures
from buffkit.balance.totals import Sample, Totals
from buffkit.balance.variants import Variant
from buffkit.definitions.library import Bounds
from buffkit.errors import UsageError
from buffkit.schema.figures import FIGURES, Figure, is_share, ratio_parts
from buffkit.world.internals import library_of

# The margin wanted of each figure, as a share of the figure. Under WIN_RATES is the margin wanted of every win rate.
Precision = dict[Figure, float]
WIN_RATES: Figure = ()
_NOTHING = Sums()
_NO_PRODUCTS = [0, 0, 0]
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


@dataclass(frozen=True, slots=True)
class Weight:
    """`worth` is what a point of the stat adds to `figure`, and `relative` is that beside the best stat's."""

    figure: Figure
    worth: Estimate
    relative: Estimate


class Estimates:
    """A variant is given by its index in the job; 0 is the baseline."""

    def __init__(self, job: Job, totals: Totals, precision: Precision | None = None, partial: bool = False) -> None:
        self.job = job
        self.totals = totals
        self.precision = precision or {}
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
        return seen.get(str(path)) or self.job.find(str(path))

    def figures(self, *branch: str, variant: int = 0) -> list[Figure]:
        """Those that begin so, in a fixed order: by kind, then as the scenario lists its actors, then by name."""
        if not self.runs:
            return []
        job = self.job
        cast = [name for actor in job.scenario.actors for name in (actor.name, actor.team)]
        rank = {name: index for index, name in enumerate(dict.fromkeys(cast))}
        standing = standing_figures(library_of(job.variants[variant].content).scenarios[job.name])
        found = {
            *standing,
            *self.totals.figures[variant],
            *self.totals.changes[variant],
            *self.totals.products[variant],
        }

        def order(figure: Figure) -> tuple[object, ...]:
            kind = next(index for index, start in enumerate(BRANCHES) if figure[: len(start)] == start)
            return kind, [(rank.get(step, len(rank)), step) for step in figure]

        return sorted((figure for figure in found if figure[: len(branch)] == branch), key=order)

    def sums(self, figure: Figure, variant: int) -> Sums:
        return self.totals.figures[variant].get(figure, _NOTHING)

    def is_rate(self, figure: Figure, variant: int = 0) -> bool:
        """Whether it is 0 or 1 in every run."""
        if figure[0] == "figures":
            own = library_of(self.job.variants[variant].content).scenarios[self.job.name].figures.get(figure[1])
            return own is not None and own.is_yes_or_no
        return figure[0].endswith("_rate") or (figure[0] == "deaths" and self.sums(figure, variant).is_yes_or_no())

    def is_share(self, figure: Figure, variant: int = 0) -> bool:
        return is_share(figure) or self.is_rate(figure, variant)

    def estimate(self, figure: Figure, variant: int = 0) -> Estimate:
        if parts := ratio_parts(figure):
            products = self.totals.products[variant].get(figure, _NO_PRODUCTS)
            top, bottom = (self.sums(part, variant) for part in parts)
            estimate = intervals.ratio_of(top, bottom, products[0], self.runs)
        elif self.is_rate(figure, variant):
            return intervals.rate_of(self.sums(figure, variant), self.runs)
        else:
            estimate = intervals.mean_of(self.sums(figure, variant), self.runs)
        return estimate if figure[0] == "figures" else estimate.within(0.0, 1.0 if is_share(figure) else math.inf)

    def change(self, figure: Figure, variant: int) -> Estimate:
        changes = self.totals.changes[variant]
        if parts := ratio_parts(figure):
            tops, bottoms = ((self.sums(p, 0), self.sums(p, variant), changes.get(p, _NOTHING)) for p in parts)
            before = self.totals.products[0].get(figure, _NO_PRODUCTS)[0]
            after, new_top, new_bottom = self.totals.products[variant].get(figure, _NO_PRODUCTS)
            return intervals.change_of_ratio(tops, bottoms, (before, after, new_top, new_bottom), self.runs)
        is_rate = self.is_rate(figure) and self.is_rate(figure, variant)
        return (intervals.change_of_rate if is_rate else intervals.mean_of)(changes.get(figure, _NOTHING), self.runs)

    def is_contest(self) -> bool:
        """Whether any run ended otherwise than the others. If not, as against a dummy, damage is what matters."""
        endings = [figure for figure in self.totals.figures[0] if figure[0] in ("win_rate", "draw_rate")]
        return len(endings) > 1

    def focus(self) -> Figure:
        """The figure in question: the one asked for, or else the fight's length, or damage if that never varies."""
        length, other = self.job.ranked[0], self.job.ranked[-1]
        ranking = self.totals.rankings[0].get(length)
        is_fixed = ranking is not None and len(ranking.samples) == 1 and not self.is_contest()
        return self.job.asked or (other if is_fixed and other in self.totals.rankings[0] else length)

    def notable(self, figure: Figure, variant: int = 0) -> list[Sample]:
        """The runs in which one of the job's ranked figures was lowest, median and highest."""
        ranking = self.totals.rankings[variant].get(figure)
        return [] if ranking is None else ranking.notable()

    def weighed_by(self, variant: int) -> list[Figure]:
        """What a stat's worth is measured in, the most telling figure first."""
        boost = self.job.variants[variant].boost
        assert boost is not None
        damage = damage_of(self.job.scenario, "by_actor" if boost.whom in boost.actors else "by_team", boost.whom)
        usual = [("win_rate", boost.team), damage][:: 1 if self.is_contest() else -1]
        return list(dict.fromkeys(filter(None, [self.job.asked, *usual])))

    def weights(self) -> dict[int, Weight]:
        """By variant. A stat is compared with the others of the same actor or team."""
        worths: dict[str, dict[int, Estimate]] = {}
        for index, variant in self.of_kind("weight"):
            assert variant.boost is not None
            worth = self.change(self.weighed_by(index)[0], index).per(variant.boost.step / variant.boost.point)
            worths.setdefault(variant.boost.whom, {})[index] = worth
        weights: dict[int, Weight] = {}
        for group in worths.values():
            means = [worth.mean for worth in group.values()]
            best = max(means) if max(means) > 0 else -min(means) or 1.0
            weights |= {at: Weight(self.weighed_by(at)[0], worth, worth.per(best)) for at, worth in group.items()}
        return weights

    def rates(self) -> list[tuple[Figure, int]]:
        """Each win rate of each variant."""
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

    def relative_margin(self, figure: Figure) -> float:
        """The widest margin of the figure and of its changes, as a share of the baseline's mean."""
        if not self.runs:
            return math.inf
        variants = range(len(self.job.variants))
        estimates = [self.estimate(figure, at) for at in variants] + [self.change(figure, at) for at in variants[1:]]
        margin, size = max(estimate.margin for estimate in estimates), abs(estimates[0].mean)
        return margin / size if size else math.inf if margin else 0.0

    def wanted_margins(self) -> Precision:
        """Where nobody's win is in doubt, a margin for the win rates holds for the figure in question too."""
        if WIN_RATES in self.precision and self.runs and not self.is_contest():
            return {self.focus(): self.precision[WIN_RATES]} | self.precision
        return self.precision

    def margins(self) -> dict[Figure, tuple[float, float]]:
        """The margins wanted, each with the one reached."""
        return {
            figure: (wanted, self.relative_margin(figure) if figure else self.margin())
            for figure, wanted in self.wanted_margins().items()
        }

    def shortfall(self) -> float:
        """How many times too wide the margins still are. A figure that seems to be 0 can never be known to a share of
        itself, so it is waited for only so long."""
        shortfalls = [0.0]
        for figure, wanted in self.wanted_margins().items():
            if not figure:
                shortfalls.append(self.likely_margin() / wanted)
            elif self.runs < limits.RUNS_NEAR_ZERO or is_clear(self.estimate(figure)):
                shortfalls.append(self.relative_margin(figure) / wanted)
        return max(shortfalls)

    def verdicts(self) -> list[Verdict]:
        balance = self.job.scenario.balance.items() if self.runs else ()
        return [Verdict(figure, bounds, self.estimate(figure)) for figure, bounds in balance]

    def of_kind(self, *kinds: str) -> list[tuple[int, Variant]]:
        variants = enumerate(self.job.variants) if self.runs else ()
        return [(index, variant) for index, variant in variants if variant.kind in kinds]
