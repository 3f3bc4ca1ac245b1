"""The first difference between two saves."""

from __future__ import annotations

from itertools import zip_longest

from buffkit.errors import brief, printable
from buffkit.snapshots.stored import Json

# What a player would notice comes before the counters that merely follow from it.
_ORDER = ("actors", "senders", "timers", "events", "world")


def first_difference(ours: Json, theirs: Json) -> str | None:
    for section in _ORDER:
        found = _differ(ours[section], theirs[section], section)
        if found is not None:
            return printable(found)
    return None


def _differ(ours: object, theirs: object, path: str) -> str | None:
    if ours == theirs:
        return None
    pairs: list[tuple[object, object, str]] = []
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in {**ours, **theirs}:
            part = ours.get(key, theirs.get(key))
            name = f"({part['name']})" if isinstance(part, dict) and "name" in part else ""
            pairs.append((ours.get(key), theirs.get(key), f"{path}.{key}{name}"))
    elif isinstance(ours, list) and isinstance(theirs, list):
        pairs = [(our, their, f"{path}[{index}]") for index, (our, their) in enumerate(zip_longest(ours, theirs))]
    found = next(filter(None, (_differ(*pair) for pair in pairs)), None)
    return found or f"{path}: {_say(ours)} here, {_say(theirs)} there"


def _say(value: object) -> str:
    return "nothing (or the default)" if value is None else brief(value)
