"""Sight by distance: which things each client's actors can see, looked at again only where something has changed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Generic, TypeVar

from buffkit import geometry
from buffkit.net.paths import is_changing
from buffkit.net.rendering import Thing
from buffkit.rules import space
from buffkit.rules.paths import shape_of
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.ties import tied_to
from buffkit.state.world import WorldState

V = TypeVar("V")
Point = tuple[float, float]
# `None` is the cell of what is too large for cells. Everyone looks at it.
Cell = tuple[int, int] | None
_MOST_CELLS = 64
_FARTHEST_CELL = 1e15
_MARGIN = 1e-3


def _extent(state: WorldState, thing: Thing) -> float:
    if isinstance(thing, AreaState):
        shape = shape_of(state, thing, 0.0)
        return shape.length + shape.width if shape.is_strip else shape.radius
    return thing.radius if isinstance(thing, ProjectileState) else 0.0


class Eyes:
    """Where one client's actors stand, and how far they see."""

    def __init__(self, state: WorldState, actors: Iterable[ActorState], radius: float) -> None:
        self.state = state
        self.points = [space.locate(state, actor) for actor in actors]
        self.radius = radius

    def see(self, thing: Thing | None, x: float, y: float) -> bool:
        """An actor or a bare point counts by its centre, and a projectile or area by its nearest edge."""
        state = self.state
        reach = self.radius + geometry.EPSILON + (0.0 if thing is None else _extent(state, thing))
        for eye_x, eye_y in self.points:
            if space.gap(state, eye_x, eye_y, x, y) > reach:
                continue
            if (
                isinstance(thing, AreaState)
                and _is_plane(state)
                and not shape_of(state, thing, 0.0).reaches(eye_x - x, eye_y - y, self.radius)
            ):
                continue
            if space.is_in_sight(state, eye_x, eye_y, x, y):
                return True
        return False

    def pick(self, candidates: list[tuple[Thing, Point]]) -> set[Thing]:
        """Those that it sees. Most are actors that are plainly near or far, which a sum of squares tells quickly."""
        if len(self.points) != 1 or not _is_plane(self.state):
            return {thing for thing, (x, y) in candidates if self.see(thing, x, y)}
        ((eye_x, eye_y),) = self.points
        far = (self.radius + _MARGIN) * (self.radius + _MARGIN)
        near = self.radius * self.radius if self.state.terrain is None else 0.0
        return {
            thing
            for thing, (x, y) in candidates
            if (square := (x - eye_x) * (x - eye_x) + (y - eye_y) * (y - eye_y)) < near
            or ((square <= far or type(thing) is not ActorState) and self.see(thing, x, y))
        }


def _is_plane(state: WorldState) -> bool:
    return state.terrain is None or state.terrain.distance is None


class SightGrid(Generic[V]):
    """Files things in square cells, and knows which viewers look at each cell."""

    def __init__(self, state: WorldState, radius: float) -> None:
        self.state = state
        self.terrain = state.terrain
        self.radius = radius
        # The host's distances may be shorter than the plane's, which cells go by.
        self.size = (radius or 1.0) if _is_plane(state) else math.inf
        self.cells: dict[Cell, dict[Thing, Point]] = {}
        self.homes: dict[Thing, list[Cell]] = {}
        self.moving: set[Thing] = set()
        # Actors that have just left the world. They stay for one message, so that their last moments are heard.
        self.ghosts: list[Thing] = []
        self.viewers: dict[Cell, set[V]] = {}
        self.watched: dict[V, set[Cell]] = {}
        self.time = state.time
        things: list[Thing] = [*state.actors.values(), *state.projectiles.values(), *state.areas.values()]
        for thing in things:
            self._file(thing, set())

    def _cells_around(self, x: float, y: float, reach: float) -> list[Cell] | None:
        size = self.size
        if not (2 * reach / size + 1) ** 2 <= _MOST_CELLS or not abs(x) + abs(y) < _FARTHEST_CELL * size:
            return None
        columns = range(math.floor((x - reach) / size), math.floor((x + reach) / size) + 1)
        rows = range(math.floor((y - reach) / size), math.floor((y + reach) / size) + 1)
        return [(column, row) for column in columns for row in rows]

    def _file(self, thing: Thing, changed: set[Cell]) -> None:
        place = space.locate(self.state, thing)
        self._remove(thing, changed)
        homes = self.homes[thing] = self._cells_around(*place, min(_extent(self.state, thing), 1e100)) or [None]
        for cell in homes:
            self.cells.setdefault(cell, {})[thing] = place
        changed.update(homes)
        if is_changing(thing):
            self.moving.add(thing)

    def _remove(self, thing: Thing, changed: set[Cell]) -> None:
        self.moving.discard(thing)
        for cell in self.homes.pop(thing, ()):
            changed.add(cell)
            del self.cells[cell][thing]
            if not self.cells[cell]:
                del self.cells[cell]

    def is_behind(self) -> bool:
        return bool(self.moving) and self.time != self.state.time

    def follow(self, feed: Feed) -> set[V]:
        """Returns the viewers whose sight may have changed."""
        state = self.state
        changed: set[Cell] = set()
        for ghost in self.ghosts:
            self._remove(ghost, changed)
        actors = [actor for actor in feed.moved.values() if actor.id]
        # One that was dead already leaves the world without being displaced.
        actors += [actor for actor in feed.actors.values() if actor.id and actor.id not in state.present]
        self.ghosts = [actor for actor in actors if actor.id not in state.present]
        carried = [
            area for actor in actors for area in tied_to(actor) if isinstance(area, AreaState) and area.anchor is actor
        ]
        things: set[Thing] = {*actors, *carried, *feed.placed.values(), *(self.moving if self.is_behind() else ())}
        for thing in things:
            if isinstance(thing, ActorState) or not thing.ended:
                self._file(thing, changed)
            else:
                self._remove(thing, changed)
        self.time = state.time
        return set().union(*[self.viewers.get(cell, ()) for cell in changed])

    def look(self, viewer: V, eyes: Eyes) -> set[Thing]:
        """What the eyes see. The viewer is reported from now on when anything near them changes."""
        reach = min(eyes.radius, 1e100) + 2 * geometry.EPSILON
        cells: set[Cell] = {None}
        for x, y in eyes.points:
            cells.update(self._cells_around(x, y, reach) or ())
        self._watch(viewer, cells)
        return eyes.pick([item for cell in cells if cell in self.cells for item in self.cells[cell].items()])

    def near(self, x: float, y: float) -> set[V]:
        """The viewers that may see a point."""
        return self.viewers.get((self._cells_around(x, y, 0.0) or [None])[0], set())

    def forget(self, viewer: V) -> None:
        self._watch(viewer, set())
        del self.watched[viewer]

    def _watch(self, viewer: V, cells: set[Cell]) -> None:
        before = self.watched.get(viewer, set())
        self.watched[viewer] = cells
        for cell in cells - before:
            self.viewers.setdefault(cell, set()).add(viewer)
        for cell in before - cells:
            self.viewers[cell].remove(viewer)
            if not self.viewers[cell]:
                del self.viewers[cell]
