"""Pools: stored numbers that follow their bounds, and the moment of death."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.definitions.numbers import rounded
from buffkit.dispatch import tracing
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import FORGIVEN, defined, round_up
from buffkit.rules import drifting, flows
from buffkit.state.live import alter, displace, number_or, touch
from buffkit.state.records import ActorState, Blow, Flow, PoolState
from buffkit.state.work import Death
from buffkit.state.world import WorldState, actor_frame
from buffkit.tags import NO_TAGS


def pool_value(state: WorldState, actor: ActorState, held: PoolState) -> float:
    """What the pool holds, or would hold once it had followed its maximum. This also brings its bounds up to date."""
    if held.stamp != actor.epoch:
        held.stamp = actor.epoch
        if actor.frozen:
            held.low = min(0.0, held.stored)
            held.high = held.stored_high
            held.value = held.stored
            return held.value
        held.low = _bound(state, actor, held.pool.low, held.low)
        held.high = _bound(state, actor, held.pool.high, held.high)
        if held.pool.is_health:
            held.low = max(0.0, held.low)
            held.high = max(0.0, held.high)
        elif held.high < 0.0:
            held.high = max(held.low, held.high)
        if held.pool.is_health and actor.dead:
            held.value = 0.0
        elif held.flow is None:
            held.value = _followed(held, held.stored)
        else:
            return _flowed(state, actor, held, held.flow)
    return held.value


def _flowed(state: WorldState, actor: ActorState, held: PoolState, flow: Flow) -> float:
    held.stamp = -1
    held.value = _followed(held, flows.shown(held, flow, state.time))
    if state.lens == drifting.EXACT:
        if held.pool.exact_high is not None:
            _cap(state, actor, held, held.pool.exact_high)
        return held.value
    if flow.rate == 0.0 or (flow.ends is not None and flow.ends <= state.time):
        return held.value
    return _followed(held, flows.shown(held, flow, max(flow.since, drifting.last_pulse(state, flow.ends))))


def _cap(state: WorldState, actor: ActorState, held: PoolState, formula: Formula) -> None:
    """Hold a pool under a maximum that has fallen since the last pulse. Nothing is stored, so a read leaves no mark."""
    try:
        high = formula.number(actor_frame(state, actor))
    except HandlerError:
        # If the fault lasts, the next pulse reports it.
        return
    if high < 0.0:
        high = 0.0 if held.pool.is_health else max(held.low, high)
    held.high = min(held.high, high)
    held.value = min(held.value, held.high)


def _uncap(state: WorldState, actor: ActorState, held: PoolState) -> float:
    """Undo `_cap`. What is stored follows the maximum only by pulses, or it would depend on how often that is done."""
    held.stamp = -1
    former = drifting.look_through(state, drifting.STEPPED)
    try:
        pool_value(state, actor, held)
    finally:
        drifting.look_through(state, former)
    return held.value


def needs_flow(state: WorldState, actor: ActorState, held: PoolState) -> bool:
    """A pool whose maximum drifts has a flow even at a rate of 0, so that no read of it is cached."""
    return held.pool.exact_high is not None and actor is not state.environment


def _bound(state: WorldState, actor: ActorState, formula: Formula, previous: float) -> float:
    return formula.amount if formula.fixed else number_or(formula, actor_frame(state, actor), previous)


def _followed(held: PoolState, stored: float) -> float:
    old = held.stored_high
    new = held.high
    if new == old:
        return _clamped(held, stored)
    value = stored
    if abs(old) < INF and abs(new) < INF:
        if held.pool.resize == "ratio" and old != 0.0 and old * new >= 0.0:
            value = value * new / old
        elif held.pool.resize == "gain" and new > old:
            value += new - old
        elif held.pool.resize == "shift":
            value = max(value + new - old, min(value, 1.0) if held.pool.is_health else -INF)
    fitted = fit(held, value)
    if held.pool.is_health and fitted <= 0.0 < stored and new > 0.0:
        return min(new, max(1.0, round_up(value)) if held.pool.rounding else value)
    return fitted


def _clamped(held: PoolState, value: float) -> float:
    if value <= held.low + FORGIVEN:
        return min(held.low, held.high)
    return held.high if value >= held.high - FORGIVEN else value


def fit(held: PoolState, value: float) -> float:
    """What a write of `value` would leave in a pool whose bounds are up to date."""
    if held.pool.rounding:
        value = rounded(held.pool.rounding, value)
    return value if held.low + FORGIVEN < value < held.high - FORGIVEN else _clamped(held, value)


def store(state: WorldState, actor: ActorState, held: PoolState, value: float) -> None:
    """Put a fitted value in a pool whose bounds are up to date. The caller sees to a death."""
    changed = value != held.value
    if held.flow is None:
        held.stored = value
        held.stored_high = held.high
        held.value = value
    elif changed or held.stored_high != held.high or held.stamp == actor.epoch:
        set_flow(state, actor, held, value, held.flow.rate)
        # The instant at which it runs out or fills up has moved.
        touch(state, actor)
    impact = held.pool.impact
    if changed and (impact.is_felt or actor.observed):
        alter(state, actor, impact)
    elif state.feed is not None and changed:
        state.feed.actors[actor.id] = actor


def set_flow(state: WorldState, actor: ActorState, held: PoolState, value: float, rate: float) -> None:
    """From now on a pool, whose bounds are up to date, moves from a fitted value at this rate."""
    if held.pool.exact_high is not None:
        _uncap(state, actor, held)
    flow = Flow()
    old = held.flow
    if old is not None:
        part = flows.level(held, old, state.time) - flows.shown(held, old, state.time)
        if held.pool.rounding and (value < held.high if part > 0.0 else value > held.low) and not actor.dead:
            flow.part = part
        if state.spill is not None and (wasted := flows.overflow(held, old, state.time)):
            state.spill(actor, held.pool.name, wasted)
    held.stored = held.value = value
    held.stored_high = held.high
    held.stamp = -1
    flow.rate = rate
    flow.since = state.time
    flow.limit = _limit(held, rate)
    flow.ends = flows.time_of(held, flow, flow.limit)
    held.flow = flow if rate != 0.0 or flow.part != 0.0 or needs_flow(state, actor, held) else None


def _limit(held: PoolState, rate: float) -> float:
    return held.high if rate >= 0.0 else min(held.low, held.high)


def set_pool(state: WorldState, actor: ActorState, held: PoolState, value: float, source: ActorState) -> None:
    if actor.dead or actor is state.environment:
        return
    before = held.value if held.stamp == actor.epoch else pool_value(state, actor, held)
    fitted = fit(held, value if value == value else defined(value))
    store(state, actor, held, fitted)
    if state.trace is not None and fitted != before:
        tracing.note(state, "pool", [actor, held.pool, fitted - before])
    if fitted <= 0.0 and held.pool.is_health:
        fall(state, actor, Blow(source, None, NO_TAGS), before > 0.0)


def time_to_afford(state: WorldState, actor: ActorState, held: PoolState, amount: float) -> float:
    """In units, if nothing but its `regen` changes the pool. A cost in health may not be the last of it."""
    value = pool_value(state, actor, held)
    goal = held.low + amount + (3 * FORGIVEN if held.pool.is_health and amount > 0.0 and held.low == 0.0 else 0.0)
    if value >= goal - FORGIVEN:
        return 0.0
    flow = held.flow
    time = None if flow is None or flow.rate <= 0.0 or goal > held.high + FORGIVEN else flows.time_of(held, flow, goal)
    return INF if time is None else float(max(1, time - state.time))


def follow_maxima(state: WorldState, actor: ActorState) -> None:
    had_health = actor.health.stored > 0.0
    for held in actor.pools:
        value = pool_value(state, actor, held)
        flow = held.flow
        if flow is None:
            held.stored = value
            held.stored_high = held.high
            continue
        if held.pool.exact_high is not None:
            value = _uncap(state, actor, held)
        if _is_off_course(state, held, flow):
            set_flow(state, actor, held, value, flow.rate)
            touch(state, actor)
    if actor.health.value <= 0.0 and not actor.dead and actor is not state.environment:
        fall(state, actor, Blow(state.environment, None, NO_TAGS), had_health)


def _is_off_course(state: WorldState, held: PoolState, flow: Flow) -> bool:
    """Whether its bounds have changed under it. Otherwise its line must stay as it is, to the last bit."""
    is_held_up = held.value > flows.shown(held, flow, state.time) + 2 * FORGIVEN
    is_drained = held.pool.is_health and held.value <= 0.0 < held.stored
    return held.high != held.stored_high or flow.limit != _limit(held, flow.rate) or is_held_up or is_drained


def fill_pools(state: WorldState, actor: ActorState) -> None:
    """Give each pool its starting value under the bounds that now hold."""
    for pool in state.library.pool_order:
        if not (pool.is_health and actor.dead):
            fill_pool(state, actor, actor.pools[pool.slot])


def fill_pool(state: WorldState, actor: ActorState, held: PoolState) -> None:
    pool_value(state, actor, held)
    value = held.low if held.high == INF else held.high
    formula = actor.definition.pools.get(held.pool, held.pool.start)
    if formula is not None:
        value = _bound(state, actor, formula, value)
    store(state, actor, held, fit(held, value))


def fall(state: WorldState, actor: ActorState, blow: Blow, had_health: bool) -> None:
    """An actor's health is 0. If it was so already, the blow that counts is the one that took it there."""
    if not had_health and actor.blow is not None:
        blow = actor.blow
    if is_undying(state, actor):
        actor.blow = blow
    else:
        die(state, actor, blow)


def is_undying(state: WorldState, actor: ActorState) -> bool:
    return bool(actor.undying) and any(is_active(state, buff) for buff in actor.undying)


def die(state: WorldState, actor: ActorState, blow: Blow) -> None:
    """The actor is dead from now on; the events and the clearing up wait for the settling."""
    mark_dead(state, actor)
    state.deaths.append(Death(actor, blow, state.why))


def fade(state: WorldState, actor: ActorState) -> None:
    """A summon's time is up: it dies, or if it lies dead, is cleared away."""
    was_dead = actor.dead
    if was_dead and not state.library.keeps_corpses:
        return
    death = Death(actor, Blow(state.environment), state.why)
    death.is_announced = was_dead
    death.leaves_corpse = False
    if not was_dead:
        mark_dead(state, actor)
    state.deaths.append(death)


def mark_dead(state: WorldState, actor: ActorState) -> None:
    state.upheavals += 1
    actor.dead = True
    actor.blow = None
    if not actor.frozen:
        actor.health.stored = 0.0
    touch(state, actor)
    displace(state, actor)
