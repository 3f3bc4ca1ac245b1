"""The host calls behind `Turns` and `Actor.act`. All that they have to remember is in the world's state."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from buffkit.bridge import calls, validation
from buffkit.bridge.frequent_calls import run_frame
from buffkit.clock import SECOND
from buffkit.content.plans import link_initiative
from buffkit.errors import HandlerError, UsageError
from buffkit.handles.actor import Actor
from buffkit.handles.results import UseResult, use_result
from buffkit.rules.host_calls import perform_apart
from buffkit.rules.plans import Mind, frame_for, own_mind, walk
from buffkit.rules.rounds import Rounds
from buffkit.rules.sides import Sides
from buffkit.state.live import number_or
from buffkit.state.records import ActorState
from buffkit.state.turns import TurnOrder
from buffkit.state.world import WorldState
from buffkit.world.hosting import Hosting

_linked = lru_cache(maxsize=8)(link_initiative)
# In how many rounds in a row everyone may die at the start of their turn, and come back, before `end_turn` gives up.
_IDLE_ROUNDS = 1000


class TurnDriver:
    """Recordings know its calls by the names of these methods."""

    def __init__(self, bridge: Hosting) -> None:
        self.bridge = bridge

    def formula(self, text: str) -> Any:
        content = self.bridge.world.content
        return _linked(content._library, content._extensions, text)

    def sides(self, turns: TurnOrder) -> Sides:
        sides = Sides(self.bridge.state)
        sides.rivals = set(cast(list[str], turns.rivals or []))
        sides.bystanders = set(cast(list[str], turns.bystanders or []))
        return sides

    def rounds(self, turns: TurnOrder) -> Rounds:
        state = self.bridge.state
        return Rounds(state, turns, self.sides(turns), self.rank, self.pass_time, lambda: state.interrupt is not None)

    def pass_time(self, units: int) -> None:
        state = self.bridge.state
        perform_apart(state, run_frame, (self.bridge.scripting, state.time + units, units / SECOND))

    def is_due_to_start(self) -> bool:
        """There has been no fight, or the last is over and there are enemies again."""
        state = self.bridge.state
        if state.turns is None:
            return True
        return state.turns.current is None and state.question is None and not Sides(state).is_decided()

    def require_rest(self, what: str) -> None:
        if self.bridge.depth:
            raise UsageError(f"{what} cannot be called from a script, a subscriber or a handler")

    def _set_up(self, initiative: str | None, pause: float) -> None:
        self.require_rest("Turns")
        starts = self.is_due_to_start()

        def set_up(state: WorldState) -> None:
            turns = state.turns = TurnOrder() if starts or state.turns is None else state.turns
            turns.initiative, turns.pause = initiative, float(pause)
            if starts:
                sides = Sides(state)
                turns.rivals, turns.bystanders = sorted(sides.rivals), sorted(sides.bystanders)
                self.rounds(turns).next_turn(_IDLE_ROUNDS)

        self.bridge.noting(calls.SET_UP_TURNS, None, initiative, pause).run(set_up)

    def end_turn(self) -> None:
        self.require_rest("end_turn")
        self.bridge.noting(calls.END_TURN, None).run(self._end_turn)

    def _end_turn(self, state: WorldState) -> None:
        turns = state.turns
        if turns is not None:
            rounds = self.rounds(turns)
            if turns.current is not None:
                rounds.see_through(turns.current)
            rounds.next_turn(turns.round + _IDLE_ROUNDS)

    def rank(self, actors: list[ActorState]) -> list[float]:
        bridge = self.bridge
        state = bridge.state
        turns = cast(TurnOrder, state.turns)
        if turns.initiative is None:
            bridge.tell("initiative", bridge.rankers, lambda: bridge.wrap(actors))
            ranks = dict(cast(list[tuple[ActorState, float]], turns.ranks or []))
            return [ranks.get(actor, 0.0) for actor in actors]
        try:
            formula = self.formula(turns.initiative)
        except UsageError as error:
            # The content has changed since.
            state.report(HandlerError(str(error)))
            return [0.0] * len(actors)
        return [number_or(formula, frame_for(state, actor, []), 0.0) for actor in actors]

    def rank_by(self, function: Callable[..., object]) -> None:
        """It is a callback that hands its numbers over in a host call, so that a replay needs no function."""

        def rank_all(actors: list[Actor]) -> None:
            self._rank([[actor, validation.number(function(actor), "an initiative", endless=True)] for actor in actors])

        if self.bridge.initiative is not None:
            self.bridge.initiative[1]()
        self.bridge.initiative = function, self.listen_for_ranking(rank_all)

    def listen_for_ranking(self, callback: Callable[[list[Actor]], object]) -> Callable[[], None]:
        return self.bridge.listen(self.bridge.rankers.add, callback, "initiative")

    def _rank(self, ranks: list[list[object]]) -> None:
        bridge = self.bridge.noting(calls.RANK, None, ranks)
        if bridge.state.turns is not None:
            bridge.state.turns.ranks = bridge.unwrap(ranks, "initiative")

    def _act(self, actor: ActorState) -> UseResult | None:
        bridge = self.bridge
        mind = own_mind(bridge.state, actor, 0)
        done = bridge.run(self._follow_plan, actor, mind)
        if mind is None:
            return None
        if done == "used" or done is None:
            return use_result(bridge, mind.chosen if done else None, True)
        return UseResult() if done == "walked" else None

    def _follow_plan(self, state: WorldState, actor: ActorState, mind: Mind | None) -> str:
        turns = state.turns
        if turns is not None and turns.current is actor:
            turns.has_acted = True
        if mind is None:
            return ""
        try:
            has_used = mind.act()
        except HandlerError as error:
            error.locate(mind.place)
            raise
        if turns is not None and turns.current is mind.actor and state.depth == 1:
            has_walked = self.rounds(turns).finish_action(mind)
        elif has_walked := mind.stride is not None:
            walk(state, [mind.stride], 1.0)
        return "used" if has_used else "walked" if has_walked else ""
