"""Projectiles. A flight is a path and a starting time, so each hit is solved for exactly and set as a timer.

One that accelerates, orbits, or homes on a moving actor flies in legs, and looks ahead again at the end of each.
"""

from __future__ import annotations

from typing import Final

from buffkit import events, geometry, limits
from buffkit.clock import INF
from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_now, raise_own
from buffkit.formula.values import finite, round_down
from buffkit.rules import areas, catching, flights, nearby, paths, senders, space, timing
from buffkit.rules.ending import end, make_room
from buffkit.rules.hiding import is_hidden_from
from buffkit.state.live import note, touch
from buffkit.state.records import ActorState, ProjectileState, SenderState
from buffkit.state.schedule import EXPIRY, HIT, LEG
from buffkit.state.ties import retie
from buffkit.state.world import WorldState, frame_of

_CROWD: Final = 4


def launch(
    state: WorldState,
    shot: ProjectileState,
    start: object,
    angle: float,
    given: dict[str, object],
    parent: SenderState | None = None,
) -> None:
    """Send off a new projectile from `start`, toward its aim. It spares `start`, if that is an actor."""
    definition = shot.projectile
    shot.x, shot.y = space.locate(state, start)
    shot.origin = state.time
    shot.spared = start if isinstance(start, ActorState) else None
    finite(angle, "an angle")
    senders.evaluate_vars(state, shot, given)
    frame = frame_of(state, shot)
    speed = 0.0 if definition.speed is None else flights.checked_speed(definition.speed, frame)
    flight = flights.prepare(frame, definition, angle) if definition.changes else None
    shot.radius = max(0.0, definition.radius.number(frame))
    shot.pierce = max(1.0, round_down(definition.pierce.number(frame)))
    if definition.range is not None and not definition.homing:
        shot.range = max(0.0, definition.range.number(frame))

    make_room(state, shot)
    if parent is not None and parent.ended:
        return
    shot.speed = speed
    if flight is not None:
        flights.begin(shot, flight)
    senders.admit(state, shot, parent)
    try:
        state.projectiles[shot.id] = shot
        if flights.is_orbiting(shot):
            retie(shot, shot.caster)
            look_ahead(state, shot)
        else:
            _set_course(state, shot, angle)
    except BaseException:
        # With no course it would fly for ever. Mending takes it out again.
        shot.ended = True
        raise
    senders.attach_script(state, shot)
    if not shot.ended:
        raise_own(state, shot, events.PROJECTILE_LAUNCHED, shot.aim)
    _drop_if_lost(state, shot)


def _set_course(state: WorldState, shot: ProjectileState, angle: float) -> None:
    """Begin a flight from (x, y), now."""
    definition = shot.projectile
    aim = shot.aim
    x, y = space.locate(state, aim)
    dx, dy = geometry.heading(shot.x, shot.y, x, y)
    shot.dx, shot.dy = geometry.turn(dx, dy, 0.0 if definition.homing else angle)
    shot.origin = state.time
    former = shot.quarry
    shot.quarry = aim if definition.homing and isinstance(aim, ActorState) and aim is not state.environment else None
    if shot.quarry is not former:
        retie(shot, former)
        retie(shot, shot.quarry)
    if shot.quarry is not None:
        shot.range = INF
        if paths.is_moving(shot.quarry):
            shot.dx, shot.dy, _ = flights.pursuit(state, shot, shot.quarry)
    elif definition.range is None or definition.homing:
        shot.range = geometry.distance(shot.x, shot.y, x, y)
    look_ahead(state, shot)


def look_ahead(state: WorldState, shot: ProjectileState) -> None:
    """Find when the rest of its flight ends, and whom it touches before that."""
    note(state, shot)
    shot.expires = paths.time_to_fly(shot, shot.range)
    if state.terrain is not None and (shot.speed > 0.0 or paths.is_curved(shot)) and not flights.is_orbiting(shot):
        shot.expires = min(shot.expires, _time_to_obstacle(state, shot, state.time - shot.origin))
    flight = shot.flight
    if flight is not None and flight.deadline is not None:
        shot.expires = min(shot.expires, float(flight.deadline - shot.origin))
    _set_expiry(state, shot)
    if flight is not None or state.has_movement:
        _set_leg(state, shot)
    plan(state, shot)
    for area in shot.riders:
        areas.shift(state, area)
    if state.catchers:
        catching.foresee(state, shot)


def _set_leg(state: WorldState, shot: ProjectileState) -> None:
    state.schedule.cancel(shot.leg)
    units = flights.leg_length(state, shot)
    shot.leg = None if units == INF else timing.set_timer(state, LEG, 0, shot, int(units), shot.id)


def finish_leg(state: WorldState, shot: ProjectileState) -> None:
    flights.rebase(state, shot)
    if shot.quarry is not None and not shot.quarry.dead:
        _set_course(state, shot, 0.0)
    else:
        look_ahead(state, shot)


def reconsider(state: WorldState, shot: ProjectileState) -> None:
    """What is in its way has changed."""
    if paths.is_curved(shot):
        flights.rebase(state, shot)
    look_ahead(state, shot)


def set_speed(state: WorldState, shot: ProjectileState, speed: float) -> None:
    """A speed below 0 counts as 0."""
    finite(speed, "a speed")
    if not shot.ended:
        flights.set_speed(state, shot, max(0.0, speed))
        finish_leg(state, shot)


def resume(state: WorldState, shot: ProjectileState) -> None:
    """Take up a flight that an interrupt may have left with no timers."""
    if shot.pierce <= 0.0:
        end(state, shot, "spent")
    elif shot.quarry is not None and shot.quarry.id in shot.passed:
        end(state, shot, "arrived")
    else:
        if shot.expiry_timer is None:
            _set_expiry(state, shot)
        if shot.leg is None and flights.leg_length(state, shot) < INF:
            finish_leg(state, shot)
        if shot.tick_timer is None or shot.victim is None:
            plan(state, shot)


def _set_expiry(state: WorldState, shot: ProjectileState) -> None:
    state.schedule.cancel(shot.expiry_timer)
    shot.expiry_timer = None
    if shot.expires < INF:
        delay = max(0, shot.origin + int(shot.expires) - state.time)
        shot.expiry_timer = timing.set_timer(state, EXPIRY, shot.id, shot, delay)


def _time_to_obstacle(state: WorldState, shot: ProjectileState, flown: int) -> float:
    x, y = space.locate(state, shot)
    if shot.quarry is not None and not paths.is_moving(shot.quarry):
        far_x, far_y = shot.quarry.x, shot.quarry.y
    elif shot.range < INF:
        far_x, far_y = shot.x + shot.dx * shot.range, shot.y + shot.dy * shot.range
    else:
        far_x, far_y = x + shot.dx * limits.OBSTACLE_REACH, y + shot.dy * limits.OBSTACLE_REACH
    clear = space.clear_way(state, x, y, far_x, far_y)
    # One unit early, so that it never ends inside the wall, whichever way the time was rounded.
    return INF if clear == INF else float(flown) + max(0.0, paths.time_to_fly(shot, clear) - 1.0)


def _drop_if_lost(state: WorldState, shot: ProjectileState) -> None:
    followed = shot.caster if flights.is_orbiting(shot) else shot.quarry
    if followed is not None and (followed.departed or is_hidden_from(state, followed, shot.caster)):
        end(state, shot, "lost")


def _may_hit(state: WorldState, shot: ProjectileState, actor: ActorState) -> bool:
    if actor is not shot.aim and (actor is shot.caster or actor is shot.spared):
        return False
    hits = shot.projectile.hits
    return actor is shot.aim if hits == "target" else space.is_on_side(state, hits, shot.caster, actor)


def _delay_to_touch(state: WorldState, shot: ProjectileState, actor: ActorState) -> int:
    """Units until the projectile touches an actor that concerns it, or -1 if it never does."""
    if actor.dead or actor.id in shot.passed:
        return -1
    if state.terrain is not None and state.terrain.reports_hits and actor is not shot.quarry:
        return -1
    if actor.course is not None or shot.flight is not None:
        is_concerned = actor is shot.quarry or _may_hit(state, shot, actor)
        return flights.delay_to_touch(state, shot, actor) if is_concerned else -1
    near, far = geometry.sweep(actor.x - shot.x, actor.y - shot.y, shot.dx, shot.dy, shot.radius + actor.radius)
    if near > far or far < 0.0:
        return -1
    flown = float(state.time - shot.origin)
    contact = paths.time_to_fly(shot, near)
    if contact == INF or contact > shot.expires or (shot.speed > 0.0 and paths.time_to_fly(shot, far) < flown):
        return -1
    if actor is not shot.quarry and not _may_hit(state, shot, actor):
        return -1
    return int(max(0.0, contact - flown))


def plan(state: WorldState, shot: ProjectileState) -> None:
    """Find the next actor that it touches. Ties go to the one spawned first."""
    shot.upcoming = None
    if shot.quarry is not None and shot.quarry.dead:
        # Before any time passes it is lost, or its quarry is revived and it sets a new course.
        _expect(state, shot, None, -1)
        return
    # Nobody beyond the last victim or the quarry can come first, so the search ends there.
    victim = shot.victim
    soonest = -1 if victim is None else _delay_to_touch(state, shot, victim)
    if soonest < 0:
        victim = shot.quarry
        soonest = -1 if victim is None else _delay_to_touch(state, shot, victim)
    if soonest < 0:
        victim = None
    for actor in nearby.ahead(state, shot, INF if victim is None else float(soonest)):
        delay = -1 if actor is victim else _delay_to_touch(state, shot, actor)
        if delay >= 0 and (victim is None or delay < soonest or (delay == soonest and actor.id < victim.id)):
            victim = actor
            soonest = delay
    _expect(state, shot, victim, soonest)


def _plan_through_crowd(state: WorldState, shot: ProjectileState) -> None:
    """As `plan`, but all who are ahead are found at once, as searching again after each would take quadratic time."""
    upcoming = shot.upcoming
    if upcoming is None:
        delays = [(_delay_to_touch(state, shot, actor), actor) for actor in nearby.ahead(state, shot, INF)]
        upcoming = sorted([(state.time + delay, actor.id, actor) for delay, actor in delays if delay >= 0])[::-1]
        shot.upcoming = upcoming
    while upcoming:
        actor = upcoming.pop()[2]
        delay = _delay_to_touch(state, shot, actor)
        if delay >= 0:
            _expect(state, shot, actor, delay)
            return
    _expect(state, shot, None, -1)


def _expect(state: WorldState, shot: ProjectileState, victim: ActorState | None, delay: int) -> None:
    state.schedule.cancel(shot.tick_timer)
    former = shot.victim
    shot.victim = victim
    if victim is not former:
        retie(shot, former)
        retie(shot, victim)
    shot.tick_timer = None
    if victim is not None:
        shot.tick_timer = timing.set_timer(state, HIT, shot.id, shot, delay)
        if delay == 0:
            # A move that causes a hit at once is not a quiet one.
            state.alarm = True


def notice(state: WorldState, shot: ProjectileState, displaced: dict[int, ActorState]) -> None:
    """Its quarry, its victim or the caster that it orbits has moved, gone or changed sides."""
    followed = shot.caster if flights.is_orbiting(shot) else shot.quarry
    if followed is not None and followed.id in displaced and not followed.dead:
        finish_leg(state, shot)
    elif shot.victim is not None and shot.victim.id in displaced:
        plan(state, shot)


def consider(state: WorldState, shot: ProjectileState, actor: ActorState) -> None:
    """An actor has moved, come or changed sides, and may now be the first in its way."""
    victim = shot.victim
    delay = -1 if actor is victim else _delay_to_touch(state, shot, actor)
    if delay < 0:
        return
    shot.upcoming = None
    timer = shot.tick_timer
    due = state.time + delay
    if timer is None or victim is None or due < timer.time or (due == timer.time and actor.id < victim.id):
        _expect(state, shot, actor, delay)


def strike(state: WorldState, shot: ProjectileState) -> None:
    """The projectile touches its victim."""
    victim = shot.victim
    assert victim is not None
    shot.victim = None
    retie(shot, victim)
    flights.pass_by(state, shot, victim)
    shot.touching = victim
    shot.turned = False
    if _may_hit(state, shot, victim) and _gets_through(state, shot, victim):
        shot.pierce -= 1.0
        raise_own(state, shot, events.PROJECTILE_HIT, victim)
    shot.touching = None
    if shot.pierce <= 0.0:
        end(state, shot, "spent")
    elif shot.turned or shot.ended:
        return
    elif victim is shot.quarry:
        end(state, shot, "arrived")
    else:
        if len(shot.passed) < _CROWD or (shot.quarry is not None and shot.quarry.dead):
            plan(state, shot)
        else:
            _plan_through_crowd(state, shot)
        if shot.tick_timer is not None and (shot.flight is None or shot.flight.rehit >= limits.RAPID_SECONDS):
            # Going through a crowd is no runaway, as each actor is passed only once, or once in a while.
            shot.tick_timer.streak = 0


def touch_reported(state: WorldState, shot: ProjectileState, actor: ActorState) -> bool:
    """The host says that it touches an actor. Say whether that one concerns it."""
    if shot.ended or shot.touching is not None or actor.dead or actor is state.environment or actor.id in shot.passed:
        return False
    if flights.rest_left(state, shot, actor) > 0.0 or (actor is not shot.quarry and not _may_hit(state, shot, actor)):
        return False
    _expect(state, shot, None, -1)
    shot.victim = actor
    strike(state, shot)
    return True


def _gets_through(state: WorldState, shot: ProjectileState, victim: ActorState) -> bool:
    if not is_wanted(state, events.IMPACT_IN, victim):
        return True
    event = actor_event(events.IMPACT_IN, shot.caster, victim, shot, shot.projectile.tags)
    raise_now(state, event)
    return not event.cancelled and not shot.ended


def redirect(state: WorldState, shot: ProjectileState, toward: object, caster: ActorState | None) -> None:
    """Start a new flight from where it is."""
    aim = space.actor_or_point(state, toward)
    if shot.ended:
        return
    flights.start_afresh(state, shot)
    shot.aim = aim
    shot.turned = True
    touching = shot.touching
    if touching is not None and touching is not aim:
        flights.pass_by(state, shot, touching)
    if caster is not None:
        senders.change_caster(shot, caster)
        touch(state, shot.owner)
    _set_course(state, shot, 0.0)
    _drop_if_lost(state, shot)


def fall_short(state: WorldState, shot: ProjectileState) -> None:
    """Its time is up, or it has met an obstacle, or it has flown its range and then ends exactly there."""
    flight = shot.flight
    if flight is not None and flight.deadline is not None and state.time >= flight.deadline:
        end(state, shot, "expired")
    elif flights.is_orbiting(shot):
        end(state, shot, "range")
    elif shot.expires < paths.time_to_fly(shot, shot.range):
        if flights.bounce(state, shot):
            look_ahead(state, shot)
        else:
            end(state, shot, "blocked")
    else:
        stop(state, shot, shot.x + shot.dx * shot.range, shot.y + shot.dy * shot.range, "range")


def stop(state: WorldState, shot: ProjectileState, x: float, y: float, reason: str) -> None:
    if not shot.ended:
        flights.come_to_rest(state, shot, x, y)
        end(state, shot, reason)
