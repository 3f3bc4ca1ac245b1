"""Formula functions on numbers, lists and chance."""

from __future__ import annotations

import math
from typing import Final, cast

from buffkit import portable_math
from buffkit.actions.calls import ITEM, Functions, PureCall
from buffkit.actions.dice import Dice, Throw, share
from buffkit.definitions.numbers import Curve, Lookup
from buffkit.errors import HandlerError
from buffkit.formula.nodes import ANY, LIST, NUMBER, TRUTH, Extreme, Node, Remainder, TruthNode
from buffkit.formula.values import (
    as_list,
    as_number,
    check_count,
    defined,
    finite,
    mismatch,
    round_down,
    round_nearest,
    round_up,
)
from buffkit.state.streams import draw
from buffkit.state.world import Frame
from buffkit.tags import fold

FUNCTIONS: Final[Functions] = Functions()
_RANDOM: Final = "randomness"


def _numbers(value: object) -> list[float]:
    items = as_list(value)
    if not items:
        raise HandlerError("an empty list has no minimum or maximum")
    return [defined(as_number(item)) for item in items]


def _least_item(arguments: list[object]) -> object:
    return min(_numbers(arguments[0]))


def _greatest_item(arguments: list[object]) -> object:
    return max(_numbers(arguments[0]))


@FUNCTIONS.node("min(x, ...)", NUMBER, "The least of several numbers, or of one list.", is_pure=True)
def _min(arguments: list[Node]) -> Node:
    return Extreme(False, arguments) if len(arguments) > 1 else PureCall(_least_item, arguments, NUMBER, ANY)


@FUNCTIONS.node("max(x, ...)", NUMBER, "The greatest of several numbers, or of one list.", is_pure=True)
def _max(arguments: list[Node]) -> Node:
    return Extreme(True, arguments) if len(arguments) > 1 else PureCall(_greatest_item, arguments, NUMBER, ANY)


@FUNCTIONS.pure("abs(x)", NUMBER, "`x` without its sign.")
def _abs(arguments: list[object]) -> object:
    return abs(as_number(arguments[0]))


@FUNCTIONS.pure("sqrt(x)", NUMBER, "The square root.")
def _sqrt(arguments: list[object]) -> object:
    number = as_number(arguments[0])
    if number < 0.0:
        raise mismatch("a number that is at least 0", number)
    return math.sqrt(number)


@FUNCTIONS.pure("exp(x)", NUMBER, "e to the power of `x`.")
def _exp(arguments: list[object]) -> object:
    return portable_math.exponential(defined(as_number(arguments[0])))


@FUNCTIONS.pure("log(x)", NUMBER, "The natural logarithm.")
def _log(arguments: list[object]) -> object:
    number = as_number(arguments[0])
    if not number > 0.0:
        raise mismatch("a number above 0", number)
    return portable_math.logarithm(number)


@FUNCTIONS.pure("sum(list)", NUMBER, "The sum of a list of numbers; 0 for an empty one.")
def _sum(arguments: list[object]) -> object:
    return portable_math.total([as_number(item) for item in as_list(arguments[0])])


@FUNCTIONS.node("mod(a, b)", NUMBER, "The remainder, with the sign of `b`.", is_pure=True)
def _mod(arguments: list[Node]) -> Node:
    return Remainder(arguments[0], arguments[1])


@FUNCTIONS.node("clamp(x, low, high)", NUMBER, "`x`, held between two bounds.", is_pure=True)
def _clamp(arguments: list[Node]) -> Node:
    return Extreme(False, [Extreme(True, arguments[:2]), arguments[2]])


@FUNCTIONS.pure("floor(x)", NUMBER, "Rounds down, tolerating an error of 1e-9, so `floor(100 * 1.15)` is 115.")
def _floor(arguments: list[object]) -> object:
    return round_down(as_number(arguments[0]))


@FUNCTIONS.pure("ceil(x)", NUMBER, "Rounds up, tolerating an error of 1e-9.")
def _ceil(arguments: list[object]) -> object:
    return round_up(as_number(arguments[0]))


@FUNCTIONS.pure(
    "round(x)", NUMBER, "Rounds to the nearest whole number, with halves going up, and tolerating an error of 1e-9."
)
def _round(arguments: list[object]) -> object:
    return round_nearest(as_number(arguments[0]))


@FUNCTIONS.pure("curve('curve', x)", NUMBER, "The value of a curve at `x`.")
def _curve(arguments: list[object]) -> object:
    return cast(Curve, arguments[0]).at(defined(as_number(arguments[1])))


@FUNCTIONS.pure(
    "lookup('lookup', key?, ...)",
    ANY,
    "The value in a lookup table, with one key for each level of its rows. It is the table's `default` if a "
    "key is missing or `none`, or if there are too few or too many keys.",
)
def _lookup(arguments: list[object]) -> object:
    lookup = cast(Lookup, arguments[0])
    # A boolean is not the number that Python takes it for.
    keys = [key if isinstance(key, float) else fold(key) if isinstance(key, str) else None for key in arguments[1:]]
    return lookup.answers.get(tuple(keys), lookup.default)


@FUNCTIONS.pure("len(list)", NUMBER, "How many items.")
def _len(arguments: list[object]) -> object:
    subject = arguments[0]
    return float(len(subject) if isinstance(subject, str) else len(as_list(subject)))


@FUNCTIONS.pure("first(list)", ITEM, "The first item, or `none`.")
def _first(arguments: list[object]) -> object:
    items = as_list(arguments[0])
    return items[0] if items else None


@FUNCTIONS.pure(
    "range(start?, stop)",
    LIST,
    "The whole numbers from `start` (by default 0) up to, but not including, `stop`.",
    NUMBER,
)
def _range(arguments: list[object]) -> object:
    start = round_down(finite(as_number(arguments[0]), "a start")) if len(arguments) == 2 else 0.0
    count = max(0.0, round_down(defined(as_number(arguments[-1]))) - start)
    check_count(count, "a range")
    return [start + index for index in range(int(count))]


@FUNCTIONS.worldly("random()", NUMBER, "A random number that is at least 0 and below 1.", unstable=_RANDOM)
def _random(frame: Frame, arguments: list[object]) -> object:
    return draw(frame)


class Chance(TruthNode):
    def __init__(self, probability: Node) -> None:
        super().__init__()
        self.probability = probability

    def truth(self, frame: Frame) -> bool:
        return self.probability.number(frame) > draw(frame)


@FUNCTIONS.node("chance(p)", TRUTH, "True with probability `p`: `random() < p`.", unstable=_RANDOM)
def _chance(arguments: list[Node]) -> Node:
    return Chance(arguments[0])


@FUNCTIONS.node("roll(n?, sides)", NUMBER, "The sum of `n` dice, each `floor(random() * sides) + 1`.", unstable=_RANDOM)
def _roll(arguments: list[Node]) -> Node:
    return Throw(Dice(arguments))


@FUNCTIONS.worldly(
    "pick(list)",
    ITEM,
    "A random item, at index `floor(random() * len)`. An empty list gives `none` and uses no random number.",
    unstable=_RANDOM,
)
def _pick(frame: Frame, arguments: list[object]) -> object:
    items = as_list(arguments[0])
    return items[int(share(draw(frame), float(len(items))))] if items else None
