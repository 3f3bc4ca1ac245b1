"""What goes along when an actor leaves its world for another, and what its leaving does to the world."""

from __future__ import annotations

from buffkit.rules import actors, freezing, pools, space
from buffkit.rules.ending import end_links, withdraw
from buffkit.state import binding, countdowns, delays
from buffkit.state.records import ActorState, BuffState, CastState, SenderState, age
from buffkit.state.ties import goal_of
from buffkit.state.work import Countdown, Delay
from buffkit.state.world import WorldState


class Party:
    """An actor and all that travels with it. `actors` has it first, and then its bound summons; `buffs` is by age."""

    def __init__(self, state: WorldState, leader: ActorState) -> None:
        self.actors = [leader, *binding.followers(state, leader)]
        self.members = set(self.actors)
        self.buffs: list[BuffState] = []
        self.living: set[SenderState] = set()
        # A parent is older than what is linked to it. An aura's parent is its area.
        for buff in sorted([buff for actor in self.actors for buff in actor.buffs], key=age):
            if buff.parent is None or buff.parent in self.living:
                self.buffs.append(buff)
                self.living.add(buff)
        waiting = [timer for actor in self.actors for timer in delays.timers_of(state, actor)]
        self.delays = sorted([timer for timer in waiting if self._takes(timer.subject)])
        self.countdowns = [countdown for countdown in countdowns.held_by(state, self.actors) if self._keeps(countdown)]

    def _keeps(self, countdown: Countdown) -> bool:
        if countdown.delay is not None:
            return self._takes(countdown.delay)
        return countdown.sender is None or countdown.sender in self.living

    def _takes(self, delay: object) -> bool:
        """A delay runs in one world only: that of the actor whom its actions reach by default."""
        assert isinstance(delay, Delay)
        sender = delay.sender
        if delay.linked:
            return sender in self.living
        if isinstance(sender, CastState):
            return isinstance(sender.target, ActorState) and sender.target in self.members
        return isinstance(sender, BuffState)


def set_down(state: WorldState, party: list[ActorState], x: float, y: float) -> None:
    """Put the first at a point. The others, and the goals of their dashes, keep their places relative to it."""
    old_x, old_y = space.locate(state, party[0])
    for actor in party:
        own_x, own_y = space.locate(state, actor)
        space.move(state, actor, own_x - old_x + x, own_y - old_y + y)
        for buff in actor.motions:
            if space.is_point(goal := goal_of(buff)):
                far_x, far_y = space.locate(state, goal)
                buff.vars[buff.effect.motion_slot] = [far_x - old_x + x, far_y - old_y + y]


def leave(state: WorldState, leader: ActorState) -> list[BuffState]:
    """A despawn, but for the buffs that travel, which are taken away first and in silence. Returns those."""
    party = Party(state, leader)
    copies = [freezing.stand_in(state, actor) for actor in party.actors]
    try:
        _take_away(state, party, copies)
    except BaseException:
        # They would be taken for dead. Mending despawns them.
        for actor in party.actors:
            actor.gone = leader.frozen
        raise
    return party.buffs


def _take_away(state: WorldState, party: Party, copies: list[ActorState]) -> None:
    for index, actor in enumerate(party.actors):
        freezing.freeze(state, actor, copies[index])
        pools.mark_dead(state, actor)
    for timer in party.delays:
        delays.cancel(state, timer)
    for countdown in party.countdowns:
        countdowns.drop(state, countdown)
    for buff in reversed(party.buffs):
        withdraw(state, buff)
    for actor in reversed(party.actors):
        actors.despawn(state, actor)
    for buff in reversed(party.buffs):
        end_links(state, buff)
