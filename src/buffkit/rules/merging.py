"""Merging an application into the buff that is already there."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import INF, SECOND, to_units
from buffkit.definitions.senders import Merge
from buffkit.dispatch.delivery import raise_own
from buffkit.events import EventType
from buffkit.rules import buffs, membership, timing
from buffkit.rules.ending import end
from buffkit.state import countdowns
from buffkit.state.buff_index import candidates
from buffkit.state.records import BuffState
from buffkit.state.ties import carried_by
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import Frame, WorldState

_OF_MERGING: Final = events.bits(
    events.EFFECT_MERGED, events.EFFECT_STACKS_CHANGED, events.EFFECT_STACK_OVERFLOW, events.EFFECT_REFRESHED
)


def find_partner(newcomer: BuffState, merge: Merge) -> BuffState | None:
    effect = newcomer.effect
    if effect.item is not None:
        return None
    for buff in candidates(newcomer.owner, effect):
        if buff.effect is effect and buff.parent is None and (buff.caster is newcomer.caster or not merge.per_caster):
            return buff
    return None


def merge_into(state: WorldState, buff: BuffState, newcomer: BuffState, merge: Merge) -> bool:
    """Say whether the buff took the newcomer."""
    old = buff.stacks
    if merge.deny and old >= newcomer.max_stacks:
        _raise(state, buff, events.EFFECT_STACK_OVERFLOW, {"excess": newcomer.stacks})
        return False
    new = buffs.capped(old + newcomer.stacks, newcomer.max_stacks)
    excess = old + newcomer.stacks - new

    # Everything that can fail is evaluated before anything is stored.
    merged_vars = newcomer.vars[:] if newcomer.vars else newcomer.vars
    if merge.vars:
        for name, formula in merge.vars.items():
            merged_vars[buff.effect.var_slots[name]] = formula.value(_frame(state, buff, newcomer))
    now = timing.own_time(state, buff)
    length = newcomer.expires
    full = now + length
    expires = buff.expires
    run_out = False
    refresh = merge.refresh
    if refresh == "longest":
        expires = full if full > expires else expires
    elif refresh == "reset":
        expires = full
    elif refresh == "extend":
        expires += length
    elif merge.time_left is not None and not merge.expire_each:
        seconds = merge.time_left.number(_frame(state, buff, newcomer))
        expires = now + to_units(max(0.0, seconds))
        run_out = seconds <= 0.0

    if newcomer.caster is not buff.caster or buff.counter is not None:
        membership.change_caster(state, buff, newcomer.caster)
    buff.level = newcomer.level
    buff.vars = merged_vars
    buff.duration = newcomer.duration
    buff.max_stacks = newcomer.max_stacks
    if buff.doses is None:
        buff.expires = expires
    else:
        buffs.redose(state, buff, buff.doses, min(newcomer.stacks, new), new)
    buff.stacks = new
    membership.changed(state, buff)
    if run_out:
        end(state, buff, "expired")
        return True
    if merge.restart_period:
        buff.last_tick = now
    timing.retime(state, buff)
    refreshed = refresh != "keep" and buff.expires < INF
    clock = buff.effect.clock
    if clock is not None and refreshed and not merge.expire_each and abs(buff.expires - full) < 1e-9 * SECOND:
        countdowns.judge_skip(buff, clock, _frame(state, buff, newcomer))

    if buff.effect.area is not None:
        # The newcomer's vars say that no area is placed, so the next checks place one unless the old one will do.
        carried = carried_by(buff)
        if carried is not None and carried.level == buff.level:
            buff.vars[buff.effect.area_slot] = True
        elif carried is not None:
            end(state, carried, "link")

    if (buff.effect.heard | state.audible | buff.caster.hearing) & _OF_MERGING:
        _raise(state, buff, events.EFFECT_MERGED, {"incoming": newcomer})
        if new != old:
            _raise(state, buff, events.EFFECT_STACKS_CHANGED, {"old": old, "new": new})
        if excess > 0.0:
            _raise(state, buff, events.EFFECT_STACK_OVERFLOW, {"excess": excess})
        if refreshed:
            _raise(state, buff, events.EFFECT_REFRESHED, NO_FIELDS)
    return True


def _frame(state: WorldState, buff: BuffState, newcomer: BuffState) -> Frame:
    frame = Frame(state, buff, buff.owner)
    frame.newcomer = newcomer
    return frame


def _raise(state: WorldState, buff: BuffState, type: EventType, fields: dict[str, object]) -> None:
    if not buff.ended:
        raise_own(state, buff, type, buff.owner, fields)
