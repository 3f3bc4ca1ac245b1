"""Where a thing will be if nothing happens to it. `ahead` is in units from now, and need not be whole."""

from __future__ import annotations

import math
from typing import Final

from buffkit import geometry, limits
from buffkit.clock import INF, SECOND, nearest_unit
from buffkit.geometry import EPSILON, Shape
from buffkit.portable_math import direction
from buffkit.state.paths import Flight
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.world import WorldState

# The length of one straight step of a chase, in seconds and in units.
STEP_SECONDS: Final = limits.CHASE_STEP
STEP: Final = int(nearest_unit(limits.CHASE_STEP * SECOND))
# How far ahead a path is looked along at first.
HORIZON: Final = int(1.5 * SECOND)


def of_actor(state: WorldState, actor: ActorState, ahead: float) -> tuple[float, float]:
    course = actor.course
    if course is None or not course.is_moving:
        return actor.x, actor.y
    if ahead >= float(course.until - state.time):
        return course.end_x, course.end_y
    seconds = (float(state.time - course.since) + ahead) / SECOND
    return actor.x + course.vx * seconds, actor.y + course.vy * seconds


def of_projectile(state: WorldState, shot: ProjectileState, ahead: float) -> tuple[float, float]:
    units = float(state.time - shot.origin) + ahead
    flight = shot.flight
    if flight is not None and flight.is_orbiting:
        x, y = of_actor(state, shot.caster, ahead)
        dx, dy = direction(flight.phase + flight.spin * units / SECOND)
        radius = orbit_after(flight, units)
        return x + dx * radius, y + dy * radius
    flown = min(shot.range, flown_in(shot, units))
    return shot.x + shot.dx * flown, shot.y + shot.dy * flown


def orbit_after(flight: Flight, units: float) -> float:
    """The radius of an orbit, that long after the projectile's origin."""
    return flight.orbit + flight.widening * units / SECOND


def widest_orbit(flight: Flight) -> float:
    """In this leg, which for a spiral is no longer than the horizon."""
    return orbit_after(flight, float(HORIZON + 2))


def of_area(state: WorldState, area: AreaState, ahead: float) -> tuple[float, float]:
    if area.anchor is not None:
        return of_actor(state, area.anchor, ahead)
    carrier = area.carrier
    return of_projectile(state, carrier, ahead) if isinstance(carrier, ProjectileState) else (area.x, area.y)


def of_any(state: WorldState, thing: object, ahead: float) -> tuple[float, float]:
    if isinstance(thing, ActorState):
        return of_actor(state, thing, ahead)
    if isinstance(thing, AreaState):
        return of_area(state, thing, ahead)
    if isinstance(thing, ProjectileState):
        return of_projectile(state, thing, ahead)
    assert isinstance(thing, list)
    return thing[0], thing[1]


def shape_of(state: WorldState, area: AreaState, ahead: float) -> Shape:
    if area.growth == 0.0:
        return area.shape
    return area.shape.grown(area.growth * (float(state.time - area.grows_since) + ahead) / SECOND)


def is_moving(actor: ActorState) -> bool:
    return actor.course is not None and actor.course.is_moving


def is_changing(area: AreaState) -> bool:
    return area.growth != 0.0 or area.carrier is not None or (area.anchor is not None and is_moving(area.anchor))


def is_curved(shot: ProjectileState) -> bool:
    """Whether its velocity is changing."""
    flight = shot.flight
    return flight is not None and (flight.is_orbiting or seconds_of_change(shot, flight) > 0.0)


def _final_speed(flight: Flight) -> float:
    return flight.top_speed if flight.acceleration > 0.0 else 0.0


def seconds_of_change(shot: ProjectileState, flight: Flight) -> float:
    """For how long after its origin it accelerates."""
    return 0.0 if flight.acceleration == 0.0 else (_final_speed(flight) - shot.speed) / flight.acceleration


def speed_of(state: WorldState, shot: ProjectileState) -> float:
    flight = shot.flight
    if flight is not None and flight.widening > 0.0:
        return flight.spin * (math.pi / 180) * orbit_after(flight, float(state.time - shot.origin))
    if flight is None or flight.acceleration == 0.0:
        return shot.speed
    seconds = float(state.time - shot.origin) / SECOND
    if seconds >= seconds_of_change(shot, flight):
        return _final_speed(flight)
    return shot.speed + flight.acceleration * seconds


def flown_in(shot: ProjectileState, units: float) -> float:
    """How far it gets in that time from its origin, if nothing stops it."""
    flight = shot.flight
    if flight is None or flight.acceleration == 0.0:
        return units * shot.speed / SECOND
    seconds = units / SECOND
    changing = min(seconds, seconds_of_change(shot, flight))
    flown = (shot.speed + flight.acceleration * changing / 2) * changing
    return flown + _final_speed(flight) * (seconds - changing) if changing < seconds else flown


def time_to_fly(shot: ProjectileState, length: float) -> float:
    """In whole units from its origin; `inf` if it never gets so far."""
    flight = shot.flight
    if flight is not None and length > 0.0 and seconds_of_change(shot, flight) > 0.0:
        return nearest_unit(_seconds_to_fly(shot, flight, length) * SECOND)
    if length <= (EPSILON if shot.speed == 0.0 else 0.0):
        return 0.0
    return INF if shot.speed == 0.0 else nearest_unit(length * SECOND / shot.speed)


def _seconds_to_fly(shot: ProjectileState, flight: Flight, length: float) -> float:
    changing = seconds_of_change(shot, flight)
    final = _final_speed(flight)
    covered = (shot.speed + final) / 2 * changing
    if length == INF or (length > covered + EPSILON and final == 0.0):
        return INF
    if length >= covered:
        return changing if final == 0.0 else changing + (length - covered) / final
    both = shot.speed + math.sqrt(max(0.0, shot.speed * shot.speed + 2 * flight.acceleration * length))
    return 2 * length / both if both > 0.0 else INF


def _carrier_of(thing: object) -> object:
    if isinstance(thing, AreaState):
        return thing.carrier if thing.anchor is None else thing.anchor
    return thing


def heading_of(state: WorldState, shot: ProjectileState) -> tuple[float, float]:
    flight = shot.flight
    if flight is None or not flight.is_orbiting:
        return shot.dx, shot.dy
    dx, dy = direction(flight.phase + flight.spin * float(state.time - shot.origin) / SECOND)
    return -dy, dx


def velocity(state: WorldState, thing: object) -> tuple[float, float]:
    thing = _carrier_of(thing)
    if isinstance(thing, ActorState) and thing.course is not None:
        return thing.course.vx, thing.course.vy
    if not isinstance(thing, ProjectileState):
        return 0.0, 0.0
    dx, dy = heading_of(state, thing)
    speed = speed_of(state, thing)
    if thing.flight is None or not thing.flight.is_orbiting:
        return dx * speed, dy * speed
    vx, vy = velocity(state, thing.caster)
    outward = thing.flight.widening
    return vx + dx * speed + dy * outward, vy + dy * speed - dx * outward


def stretch(state: WorldState, thing: object) -> float:
    """The units for which its path is known. By then it has ended, or has had its crossings worked out again."""
    if isinstance(thing, ActorState):
        course = thing.course
        return INF if course is None or not course.is_moving else float(course.until - state.time)
    if isinstance(thing, AreaState):
        left = INF if thing.expiry_timer is None else float(thing.expiry_timer.time - state.time)
        return min(left, stretch(state, _carrier_of(thing)))
    if not isinstance(thing, ProjectileState):
        return INF
    left = thing.expires - float(state.time - thing.origin)
    if thing.leg is not None:
        left = min(left, float(thing.leg.time - state.time))
    if thing.flight is not None and thing.flight.is_orbiting:
        left = min(left, stretch(state, thing.caster))
    return max(0.0, left)


def stray(thing: object, units: float) -> float:
    """The most that it can leave the straight line between two of its positions that are `units` apart."""
    shot = _carrier_of(thing)
    if not isinstance(shot, ProjectileState) or shot.flight is None or not is_curved(shot):
        return 0.0
    flight = shot.flight
    seconds = units / SECOND
    if not flight.is_orbiting:
        return abs(flight.acceleration) * seconds * seconds / 8
    turned = flight.spin * seconds * (math.pi / 180)
    widest = widest_orbit(flight)
    return min(2.0 * widest, (widest * turned + 2 * flight.widening * seconds) * turned / 8)


def pursue(x: float, y: float, vx: float, vy: float, speed: float, reach: float) -> tuple[float, float, float]:
    """How to chase what is at (x, y) from here and moves at (vx, vy), to `reach` of it.

    It gives a heading, and the seconds for which that heading holds, which are below 0 if they end with the catch.
    A chaser heads for where its goal is, except that the last step is aimed at where the goal will be.
    """
    gap = geometry.distance(0.0, 0.0, x, y)
    is_in_line = abs(x * vy - y * vx) <= EPSILON * gap * geometry.distance(0.0, 0.0, vx, vy)
    times: list[float] = []
    geometry.times_on_circle(x, y, vx, vy, reach, speed, times)
    seconds = min([time for time in times if time > 0.0] + [INF])
    if seconds < INF and (is_in_line or seconds <= STEP_SECONDS):
        dx, dy = geometry.heading(0.0, 0.0, x + vx * seconds, y + vy * seconds)
        return dx, dy, -seconds
    dx, dy = geometry.heading(0.0, 0.0, x, y)
    return dx, dy, INF if is_in_line else STEP_SECONDS
