"""One dispatch for every event: the sender's script, its handlers, the listening buffs, the host's subscribers."""

from __future__ import annotations

from buffkit import events
from buffkit.definitions.base import NOWHERE, HandlerTable
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import is_wanted, running_order
from buffkit.dispatch.dormancy import is_active
from buffkit.dispatch.running import run_callback, run_handler
from buffkit.events import EventType
from buffkit.state.records import ActorState, Listener, SenderState
from buffkit.state.trace import EVENT
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import WorldState


def raise_own(
    state: WorldState,
    sender: SenderState,
    type: EventType,
    target: object,
    fields: dict[str, object] = NO_FIELDS,
    source: ActorState | None = None,
) -> None:
    """Deliver one of a sender's own events, at once."""
    definition = sender.definition
    caster = sender.caster
    script = sender.script
    if script is None and type.index not in definition.table.own and not is_wanted(state, type, caster):
        return
    event = Event(type, caster if source is None else source, target, caster, sender, definition.tags, fields)
    stamp(state, event)
    if script is not None:
        _run_own(state, sender, script.table, event)
    _run_own(state, sender, definition.table, event)
    if is_wanted(state, type, caster):
        deliver(state, event)


def _run_own(state: WorldState, sender: SenderState, table: HandlerTable, event: Event) -> None:
    handlers = table.own.get(event.type.index)
    if handlers is not None:
        for handler in handlers:
            run_handler(state, sender, handler, event)


def actor_event(
    type: EventType,
    source: ActorState,
    target: object,
    sender: SenderState | None,
    tags: frozenset[str],
    fields: dict[str, object] = NO_FIELDS,
) -> Event:
    about = source if type.about_source or not isinstance(target, ActorState) else target
    return Event(type, source, target, about, sender, tags, fields)


def raise_now(state: WorldState, event: Event) -> None:
    stamp(state, event)
    deliver(state, event)


def raise_later(state: WorldState, event: Event) -> None:
    stamp(state, event)
    event.cause = state.cause
    state.queue.append(event)


def stamp(state: WorldState, event: Event) -> None:
    """Mark the moment at which an event is raised."""
    event.horizon = state.serial
    if state.tap is not None:
        state.tap(event)
    if state.trace is not None:
        event.why = state.trace.add(EVENT, event.type.name, event.sender, NOWHERE, state.why, event)


def deliver(state: WorldState, event: Event) -> None:
    """Take an event to the listening buffs and the subscribers, and then let clocks count it."""
    channel = state.channels[event.type.index]
    for listener in _listeners(state, event, channel.listeners):
        buff = listener.buff
        if buff.ended or not can_hear(buff, event) or (buff.owner.dead and buff.owner is not event.about):
            continue
        if is_active(state, buff):
            run_handler(state, buff, listener.handler, event)
            if event.ledger is not None:
                tracing.enter_change(event.ledger, event, buff, listener.handler)
            if event.cancelled:
                return
    for subscription in channel.subscriptions:
        if subscription.active:
            run_callback(state, subscription.callback, event, event.why)
            if event.ledger is not None:
                tracing.enter_change(event.ledger, event, None, None)
            if event.cancelled:
                return
    if channel.counted:
        outer = state.why
        state.why = tracing.cause_of(state, event)
        state.referee.count(state, event)
        state.why = outer


def _listeners(state: WorldState, event: Event, hearing_all: list[Listener]) -> list[Listener]:
    """A copy: listeners are fixed when delivery starts."""
    index = event.type.index
    if event.about is None:
        everyone = [state.environment, *state.actors.values()]
        listeners = [listener for actor in everyone for listener in actor.listeners.get(index, ())]
        return sorted(listeners + hearing_all, key=running_order)
    local = event.about.listeners.get(index)
    if local is None:
        return hearing_all[:]
    return sorted(local + hearing_all, key=running_order) if hearing_all else local[:]


def can_hear(buff: SenderState, event: Event) -> bool:
    if buff.id > event.horizon:
        return False
    if event.type.own:
        return event.sender is not buff
    return event.type is not events.BUFF_GAINED or event.fields["buff"] is not buff
