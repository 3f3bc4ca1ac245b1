"""How far an actor gets before an obstacle, and how a walker slides along a wall."""

from __future__ import annotations

from typing import Final

from buffkit import geometry
from buffkit.clock import INF
from buffkit.geometry import EPSILON
from buffkit.rules import solids, space
from buffkit.state.barriers import Barriers, Wall, joined
from buffkit.state.world import WorldState

# Even an actor with no radius stays this far off, or it could not be told which side of the wall it is on.
_SKIN: Final = 1e-7


def tolerance(x: float, y: float) -> float:
    """A distance that may be nothing but rounding error, so far from the origin."""
    return 2 * EPSILON + 1e-13 * (abs(x) + abs(y))


def room(state: WorldState, x: float, y: float, dx: float, dy: float, length: float, radius: float) -> float:
    """How much of `length` is left, if the way ends one radius short of an obstacle."""
    if state.terrain is None and not state.solids:
        return length
    margin = max(radius, _SKIN)
    free = space.clear_way(state, x, y, x + dx * (length + margin), y + dy * (length + margin)) - margin
    if state.solids:
        free = min(free, solids.met_from(state, x, y).first_hit(x, y, dx, dy, length + margin)[0] - margin)
    if free >= length - tolerance(x, y):
        return length
    return free if free > tolerance(x, y) else 0.0


def _walls_to_slide_on(state: WorldState, x: float, y: float) -> Barriers | None:
    walls = None if state.terrain is None else state.terrain.walls
    if not state.solids:
        return walls
    edges = solids.met_from(state, x, y)
    return edges if walls is None else joined([walls, edges])


def step(state: WorldState, x: float, y: float, far_x: float, far_y: float, radius: float) -> tuple[float, float]:
    """Where one step of a plan's approach ends: short of a wall, or further along the wall that it has reached."""
    if _walls_to_slide_on(state, x, y) is None:
        return far_x, far_y
    dx, dy = geometry.heading(x, y, far_x, far_y)
    length = geometry.distance(x, y, far_x, far_y)
    free = room(state, x, y, dx, dy, length, radius)
    if free == length:
        return far_x, far_y
    if free > 0.0:
        return x + dx * free, y + dy * free
    along_x, along_y, free = slide(state, x, y, dx, dy, length, radius)
    free = min(free, length * (along_x * dx + along_y * dy))
    return x + along_x * free, y + along_y * free


def slide(
    state: WorldState, x: float, y: float, dx: float, dy: float, length: float, radius: float
) -> tuple[float, float, float]:
    """For a walker whose way along (dx, dy) is blocked: the heading of its slide, and how far that goes, or 0."""
    walls = _walls_to_slide_on(state, x, y)
    if walls is None:
        return dx, dy, 0.0
    margin = max(radius, _SKIN)
    ahead, wall = walls.first_hit(x, y, dx, dy, margin + 2 * tolerance(x, y))
    if wall is None or abs(dx * wall.dx + dy * wall.dy) <= EPSILON:
        return dx, dy, 0.0
    along_x, along_y = _downhill(wall, dx, dy)
    # The point at which its way meets the wall slides too. Just beyond the wall's end, the way is open again.
    touch = (x + dx * ahead - wall.x) * wall.dx + (y + dy * ahead - wall.y) * wall.dy
    to_end = wall.length - touch if along_x * wall.dx + along_y * wall.dy > 0.0 else touch
    nudge = _SKIN / max(1e-6, abs(dx * wall.dy - dy * wall.dx))
    length = min(length, max(0.0, to_end) + nudge)

    feeler = max(0.0, ahead - _SKIN / 2)
    to_feeler, other = walls.first_hit(x + dx * feeler, y + dy * feeler, along_x, along_y, length)
    if other is not None:
        length = to_feeler - _SKIN if _wedges(wall, other, dx, dy) else min(length, to_feeler + nudge)
    length = min(length, _room_in_corner(walls, wall, x, y, dx, dy, length, margin))
    if length <= tolerance(x, y):
        other = walls.first_hit(x, y, along_x, along_y, 2 * _SKIN)[1]
        if other is None or _wedges(wall, other, dx, dy):
            return dx, dy, 0.0
        along_x, along_y = _downhill(other, dx, dy)
        length = 10 * _SKIN
    return along_x, along_y, room(state, x, y, along_x, along_y, length, 0.0)


def _downhill(wall: Wall, dx: float, dy: float) -> tuple[float, float]:
    """The way along a wall in which a push along (dx, dy) slides."""
    return (wall.dx, wall.dy) if dx * wall.dx + dy * wall.dy > 0.0 else (-wall.dx, -wall.dy)


def _wedges(wall: Wall, other: Wall, dx: float, dy: float) -> bool:
    """Whether sliding along the other wall would lead nowhere, or back into the first."""
    along_x, along_y = _downhill(other, dx, dy)
    inward = (along_x * wall.dy - along_y * wall.dx) * (dx * wall.dy - dy * wall.dx)
    return inward > 0.0 or along_x * dx + along_y * dy <= EPSILON


def _room_in_corner(
    walls: Barriers, wall: Wall, x: float, y: float, dx: float, dy: float, length: float, margin: float
) -> float:
    along_x, along_y = _downhill(wall, dx, dy)
    ahead, other = walls.first_hit(x, y, along_x, along_y, max(0.0, length) + margin)
    if other is None:
        return INF
    return ahead - (margin if _wedges(wall, other, dx, dy) else _SKIN)
