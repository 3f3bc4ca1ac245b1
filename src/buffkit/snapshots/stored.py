"""What saves, characters, bundles and recordings share: a heading, seals, strict numbers, and errors that say where."""

from __future__ import annotations

import hashlib
import json
import math
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from buffkit.errors import SaveError, brief

T = TypeVar("T")
Json = dict[str, Any]

KINDS = ("save", "bundle", "recording", "character")
BROKEN_SEAL = object()
# Beyond this a JSON number is not safe in every language.
_SAFE_WHOLE = 2**53


def write_number(number: float) -> object:
    return number if math.isfinite(number) else str(number)


def write_whole(whole: int) -> object:
    return whole if abs(whole) < _SAFE_WHOLE else hex(whole)


def read_whole(whole: int) -> float:
    """JavaScript writes floats below 1e21 as integers, padded with zeros. `write_whole` writes no integer so large."""
    return float(whole) if _SAFE_WHOLE <= abs(whole) <= sys.float_info.max else whole


def seal(data: object, in_order: bool = False) -> str:
    """A fingerprint that survives any JSON tool: 4.0 may become 4, and keys may be sorted unless `in_order`."""
    # Reading it back is the quick way to visit every number.
    text = json.dumps(json.loads(json.dumps(data), parse_float=_whole_if_it_is), sort_keys=not in_order)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def as_sealed(data: Any, expected: object, in_order: bool = False) -> Any:
    """The data as it was when it got the `expected` seal, or `BROKEN_SEAL` if it has been changed since."""
    if seal(data, in_order) == expected:
        return data
    data = json.loads(json.dumps(data), parse_int=lambda digits: read_whole(int(digits)))
    return data if seal(data, in_order) == expected else BROKEN_SEAL


def kind_of(data: object) -> str | None:
    kind = data.get("buffkit") if isinstance(data, dict) else None
    return kind if isinstance(kind, str) and kind in KINDS else None


def check_heading(data: object, kind: str, newest: int) -> None:
    found = kind_of(data)
    if found != kind:
        raise SaveError(f"this is not a buffkit {kind}" + (f", but a {found}" if found else ""))
    version = Stored(data, "").field("format").whole()
    if not 1 <= version <= newest:
        advice = "; it needs a newer buffkit" if version > newest else ""
        raise SaveError(f"format: this {kind} is of format {version}, and this buffkit reads up to {newest}{advice}")


class Stored:
    """A value in stored data, which may be anything. Each reader raises `SaveError` if it is not what is asked."""

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: Any, key: str | int, parent: Stored | None = None) -> None:
        self.value = value
        self.key = key
        self.parent = parent

    @property
    def path(self) -> str:
        above = "" if self.parent is None else self.parent.path
        return f"{above}[{self.key}]" if isinstance(self.key, int) else f"{above}.{self.key}" if above else self.key

    def error(self, message: str) -> SaveError:
        return SaveError(f"{self.path}: {message}" if self.path else message)

    def wrong(self, wanted: str) -> SaveError:
        return self.error(
            "this is missing" if self.value is None else f"expected {wanted}, but got {brief(self.value)}"
        )

    def field(self, key: str) -> Stored:
        if not isinstance(self.value, dict):
            raise self.wrong("a map")
        return Stored(self.value.get(key), key, self)

    def entries(self) -> list[Stored]:
        """Sorted by key; none if it is absent."""
        if self.value is not None and not (
            isinstance(self.value, dict) and all(isinstance(key, str) for key in self.value)
        ):
            raise self.wrong("a map")
        return [self.field(key) for key in sorted(self.value or ())]

    def items(self) -> list[Stored]:
        if self.value is not None and not isinstance(self.value, list):
            raise self.wrong("a list")
        return [Stored(item, index, self) for index, item in enumerate(self.value or ())]

    def number(self) -> float:
        value = self.value
        if value in ("inf", "-inf", "nan") or (type(value) in (int, float) and abs(value) <= sys.float_info.max):
            return float(value)
        raise self.wrong("a number")

    def whole(self) -> int:
        value = self.value
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        try:
            return int(value, 16)
        except (TypeError, ValueError):
            raise self.wrong("a whole number") from None

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.wrong("true or false")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.wrong("text")
        return self.value

    def one_of(self, choices: dict[Any, T], what: str) -> T:
        key = self.value if isinstance(self.value, str) else self.whole()
        if key not in choices:
            raise self.error(f"there is no {what} {brief(key)}")
        return choices[key]

    def optional(self, read: Callable[[Stored], T]) -> T | None:
        return None if self.value is None else read(self)
