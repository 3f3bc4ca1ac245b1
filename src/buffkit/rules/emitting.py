"""Events that content or the host raises by name, and whose turn they make it."""

from __future__ import annotations

from buffkit import events
from buffkit.dispatch.delivery import actor_event, deliver, raise_later, stamp
from buffkit.events import EventType
from buffkit.state.live import touch
from buffkit.state.records import ActorState, SenderState
from buffkit.state.work import Event
from buffkit.state.world import WorldState


def emit(
    state: WorldState,
    type: EventType,
    source: ActorState,
    target: ActorState,
    sender: SenderState | None,
    tags: frozenset[str],
    given: dict[str, object],
    queued: bool,
) -> Event:
    return send(state, event_for(state, type, source, target, sender, tags, given), queued)


def event_for(
    state: WorldState,
    type: EventType,
    source: ActorState,
    target: ActorState,
    sender: SenderState | None,
    tags: frozenset[str],
    given: dict[str, object],
) -> Event:
    event = actor_event(type, source, target, sender, tags, {**state.library.events.defaults(type.name), **given})
    if target is state.environment:
        event.about = None
    return event


def send(state: WorldState, event: Event, queued: bool) -> Event:
    if queued:
        raise_later(state, event)
    else:
        stamp(state, event)
        deliver_emitted(state, event)
    return event


def deliver_emitted(state: WorldState, event: Event) -> None:
    if event.type is events.TURN_START and event.about is not None:
        _set_acting(state, event.about)
    deliver(state, event)
    if event.type is events.TURN_END and event.about is not None and event.about is state.acting:
        _set_acting(state, None)


def _set_acting(state: WorldState, actor: ActorState | None) -> None:
    state.acting = actor
    # Live formulas that read `acting` follow the environment.
    touch(state, state.environment)
