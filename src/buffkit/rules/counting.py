"""What happens when a countdown has run out, and to the clocks of an actor who is no longer there to be counted."""

from __future__ import annotations

from buffkit.dispatch.running import run_actions
from buffkit.rules import pools
from buffkit.rules.ending import end
from buffkit.state import countdowns
from buffkit.state.records import ActorState, BuffState
from buffkit.state.trace import TIMER
from buffkit.state.work import Countdown, Delay
from buffkit.state.world import Frame, WorldState


def run_delay(state: WorldState, delay: Delay) -> None:
    if not (delay.linked and delay.sender.ended):
        frame = Frame(state, delay.sender, delay.sender.owner, delay.event)
        frame.locals = delay.locals
        run_actions(state, delay.later.body, frame, delay.cause)


def finish(state: WorldState, countdown: Countdown) -> None:
    countdowns.drop(state, countdown)
    delay = countdown.delay
    if delay is not None:
        outer = state.why
        if state.trace is not None:
            state.why = state.trace.add(TIMER, "delay", delay.sender, delay.later.body.place, outer, delay)
        run_delay(state, delay)
        state.why = outer
    elif countdown.purpose == countdowns.LINGER and countdown.sender is not None:
        end(state, countdown.sender, "link")
    elif countdown.purpose == countdowns.LIFETIME and countdown.holder is not None:
        pools.fade(state, countdown.holder)


def hand_over(state: WorldState, actor: ActorState) -> None:
    """It has died or gone, so what was on its clock as a caster counts its owner's events from now on."""
    for thing in list(actor.clocked.values()):
        if isinstance(thing, BuffState) and thing.owner is not actor:
            actor.clock_lost = state.serial
            countdowns.count_by(state, thing, thing.owner)
        elif isinstance(thing, Countdown) and thing.holder is not actor:
            thing.caster = None
            countdowns.count_by(state, thing, thing.holder)
        elif isinstance(thing, Countdown) and thing.delay is None and actor.gone:
            countdowns.drop(state, thing)
