"""`Turns`: the host's own fight in turns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit import limits
from buffkit.bridge import validation
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.rules.rounds import actors_in
from buffkit.state.turns import TurnOrder
from buffkit.world.facade import World
from buffkit.world.turn_driver import TurnDriver

Initiative = str | Callable[[Actor], float]


class Turns:
    """A fight in turns, with the order and the events of a `rounds` step. It starts the first turn at once.

    `initiative` is a formula such as `"caster.speed + roll(20)"`, or a function that is given an actor. It is evaluated
    in each round, and the highest goes first. `seconds` pass after each round.

    If the world already has a fight in turns, as after a restore or a fork, this goes on with it, and what you leave
    out stays as it was. A function is not saved, so give it again after a restore.
    """

    def __init__(self, world: World, initiative: Initiative | None = None, *, seconds: float | None = None) -> None:
        if not isinstance(world, World):
            raise UsageError(f"expected a world, but got {brief(world)}")
        self._world = world
        self._bridge = bridge = world._bridge
        self._driver = driver = TurnDriver(bridge)
        turns = bridge.state.turns or TurnOrder()
        pause = turns.pause if seconds is None else validation.number(seconds, "seconds", 0)
        if pause > limits.LONGEST_TICK:
            raise UsageError(f"seconds is beyond the limit of {limits.LONGEST_TICK:g} seconds")
        text = turns.initiative
        if isinstance(initiative, str):
            text = initiative
            driver.formula(text)
        elif callable(initiative):
            text = None
            driver.rank_by(initiative)
        elif initiative is not None:
            raise UsageError(f"initiative must be a formula or a function, but is {brief(initiative)}")
        if driver.is_due_to_start() or (text, pause) != (turns.initiative, turns.pause):
            driver._set_up(text, pause)

    @property
    def _turns(self) -> TurnOrder:
        return self._bridge.state.turns or TurnOrder()

    @property
    def current(self) -> Actor | None:
        """The actor whose turn it is. `None` once the last turn of the fight has ended."""
        actor: Actor | None = self._bridge.wrap(self._turns.current)
        return actor

    @property
    def has_acted(self) -> bool:
        """Whether the current actor's `act` has been called in this turn, as before a question or a save."""
        return self._turns.has_acted

    @property
    def round(self) -> int:
        """The number of the present round, from 1."""
        return self._turns.round

    @property
    def order(self) -> list[Actor]:
        """The living actors of this round, first to last. One that joins has its first turn in the next round."""
        return [self._bridge.actor(actor) for actor in actors_in(self._turns) if not actor.dead]

    @property
    def winners(self) -> tuple[str, ...]:
        """The teams that have won, sorted; an actor with no team goes by its name. Empty until then, and for a draw."""
        return self._driver.sides(self._turns).winners()

    def end_turn(self) -> None:
        """End the present turn and start the next, with the round events between. The dead are passed over.

        First time passes until the actor's cast is done and its projectiles have landed.
        """
        self._driver.end_turn()

    def __reduce__(self) -> tuple[Any, ...]:
        initiative = self._bridge.initiative
        return Turns, (self._world, initiative and initiative[0])

    def __repr__(self) -> str:
        return f"<Turns in round {self.round}, at {self.current!r}>"
