"""Handing an event to a subscriber. This is compiled, as a host hears every hit in order to draw it."""

from __future__ import annotations

from typing import Any, Final

from buffkit.handles.event_args import EventArgs
from buffkit.handles.event_tags import ARGS_BY_EVENT
from buffkit.handles.senders import HANDLE_CLASSES
from buffkit.state.work import Event

# Their constructors only store these two fields, and are not compiled.
_new: Final[Any] = object.__new__


def tell_subscriber(bridge: object, callback: Any, event: Event) -> None:
    args = _new(ARGS_BY_EVENT.get(event.type.name, EventArgs))
    args._bridge = bridge
    args._event = event
    handle: Any = None
    sender = event.sender
    if sender is not None and sender.definition.kind in HANDLE_CLASSES:
        handle = _new(HANDLE_CLASSES[sender.definition.kind])
        handle._bridge = bridge
        handle._record = sender
    callback(handle, args)
