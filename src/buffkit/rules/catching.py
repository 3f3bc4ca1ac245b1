"""Areas that catch projectiles. Each projectile has one timer, for the next border of such an area that it crosses."""

from __future__ import annotations

from buffkit import events
from buffkit.dispatch.delivery import raise_own
from buffkit.rules import space, timing
from buffkit.rules.meetings import NEVER, Meeting
from buffkit.state.records import AreaState, ProjectileState
from buffkit.state.schedule import CATCH, CROSSING
from buffkit.state.world import WorldState


def _meeting(state: WorldState, area: AreaState, shot: ProjectileState) -> Meeting | None:
    """`None` if the projectile does not concern the area."""
    if area.ended or shot.ended or not area.open or area.carrier is shot:
        return None
    if not space.is_on_side(state, area.area.affects, area.caster, shot.caster):
        return None
    return Meeting(state, area, area.shape, shot, shot.radius if area.area.touch else 0.0)


def _holds(state: WorldState, area: AreaState, shot: ProjectileState) -> bool:
    meeting = _meeting(state, area, shot)
    return meeting is not None and meeting.holds(0.0)


def foresee(state: WorldState, shot: ProjectileState) -> None:
    """The projectile's path or side has changed."""
    state.schedule.cancel(shot.crossing)
    shot.crossing = None
    for area in state.catchers.values():
        consider(state, area, shot)


def consider(state: WorldState, area: AreaState, shot: ProjectileState) -> None:
    meeting = _meeting(state, area, shot)
    is_inside = meeting is not None and meeting.holds(0.0)
    if is_inside != (shot.id in area.caught):
        delay = 0
        state.alarm = True
    else:
        delay = NEVER if meeting is None else meeting.next_change(is_inside)
    timer = shot.crossing
    if delay != NEVER and (timer is None or timer.subject is None or state.time + delay < timer.time):
        state.schedule.cancel(timer)
        shot.crossing = timing.set_timer(state, CROSSING if delay else CATCH, 0, shot, delay, shot.id)


def grazed_by(state: WorldState, shot: ProjectileState) -> list[AreaState]:
    meetings = [(area, _meeting(state, area, shot)) for area in state.catchers.values() if shot.id not in area.caught]
    return [area for area, meeting in meetings if meeting is not None and meeting.has_grazed()]


def cross(state: WorldState, shot: ProjectileState, grazed: list[AreaState]) -> None:
    """It is freed by the areas that it has left, and then caught by those that it has entered, oldest first."""
    for area in list(state.catchers.values()):
        if not _holds(state, area, shot):
            free(state, area, shot)
    for area in list(state.catchers.values()):
        has_grazed = area in grazed and _meeting(state, area, shot) is not None
        if shot.id not in area.caught and (has_grazed or _holds(state, area, shot)):
            area.caught.add(shot.id)
            raise_own(state, area, events.AREA_CAUGHT, None, {"projectile": shot})
    if not shot.ended:
        foresee(state, shot)


def free(state: WorldState, area: AreaState, shot: ProjectileState) -> None:
    if shot.id in area.caught:
        area.caught.remove(shot.id)
        raise_own(state, area, events.AREA_FREED, None, {"projectile": shot})


def free_all(state: WorldState, area: AreaState) -> None:
    """The area has ended, or no longer catches."""
    for id in sorted(area.caught):
        shot = state.projectiles.get(id)
        if shot is not None:
            free(state, area, shot)
    area.caught.clear()
