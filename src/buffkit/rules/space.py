"""Where things are, who is on whose side, and selections of actors."""

from __future__ import annotations

from buffkit import geometry
from buffkit.clock import INF, SECOND
from buffkit.errors import HandlerError
from buffkit.formula.values import finite, mismatch
from buffkit.rules import nearby
from buffkit.state.live import displace
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.world import WorldState


def is_point(value: object) -> bool:
    """A point is a list of two numbers."""
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], float) and isinstance(value[1], float)


def point(x: float, y: float) -> list[object]:
    return [x, y]


def locate(state: WorldState, place: object) -> tuple[float, float]:
    """The position of an actor, projectile, area or point."""
    if isinstance(place, ActorState):
        return place.x, place.y
    if isinstance(place, AreaState):
        return (place.x, place.y) if place.anchor is None else (place.anchor.x, place.anchor.y)
    if isinstance(place, ProjectileState):
        flown = min(place.range, float(state.time - place.origin) * place.speed / SECOND)
        return place.x + place.dx * flown, place.y + place.dy * flown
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
    """How far a projectile gets along a line before an obstacle; `inf` if there is none."""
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
    if actor is not state.environment and (actor.x != x or actor.y != y):
        actor.x = x
        actor.y = y
        if state.grid is not None:
            state.grid.follow(actor)
        displace(state, actor)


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
    ranked = [(geometry.rank(gap(state, x, y, actor.x, actor.y)), actor.id, actor) for actor in actors]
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
        and gap(state, x, y, other.x, other.y) <= reach
        and is_on_side(state, side, actor, other)
        and is_in_sight(state, x, y, other.x, other.y)
    ]
    return nearest_first(state, found, x, y)


def is_corpse(actor: ActorState) -> bool:
    return actor.dead and not actor.gone


def corpses(state: WorldState, x: float, y: float, radius: float) -> list[ActorState]:
    found = [
        other
        for other in nearby.around(state, x, y, radius)
        if is_corpse(other)
        and gap(state, x, y, other.x, other.y) <= radius + geometry.EPSILON
        and is_in_sight(state, x, y, other.x, other.y)
    ]
    return nearest_first(state, found, x, y)


def covers(state: WorldState, area: AreaState, actor: ActorState) -> bool:
    if actor.dead:
        return False
    x, y = locate(state, area)
    shape = area.shape
    margin = actor.radius if area.area.touch else 0.0
    terrain = state.terrain
    if terrain is None or terrain.distance is None or shape.is_strip:
        reached = shape.reaches(actor.x - x, actor.y - y, margin)
    else:
        is_near = gap(state, x, y, actor.x, actor.y) <= shape.radius + margin + geometry.EPSILON
        reached = is_near and shape.faces(actor.x - x, actor.y - y, margin)
    if not reached or not is_on_side(state, area.area.affects, area.caster, actor):
        return False
    return terrain is None or is_in_sight(state, x, y, actor.x, actor.y)


def inside(state: WorldState, area: AreaState) -> list[ActorState]:
    x, y = locate(state, area)
    return nearest_first(state, [actor for actor in nearby.under(state, area) if covers(state, area, actor)], x, y)
