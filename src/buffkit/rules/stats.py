"""Stats, which are always computed afresh from their base and the active buffs, and the tags of an actor."""

from __future__ import annotations

from typing import Final

from buffkit.definitions.numbers import StatDef, combine, rounded
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.rules import drifting
from buffkit.state.buff_index import candidates
from buffkit.state.live import touch
from buffkit.state.records import ActorState, BuffState
from buffkit.state.world import Frame, WorldState, actor_frame
from buffkit.tags import written_below

# Loading refuses circles, but cannot see one that goes through the host's code.
_COMPUTING: Final = -2


def stat_value(state: WorldState, actor: ActorState, slot: int) -> float:
    held = actor.stats[slot]
    if held.stamp == actor.epoch:
        return held.value
    stat = held.stat
    if stat.drifts and held.stamp == drifting.stamp(state, actor.epoch):
        return held.value
    if held.stamp == _COMPUTING:
        raise HandlerError("the stat depends on itself", stat.place)
    held.stamp = _COMPUTING
    try:
        value = base_value(state, actor, slot)
        if actor.frozen:
            value = value if held.kept is None else held.kept
        else:
            if held.buffs:
                value = _modified(state, value, slot, held.buffs)
            if stat.rounding or stat.low is not None or stat.high is not None or value != value:
                value = _bounded(state, actor, stat, value)
    finally:
        held.stamp = -1
    held.value = value
    held.stamp = drifting.stamp(state, actor.epoch) if stat.drifts else actor.epoch
    return value


def base_value(state: WorldState, actor: ActorState, slot: int) -> float:
    held = actor.stats[slot]
    if held.has_base:
        return held.base + held.bonus
    formula = held.stat.base
    return (formula.amount if formula.fixed else formula.number(Frame(state, state.nobody, actor))) + held.bonus


def own_number(state: WorldState, actor: ActorState, formula: Formula) -> float:
    """Evaluate a formula in which bare names are the actor's stats and pools."""
    return formula.amount if formula.fixed else formula.number(actor_frame(state, actor))


def _bounded(state: WorldState, actor: ActorState, stat: StatDef, value: float) -> float:
    value = rounded(stat.rounding, value)
    if value != value:
        raise HandlerError(f"the {stat.name} of {actor.name} is not a number", stat.place)
    if stat.low is not None:
        value = max(value, own_number(state, actor, stat.low))
    if stat.high is not None:
        value = min(value, own_number(state, actor, stat.high))
    return value


def _modified(state: WorldState, base: float, slot: int, buffs: list[BuffState]) -> float:
    added = 0.0
    increase = 0.0
    factor = 1.0
    added_last = 0.0
    overriding: BuffState | None = None
    override: Formula | None = None
    for buff in buffs:
        if buff.effect.may_sleep and not is_active(state, buff):
            continue
        modifier = buff.effect.modifiers[slot]
        if modifier.add is not None:
            added += _amount(state, buff, modifier.add)
        if modifier.increase is not None:
            increase += _amount(state, buff, modifier.increase)
        if modifier.multiply is not None:
            factor *= _amount(state, buff, modifier.multiply)
        if modifier.add_last is not None:
            added_last += _amount(state, buff, modifier.add_last)
        if modifier.override is not None:
            overriding = buff
            override = modifier.override
    if overriding is not None and override is not None:
        return _amount(state, overriding, override)
    return combine(base, added, increase, factor, added_last)


def _amount(state: WorldState, buff: BuffState, formula: Formula) -> float:
    return formula.amount if formula.fixed else formula.number(Frame(state, buff, buff.owner))


def set_base(state: WorldState, actor: ActorState, slot: int, value: float) -> None:
    if actor is not state.environment:
        held = actor.stats[slot]
        held.has_base = True
        held.is_inherited = False
        held.base = value
        held.bonus = 0.0
        touch(state, actor)


def add_to_base(state: WorldState, actor: ActorState, slot: int, amount: float) -> None:
    if actor is not state.environment:
        actor.stats[slot].bonus += amount
        touch(state, actor)


def has_tag(state: WorldState, actor: ActorState, tag: str) -> bool:
    if tag in actor.tags:
        return True
    # Only buffs that carry the tag are judged: that is what the load-time search for circles assumes.
    for buff in candidates(actor, tag):  # noqa: SIM110 - a generator would double the cost
        if tag in buff.effect.tags and is_active(state, buff):
            return True
    return False


def has_any_tag(state: WorldState, actor: ActorState, tags: list[str]) -> bool:
    for tag in tags:  # noqa: SIM110
        if has_tag(state, actor, tag):
            return True
    return False


def tags_below(state: WorldState, actor: ActorState, parent: str) -> list[str]:
    found = set(written_below(actor.tags, parent))
    for buff in candidates(actor, parent):
        given = written_below(buff.effect.tags, parent)
        if given and is_active(state, buff):
            found.update(given)
    return sorted(found)


def immunity(state: WorldState, actor: ActorState, tags: frozenset[str]) -> BuffState | None:
    """The first active buff that makes an actor immune to one of these tags."""
    for buff in actor.immunities:
        if not buff.effect.immune.isdisjoint(tags) and is_active(state, buff):
            return buff
    return None
