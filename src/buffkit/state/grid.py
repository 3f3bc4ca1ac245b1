"""A uniform grid of the actors, of the legs of those that move, and of the ground that projectiles and areas watch.

It only narrows a search: every answer may hold too much, in any order, and the rules then judge each candidate
exactly. So no result depends on the size of the cells, and a grid can be thrown away and built again at any time.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Final, TypeVar

from buffkit.clock import SECOND
from buffkit.geometry import EPSILON, distance
from buffkit.state.paths import Course
from buffkit.state.records import ActorState, SenderState

# Beyond this many cells from the origin, rounding errors could exceed the slack.
_FARTHEST: Final = 1e9
_ROW_BITS: Final = 31
_SLACK: Final = 1e-3
# An actor is filed by its centre alone if its radius is at most this share of a cell.
GIRTH: Final = 0.25

T = TypeVar("T")


def _key(column: int, row: int) -> int:
    # A shift, because compiled code aborts if a signal arrives while it multiplies large integers.
    return (column << _ROW_BITS) + row


def _gather(cells: dict[int, dict[int, T]], keys: list[int]) -> Iterable[T]:
    """What is in any of these cells, each only once."""
    found: dict[int, T] = {}
    for key in keys:
        cell = cells.get(key)
        if cell is not None:
            found.update(cell)
    return found.values()


class Lane:
    """The ground within `reach` of a line through (x, y), from `start` to `end` along (dx, dy). It may be a disc."""

    __slots__ = ("dx", "dy", "end", "reach", "start", "x", "y")

    def __init__(self, x: float, y: float, dx: float, dy: float, start: float, end: float, reach: float) -> None:
        self.x = x
        self.y = y
        self.dx = dx
        self.dy = dy
        self.start = start
        self.end = end
        self.reach = reach

    def includes(self, other: Lane) -> bool:
        same_line = self.x == other.x and self.y == other.y and self.dx == other.dx and self.dy == other.dy
        return same_line and self.start <= other.start and other.end <= self.end and other.reach <= self.reach

    def nears(self, actor: ActorState, slack: float) -> bool:
        x = actor.x - self.x
        y = actor.y - self.y
        reach = self.reach + actor.radius + slack
        if not -reach <= x * self.dy - y * self.dx <= reach:
            return False
        return self.start - reach <= x * self.dx + y * self.dy <= self.end + reach

    def meets(self, other: Lane, slack: float) -> bool:
        reach = self.reach + other.reach + slack
        x = other.x - self.x
        y = other.y - self.y
        aside = x * self.dy - y * self.dx
        slant = other.dx * self.dy - other.dy * self.dx
        first = aside + slant * other.start
        last = aside + slant * other.end
        if (first > reach and last > reach) or (first < -reach and last < -reach):
            return False
        along = x * self.dx + y * self.dy
        slant = other.dx * self.dx + other.dy * self.dy
        first = along + slant * other.start
        last = along + slant * other.end
        high = self.end + reach
        low = self.start - reach
        return not ((first > high and last > high) or (first < low and last < low))


def leg_of(course: Course, reach: float) -> Lane:
    """What a moving actor sweeps up to the end of its leg, and in two more units, as that end is rounded."""
    speed = distance(0.0, 0.0, course.vx, course.vy)
    pace = speed / SECOND
    dx, dy = (course.vx / speed, course.vy / speed) if speed > 0.0 else (1.0, 0.0)
    return Lane(course.end_x, course.end_y, dx, dy, float(course.renewed - course.until - 2) * pace, 2 * pace, reach)


class Sweep:
    """The leg of a moving actor, and its cells."""

    __slots__ = ("actor", "keys", "lane")

    def __init__(self, actor: ActorState, lane: Lane, keys: list[int]) -> None:
        self.actor = actor
        self.lane = lane
        self.keys = keys


class Watch(Lane):
    """The lane of a projectile or area, and its cells: `None` if those are too many.

    It is a lane, rather than having one, as going through a cell's watches is bound by the reads from memory.
    """

    __slots__ = ("keys", "sender")

    def __init__(self, sender: SenderState, lane: Lane, keys: list[int] | None) -> None:
        self.sender = sender
        self.keys = keys
        self.become(lane)

    def become(self, lane: Lane) -> None:
        Lane.__init__(self, lane.x, lane.y, lane.dx, lane.dy, lane.start, lane.end, lane.reach)


class Grid:
    """What does not fit in cells, as it is too large or too far out, is `loose` and is part of every answer."""

    __slots__ = (
        "actors",
        "credit",
        "homes",
        "loose_actors",
        "loose_watches",
        "most_cells",
        "size",
        "slack",
        "sweeps",
        "swept",
        "watched",
        "watches",
    )

    def __init__(self, size: float) -> None:
        self.size = size
        self.slack = size * _SLACK + 4 * EPSILON
        self.most_cells = 0
        # Spent by each change; when it runs out, the size of the cells is reviewed.
        self.credit = 0
        self.actors: dict[int, dict[int, ActorState]] = {}
        self.homes: dict[int, int] = {}
        self.loose_actors: dict[int, ActorState] = {}
        self.swept: dict[int, dict[int, Sweep]] = {}
        self.sweeps: dict[int, Sweep] = {}
        self.watched: dict[int, dict[int, Watch]] = {}
        self.watches: dict[int, Watch] = {}
        self.loose_watches: dict[int, Watch] = {}

    def _key_of(self, actor: ActorState) -> int | None:
        x = actor.x / self.size
        y = actor.y / self.size
        if -_FARTHEST < x < _FARTHEST and -_FARTHEST < y < _FARTHEST and actor.radius <= self.size * GIRTH:
            return _key(math.floor(x), math.floor(y))
        return None

    def add(self, actor: ActorState) -> None:
        self.credit -= 4
        if actor.course is not None and actor.course.is_moving:
            self._add_moving(actor, leg_of(actor.course, actor.radius))
            return
        key = self._key_of(actor)
        if key is None:
            self.loose_actors[actor.id] = actor
        else:
            self.homes[actor.id] = key
            self.actors.setdefault(key, {})[actor.id] = actor

    def _add_moving(self, actor: ActorState, lane: Lane) -> None:
        keys = self._keys(lane, 0.0)
        if keys is None:
            self.loose_actors[actor.id] = actor
            return
        sweep = self.sweeps[actor.id] = Sweep(actor, lane, keys)
        for key in keys:
            self.swept.setdefault(key, {})[actor.id] = sweep

    def _remove_moving(self, actor: ActorState) -> bool:
        sweep = self.sweeps.pop(actor.id, None)
        if sweep is None:
            return False
        for key in sweep.keys:
            cell = self.swept[key]
            del cell[actor.id]
            if not cell:
                del self.swept[key]
        return True

    def remove(self, actor: ActorState) -> bool:
        """Say whether it was there."""
        key = self.homes.pop(actor.id, None)
        if key is None:
            return self._remove_moving(actor) or self.loose_actors.pop(actor.id, None) is not None
        cell = self.actors[key]
        del cell[actor.id]
        if not cell:
            del self.actors[key]
        return True

    def follow(self, actor: ActorState) -> None:
        """An actor has moved, or has taken a new leg."""
        self.credit -= 1
        key = self._key_of(actor) if actor.course is None else None
        if (key is None or key != self.homes.get(actor.id)) and self.remove(actor):
            self.add(actor)

    def _keys(self, lane: Lane, girth: float = GIRTH) -> list[int] | None:
        """The cells in which the centre of an actor that touches the lane can be, if `girth` bounds its radius."""
        size = self.size
        x, y, dx, dy = lane.x / size, lane.y / size, lane.dx, lane.dy
        start, end = lane.start / size, lane.end / size
        margin = (lane.reach + self.slack) / size + girth
        # Written so that `nan`, and the heading that an overflow leaves, fail too.
        if not (
            abs(x) + abs(y) + abs(start) + abs(end) + margin < _FARTHEST
            and (abs(end - start) + 2 * margin + 1) * (2 * margin + 1) <= self.most_cells
            and abs(dx * dx + dy * dy - 1.0) < EPSILON
        ):
            return None
        # It is cut into slices across the axis that it runs more nearly along.
        is_steep = abs(dy) > abs(dx)
        if is_steep:
            x, y, dx, dy = y, x, dy, dx
        slope = dy / dx
        least = min(dx * start, dx * end)
        most = max(dx * start, dx * end)
        keys: list[int] = []
        for column in range(math.floor(x + least - margin), math.floor(x + most + margin) + 1):
            left = y + slope * max(least, column - margin - x)
            right = y + slope * min(most, column + 1 + margin - x)
            for row in range(math.floor(min(left, right) - margin), math.floor(max(left, right) + margin) + 1):
                keys.append(_key(row, column) if is_steep else _key(column, row))
        return keys

    def actors_near(self, lane: Lane) -> list[ActorState] | None:
        """`None` if it could be anyone."""
        keys = self._keys(lane)
        if keys is None:
            return None
        found = list(self.loose_actors.values()) if self.loose_actors else []
        for key in keys:
            cell = self.actors.get(key)
            if cell is not None:
                for actor in cell.values():
                    if lane.nears(actor, self.slack):
                        found.append(actor)
        if self.sweeps:
            found.extend([sweep.actor for sweep in _gather(self.swept, keys) if lane.meets(sweep.lane, self.slack)])
        return found

    def watch(self, sender: SenderState, lane: Lane) -> None:
        """Have a sender watch at least this lane, in place of its last."""
        old = self.watches.get(sender.id)
        if old is not None and old.keys is not None and old.includes(lane):
            return
        keys = self._keys(lane)
        if old is not None and old.keys == keys:
            old.become(lane)
            return
        self.forget(sender)
        self.credit -= 4
        watch = self.watches[sender.id] = Watch(sender, lane, keys)
        if keys is None:
            self.loose_watches[sender.id] = watch
            return
        for key in keys:
            self.watched.setdefault(key, {})[sender.id] = watch

    def forget(self, sender: SenderState) -> None:
        watch = self.watches.pop(sender.id, None)
        if watch is None:
            return
        if watch.keys is None:
            del self.loose_watches[sender.id]
            return
        for key in watch.keys:
            cell = self.watched[key]
            del cell[sender.id]
            if not cell:
                del self.watched[key]

    def watchers_of(self, actor: ActorState) -> list[SenderState] | None:
        """`None` if it could be any."""
        key = self.homes.get(actor.id)
        found = [watch.sender for watch in self.loose_watches.values()] if self.loose_watches else []
        if key is None:
            sweep = self.sweeps.get(actor.id)
            if sweep is None:
                return None
            lane = sweep.lane
            return found + [each.sender for each in _gather(self.watched, sweep.keys) if each.meets(lane, self.slack)]
        cell = self.watched.get(key)
        if cell is not None:
            for watch in cell.values():
                if watch.nears(actor, self.slack):
                    found.append(watch.sender)
        return found
