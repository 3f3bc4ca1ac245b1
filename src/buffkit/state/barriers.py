"""Walls as line segments, in a tree of boxes so that a map may have thousands."""

from __future__ import annotations

from typing import Final

from buffkit import geometry
from buffkit.clock import INF
from buffkit.geometry import EPSILON

_FEW: Final = 6


class Wall:
    """It runs `length` from (x, y) along (dx, dy), to (far_x, far_y). `id` is its place in the order given."""

    __slots__ = ("dx", "dy", "far_x", "far_y", "id", "length", "x", "y")

    def __init__(self, id: int, x: float, y: float, far_x: float, far_y: float) -> None:
        self.id = id
        self.x = x
        self.y = y
        self.far_x = far_x
        self.far_y = far_y
        self.length = geometry.distance(x, y, far_x, far_y)
        self.dx, self.dy = geometry.heading(x, y, far_x, far_y)

    def distance_along(self, x: float, y: float, dx: float, dy: float) -> float:
        """How far a ray goes to meet it, or `inf`. One that starts on the wall, or runs along it, is not stopped."""
        slant = dx * self.dy - dy * self.dx
        if slant == 0.0:
            return INF
        ahead = ((self.x - x) * self.dy - (self.y - y) * self.dx) / slant
        along = ((self.x - x) * dy - (self.y - y) * dx) / slant
        return ahead if ahead > EPSILON and -EPSILON <= along <= self.length + EPSILON else INF


class Barriers:
    """The box around some walls. It holds them itself if they are few, and otherwise in two halves."""

    __slots__ = ("bottom", "halves", "left", "right", "top", "walls")

    def __init__(self, walls: list[Wall]) -> None:
        xs = [wall.x for wall in walls] + [wall.far_x for wall in walls]
        ys = [wall.y for wall in walls] + [wall.far_y for wall in walls]
        self.left = min(xs) - EPSILON if walls else INF
        self.right = max(xs) + EPSILON if walls else -INF
        self.bottom = min(ys) - EPSILON if walls else INF
        self.top = max(ys) + EPSILON if walls else -INF
        self.walls = walls if len(walls) <= _FEW else []
        self.halves: list[Barriers] = []
        if len(walls) > _FEW:
            ordered = sorted(walls, key=_across if self.right - self.left > self.top - self.bottom else _upward)
            self.halves = [Barriers(ordered[: len(walls) // 2]), Barriers(ordered[len(walls) // 2 :])]

    def among(self, xs: list[float], ys: list[float]) -> list[Wall]:
        """The walls that may be in the box around these points."""
        found: list[Wall] = []
        self._gather(min(xs), max(xs), min(ys), max(ys), found)
        return found

    def _gather(self, left: float, right: float, bottom: float, top: float, found: list[Wall]) -> None:
        if left <= self.right and self.left <= right and bottom <= self.top and self.bottom <= top:
            found.extend(self.walls)
            for half in self.halves:
                half._gather(left, right, bottom, top, found)

    def first_hit(self, x: float, y: float, dx: float, dy: float, length: float) -> tuple[float, Wall | None]:
        """The nearest wall within `length` along a ray, and how far it is; `inf` if there is none."""
        nearest = INF
        hit: Wall | None = None
        for wall in self.among([x, x + dx * length], [y, y + dy * length]):
            ahead = wall.distance_along(x, y, dx, dy)
            if ahead <= length + EPSILON and (hit is None or (ahead, wall.id) < (nearest, hit.id)):
                nearest = ahead
                hit = wall
        return nearest, hit


def joined(parts: list[Barriers]) -> Barriers:
    whole = Barriers([])
    whole.halves = parts
    for part in parts:
        whole.left, whole.right = min(whole.left, part.left), max(whole.right, part.right)
        whole.bottom, whole.top = min(whole.bottom, part.bottom), max(whole.top, part.top)
    return whole


def _across(wall: Wall) -> float:
    return wall.x + wall.far_x


def _upward(wall: Wall) -> float:
    return wall.y + wall.far_y
