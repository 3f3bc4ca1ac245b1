"""Whether a buff is active or dormant."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.state.live import holds, number_or
from buffkit.state.records import BuffState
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
    condition = buff.effect.condition
    return condition is None or holds(condition, frame_of(state, buff))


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
