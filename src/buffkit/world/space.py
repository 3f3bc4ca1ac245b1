"""`Space`: the host's own distances, walls and collisions. `Walls` is a ready one."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from buffkit import geometry, portable_math
from buffkit.bridge import validation
from buffkit.dispatch.running import host_failure
from buffkit.errors import UsageError, brief
from buffkit.handles.senders import Point
from buffkit.state.barriers import Barriers, Wall
from buffkit.state.terrain import Terrain

T = TypeVar("T")


class Space:
    """The open plane. Subclass it, and override what your game does differently.

    Its methods are given points and not actors, so that forks can share it. The same points must give the same answer
    until you call `world.space_changed()`.
    """

    reports_hits = False
    """If true, your game detects projectile hits and calls `projectile.hit`.

    A homing projectile still hits its target by itself.
    """

    def distance(self, a: Point, b: Point) -> float:
        """The distance between two points. It is used for range, selections, `distance()` and the radius of areas."""
        if portable_math.USES_PLATFORM.get():
            return math.dist(a, b)  # noqa: TID251
        return geometry.distance(*a, *b)

    def can_see(self, a: Point, b: Point) -> bool:
        """Whether `b` is visible from `a`. Abilities, selections and areas do not reach what they cannot see."""
        return True

    def obstacle(self, start: Point, end: Point) -> Point | None:
        """Where a projectile or an actor that goes from `start` to `end` is stopped; `None` if the way is clear.

        An actor stops one radius short of that point.
        """
        return None


class Walls(Space):
    """The plane with straight walls, each given by its two ends: `Walls([((5, -5), (5, 5))])`.

    Walls stop sight, projectiles and motions, and a walker slides along them. To open a door, give `world.space` new
    `Walls`.
    """

    def __init__(self, segments: Iterable[Collection[Collection[float]]]) -> None:
        if not isinstance(segments, Iterable):
            raise UsageError(f"expected a list of walls, but got {brief(segments)}")
        self._segments = tuple(_segment(index, segment) for index, segment in enumerate(segments))
        self._barriers = Barriers([Wall(index, *start, *end) for index, (start, end) in enumerate(self._segments)])

    @property
    def segments(self) -> tuple[tuple[Point, Point], ...]:
        """The two ends of each wall."""
        return self._segments

    def can_see(self, a: Point, b: Point) -> bool:
        """Whether no wall lies between the two points."""
        stop = Walls.obstacle(self, a, b)
        return stop is None or geometry.distance(*stop, *b) <= geometry.EPSILON

    def obstacle(self, start: Point, end: Point) -> Point | None:
        """The first point at which the line from `start` to `end` meets a wall, or `None`."""
        dx, dy = geometry.heading(*start, *end)
        ahead, wall = self._barriers.first_hit(*start, dx, dy, geometry.distance(*start, *end))
        return None if wall is None else (start[0] + dx * ahead, start[1] + dy * ahead)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_barriers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        Walls.__init__(self, self._segments)


def _segment(index: int, segment: Any) -> tuple[Point, Point]:
    what = f"segments[{index}]"
    try:
        (x, y), (far_x, far_y) = segment
    except (TypeError, ValueError):
        raise UsageError(f"{what} must be two points, as in ((0, 0), (5, 0)), but is {brief(segment)}") from None
    x, y, far_x, far_y = (validation.number(number, f"a coordinate of {what}") for number in (x, y, far_x, far_y))
    if fault := geometry.fault_of_wall(x, y, far_x, far_y):
        raise UsageError(f"{what}: {fault}")
    return (x, y), (far_x, far_y)


def terrain_of(space: Space | None) -> Terrain | None:
    if space is None:
        return None
    if not isinstance(space, Space):
        raise UsageError(f"space must be an instance of a subclass of buffkit.Space, but is {brief(space)}")
    terrain = Terrain(
        space,
        _guarded(space, "distance", lambda value: validation.number(value, "its result", 0, endless=True)),
        _guarded(space, "can_see", bool),
        _guarded(space, "obstacle", _point_or_none),
        bool(space.reports_hits),
    )
    if isinstance(space, Walls):
        terrain.walls = space._barriers
        terrain.is_opaque = terrain.distance is not None or type(space).can_see is not Walls.can_see
    return terrain


def _guarded(space: Space, name: str, check: Callable[[Any], T]) -> Callable[[Point, Point], T] | None:
    """`None` for a method that is not overridden, so that the plane's quicker ways still serve."""
    method = getattr(space, name)
    if getattr(method, "__func__", None) is getattr(Space, name):
        return None

    def ask(a: Point, b: Point) -> T:
        try:
            return check(method(a, b))
        except Exception as error:
            raise host_failure(None, f"the space's {name}({a}, {b})", error) from error

    return ask


def _point_or_none(value: Any) -> Point | None:
    if value is None:
        return None
    try:
        x, y = value
    except (TypeError, ValueError):
        raise UsageError(f"its result must be (x, y) or None, but is {brief(value)}") from None
    return validation.number(x, "its result"), validation.number(y, "its result")
