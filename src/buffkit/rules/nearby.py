"""Candidates for the rules of space: who may be in a place, and what may be watching an actor.

The grid is built when it is first asked, so a world that never asks, and a fresh fork, have none. Nor has a small
world, where looking at everything is quicker.
"""

from __future__ import annotations

import math
from typing import Final

from buffkit import geometry
from buffkit.clock import INF, SECOND
from buffkit.rules import paths
from buffkit.state.grid import GIRTH, Grid, Lane, leg_of
from buffkit.state.records import ActorState, AreaState, ProjectileState, SenderState
from buffkit.state.world import WorldState

_FEW: Final = 24
_SAMPLE: Final = 24
# A cell's side, in distances between nearest neighbours: about two things share a cell.
_SPACINGS: Final = 3.0
# Between these, neither the forgiveness nor the overflow of a square upsets the grid.
_SMALLEST: Final = 1e-6
_LARGEST: Final = 1e100


def _grid(state: WorldState) -> Grid | None:
    grid = state.grid
    if grid is not None and grid.credit > 0:
        return grid
    count = len(state.present) + len(state.projectiles) + len(state.areas)
    # The host's distances may be shorter than the plane's, which the grid goes by.
    if count <= _FEW or (state.terrain is not None and state.terrain.distance is not None):
        state.grid = None
        return None
    size = _cell_size(state, count)
    is_new = grid is None or not 0.4 * grid.size < size < 2.5 * grid.size
    if grid is None or is_new:
        grid = state.grid = Grid(size)
    grid.most_cells = 64 + count // 4
    if is_new:
        _fill(state, grid)
    grid.credit = 256 + 8 * count
    return grid


def _cell_size(state: WorldState, count: int) -> float:
    """Judged by nearest neighbours in a sample, which a few strays or far-apart crowds do not mislead."""
    # A larger world gets a larger sample, for as long as all of its pairs are no more than the things themselves.
    step = min(count // _SAMPLE, math.isqrt(count))
    actors = list(state.actors.values())[::step]
    lanes = [_flight(state, shot, 0.0) for shot in list(state.projectiles.values())[::step]]
    lanes += [_ground(state, area) for area in list(state.areas.values())[::step]]
    points = [(actor.x, actor.y) for actor in actors]
    points += [(lane.x + lane.dx * lane.start, lane.y + lane.dy * lane.start) for lane in lanes]
    gaps: list[float] = []
    for x, y in points:
        gap = INF
        for other_x, other_y in points:
            length = geometry.distance(x, y, other_x, other_y)
            if 0.0 < length < gap:
                gap = length
        if gap < INF:
            gaps.append(gap)
    size = _SPACINGS * sorted(gaps)[len(gaps) // 2] / math.sqrt(step) if gaps else 1.0
    if actors:
        size = max(size, sorted([actor.radius for actor in actors])[len(actors) * 9 // 10] * 2.5 / GIRTH)
    return min(max(size, _SMALLEST), _LARGEST)


def _fill(state: WorldState, grid: Grid) -> None:
    for actor in state.actors.values():
        grid.add(actor)
    for area in state.areas.values():
        grid.watch(area, _ground(state, area))
    for shot in state.projectiles.values():
        # From now on it only watches as far as its victim.
        shot.upcoming = None
        timer = shot.tick_timer
        delay = INF if timer is None or shot.victim is None else float(timer.time - state.time)
        grid.watch(shot, _flight(state, shot, delay))


def _ground(state: WorldState, area: AreaState) -> Lane:
    if state.has_movement and paths.is_changing(area):
        return _changing_ground(state, area)
    anchor = area.anchor
    x, y = (area.x, area.y) if anchor is None else (anchor.x, anchor.y)
    shape = area.shape
    if shape.is_strip:
        return Lane(x, y, shape.dx, shape.dy, 0.0, shape.length, shape.width / 2)
    return Lane(x, y, shape.dx, shape.dy, 0.0, 0.0, shape.radius)


def _changing_ground(state: WorldState, area: AreaState) -> Lane:
    """All that it covers for as long as its path is known."""
    shape = paths.shape_of(state, area, paths.stretch(state, area) if area.growth > 0.0 else 0.0)
    reach = shape.length + shape.width / 2 if shape.is_strip else shape.radius
    carrier = area.carrier
    if isinstance(carrier, ProjectileState):
        lane = _flight(state, carrier, INF)
        lane.reach += reach
        return lane
    return Lane(area.x, area.y, 1.0, 0.0, 0.0, 0.0, reach) if area.anchor is None else _beside(area.anchor, reach)


def _beside(actor: ActorState, reach: float) -> Lane:
    course = actor.course
    if course is not None and course.is_moving:
        return leg_of(course, reach)
    return Lane(actor.x, actor.y, 1.0, 0.0, 0.0, 0.0, reach)


def _flight(state: WorldState, shot: ProjectileState, delay: float) -> Lane:
    """What it sweeps in the next `delay` units, and in two more at each end, as times of contact are rounded."""
    flown = float(state.time - shot.origin)
    flight = shot.flight
    if flight is not None and flight.is_orbiting:
        return _beside(shot.caster, paths.widest_orbit(flight) + shot.radius)
    if flight is not None and paths.is_curved(shot):
        end = paths.flown_in(shot, flown + min(delay, paths.stretch(state, shot)) + 2.0)
        return Lane(shot.x, shot.y, shot.dx, shot.dy, 0.0, end, shot.radius)
    pace = shot.speed / SECOND
    end = (min(flown + delay, shot.expires) + 2.0) * pace if shot.speed > 0.0 else 0.0
    return Lane(shot.x, shot.y, shot.dx, shot.dy, (flown - 2.0) * pace, end, shot.radius)


def _actors_in(state: WorldState, lane: Lane, watcher: SenderState | None) -> list[ActorState]:
    grid = _grid(state)
    found: list[ActorState] | None = None
    if grid is not None:
        if watcher is not None:
            grid.watch(watcher, lane)
        found = grid.actors_near(lane)
    return list(state.actors.values()) if found is None else found


def around(state: WorldState, x: float, y: float, radius: float) -> list[ActorState]:
    if radius == INF:
        return list(state.actors.values())
    return _actors_in(state, Lane(x, y, 1.0, 0.0, 0.0, 0.0, max(0.0, radius)), None)


def under(state: WorldState, area: AreaState) -> list[ActorState]:
    """Who may be inside an area. A living one watches that ground from now on."""
    return _actors_in(state, _ground(state, area), None if area.ended else area)


def ahead(state: WorldState, shot: ProjectileState, delay: float) -> list[ActorState]:
    """Whom a projectile may touch within `delay` units. It watches that stretch from now on."""
    return _actors_in(state, _flight(state, shot, delay), shot)


def watchers(state: WorldState, actor: ActorState) -> list[SenderState]:
    """The projectiles and areas that may touch an actor where it stands, or on its leg."""
    grid = _grid(state)
    found = None if grid is None else grid.watchers_of(actor)
    return [*state.projectiles.values(), *state.areas.values()] if found is None else found
