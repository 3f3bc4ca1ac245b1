"""Where things are and how they face, who is on whose side, and selections of actors."""

from __future__ import annotations

from buffkit import geometry
from buffkit.clock import INF
from buffkit.errors import HandlerError
from buffkit.formula.values import finite, mismatch
from buffkit.rules import nearby, paths
from buffkit.state.live import displace, note, touch
from buffkit.state.paths import Course
from buffkit.state.records import ActorState, AreaState, BuffState, ProjectileState
from buffkit.state.ties import tied_to
from buffkit.state.world import WorldState


def is_point(value: object) -> bool:
    """A point is a list of two numbers."""
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], float) and isinstance(value[1], float)


def point(x: float, y: float) -> list[object]:
    return [x, y]


def locate(state: WorldState, place: object) -> tuple[float, float]:
    """The position of an actor, projectile, area or point."""
    if isinstance(place, ActorState):
        return (place.x, place.y) if place.course is None else paths.of_actor(state, place, 0.0)
    if isinstance(place, AreaState):
        return paths.of_area(state, place, 0.0)
    if isinstance(place, ProjectileState):
        return paths.of_projectile(state, place, 0.0)
    if isinstance(place, list) and is_point(place):
        return finite(place[0], "a coordinate"), finite(place[1], "a coordinate")
    raise mismatch("a point, or something that has a position", place)


def position(state: WorldState, place: object) -> list[object]:
    x, y = locate(state, place)
    return point(x, y)


def actor_or_point(state: WorldState, place: object) -> object:
    return place if isinstance(place, ActorState) else position(state, place)


def distance_between(state: WorldState, first: object, second: object) -> float:
    x1, y1 = locate(state, first)
    x2, y2 = locate(state, second)
    return gap(state, x1, y1, x2, y2)


def gap(state: WorldState, x1: float, y1: float, x2: float, y2: float) -> float:
    """The host's space is asked amid rules that cannot stop half way, so its failures are reported, and deny."""
    terrain = state.terrain
    if terrain is None or terrain.distance is None:
        return geometry.distance(x1, y1, x2, y2)
    try:
        return terrain.distance((x1, y1), (x2, y2))
    except HandlerError as error:
        state.report(error)
        return INF


def _gap_to(state: WorldState, x: float, y: float, actor: ActorState) -> float:
    if actor.course is None and state.terrain is None:
        return geometry.distance(x, y, actor.x, actor.y)
    far_x, far_y = paths.of_actor(state, actor, 0.0)
    return gap(state, x, y, far_x, far_y)


def sees(state: WorldState, x: float, y: float, place: object) -> bool:
    far_x, far_y = locate(state, place)
    return is_in_sight(state, x, y, far_x, far_y)


def is_in_sight(state: WorldState, x1: float, y1: float, x2: float, y2: float) -> bool:
    terrain = state.terrain
    if terrain is None or terrain.can_see is None or (x1 == x2 and y1 == y2):
        return True
    try:
        return terrain.can_see((x1, y1), (x2, y2))
    except HandlerError as error:
        state.report(error)
        return False


def clear_way(state: WorldState, x1: float, y1: float, x2: float, y2: float) -> float:
    """How far something gets along a line before an obstacle; `inf` if there is none."""
    terrain = state.terrain
    if terrain is None or terrain.obstacle is None:
        return INF
    try:
        wall = terrain.obstacle((x1, y1), (x2, y2))
    except HandlerError as error:
        state.report(error)
        return 0.0
    return INF if wall is None else geometry.distance(x1, y1, wall[0], wall[1])


def move(state: WorldState, actor: ActorState, x: float, y: float) -> None:
    """Put an actor somewhere. If it is moving, it goes on from there, as do those who chase it."""
    course = actor.course
    if course is not None:
        if paths.of_actor(state, actor, 0.0) == (x, y):
            return
        course.is_moving = course.is_closing = course.meets_wall = False
        course.vx = course.vy = 0.0
        unsettle_course(state, actor)
        if state.feed is not None:
            state.feed.teleported.add(actor.id)
    elif actor is state.environment or (actor.x == x and actor.y == y):
        return
    actor.x = x
    actor.y = y
    if state.grid is not None:
        state.grid.follow(actor)
    displace(state, actor)
    if state.has_movement and actor.ties is not None:
        for sender in tied_to(actor):
            chase = sender.owner.course
            if isinstance(sender, BuffState) and chase is not None and chase.goal is actor:
                chase.is_closing = False
                unsettle_course(state, sender.owner)


def course_of(state: WorldState, actor: ActorState) -> Course:
    """It keeps one for as long as it walks or has a motion."""
    state.has_movement = True
    if actor.course is None:
        actor.course = Course()
    return actor.course


def unsettle_course(state: WorldState, actor: ActorState) -> None:
    """Have an actor take a new leg as the world settles."""
    if actor.course is not None:
        actor.course.speed = -1.0
        touch(state, actor)


def facing(state: WorldState, thing: object) -> float:
    if isinstance(thing, ActorState):
        is_gazing = thing.gaze_x != 0.0 or thing.gaze_y != 0.0
        return geometry.degrees_of(thing.gaze_x, thing.gaze_y) if is_gazing else thing.facing
    if isinstance(thing, AreaState):
        return geometry.degrees_of(thing.shape.dx, thing.shape.dy)
    if not isinstance(thing, ProjectileState):
        raise mismatch("an actor, a projectile or an area", thing)
    dx, dy = paths.heading_of(state, thing)
    return geometry.degrees_of(dx, dy)


def face(state: WorldState, actor: ActorState, degrees: float) -> None:
    if actor is not state.environment:
        actor.facing = finite(degrees, "a facing") + 0.0
        look_along(state, actor, 0.0, 0.0)


def look_along(state: WorldState, actor: ActorState, dx: float, dy: float) -> None:
    actor.gaze_x = dx + 0.0
    actor.gaze_y = dy + 0.0
    _follow_turn(state, actor)


def gaze(actor: ActorState) -> tuple[float, float]:
    """The unit vector along which it faces."""
    longest = max(abs(actor.gaze_x), abs(actor.gaze_y))
    if longest == 0.0:
        return geometry.unit_vector(actor.facing)
    return geometry.heading(0.0, 0.0, actor.gaze_x / longest, actor.gaze_y / longest)


def _follow_turn(state: WorldState, actor: ActorState) -> None:
    if state.feed is not None and actor.id in state.present:
        state.feed.moved[actor.id] = actor
    for area in tied_to(actor) if state.library.has_turning_areas else ():
        if isinstance(area, AreaState) and area.anchor is actor and area.area.turns:
            dx, dy = gaze(actor)
            if dx != area.shape.dx or dy != area.shape.dy:
                # Forks share a shape, so it is replaced.
                area.shape = area.shape.grown(0.0)
                area.shape.dx, area.shape.dy = dx, dy
                note(state, area)
                displace(state, actor)


def look_at(state: WorldState, actor: ActorState, place: object) -> None:
    """An actor does not turn for what is where it stands itself."""
    if isinstance(place, ActorState) and place.course is None and actor.course is None:
        # Every cast comes here, so the common case makes no call.
        dx = place.x - actor.x
        dy = place.y - actor.y
    else:
        x, y = locate(state, actor)
        far_x, far_y = locate(state, place)
        dx, dy = far_x - x, far_y - y
    if 1e-17 < dx * dx + dy * dy < 1e300 and place is not state.environment and actor is not state.environment:
        actor.gaze_x = dx + 0.0
        actor.gaze_y = dy + 0.0
        if state.feed is not None or state.library.has_turning_areas:
            _follow_turn(state, actor)


def relation(state: WorldState, actor: ActorState, other: ActorState) -> str:
    if actor is other:
        return "allies"
    if actor.team is None or other.team is None:
        return "enemies"
    if actor.team == other.team:
        return "allies"
    relations = state.library.relations
    return relations.get((actor.team, other.team), "enemies") if relations else "enemies"


def is_on_side(state: WorldState, side: str, actor: ActorState, other: ActorState) -> bool:
    """Whether `other` is among `actor`'s "enemies", "allies" or "all"."""
    return side == "all" or relation(state, actor, other) == side


def nearest_first(state: WorldState, actors: list[ActorState], x: float, y: float) -> list[ActorState]:
    if len(actors) < 2:
        return actors
    ranked = [(geometry.rank(_gap_to(state, x, y, actor)), actor.id, actor) for actor in actors]
    ranked.sort()
    return [entry[2] for entry in ranked]


def living(state: WorldState) -> list[ActorState]:
    return [actor for actor in state.actors.values() if not actor.dead]


def select(state: WorldState, side: str, actor: ActorState, x: float, y: float, radius: float) -> list[ActorState]:
    reach = radius + geometry.EPSILON
    found = [
        other
        for other in nearby.around(state, x, y, radius)
        if not other.dead
        and _gap_to(state, x, y, other) <= reach
        and is_on_side(state, side, actor, other)
        and (state.terrain is None or sees(state, x, y, other))
    ]
    return nearest_first(state, found, x, y)


def is_corpse(actor: ActorState) -> bool:
    return actor.dead and not actor.gone


def corpses(state: WorldState, x: float, y: float, radius: float) -> list[ActorState]:
    found = [
        other
        for other in nearby.around(state, x, y, radius)
        if is_corpse(other)
        and _gap_to(state, x, y, other) <= radius + geometry.EPSILON
        and (state.terrain is None or sees(state, x, y, other))
    ]
    return nearest_first(state, found, x, y)


def affects(state: WorldState, area: AreaState, actor: ActorState) -> bool:
    """An actor whose team the area's own aura sets stays affected, or it would be let go and caught again for ever."""
    if area.area.affects == "all" or relation(state, area.caster, actor) == area.area.affects:
        return True
    return actor.id in area.auras and area.auras[actor.id].effect.team is not None


def covers(state: WorldState, area: AreaState, actor: ActorState) -> bool:
    if actor.dead or not affects(state, area, actor):
        return False
    x, y = (actor.x, actor.y) if actor.course is None else paths.of_actor(state, actor, 0.0)
    return spans(state, area, x, y, actor.radius if area.area.touch else 0.0, 0.0)


def spans(state: WorldState, area: AreaState, x: float, y: float, margin: float, ahead: float) -> bool:
    """Whether an area reaches to `margin` of a point, and sees it, `ahead` units from now."""
    from_x, from_y = paths.of_area(state, area, ahead)
    shape = area.shape if area.growth == 0.0 else paths.shape_of(state, area, ahead)
    terrain = state.terrain
    if terrain is None or terrain.distance is None or shape.is_strip:
        reached = shape.reaches(x - from_x, y - from_y, margin)
    else:
        is_near = gap(state, from_x, from_y, x, y) <= shape.radius + margin + geometry.EPSILON
        reached = is_near and shape.faces(x - from_x, y - from_y, margin)
    return reached and (terrain is None or is_in_sight(state, from_x, from_y, x, y))


def inside(state: WorldState, area: AreaState) -> list[ActorState]:
    x, y = locate(state, area)
    return nearest_first(state, [actor for actor in nearby.under(state, area) if covers(state, area, actor)], x, y)
