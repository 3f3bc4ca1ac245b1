"""Stats, pools, curves and lookups."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final

from buffkit.clock import INF
from buffkit.definitions.base import Definition, Values, fixed, refuse_endless
from buffkit.formula.nodes import Constant, Formula, Node, NumberNode, Scope
from buffkit.formula.values import round_down, round_nearest, round_up

ROUNDINGS: Final = (None, "down", "up", "nearest")
# A modifier's fields, in the order in which a number takes them.
OPERATIONS: Final = ("add", "increase", "multiply", "add_last", "override")
_DOWN: Final = 1
_UP: Final = 2


def rounded(rounding: int, number: float) -> float:
    if rounding == 0:
        return number
    if rounding == _DOWN:
        return round_down(number)
    return round_up(number) if rounding == _UP else round_nearest(number)


class Rounded(NumberNode):
    def __init__(self, rounding: int, operand: Node) -> None:
        super().__init__()
        self.rounding = rounding
        self.operand = operand

    def number(self, scope: Scope) -> float:
        return rounded(self.rounding, self.operand.number(scope))


def _rounding(values: Values) -> int:
    """The bounds of an integer are also moved inward to whole numbers, as it may come to rest on one."""
    if not values["integer"]:
        return ROUNDINGS.index(values["round"])
    for field, inward in (("min", _UP), ("max", _DOWN)):
        bound: Formula | None = values[field]
        if bound is not None:
            bound.amount = rounded(inward, bound.amount)
            bound.node = Constant(bound.amount) if bound.fixed else Rounded(inward, bound.node)
    return ROUNDINGS.index(values["round"] or "down")


def combine(base: float, added: float, increase: float, factor: float, added_last: float) -> float:
    return (base + added) * (1.0 + increase if increase > -1.0 else 0.0) * factor + added_last


class Terms:
    """The modifiers of one number, gathered for the formula of stats. The last override that is taken wins."""

    def __init__(self) -> None:
        self.added = 0.0
        self.increase = 0.0
        self.factor = 1.0
        self.added_last = 0.0
        self.override: float | None = None

    def take(self, operation: str, amount: float) -> None:
        if operation == "add":
            self.added += amount
        elif operation == "increase":
            self.increase += amount
        elif operation == "multiply":
            self.factor *= amount
        elif operation == "add_last":
            self.added_last += amount
        else:
            self.override = amount

    def as_list(self) -> list[object]:
        return [self.added, self.increase, self.factor, self.added_last, self.override]

    def take_list(self, items: list[object]) -> None:
        """Take what `as_list` gave."""
        for index, item in enumerate(items[: len(OPERATIONS)]):
            if isinstance(item, float):
                self.take(OPERATIONS[index], item)

    def applied_to(self, base: float) -> float:
        if self.override is not None:
            return self.override
        # No time at all is meant where an endless one is multiplied by 0.
        if abs(base) == INF and (self.factor == 0.0 or self.increase <= -1.0):
            return self.added_last
        return combine(base, self.added, self.increase, self.factor, self.added_last)


class Impact:
    """What one kind of change can reach: these `stats` of its actor, by slot, or any live value if it `is_wide`."""

    def __init__(self, stats: list[int], is_wide: bool) -> None:
        self.stats = stats
        self.is_wide = is_wide
        self.is_felt = is_wide or bool(stats)


WIDE: Final = Impact([], True)


class StatDef(Definition):
    def __init__(self, name: str, slot: int) -> None:
        super().__init__("stat", name)
        self.slot = slot
        self.base = fixed(0.0)
        # It may change as time passes: see `rules.drifting`.
        self.drifts = False
        self.low: Formula | None = None
        self.high: Formula | None = None
        self.rounding = 0
        self.is_integer = False
        self.visible = "all"

    def fill(self, values: Values) -> None:
        super().fill(values)
        self.base = values["base"]
        self.low = values["min"]
        self.high = values["max"]
        self.is_integer = values["integer"]
        self.rounding = _rounding(values)
        self.visible = values["visible"]


class PoolDef(Definition):
    def __init__(self, name: str, slot: int) -> None:
        super().__init__("pool", name)
        self.slot = slot
        self.is_health = name == "health"
        self.impact = WIDE
        self.low = fixed(0.0)
        self.high = fixed(0.0)
        # If its maximum drifts, `high` moves by pulses, and this is the same formula with no steps.
        self.exact_high: Formula | None = None
        self.start: Formula | None = None
        self.regen: Formula | None = None
        self.resize = "clamp"
        self.rounding = 0
        self.is_integer = False
        self.visible = "all"

    def fill(self, values: Values) -> None:
        super().fill(values)
        self.low = values["min"]
        self.high = values["max"]
        self.start = values["start"]
        self.regen = values["regen"]
        refuse_endless(values, "regen")
        self.resize = values["resize"]
        self.is_integer = values["integer"]
        self.rounding = _rounding(values)
        self.visible = values["visible"]


class Curve(Definition):
    def __init__(self, name: str) -> None:
        super().__init__("curve", name)
        self.xs: list[float] = []
        self.ys: list[float] = []

    def at(self, x: float) -> float:
        after = bisect_right(self.xs, x)
        if after == 0:
            return self.ys[0]
        if after == len(self.xs):
            return self.ys[-1]
        x0 = self.xs[after - 1]
        y0 = self.ys[after - 1]
        return y0 + (self.ys[after] - y0) * (x - x0) / (self.xs[after] - x0)


class Lookup(Definition):
    """`answers` takes each whole series of keys, numbers and lower-case strings, to what it ends in."""

    def __init__(self, name: str) -> None:
        super().__init__("lookup", name)
        self.default: object = None
        self.answers: dict[tuple[object, ...], object] = {}
