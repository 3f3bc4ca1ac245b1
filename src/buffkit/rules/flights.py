"""What changes about a projectile as it flies: its speed, its orbit, and whom it may hit again."""

from __future__ import annotations

import math
from typing import Final

from buffkit import geometry, limits
from buffkit.clock import INF, SECOND, deadline, nearest_unit
from buffkit.definitions.senders import ProjectileDef
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import round_down, show
from buffkit.geometry import EPSILON, Shape
from buffkit.rules import paths
from buffkit.rules.meetings import NEVER, Meeting
from buffkit.state.paths import Flight
from buffkit.state.records import ActorState, ProjectileState
from buffkit.state.ties import retie
from buffkit.state.world import Frame, WorldState

_RADIAN: Final = math.pi / 180
# One leg of an orbit is at most two turns.
_DEGREES_IN_A_LEG: Final = 720.0
_FEW_RESTS: Final = 64
# Far more than any rounding error.
_LEEWAY: Final = 1e-3
# A projectile bounces from this far short of a wall, so that it is known to be on its own side of the next one too.
_REBOUND: Final = 1e-7


def _checked(formula: Formula, frame: Frame, what: str, least: float, most: float) -> float:
    number = formula.number(frame)
    if not least <= number <= most:
        bound = "finite" if least < 0.0 else "above 0" if least > 0.0 else "finite and at least 0"
        raise HandlerError(f"{what} must be {bound}, but is {show(number)}", formula.place)
    return number


def checked_speed(formula: Formula, frame: Frame) -> float:
    return _checked(formula, frame, "a speed", 0.0, 1.7976931348623157e308)


def prepare(frame: Frame, definition: ProjectileDef, angle: float) -> Flight:
    flight = Flight()
    if definition.accelerate is not None:
        flight.acceleration = _checked(definition.accelerate, frame, "'accelerate'", -limits.FASTEST, limits.FASTEST)
    if definition.max_speed is not None:
        flight.top_speed = max(0.0, definition.max_speed.number(frame))
    if definition.duration is not None:
        flight.deadline = deadline(frame.state.time, definition.duration.number(frame))
    if definition.rehit is not None:
        flight.rehit = _checked(definition.rehit, frame, "'rehit'", 1e-300, INF)
    if definition.orbit_radius is not None and definition.orbit_period is not None:
        flight.is_orbiting = True
        flight.orbit = _checked(definition.orbit_radius, frame, "the radius of an orbit", 0.0, limits.FASTEST)
        flight.spin = 360.0 / _checked(definition.orbit_period, frame, "the period of an orbit", 1e-12, INF)
        flight.phase = angle % 360.0
    if definition.orbit_grow is not None:
        flight.widening = _checked(definition.orbit_grow, frame, "the growth of an orbit", 0.0, limits.FASTEST)
    if definition.bounces is not None:
        flight.bounces = max(0.0, round_down(definition.bounces.number(frame)))
    return flight


def begin(shot: ProjectileState, flight: Flight) -> None:
    shot.flight = flight
    shot.speed = flight.spin * _RADIAN * flight.orbit if flight.is_orbiting else min(shot.speed, flight.top_speed)


def is_orbiting(shot: ProjectileState) -> bool:
    return shot.flight is not None and shot.flight.is_orbiting


def rebase(state: WorldState, shot: ProjectileState) -> None:
    """Make now its origin, with no change to its path."""
    units = float(state.time - shot.origin)
    x, y = paths.of_projectile(state, shot, 0.0)
    flight = shot.flight
    if flight is not None:
        flown = min(shot.range, paths.flown_in(shot, units))
        shot.dx, shot.dy = paths.heading_of(state, shot)
        shot.speed = paths.speed_of(state, shot)
        shot.range -= flown
        flight.flown += flown
        flight.phase = (flight.phase + flight.spin * units / SECOND) % 360.0
        flight.orbit = paths.orbit_after(flight, units)
    shot.x = x
    shot.y = y
    shot.origin = state.time


def set_speed(state: WorldState, shot: ProjectileState, speed: float) -> None:
    flight = shot.flight
    if flight is None:
        flight = shot.flight = Flight()
    rebase(state, shot)
    shot.speed = min(speed, flight.top_speed)
    if flight.is_orbiting and flight.orbit > 0.0:
        flight.spin = min(shot.speed / flight.orbit / _RADIAN, limits.FASTEST)


def start_afresh(state: WorldState, shot: ProjectileState) -> None:
    """For a redirect: it leaves its orbit, has its whole range again, and forgets whom it has hit."""
    rebase(state, shot)
    shot.passed = set()
    flight = shot.flight
    if flight is not None:
        shot.range += flight.flown
        flight.flown = flight.spin = flight.phase = flight.orbit = flight.widening = 0.0
        flight.rests = {}
        flight.is_orbiting = False
        retie(shot, shot.caster)


def bounce(state: WorldState, shot: ProjectileState) -> bool:
    """It has met an obstacle. Say whether it has been turned away from that."""
    flight = shot.flight
    walls = None if state.terrain is None else state.terrain.walls
    if flight is None or flight.bounces < 1.0 or walls is None:
        return False
    back = min(_REBOUND, paths.flown_in(shot, float(state.time - shot.origin)))
    x, y = paths.of_projectile(state, shot, 0.0)
    x, y = x - shot.dx * back, y - shot.dy * back
    wall = walls.first_hit(x, y, shot.dx, shot.dy, 2 * _REBOUND + 3 * paths.speed_of(state, shot) / SECOND)[1]
    if wall is None:
        return False
    rebase(state, shot)
    along = 2 * (shot.dx * wall.dx + shot.dy * wall.dy)
    shot.x, shot.y = x, y
    shot.dx, shot.dy = geometry.heading(0.0, 0.0, along * wall.dx - shot.dx, along * wall.dy - shot.dy)
    flight.bounces -= 1.0
    return True


def speed_shown(state: WorldState, shot: ProjectileState) -> float:
    return shot.last_speed or paths.speed_of(state, shot)


def come_to_rest(state: WorldState, shot: ProjectileState, x: float, y: float) -> None:
    shot.last_speed = speed_shown(state, shot)
    shot.dx, shot.dy = paths.heading_of(state, shot)
    shot.x = x
    shot.y = y
    shot.speed = 0.0
    if shot.flight is not None:
        shot.flight = None
        retie(shot, shot.caster)


def pursuit(state: WorldState, shot: ProjectileState, quarry: ActorState) -> tuple[float, float, float]:
    x, y = paths.of_projectile(state, shot, 0.0)
    far_x, far_y = paths.of_actor(state, quarry, 0.0)
    vx, vy = paths.velocity(state, quarry)
    # It aims at the centre, and so touches the actor on the way.
    return paths.pursue(far_x - x, far_y - y, vx, vy, paths.speed_of(state, shot), 0.0)


def leg_length(state: WorldState, shot: ProjectileState) -> float:
    """The units after which its path must be looked along again, or `inf`."""
    seconds = INF
    quarry = shot.quarry
    if quarry is not None and paths.is_moving(quarry):
        seconds = max(abs(pursuit(state, shot, quarry)[2]), paths.STEP_SECONDS)
    units = nearest_unit(seconds * SECOND)
    flight = shot.flight
    if flight is None or not paths.is_curved(shot):
        return units
    if flight.is_orbiting:
        turning = _DEGREES_IN_A_LEG / flight.spin * SECOND if flight.spin > 0.0 else INF
        return max(1.0, nearest_unit(turning if flight.widening == 0.0 else min(turning, float(paths.HORIZON))))
    # The further it has come, the further it looks, so a long tick takes few legs.
    horizon = max(float(paths.HORIZON), flight.flown / shot.speed * SECOND / 2 if shot.speed > 0.0 else 0.0)
    return min(units, nearest_unit(min(horizon, paths.seconds_of_change(shot, flight) * SECOND + 1.0)))


def pass_by(state: WorldState, shot: ProjectileState, actor: ActorState) -> None:
    """It leaves an actor alone for good, or for its `rehit`."""
    flight = shot.flight
    if flight is None or flight.rehit == INF:
        shot.passed.add(actor.id)
        return
    if len(flight.rests) % _FEW_RESTS == 0:
        flight.rests = {key: time for key, time in flight.rests.items() if time > state.time}
    flight.rests[str(actor.id)] = max(state.time + 1, deadline(state.time, flight.rehit))


def rest_left(state: WorldState, shot: ProjectileState, actor: ActorState) -> float:
    flight = shot.flight
    if flight is None or not flight.rests:
        return 0.0
    return float(max(0, flight.rests.get(str(actor.id), 0) - state.time))


def _is_clear_of_orbit(state: WorldState, shot: ProjectileState, actor: ActorState, window: float) -> bool:
    """Whether the actor stays outside the ring that it sweeps, or within that ring, which saves searching the curve."""
    flight = shot.flight
    if flight is None or window == INF:
        return False
    x, y = paths.of_actor(state, actor, 0.0)
    centre_x, centre_y = paths.of_actor(state, shot.caster, 0.0)
    vx, vy = paths.velocity(state, actor)
    centre_vx, centre_vy = paths.velocity(state, shot.caster)
    gap = geometry.distance(x, y, centre_x, centre_y)
    slack = geometry.distance(vx, vy, centre_vx, centre_vy) * window / SECOND + shot.radius + actor.radius + _LEEWAY
    return gap - slack > paths.widest_orbit(flight) or gap + slack < flight.orbit


def delay_to_touch(state: WorldState, shot: ProjectileState, actor: ActorState) -> int:
    """Units until they touch, as far as the paths of both are known; -1 if they do not."""
    start = rest_left(state, shot, actor)
    window = min(paths.stretch(state, shot), paths.stretch(state, actor))
    reach = shot.radius + actor.radius
    if start > window or (is_orbiting(shot) and _is_clear_of_orbit(state, shot, actor, window)):
        return NEVER
    if paths.is_curved(shot):
        meeting = Meeting(state, shot, Shape(reach), actor, 0.0)
        return int(start) if meeting.holds(start) else meeting.next_change(False, start)
    x, y = paths.of_projectile(state, shot, start)
    far_x, far_y = paths.of_actor(state, actor, start)
    if geometry.distance(x, y, far_x, far_y) <= reach + EPSILON:
        return int(start)
    vx, vy = paths.velocity(state, actor)
    vx = shot.dx * shot.speed - vx
    vy = shot.dy * shot.speed - vy
    speed = geometry.distance(0.0, 0.0, vx, vy)
    if not speed > 0.0:
        return NEVER
    near, far = geometry.sweep(far_x - x, far_y - y, vx / speed, vy / speed, reach)
    contact = start + nearest_unit(max(0.0, near) * SECOND / speed)
    return int(contact) if near <= far and far >= 0.0 and contact <= window and contact < INF else NEVER
