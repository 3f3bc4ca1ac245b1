"""Areas whose edge stops actors as a wall does. They stop neither sight nor projectiles."""

from __future__ import annotations

from typing import Final

from buffkit import geometry
from buffkit.rules import space
from buffkit.state.barriers import Barriers, Wall, joined
from buffkit.state.records import AreaState
from buffkit.state.world import WorldState

_SIDES: Final = 32
# Their walls are numbered after any that the host's space has.
_FIRST_ID: Final = 1 << 40


def index(state: WorldState, area: AreaState) -> None:
    # After a reload, an area that moves or grows may find that its definition is solid.
    if area.area.solid and area.anchor is None and area.carrier is None and area.growth == 0.0:
        state.solids[area.id] = (area, Barriers(_edge(area)))


def _edge(area: AreaState) -> list[Wall]:
    corners = _corners(area)
    walls: list[Wall] = []
    for side, (x, y) in enumerate(corners):
        far_x, far_y = corners[side - 1]
        if not geometry.fault_of_wall(x, y, far_x, far_y):
            walls.append(
                Wall(_FIRST_ID + area.id * _SIDES + side, area.x + x, area.y + y, area.x + far_x, area.y + far_y)
            )
    return walls


def _corners(area: AreaState) -> list[tuple[float, float]]:
    shape = area.shape
    if shape.is_strip:
        half = shape.width / 2
        spots = [(0.0, -half), (shape.length, -half), (shape.length, half), (0.0, half)]
        return [(along * shape.dx - aside * shape.dy, along * shape.dy + aside * shape.dx) for along, aside in spots]
    # The middle of each side touches the circle, so all who are inside the area are inside its walls.
    reach = shape.radius / geometry.unit_vector(180.0 / _SIDES)[0]
    directions = [geometry.unit_vector((side + 0.5) * 360.0 / _SIDES) for side in range(_SIDES)]
    return [(dx * reach, dy * reach) for dx, dy in directions]


def reroute(state: WorldState) -> None:
    """One has come or gone."""
    for actor in state.actors.values():
        space.unsettle_course(state, actor)


def met_from(state: WorldState, x: float, y: float) -> Barriers:
    """The edges that stop an actor who is here. One on whom a strip was put may walk out of it."""
    edges: list[Barriers] = []
    for area, edge in state.solids.values():
        shape = area.shape
        if not (shape.is_strip and shape.width > 0.0 and shape.reaches(x - area.x, y - area.y, 0.0)):
            edges.append(edge)
    return joined(edges)
