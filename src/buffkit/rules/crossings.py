"""What follows when actors are displaced or areas shift: new plans for projectiles, and borders crossed.

Where either of them is moving, the actor has a timer for the next border that it will cross. One that fires in vain,
as the area has turned away since, changes nothing.
"""

from __future__ import annotations

from typing import Final

from buffkit.rules import areas, busy, catching, leashes, nearby, paths, projectiles, space, timing
from buffkit.rules.meetings import NEVER, Meeting
from buffkit.state.live import displace
from buffkit.state.records import ActorState, AreaState, CastState, ProjectileState, SenderState
from buffkit.state.schedule import CROSSING
from buffkit.state.world import WorldState

# An area and an actor inside it that is no member, or the reverse. Or a channel that is out of range, and its caster.
Crossing = tuple[SenderState, ActorState]
# After this many timers in rapid succession, an actor that turns on a border is taken to be trembling on it.
_TREMBLING: Final = 8


def find(state: WorldState) -> list[Crossing]:
    """Bring the projectiles up to date, and list the crossings, in no order and perhaps with repeats."""
    displaced = state.displaced
    shifted = state.shifted
    found: list[Crossing] = []
    if displaced:
        _follow_ties(state, found)
        if state.leashed:
            _follow_leashes(state, found)
        for actor in displaced.values():
            if actor.dead:
                continue
            for sender in nearby.watchers(state, actor):
                if isinstance(sender, ProjectileState):
                    projectiles.consider(state, sender, actor)
                elif isinstance(sender, AreaState) and actor.id not in sender.members:
                    _judge(state, sender, actor, found)
        displaced.clear()
    if shifted:
        for area in shifted.values():
            for actor in nearby.under(state, area):
                if actor.id not in area.members:
                    _judge(state, area, actor, found)
            for actor in area.members.values():
                _judge(state, area, actor, found)
            if area.area.catches and not area.ended:
                for shot in state.projectiles.values():
                    catching.consider(state, area, shot)
        shifted.clear()
    return found


def _follow_ties(state: WorldState, found: list[Crossing]) -> None:
    shots: dict[int, ProjectileState] | None = None
    for actor in state.displaced.values():
        if actor.crossing is not None:
            state.schedule.cancel(actor.crossing)
            actor.crossing = None
        if actor.ties is None:
            continue
        for sender in actor.ties.values():
            if isinstance(sender, ProjectileState):
                if shots is None:
                    shots = {}
                shots[sender.id] = sender
            elif isinstance(sender, AreaState):
                if sender.anchor is actor:
                    state.shifted[sender.id] = sender
                else:
                    _judge(state, sender, actor, found)
    if shots is not None:
        for id in sorted(shots):
            projectiles.notice(state, shots[id], state.displaced)


def _follow_leashes(state: WorldState, found: list[Crossing]) -> None:
    for actor in state.displaced.values():
        aimed = [] if actor.ties is None else [cast for cast in actor.ties.values() if isinstance(cast, CastState)]
        for cast in busy.running(actor) + aimed:
            leash = leashes.leash_of(state, cast)
            if leash is not None and not leash.holds(0.0):
                found.append((cast, cast.caster))
            elif leash is not None and state.has_movement:
                expect(state, cast.caster, leash.next_change(True))


def _judge(state: WorldState, area: AreaState, actor: ActorState, found: list[Crossing]) -> None:
    if not area.open or area.ended:
        return
    is_covered = space.covers(state, area, actor)
    if is_covered != (actor.id in area.members):
        found.append((area, actor))
    if not state.has_movement:
        return
    meeting = _meeting(state, area, actor)
    delay = NEVER if meeting is None else meeting.next_change(is_covered)
    if 0 < delay < timing.RAPID and _is_trembling(state, area, actor):
        delay = paths.STEP
    expect(state, actor, delay)


def _meeting(state: WorldState, area: AreaState, actor: ActorState) -> Meeting | None:
    """`None` if time alone takes the actor neither into the area nor out of it."""
    if actor.dead or not (paths.is_moving(actor) or paths.is_changing(area)):
        return None
    if not space.affects(state, area, actor):
        return None
    return Meeting(state, area, area.shape, actor, actor.radius if area.area.touch else 0.0)


def _is_trembling(state: WorldState, area: AreaState, actor: ActorState) -> bool:
    """As when an area pushes out an actor that keeps walking in. Followed exactly, that would never end."""
    if state.firing is None or state.firing.streak < _TREMBLING:
        return False
    parties = [actor] if area.anchor is None else [actor, area.anchor]
    return any(party.course is not None and party.course.since == state.time for party in parties)


def expect(state: WorldState, actor: ActorState, delay: int) -> None:
    """Look at an actor again after `delay` units, if not sooner."""
    timer = actor.crossing
    if delay != NEVER and (timer is None or timer.subject is None or state.time + delay < timer.time):
        state.schedule.cancel(timer)
        actor.crossing = timing.set_timer(state, CROSSING, 0, actor, delay, actor.id)


def cross(state: WorldState, actors: list[ActorState]) -> None:
    """Their timers have fired. One that went through an area between two units enters it here, and the checks find
    that it has left."""
    grazes: list[tuple[int, int, AreaState, ActorState]] = []
    for actor in actors:
        actor.crossing = None
        for area in nearby.watchers(state, actor):
            if isinstance(area, AreaState) and actor.id not in area.members:
                meeting = _meeting(state, area, actor)
                if meeting is not None and meeting.has_grazed():
                    grazes.append((area.id, actor.id, area, actor))
    for _, _, area, actor in sorted(grazes):
        if not area.ended and not actor.dead and actor.id not in area.members:
            areas.enter_area(state, area, actor)
    for actor in actors:
        displace(state, actor)


def move_between_calls(state: WorldState, actor: ActorState, x: float, y: float) -> None:
    """Move an actor, and leave the alarm raised only if there is something to settle."""
    space.move(state, actor, x, y)
    if state.alarm:
        state.alarm = False
        for sender, crosser in find(state):
            if isinstance(sender, AreaState):
                areas.shift(state, sender)
            else:
                displace(state, crosser)


def move_all(state: WorldState, actors: list[ActorState], xs: list[float], ys: list[float]) -> None:
    """All at once: nothing is judged until the last has moved."""
    for index, actor in enumerate(actors):
        space.move(state, actor, xs[index], ys[index])


def judge_afresh(state: WorldState) -> None:
    """The host's space has changed."""
    state.grid = None
    if state.feed is not None:
        state.feed.space_changed = True
    for area in state.areas.values():
        areas.shift(state, area)
    for shot in state.projectiles.values():
        projectiles.reconsider(state, shot)
    for cast in state.leashed.values():
        displace(state, cast.caster)
    for actor in state.actors.values() if state.has_movement else ():
        space.unsettle_course(state, actor)
