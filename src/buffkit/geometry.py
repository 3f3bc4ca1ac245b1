"""Distances, shapes and sweeps on the plane. Every comparison of distances forgives `EPSILON`."""

from __future__ import annotations

import math
from typing import Final

from buffkit.declared import Saved
from buffkit.portable_math import bearing, direction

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


def fault_of_wall(x1: float, y1: float, x2: float, y2: float) -> str:
    length = distance(x1, y1, x2, y2)
    if length <= EPSILON:
        return "a wall must have some length, but its two ends are the same point"
    return "" if length < math.inf else "the ends of a wall must be finite"


def unit_vector(degrees: float) -> tuple[float, float]:
    """Exact along the axes."""
    x, y = direction(degrees % 360.0)
    return (float(round(x)), float(round(y))) if degrees % 90.0 == 0.0 else (x, y)


def degrees_of(x: float, y: float) -> float:
    """The angle of a vector from +x, above -180 and up to 180; 0 if it has no length."""
    dx, dy = heading(0.0, 0.0, x, y)
    return bearing(dx, dy + 0.0) + 0.0


def _solve(square: float, half: float, constant: float, discriminant: float, times: list[float]) -> None:
    """Add each t at which `square * t * t + 2 * half * t + constant` is 0."""
    if not discriminant >= 0.0:
        return
    larger = -half - math.sqrt(discriminant) if half > 0.0 else math.sqrt(discriminant) - half
    if square != 0.0:
        times.append(larger / square)
    if larger != 0.0:
        times.append(constant / larger)


def times_on_circle(x: float, y: float, vx: float, vy: float, radius: float, growth: float, times: list[float]) -> None:
    """Add the times at which a point that moves from (x, y) is on a growing circle around the origin."""
    swept_x = radius * vx - growth * x
    swept_y = radius * vy - growth * y
    aside = x * vy - y * vx
    # In this form it keeps its precision for a circle that is tiny and far away.
    discriminant = swept_x * swept_x + swept_y * swept_y - aside * aside
    square = vx * vx + vy * vy - growth * growth
    _solve(square, x * vx + y * vy - radius * growth, x * x + y * y - radius * radius, discriminant, times)


def times_in_line(
    x: float, y: float, vx: float, vy: float, x2: float, y2: float, vx2: float, vy2: float, times: list[float]
) -> None:
    """Add the times at which two moving points are in line with the origin."""
    square = vx * vy2 - vy * vx2
    half = (x * vy2 - y * vx2 + vx * y2 - vy * x2) / 2
    constant = x * y2 - y * x2
    _solve(square, half, constant, half * half - square * constant, times)


def _time_at(value: float, rate: float, wanted: float, times: list[float]) -> None:
    if rate != 0.0:
        times.append((wanted - value) / rate)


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

    def gap(self, x: float, y: float) -> float:
        """How far a point is from the shape. Inside, it is minus the distance to the border."""
        gap = self._gap(x, y, self.radius)
        if gap > 0.0 or not (self.is_strip or self.arc < 360.0):
            return gap
        along = x * self.dx + y * self.dy
        aside = abs(x * self.dy - y * self.dx)
        if self.is_strip:
            return max(-along, along - self.length, aside - self.width / 2)
        edge_x, edge_y = direction(self.arc / 2)
        on_edge = max(0.0, along * edge_x + aside * edge_y)
        return max(gap, -distance(along, aside, edge_x * on_edge, edge_y * on_edge))

    def size(self) -> float:
        return self.length if self.is_strip else self.radius

    def grown(self, more: float) -> Shape:
        size = max(0.0, self.size() + more)
        if self.is_strip:
            shape = Shape(self.radius, self.arc, size, self.width, True)
        else:
            shape = Shape(size, self.arc, self.length, self.width, False)
        shape.dx = self.dx
        shape.dy = self.dy
        return shape

    def times_on_border(
        self, x: float, y: float, vx: float, vy: float, margin: float, growth: float, times: list[float]
    ) -> None:
        """Add every time at which `reaches` may change for a moving point, and some at which it does not."""
        reach = margin + EPSILON
        if not self.is_strip:
            times_on_circle(x, y, vx, vy, self.radius + reach, growth, times)
            if self.arc >= 360.0:
                return
        along, aside = x * self.dx + y * self.dy, y * self.dx - x * self.dy
        onward, across = vx * self.dx + vy * self.dy, vy * self.dx - vx * self.dy
        if self.is_strip:
            _time_at(along, onward, -reach, times)
            _time_at(along, onward - growth, self.length + reach, times)
            for side in (-1.0, 1.0):
                edge = side * self.width / 2
                _time_at(aside, across, edge + side * reach, times)
                if margin > 0.0:
                    times_on_circle(along, aside - edge, onward, across, reach, 0.0, times)
                    times_on_circle(along - self.length, aside - edge, onward - growth, across, reach, 0.0, times)
            return
        times_on_circle(along, aside, onward, across, reach, 0.0, times)
        edge_x, edge_y = direction(self.arc / 2)
        for side in (-edge_y, edge_y):
            for offset in (-reach, reach):
                _time_at(aside * edge_x - along * side, across * edge_x - onward * side, offset, times)
            if margin > 0.0:
                corner_x, corner_y = along - edge_x * self.radius, aside - side * self.radius
                drift_x, drift_y = onward - edge_x * growth, across - side * growth
                times_on_circle(corner_x, corner_y, drift_x, drift_y, reach, 0.0, times)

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
