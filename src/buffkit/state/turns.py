"""How far a fight in turns has come, and what autoplay is waiting for."""

from __future__ import annotations

from buffkit.declared import Age, Deadlines, Moment, Saved
from buffkit.state.records import ActorState


class TurnOrder:
    """`order` is the list of this round's actors, of whom `taken` have been reached."""

    __slots__ = (
        "bystanders",
        "current",
        "has_acted",
        "has_moved",
        "initiative",
        "is_open",
        "mark",
        "order",
        "pause",
        "ranks",
        "rivals",
        "round",
        "taken",
    )

    def __init__(self) -> None:
        self.round: Saved[int] = 0
        # The round has started, and not yet ended.
        self.is_open: Saved[bool] = False
        self.order: Saved[object] = None
        self.taken: Saved[int] = 0
        self.current: Saved[ActorState | None] = None
        self.has_moved: Saved[bool] = False
        self.has_acted: Saved[bool] = False
        # The turn waits for the projectiles that are newer than this.
        self.mark: Saved[Age] = 0
        # The seconds that pass after each round.
        self.pause: Saved[float] = 0.0
        # The text of a formula; or else pairs of an actor and the number that the host's function gave it.
        self.initiative: Saved[str | None] = None
        self.ranks: Saved[object] = None
        # The names of the sides that had an enemy at the start, and of those that had none.
        self.rivals: Saved[object] = None
        self.bystanders: Saved[object] = None


class Autopilot:
    """They last decided at `decided`, and do so again at `due`, or as soon as time passes if the host has `stirred`."""

    __slots__ = ("actors", "decided", "due", "newest", "resting", "start", "stirred", "strides")

    def __init__(self) -> None:
        self.actors: Saved[dict[int, ActorState]] = {}
        # The id of the newest actor that has been looked at, in case it is a summon of one of them.
        self.newest: Saved[int] = 0
        self.start: Saved[Moment] = 0
        self.decided: Saved[Moment] = 0
        self.due: Saved[Moment | None] = None
        self.stirred: Saved[bool] = False
        # For each that walks: the actor, its goal, its speed and the distance at which it stops.
        self.strides: Saved[object] = None
        # By an actor's id and an ability's name.
        self.resting: Saved[Deadlines] = {}
