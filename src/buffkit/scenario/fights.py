"""The `fight` and `rounds` steps.

Actors decide only at instants that follow from the world itself: a timer, the end of a lock, an arrival, or a beat
counted from the start of the fight. How the time in between is cut into frames therefore changes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from buffkit import events, limits
from buffkit.clock import SECOND, to_units
from buffkit.errors import HandlerError, RunawayError
from buffkit.events import EventType
from buffkit.formula.nodes import Formula
from buffkit.rules import space
from buffkit.rules.emitting import emit
from buffkit.scenario.plans import Mind, Stride, frame_for
from buffkit.state.records import ActorState
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import WorldState
from buffkit.tags import NO_TAGS
from buffkit.world.facade import World

BEAT = int(to_units(limits.PLAN_BEAT))


@dataclass(frozen=True, slots=True)
class FightResult:
    """With no `winners` it is a draw. Allied teams win together."""

    winners: tuple[str, ...]
    seconds: float
    rounds: int


def side_of(actor: ActorState) -> str:
    return actor.name if actor.team is None else actor.team


def _one_of_each_side(state: WorldState) -> list[ActorState]:
    return list({actor.team or actor.id: actor for actor in state.actors.values() if not actor.dead}.values())


def _has_enemy(state: WorldState, actor: ActorState, others: list[ActorState]) -> bool:
    return any(space.is_on_side(state, "enemies", actor, other) for other in others)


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

    def is_decided(self) -> bool:
        left = _one_of_each_side(self.state)
        return not any(_has_enemy(self.state, actor, left) for actor in left)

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
    """The scenario gives it each actor's mind, passes its time, and says when something has failed."""

    def __init__(
        self,
        world: World,
        make_mind: Callable[[ActorState, int], Mind | None],
        pass_time: Callable[[int], None],
        has_failed: Callable[[], bool],
    ) -> None:
        self.bridge = world._bridge
        self.state = state = self.bridge.state
        self.make_mind = make_mind
        self.pass_time = pass_time
        self.has_failed = has_failed
        self.sides = Sides(state)
        self.start = state.time
        self.rounds = 0
        # When a fight in real time ends, and how many rounds one in turns may have.
        self.end = 0
        self.most_rounds = 0
        self.minds: dict[int, Mind | None] = {}
        self.deciding: Mind | None = None
        # Each actor's uses in the present beat or turn.
        self.uses: dict[int, int] = {}

    def outcome(self) -> FightResult:
        winners = () if self.has_failed() else self.sides.winners()
        return FightResult(winners, (self.state.time - self.start) / SECOND, self.rounds)

    def is_over(self) -> bool:
        return self.has_failed() or self.sides.is_decided()

    def mind_of(self, actor: ActorState, rest: int) -> Mind | None:
        if actor.id not in self.minds:
            self.minds[actor.id] = self.make_mind(actor, rest)
        return self.minds[actor.id]

    def act(self, mind: Mind, within: str) -> bool:
        self.deciding = mind
        rounds_left = self.most_rounds - self.rounds + 1
        mind.deadline = float(self.state.time + rounds_left * SECOND if self.rounds else self.end)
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
            minds = self.let_all_act()
            if minds is None:
                return
            walkers = [mind for mind in minds if mind.stride is not None]
            strides = [mind.stride for mind in walkers if mind.stride is not None]
            chances = [mind.next_chance(beat) for mind in minds]
            chances += [now + mind.time_to_arrive(strides) for mind in walkers]
            chances += [beat] if walkers or self.bridge.scripting.ticking else []
            until = self.next_timer(int(min([end, *chances])))
            for mind in minds:
                mind.wait_until(until)
            self.pass_time(until - now)
            if strides and not self.has_failed():
                self.bridge.run(_walk, strides, (state.time - now) / SECOND)

    def let_all_act(self) -> list[Mind] | None:
        """In spawn order, and round again, as one actor's use may free another. `None` if that ends the fight."""
        # Those that have found nothing to do since the latest use.
        idle: set[int] = set()
        while True:
            living = (self.mind_of(actor, BEAT) for actor in space.living(self.state))
            minds = [mind for mind in living if mind is not None]
            if all(mind.actor.id in idle for mind in minds):
                return minds
            for mind in minds:
                if mind.actor.id in idle:
                    continue
                while self.act(mind, f"in {limits.PLAN_BEAT:g} s"):
                    idle.clear()
                    if self.is_over():
                        return None
                # A function of the host's may have acted by itself.
                if self.has_failed() or (not mind.plan and self.is_over()):
                    return None
                idle.add(mind.actor.id)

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
        if not self.has_failed():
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
            is_casting = actor.cast is not None and actor.cast.expires < math.inf
            return is_casting or any(shot > serial for shot in state.projectiles)

        self.wait(state.time + int(to_units(limits.TURN_SECONDS)), is_pending)

    def wait(self, latest: int, is_pending: Callable[[], bool]) -> None:
        while self.state.time < latest and is_pending() and not self.is_over():
            self.pass_time(self.next_timer(latest) - self.state.time)
