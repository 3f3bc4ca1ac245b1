"""The host's own data, such as a script's attributes or a recorded call's arguments, as strict JSON and back.

It may be numbers, text, booleans, `None`, tags and handles, in lists, tuples, sets and dicts.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import Any

from buffkit import limits
from buffkit.bridge.bridge import Bridge, EventView, Handle
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.bridge.validation import plain
from buffkit.errors import UsageError
from buffkit.snapshots.stored import Stored, read_whole, write_whole
from buffkit.state.records import ActorState, SenderState

_COLLECTIONS: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}


class NotPlainError(Exception):
    """Its text says what was found."""


class Verbatim(dict[str, Any]):
    """Data that is strict JSON already, and is kept as it is."""


def encode(value: Any, bridge: Bridge, refer: Callable[[object], object], depth: int = 0) -> object:
    """`refer` turns a record of the world into data."""
    value = plain(value)
    kind = type(value)
    if depth > limits.NESTING:
        raise NotPlainError(f"something that holds itself, or is nested more than {limits.NESTING} deep")
    if value is None or kind in (bool, str):
        return value
    if kind is float:
        return value if math.isfinite(value) else {"number": str(value)}
    if kind is int:
        return value if write_whole(value) == value else {"whole": write_whole(value)}
    if isinstance(value, GameplayTag):
        return {"tag": value.name}
    if isinstance(value, (Handle, EventView)):
        if value._bridge is not bridge:
            raise NotPlainError("a handle from another world")
        return refer(value._record if isinstance(value, Handle) else value._event)
    if isinstance(value, (ActorState, SenderState)):
        return refer(value)
    if kind is Verbatim:
        return {"json": dict(value)}
    if kind is dict:
        return {"dict": [[encode(part, bridge, refer, depth + 1) for part in pair] for pair in value.items()]}
    if kind is not list and kind not in _COLLECTIONS.values():
        raise NotPlainError(f"a {kind.__name__}")
    items = [encode(item, bridge, refer, depth + 1) for item in value]
    if kind in (set, frozenset):
        # The order of a set depends on the hash seed.
        items.sort(key=json.dumps)
    return items if kind is list else {kind.__name__: items}


def no_handle(_: object) -> object:
    raise NotPlainError("a handle")


def encode_meta(meta: object, bridge: Bridge) -> object:
    try:
        return encode(meta, bridge, no_handle)
    except NotPlainError as error:
        raise UsageError(f"meta must be plain data, but holds {error}; keep such things in user_data") from None


def decode(saved: Stored, resolve: Callable[[Stored], object], depth: int = 0) -> Any:
    """`resolve` turns what `refer` made into a handle."""
    value = saved.value
    if value is None or isinstance(value, (bool, int, float, str)):
        return read_whole(value) if type(value) is int else value
    if depth > limits.NESTING:
        raise saved.error("this is nested too deeply")
    if isinstance(value, list):
        return [decode(item, resolve, depth + 1) for item in saved.items()]
    entries = saved.entries()
    if len(entries) != 1:
        raise saved.wrong("a value")
    inner = entries[0]
    try:
        match inner.key:
            case "number":
                return inner.number()
            case "whole":
                return inner.whole()
            case "tag":
                return GameplayTag(inner.text())
            case "json":
                return inner.value
            case "dict":
                return dict([decode(part, resolve, depth + 1) for part in pair.items()] for pair in inner.items())
            case str(kind) if kind in _COLLECTIONS:
                return _COLLECTIONS[kind](decode(item, resolve, depth + 1) for item in inner.items())
    except (TypeError, ValueError):
        raise saved.wrong(f"a {inner.key}") from None
    return resolve(saved)
