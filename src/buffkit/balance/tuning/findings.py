"""`Tuning`: what a search found, as values, as JSON and as text."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from buffkit import limits
from buffkit.balance.intervals import Estimate
from buffkit.balance.output.cells import Table, amount, as_lines, bounds_in_words, share
from buffkit.balance.output.json_form import estimate_json, number
from buffkit.balance.tuning.goals import Knob, Point, Target, as_plain
from buffkit.balance.tuning.search import Search
from buffkit.balance.tuning.trials import FailedRunError, Reading, Trial


class Tuning:
    """What `tune` returns. `str(tuning)` is what the command prints."""

    def __init__(self, search: Search, check: Trial | None, failed: FailedRunError | None, partial: bool) -> None:
        trials, best = search.trials, None if failed else search.best
        self._knobs, self._targets = search.knobs, search.targets
        self._seed, self._runs, self._trials = trials.jobs[0].seed, trials.runs, len(trials.tried)
        self._partial = partial
        self._point = None if best is None else search.origin if search.unmoved else best.point
        self._interval = search.interval
        self._searched = [] if best is None else best.readings
        self._checked = [] if check is None else check.readings
        self._outcome, self._message = _conclusion(search, check, failed, partial)

    @property
    def found(self) -> bool:
        """Whether `values` meet every target, on the search's seeds and on fresh ones."""
        return self._outcome == "found"

    @property
    def values(self) -> Mapping[str, float]:
        """By field: the answer or, if none was found, the closest values tried."""
        return {knob.name: as_plain(value) for knob, value in zip(self._knobs, self._point or (), strict=False)}

    @property
    def intervals(self) -> Mapping[str, Estimate]:
        """By field: the value and its 95% interval. It is empty unless one field was tuned to one exact target."""
        if self._interval is None or self._point is None:
            return {}
        return {self._knobs[0].name: Estimate(self._point[0], *self._interval)}

    @property
    def runs(self) -> int:
        """How many runs were played in all."""
        return self._runs

    @property
    def partial(self) -> bool:
        """Whether the search was cut short."""
        return self._partial

    def as_json(self) -> dict[str, Any]:
        """What `buffkit tune --json` prints."""
        data: dict[str, Any] = {"found": self.found, "outcome": self._outcome, "message": self._message}
        data |= {"partial": self.partial, "seed": self._seed, "runs": self.runs, "trials": self._trials}
        data["values"] = dict(self.values)
        data["intervals"] = {
            name: {"low": number(each.low), "high": number(each.high)} for name, each in self.intervals.items()
        }
        data["before"] = {knob.name: number(knob.field.number) for knob in self._knobs}
        data["targets"] = [
            {"scenario": target.scenario, "figure": target.path, "min": number(target.low), "max": number(target.high)}
            | {
                name: estimate_json(readings[index].estimate) if readings else None
                for name, readings in (("search", self._searched), ("check", self._checked))
            }
            for index, target in enumerate(self._targets)
        ]
        return data

    def __str__(self) -> str:
        opening = [self._message, f"{self.runs:,} runs in {self._trials} trials, from seed {self._seed}."]
        return as_lines(opening, [self._fields_table(), self._targets_table()])

    def __repr__(self) -> str:
        return f"<Tuning: {self._outcome}, {dict(self.values)}>"

    def _fields_table(self) -> Table:
        rows = [
            [
                knob.name,
                "not set" if knob.field.number is None else _value(knob, knob.field.number),
                _value(knob, value),
                "",
            ]
            for knob, value in zip(self._knobs, self._point or (), strict=False)
        ]
        note = ""
        if self._interval is not None:
            [knob], (low, high) = self._knobs, self._interval
            digits = max(3, 2 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))) if high > low else 12
            rows[0][-1] = " to ".join(_value(knob, float(f"{end:.{digits}g}")) for end in (low, high))
            note = "The interval reaches an end of the range, and may go on beyond it." * (
                low <= knob.low or high >= knob.high
            )
        heads = ["", "now", "tuned" if self.found else "closest", "95% interval"]
        return Table("Fields", heads, rows, note=note).without_zero_columns()

    def _targets_table(self) -> Table:
        has_several = len({target.scenario for target in self._targets}) > 1
        rows = [
            [
                f"{reading.target.scenario}: " * has_several + reading.target.path,
                _wanted(reading.target),
                _figure(reading),
                _figure(self._checked[index]) if self._checked else "",
            ]
            for index, reading in enumerate(self._searched)
        ]
        note = "Close: the fresh seeds miss a target, though by no more than chance explains. More --runs would tell."
        is_close = self.found and any(not each.is_met for each in self._checked)
        heads = ["", "wanted", "in the search", "on fresh seeds"]
        return Table("Targets", heads, rows, note=note * is_close).without_zero_columns()


def _value(knob: Knob, value: float) -> str:
    return str(knob.as_written(value))


def _at(knobs: list[Knob], point: Point) -> str:
    values = (float(f"{value:.6g}") for value in point)
    return ", ".join(f"{knob.name}={_value(knob, value)}" for knob, value in zip(knobs, values, strict=True))


def _wanted(target: Target) -> str:
    low, high = (bound if math.isfinite(bound) else None for bound in (target.low, target.high))
    return bounds_in_words(low, high, target.is_share)


def _figure(reading: Reading) -> str:
    """As plain text, so that a column of zeros is kept."""
    return "".join((share if reading.target.is_share else amount)(reading.estimate))


def _mean(reading: Reading) -> str:
    return _figure(reading).partition(" ")[0]


def _conclusion(search: Search, check: Trial | None, failed: FailedRunError | None, partial: bool) -> tuple[str, str]:
    """A word for programs, and a sentence for people."""
    best, knobs, target = search.best, search.knobs, search.targets[0]
    if failed is not None:
        where = f"with {_at(knobs, failed.point)}, on seed {failed.failure.seed}"
        return "failed", f"NOT FOUND: a run failed {where}. Narrow the range, or mend this: {failed.failure.message}"
    if partial or best is None:
        rest = "before any trial was finished" if best is None else "and these are the best values so far"
        return "stopped", f"PARTIAL: the search was stopped {rest}."
    if search.unmoved is not None:
        stays = _mean(best.readings[search.targets.index(search.unmoved)])
        fields = " or ".join(knob.name for knob in knobs)
        return (
            "unmoved",
            f"NOT FOUND: {search.unmoved.path} does not move with {fields}. It is {stays} at every value tried.",
        )
    if check is not None and all(reading.confirms for reading in check.readings):
        is_same = all(value == knob.field.number for knob, value in zip(knobs, best.point, strict=True))
        return "found", "Found: no change is needed." if is_same else f"Found: {_at(knobs, best.point)}"
    if check is not None:
        return "unconfirmed", "NOT FOUND: the best values miss a target on fresh seeds. More --runs may help."
    if search.is_exhausted:
        return "exhausted", f"NOT FOUND within the limit of {limits.TUNING_TRIALS} trials. Vary fewer fields."
    if search.jump is not None:
        one, other = (_mean(trial.readings[0]) for trial in search.jump)
        where = " and ".join(dict.fromkeys(_at(knobs, trial.point) for trial in search.jump))
        return "jump", f"NOT FOUND: {target.path} jumps from {one} to {other} at {where}, skipping {_wanted(target)}."
    if search.is_single:
        span = " to ".join(_value(knobs[0], end) for end in (knobs[0].low, knobs[0].high))
        return "out of reach", (
            f"NOT FOUND: {target.path} cannot reach {_wanted(target)} with {knobs[0].name} from {span}. "
            f"The closest is {_mean(best.readings[0])}."
        )
    missed = ", ".join(dict.fromkeys(reading.target.path for reading in best.readings if not reading.is_met))
    return (
        "out of reach",
        f"NOT FOUND: no values in these ranges were found to meet every target. The closest miss {missed}.",
    )
