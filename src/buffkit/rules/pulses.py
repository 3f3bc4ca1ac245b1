"""Following what drifts: each pool's `regen`, and the timer at which an actor is looked at again.

An actor has that timer only while a rule of its own rests on a value that is on the move, or its health is draining.
"""

from __future__ import annotations

from buffkit import limits
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.values import show
from buffkit.rules import drifting, pools, timing
from buffkit.state.live import holds, touch
from buffkit.state.records import ActorState, PoolState
from buffkit.state.schedule import PULSE
from buffkit.state.world import WorldState, actor_frame, frame_of


def begin(state: WorldState, actor: ActorState) -> None:
    """Before the changes of a touched actor are followed. A cached value would not say when it must be looked at."""
    state.next_look = -1
    if state.library.has_pulses:
        actor.epoch += 1
        state.looks += 1


def finish(state: WorldState, actor: ActorState) -> None:
    follow_regen(state, actor)
    _judge_buffs(state, actor)
    time = -1 if actor.gone else state.next_look
    flow = actor.health.flow
    drained = flow.ends if flow is not None and flow.rate < 0.0 and flow.limit <= 0.0 else None
    if drained is not None and drained > state.time and (time < 0 or drained < time):
        time = drained
    timer = actor.pulse
    if timer is None or timer.subject is None or timer.time != time:
        state.schedule.cancel(timer)
        actor.pulse = None if time < 0 else timing.set_timer(state, PULSE, 0, actor, time - state.time, actor.id)


def _judge_buffs(state: WorldState, actor: ActorState) -> None:
    for buff in actor.buffs if state.library.has_pulses else ():
        if buff.effect.is_pulsed:
            is_active(state, buff)
            if buff.effect.until is not None:
                holds(buff.effect.until, frame_of(state, buff))


def glance(state: WorldState, actor: ActorState) -> None:
    """Read all that `finish` would, and act on none of it."""
    for held in actor.pools:
        _rate(state, actor, held)
    _judge_buffs(state, actor)


def follow_regen(state: WorldState, actor: ActorState) -> None:
    for held in actor.pools:
        lacks_flow = held.flow is None and pools.needs_flow(state, actor, held)
        if held.flow is not None or held.pool.regen is not None or lacks_flow:
            rate = _rate(state, actor, held)
            if lacks_flow or rate != (0.0 if held.flow is None else held.flow.rate):
                pools.set_flow(state, actor, held, pools.pool_value(state, actor, held), rate)
                touch(state, actor)


def _rate(state: WorldState, actor: ActorState, held: PoolState) -> float:
    """One that fails is reported, and counts as 0."""
    formula = held.pool.regen
    if formula is None or actor.dead or actor is state.environment:
        return 0.0
    rate = (
        formula.amount
        if formula.fixed
        else drifting.followed(formula, actor_frame(state, actor), drifting.AVERAGED, 0.0)
    )
    if abs(rate) <= limits.FASTEST:
        return rate
    state.report(
        HandlerError(f"'regen' must be finite and at most {limits.FASTEST:g}, but is {show(rate)}", formula.place)
    )
    return 0.0


def fire(state: WorldState, actors: list[ActorState]) -> None:
    """All of one instant are taken together, before anything else that happens in it."""
    for actor in actors:
        actor.pulse = None
        touch(state, actor)
    for actor in actors:
        pools.follow_maxima(state, actor)
