"""Keeping live values up to date.

Whatever changes something that a live formula can read must `touch` the actor that it belongs to. That voids the
actor's cached values, and those of the actors whose formulas read it; they are computed again only when wanted.
The commonest changes know from the content what they can reach, and `alter` voids only that.
"""

from __future__ import annotations

from buffkit.definitions.numbers import Impact
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.state.records import ActorState, Timed
from buffkit.state.world import Frame, WorldState


def alter(state: WorldState, actor: ActorState, impact: Impact) -> None:
    """For a change that no watcher can see, hot callers skip this unless the impact `is_felt` or there is a feed."""
    if impact.is_wide or actor.readers or actor.observed or actor.blow is not None or state.feed is not None:
        touch(state, actor)
    elif impact.stats:
        stats = actor.stats
        for slot in impact.stats:
            stats[slot].stamp = -1
        if actor.course is not None:
            # It may be walking at the stat `speed`, which no formula reads.
            touch(state, actor)


def touch(state: WorldState, actor: ActorState) -> None:
    _void(state, actor)
    if not actor.readers:
        return
    pending = [actor]
    while pending:
        readers = pending.pop().readers
        for reader in readers.values():
            _void(state, reader)
            if reader.readers:
                pending.append(reader)
        readers.clear()


def _void(state: WorldState, actor: ActorState) -> None:
    actor.epoch += 1
    if not actor.unsettled:
        actor.unsettled = True
        state.unsettled.append(actor)
    if actor.guarded or actor.cast is not None or actor.side_casts or actor.blow is not None:
        state.alerted[actor.id] = actor
        state.alarm = True


def follow(reader: ActorState, actor: ActorState) -> None:
    """Note that one of `reader`'s live values has read something of `actor`'s."""
    if actor is not reader:
        if not actor.readers:
            actor.readers = {}
        actor.readers[reader.id] = reader


def displace(state: WorldState, actor: ActorState) -> None:
    """Note that areas and projectiles may now find an actor where they did not, or the reverse."""
    if state.feed is not None:
        state.feed.moved[actor.id] = actor
    if state.areas or state.projectiles or state.leashed:
        state.displaced[actor.id] = actor
        state.alarm = True


def note(state: WorldState, thing: Timed) -> None:
    """Something that clients see of a sender or a recharge has changed, and no `touch` says so."""
    if state.feed is not None:
        state.feed.note(thing)


def number_or(formula: Formula, frame: Frame, fallback: float) -> float:
    """For a rule that cannot stop half way: report a failure, and go on with `fallback`."""
    try:
        return formula.number(frame)
    except HandlerError as error:
        frame.state.report(error)
        return fallback


def holds(formula: Formula, frame: Frame) -> bool:
    """Like `number_or`, for a condition: one that fails is false."""
    try:
        return formula.truth(frame)
    except HandlerError as error:
        frame.state.report(error)
        return False
