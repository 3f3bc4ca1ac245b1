"""A buff's joining and leaving its owner, with every index that it is in. No event is raised here."""

from __future__ import annotations

from buffkit.dispatch.audience import discharge, enlist
from buffkit.dispatch.dormancy import is_active
from buffkit.events import DORMANCY, EventType
from buffkit.formula.values import FORGIVEN
from buffkit.rules import senders, space, teams, timing
from buffkit.state import countdowns
from buffkit.state.live import alter, displace, touch
from buffkit.state.records import ActorState, AreaState, BuffState, appended
from buffkit.state.ties import goal_of, retie
from buffkit.state.world import WorldState


def join(state: WorldState, buff: BuffState) -> None:
    index(state, buff)
    if buff.effect.clock is not None:
        timing.start(state, buff, buff.effect.clock, counter_of(buff))
        if buff.effect.clock.of_caster and buff.caster.departed:
            buff.caster.clock_lost = state.serial
    changed(state, buff)
    if state.tracks_dormancy:
        buff.was_active = is_active(state, buff)


def index(state: WorldState, buff: BuffState) -> None:
    """Enter a buff, which must be its owner's newest, wherever it is looked for."""
    effect = buff.effect
    owner = buff.owner
    owner.buffs.append(buff)
    for stat in effect.modified:
        held = owner.stats[stat.slot]
        if held.buffs is None:
            held.buffs = [buff]
        else:
            held.buffs.append(buff)
    if effect.immune:
        owner.immunities = appended(owner.immunities, buff)
    if effect.undying:
        owner.undying = appended(owner.undying, buff)
    if effect.rate is not None:
        owner.rated = appended(owner.rated, buff)
    if effect.motion_speed is not None and owner.id != 0:
        owner.motions = appended(owner.motions, buff)
        space.course_of(state, owner)
        retie(buff, goal_of(buff))
    if _is_guarded(state, buff):
        owner.guarded = appended(owner.guarded, buff)
    if effect.table.listening:
        enlist(state, buff, effect.table)


def leave(state: WorldState, buff: BuffState) -> None:
    effect = buff.effect
    owner = buff.owner
    drop(owner.buffs, buff)
    for stat in effect.modified:
        drop(owner.stats[stat.slot].buffs, buff)
    if effect.immune:
        drop(owner.immunities, buff)
    if effect.undying:
        drop(owner.undying, buff)
    if effect.rate is not None:
        owner.rated.remove(buff)
    if effect.motion_speed is not None and owner.id != 0:
        drop(owner.motions, buff)
        retie(buff, goal_of(buff))
    if _is_guarded(state, buff):
        drop(owner.guarded, buff)
    if effect.table.listening:
        discharge(state, buff, effect.table)
    if buff.script is not None:
        discharge(state, buff, buff.script.table)
    if state.lingering:
        state.schedule.cancel(state.lingering.pop(buff.id, None))
    area = buff.parent
    if isinstance(area, AreaState) and area.auras.get(owner.id) is buff:
        del area.auras[owner.id]
    changed(state, buff)


def change_caster(state: WorldState, buff: BuffState, caster: ActorState) -> None:
    senders.change_caster(buff, caster)
    if buff.counter is not None:
        countdowns.count_by(state, buff, counter_of(buff))


def changed(state: WorldState, buff: BuffState) -> None:
    """A buff came, went, restacked or was refreshed."""
    owner = buff.owner
    if owner.observed:
        owner.buffs_changed = True
    if state.feed is not None:
        state.feed.note_restack(buff)
    effect = buff.effect
    cast = owner.cast
    if (
        owner.side_casts
        or (cast is not None and cast.ability.blocked_by)
        or (effect.shield_slot >= 0 and is_shield_spent(buff))
    ):
        # The checks have something to look at.
        touch(state, owner)
    else:
        alter(state, owner, effect.impact)
    if effect.team is not None and owner is not state.environment:
        teams.follow_buffs(state, owner)
        # Even with no change of team, it may have been the aura by which an area held on to its owner.
        displace(state, owner)


def is_shield_spent(buff: BuffState) -> bool:
    shield = buff.vars[buff.effect.shield_slot]
    return not isinstance(shield, float) or shield <= FORGIVEN


def _is_guarded(state: WorldState, buff: BuffState) -> bool:
    """Whether the checks that follow each action have to look at it."""
    effect = buff.effect
    return (
        effect.until is not None
        or effect.shield_slot >= 0
        or effect.uses_slot >= 0
        or effect.controls
        or effect.undying
        or (state.tracks_dormancy and effect.may_sleep)
    )


def track_dormancy_for(state: WorldState, types: list[EventType]) -> None:
    """Someone wants these events. If `slept` or `woke` is among them, dormancy is looked at from now on."""
    if state.tracks_dormancy or not any(type in DORMANCY for type in types):
        return
    state.tracks_dormancy = True
    for actor in [state.environment, *state.actors.values()]:
        actor.guarded = [buff for buff in actor.buffs if _is_guarded(state, buff)]
        for buff in actor.guarded:
            buff.was_active = is_active(state, buff)


def counter_of(buff: BuffState) -> ActorState:
    clock = buff.effect.clock
    caster = buff.caster
    is_casters = clock is not None and clock.of_caster and not caster.departed and buff.id > caster.clock_lost
    return caster if is_casters else buff.owner


def drop(buffs: list[BuffState] | None, buff: BuffState) -> None:
    """Take a buff out of a list that is in order of age."""
    assert buffs is not None
    if buffs[-1] is buff:
        buffs.pop()
        return
    low = 0
    high = len(buffs) - 1
    while low < high:
        middle = (low + high) // 2
        if buffs[middle].id < buff.id:
            low = middle + 1
        else:
            high = middle
    del buffs[low]
