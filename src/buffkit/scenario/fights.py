"""The `fight` and `rounds` steps.

Actors decide only at instants that follow from the world itself: a timer, the end of a lock, an arrival, or a beat
counted from the start of the fight. How the time in between is cut into frames therefore changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from buffkit import events, limits
from buffkit.clock import SECOND, to_units
from buffkit.errors import HandlerError, Problem, RunawayError
from buffkit.events import EventType
from buffkit.formula.nodes import Formula
from buffkit.rules import busy, paths, space
from buffkit.rules.emitting import emit
from buffkit.rules.teams import own_team
from buffkit.scenario.plans import Mind, Stride, frame_for
from buffkit.state.records import ActorState
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import WorldState
from buffkit.tags import NO_TAGS
from buffkit.world.facade import World

BEAT: Final = int(to_units(limits.PLAN_BEAT))
_IN_A_BEAT: Final = f"in {limits.PLAN_BEAT:g} s"


@dataclass(frozen=True, slots=True)
class FightResult:
    """With no `winners` it is a draw. Allied teams win together."""

    winners: tuple[str, ...]
    seconds: float
    rounds: int


def side_of(actor: ActorState) -> str:
    """A charm wins no fight, so sides go by actors' own teams."""
    return own_team(actor) or actor.name


def _one_of_each_side(state: WorldState) -> list[ActorState]:
    return list({own_team(actor) or actor.id: actor for actor in state.actors.values() if not actor.dead}.values())


def _has_enemy(state: WorldState, actor: ActorState, others: list[ActorState]) -> bool:
    """`others` are of different sides. Any two teams with no relation are enemies."""
    relations = state.library.relations
    return any(other is not actor and (own_team(actor), own_team(other)) not in relations for other in others)


def _is_anyone_moving(state: WorldState) -> bool:
    return any(paths.is_moving(actor) for actor in state.present.values())


def _walk(state: WorldState, strides: list[Stride], seconds: float) -> None:
    for stride in strides:
        stride.take(state, seconds)


class Sides:
    """Who can win: those that have an enemy at the start. Bystanders, who are neutral to all, cannot."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        present = _one_of_each_side(state)
        rivals = [actor for actor in present if _has_enemy(state, actor, present)]
        self.rivals = {side_of(actor) for actor in rivals}
        self.bystanders = {side_of(actor) for actor in present} - self.rivals if rivals else set()
        self.judged_at = -1
        self.was_decided = False

    def is_decided(self) -> bool:
        if self.judged_at != self.state.upheavals:
            self.judged_at = self.state.upheavals
            left = _one_of_each_side(self.state)
            self.was_decided = not any(_has_enemy(self.state, actor, left) for actor in left)
        return self.was_decided

    def winners(self) -> tuple[str, ...]:
        if not self.is_decided():
            return ()
        left = {side_of(actor) for actor in _one_of_each_side(self.state)} - self.bystanders
        relations = self.state.library.relations
        fallen_friends = {
            side
            for side in self.rivals
            if any(relations.get((side, other)) == "allies" for other in left)
            and all((side, other) in relations for other in left)
        }
        return tuple(sorted(left | fallen_friends))


class Fight:
    """The scenario gives it each actor's mind, passes its time, and lists what has failed."""

    def __init__(
        self,
        world: World,
        make_mind: Callable[[ActorState, int], Mind | None],
        pass_time: Callable[[int], None],
        failures: list[Problem],
    ) -> None:
        self.bridge = world._bridge
        self.state = state = self.bridge.state
        self.scripts = self.bridge.scripting
        self.make_mind = make_mind
        self.pass_time = pass_time
        self.failures = failures
        self.sides = Sides(state)
        self.start = state.time
        self.rounds = 0
        # When a fight in real time ends, and how many rounds one in turns may have.
        self.end = 0
        self.most_rounds = 0
        self.minds: dict[int, Mind | None] = {}
        self.deciding: Mind | None = None
        # Those of the living, as of that count of the world's upheavals.
        self.living: list[Mind] = []
        self.listed_at = -1
        # Rises at each new instant and each use, after which everyone may have something to do.
        self.stirs = 0
        # Each actor's uses in the present beat or turn.
        self.uses: dict[int, int] = {}

    def outcome(self) -> FightResult:
        winners = () if self.failures else self.sides.winners()
        return FightResult(winners, (self.state.time - self.start) / SECOND, self.rounds)

    def is_over(self) -> bool:
        return bool(self.failures) or self.sides.is_decided()

    def mind_of(self, actor: ActorState, rest: int) -> Mind | None:
        if actor.id not in self.minds:
            self.minds[actor.id] = self.make_mind(actor, rest)
        return self.minds[actor.id]

    def act(self, mind: Mind, within: str) -> bool:
        self.deciding = mind
        mind.deadline = float(
            self.state.time + (self.most_rounds - self.rounds + 1) * SECOND if self.rounds else self.end
        )
        try:
            if not mind.act():
                return False
        except HandlerError as error:
            error.locate(mind.place)
            raise
        finally:
            self.deciding = None
        count = self.uses[mind.actor.id] = self.uses.get(mind.actor.id, 0) + 1
        if count > limits.PLAN_USES:
            raise RunawayError(
                f"the plan of {mind.actor.name} has made more than the limit of {limits.PLAN_USES:,} uses {within}, "
                "and would never end; give what it uses a cast time or a cooldown",
                mind.place,
            )
        return True

    def next_timer(self, latest: int) -> int:
        schedule = self.state.schedule
        return schedule.heads[0].time if schedule.is_due(latest, True) else latest

    def in_real_time(self, units: int) -> None:
        state = self.state
        end = self.end = self.start + units
        beat = self.start
        while state.time < end and not self.is_over():
            now = state.time
            if now >= beat:
                beat = now + BEAT - (now - self.start) % BEAT
                self.uses.clear()
            if not self.let_all_act():
                return
            until = min(beat, end) if self.scripts.ticking or (state.has_movement and _is_anyone_moving(state)) else end
            strides: list[Stride] = []
            for mind in self.living:
                until = mind.next_chance(beat, until)
                if mind.stride is not None:
                    strides.append(mind.stride)
            if strides:
                arrivals = [now + mind.time_to_arrive(strides) for mind in self.living if mind.stride is not None]
                until = min(until, beat, min(arrivals))
            until = self.next_timer(until)
            for mind in self.living:
                mind.wait_until(until)
            self.pass_time(until - now)
            if strides and not self.failures:
                self.bridge.run(_walk, strides, (state.time - now) / SECOND)

    def let_all_act(self) -> bool:
        """In spawn order, and round again, as one actor's use may free another. Say whether the fight goes on."""
        self.stirs += 1
        while True:
            if self.listed_at != self.state.upheavals:
                self.listed_at = self.state.upheavals
                minds = [self.mind_of(actor, BEAT) for actor in space.living(self.state)]
                self.living = [mind for mind in minds if mind is not None]
            stirs = self.stirs
            for mind in self.living:
                if mind.idle_at == self.stirs:
                    continue
                while self.act(mind, _IN_A_BEAT):
                    self.stirs += 1
                    if self.is_over():
                        return False
                # A function of the host's may have acted by itself.
                if self.failures or (not mind.plan and self.is_over()):
                    return False
                mind.idle_at = self.stirs
            if stirs == self.stirs and self.listed_at == self.state.upheavals:
                return True

    def in_rounds(self, most: int, initiative: Formula, actions: Formula, pause: int, named: list[object]) -> None:
        state = self.state
        self.most_rounds = most

        def ask(formula: Formula, actor: ActorState) -> float:
            return formula.number(frame_for(state, actor, named))

        while self.rounds < most and not self.is_over():
            self.rounds += 1
            self.announce(events.ROUND_START, state.environment)
            for actor in sorted(space.living(state), key=lambda actor: -ask(initiative, actor)):
                if self.is_over():
                    return
                if not actor.dead:
                    self.announce(events.TURN_START, actor)
                    if not actor.dead:
                        self.take_turn(actor, ask(actions, actor))
                    self.announce(events.TURN_END, actor)
            if self.is_over():
                return
            self.announce(events.ROUND_END, state.environment)
            self.wait(state.time + pause, lambda: True)

    def announce(self, type: EventType, about: ActorState) -> None:
        if not self.failures:
            self.bridge.run(emit, type, about, about, None, NO_TAGS, NO_FIELDS, True)

    def take_turn(self, actor: ActorState, actions: float) -> None:
        state = self.state
        mind = self.mind_of(actor, 0)
        self.uses.clear()
        has_moved = False
        while mind is not None and actions >= 1.0 and not self.is_over():
            actions -= 1.0
            before = state.serial
            has_acted = self.act(mind, "in one turn")
            if mind.stride is not None and not has_moved:
                has_acted = has_moved = True
                self.bridge.run(_walk, [mind.stride], 1.0)
            self.see_through(actor, before)
            if not has_acted:
                mind.idle_turns += not has_moved and not self.uses
                return

    def see_through(self, actor: ActorState, serial: int) -> None:
        """A turn waits for its cast to be done, unless that is an endless channel, and for its projectiles to land."""
        state = self.state

        def is_pending() -> bool:
            is_casting = any(cast.expires < math.inf for cast in busy.running(actor))
            return is_casting or any(shot > serial for shot in state.projectiles)

        self.wait(state.time + int(to_units(limits.TURN_SECONDS)), is_pending)
        self.wait(state.time + busy.recovery_left(state, actor), lambda: True)

    def wait(self, latest: int, is_pending: Callable[[], bool]) -> None:
        while self.state.time < latest and is_pending() and not self.is_over():
            self.pass_time(self.next_timer(latest) - self.state.time)
