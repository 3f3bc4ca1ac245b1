"""One dispatch for every event: the sender's script, its handlers, the listening buffs, the host's subscribers."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.definitions.base import NOWHERE, Handler
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import listeners_of, running_order
from buffkit.dispatch.dormancy import is_active
from buffkit.dispatch.modifying import apply_modifiers
from buffkit.dispatch.running import run_callback, run_handler
from buffkit.events import EventType
from buffkit.state import binding
from buffkit.state.records import ActorState, BuffListener, BuffState, SenderState
from buffkit.state.trace import EVENT
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import Channel, WorldState

_NO_HANDLERS: Final[list[Handler]] = []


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
    if not (definition.heard | state.audible | caster.hearing) & type.bit:
        return
    event = Event(type, caster if source is None else source, target, caster, sender, definition.tags, fields)
    event.horizon = state.serial
    if state.audible:
        stamp(state, event)
    if sender.script is not None:
        for handler in sender.script.table.own.get(type.index, _NO_HANDLERS):
            run_handler(state, sender, handler, event)
    for handler in definition.table.own.get(type.index, _NO_HANDLERS):
        run_handler(state, sender, handler, event)
    if (state.audible | caster.hearing) & type.bit:
        deliver(state, event)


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
    event.horizon = state.serial
    if state.audible:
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
    type = event.type
    about = event.about
    channel = state.channels[type.index]
    if about is None or channel.listeners or type is events.KILLED:
        _tell_each(state, event, _gathered(state, event, channel.listeners))
    else:
        hearers = about.hearers
        while hearers is not None and hearers.event != type.index:
            hearers = hearers.next
        if hearers is not None and hearers.crowd is None:
            _tell(state, event, hearers.buff, hearers.handler)
        elif hearers is not None and hearers.crowd is not None:
            # A copy: listeners are fixed when delivery starts.
            _tell_each(state, event, hearers.crowd[:])
    if event.cancelled:
        return
    if event.modifiers is not None:
        apply_modifiers(state, event, event.modifiers)
    if channel.open:
        _deliver_to_others(state, event, channel)


def _tell_each(state: WorldState, event: Event, listeners: list[BuffListener]) -> None:
    for listener in listeners:
        _tell(state, event, listener.buff, listener.handler)
        if event.cancelled:
            return


def _tell(state: WorldState, event: Event, buff: BuffState, handler: Handler) -> None:
    if buff.ended or buff.id > event.horizon or (buff.owner.dead and buff.owner is not event.about):
        return
    if (event.type.carries_amount or can_hear(buff, event)) and (not buff.effect.may_sleep or is_active(state, buff)):
        run_handler(state, buff, handler, event)
        if event.ledger is not None:
            tracing.enter_change(event.ledger, event, buff, handler)


def _deliver_to_others(state: WorldState, event: Event, channel: Channel) -> None:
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


def _gathered(state: WorldState, event: Event, hearing_all: list[BuffListener]) -> list[BuffListener]:
    """The listeners of an event that may be heard by the buffs of more than one actor."""
    actors = [state.environment, *state.actors.values()] if event.about is None else [event.about]
    if event.type is events.KILLED:
        actors += binding.masters(event.source)
    listeners = [listener for actor in actors for listener in listeners_of(actor, event.type.index)]
    return sorted(listeners + hearing_all, key=running_order)


def can_hear(buff: SenderState, event: Event) -> bool:
    if buff.id > event.horizon:
        return False
    if event.type.own:
        return event.sender is not buff
    return event.type is not events.BUFF_GAINED or event.fields["buff"] is not buff
