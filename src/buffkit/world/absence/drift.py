"""By how much the numbers in an actor's data move in one cycle, and the data after many such cycles."""

from __future__ import annotations

import copy
import math
from typing import Any

from buffkit.snapshots.generated import LAYOUTS
from buffkit.snapshots.stored import Json, write_whole

Path = tuple[str | int, ...]
# For each number that moves, by how much.
Drift = dict[Path, float]

_MOMENTS = {entry[1] for layout in LAYOUTS.values() for entry in layout if entry[2] == "moment"}
_DEADLINES = {entry[1] for layout in LAYOUTS.values() for entry in layout if entry[2] == "deadlines"}
# A field that is not named here is not known to move in a straight line, so a change in it ends the search.
_AMOUNTS = {"stored", "base", "bonus", "stacks", "elapsed", "expires", "last_tick"}
_STREAM_LENGTH = 2**64


class IrregularError(Exception):
    """What follows cannot be told from what has been seen."""


def drift_between(before: Any, after: Any, path: Path = ()) -> Drift:
    if before == after:
        return {}
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        keys: Any = before
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        keys = range(len(before))
    else:
        return {path: _step(before, after, path)}
    return {at: step for key in keys for at, step in drift_between(before[key], after[key], (*path, key)).items()}


def _step(before: object, after: object, path: Path) -> float:
    if is_stream(path):
        return (_whole(after) - _whole(before)) % _STREAM_LENGTH
    if _is_time(path):
        return _whole(after) - _whole(before)
    if type(before) is float and type(after) is float and (is_var(path) or path[-1] in _AMOUNTS):
        return after - before
    raise IrregularError


def is_stream(path: Path) -> bool:
    return len(path) == 4 and path[2] == "streams"


def is_var(path: Path) -> bool:
    return len(path) == 4 and path[2] == "vars"


def _is_time(path: Path) -> bool:
    return path[-1] in _MOMENTS and not is_var(path) if len(path) != 4 else path[2] in _DEADLINES


def _whole(value: object) -> int:
    if isinstance(value, str) and "0x" in value:
        return int(value, 16)
    if type(value) is not int:
        raise IrregularError
    return value


def is_same(first: Drift, second: Drift) -> bool:
    """A large number takes a small step less exactly."""
    return first.keys() == second.keys() and all(
        step == second[path] or (isinstance(step, float) and math.isclose(step, second[path], rel_tol=1e-7))
        for path, step in first.items()
    )


def after_cycles(sections: Json, drift: Drift, cycles: int) -> Json:
    moved = copy.deepcopy(sections)
    for path, step in drift.items():
        holder: Any = moved
        for key in path[:-1]:
            holder = holder[key]
        value = holder[path[-1]]
        if isinstance(step, float):
            holder[path[-1]] = value + step * cycles
        else:
            whole = _whole(value) + step * cycles
            holder[path[-1]] = hex(whole % _STREAM_LENGTH) if is_stream(path) else write_whole(whole)
    return moved
