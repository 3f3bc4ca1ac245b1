"""Handing an event to a subscriber. This is compiled, as a host hears every hit in order to draw it."""

from __future__ import annotations

from typing import Any, Final

from buffkit.handles.event_args import EventArgs
from buffkit.handles.event_tags import ARGS_BY_EVENT
from buffkit.handles.senders import HANDLE_CLASSES
from buffkit.state.work import Event

# Their constructors do no more than is done here.
_new: Final[Any] = object.__new__
_ARGS_CLASSES: Final = ARGS_BY_EVENT
_HANDLE_CLASSES: Final = HANDLE_CLASSES


def tell_subscriber(bridge: Any, callback: Any, event: Event) -> None:
    args = _new(_ARGS_CLASSES.get(event.type.name, EventArgs))
    args._bridge = bridge
    args._event = event
    handle: Any = None
    sender = event.sender
    handle_class = None if sender is None else _HANDLE_CLASSES.get(sender.definition.kind)
    if handle_class is not None:
        handle = _new(handle_class)
        handle._bridge = bridge
        handle._record = sender
        if bridge.journal is not None:
            bridge.journal.track(handle)
    callback(handle, args)
