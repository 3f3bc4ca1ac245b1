"""Checks on decoded JSON. Each shape takes a value, and returns it converted or says where and how it is wrong."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping
from typing import Any

from buffkit import limits
from buffkit.errors import brief
from buffkit.net.wire import Json, LinkError

Shape = Callable[[Any], Any]
REQUIRED: Any = object()
# For each field in order: its shape, and what stands for it when it is left out.
Fields = Mapping[str, tuple[Shape, Any]]


class MisfitError(Exception):
    def __init__(self, wanted: str, value: object) -> None:
        super().__init__("is missing" if value is REQUIRED else f"must be {wanted}, but is {brief(value)}")
        self.path: list[str] = []

    def in_message(self, kind: str) -> LinkError:
        return LinkError("malformed", f"in a message of type {kind}, {brief('.'.join(self.path))} {self}")


def within(key: object, shape: Shape, value: object) -> Any:
    try:
        return shape(value)
    except MisfitError as misfit:
        misfit.path.insert(0, str(key))
        raise


def _of_type(kind: type, wanted: str) -> Shape:
    def check(value: object) -> object:
        if type(value) is not kind:
            raise MisfitError(wanted, value)
        return value

    return check


text = _of_type(str, "text")
flag = _of_type(bool, "true or false")
array = _of_type(list, "an array")
mapping = _of_type(dict, "an object")


def between(low: float, high: float) -> Shape:
    def check(value: Any) -> float:
        if type(value) not in (int, float) or not low <= value <= high:
            raise MisfitError(f"a number from {low:g} to {high:g}", value)
        return float(value)

    return check


finite = between(-sys.float_info.max, sys.float_info.max)


def amount(value: Any) -> float:
    return math.inf if value == "inf" else -math.inf if value == "-inf" else finite(value)


def whole(value: object) -> int:
    if type(value) is not int or not 0 <= value <= 2**53:
        raise MisfitError("a whole number from 0 to 2^53", value)
    return value


def id_key(key: str) -> int:
    if not (key.isascii() and key.isdigit() and len(key) < 16 and str(int(key)) == key):
        raise MisfitError("an id", key)
    return int(key)


def free_form(value: object, depth: int = 0) -> object:
    """Any JSON data."""
    if isinstance(value, float):
        return finite(float(value))
    if isinstance(value, (dict, list, tuple)):
        if depth > limits.NESTING:
            raise MisfitError(f"nested no more than {limits.NESTING} deep", "deeper")
        for item in value.values() if isinstance(value, dict) else value:
            free_form(item, depth + 1)
    return value


def optional(shape: Shape) -> Shape:
    return lambda value: None if value is None else shape(value)


def many(shape: Shape) -> Shape:
    return lambda value: [within(index, shape, item) for index, item in enumerate(array(value))]


def table(keys: Shape, shape: Shape) -> Shape:
    return lambda value: {within(key, keys, key): within(key, shape, item) for key, item in mapping(value).items()}


def pair(shape: Shape) -> Shape:
    def check(value: Any) -> list[Any]:
        if len(array(value)) != 2:
            raise MisfitError("[x, y]", value)
        return [shape(value[0]), shape(value[1])]

    return check


def field(fields: Fields, name: str, given: Json) -> Any:
    shape, default = fields[name]
    return within(name, shape, given.get(name, default))


def record(fields: Fields) -> Shape:
    """Unknown fields are passed over, so that a later release can add some."""
    return lambda value: {name: field(fields, name, mapping(value)) for name in fields}


def row(fields: Fields) -> Shape:
    """A record that is written as an array."""
    check = record(fields)
    return lambda value: check(dict(zip(fields, array(value), strict=False)))
