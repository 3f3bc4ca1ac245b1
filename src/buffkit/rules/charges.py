"""Which abilities an actor has, and how their charges are spent and come back."""

from __future__ import annotations

from buffkit.clock import INF, SECOND, deadline, to_units
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch.dormancy import is_active
from buffkit.formula.values import round_down
from buffkit.rules import timing
from buffkit.rules.ability_modifiers import modified_level
from buffkit.rules.senders import at_least_one
from buffkit.state import countdowns
from buffkit.state.buff_index import candidates
from buffkit.state.live import alter, note, number_or, touch
from buffkit.state.records import ActorState, CastState, Recharge, appended
from buffkit.state.schedule import RECHARGE
from buffkit.state.world import Frame, WorldState, frame_of


def level_of(state: WorldState, actor: ActorState, ability: AbilityDef) -> int:
    """The highest level at which the actor has the ability, with its modifiers; 0 if it does not have it."""
    if not ability.has_live_level:
        return actor.abilities.get(ability, 0)
    level = base_level(state, actor, ability)
    return modified_level(state, actor, ability, level) if level and "level" in ability.modified else level


def base_level(state: WorldState, actor: ActorState, ability: AbilityDef) -> int:
    level = actor.abilities.get(ability, 0)
    for buff in candidates(actor, ability):
        if buff.level > level and ability in buff.effect.grants and is_active(state, buff):
            level = buff.level
    return level


def known(state: WorldState, actor: ActorState) -> dict[AbilityDef, int]:
    """Its own abilities and those that active buffs grant, each with its level."""
    return {ability: level_of(state, actor, ability) for ability in had(state, actor)}


def had(state: WorldState, actor: ActorState) -> list[AbilityDef]:
    granting = [buff for buff in actor.buffs if buff.effect.grants and is_active(state, buff)]
    return list(dict.fromkeys([*actor.abilities, *[ability for buff in granting for ability in buff.effect.grants]]))


def grant(state: WorldState, actor: ActorState, ability: AbilityDef, level: int) -> None:
    """Set the level at which the actor itself has an ability; 0 takes it away."""
    if level:
        actor.abilities[ability] = level
    else:
        actor.abilities.pop(ability, None)
    touch(state, actor)


def idle_frame(state: WorldState, actor: ActorState, ability: AbilityDef) -> Frame:
    """For the formulas of an ability that are read while nobody is using it."""
    return frame_of(state, CastState(ability, actor, max(1, level_of(state, actor, ability)), actor))


def in_hand(state: WorldState, actor: ActorState, ability: AbilityDef) -> float:
    formula = ability.charges
    most = formula.amount if formula.fixed else formula.number(idle_frame(state, actor, ability))
    recharge = actor.recharges.get(ability)
    return max(0.0, round_down(most) - (0 if recharge is None else recharge.spent))


def has_one(state: WorldState, actor: ActorState, ability: AbilityDef) -> bool:
    return ability not in actor.recharges if ability.has_one_charge else in_hand(state, actor, ability) >= 1.0


def cooldown_left(state: WorldState, actor: ActorState, ability: AbilityDef) -> float:
    recharge = actor.recharges.get(ability)
    return 0.0 if recharge is None else timing.remaining(state, recharge)


def lock_left(state: WorldState, actor: ActorState, ability: AbilityDef) -> float:
    """The time until none of the ability's groups is locked: in seconds, or in events if one is on a clock."""
    if actor.clocked:
        counts = [
            timing.remaining(state, lock) for group in ability.lockout if (lock := countdowns.lock_of(actor, group))
        ]
        if counts:
            return max(counts)
    until = state.time
    for group in ability.lockout:
        until = max(until, actor.locks.get(group, 0))
    return float(until - state.time) / SECOND


def is_locked(state: WorldState, actor: ActorState, ability: AbilityDef) -> bool:
    for group in ability.lockout:  # noqa: SIM110 - a generator would double the cost
        if actor.locks.get(group, 0) > state.time:
            return True
    return False


def lock(state: WorldState, cast: CastState) -> None:
    frame = frame_of(state, cast)
    if cast.ability.lock_clocks:
        _lock_by_clocks(frame, cast.ability)
        return
    locks = {group: deadline(state.time, formula.number(frame)) for group, formula in cast.ability.lockout.items()}
    cast.caster.locks.update(locks)


def _lock_by_clocks(frame: Frame, ability: AbilityDef) -> None:
    for group, length in {group: formula.number(frame) for group, formula in ability.lockout.items()}.items():
        clock = ability.lock_clocks.get(group)
        if clock is None:
            frame.actor.locks[group] = deadline(frame.state.time, length)
        else:
            countdown = countdowns.make(countdowns.LOCKOUT, clock, length, frame.actor, frame.actor, frame)
            countdowns.lock(frame.state, frame.actor, group, countdown)


def spend(state: WorldState, cast: CastState) -> None:
    ability = cast.ability
    actor = cast.caster
    if ability.cooldown is None or actor.gone:
        return
    recharge = actor.recharges.get(ability)
    if recharge is not None:
        recharge.cast = cast
        recharge.spent += 1
        alter(state, actor, ability.charges_impact)
        return
    recharge = Recharge(cast)
    # On a clock its age says which events it is too new to count; on a timer, where it comes among the expiries.
    recharge.id = cast.id if ability.clock is None else state.next_serial()
    recharge.expires = _next_cooldown(state, recharge)
    if recharge.expires > 0.0:
        actor.recharges[ability] = recharge
        if ability.rate is not None:
            actor.rated = appended(actor.rated, recharge)
        recharge.origin = state.time
        if ability.clock is None:
            recharge.expiry_timer = timing.timer_for(state, recharge, None, RECHARGE, recharge.expires)
        else:
            timing.start(state, recharge, ability.clock, actor)
            countdowns.judge_skip(recharge, ability.clock, frame_of(state, cast))
        if ability.charges_impact.is_felt or state.feed is not None:
            alter(state, actor, ability.charges_impact)


def _next_cooldown(state: WorldState, recharge: Recharge) -> float:
    formula = recharge.cast.ability.cooldown
    assert formula is not None
    if formula.units >= 0.0:
        return formula.units
    return to_units(max(0.0, number_or(formula, frame_of(state, recharge.cast), 0.0)))


def restore(state: WorldState, recharge: Recharge) -> None:
    """The next charge is due. It comes back, and so does each one after it whose time has passed too."""
    due = recharge.expires
    if recharge.spent > 1 and "charges" in recharge.cast.ability.modified:
        _forgive_lost_charges(state, recharge)
    while recharge.spent > 1:
        recharge.spent -= 1
        alter(state, recharge.cast.caster, recharge.cast.ability.charges_impact)
        recharge.expires += _next_cooldown(state, recharge)
        if recharge.expires > max(due, timing.own_time(state, recharge)):
            timing.retime(state, recharge)
            return
    discard(state, recharge)


def _forgive_lost_charges(state: WorldState, recharge: Recharge) -> None:
    """A charge that was spent, and has since gone with its modifier, does not have to come back."""
    ability = recharge.cast.ability
    most = number_or(ability.charges, idle_frame(state, recharge.cast.caster, ability), INF)
    if most < recharge.spent:
        recharge.spent = at_least_one(most)


def discard(state: WorldState, recharge: Recharge) -> None:
    ability = recharge.cast.ability
    actor = recharge.cast.caster
    recharge.spent = 0
    timing.stop(state, recharge)
    if ability.rate is not None:
        actor.rated.remove(recharge)
    del actor.recharges[ability]
    if ability.charges_impact.is_felt or state.feed is not None:
        alter(state, actor, ability.charges_impact)


def hasten(state: WorldState, actor: ActorState, tag: str, seconds: float) -> None:
    for recharge in list(actor.recharges.values()):
        if tag not in recharge.cast.ability.tags:
            continue
        if seconds == INF:
            discard(state, recharge)
            continue
        recharge.expires -= to_units(seconds)
        note(state, recharge)
        if recharge.expires <= timing.own_time(state, recharge):
            restore(state, recharge)
        else:
            timing.retime(state, recharge)
