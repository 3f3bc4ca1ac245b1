"""Powers, sines and angles that come out the same, to the last bit, on every platform.

C libraries differ in how they round these functions. This module uses only integers and the float operations that
IEEE 754 defines exactly. Each function looks up a nearby value, and corrects it with a short series. A pair named
`x` and `x_rest` is one number, held as a sum with more bits than a float has.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Final

# True only while a recording that was made with the C library's functions is replayed.
USES_PLATFORM: Final[ContextVar[bool]] = ContextVar("buffkit_uses_platform_math", default=False)

# The looked-up values are worked out when first needed, as integers in units of 1 / _ONE.
_ONE: Final = 1 << 160


def _inverse_tangent(top: int, bottom: int, is_hyperbolic: bool = False) -> int:
    """atan or atanh of top / bottom, which is at most 1/2 in size."""
    term, result, odd = _ONE * abs(top) // bottom, 0, 1
    while term:
        result += term // odd if is_hyperbolic or odd % 4 == 1 else -(term // odd)
        term, odd = term * top * top // (bottom * bottom), odd + 2
    return result if top > 0 else -result


def _exponential_terms(x: int) -> list[int]:
    """x ** n / n!, for n from 0 until they vanish."""
    terms = [_ONE]
    while terms[-1]:
        terms.append(terms[-1] * x // (_ONE * len(terms)))
    return terms


def _parts(fixed: int, bits: int) -> tuple[float, float]:
    """The nearest multiple of 2 ** -bits, and the rest."""
    step = _ONE >> bits
    head = (fixed + step // 2) // step * step
    return head / _ONE, (fixed - head) / _ONE


def _head(x: float) -> float:
    """The first 26 bits, so that the product of two heads is exact."""
    scaled = x * 134217729.0
    return scaled - (scaled - x)


_FIXED_PI: Final = 4 * (_inverse_tangent(1, 2) + _inverse_tangent(1, 3))
_FIXED_LN2: Final = 2 * _inverse_tangent(1, 3, True)
# Each first part is short enough that its product with any count of steps is exact.
_LN2: Final[float] = _parts(_FIXED_LN2, 42)[0]
_LN2_REST: Final[float] = _parts(_FIXED_LN2, 42)[1]
_EXP_STEP: Final[float] = _parts(_FIXED_LN2 // 256, 41)[0]
_EXP_STEP_REST: Final[float] = _parts(_FIXED_LN2 // 256, 41)[1]
_TURN_STEP: Final[float] = _parts(_FIXED_PI // 128, 37)[0]
_FIXED_TURN_REST: Final = _FIXED_PI // 128 - int(_TURN_STEP * _ONE)
_TURN_STEP_MIDDLE: Final[float] = _parts(_FIXED_TURN_REST, 70)[0]
_TURN_STEP_REST: Final[float] = _parts(_FIXED_TURN_REST, 70)[1]
# Adding this and taking it away again rounds a float to a whole number.
_ROUNDER: Final = 6755399441055744.0


@cache
def _log_of_inverse(steps: int) -> tuple[float, float]:
    """ln(256 / steps)."""
    return _parts(2 * _inverse_tangent(256 - steps, 256 + steps, True), 42)


@cache
def _power_of_two(steps: int) -> tuple[float, float]:
    """2 ** (steps / 256)."""
    return _parts(sum(_exponential_terms(_FIXED_LN2 * steps // 256)), 52)


@cache
def _cosine_and_sine(steps: int) -> tuple[float, float, float, float]:
    """Of steps / 256 of a turn, each as a head and a rest."""
    terms = _exponential_terms(_FIXED_PI * (steps % 64) // 128)
    cosine, sine = sum(terms[0::4]) - sum(terms[2::4]), sum(terms[1::4]) - sum(terms[3::4])
    for _ in range(steps // 64):
        cosine, sine = -sine, cosine
    x, x_rest = _parts(cosine, 26)
    y, y_rest = _parts(sine, 26)
    return x, x_rest, y, y_rest


@cache
def _degrees_of_slope(steps: int) -> tuple[float, float]:
    """atan(steps / 64)."""
    angle = _inverse_tangent(steps, 64) if steps <= 32 else _FIXED_PI // 4 + _inverse_tangent(steps - 64, steps + 64)
    return _parts(angle * 180 * _ONE // _FIXED_PI, 44)


def power(base: float, exponent: float) -> float:
    """As `math.pow`, errors included, for an exponent of up to 1e290 in size."""
    size = abs(base)
    # For zeros, infinities and NaN, Python itself sets the result.
    if not (0.0 < size < math.inf and abs(exponent) < math.inf) or USES_PLATFORM.get():
        return math.pow(base, exponent)
    if base < 0.0 and exponent % 1.0 != 0.0:
        raise ValueError("math domain error")
    if exponent == 2.0:
        result = size * size
    elif exponent == 0.5:
        result = math.sqrt(size)
    elif size % 1.0 == 0.0 and size < 1e9 and 0.0 <= exponent <= 34.0 and exponent % 1.0 == 0.0:
        # These can lie exactly between two floats, as 10 ** 23 does.
        whole: int = int(size) ** int(exponent)
        result = float(whole)
    else:
        result = _positive_power(size, exponent)
    if result == math.inf:
        raise OverflowError("math range error")
    return -result if base < 0.0 and exponent % 2.0 == 1.0 else result


def exponential(x: float) -> float:
    """As `math.exp`, but a result that is too large is `inf`."""
    return _exponential(x, 0.0)


def logarithm(x: float) -> float:
    """As `math.log`, for a number above 0."""
    if x == math.inf:
        return x
    log, log_rest = _logarithm(x)
    return log + log_rest


def _logarithm(base: float) -> tuple[float, float]:
    """In two parts, which together have about 68 bits."""
    fraction, twos = math.frexp(base)
    if fraction < 0.7071:
        fraction, twos = fraction * 2.0, twos - 1
    # base = 2 ** twos * (256 / steps) * (1 + r), where r is exact and below 1/360.
    steps = 256.0 / fraction + _ROUNDER - _ROUNDER
    inverse, head = steps / 256.0, _head(fraction)
    r = (head * inverse - 1.0) + (fraction - head) * inverse
    near, near_rest = _log_of_inverse(int(steps))
    near += float(twos) * _LN2

    # ln(1 + r) = r - r ** 2 / 2 + r ** 3 / 3 - ...
    r_head = _head(r)
    half_square = 0.5 * r_head * r_head
    linear = near + r
    log = linear - half_square
    log_rest = ((near - linear) + r) + ((linear - log) - half_square) + (float(twos) * _LN2_REST + near_rest)
    log_rest += r * r * r * (1 / 3 - r * (1 / 4 - r * (1 / 5 - r * (1 / 6 - r * (1 / 7 - r / 8)))))
    return log, log_rest - 0.5 * (r - r_head) * (r + r_head)


def _positive_power(base: float, exponent: float) -> float:
    """exp(exponent * ln(base))."""
    log, log_rest = _logarithm(base)
    log_head, exponent_head = _head(log), _head(exponent)
    rest = (exponent - exponent_head) * log_head + exponent * ((log - log_head) + log_rest)
    return _exponential(exponent_head * log_head, rest)


def _exponential(x: float, x_rest: float) -> float:
    if abs(x) > 750.0:
        return math.inf if x > 0.0 else 0.0
    steps = (x + x_rest) / _EXP_STEP + _ROUNDER - _ROUNDER
    r = (x - steps * _EXP_STEP) + (x_rest - steps * _EXP_STEP_REST)
    count = int(steps)
    near, near_rest = _power_of_two(count & 255)
    result = near + (near_rest + near * (r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r / 120)))))
    # In two halves, as a C library's `ldexp` may round in its own way at the ends of the range.
    twos = count >> 8
    return math.ldexp(result, twos >> 1) * math.ldexp(1.0, twos - (twos >> 1))


def direction(degrees: float) -> tuple[float, float]:
    """The cosine and sine: the unit vector at that angle from +x."""
    if not abs(degrees) < math.inf or USES_PLATFORM.get():
        radians = math.radians(degrees)
        return math.cos(radians), math.sin(radians)
    return _direction(degrees)


# A cone asks for the same angle for every actor near it.
@lru_cache(maxsize=256)
def _direction(degrees: float) -> tuple[float, float]:
    radians = (degrees if abs(degrees) < 1e6 else degrees % 360.0) * (math.pi / 180.0)
    steps = radians / _TURN_STEP + _ROUNDER - _ROUNDER
    first, second = radians - steps * _TURN_STEP, steps * _TURN_STEP_MIDDLE
    rough = first - second
    r_head = _head(rough)
    r_rest = (rough - r_head) + (((first - rough) - second) - steps * _TURN_STEP_REST)
    x, x_rest, y, y_rest = _cosine_and_sine(int(steps) & 255)
    return _sine_of_sum(x, x_rest, -y, -y_rest, r_head, r_rest), _sine_of_sum(y, y_rest, x, x_rest, r_head, r_rest)


def _sine_of_sum(sine: float, sine_rest: float, cosine: float, cosine_rest: float, head: float, rest: float) -> float:
    """sin(a + r), given the sine and cosine of a, and a small r as a head and a rest."""
    r = head + rest
    square = r * r
    cosine_series = square * (-1 / 2 + square * (1 / 24 - square * (1 / 720 - square / 40320)))
    sine_series = r * square * (-1 / 6 + square * (1 / 120 - square / 5040))
    step = cosine * head
    rough = sine + step
    small = ((sine - rough) + step) + sine_rest + cosine_rest * r + cosine * rest
    return rough + (small + (sine + sine_rest) * cosine_series + (cosine + cosine_rest) * sine_series)


def bearing(x: float, y: float) -> float:
    """The angle of a unit vector from +x, in degrees above -180 and up to 180."""
    short, long = min(abs(x), abs(y)), max(abs(x), abs(y))
    if long == 0.0 or math.isnan(x + y) or USES_PLATFORM.get():
        return math.degrees(math.atan2(y, x))
    steps = short / long * 64.0 + _ROUNDER - _ROUNDER
    slope, head = steps / 64.0, _head(long)
    # The tangent of what is left of the angle, beyond that slope.
    r = ((short - slope * head) - slope * (long - head)) / (long + slope * short)
    square = r * r
    angle, rest = _degrees_of_slope(int(steps))
    rest += (r - r * square * (1 / 3 - square * (1 / 5 - square / 7))) * (180.0 / math.pi)
    if abs(y) > abs(x):
        angle, rest = 90.0 - angle, -rest
    if x < 0.0:
        angle, rest = 180.0 - angle, -rest
    return -(angle + rest) if y < 0.0 else angle + rest


def total(numbers: Iterable[float]) -> float:
    """Added from left to right. Python's `sum` rounds in another way from 3.12 on."""
    result = 0.0
    for number in numbers:
        result += number
    return result
