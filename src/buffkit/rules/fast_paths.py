"""Fast paths for what is common and has no audience: a plain hit, tick, application or expiry that nobody hears.

Each takes its case only when the general rule would build no event and would touch nothing, and otherwise declines
before it has changed anything. `content.fast_paths` says which effects can qualify. They run only on a world at rest.
"""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import EXACT_UNITS, INF, MICROSECOND
from buffkit.definitions.base import PlainHit
from buffkit.definitions.numbers import rounded
from buffkit.definitions.senders import EffectDef
from buffkit.dispatch.audience import hearers_of
from buffkit.errors import HandlerError
from buffkit.formula.values import FORGIVEN
from buffkit.rules.membership import drop
from buffkit.rules.pools import fit
from buffkit.state import population
from buffkit.state.records import ActorState, BuffState
from buffkit.state.schedule import EXPIRY, KIND_BITS, KIND_MASK, LATE, TICK, Timer
from buffkit.state.world import WorldState, frame_of

_OF_APPLYING: Final = events.bits(events.BUFF_OUT, events.BUFF_IN, events.BUFF_GAINED, events.EFFECT_CREATED)
_OF_ENDING: Final = events.bits(events.EFFECT_DESTROYED, events.BUFF_LOST)
_OF_TICKING: Final = events.bits(events.EFFECT_PERIOD)
_EXPIRING: Final = LATE + EXPIRY
_TAKEN: Final = events.bits(events.DAMAGE_TAKEN)


def _health_after(actor: ActorState, hit: PlainHit, amount: float) -> float:
    """What a hit would leave, or 0 if more would come of it than that one number."""
    health = actor.health
    if health.stamp != actor.epoch or actor.observed or actor.immunities or actor.dead or not actor.id:
        return 0.0
    if hit.rounding:
        after = fit(health, health.value + hit.sign * rounded(hit.rounding, amount))
    else:
        after = health.value + hit.sign * amount
    if after >= health.high - FORGIVEN:
        return health.high
    return after if after > health.low + FORGIVEN else 0.0


def _react(state: WorldState, heard: int, source: ActorState, target: ActorState) -> bool:
    """Serve the target's listeners, if there is none, or one whose answer is a plain hit that nobody hears in turn."""
    if heard != _TAKEN:
        return heard == 0
    hearers = hearers_of(target, events.DAMAGE_TAKEN.index)
    if hearers is None or hearers.crowd is not None:
        return False
    buff = hearers.buff
    answer = hearers.handler.plain_hit
    if answer is None or not answer.strikes_back or buff.effect.may_sleep or source is target:
        return False
    if state.audible & answer.of_anyone or buff.caster.hearing & answer.of_source or source.hearing & answer.of_target:
        return False
    after = _health_after(source, answer, answer.amount.amount) if answer.amount.fixed else 0.0
    if after == 0.0:
        return False
    health = source.health
    health.value = after
    health.stored = after
    return True


def apply_instant(state: WorldState, hit: PlainHit, owner: ActorState, caster: ActorState) -> bool:
    if (state.audible or owner.hearing or caster.hearing) and (
        (state.audible | owner.hearing | caster.hearing) & _OF_APPLYING
        or state.audible & hit.of_anyone
        or caster.hearing & hit.of_source
    ):
        return False
    after = _health_after(owner, hit, hit.amount.amount)
    if after == 0.0 or (owner.hearing and not _react(state, owner.hearing & hit.of_target, caster, owner)):
        return False
    owner.health.value = owner.health.stored = after
    state.serial += 1
    return True


def apply_modifiers_only(
    state: WorldState, effect: EffectDef, owner: ActorState, caster: ActorState, level: int
) -> BuffState | None:
    if (state.audible | owner.hearing | caster.hearing) & _OF_APPLYING or owner.immunities or owner.observed:
        return None
    if owner.dead or owner.cast is not None or owner.side_casts or owner.readers or owner.course is not None:
        return None
    buff = BuffState(effect, owner, caster, level, 1.0)
    age = state.serial + 1
    state.serial = age
    buff.id = age
    buff.origin = state.time
    buff.ended = False
    owner.buffs.append(buff)
    head_count = state.population.get(effect)
    if head_count is None:
        population.join(state, effect)
    else:
        # What the host makes is never cut, so it need only be counted.
        head_count.living += 1
    for slot in effect.modified_slots:
        held = owner.stats[slot]
        held.stamp = -1
        if held.buffs is None:
            held.buffs = [buff]
        else:
            held.buffs.append(buff)
    if effect.fixed_units < INF:
        buff.duration = effect.fixed_seconds
        buff.expires = effect.fixed_units
        delay = effect.fixed_delay
        buff.expiry_timer = state.schedule.set(state.time + delay, (age << KIND_BITS) + _EXPIRING, buff, delay)
    return buff


def fire_run(state: WorldState, time: int, late: bool) -> bool:
    """Fire as many of the first timers as are plain, and say whether there were any."""
    first = state.schedule.heads[0]
    buff = first.subject
    if not isinstance(buff, BuffState) or state.feed is not None:
        return False
    effect = buff.effect
    hit = effect.plain_tick
    if hit is not None and buff.caster.hearing & hit.of_source:
        return False
    # Only within one run, and before the head of any other, is the order known without the heap.
    last_time = min(time, state.schedule.second_time() - 1)
    if first.order & KIND_MASK == TICK:
        return hit is not None and _tick_run(state, first, effect, hit, last_time)
    return effect.only_modifies and _expire_run(state, first, last_time if late else min(last_time, time - 1))


def _tick_run(state: WorldState, first: Timer, effect: EffectDef, hit: PlainHit, last_time: int) -> bool:
    if state.audible & (hit.of_anyone | _OF_TICKING):
        return False
    period = effect.fixed_units
    delay = effect.fixed_delay
    # The next tick, too, must be clear of the expiry, near which the rules for the last tick take over.
    margin = period + MICROSECOND
    last_time = min(last_time, first.time + delay - 1)
    formula = hit.amount
    fixed = formula.fixed
    amount = formula.amount
    last: Timer | None = None
    timer: Timer | None = first
    while timer is not None and (timer.time <= last_time or last is None):
        buff = timer.subject
        if not isinstance(buff, BuffState) or buff.effect is not effect or buff.tick_timer is not timer or timer.streak:
            break
        due = buff.last_tick + period
        caster = buff.caster
        if buff.period != period or due + margin >= buff.expires or due + margin >= EXACT_UNITS:
            break
        if caster.hearing and caster.hearing & (hit.of_source | _OF_TICKING):
            break
        if not fixed:
            amount = _amount(state, hit, buff)
        owner = buff.owner
        after = 0.0 if amount < 0.0 else _health_after(owner, hit, amount)
        if after == 0.0 or (owner.hearing and not _react(state, owner.hearing & hit.of_target, caster, owner)):
            break
        owner.health.value = owner.health.stored = after
        buff.last_tick = due
        timer.time += delay
        last = timer
        timer = timer.next
    if last is None:
        return False
    state.time = last.time - delay
    state.schedule.requeue(first, last, delay)
    return True


def _amount(state: WorldState, hit: PlainHit, buff: BuffState) -> float:
    """Below 0 if it fails: the general rule will evaluate it again, and report that."""
    try:
        return hit.amount.number(frame_of(state, buff))
    except HandlerError:
        return -1.0


def _expire_run(state: WorldState, first: Timer, last_time: int) -> bool:
    if state.audible & _OF_ENDING:
        return False
    count = 0
    last: Timer | None = None
    timer: Timer | None = first
    while timer is not None and timer.time <= last_time:
        buff = timer.subject
        if not isinstance(buff, BuffState) or buff.expiry_timer is not timer or not buff.effect.only_modifies:
            break
        owner = buff.owner
        if (
            (owner.hearing | buff.caster.hearing) & _OF_ENDING
            or owner.observed
            or owner.readers
            or owner.course is not None
            or buff.links
            or buff.parent is not None
        ):
            break
        buff.ended = True
        buff.elapsed += timer.time - buff.origin
        buff.origin = timer.time
        buff.rate = 0.0
        buff.expiry_timer = None
        drop(owner.buffs, buff)
        state.population[buff.effect].living -= 1
        for slot in buff.effect.modified_slots:
            held = owner.stats[slot]
            held.stamp = -1
            drop(held.buffs, buff)
        count += 1
        timer.subject = None
        last = timer
        timer = timer.next
    if last is None:
        return False
    state.time = last.time
    state.schedule.retire(first, last, count)
    return True
