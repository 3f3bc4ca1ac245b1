"""The order and the events of a fight in turns, for a `rounds` step and for the host's `Turns` alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

from buffkit import events, limits
from buffkit.clock import INF, to_units
from buffkit.events import EventType
from buffkit.rules import busy, space
from buffkit.rules.bouts import next_timer
from buffkit.rules.emitting import emit
from buffkit.rules.host_calls import perform_apart
from buffkit.rules.plans import Mind, walk
from buffkit.rules.sides import Sides
from buffkit.state.records import ActorState
from buffkit.state.turns import TurnOrder
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import WorldState
from buffkit.tags import NO_TAGS

_LONGEST_TURN: Final = int(to_units(limits.TURN_SECONDS))


def actors_in(turns: TurnOrder) -> list[ActorState]:
    return cast(list[ActorState], turns.order or [])


class Rounds:
    """`rank` gives the initiative of each actor. Once it `has_failed`, nothing more happens."""

    def __init__(
        self,
        state: WorldState,
        turns: TurnOrder,
        sides: Sides,
        rank: Callable[[list[ActorState]], list[float]],
        pass_time: Callable[[int], None],
        has_failed: Callable[[], bool],
    ) -> None:
        self.state = state
        self.turns = turns
        self.sides = sides
        self.rank = rank
        self.pass_time = pass_time
        self.has_failed = has_failed

    def is_over(self) -> bool:
        return self.has_failed() or self.sides.is_decided()

    def next_turn(self, last_round: int) -> ActorState | None:
        """End the present turn, and go on to the start of the next in which someone can act."""
        turns = self.turns
        while True:
            if turns.current is not None:
                self.announce(events.TURN_END, turns.current)
                turns.current = None
            if self.is_over():
                return None
            order = actors_in(turns)
            if turns.taken < len(order):
                actor = order[turns.taken]
                turns.taken += 1
                if not actor.dead and self.start_turn(actor):
                    return actor
            elif turns.is_open:
                turns.is_open = False
                self.announce(events.ROUND_END, self.state.environment)
                self.wait(self.state.time + int(to_units(turns.pause)), None)
            elif turns.round < last_round:
                self.start_round()
            else:
                return None

    def start_round(self) -> None:
        turns = self.turns
        turns.round += 1
        turns.is_open = True
        turns.order = None
        turns.taken = 0
        self.announce(events.ROUND_START, self.state.environment)
        living = space.living(self.state)
        ranked = sorted([(-rank, index) for index, rank in enumerate(self.rank(living))])
        turns.order = [living[index] for _, index in ranked]

    def start_turn(self, actor: ActorState) -> bool:
        turns = self.turns
        turns.current = actor
        turns.has_moved = turns.has_acted = False
        self.announce(events.TURN_START, actor)
        turns.mark = self.state.serial
        return not actor.dead and not self.is_over()

    def announce(self, type: EventType, about: ActorState) -> None:
        if not self.has_failed():
            perform_apart(self.state, emit, (type, about, about, None, NO_TAGS, NO_FIELDS, True))

    def finish_action(self, mind: Mind) -> bool:
        """A plan has been asked to act. Say whether it has walked, which it may do once in a turn."""
        walks = mind.stride is not None and not self.turns.has_moved
        if walks:
            self.turns.has_moved = True
            perform_apart(self.state, walk, ([mind.stride], 1.0))
        self.see_through(mind.actor)
        return walks

    def see_through(self, actor: ActorState) -> None:
        """A turn waits for its cast, unless that is endless or counts turns, for its projectiles and its recovery."""
        self.wait(self.state.time + _LONGEST_TURN, actor)
        self.wait(self.state.time + busy.recovery_left(self.state, actor), None)
        self.turns.mark = self.state.serial

    def is_pending(self, actor: ActorState) -> bool:
        if any(running.expires < INF and running.counter is None for running in busy.running(actor)):
            return True
        return any(shot > self.turns.mark for shot in self.state.projectiles)

    def wait(self, latest: int, actor: ActorState | None) -> None:
        state = self.state
        while state.time < latest and (actor is None or self.is_pending(actor)) and not self.is_over():
            self.pass_time(next_timer(state, latest) - state.time)
