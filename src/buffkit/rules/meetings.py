"""When something that moves next enters or leaves a shape that may itself move and grow.

Geometry only suggests instants. The answer is always checked against the same test that says who is inside now, so
the two never disagree, however closely a path hugs a border.
"""

from __future__ import annotations

import math
from typing import Final

from buffkit import geometry
from buffkit.clock import SECOND
from buffkit.geometry import EPSILON, Shape
from buffkit.rules import paths, space
from buffkit.state.records import AreaState
from buffkit.state.world import WorldState

NEVER: Final = -1
# As far as a float can count half units.
_FARTHEST: Final = 2e15
# A curve is cut into at most this many pieces, which only one that runs along a border needs.
_PIECES: Final = 400
_STRAIGHT: Final = EPSILON / 10
_NEARLY_STRAIGHT: Final = 1e-4
# A space of the host's own is asked about this many steps ahead at a time.
_SAMPLES: Final = 60


class Meeting:
    """`mover` is inside while it is within `margin` of the shape that lies at `centre`."""

    __slots__ = ("centre", "is_inside", "margin", "mover", "pieces", "shape", "state", "window")

    def __init__(self, state: WorldState, centre: object, shape: Shape, mover: object, margin: float) -> None:
        self.state = state
        self.centre = centre
        self.shape = shape
        self.mover = mover
        self.margin = margin
        self.is_inside = False
        self.window = 0.0
        self.pieces = _PIECES

    def holds(self, ahead: float) -> bool:
        state = self.state
        centre = self.centre
        x, y = paths.of_any(state, self.mover, ahead)
        if isinstance(centre, AreaState):
            return space.spans(state, centre, x, y, self.margin, ahead)
        from_x, from_y = paths.of_any(state, centre, ahead)
        return self.shape.reaches(x - from_x, y - from_y, self.margin)

    def next_change(self, is_inside: bool, start: float = 0.0) -> int:
        """Units until it is no longer as `is_inside` says it is at `start`, or until it is time to ask again.

        If it goes in and out again between two units, that is the later of them: see `has_grazed`.
        """
        state = self.state
        self.is_inside = is_inside
        end = self.window = min(paths.stretch(state, self.centre), paths.stretch(state, self.mover), _FARTHEST)
        area = self.centre
        if isinstance(area, AreaState) and area.growth < 0.0:
            collapse = paths.shape_of(state, area, 0.0).size() / -area.growth * SECOND
            if start < collapse < end:
                found = self._search(start, collapse)
                return found if found != NEVER else self._search(collapse, end)
        return self._search(start, end) if start < end else NEVER

    def has_grazed(self) -> bool:
        """Whether it was inside at some time since the previous unit, although it is not now and was not then."""
        if self.holds(0.0) or self.holds(-1.0):
            return False
        marks = self._marks(-1.0, 0.0, 0.0)
        return any(self.holds((marks[index - 1] + marks[index]) / 2) for index in range(1, len(marks)))

    def is_sampled(self) -> bool:
        """Whether the host's space has a say that geometry cannot foresee."""
        terrain = self.state.terrain
        return terrain is not None and terrain.is_opaque and isinstance(self.centre, AreaState)

    def _offset(self, ahead: float) -> tuple[float, float]:
        x, y = paths.of_any(self.state, self.mover, ahead)
        from_x, from_y = paths.of_any(self.state, self.centre, ahead)
        return x - from_x, y - from_y

    def _shape(self, ahead: float) -> Shape:
        centre = self.centre
        return paths.shape_of(self.state, centre, ahead) if isinstance(centre, AreaState) else self.shape

    def _stray(self, start: float, end: float) -> float:
        return paths.stray(self.centre, end - start) + paths.stray(self.mover, end - start)

    def _search(self, start: float, end: float) -> int:
        stray = self._stray(start, end)
        if stray > _STRAIGHT and end - start > 1.0 and self.pieces > 0:
            self.pieces -= 1
            if self._may_change(start, end, stray):
                middle = (start + end) / 2
                found = self._search(start, middle)
                return found if found != NEVER else self._search(middle, end)
            if self.state.terrain is None or not isinstance(self.centre, AreaState):
                return NEVER
        return self._scan(start, end)

    def _may_change(self, start: float, end: float, stray: float) -> bool:
        """Whether a piece of a curve comes close enough to a border to need a closer look."""
        is_seen = self.state.terrain is not None and isinstance(self.centre, AreaState)
        x, y = self._offset(start)
        far_x, far_y = self._offset(end)
        gap = self._shape(start).gap(x, y)
        if max(gap, self._shape(end).gap(far_x, far_y)) + stray <= self.margin:
            return (stray > _NEARLY_STRAIGHT) if is_seen else not self.is_inside
        if gap <= self.margin + stray + EPSILON:
            return True
        marks = self._marks(start, end, stray)
        for index in range(1, len(marks)):
            middle = (marks[index - 1] + marks[index]) / 2
            share = (middle - start) / (end - start)
            if self._shape(middle).reaches(x + (far_x - x) * share, y + (far_y - y) * share, self.margin + stray):
                return True
        return self.is_inside

    def _line(self, thing: object, start: float, end: float) -> tuple[float, float, float, float]:
        """Where it is at `start`, and how far it moves in a unit from there."""
        x, y = paths.of_any(self.state, thing, start)
        if paths.stray(thing, SECOND) == 0.0:
            vx, vy = paths.velocity(self.state, thing)
            return x, y, vx / SECOND, vy / SECOND
        far_x, far_y = paths.of_any(self.state, thing, end)
        return x, y, (far_x - x) / (end - start), (far_y - y) / (end - start)

    def _marks(self, start: float, end: float, leeway: float) -> list[float]:
        """`start`, `end`, and in order between them every time at which a border may be crossed."""
        x, y, vx, vy = self._line(self.mover, start, end)
        from_x, from_y, from_vx, from_vy = self._line(self.centre, start, end)
        shape = self._shape(start)
        centre = self.centre
        growth = 0.0
        if isinstance(centre, AreaState) and centre.growth != 0.0 and self._shape((start + end) / 2).size() > 0.0:
            growth = centre.growth / SECOND
        times: list[float] = []
        shape.times_on_border(x - from_x, y - from_y, vx - from_vx, vy - from_vy, self.margin + leeway, growth, times)
        length = end - start
        terrain = self.state.terrain
        if terrain is not None and terrain.walls is not None and isinstance(centre, AreaState) and leeway == 0.0:
            xs = [x, x + vx * length, from_x, from_x + from_vx * length]
            ys = [y, y + vy * length, from_y, from_y + from_vy * length]
            is_near = shape.reaches(x - from_x, y - from_y, self.margin) or any(0.0 < time < length for time in times)
            for wall in terrain.walls.among(xs, ys) if is_near else []:
                # Sight changes when its line passes an end of a wall, or when either party passes through the wall.
                for end_x, end_y in ((wall.x, wall.y), (wall.far_x, wall.far_y)):
                    geometry.times_in_line(
                        x - end_x, y - end_y, vx, vy, from_x - end_x, from_y - end_y, from_vx, from_vy, times
                    )
                geometry.times_in_line(x - wall.x, y - wall.y, vx, vy, wall.dx, wall.dy, 0.0, 0.0, times)
                geometry.times_in_line(
                    from_x - wall.x, from_y - wall.y, from_vx, from_vy, wall.dx, wall.dy, 0.0, 0.0, times
                )
        return [start, *sorted([start + time for time in times if 0.0 < time < length]), end]

    def _scan(self, start: float, end: float) -> int:
        marks = self._marks(start, end, 0.0)
        is_sampled = self.is_sampled()
        known = start
        for index in range(1, len(marks)):
            low = marks[index - 1]
            high = marks[index]
            middle = (low + high) / 2
            if is_sampled and self._is_in_question(middle):
                found = self._sample(known, low, high)
            elif self.holds(middle) != self.is_inside:
                found = self._first_unit(known, low, middle)
            else:
                found = NEVER
            if found != NEVER:
                return found if float(found) <= self.window else NEVER
            known = middle
        return NEVER

    def _is_in_question(self, ahead: float) -> bool:
        terrain = self.state.terrain
        x, y = self._offset(ahead)
        return (terrain is not None and terrain.distance is not None) or self._shape(ahead).reaches(x, y, self.margin)

    def _sample(self, known: float, low: float, high: float) -> int:
        ahead = low
        for _ in range(_SAMPLES):
            known = max(known, ahead - 1.0)
            ahead = ahead + paths.STEP if ahead + paths.STEP < high else max((ahead + high) / 2, high - 1.0)
            if self.holds(ahead) != self.is_inside:
                return self._first_unit(known, low, ahead)
            if ahead >= high - 1.0:
                return NEVER
        return int(ahead)

    def _first_unit(self, known: float, guess: float, changed: float) -> int:
        """It is as before at `known`, and otherwise at `changed`. It probably changes at `guess`."""
        low = max(0, math.floor(known))
        high = max(low + 1, math.ceil(changed))
        unit = min(max(low + 1, math.ceil(guess)), high)
        if self.holds(float(unit)) != self.is_inside:
            high = unit
            if unit - 1 == low or self.holds(float(unit - 1)) == self.is_inside:
                return unit
        elif self.holds(float(high)) == self.is_inside and float(unit) >= changed:
            return NEVER if self.is_inside else unit
        else:
            low = min(unit, high - 1)
        while high - low > 1:
            middle = (low + high) // 2
            if self.holds(float(middle)) == self.is_inside:
                low = middle
            else:
                high = middle
        return high


class Leash(Meeting):
    """Two things that must stay within a distance of each other, as the host's space measures it."""

    __slots__ = ()

    def holds(self, ahead: float) -> bool:
        x, y = paths.of_any(self.state, self.mover, ahead)
        from_x, from_y = paths.of_any(self.state, self.centre, ahead)
        return space.gap(self.state, from_x, from_y, x, y) <= self.shape.radius + EPSILON

    def is_sampled(self) -> bool:
        terrain = self.state.terrain
        return terrain is not None and terrain.distance is not None
