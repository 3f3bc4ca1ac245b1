"""Checks on the host's arguments. They all run before anything changes."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeVar

from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.definitions.library import Library
from buffkit.definitions.senders import EffectDef
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.tags import NO_TAGS, expand, fold, is_well_formed

T = TypeVar("T")
TagLike = str | GameplayTag


_EXACT = 2**53


def is_number(value: object) -> bool:
    return isinstance(value, (float, int, Real, Decimal)) and not isinstance(value, bool)


def number(value: Any, what: str, least: float = -math.inf, endless: bool = False) -> float:
    if type(value) is float and least <= value < math.inf and value > -math.inf:
        return value
    if type(value) is int and least <= value and -_EXACT < value < _EXACT:
        return float(value)
    if not is_number(value):
        raise UsageError(f"{what} must be a number, but is {brief(value)}")
    try:
        result = float(value)
    except (OverflowError, ValueError):
        raise UsageError(f"{what} is too large, or is not a number") from None
    if math.isnan(result) or (math.isinf(result) and not endless):
        raise UsageError(f"{what} must be a {'' if endless else 'finite '}number, but is {result}")
    if result < least:
        raise UsageError(f"{what} must be at least {least:g}, but is {result:g}")
    return result


def exact(value: Any, what: str, endless: bool = False) -> float:
    """A number for which being nearly right will not do."""
    result = number(value, what, endless=endless)
    if is_whole(value) and int(result) != int(value):
        raise UsageError(f"{what} is {value}, a whole number too long to be kept exactly; a var can hold it as text")
    return result


def pair(value: Any, what: str) -> tuple[float, float]:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise UsageError(f"{what} must be two numbers, such as (1, 0), but is {brief(value)}") from None
    return number(x, what), number(y, what)


def is_whole(value: object) -> bool:
    return isinstance(value, (int, Integral)) and not isinstance(value, bool)


def plain(value: Any) -> Any:
    """One of numpy's scalars as Python's own. Anything else stays as it is."""
    return value.item() if getattr(value, "shape", None) == () and hasattr(value, "dtype") else value


def count(value: object, what: str, least: float = -math.inf) -> float:
    """A level or a number of stacks, for which `True` is 1."""
    value = plain(value)
    return number(int(value) if isinstance(value, bool) else value, what, least)


def level(value: object) -> int:
    return value if type(value) is int and 1 <= value < 2**50 else int(min(count(value, "level", 1), 2**50))


def seed(value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise UsageError(f"seed must be a whole number, but is {brief(value)}")
    return int(value)


def word(value: object, what: str) -> str:
    if isinstance(value, GameplayTag):
        return value.name
    if not isinstance(value, str) or not value:
        raise UsageError(f"{what} must be text, but is {brief(value)}")
    return str.__str__(value)


def tag(value: object) -> str:
    text = value.name if isinstance(value, GameplayTag) else value
    if not isinstance(text, str) or not is_well_formed(text):
        raise UsageError(f"a tag is words joined by dots, but this is {brief(value)}")
    return fold(text)


def several(value: Any, what: str) -> list[Any]:
    """Where a list of names or tags is expected, a single one will do."""
    if isinstance(value, (str, Integral, GameplayTag)):
        return [value]
    if not isinstance(value, Iterable):
        raise UsageError(f"{what} must be a list, but is {brief(value)}")
    return list(value)


def parts(amounts: Mapping[str, float]) -> dict[str, float]:
    """Of a hit."""
    if not amounts:
        raise UsageError("a hit in parts needs at least one part, as in {'fire': 6}")
    return {tag(name): number(amount, f"the amount of {brief(name)}", 0) for name, amount in amounts.items()}


def tags(values: TagLike | Iterable[TagLike]) -> frozenset[str]:
    if not hasattr(values, "dtype") and not values:
        return NO_TAGS
    return expand([tag(value) for value in several(values, "tags")])


def callback(value: T) -> T:
    if not callable(value):
        raise UsageError(f"expected a function, but got {brief(value)}")
    return value


def named(section: Mapping[str, T], name: object, what: str) -> T:
    found = section.get(name) if isinstance(name, str) else None
    if found is None:
        raise UnknownNameError(unknown(what, str(name), section))
    return found


def effect(library: Library, key: Any) -> EffectDef:
    """An effect is named by its name or its integer id."""
    if not is_whole(key):
        return named(library.effects, key, "effect")
    found = library.effects_by_id.get(int(key))
    if found is None:
        raise UnknownNameError(f"no effect has the id {key}")
    return found


def entries(values: object, what: str, known: Collection[str]) -> dict[str, Any]:
    """A dict of the host's, all of whose keys must be known."""
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise UsageError(f"expected a dict from each {what} to its value, but got {brief(values)}")
    for key in values:
        if key not in known:
            raise UnknownNameError(unknown(what, str(key), known))
    return dict(values)


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"{what} must be True or False, but is {brief(value)}")
    return value
