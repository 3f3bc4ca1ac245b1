"""The indexes of who listens for what. Each list is kept in running order."""

from __future__ import annotations

from collections.abc import Callable

from buffkit.definitions.base import HEAR_ALL, Handler, HandlerTable
from buffkit.events import EventType
from buffkit.state.records import ActorState, BuffState, Listener
from buffkit.state.trace import Trace
from buffkit.state.work import Event
from buffkit.state.world import UNUSED_CHANNEL, Channel, Subscription, WorldState


def is_wanted(state: WorldState, type: EventType, about: ActorState) -> bool:
    return state.channels[type.index].open or type.index in about.listeners


def _channel(state: WorldState, type: EventType) -> Channel:
    if state.channels[type.index] is UNUSED_CHANNEL:
        state.channels[type.index] = Channel()
    return state.channels[type.index]


def _review(state: WorldState, type: EventType) -> None:
    channel = _channel(state, type)
    is_watched = state.tap is not None or state.trace is not None
    channel.open = is_watched or channel.counted or bool(channel.listeners) or bool(channel.subscriptions)
    state.audible = state.audible | type.bit if channel.open else state.audible & ~type.bit


def count(state: WorldState, type: EventType) -> None:
    """Some clock counts this event."""
    _channel(state, type).counted = True
    _review(state, type)


def set_tap(state: WorldState, tap: Callable[[Event], object]) -> None:
    state.tap = tap
    for type in state.library.events.types:
        _review(state, type)


def set_trace(state: WorldState, trace: Trace | None) -> None:
    state.trace = trace
    state.why = None
    for type in state.library.events.types:
        _review(state, type)


def forget_listeners(state: WorldState) -> None:
    for type in state.library.events.types:
        _channel(state, type).listeners = []
        _review(state, type)


def running_order(listener: Listener) -> tuple[float, int, int]:
    return listener.handler.order, listener.buff.id, listener.handler.rank


def _position(listeners: list[Listener], buff: BuffState, handler: Handler) -> int:
    low = 0
    high = len(listeners)
    while low < high:
        middle = (low + high) // 2
        if running_order(listeners[middle]) < (handler.order, buff.id, handler.rank):
            low = middle + 1
        else:
            high = middle
    return low


def enlist(state: WorldState, buff: BuffState, table: HandlerTable) -> None:
    for handler in table.listening:
        listener = Listener(buff, handler)
        for type in handler.events:
            channel = _channel(state, type)
            listeners = (
                channel.listeners if handler.hear == HEAR_ALL else buff.owner.listeners.setdefault(type.index, [])
            )
            listeners.insert(_position(listeners, buff, handler), listener)
            if handler.hear == HEAR_ALL:
                _review(state, type)
            else:
                buff.owner.hearing |= type.bit


def discharge(state: WorldState, buff: BuffState, table: HandlerTable) -> None:
    for handler in table.listening:
        for type in handler.events:
            channel = _channel(state, type)
            listeners = channel.listeners if handler.hear == HEAR_ALL else buff.owner.listeners[type.index]
            del listeners[_position(listeners, buff, handler)]
            if handler.hear == HEAR_ALL:
                _review(state, type)
            elif not listeners:
                del buff.owner.listeners[type.index]
                buff.owner.hearing &= ~type.bit


def subscribe(state: WorldState, types: list[EventType], subscription: Subscription) -> None:
    for type in types:
        channel = _channel(state, type)
        # A new list, as a delivery may be going through the old one.
        channel.subscriptions = [*channel.subscriptions, subscription]
        _review(state, type)


def unsubscribe(state: WorldState, types: list[EventType], subscription: Subscription) -> None:
    subscription.active = False
    for type in types:
        channel = _channel(state, type)
        channel.subscriptions = [other for other in channel.subscriptions if other is not subscription]
        _review(state, type)
