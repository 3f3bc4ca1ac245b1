"""A script's attributes, and what it has done to its `event_map`, as data and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.plain_data import NotPlainError, decode, encode
from buffkit.errors import SaveError
from buffkit.scripting.event_maps import Scripted
from buffkit.scripting.runner import bound_event_map
from buffkit.snapshots.stored import Json, Stored

_OURS = ("sender", "world", "event_map")


def attributes_of(script: Scripted) -> dict[str, Any]:
    state: Any = object.__getstate__(script)
    in_dict, in_slots = state if isinstance(state, tuple) else (state, None)
    return {name: value for name, value in {**(in_dict or {}), **(in_slots or {})}.items() if name not in _OURS}


def save_script(script: Scripted, bridge: Bridge, refer: Callable[[object], object]) -> Json:
    attributes = {}
    for name, value in sorted(attributes_of(script).items()):
        try:
            attributes[name] = encode(value, bridge, refer)
        except NotPlainError as error:
            raise _unsavable(script, name, f"{error}; only plain data and handles can be saved or forked") from None
    return {"attributes": attributes, "event_map": _event_map_changes(script, bridge)}


def _event_map_changes(script: Scripted, bridge: Bridge) -> list[object]:
    """Each entry that is not its class's: with the name of its method, or with `None` if it was taken out."""
    usual = bound_event_map(script)
    changes: list[tuple[object, str | None]] = [(event, None) for event in usual if event not in script.event_map]
    for event, handler in script.event_map.items():
        if handler == usual.get(event):
            continue
        name = getattr(handler, "__name__", "")
        if getattr(script, name, None) != handler:
            raise _unsavable(script, "event_map", f"a handler for {event} that is not one of the script's methods")
        changes.append((event, name))
    return [[encode(event, bridge, str), name] for event, name in changes]


def _unsavable(script: Scripted, attribute: str, what: str) -> SaveError:
    return SaveError(f"the attribute '{attribute}' of the script {type(script).__name__} holds {what}")


def restore_script(script: Scripted, saved: Stored, resolve: Callable[[Stored], object]) -> None:
    for entry in saved.field("attributes").entries():
        if entry.key in _OURS or str(entry.key).startswith("__"):
            raise entry.error("a script cannot have saved this attribute")
        object.__setattr__(script, str(entry.key), decode(entry, resolve))
    for change in saved.field("event_map").items():
        if len(change.items()) != 2:
            raise change.wrong("an event and the name of a method")
        event, name = decode(change.items()[0], resolve), change.items()[1].optional(Stored.text)
        # A method that a patch has taken away handles nothing.
        handler = None if name is None else getattr(script, name, None)
        if callable(handler):
            script.event_map[event] = handler
        else:
            script.event_map.pop(event, None)
