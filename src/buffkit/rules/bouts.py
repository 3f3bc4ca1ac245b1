"""Letting plans act in real time: in a `fight` step, and for the actors that a host has put on autoplay.

Actors decide only at instants that follow from the world itself: a timer, the end of a lock, an arrival, or a beat
counted from the start. How the time in between is cut into frames therefore changes nothing.
"""

from __future__ import annotations

from typing import Final

from buffkit import limits
from buffkit.clock import to_units
from buffkit.errors import HandlerError, RunawayError
from buffkit.rules import paths, space
from buffkit.rules.plans import Mind, Stride
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState

BEAT: Final = int(to_units(limits.PLAN_BEAT))
_IN_A_BEAT: Final = f"in {limits.PLAN_BEAT:g} s"


def next_timer(state: WorldState, latest: int) -> int:
    schedule = state.schedule
    return schedule.heads[0].time if schedule.is_due(latest, True) else latest


class Bout:
    def __init__(self, state: WorldState) -> None:
        self.state = state
        self.minds: dict[int, Mind | None] = {}
        self.deciding: Mind | None = None
        # The world's time at which `fight_remaining` is 0.
        self.deadline = float("inf")
        # Those of the living, as of that count of the world's upheavals.
        self.living: list[Mind] = []
        self.listed_at = -1
        # Rises at each new instant and each use, after which everyone may have something to do.
        self.stirs = 0
        # Each actor's uses in the present beat or turn.
        self.uses: dict[int, int] = {}
        # Those who would rather walk, as of the latest `next_look`.
        self.strides: list[Stride] = []

    def new_mind(self, actor: ActorState, rest: int) -> Mind | None:
        raise NotImplementedError

    def is_over(self) -> bool:
        raise NotImplementedError

    def mind_of(self, actor: ActorState, rest: int) -> Mind | None:
        if actor.id not in self.minds:
            self.minds[actor.id] = self.new_mind(actor, rest)
        return self.minds[actor.id]

    def act(self, mind: Mind, within: str) -> bool:
        self.deciding = mind
        mind.deadline = self.deadline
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
                if not mind.plan and self.is_over():
                    return False
                mind.idle_at = self.stirs
            if stirs == self.stirs and self.listed_at == self.state.upheavals:
                return True

    def next_look(self, beat: int, latest: int) -> int:
        """When, by `latest`, anyone may next have something to do."""
        until = latest
        if self.state.has_movement and any(paths.is_moving(actor) for actor in self.state.present.values()):
            until = min(beat, latest)
        strides: list[Stride] = []
        for mind in self.living:
            until = mind.next_chance(beat, until)
            if mind.stride is not None:
                strides.append(mind.stride)
        self.strides = strides
        if strides:
            now = self.state.time
            until = min(
                until,
                beat,
                min([now + mind.time_to_arrive(strides) for mind in self.living if mind.stride is not None]),
            )
        return next_timer(self.state, until)
