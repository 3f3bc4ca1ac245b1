"""Formula functions on walking, and on angles, which are in degrees anticlockwise from +x."""

from __future__ import annotations

from typing import Final

from buffkit import geometry
from buffkit.actions.calls import Functions
from buffkit.actions.fields import POSITIONS
from buffkit.actions.value_types import as_actor
from buffkit.formula.nodes import LIST, NUMBER, TRUTH
from buffkit.formula.values import as_number, finite
from buffkit.rules import space
from buffkit.state.world import Frame

FUNCTIONS: Final[Functions] = Functions()


def _direction(degrees: object) -> tuple[float, float]:
    return geometry.unit_vector(finite(as_number(degrees), "an angle"))


@FUNCTIONS.pure("sin(degrees)", NUMBER, "The sine.")
def _sin(arguments: list[object]) -> object:
    return _direction(arguments[0])[1]


@FUNCTIONS.pure("cos(degrees)", NUMBER, "The cosine.")
def _cos(arguments: list[object]) -> object:
    return _direction(arguments[0])[0]


@FUNCTIONS.worldly(
    "walking(actor)",
    TRUTH,
    "Whether the actor has been told to walk, even if it is held in place. A live formula may read it.",
    reads="casting",
)
def _walking(frame: Frame, arguments: list[object]) -> object:
    actor = as_actor(arguments[0])
    course = actor.course
    return course is not None and not actor.dead and (course.walk_x != 0.0 or course.walk_y != 0.0)


@FUNCTIONS.worldly(
    "angle(a, b)",
    NUMBER,
    "The direction from `a` to `b`, in degrees anticlockwise from +x: above -180, and up to 180.",
    unstable=POSITIONS,
)
def _angle(frame: Frame, arguments: list[object]) -> object:
    x, y = space.locate(frame.state, arguments[0])
    far_x, far_y = space.locate(frame.state, arguments[1])
    return geometry.degrees_of(far_x - x, far_y - y)


@FUNCTIONS.worldly(
    "bearing(a, b)",
    NUMBER,
    "How far the actor, projectile or area `a` would have to turn to face `b`, from 0 to 180; 0 if they coincide.",
    unstable=POSITIONS,
)
def _bearing(frame: Frame, arguments: list[object]) -> object:
    x, y = space.locate(frame.state, arguments[0])
    far_x, far_y = space.locate(frame.state, arguments[1])
    facing = space.facing(frame.state, arguments[0])
    if geometry.distance(x, y, far_x, far_y) <= geometry.EPSILON:
        return 0.0
    turn = (geometry.degrees_of(far_x - x, far_y - y) - facing) % 360.0
    return min(turn, 360.0 - turn)


@FUNCTIONS.worldly(
    "polar(centre, distance, degrees)", LIST, "The point at that distance and angle from `centre`.", unstable=POSITIONS
)
def _polar(frame: Frame, arguments: list[object]) -> object:
    x, y = space.locate(frame.state, arguments[0])
    length = finite(as_number(arguments[1]), "a distance")
    dx, dy = _direction(arguments[2])
    return space.point(x + dx * length, y + dy * length)
