"""Distances, shapes and sweeps on the plane. Every comparison of distances forgives `EPSILON`."""

from __future__ import annotations

import math
from typing import Final

from buffkit.declared import Saved
from buffkit.portable_math import direction

EPSILON: Final = 1e-9


def distance(x1: float, y1: float, x2: float, y2: float) -> float:
    dx = x2 - x1
    dy = y2 - y1
    return math.sqrt(dx * dx + dy * dy)


def rank(length: float) -> float:
    """A sort key under which distances that differ only by rounding error are ties."""
    return float(math.floor(length / EPSILON + 0.5)) if length < 1e6 else length / EPSILON


def heading(x1: float, y1: float, x2: float, y2: float) -> tuple[float, float]:
    """The unit vector from one point to another; +x if they coincide."""
    length = distance(x1, y1, x2, y2)
    if length <= EPSILON:
        return 1.0, 0.0
    return (x2 - x1) / length, (y2 - y1) / length


def turn(dx: float, dy: float, degrees: float) -> tuple[float, float]:
    """Turn a vector anticlockwise."""
    if degrees == 0.0:
        return dx, dy
    cos, sin = direction(degrees)
    return dx * cos - dy * sin, dx * sin + dy * cos


def sweep(x: float, y: float, dx: float, dy: float, reach: float) -> tuple[float, float]:
    """How far a point travels from the origin along (dx, dy) to come within, and to leave, `reach` of (x, y).

    The first is greater than the second if it never does.
    """
    along = x * dx + y * dy
    aside = abs(x * dy - y * dx)
    if aside > reach + EPSILON:
        return 1.0, 0.0
    half = math.sqrt(max(0.0, reach * reach - aside * aside))
    return along - half, along + half + EPSILON


class Shape:
    """A circle, a cone (`arc` below 360) or a strip, lying from the origin along (dx, dy)."""

    __slots__ = ("arc", "dx", "dy", "is_strip", "length", "radius", "width")

    def __init__(
        self, radius: float = 0.0, arc: float = 360.0, length: float = 0.0, width: float = 0.0, is_strip: bool = False
    ) -> None:
        self.radius: Saved[float] = radius
        self.arc: Saved[float] = arc
        self.length: Saved[float] = length
        self.width: Saved[float] = width
        self.is_strip: Saved[bool] = is_strip
        self.dx: Saved[float] = 1.0
        self.dy: Saved[float] = 0.0

    def reaches(self, x: float, y: float, margin: float) -> bool:
        """Whether the point is in the shape or within `margin` of it."""
        return self._gap(x, y, self.radius) <= margin + EPSILON

    def faces(self, x: float, y: float, margin: float) -> bool:
        """Whether a circle or cone would reach the point if it had no end."""
        return self._gap(x, y, math.inf) <= margin + EPSILON

    def _gap(self, x: float, y: float, radius: float) -> float:
        along = x * self.dx + y * self.dy
        aside = abs(x * self.dy - y * self.dx)
        if self.is_strip:
            return distance(0.0, 0.0, max(0.0, -along, along - self.length), max(0.0, aside - self.width / 2))
        if self.arc >= 360.0:
            return distance(0.0, 0.0, x, y) - radius
        edge_x, edge_y = direction(self.arc / 2)
        if aside * edge_x < along * edge_y:
            # The point is on the inner side of the cone's edge.
            return distance(0.0, 0.0, x, y) - radius
        on_edge = min(max(0.0, along * edge_x + aside * edge_y), radius)
        return distance(along, aside, edge_x * on_edge, edge_y * on_edge)
