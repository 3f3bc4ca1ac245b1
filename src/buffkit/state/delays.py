"""Finding one actor's waiting delays without going through the whole schedule.

A world keeps this index only from the first time that it is asked, which is when an actor is first saved.
"""

from __future__ import annotations

from buffkit.state import population
from buffkit.state.records import ActorState
from buffkit.state.schedule import Timer
from buffkit.state.work import Delay
from buffkit.state.world import WorldState


def timers_of(state: WorldState, actor: ActorState) -> list[Timer]:
    """Those of the delays that its buffs, casts, projectiles and areas have scheduled, in no particular order."""
    if state.delays is None:
        state.delays = {}
        for timer in state.schedule.pending():
            file(state, timer)
    return list(state.delays.get(actor.id, ()))


def file(state: WorldState, timer: Timer) -> None:
    delay = timer.subject
    if state.delays is not None and isinstance(delay, Delay):
        state.delays.setdefault(delay.sender.owner.id, {})[timer] = None


def strike(state: WorldState, timer: Timer, delay: Delay) -> None:
    """A delay waits no longer."""
    population.leave(state, delay.later)
    if state.delays is not None:
        owner = delay.sender.owner.id
        timers = state.delays[owner]
        del timers[timer]
        if not timers:
            del state.delays[owner]


def cancel(state: WorldState, timer: Timer) -> None:
    delay = timer.subject
    if isinstance(delay, Delay):
        strike(state, timer, delay)
        state.schedule.cancel(timer)
