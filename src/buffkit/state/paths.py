"""The side records of actors that move and of projectiles that change. Whatever does neither has none."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.declared import Age, Deadlines, Moment, Saved


class Course:
    """How an actor is moving, and why.

    The actor left its (x, y) at `since`, at (vx, vy) a second. That line was last looked along at `renewed`, and is
    known to hold up to `until`, when the actor is at (end_x, end_y). This stretch is its leg.
    """

    __slots__ = (
        "end_x",
        "end_y",
        "goal",
        "is_closing",
        "is_moving",
        "meets_wall",
        "motion",
        "outcome",
        "renewed",
        "since",
        "speed",
        "until",
        "vx",
        "vy",
        "walk_x",
        "walk_y",
        "within",
    )

    def __init__(self) -> None:
        self.since: Saved[Moment] = 0
        self.renewed: Saved[Moment] = 0
        self.until: Saved[Moment] = 0
        self.is_moving: Saved[bool] = False
        self.vx: Saved[float] = 0.0
        self.vy: Saved[float] = 0.0
        self.end_x: Saved[float] = 0.0
        self.end_y: Saved[float] = 0.0
        # The unit vector along which it has been told to walk, or else 0.
        self.walk_x: Saved[float] = 0.0
        self.walk_y: Saved[float] = 0.0
        # What the leg was worked out from. `motion` is the id of a buff, or 0; a `speed` below 0 asks for a new leg.
        self.motion: Saved[Age] = 0
        self.goal: Saved[object] = None
        self.within: Saved[float] = 0.0
        self.speed: Saved[float] = 0.0
        # The leg ends where a moving goal is caught up with.
        self.is_closing: Saved[bool] = False
        # The leg ends where a motion meets a wall.
        self.meets_wall: Saved[bool] = False
        # The reason with which the motion is about to end, or else empty.
        self.outcome: Saved[str] = ""


class Flight:
    """What changes about a projectile as it flies. Its `speed`, `phase` and `orbit` are as at its `origin`."""

    __slots__ = (
        "acceleration",
        "bounces",
        "deadline",
        "flown",
        "is_orbiting",
        "orbit",
        "phase",
        "rehit",
        "rests",
        "spin",
        "top_speed",
        "widening",
    )

    def __init__(self) -> None:
        self.acceleration: Saved[float] = 0.0
        self.top_speed: Saved[float] = INF
        # It circles its caster at the distance `orbit`, turning `spin` degrees a second.
        self.is_orbiting: Saved[bool] = False
        self.orbit: Saved[float] = 0.0
        self.phase: Saved[float] = 0.0
        self.spin: Saved[float] = 0.0
        # What `orbit` grows by in a second.
        self.widening: Saved[float] = 0.0
        # How many more times it may bounce off a wall.
        self.bounces: Saved[float] = 0.0
        # What it flew before `origin`, which its `range` no longer includes.
        self.flown: Saved[float] = 0.0
        # When its `duration` is over.
        self.deadline: Saved[Moment | None] = None
        self.rehit: Saved[float] = INF
        # By the id of each actor that it has hit, when it may hit that actor again.
        self.rests: Saved[Deadlines] = {}
