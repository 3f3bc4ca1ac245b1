"""`Space`: the host's own distances, walls and collisions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar

from buffkit import geometry, portable_math
from buffkit.bridge import validation
from buffkit.dispatch.running import host_failure
from buffkit.errors import UsageError, brief
from buffkit.handles.senders import Point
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
        """Where a projectile that flies from `start` to `end` is stopped; `None` if the way is clear."""
        return None


def terrain_of(space: Space | None) -> Terrain | None:
    if space is None:
        return None
    if not isinstance(space, Space):
        raise UsageError(f"space must be an instance of a subclass of buffkit.Space, but is {brief(space)}")
    return Terrain(
        space,
        _guarded(space, "distance", lambda value: validation.number(value, "its result", 0, endless=True)),
        _guarded(space, "can_see", bool),
        _guarded(space, "obstacle", _point_or_none),
        bool(space.reports_hits),
    )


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
