"""Plans that act by themselves while the host's ticks pass."""

from __future__ import annotations

from typing import Final, cast

from buffkit.clock import SECOND
from buffkit.errors import HandlerError, RunawayError
from buffkit.rules.bouts import BEAT, Bout
from buffkit.rules.host_calls import perform_apart
from buffkit.rules.plans import Mind, Stride, own_mind, walk
from buffkit.rules.settling import advance, settle
from buffkit.state.records import ActorState
from buffkit.state.turns import Autopilot
from buffkit.state.world import WorldState

_NEVER: Final = 1 << 61


def switch(state: WorldState, actor: ActorState, is_on: bool) -> None:
    pilot = state.autopilot
    if pilot is None:
        pilot = Autopilot()
        pilot.start = pilot.decided = state.time
        pilot.newest = state.spawned
    _take_in_summons(state, pilot)
    if is_on:
        pilot.actors[actor.id] = actor
    else:
        pilot.actors.pop(actor.id, None)
    pilot.stirred = True
    state.autopilot = pilot if pilot.actors else None


def _take_in_summons(state: WorldState, pilot: Autopilot) -> None:
    for id in range(pilot.newest + 1, state.spawned + 1):
        actor = state.present.get(id)
        if actor is not None and actor.summoner is not None and actor.summoner.id in pilot.actors:
            pilot.actors[id] = actor
    pilot.newest = state.spawned


def play_before(state: WorldState, until: int, has_ticking_scripts: bool) -> None:
    """Make every decision that is due before `until`. One at that instant is left to the next tick."""
    bout: Autoplay | None = None
    while state.time < until and state.interrupt is None:
        pilot = state.autopilot
        if pilot is None:
            return
        if pilot.stirred or (pilot.due is not None and pilot.due <= state.time):
            if bout is None or bout.pilot is not pilot or bout.members != len(pilot.actors):
                bout = Autoplay(state, pilot)
            _walk_on(state, pilot)
            bout.decide(has_ticking_scripts)
        if pilot.due is None or pilot.due >= until:
            return
        advance(state, pilot.due)


def end_frame(state: WorldState, pilot: Autopilot, until: int) -> None:
    if pilot.due == until and pilot.strides is not None:
        settle(state)
        advance(state, until)
        _walk_on(state, pilot)


def _walk_on(state: WorldState, pilot: Autopilot) -> None:
    strides = [
        Stride(cast(ActorState, actor), goal, cast(float, speed), cast(float, within))
        for actor, goal, speed, within in cast(list[list[object]], pilot.strides or [])
        if cast(ActorState, actor).id in pilot.actors
    ]
    pilot.strides = None
    if strides and state.time > pilot.decided:
        perform_apart(state, walk, (strides, (state.time - pilot.decided) / SECOND))


class Autoplay(Bout):
    """It lasts for one tick. What must outlast that is written to the `pilot` after each decision."""

    def __init__(self, state: WorldState, pilot: Autopilot) -> None:
        super().__init__(state)
        self.pilot = pilot
        self.members = len(pilot.actors)

    def new_mind(self, actor: ActorState, rest: int) -> Mind | None:
        _take_in_summons(self.state, self.pilot)
        if actor.id not in self.pilot.actors:
            return None
        mind = own_mind(self.state, actor, rest)
        for key, time in self.pilot.resting.items():
            id, _, name = key.partition(" ")
            if mind is not None and id == str(actor.id) and name in self.state.library.abilities:
                mind.resting[self.state.library.abilities[name]] = time
        return mind

    def is_over(self) -> bool:
        return self.state.interrupt is not None

    def act(self, mind: Mind, within: str) -> bool:
        """A plan that fails must not stop the tick. One that would never end is switched off."""
        if mind.actor.id not in self.pilot.actors:
            return False
        try:
            return super().act(mind, within)
        except HandlerError as error:
            self.state.report(error)
            if isinstance(error, RunawayError):
                del self.pilot.actors[mind.actor.id]
            return False

    def decide(self, has_ticking_scripts: bool) -> None:
        state = self.state
        pilot = self.pilot
        now = state.time
        self.uses.clear()
        self.let_all_act()
        beat = now + BEAT - (now - pilot.start) % BEAT
        due = self.next_look(beat, beat if has_ticking_scripts else now + _NEVER)
        pilot.decided = now
        pilot.due = None if due == now + _NEVER else max(due, now + 1)
        pilot.stirred = False
        pilot.strides = [[each.actor, each.goal, each.speed, each.within] for each in self.strides] or None
        pilot.resting = {
            f"{mind.actor.id} {ability.name}": time
            for mind in self.living
            for ability, time in mind.resting.items()
            if time > now
        }
        pilot.actors = {id: actor for id, actor in pilot.actors.items() if id in state.present}
        self.members = len(pilot.actors)
