"""Trying values. Every trial is played on the same seeds, and for only as many runs as it takes to place it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from buffkit import limits
from buffkit.balance.estimates import Estimates
from buffkit.balance.intervals import Estimate
from buffkit.balance.jobs import Job, seed_of
from buffkit.balance.totals import Failure, Totals
from buffkit.balance.tuning.goals import Knob, Point, Target, with_point
from buffkit.balance.venue import Progress
from buffkit.balance.workers import Engine, uninterrupted

FIRST_RUNS = 50
_GROWTH = 4
# A trial stops early when a figure is this many of its own margins from a target: chance will not close that gap.
_FAR = 2.0
# A limit is aimed at from this many margins inside, so that other seeds keep to it too.
_ROOM = 1.5
# A trial that is within this many margins of every aim is on target.
ON_TARGET = 0.25
# Two estimates of one mean differ by more than this many margins less than once in a thousand times.
_BY_CHANCE = 2.5
# A figure that no dice affect has no margin. It meets an exact target to within this share of the target.
_TOLERANCE = 1e-4
_ROUNDING = 1e-9


class OutOfTrialsError(Exception):
    pass


class FailedRunError(Exception):
    def __init__(self, point: Point, failure: Failure) -> None:
        self.point = point
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Reading:
    """One target's figure in one trial. `below` and `above` are its margins as they would be after all of its runs."""

    target: Target
    estimate: Estimate
    below: float
    above: float

    @property
    def is_above(self) -> bool:
        return self.estimate.mean > self.target.high

    @property
    def margin(self) -> float:
        """On the side of the target, as a rate's interval is uneven."""
        return self.below if self.is_above else self.above

    @property
    def aim(self) -> tuple[float, float]:
        return self.target.aim(_ROOM * max(self.below, self.above))

    @property
    def gap(self) -> float:
        """How far the mean is from the aim."""
        low, high = self.aim
        return max(0.0, low - self.estimate.mean - _ROUNDING, self.estimate.mean - high - _ROUNDING)

    @property
    def miss(self) -> float:
        """The gap, in margins."""
        return self.gap / max(self.margin, _ROUNDING)

    @property
    def is_met(self) -> bool:
        """A limit is judged by the mean, as `sim` judges it. An exact target must be within the interval."""
        if self.target.is_exact:
            return self.miss <= 1.0
        return self.target.low - _ROUNDING <= self.estimate.mean <= self.target.high + _ROUNDING

    @property
    def confirms(self) -> bool:
        """For the check on fresh seeds: whether the target is met, or missed by no more than chance explains."""
        return self.is_met or (self.miss <= _BY_CHANCE)


class Trial:
    """The runs at one point, for each scenario that has a target."""

    def __init__(self, point: Point, jobs: Iterable[Job]) -> None:
        self.point = point
        self.estimates = {job.name: Estimates(job, Totals(1)) for job in jobs}
        self.readings: list[Reading] = []
        # Each figure's mean after the first few runs. Those are the same runs in every trial.
        self.first_means: list[float] = []
        # Whether it has had all the runs that it needs.
        self.is_settled = False

    @property
    def miss(self) -> float:
        return max(reading.miss for reading in self.readings)

    @property
    def is_met(self) -> bool:
        return all(reading.is_met for reading in self.readings)


class Trials:
    """`most` is the most runs of one scenario in one trial. A trial stops sooner if its figures are known to
    `enough` of their targets."""

    def __init__(self, jobs: list[Job], knobs: list[Knob], targets: list[Target], most: int, enough: float) -> None:
        self.jobs = jobs
        self.knobs = knobs
        self.targets = targets
        self.most = most
        self.enough = enough
        self.least = FIRST_RUNS
        self.tried: dict[Point, Trial] = {}
        self.runs = 0
        self.engine = Engine()
        self.show: Progress = lambda doing, done, total: None

    def allowed(self, values: Iterable[float]) -> Point:
        return tuple(knob.allowed(float(value)) for knob, value in zip(self.knobs, values, strict=True))

    def sample(self, points: Iterable[Point], runs: int) -> list[Trial]:
        """Trials with at least this many runs. They are played together, to keep many workers busy."""
        trials = [self._trial(point) for point in dict.fromkeys(points)]
        for count in (FIRST_RUNS, runs):
            self._play([(trial, name, min(count, self.most)) for trial in trials for name in trial.estimates])
        return trials

    def settle(self, point: Point) -> Trial:
        """A trial with enough runs to tell on which side of each target it is."""
        [trial] = self.sample([point], self.least)
        self._grow(trial, may_be_far=True)
        return trial

    def settle_fully(self, point: Point) -> Trial:
        [trial] = self.sample([point], FIRST_RUNS)
        self._grow(trial, may_be_far=False)
        return trial

    def be_thorough(self) -> None:
        """From now on, no trial is placed by its first few runs."""
        self.least = FIRST_RUNS * _GROWTH**2

    def check(self, point: Point) -> Trial:
        """A trial on seeds that the search has not seen."""
        trial = Trial(point, (replace(job, seed=seed_of(job.seed, -1)) for job in self._jobs_at(point)))
        self._play([(trial, name, min(FIRST_RUNS, self.most)) for name in trial.estimates])
        self._grow(trial, may_be_far=False)
        return trial

    def _jobs_at(self, point: Point) -> list[Job]:
        baseline = self.jobs[0].variants[0]
        variant = replace(baseline, content=with_point(baseline.content, self.knobs, point))
        return [replace(job, variants=[variant]) for job in self.jobs]

    def _trial(self, point: Point) -> Trial:
        if point not in self.tried:
            if len(self.tried) >= limits.TUNING_TRIALS:
                raise OutOfTrialsError
            self.tried[point] = Trial(point, self._jobs_at(point))
        return self.tried[point]

    def _grow(self, trial: Trial, may_be_far: bool) -> None:
        while True:
            unsure = [each.target.scenario for each in trial.readings if self._needs_runs(trial, each, may_be_far)]
            if not unsure:
                trial.is_settled = True
                return
            self._play([(trial, name, self._next_count(trial.estimates[name].runs)) for name in dict.fromkeys(unsure)])

    def _next_count(self, runs: int) -> int:
        return self.most if runs * _GROWTH * 1.5 > self.most else runs * _GROWTH

    def _needs_runs(self, trial: Trial, reading: Reading, may_be_far: bool) -> bool:
        estimate, target = reading.estimate, reading.target
        runs = trial.estimates[target.scenario].runs
        if runs >= self.most or (runs > FIRST_RUNS and estimate.margin <= self.enough * _size(target)):
            return False
        low, high = (estimate.mean + _FAR * (end - estimate.mean) for end in (estimate.low, estimate.high))
        return not may_be_far or any(low <= bound <= high for bound in (target.low, target.high, *reading.aim))

    def _play(self, wishes: Sequence[tuple[Trial, str, int]]) -> None:
        """Bring each of these scenarios of these trials up to a number of runs."""
        owners = {id(trial.estimates[name].job): trial for trial, name, _ in wishes}
        work = [(trial.estimates[name].job, range(trial.estimates[name].runs, runs)) for trial, name, runs in wishes]
        done, total = 0, sum(len(runs) for _, runs in work)
        for job, (batch, _) in self.engine.play(work):
            trial = owners[id(job)]
            with uninterrupted():
                trial.estimates[job.name].totals.merge(batch)
                self.runs += batch.runs
                self._read(trial)
            if batch.failures and all(target.figure != ("failure_rate",) for target in self.targets):
                raise FailedRunError(trial.point, batch.failures[0])
            done += batch.runs
            doing = f"Trial {len(self.tried)}" if self.tried.get(trial.point) is trial else "Checking"
            self.show(f"{doing} at {', '.join(f'{value:.5g}' for value in trial.point)}", done, total)

    def _read(self, trial: Trial) -> None:
        if any(estimates.runs < min(FIRST_RUNS, self.most) for estimates in trial.estimates.values()):
            return
        trial.readings = [self._reading(target, trial.estimates[target.scenario]) for target in self.targets]
        trial.first_means = trial.first_means or [reading.estimate.mean for reading in trial.readings]

    def _reading(self, target: Target, estimates: Estimates) -> Reading:
        estimate = estimates.estimate(target.figure)
        shrinking = math.sqrt(estimates.runs / self.most)
        least = _TOLERANCE * (_size(target) or 1.0) if target.is_exact else 0.0
        below, above = (
            max(margin * shrinking, min(margin, self.enough * _size(target)), least)
            for margin in (estimate.mean - estimate.low, estimate.high - estimate.mean)
        )
        return Reading(target, estimate, below, above)


def _size(target: Target) -> float:
    return max(abs(bound) for bound in (target.low, target.high) if math.isfinite(bound))
