"""The `fight` and `rounds` steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from buffkit.clock import SECOND
from buffkit.errors import Problem
from buffkit.formula.nodes import Formula
from buffkit.rules.bouts import BEAT, Bout
from buffkit.rules.host_calls import perform
from buffkit.rules.plans import Mind, frame_for, walk
from buffkit.rules.rounds import Rounds
from buffkit.rules.sides import Sides
from buffkit.state.records import ActorState
from buffkit.state.turns import TurnOrder
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, state_of


@dataclass(frozen=True, slots=True)
class FightResult:
    """With no `winners` it is a draw. Allied teams win together."""

    winners: tuple[str, ...]
    seconds: float
    rounds: int


class Fight(Bout):
    """The scenario gives it each actor's mind, passes its time, and lists what has failed."""

    def __init__(
        self,
        world: World,
        make_mind: Callable[[ActorState, int], Mind | None],
        pass_time: Callable[[int], None],
        failures: list[Problem],
    ) -> None:
        super().__init__(state_of(world))
        self.scripts = bridge_of(world).scripting
        self.make_mind = make_mind
        self.pass_time = pass_time
        self.failures = failures
        self.sides = Sides(self.state)
        self.start = self.state.time
        self.turns = TurnOrder()

    def outcome(self) -> FightResult:
        winners = () if self.failures else self.sides.winners()
        return FightResult(winners, (self.state.time - self.start) / SECOND, self.turns.round)

    def new_mind(self, actor: ActorState, rest: int) -> Mind | None:
        return self.make_mind(actor, rest)

    def is_over(self) -> bool:
        return bool(self.failures) or self.sides.is_decided()

    def in_real_time(self, units: int) -> None:
        state = self.state
        end = self.start + units
        self.deadline = float(end)
        beat = self.start
        while state.time < end and not self.is_over():
            now = state.time
            if now >= beat:
                beat = now + BEAT - (now - self.start) % BEAT
                self.uses.clear()
            if not self.let_all_act() or self.failures:
                return
            until = self.next_look(beat, min(beat, end) if self.scripts.ticking else end)
            for mind in self.living:
                mind.wait_until(until)
            self.pass_time(until - now)
            if self.strides and not self.failures:
                perform(state, walk, (self.strides, (state.time - now) / SECOND))

    def in_rounds(self, most: int, initiative: Formula, actions: Formula, pause: float, named: list[object]) -> None:
        state = self.state
        self.turns.pause = pause

        def rank(actors: list[ActorState]) -> list[float]:
            return [initiative.number(frame_for(state, actor, named)) for actor in actors]

        rounds = Rounds(state, self.turns, self.sides, rank, self.pass_time, lambda: bool(self.failures))
        while (actor := rounds.next_turn(most)) is not None:
            self.take_turn(rounds, actor, actions.number(frame_for(state, actor, named)), most)

    def take_turn(self, rounds: Rounds, actor: ActorState, actions: float, most: int) -> None:
        mind = self.mind_of(actor, 0)
        self.uses.clear()
        while mind is not None and actions >= 1.0 and not self.is_over():
            actions -= 1.0
            self.deadline = self.state.time + (most - self.turns.round + 1) * SECOND
            has_used = self.act(mind, "in one turn")
            if not rounds.finish_action(mind) and not has_used:
                mind.idle_turns += not self.turns.has_moved and not self.uses
                return
