"""The indexes of who listens for what. Each list is kept in running order."""

from __future__ import annotations

from buffkit.definitions.base import HEAR_ALL, Handler, HandlerTable
from buffkit.events import EventType
from buffkit.state.records import ActorState, BuffState, Listener
from buffkit.state.world import Channel, Subscription, WorldState


def is_wanted(state: WorldState, type: EventType, about: ActorState) -> bool:
    return state.channels[type.index].open or type.index in about.listeners


def review(state: WorldState, channel: Channel) -> None:
    channel.open = channel.counted or bool(channel.listeners) or bool(channel.subscriptions) or state.tap is not None
    state.audible = state.audible | channel.bit if channel.open else state.audible & ~channel.bit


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
            channel = state.channels[type.index]
            listeners = (
                channel.listeners if handler.hear == HEAR_ALL else buff.owner.listeners.setdefault(type.index, [])
            )
            listeners.insert(_position(listeners, buff, handler), listener)
            if handler.hear == HEAR_ALL:
                review(state, channel)
            else:
                buff.owner.hearing |= channel.bit


def discharge(state: WorldState, buff: BuffState, table: HandlerTable) -> None:
    for handler in table.listening:
        for type in handler.events:
            channel = state.channels[type.index]
            listeners = channel.listeners if handler.hear == HEAR_ALL else buff.owner.listeners[type.index]
            del listeners[_position(listeners, buff, handler)]
            if handler.hear == HEAR_ALL:
                review(state, channel)
            elif not listeners:
                del buff.owner.listeners[type.index]
                buff.owner.hearing &= ~channel.bit


def subscribe(state: WorldState, types: list[EventType], subscription: Subscription) -> None:
    for type in types:
        channel = state.channels[type.index]
        # A new list, as a delivery may be going through the old one.
        channel.subscriptions = [*channel.subscriptions, subscription]
        review(state, channel)


def unsubscribe(state: WorldState, types: list[EventType], subscription: Subscription) -> None:
    subscription.active = False
    for type in types:
        channel = state.channels[type.index]
        channel.subscriptions = [other for other in channel.subscriptions if other is not subscription]
        review(state, channel)
