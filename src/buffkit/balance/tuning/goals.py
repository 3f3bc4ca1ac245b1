"""What a search is asked: the fields that it may change, and the targets that it must meet."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from buffkit.balance.field_paths import Found, find_field, with_value
from buffkit.balance.jobs import Job
from buffkit.balance.variants import spelt
from buffkit.bridge import validation
from buffkit.errors import UsageError, brief
from buffkit.schema import kinds
from buffkit.schema.common import COUNT
from buffkit.schema.figures import Figure, is_share
from buffkit.world.content import Content
from buffkit.world.internals import library_of

# A value for each field.
Point = tuple[float, ...]
# A target as the user gives it: a value, or a least and a most, one of which may be left out.
Wanted = float | tuple[float | None, float | None]
# The rules round these fields down, as they do every field of the kind COUNT.
_COUNTS = ("charges", "stacks", "limit", "take", "rounds", "level")


@dataclass(frozen=True, slots=True)
class Knob:
    """A field that may be changed. `name` is its path as the user wrote it, and a `step` of 0 allows any value."""

    name: str
    field: Found
    low: float
    high: float
    step: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def allowed(self, value: float) -> float:
        """The nearest value that the field may take."""
        value = min(max(value, self.low), self.high)
        if self.step:
            steps = min(round((value - self.low) / self.step), math.floor(self.width / self.step + 1e-9))
            value = self.low + steps * self.step
        return float(f"{value:.12g}") + 0.0

    def as_written(self, value: float) -> float | str:
        """A percentage stays a percentage."""
        if isinstance(self.field.value, str) and self.field.value.rstrip().endswith("%"):
            return f"{100 * value:.12g}%"
        return as_plain(value)


@dataclass(frozen=True, slots=True)
class Target:
    """The mean of a figure is to be from `low` to `high`, which are equal for an exact target."""

    scenario: str
    figure: Figure
    low: float
    high: float
    is_share: bool

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def path(self) -> str:
        return ".".join(self.figure)

    def aim(self, room: float) -> tuple[float, float]:
        """The bounds, each moved inward by `room`, but not past their middle or past what the figure can be."""
        room = min(room, (self.high - self.low) / 2)
        low, high = self.low + room, self.high - room
        least, most = -math.inf if self.figure[0] == "figures" else 0.0, 1.0 if self.is_share else math.inf
        # A bound that the figure can never break needs no room.
        low = self.low if self.low <= least else max(self.low, min(low, most))
        high = self.high if self.high >= most else min(self.high, max(high, least))
        return low, high


def as_plain(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def with_point(content: Content, knobs: Sequence[Knob], point: Point) -> Content:
    for knob, value in zip(knobs, point, strict=True):
        if value != knob.field.number:
            content = with_value(content, knob.field.path, knob.as_written(value))[0]
    return content


def knobs_of(content: Content, vary: Mapping[str, Sequence[float]]) -> list[Knob]:
    if not vary:
        raise UsageError("vary: name a field and its range, as in effects.burn.duration=2..8")
    knobs = [_knob(content, validation.word(name, "vary"), span) for name, span in vary.items()]
    if len({knob.field.path for knob in knobs}) < len(knobs):
        raise UsageError("vary: the same field is given twice")
    return knobs


def _knob(content: Content, name: str, span: Sequence[float]) -> Knob:
    if not isinstance(span, (tuple, list)) or len(span) not in (2, 3):
        raise UsageError(f"vary: {name} needs a range, as (low, high) or (low, high, step), not {brief(span)}")
    low, high, step = (float(validation.number(number, f"vary: {name}")) for number in [*span, 0][:3])
    field = find_field(content, name)
    _require_number(name, field)
    if not -math.inf < low < high < math.inf or (len(span) == 3 and not 0 < step <= high - low):
        raise UsageError(f"vary: {name}: a range goes from a lower number to a higher one, with any step fitting in it")
    if _is_whole(content, field) and not step:
        low, high, step = float(math.ceil(low)), float(math.floor(high)), 1.0
        if low >= high:
            raise UsageError(f"vary: {name} is a whole number, and its range must hold at least two")
    knob = Knob(name, field, low, high, step)
    # A value that the field cannot take is refused now, not half way through the search.
    for end in (low, high):
        with_point(content, [knob], (knob.allowed(end),))
    return knob


def _is_whole(content: Content, field: Found) -> bool:
    *holders, key = field.path.removesuffix(".base").split(".")
    if holders[-1] == "stats" and key in (stats := library_of(content).stats):
        return stats[key].is_integer
    is_count = key in _COUNTS and holders[-1] not in ("stats", "vars", "pools", "cost")
    return is_count or field.kind is COUNT or getattr(field.kind, "whole", False)


def _require_number(name: str, field: Found) -> None:
    kind, value = field.kind, field.value
    takes_numbers = isinstance(kind, kinds.Number) or (isinstance(kind, kinds.Expr) and kind.wants != "condition")
    if field.number is not None and not isinstance(kind, (kinds.Text, kinds.Word, kinds.Tag, kinds.Ref)):
        return
    if value is None and takes_numbers:
        return
    advice = ""
    if isinstance(value, list):
        advice = f"; name one item, as in {name}[0]"
    elif isinstance(value, dict) and value:
        advice = f"; name one of its fields, as in {name}.{next(iter(value))}"
    elif takes_numbers:
        advice = "; to tune a number in a formula, move it to a var or a stat and vary that"
    now = "not set" if value is None else brief(spelt(value))
    raise UsageError(f"vary: {name} is not a number, so it cannot be tuned: it is {now}{advice}")


def targets_of(job: Job, wanted: Mapping[str, Wanted]) -> list[Target]:
    targets = []
    for path, given in wanted.items():
        ends = given if isinstance(given, (tuple, list)) and len(given) == 2 else (given, given)
        low, high = (None if end is None else float(validation.number(end, f"target: {path}")) for end in ends)
        target = _target(job, job.find(str(path)), low, high)
        known = [end for end in (low, high) if end is not None]
        if not known or not all(map(math.isfinite, known)) or target.low > target.high:
            raise UsageError(f"target: {path} needs a number, or a range from a lower number to a higher one")
        if target.is_share and not 0 <= known[0] <= known[-1] <= 1:
            raise UsageError(f"target: {path} is a share from 0 to 1; write 50% for a percentage")
        targets.append(target)
    return targets


def limits_of(job: Job) -> list[Target]:
    return [_target(job, figure, bounds.low, bounds.high) for figure, bounds in job.scenario.balance.items()]


def _target(job: Job, figure: Figure, low: float | None, high: float | None) -> Target:
    is_yes_or_no = figure[0] == "figures" and job.scenario.figures[figure[1]].is_yes_or_no
    ends = -math.inf if low is None else low, math.inf if high is None else high
    return Target(job.name, figure, *ends, is_share(figure) or is_yes_or_no)
