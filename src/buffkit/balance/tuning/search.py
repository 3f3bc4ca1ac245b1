"""The search. SciPy chooses the values to try: Brent's method along a line, and COBYLA among several fields."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from contextlib import suppress

from buffkit.balance.tuning.goals import Point, Target
from buffkit.balance.tuning.lines import Line, gap_to, optimize
from buffkit.balance.tuning.trials import FIRST_RUNS, ON_TARGET, OutOfTrialsError, Trial, Trials

# Among several fields, the first pass needs each figure only to this share of how far the figure moves.
_ROUGH = 0.05


class _OnTargetError(Exception):
    """Stops an optimiser."""


class Search:
    """After `run`, `best` is the answer or the closest miss. The other findings are set where they apply:

    `unmoved` is a target whose figure the fields do not affect. For one field and one exact target, `interval` holds
    the values that could be the true one, and `jump` the neighbouring trials between which the figure skips the target.
    """

    def __init__(self, trials: Trials) -> None:
        # A missing extra is reported before any run.
        optimize()
        self.trials = trials
        self.knobs = trials.knobs
        self.targets = trials.targets
        self.is_single = len(self.knobs) == len(self.targets) == 1 and self.targets[0].is_exact
        middles = [(knob.low + knob.high) / 2 for knob in self.knobs]
        now = [
            middle if knob.field.number is None else knob.field.number
            for knob, middle in zip(self.knobs, middles, strict=True)
        ]
        self.origin = tuple(min(max(value, knob.low), knob.high) for knob, value in zip(self.knobs, now, strict=True))
        self.chosen: Trial | None = None
        self.is_exhausted = False
        self.unmoved: Target | None = None
        self.interval: tuple[float, float] | None = None
        self.jump: tuple[Trial, Trial] | None = None

    @property
    def best(self) -> Trial | None:
        tried = [trial for trial in self.trials.tried.values() if trial.readings]
        return self.chosen or min(tried, key=lambda trial: (not trial.is_settled, self.rank(trial)), default=None)

    def rank(self, trial: Trial) -> tuple[bool, bool, float, float]:
        """Of the trials that are on target, the least change is best. Of the others, the closest is."""
        if trial.is_met:
            is_off = trial.miss > ON_TARGET
            return False, is_off, trial.miss * is_off, self.distance(trial.point)
        # Margins differ between trials that miss by far, so they are no measure here.
        gaps = sum(reading.gap / self.spread(index) for index, reading in enumerate(trial.readings))
        return True, True, gaps, self.distance(trial.point)

    def distance(self, point: Iterable[float]) -> float:
        """The size of a change, with each field's counted as a share of its range."""
        return math.hypot(*((b - a) / knob.width for knob, a, b in zip(self.knobs, self.origin, point, strict=True)))

    def spread(self, index: int) -> float:
        """How far a target's figure has been seen to move."""
        means = [trial.first_means[index] for trial in self.trials.tried.values() if trial.first_means]
        return max(means) - min(means) or 1.0

    def has_answer(self, miss: float = math.inf) -> bool:
        best = self.best
        return best is not None and best.is_settled and best.is_met and best.miss <= miss

    def run(self) -> None:
        try:
            if not self.is_single and (now := self.trials.settle(self.origin)).is_met:
                self.chosen = now
            elif len(self.knobs) == 1:
                self.vary_one()
            else:
                self.vary_several()
        except OutOfTrialsError:
            self.is_exhausted = True
        if self.chosen is None and self.unmoved is None and self.best is not None:
            self.chosen = self.trials.settle_fully(self.best.point)

    def vary_one(self) -> None:
        [knob] = self.knobs
        line = Line(self.trials, lambda place: [place], knob.low, knob.high)
        if self.find_unmoved(line.scan()):
            return
        self.follow(line, self.origin[0])
        if self.is_single and not self.has_answer() and (jump := self.find_jump(line)):
            # A trial that was stopped early can be on the wrong side by bad luck, which looks like a jump.
            sides = {self.trials.settle_fully(trial.point).readings[0].is_above for trial in jump}
            if len(sides) == 1:
                self.trials.be_thorough()
                self.follow(line, self.origin[0])
        self.round_off()
        if self.is_single and self.chosen is not None:
            self.bound(line, self.chosen.point[0])
        elif self.is_single:
            self.jump = self.find_jump(line)

    def find_unmoved(self, scanned: list[Trial]) -> bool:
        """A figure that is the same in every first look may still move rarely, so both ends get all their runs."""
        for index, target in enumerate(self.targets):
            if len({trial.first_means[index] for trial in scanned}) > 1:
                continue
            if not self.is_single and self.trials.tried[self.origin].readings[index].is_met:
                continue
            ends = [self.trials.settle_fully(trial.point).readings[index] for trial in (scanned[0], scanned[-1])]
            if ends[0].estimate.mean == ends[1].estimate.mean:
                self.unmoved = target
                return True
        return False

    def follow(self, line: Line, origin: float) -> None:
        """The least change that meets every target is where one of them is only just met."""
        start = line.at(origin) if not self.is_single else None
        for index, target in enumerate(self.targets):
            if start is None or not start.readings[index].is_met or target.is_exact:
                is_low = start is None or start.readings[index].estimate.mean < target.high
                line.cross(gap_to(index, is_low), origin, lambda: self.has_answer(1.0))

    def bound(self, line: Line, value: float) -> None:
        """The interval holds the values at which the figure's own interval holds the target."""
        [knob] = self.knobs
        low, high = (line.edge(value, end) for end in (knob.low, knob.high))

        def on_a_step(edge: float) -> float:
            nearest = knob.allowed(edge)
            trial = self.trials.tried.get((nearest,))
            is_outside = nearest != value and trial is not None and not trial.is_met
            return knob.allowed(nearest + math.copysign(knob.step, value - nearest)) if is_outside else nearest

        self.interval = (on_a_step(low), on_a_step(high)) if knob.step else (low, high)

    def find_jump(self, line: Line) -> tuple[Trial, Trial] | None:
        pairs = itertools.pairwise(line.known[place] for place in sorted(line.known))
        jumps = [(one, other) for one, other in pairs if one.readings[0].is_above != other.readings[0].is_above]
        return min(jumps, key=lambda pair: min(map(self.rank, pair)), default=None)

    def vary_several(self) -> None:
        scanned = self.trials.sample(self.landmarks(), FIRST_RUNS)
        if self.find_unmoved(scanned):
            return
        spreads = [self.spread(index) for index in range(len(self.targets))]

        def promise(trial: Trial) -> float:
            gaps = sum(reading.gap / spread for reading, spread in zip(trial.readings, spreads, strict=True))
            return gaps + self.distance(trial.point) / 4

        noise = max(each.estimate.margin / spreads[at] for trial in scanned for at, each in enumerate(trial.readings))
        runs = FIRST_RUNS * max(1, math.ceil(min((noise / _ROUGH) ** 2, self.trials.most / 4 / FIRST_RUNS)))
        start = min(scanned, key=promise).point
        rough = self.minimise(start, lambda point: self.trials.sample([point], runs)[0], spreads, 0.2, 0.02)
        # The first pass gives the direction of the change, and a line in that direction gives its size.
        if sum(target.is_exact for target in self.targets) < 2:
            self.follow_ray(rough)
        if not self.has_answer(1.0):
            with suppress(_OnTargetError):
                self.minimise(rough, self.settle_or_stop, spreads, 0.05, 1e-5)
        if not self.has_answer():
            # Where figures move in steps, the optimiser can stall although a trial has met every target.
            self.follow_ray(min(self.trials.tried.values(), key=self.rank).point)
        self.round_off()

    def landmarks(self) -> list[Point]:
        """Each field alone and all together, at each quarter of their ranges. All low is first, and all high last."""
        shares = (0.0, 0.25, 0.5, 0.75, 1.0)
        alone = [
            [*self.origin[:at], knob.low + share * knob.width, *self.origin[at + 1 :]]
            for at, knob in enumerate(self.knobs)
            for share in shares
        ]
        corners = itertools.product(*((knob.low, knob.high) for knob in self.knobs)) if len(self.knobs) <= 4 else []
        together = [[knob.low + share * knob.width for knob in self.knobs] for share in shares]
        points = list(dict.fromkeys(map(self.trials.allowed, [*together, *alone, *corners])))
        highest = self.trials.allowed(together[-1])
        return [*(point for point in points if point != highest), highest]

    def settle_or_stop(self, point: Point) -> Trial:
        trial = self.trials.settle(point)
        if trial.is_met and trial.miss <= ON_TARGET:
            raise _OnTargetError
        return trial

    def minimise(
        self, start: Point, trial_at: Callable[[Point], Trial], spreads: list[float], stride: float, finest: float
    ) -> Point:
        """The least change that meets the aims. The optimiser sees each field as a share of its range."""

        def values(shares: Iterable[float]) -> list[float]:
            return [knob.low + share * knob.width for knob, share in zip(self.knobs, shares, strict=True)]

        def slack(shares: Iterable[float]) -> list[float]:
            readings = trial_at(self.trials.allowed(values(shares))).readings
            return [
                side * (reading.estimate.mean - bound) / spread
                for reading, spread in zip(readings, spreads, strict=True)
                for side, bound in zip((1, -1), reading.aim, strict=True)
                if math.isfinite(bound)
            ]

        found = optimize().minimize(
            lambda shares: self.distance(values(shares)) ** 2,
            [(value - knob.low) / knob.width for knob, value in zip(self.knobs, start, strict=True)],
            method="COBYLA",
            bounds=[(0.0, 1.0)] * len(start),
            constraints={"type": "ineq", "fun": slack},
            options={"rhobeg": stride, "tol": finest, "maxiter": 15 + 8 * len(start)},
        )
        return self.trials.allowed(values(found.x))

    def follow_ray(self, through: Point) -> None:
        def point_at(share: float) -> list[float]:
            return [start + share * (end - start) for start, end in zip(self.origin, through, strict=True)]

        if through != self.origin:
            self.follow(Line(self.trials, point_at, 0.0, 2.0), 0.0)

    def round_off(self) -> None:
        """Choose the answer: the best trial, with as few changed fields and as few digits as keep it as good."""
        best = self.best
        if best is None or not self.has_answer():
            return
        self.chosen = best
        worst = max(best.miss, ON_TARGET)

        def take(point: Point) -> bool:
            trial = self.trials.settle(point)
            if trial.is_met and trial.miss <= worst:
                self.chosen = trial
            return self.chosen is trial

        for at, now in enumerate(self.origin if len(self.knobs) > 1 else ()):
            take((*self.chosen.point[:at], now, *self.chosen.point[at + 1 :]))
        for at, knob in enumerate(self.knobs if len(self.knobs) > 1 else ()):
            while knob.step and abs(change := self.chosen.point[at] - self.origin[at]) > knob.step:
                back = knob.allowed(self.chosen.point[at] - math.copysign(knob.step, change))
                if not take((*self.chosen.point[:at], back, *self.chosen.point[at + 1 :])):
                    break
        # Rounding away from the present value keeps a limit that is only just met, but may overshoot, so it comes late.
        for digits, is_away in [(2, False), *itertools.product(range(3, 8), (False, True))]:
            if take(self.rounded(self.chosen.point, digits, is_away)):
                return

    def rounded(self, point: Point, digits: int, is_away: bool) -> Point:
        """A field whose part in the change is negligible is left as it is."""
        values, negligible = [], self.distance(point) * 10.0**-digits * 5
        for knob, start, value in zip(self.knobs, self.origin, point, strict=True):
            if abs(value - start) <= negligible * knob.width:
                values.append(start)
                continue
            size = min(abs(value) or math.inf, math.inf if self.is_single else abs(value - start), knob.width)
            unit = 10.0 ** (math.floor(math.log10(size)) + 1 - digits)
            rounding: Callable[[float], int] = round if not is_away else math.ceil if value > start else math.floor
            values.append(knob.allowed(unit * rounding(value / unit)))
        return tuple(values)
