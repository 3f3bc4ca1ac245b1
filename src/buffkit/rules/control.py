"""Keeping in force what an active buff says of its owner: `team`, `untargetable` and `area`. The checks call this."""

from __future__ import annotations

from buffkit import limits
from buffkit.dispatch import causes
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.rules import areas, catching, hiding, projectiles, teams
from buffkit.rules.ending import end
from buffkit.state.live import note, touch
from buffkit.state.records import ActorState, BuffState, CastState
from buffkit.state.ties import carried_by, running_casts
from buffkit.state.world import WorldState


def has_work(state: WorldState, buff: BuffState) -> bool:
    effect = buff.effect
    return (
        (effect.team is not None and teams.is_astray(state, buff.owner))
        or (effect.untargetable and hiding.first_thwarted(state, buff.owner) is not None)
        or _lacks_area(state, buff)
        or _has_stray_area(state, buff)
    )


def enforce(state: WorldState, buff: BuffState) -> None:
    owner = buff.owner
    if buff.effect.team is not None and teams.is_astray(state, owner) and _may_switch(state, buff):
        teams.follow_buffs(state, owner)
    while buff.effect.untargetable:
        sender = hiding.first_thwarted(state, owner)
        if sender is None:
            break
        end(state, sender, "target" if isinstance(sender, CastState) else "lost")
    if _has_stray_area(state, buff):
        _withdraw_area(state, buff)
    area = buff.effect.area
    if area is not None and _lacks_area(state, buff) and _may_switch(state, buff):
        _mark_placed(state, buff, True)
        try:
            areas.place(state, area, owner, buff.level, owner, None, {}, buff, True)
        except HandlerError as error:
            state.report(error)


def _is_placed(buff: BuffState) -> bool:
    """It stays true when the area ends by itself, which therefore stays away until a waking, a revival or a merge."""
    return buff.effect.area is not None and buff.vars[buff.effect.area_slot] is True


def _mark_placed(state: WorldState, buff: BuffState, is_placed: bool) -> None:
    if buff.effect.area is not None:
        buff.vars[buff.effect.area_slot] = is_placed
        note(state, buff)


def _lacks_area(state: WorldState, buff: BuffState) -> bool:
    is_unplaced = buff.effect.area is not None and state.carries_areas and not _is_placed(buff)
    return is_unplaced and not buff.ended and not buff.owner.dead and is_active(state, buff)


def _has_stray_area(state: WorldState, buff: BuffState) -> bool:
    return _is_placed(buff) and not is_active(state, buff)


def _withdraw_area(state: WorldState, buff: BuffState) -> None:
    _mark_placed(state, buff, False)
    carried = carried_by(buff)
    if carried is not None:
        end(state, carried, "link")


def _may_switch(state: WorldState, buff: BuffState) -> bool:
    """A buff whose team or area puts it to sleep would switch for ever, with no handler to count."""
    if state.switches is None:
        state.switches = {}
    count = state.switches[buff.id] = state.switches.get(buff.id, 0) + 1
    if count <= limits.SETTLING_SWITCHES:
        return True
    what = f"a buff that switched its team or area on and off more than {limits.SETTLING_SWITCHES:,} times at once"
    causes.cut(state, what, state.cause, buff.effect.place)
    end(state, buff, "removed")
    return False


def follow_turned(state: WorldState) -> None:
    """Some actors have changed team, and so have their casts, projectiles and areas."""
    turned = state.turned
    state.turned = {}
    for area in state.areas.values():
        if area.caster.id in turned:
            areas.shift(state, area)
    for shot in state.projectiles.values():
        if shot.caster.id in turned:
            projectiles.plan(state, shot)
            catching.foresee(state, shot)
    if state.library.has_untargetable:
        for sender in [*running_casts(state), *state.projectiles.values()]:
            aim = hiding.aim_of(sender)
            if sender.caster.id in turned and isinstance(aim, ActorState):
                touch(state, aim)


def adapt(state: WorldState, buff: BuffState) -> None:
    """Its effect may have another `area` now, or none."""
    carried = carried_by(buff)
    if carried is not None and carried.area is not buff.effect.area:
        _withdraw_area(state, buff)
