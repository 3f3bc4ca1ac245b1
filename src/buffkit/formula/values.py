"""Conversions and arithmetic on the values of formulas."""

from __future__ import annotations

import math
from typing import Final

from buffkit import limits, portable_math
from buffkit.errors import HandlerError, LimitError, brief

FORGIVEN: Final = 1e-9
_WHOLE: Final = 4.5e15


def show(value: object) -> str:
    """A value as a formula would spell it."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value + 0.0:.10g}"
    if isinstance(value, str):
        return brief(value)
    if isinstance(value, list):
        return "[" + ", ".join([show(item) for item in value[:12]]) + (", ...]" if len(value) > 12 else "]")
    return str(value)


def mismatch(wanted: str, value: object) -> HandlerError:
    return HandlerError(f"expected {wanted}, but got {show(value)}")


def as_number(value: object) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, bool):
        return 1.0 if value else 0.0
    raise mismatch("a number", value)


def as_list(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    raise mismatch("a list", value)


def defined(number: float) -> float:
    if number != number:
        raise HandlerError("the result is not a number")
    return number


def finite(number: float, what: str) -> float:
    if math.isinf(number) or math.isnan(number):
        raise HandlerError(f"{what} must be finite, but is {show(number)}")
    return number


def round_down(number: float) -> float:
    if 0.0 <= number < _WHOLE:
        return float(int(number + FORGIVEN))
    return float(math.floor(number + FORGIVEN)) if -_WHOLE < number < 0.0 else number


def round_up(number: float) -> float:
    return float(math.ceil(number - FORGIVEN)) if -_WHOLE < number < _WHOLE else number


def round_nearest(number: float) -> float:
    return round_down(number + 0.5)


def power(base: float, exponent: float) -> float:
    if abs(exponent) > limits.EXPONENT:
        raise LimitError(f"the exponent {show(exponent)} is beyond the limit of {limits.EXPONENT:,}")
    try:
        return portable_math.power(base, exponent)
    except OverflowError:
        raise LimitError(f"{show(base)} ** {show(exponent)} is too large: the exponent overflows a number") from None
    except ValueError:
        raise HandlerError(f"{show(base)} ** {show(exponent)} is not a number") from None


def plus(left: object, right: object) -> object:
    """Add numbers, or join two lists or two strings."""
    if isinstance(left, list) and isinstance(right, list):
        return bounded(left + right)
    if isinstance(left, str) and isinstance(right, str):
        check_count(float(len(left) + len(right)), "a string")
        return left + right
    return as_number(left) + as_number(right)


def check_count(count: float, what: str) -> None:
    if count > limits.ITEMS:
        raise LimitError(f"{what} of length {show(count)} is beyond the limit of {limits.ITEMS:,}")


def bounded(items: list[object]) -> list[object]:
    """Refuse a list that is too large, counting what its inner lists hold: `[x, x]` doubles at each turn."""
    _weigh(items, 1, 0)
    return items


def _weigh(items: list[object], depth: int, total: int) -> int:
    if depth > limits.LIST_DEPTH:
        raise LimitError(f"lists are nested beyond the limit of {limits.LIST_DEPTH}")
    total += len(items)
    check_count(float(total), "a list")
    for item in items:
        if isinstance(item, list):
            total = _weigh(item, depth + 1, total)
    return total


def as_items(value: object) -> list[object]:
    """Where a list is wanted, one item will do, and `none` is no item."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]
