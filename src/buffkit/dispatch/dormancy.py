"""Whether a buff is active or dormant."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.state.buff_index import CONTROLLING, candidates
from buffkit.state.live import holds, number_or
from buffkit.state.records import BuffState
from buffkit.state.ties import aura_source
from buffkit.state.world import WorldState, frame_of


def is_active(state: WorldState, buff: BuffState) -> bool:
    effect = buff.effect
    if not effect.may_sleep or buff.ended:
        return buff.active
    if buff.stamp != buff.owner.epoch:
        if effect.group is None:
            buff.active = is_willing(state, buff)
            buff.stamp = buff.owner.epoch
        else:
            _judge_group(state, buff)
    return buff.active


def is_willing(state: WorldState, buff: BuffState) -> bool:
    """Whether it is active, but for the others of its group."""
    effect = buff.effect
    if effect.is_capped_aura and is_surplus_aura(state, buff):
        return False
    return _is_unhindered(state, buff)


def _is_unhindered(state: WorldState, buff: BuffState) -> bool:
    effect = buff.effect
    if effect.is_suppressible and suppressor_of(state, buff) is not None:
        return False
    return effect.condition is None or holds(effect.condition, frame_of(state, buff))


def suppressor_of(state: WorldState, buff: BuffState) -> BuffState | None:
    """Of the buffs of one effect, only an older one suppresses a newer."""
    effect = buff.effect
    for other in candidates(buff.owner, CONTROLLING):
        is_kin = other.effect.original is effect.original
        may_suppress = not other.effect.suppress.isdisjoint(effect.tags) and not (is_kin and other.id >= buff.id)
        if may_suppress and _is_in_force(state, other, buff):
            return other
    return None


def _is_in_force(state: WorldState, suppressor: BuffState, buff: BuffState) -> bool:
    group = suppressor.effect.group
    # A group is judged as a whole, so within one it is enough to be willing.
    return is_willing(state, suppressor) if group and group == buff.effect.group else is_active(state, suppressor)


def is_surplus_aura(state: WorldState, buff: BuffState) -> bool:
    """Whether older areas already give its owner as many of this aura as `merge` allows.

    A `strongest` group leaves only one active anyway, and says which.
    """
    merge = buff.effect.merge
    if merge is None or buff.effect.group is not None or aura_source(buff) is None:
        return False
    older = 0.0
    for other in candidates(buff.owner, buff.effect):
        if other is buff or older >= buff.max_stacks:
            break
        is_rival = other.effect is buff.effect and (other.caster is buff.caster or not merge.per_caster)
        if is_rival and aura_source(other) is not None and _is_unhindered(state, other):
            older += 1.0
    return older >= buff.max_stacks


def _judge_group(state: WorldState, member: BuffState) -> None:
    group = member.effect.group
    rivals = [buff for buff in member.owner.buffs if buff.effect.group == group]
    strongest: BuffState | None = None
    greatest = -INF
    for rival in rivals:
        formula = rival.effect.strength
        if formula is not None and is_willing(state, rival):
            strength = number_or(formula, frame_of(state, rival), -INF)
            if strongest is None or strength > greatest:
                strongest = rival
                greatest = strength
    for rival in rivals:
        rival.active = rival is strongest
        rival.stamp = member.owner.epoch
