"""A use that comes a little too early, and waits.

The actor has one timer, for when the use is expected to be possible or else for when it gives up. That is worked out
again whenever the actor is touched, and `content.impacts` sees to it that whatever may end the wait is a touch.
"""

from __future__ import annotations

from typing import Final

from buffkit.clock import INF, deadline, to_units
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import FORGIVEN
from buffkit.rules import busy, charges, pools, recasts, timing
from buffkit.state import countdowns
from buffkit.state.live import touch
from buffkit.state.records import ActorState, CastState, Press
from buffkit.state.schedule import LAST_AGE, QUEUE
from buffkit.state.streams import Bookmark
from buffkit.state.world import WorldState, frame_of

WAITED_OUT: Final = ("busy", "cooldown", "cost")


def would_wait(state: WorldState, cast: CastState, refusal: str) -> bool:
    """`cast` stands for a use that has been refused."""
    if refusal not in WAITED_OUT or cast.ability.input.queue is None:
        return False
    wait = wait_for(state, cast, refusal == "cost")
    return wait < INF and wait <= to_units(_guess(state, cast, cast.ability.input.queue, 0.0))


def hold(state: WorldState, cast: CastState, is_aimless: bool) -> None:
    cast.press = Press()
    cast.press.is_aimless = is_aimless
    if cast.ability.vars:
        # They are evaluated when it starts, but a saved sender has a value for each.
        cast.vars = [None] * len(cast.ability.vars)
    hands = busy.hands_of(cast.caster)
    hands.queued = cast
    hands.gives_up = deadline(state.time, _guess(state, cast, cast.ability.input.queue, 0.0))
    touch(state, cast.caster)


def follow(state: WorldState, actor: ActorState) -> None:
    hands = actor.hands
    if hands is None or not isinstance(hands.queued, CastState):
        return
    delay = int(min(wait_for(state, hands.queued, True), float(max(0, hands.gives_up - state.time))))
    timer = actor.waiting
    if timer is None or timer.subject is None or timer.time != state.time + delay:
        state.schedule.cancel(timer)
        actor.waiting = timing.set_timer(state, QUEUE, LAST_AGE, actor, delay, actor.id)


def take_due(state: WorldState, actor: ActorState) -> CastState | None:
    """Its timer has fired. The use, if it is now to be made or refused for good."""
    actor.waiting = None
    hands = actor.hands
    cast = None if hands is None else hands.queued
    if hands is None or not isinstance(cast, CastState):
        return None
    touch(state, actor)
    if state.time < hands.gives_up and wait_for(state, cast, True) > 0.0:
        return None
    hands.queued = None
    return cast


def _guess(state: WorldState, cast: CastState, formula: Formula | None, default: float) -> float:
    """It spends no roll. If the formula fails, that is reported when the rules come to it."""
    if formula is None or formula.fixed:
        return default if formula is None else formula.amount
    bookmark = Bookmark(state, cast.caster)
    try:
        return formula.number(frame_of(state, cast))
    except HandlerError:
        return 0.0
    finally:
        bookmark.rewind()


def wait_for(state: WorldState, cast: CastState, with_cost: bool) -> float:
    """In units, if nothing happens meanwhile."""
    actor, ability = cast.caster, cast.ability
    if actor.clocked and any(countdowns.lock_of(actor, group) for group in ability.lockout):
        # No number of seconds ends a lock that counts events.
        return INF
    wait = max(_busy_for(state, cast), to_units(charges.lock_left(state, actor, ability)))
    if recasts.next_number(state, actor, ability) > 1:
        return max(wait, float(recasts.gap_left(state, actor, ability)))
    recharge = actor.recharges.get(ability)
    if recharge is not None and recharge.spent + 1.0 > _guess(state, cast, ability.charges, 1.0) + FORGIVEN:
        timer = recharge.expiry_timer
        if timer is not None:
            wait = max(wait, float(timer.time - state.time))
        elif recharge.counter is None and recharge.rate > 0.0:
            # A replica sets no timers.
            wait = max(wait, to_units(timing.remaining(state, recharge) / recharge.rate))
        else:
            wait = INF
    for cost in ability.costs if with_cost else ():
        amount = _guess(state, cast, cost.formula, 0.0)
        wait = max(wait, pools.time_to_afford(state, actor, actor.pools[cost.pool.slot], amount))
    return wait


def _busy_for(state: WorldState, wanted: CastState) -> float:
    cast = busy.hindrance(state, wanted.caster, wanted.ability)
    if cast is None or cast.ended:
        return 0.0 if cast is None else float(busy.recovery_left(state, wanted.caster))
    ability = cast.ability
    seconds = 0.0
    if not cast.channelling:
        press = cast.press
        if ability.input.holds and press is not None and not (press.is_holding or press.is_released):
            seconds += _guess(state, cast, ability.input.most_hold, INF)
        if ability.channels:
            seconds += _guess(state, cast, ability.channel_duration, INF)
    if not busy.skips_recovery(wanted.ability, cast):
        seconds += _guess(state, cast, ability.input.recovery, 0.0)
    left = INF if cast.counter is not None else timing.remaining(state, cast)
    return to_units(left + max(0.0, seconds))
