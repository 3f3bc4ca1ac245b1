"""Things that move or grow travel as a path and the time at which it began, so that time alone sends no bytes.

Each path is written here for the server, and read back for a replica.
"""

from __future__ import annotations

from buffkit.clock import INF, SECOND
from buffkit.net.wire import Json, number, point, seconds, units
from buffkit.rules import flights, paths, space
from buffkit.state.paths import Course, Flight
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.world import WorldState

# How long a replica follows a line whose end it has not been told.
_ENDLESS = int(1e7 * SECOND)


def is_changing(thing: object) -> bool:
    """Whether its place or size changes with time alone, of which the feed says nothing."""
    if isinstance(thing, ActorState):
        return paths.is_moving(thing)
    return paths.is_changing(thing) if isinstance(thing, AreaState) else isinstance(thing, ProjectileState)


def written(state: WorldState, thing: object, is_from_now: bool = False) -> Json:
    """The fields of its record that say where it is going. `is_from_now` leaves out where it has been."""
    if isinstance(thing, ActorState):
        return _of_actor(state, thing, is_from_now)
    if isinstance(thing, ProjectileState):
        return _of_projectile(state, thing, is_from_now)
    assert isinstance(thing, AreaState)
    return _of_area(state, thing, is_from_now)


def _of_actor(state: WorldState, actor: ActorState, is_from_now: bool) -> Json:
    course = actor.course
    if course is None or not course.is_moving:
        return {"position": point(actor.x, actor.y)}
    x, y = space.locate(state, actor) if is_from_now else (actor.x, actor.y)
    row = [number(course.vx), number(course.vy), seconds(state.time if is_from_now else course.since)]
    # A longer leg may end only where the rules stopped looking ahead, and a chase turns at each step.
    if course.motion and isinstance(course.goal, list) and course.until - course.renewed < paths.HORIZON - 1:
        row.append(seconds(course.until))
    return {"position": point(x, y), "course": row}


def _of_projectile(state: WorldState, shot: ProjectileState, is_from_now: bool) -> Json:
    since = state.time if is_from_now else shot.origin
    flown = min(shot.range, paths.flown_in(shot, float(since - shot.origin)))
    fields: Json = {
        "start": point(*space.locate(state, shot)) if is_from_now else point(shot.x, shot.y),
        "since": seconds(since),
        "direction": point(*paths.heading_of(state, shot)) if is_from_now else point(shot.dx, shot.dy),
        "speed": number(paths.speed_of(state, shot) if is_from_now else shot.speed),
        "range": number(shot.range - flown),
    }
    flight = shot.flight
    if flight is not None and flight.acceleration:
        fields["acceleration"] = [number(flight.acceleration), number(flight.top_speed)]
    if flight is not None and flight.is_orbiting:
        phase = (flight.phase + flight.spin * (since - shot.origin) / SECOND) % 360.0
        radius = paths.orbit_after(flight, float(since - shot.origin))
        fields["orbit"] = [shot.caster.id, number(radius), number(phase), number(flight.spin)]
        fields["orbit"] += [number(flight.widening)] if flight.widening else []
    return fields


def _of_area(state: WorldState, area: AreaState, is_from_now: bool) -> Json:
    shape = paths.shape_of(state, area, 0.0) if is_from_now else area.shape
    fields: Json = {"length": number(shape.length)} if shape.is_strip else {"radius": number(shape.radius)}
    if area.growth:
        fields["growth"] = [number(area.growth), seconds(state.time if is_from_now else area.grows_since)]
    if isinstance(area.carrier, ProjectileState):
        carrier = _of_projectile(state, area.carrier, is_from_now)
        return fields | {"at": carrier["start"], "carrier": carrier}
    return fields | {"at": point(area.x, area.y) if area.anchor is None else area.anchor.id}


def centre_of(thing: object) -> ActorState | None:
    """The actor that a projectile circles or an area follows, and whose position it would give away."""
    if isinstance(thing, AreaState):
        return thing.anchor or centre_of(thing.carrier)
    return thing.caster if isinstance(thing, ProjectileState) and flights.is_orbiting(thing) else None


def load_course(actor: ActorState, record: Json, walk: list[float] | None, lead: int) -> None:
    actor.x, actor.y = record["position"]
    line = record["course"]
    actor.course = course = Course() if line or walk else None
    if course is not None and walk:
        course.walk_x, course.walk_y = walk
    if course is not None and line:
        course.vx, course.vy, course.is_moving = line["vx"], line["vy"], True
        course.since = course.renewed = units(line["since"]) - lead
        course.until = course.since + _ENDLESS if line["until"] is None else units(line["until"]) - lead
        duration = (course.until - course.since) / SECOND
        course.end_x, course.end_y = actor.x + course.vx * duration, actor.y + course.vy * duration


def load_flight(shot: ProjectileState, record: Json) -> None:
    shot.x, shot.y = record["start"]
    shot.dx, shot.dy = record["direction"]
    shot.origin = units(record["since"])
    shot.speed, shot.range = record["speed"], record["range"]
    change, orbit = record["acceleration"], record["orbit"]
    shot.flight = flight = Flight() if change or orbit else None
    if flight is not None:
        flight.acceleration, flight.top_speed = (change["rate"], change["max"]) if change else (0.0, INF)
    if flight is not None and orbit:
        flight.is_orbiting = True
        flight.orbit, flight.phase, flight.spin = orbit["radius"], orbit["phase"], orbit["spin"]
        flight.widening = orbit["grow"]
