"""Time is a whole count of units, so that no sum of frames drifts from another."""

import math
from typing import Final

# Every common frame rate divides this.
UNITS_PER_SECOND: Final = 705_600_000
SECOND: Final = 705_600_000.0
MICROSECOND: Final = 705.6
INF: Final = math.inf
# Up to here, which is 147 days, a float counts units exactly.
EXACT_UNITS: Final = 9007199254740992.0

# Floats at and above this have no fraction left to round.
WHOLE: Final = 4.5e15


def nearest_unit(units: float) -> float:
    """Round halves up. The result stays a float, so that it can be `inf`."""
    return float(math.floor(units + 0.5)) if -WHOLE < units < WHOLE else units


def to_units(seconds: float) -> float:
    units = seconds * SECOND
    return float(int(units + 0.5)) if 0.0 <= units < WHOLE else nearest_unit(units)


def deadline(now: int, seconds: float) -> int:
    """The time that is `seconds` ahead, for something that needs no timer. For ever is only very long."""
    return now + int(min(max(0.0, to_units(seconds)), 1e60))
