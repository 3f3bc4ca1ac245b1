"""Events that content or the host raises by name."""

from __future__ import annotations

from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_later
from buffkit.events import EventType
from buffkit.state.records import ActorState, Sender
from buffkit.state.world import WorldState


def emit(
    state: WorldState,
    type: EventType,
    source: ActorState,
    target: ActorState,
    sender: Sender | None,
    tags: frozenset[str],
    given: dict[str, object],
) -> None:
    fields = {**state.library.events.defaults(type.name), **given}
    event = actor_event(type, source, target, sender, tags, fields)
    if is_wanted(state, type, event.about):
        raise_later(state, event)
