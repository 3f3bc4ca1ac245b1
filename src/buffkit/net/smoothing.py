"""When a message corrects where a moving actor is, the actor glides there. Only its handle's `position` shows that."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from buffkit import geometry
from buffkit.clock import SECOND
from buffkit.net.wire import Json
from buffkit.rules import paths, space
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState

# The seconds that a glide takes.
_SHORTEST, _LONGEST = 0.1, 0.5
# The longest correction that glides, in seconds of the actor's movement; and the longest teleport of the player's own.
_FARTHEST, _NUDGE = 1.0, 0.5
# For so long after a predicted stop, the server may still say that it was somewhere else.
_DOUBT = 1.0


class _Glide(NamedTuple):
    dx: float
    dy: float
    ends: float
    duration: float


class Smoother:
    """Its `time` passes with the client's ticks, so a glide also ends while the server is paused."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        self.time = 0.0
        self._glides: dict[ActorState, _Glide] = {}
        # The speed of each actor whose course a prediction has lately changed, and the time at which it did.
        self._predicted: dict[ActorState, tuple[float, float]] = {}
        self._before: dict[ActorState, tuple[float, float, float]] | None = None

    def pass_time(self, units: int) -> None:
        self.time += units / SECOND
        self._glides = {actor: glide for actor, glide in self._glides.items() if glide.ends > self.time}
        self._predicted = {actor: last for actor, last in self._predicted.items() if last[1] + _DOUBT > self.time}

    def shifted(self, place: tuple[float, float], actor: ActorState | None) -> tuple[float, float]:
        """Where to show what is at, or moves with, an actor."""
        glide = None if actor is None else self._glides.get(actor)
        if glide is None:
            return place
        share = (glide.ends - self.time) / glide.duration
        return place[0] + glide.dx * share, place[1] + glide.dy * share

    def _speed(self, actor: ActorState) -> float:
        return geometry.distance(0.0, 0.0, *paths.velocity(self.state, actor))

    def expect_change(self, actor: ActorState, sent: Json | None) -> None:
        """`sent` is the server's latest record of the actor."""
        if actor.gone or sent is None:
            self._glides.pop(actor, None)
            return
        line = sent["course"]
        speed = self._speed(actor)
        if self._before is None:
            self._predicted.update({actor: (speed, self.time)} if speed else {})
            return
        pace = geometry.distance(0.0, 0.0, line["vx"], line["vy"]) if line else 0.0
        sets_off = line and geometry.distance(actor.x, actor.y, *sent["position"]) <= pace * _SHORTEST
        if speed or sets_off or actor in self._predicted or actor in self._glides:
            shown = self.shifted(space.locate(self.state, actor), actor)
            self._before.setdefault(actor, (*shown, max(speed, pace)))

    @contextmanager
    def correcting(self, skipped: int, teleported: Collection[int], commanded: Collection[int]) -> Iterator[None]:
        """Around one message, which has put the clock forward by `skipped` units."""
        before: dict[ActorState, tuple[float, float, float]] = {}
        self._before = before
        try:
            yield
        finally:
            self._before = None
        if skipped >= _SHORTEST * SECOND:
            # Everything jumps in any case.
            self._glides = {}
            return
        for actor, (x, y, speed) in before.items():
            speed = max(speed, self._speed(actor), self._predicted.get(actor, (0.0, 0.0))[0])
            if actor in self._glides:
                old = self._glides[actor]
                speed = max(speed, geometry.distance(0.0, 0.0, old.dx, old.dy) / old.duration)
            error = geometry.distance(x, y, *self.shifted(space.locate(self.state, actor), actor))
            farthest = _FARTHEST if actor.id not in teleported else _NUDGE if actor.id in commanded else 0.0
            if error > speed * farthest + geometry.EPSILON:
                self._glides.pop(actor, None)
            elif error > 2 * speed * skipped / SECOND + geometry.EPSILON:
                self._glide(actor, x, y, speed)

    def _glide(self, actor: ActorState, x: float, y: float, speed: float) -> None:
        true_x, true_y = space.locate(self.state, actor)
        # At half its own speed, so that a walker is not seen to step backwards.
        duration = min(_LONGEST, max(_SHORTEST, 2 * geometry.distance(x, y, true_x, true_y) / speed))
        self._glides[actor] = _Glide(x - true_x, y - true_y, self.time + duration, duration)
