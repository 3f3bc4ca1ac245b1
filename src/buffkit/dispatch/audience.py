"""The indexes of who listens for what. Each list is kept in running order."""

from __future__ import annotations

from collections.abc import Callable

from buffkit.definitions.base import HEAR_ALL, Handler, HandlerTable
from buffkit.events import EventType
from buffkit.state.records import ActorState, BuffListener, BuffState, Hearers
from buffkit.state.trace import Trace
from buffkit.state.work import Event
from buffkit.state.world import UNUSED_CHANNEL, Channel, Subscription, WorldState


def is_wanted(state: WorldState, type: EventType, about: ActorState) -> bool:
    """For built-in events, hot paths test the same as bits: `(state.audible | about.hearing) & bits`."""
    return state.channels[type.index].open or hearers_of(about, type.index) is not None


def hearers_of(actor: ActorState, event: int) -> Hearers | None:
    hearers = actor.hearers
    while hearers is not None and hearers.event != event:
        hearers = hearers.next
    return hearers


def listeners_of(actor: ActorState, event: int) -> list[BuffListener]:
    hearers = hearers_of(actor, event)
    return [] if hearers is None else hearers.crowd or [hearers]


def _channel(state: WorldState, type: EventType) -> Channel:
    if state.channels[type.index] is UNUSED_CHANNEL:
        state.channels[type.index] = Channel()
    return state.channels[type.index]


def _review(state: WorldState, type: EventType) -> None:
    channel = _channel(state, type)
    is_watched = bool(state.tapped & type.bit) or state.trace is not None
    channel.open = is_watched or channel.counted or bool(channel.listeners) or bool(channel.subscriptions)
    state.audible = state.audible | type.bit if channel.open else state.audible & ~type.bit


def count(state: WorldState, type: EventType) -> None:
    """Some clock counts this event."""
    _channel(state, type).counted = True
    _review(state, type)


def set_tap(state: WorldState, tap: Callable[[Event], object] | None, tapped: int) -> None:
    """`tapped` is a set of built-in events, as bits."""
    state.tap = tap
    state.tapped = tapped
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


def running_order(listener: BuffListener) -> tuple[float, int, int]:
    return listener.handler.order, listener.buff.id, listener.handler.rank


def _comes_before(listener: BuffListener, buff: BuffState, handler: Handler) -> bool:
    """By `running_order`."""
    if listener.handler.order != handler.order:
        return listener.handler.order < handler.order
    return listener.handler.rank < handler.rank if listener.buff is buff else listener.buff.id < buff.id


def _position(listeners: list[BuffListener], buff: BuffState, handler: Handler) -> int:
    low = 0
    high = len(listeners)
    while low < high:
        middle = (low + high) // 2
        if _comes_before(listeners[middle], buff, handler):
            low = middle + 1
        else:
            high = middle
    return low


def enlist(state: WorldState, buff: BuffState, table: HandlerTable) -> None:
    owner = buff.owner
    for handler in table.listening:
        for type in handler.events:
            if handler.hear == HEAR_ALL:
                everywhere = _channel(state, type).listeners
                everywhere.insert(_position(everywhere, buff, handler), BuffListener(buff, handler))
                _review(state, type)
                continue
            hearers = hearers_of(owner, type.index)
            if hearers is None:
                owner.hearers = Hearers(buff, handler, type.index, owner.hearers)
                owner.hearing |= type.bit
                continue
            crowd = hearers.crowd = hearers.crowd or [BuffListener(hearers.buff, hearers.handler)]
            crowd.insert(_position(crowd, buff, handler), BuffListener(buff, handler))


def discharge(state: WorldState, buff: BuffState, table: HandlerTable) -> None:
    owner = buff.owner
    for handler in table.listening:
        for type in handler.events:
            if handler.hear == HEAR_ALL:
                everywhere = _channel(state, type).listeners
                del everywhere[_position(everywhere, buff, handler)]
                _review(state, type)
                continue
            _leave_hearers(owner, type, buff, handler)


def _leave_hearers(owner: ActorState, type: EventType, buff: BuffState, handler: Handler) -> None:
    before: Hearers | None = None
    hearers = owner.hearers
    while hearers is not None and hearers.event != type.index:
        before = hearers
        hearers = hearers.next
    assert hearers is not None
    crowd = hearers.crowd
    if crowd is not None:
        del crowd[_position(crowd, buff, handler)]
        hearers.buff = crowd[0].buff
        hearers.handler = crowd[0].handler
        hearers.crowd = crowd if len(crowd) > 1 else None
        return
    owner.hearing &= ~type.bit
    if before is None:
        owner.hearers = hearers.next
    else:
        before.next = hearers.next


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
