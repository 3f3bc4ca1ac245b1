"""`Result`: the figures of a balance run, as estimates, as JSON, and as text."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from buffkit.balance import intervals
from buffkit.balance.intervals import Estimate, Sums
from buffkit.balance.jobs import Job
from buffkit.balance.measuring import length_of, standing_figures
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant
from buffkit.content.plans import figure_names
from buffkit.definitions.library import Bounds
from buffkit.errors import BuffkitError, UnknownNameError, UsageError, unknown
from buffkit.schema.figures import FIGURES, Figure, find_figure, why_no_figure
from buffkit.storage.files import FilePath, write_atomically

Json = dict[str, Any]
_NOTHING = Sums()
# The fixed beginning of each kind of path, in the order in which they are shown.
_BRANCHES = [tuple(step for step in shape.split(".") if not step.startswith("<")) for shape in FIGURES]
_SINGLE = {(shape,) for shape in FIGURES if "." not in shape}


class SimulationError(BuffkitError):
    """A worker died, or a cluster could not be used. `result` is what was finished before that."""

    result: Result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a balance run. `result` is what was finished before that."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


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


class Result:
    """What `simulate` returns. `result["deaths.mage"]` is one figure, and `str(result)` what the command prints."""

    def __init__(self, job: Job, totals: Totals, precision: float | None, partial: bool) -> None:
        self._job = job
        self._totals = totals
        self._precision = precision
        self._partial = partial

    @property
    def runs(self) -> int:
        """Of each variant, failed ones included."""
        return self._totals.runs

    @property
    def partial(self) -> bool:
        """Whether it was cut short."""
        return self._partial

    @property
    def passed(self) -> bool:
        """Whether it is whole, no run failed, and the scenario's limits hold."""
        return not self.partial and not self._totals.failed and all(verdict.passed for verdict in self._verdicts())

    @property
    def win_rate(self) -> Mapping[str, Estimate]:
        """By team."""
        return {figure[1]: self._estimate(figure) for figure in self._figures("win_rate")}

    @property
    def variants(self) -> list[str]:
        """The names of the what-ifs."""
        return [variant.name for variant in self._job.variants[1:]]

    def __getitem__(self, figure: str) -> Estimate:
        return self._estimate(self._named(figure, 0))

    # With __getitem__ alone, Python would try to iterate over a result.
    __iter__ = None

    def difference(self, variant: str, figure: str) -> Estimate:
        """How much more a figure is in one of the `variants` than in the baseline, on the same seeds."""
        if variant not in self.variants:
            raise UnknownNameError(unknown("variant", str(variant), self.variants))
        index = 1 + self.variants.index(variant)
        return self._change(self._named(figure, index), index)

    def write_report(self, path: FilePath) -> None:
        """One HTML file that needs no network."""
        from buffkit.balance.report import render

        write_atomically(path, render(self))

    def __str__(self) -> str:
        from buffkit.balance.text import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<Result of {self.runs:,} runs of {self._job.name!r}{', partial' if self.partial else ''}>"

    def _named(self, path: str, variant: int) -> Figure:
        if not self.runs:
            raise UsageError("no run was finished, so there are no figures")
        seen = {".".join(figure): figure for index in (0, variant) for figure in self._figures(variant=index)}
        names = figure_names(self._job.variants[0].content._library, self._job.scenario)
        figure = seen.get(str(path)) or find_figure(str(path), names)
        if figure is None:
            raise UnknownNameError(why_no_figure(str(path), names))
        return figure

    def _figures(self, *branch: str, variant: int = 0) -> list[Figure]:
        """Those that begin so, in a fixed order: by kind, then as the scenario lists its actors, then by name."""
        if not self.runs:
            return []
        job = self._job
        cast = [name for actor in job.scenario.actors for name in (actor.name, actor.team)]
        rank = {name: index for index, name in enumerate(dict.fromkeys(cast))}
        standing = standing_figures(job.variants[variant].content._library.scenarios[job.name])
        found = {*standing, *self._totals.figures[variant], *self._totals.changes[variant]}

        def order(figure: Figure) -> tuple[object, ...]:
            kind = next(index for index, start in enumerate(_BRANCHES) if figure[: len(start)] == start)
            return kind, [(rank.get(step, len(rank)), step) for step in figure]

        return sorted((figure for figure in found if figure[: len(branch)] == branch), key=order)

    def _sums(self, figure: Figure, variant: int) -> Sums:
        return self._totals.figures[variant].get(figure, _NOTHING)

    def _is_rate(self, figure: Figure, variant: int = 0) -> bool:
        return figure[0].endswith("_rate") or (figure[0] == "deaths" and self._sums(figure, variant).is_yes_or_no())

    def _estimate(self, figure: Figure, variant: int = 0) -> Estimate:
        sums = self._sums(figure, variant)
        if self._is_rate(figure, variant):
            return intervals.rate_of(sums, self.runs)
        return intervals.mean_of(sums, self.runs).within(0.0, 1.0 if figure[0] == "uptime" else math.inf)

    def _change(self, figure: Figure, variant: int) -> Estimate:
        changes = self._totals.changes[variant].get(figure, _NOTHING)
        is_rate = self._is_rate(figure) and self._is_rate(figure, variant)
        return (intervals.change_of_rate if is_rate else intervals.mean_of)(changes, self.runs)

    def _rates(self) -> list[tuple[Figure, int]]:
        """What precision is about: every win rate, and every change of one."""
        variants = range(len(self._job.variants))
        return [(figure, variant) for variant in variants for figure in self._figures("win_rate", variant=variant)]

    def _likely_margin(self) -> float:
        margins = [intervals.likely_margin_of_rate(self._sums(*rate), self.runs) for rate in self._rates()]
        changes = [self._totals.changes[variant].get(figure, _NOTHING) for figure, variant in self._rates() if variant]
        return max(margins + [intervals.likely_margin_of_change(sums, self.runs) for sums in changes], default=0.0)

    def _margin(self) -> float:
        estimates = [self._estimate(*rate) for rate in self._rates()]
        estimates += [self._change(figure, variant) for figure, variant in self._rates() if variant]
        return max((estimate.margin for estimate in estimates), default=0.0 if self.runs else math.inf)

    def _verdicts(self) -> list[Verdict]:
        limits = self._job.scenario.balance.items() if self.runs else ()
        return [Verdict(figure, bounds, self._estimate(figure)) for figure, bounds in limits]

    def _of_kind(self, *kinds: str) -> list[tuple[int, Variant]]:
        variants = enumerate(self._job.variants) if self.runs else ()
        return [(index, variant) for index, variant in variants if variant.kind in kinds]

    def as_json(self) -> Json:
        """What `buffkit sim --json` prints."""
        job, totals = self._job, self._totals
        data: Json = {"scenario": job.name, "seed": job.seed, "runs": self.runs}
        data |= {"partial": self.partial, "passed": self.passed}
        if self._precision is not None:
            data["precision"] = {"wanted": self._precision, "reached": _number(self._margin())}
        data |= _tree({figure: self._estimate(figure) for figure in self._figures()})
        length = length_of(job.scenario)[0]
        data["notable"] = {
            name: {"seed": run.seed, length: _number(run.length)} for name, run in totals.notable().items()
        }
        data["limits"] = list(map(_verdict_as_json, self._verdicts()))
        data["variants"] = [self._variant_as_json(*found) for found in self._of_kind("vary", "against", "weight")]
        data["failed"] = totals.failed
        data["failures"] = [
            {"seed": failure.seed, "variant": job.variants[failure.variant].name, "message": failure.message}
            for failure in totals.failures
        ]
        return data

    def _variant_as_json(self, index: int, variant: Variant) -> Json:
        data: Json = {"name": variant.name, "kind": variant.kind}
        if variant.kind == "vary":
            data |= {"field": variant.field, "value": _strict(variant.value)}
        figures = self._figures(variant=index)
        changes = {figure: self._change(figure, index) for figure in figures}
        data |= _tree({figure: self._estimate(figure, index) for figure in figures})
        data["difference"] = _tree(changes)
        if (boost := variant.boost) is not None:
            data |= {"actors": list(boost.actors), "stat": boost.stat, "step": boost.step}
            data["per_point"] = _tree({figure: change.per(boost.step) for figure, change in changes.items()})
        return data


def _number(value: float | None) -> float | None:
    return float(f"{value:.10g}") + 0.0 if value is not None and math.isfinite(value) else None


def _strict(value: object) -> object:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _as_json(estimate: Estimate) -> Json:
    return {"mean": _number(estimate.mean), "low": _number(estimate.low), "high": _number(estimate.high)}


def _tree(estimates: dict[Figure, Estimate]) -> Json:
    """Every branch is there, even if empty, so that a reader need not ask."""
    tree: Json = {}
    for branch in _BRANCHES:
        if branch not in _SINGLE:
            _descend(tree, branch)
        elif branch in estimates:
            tree[branch[0]] = {}
    for figure, estimate in estimates.items():
        _descend(tree, figure).update(_as_json(estimate))
    return tree


def _descend(tree: Json, path: Figure) -> Json:
    for step in path:
        tree = tree.setdefault(step, {})
    return tree


def _verdict_as_json(verdict: Verdict) -> Json:
    bounds = {"min": _number(verdict.bounds.low), "max": _number(verdict.bounds.high)}
    return {"figure": ".".join(verdict.figure), **bounds, **_as_json(verdict.estimate), "passed": verdict.passed}
