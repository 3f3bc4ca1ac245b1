"""Using an ability, once `judging` lets it: the cast time, the payment and the channel."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import INF, to_units
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch import tracing
from buffkit.dispatch.delivery import raise_now, raise_own
from buffkit.errors import HandlerError
from buffkit.events import EventType
from buffkit.rules import (
    ability_modifiers,
    busy,
    charges,
    holding,
    leashes,
    pools,
    queueing,
    recasts,
    senders,
    space,
    timing,
    toggles,
)
from buffkit.rules.ending import FINISHED, end
from buffkit.rules.hiding import is_hidden_from
from buffkit.rules.judging import QUEUED, Attempt, Terms, aim_at, judge, last_checks
from buffkit.state import countdowns
from buffkit.state.live import alter, note
from buffkit.state.records import ActorState, CastState, Press
from buffkit.state.schedule import COMPLETION
from buffkit.state.streams import Bookmark
from buffkit.state.ties import enter_cast, retie
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import WorldState, frame_of

_STARTED: Final = events.ABILITY_STARTED.bit
_CAST_OUT: Final = events.CAST_OUT.bit
_CAST_IN: Final = events.CAST_IN.bit


def ask(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> Attempt:
    """Judge a use without making it, or spending a roll on it."""
    bookmark = Bookmark(state, actor)
    try:
        attempt = judge(state, actor, ability, target, terms)
        if attempt.refusal and ability.has_input and terms is None:
            _offer_to_queue(state, attempt)
        return attempt
    finally:
        bookmark.rewind()


def use(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    attempt = judge(state, actor, ability, target)
    if not attempt.refusal:
        _start(state, attempt)
        return attempt
    if ability.has_input and _offer_to_queue(state, attempt):
        queueing.hold(state, attempt.cast, target is None)
    if state.trace is not None:
        tracing.note(state, "use", attempt)
    return attempt


def use_on_terms(state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms) -> Attempt:
    """Such a use is never queued."""
    attempt = judge(state, actor, ability, target, terms)
    if attempt.refusal:
        tracing.note(state, "use", attempt)
        return attempt
    _start(state, attempt, terms.given)
    if attempt.made is not None and actor.cast in terms.within:
        busy.take_over(state, attempt.made)
    return attempt


def _offer_to_queue(state: WorldState, attempt: Attempt) -> bool:
    if attempt.ability.input.queue is None or not queueing.would_wait(state, attempt.cast, attempt.refusal):
        return False
    attempt.refusal = ""
    attempt.word = QUEUED
    return True


def use_queued(state: WorldState, actor: ActorState) -> None:
    """Its wait is over. If it is refused now, it is dropped."""
    queued = queueing.take_due(state, actor)
    if queued is None or queued.press is None:
        return
    try:
        attempt = judge(state, actor, queued.ability, None if queued.press.is_aimless else queued.target)
        if not attempt.refusal:
            if attempt.made is not None and attempt.made.press is not None:
                attempt.made.press.is_released = queued.press.is_released
            _start(state, attempt)
        elif state.trace is not None:
            tracing.note(state, "use", attempt)
    except HandlerError as error:
        error.locate(queued.ability.place)
        state.report(error)


def try_use(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> Attempt:
    """For a caller to whom a refusal is routine, and no news for the log. It neither queues nor will ever release."""
    attempt = judge(state, actor, ability, target, terms)
    if not attempt.refusal:
        if ability.has_input and attempt.made is not None and attempt.made.press is not None:
            attempt.made.press.is_unattended = True
        _start(state, attempt, NO_FIELDS if terms is None else terms.given)
    return attempt


def _start(state: WorldState, attempt: Attempt, given: dict[str, object] = NO_FIELDS) -> None:
    cast = attempt.made
    ability = attempt.ability
    actor = attempt.caster
    if cast is None:
        toggles.switch_off(state, actor, ability)
        return
    if ability.has_input and not _make_way(state, attempt):
        return
    counting = ability_modifiers.keep(state, cast, True) if ability.modified else None
    if ability.vars:
        senders.evaluate_vars(state, cast, given)
    if ability.lockout:
        charges.lock(state, cast)
    senders.admit(state, cast, None)
    cast.expires = 0.0
    if cast.press is None:
        actor.cast = cast
        enter_cast(state, cast)
    else:
        busy.take_up(state, cast)
    if cast.target is not actor:
        space.look_at(state, actor, cast.target)
    if state.library.casting_impact.is_felt or state.feed is not None:
        alter(state, actor, state.library.casting_impact)
    is_heard = (ability.heard | state.audible | actor.hearing) & _STARTED
    if is_heard:
        senders.attach_script(state, cast)
        _raise(state, cast, events.ABILITY_STARTED)
    if counting:
        ability_modifiers.take_uses(state, cast, counting)
    if cast.ended:
        return
    if not ability.is_instant and _begin_cast_time(state, cast):
        return
    if ability.has_steady_checks and not is_heard:
        # Nothing has happened that could make the checks answer differently a second time.
        _pay_and_cast(state, cast, attempt.bill)
    else:
        complete(state, cast)


def _make_way(state: WorldState, attempt: Attempt) -> bool:
    """End what the ability `cancels`. Say whether the handlers of that have left the way free."""
    actor, ability = attempt.caster, attempt.ability
    if not ability.input.cancels:
        return True
    for other in busy.running(actor):
        if busy.replaces(ability, other):
            end(state, other, "replaced")
    finished = busy.recovering(state, actor)
    if finished is not None and busy.skips_recovery(ability, finished):
        busy.end_recovery(state, actor)
    if ability.input.is_concurrent:
        attempt.hindrance = busy.hindrance(state, actor, ability)
    elif attempt.made is None or attempt.made.press is None or not attempt.made.press.is_aside:
        attempt.hindrance = actor.cast
    attempt.refusal = "dead" if actor.dead else "" if attempt.hindrance is None else "busy"
    return not attempt.refusal


def _begin_cast_time(state: WorldState, cast: CastState) -> bool:
    """Say whether that is all for now."""
    try:
        seconds = cast.ability.cast_time.number(frame_of(state, cast))
    except HandlerError as error:
        _abandon(state, cast, error)
        return True
    if to_units(seconds) <= 0.0:
        return False
    cast.expires = to_units(seconds)
    cast.tick_timer = timing.timer_after(state, COMPLETION, cast.id, cast, seconds)
    return True


def complete(state: WorldState, cast: CastState) -> None:
    """The cast time is over, or the hold that follows it."""
    if cast.press is not None and _is_held_back(state, cast, cast.press):
        return
    attempt = Attempt(cast.ability, cast.caster, cast.level, cast.target)
    try:
        refusal = last_checks(state, attempt, cast)
    except HandlerError as error:
        _abandon(state, cast, error)
        return
    if refusal:
        end(state, cast, refusal)
    else:
        _pay_and_cast(state, cast, attempt.bill)


def _is_held_back(state: WorldState, cast: CastState, press: Press) -> bool:
    if press.is_holding:
        holding.finish(state, cast, press)
        return False
    if not cast.ability.input.holds:
        return False
    if press.is_released and holding.is_too_soon(state, cast):
        end(state, cast, "released")
        return True
    return holding.begin(state, cast, press)


def _pay_and_cast(state: WorldState, cast: CastState, bill: list[float]) -> None:
    ability = cast.ability
    caster = cast.caster
    if bill:
        for index, cost in enumerate(ability.costs):
            held = caster.pools[cost.pool.slot]
            pools.set_pool(state, caster, held, pools.pool_value(state, caster, held) - bill[index], caster)
            if state.payment is not None:
                state.payment(cast, held.pool.name, bill[index])
    press = cast.press
    if ability.cooldown is not None and (press is None or (press.number == 1 and not press.is_borrowed)):
        charges.spend(state, cast)
    if press is not None and not press.is_borrowed:
        recasts.count(state, cast, press.number)
    _take_effect(state, cast)
    if cast.ended:
        return
    if ability.channels:
        _begin_channel(state, cast)
    else:
        end(state, cast, FINISHED)


def cast_free(
    state: WorldState, caster: ActorState, ability: AbilityDef, level: int, target: object, given: dict[str, object]
) -> None:
    """The `cast` action: no checks, cost, cooldown, cast time or channel."""
    if ability.toggle is not None and toggles.switch_off(state, caster, ability):
        return
    cast = CastState(ability, caster, level, aim_at(state, ability, target))
    if ability.modified:
        ability_modifiers.keep(state, cast, False)
    senders.evaluate_vars(state, cast, given)
    try:
        senders.admit(state, cast, None)
        senders.attach_script(state, cast)
        _take_effect(state, cast)
        end(state, cast, FINISHED)
    except BaseException:
        # It is in no index, so mending would not find it.
        cast.ended = True
        raise


def _take_effect(state: WorldState, cast: CastState) -> None:
    if (state.audible | cast.caster.hearing) & _CAST_OUT:
        _announce(state, cast, events.CAST_OUT, cast.caster)
    target = cast.target
    if isinstance(target, ActorState) and (state.audible | target.hearing) & _CAST_IN:
        _announce(state, cast, events.CAST_IN, target)
    if cast.ability.toggle is not None and not cast.ended:
        toggles.switch_on(state, cast)
    if not cast.ended:
        raise_own(state, cast, events.ABILITY_CAST, cast.target)


def _announce(state: WorldState, cast: CastState, type: EventType, about: ActorState) -> None:
    target = cast.target
    if cast.ended:
        return
    event = Event(type, cast.caster, target, about, cast, cast.ability.tags)
    raise_now(state, event)
    if event.target is not target:
        former = cast.target
        cast.target = cast.caster if event.target is None else aim_at(state, cast.ability, event.target)
        retie(cast, former)
        retie(cast, cast.target)
    if event.cancelled:
        end(state, cast, "cancelled")
    elif cast.target is not target and is_hidden_from(state, cast.target, cast.caster):
        end(state, cast, "target")


def _begin_channel(state: WorldState, cast: CastState) -> None:
    formula = cast.ability.channel_duration
    try:
        seconds = INF if formula is None else formula.number(frame_of(state, cast))
    except HandlerError as error:
        _abandon(state, cast, error)
        return
    cast.channelling = True
    note(state, cast)
    cast.origin = state.time
    cast.expires = to_units(max(0.0, seconds))
    clock = cast.ability.channel_clock
    if clock is not None:
        timing.start(state, cast, clock, cast.caster)
        countdowns.judge_skip(cast, clock, frame_of(state, cast))
    timing.read_period(state, cast)
    timing.retime(state, cast)
    if cast.press is not None and cast.press.is_released:
        end(state, cast, FINISHED)
    elif cast.press is not None:
        leashes.attach(state, cast, cast.press)


def _raise(state: WorldState, cast: CastState, type: EventType) -> None:
    if not cast.ended:
        raise_own(state, cast, type, cast.target)


def _abandon(state: WorldState, cast: CastState, error: HandlerError) -> None:
    state.report(error)
    end(state, cast, "interrupted")


def interrupt(state: WorldState, actor: ActorState, reason: str) -> None:
    for cast in busy.running(actor):
        end(state, cast, reason)
