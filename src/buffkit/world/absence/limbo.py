"""A world that holds only one actor on its way in: there its data is tried, and the time that it was away passes."""

from __future__ import annotations

from collections.abc import Callable
from zlib import crc32

from buffkit import events
from buffkit.dispatch import audience
from buffkit.errors import HandlerError
from buffkit.rules import movement, timing
from buffkit.rules.ending import end
from buffkit.rules.settling import advance
from buffkit.rules.travel import Party
from buffkit.snapshots.characters import CharacterRestorer
from buffkit.snapshots.renames import Names
from buffkit.snapshots.stored import Json, Stored
from buffkit.state import delays, population
from buffkit.state.records import BuffState, SenderState
from buffkit.state.schedule import DELAY
from buffkit.state.work import Delay
from buffkit.state.world import Subscription, WorldState
from buffkit.world import characters
from buffkit.world.hosting import Hosting

OnError = Callable[[HandlerError], object]


class Limbo:
    """`home` is the world that the actor is to enter."""

    def __init__(self, home: Hosting, bridge: Hosting, restorer: CharacterRestorer) -> None:
        self.home = home
        self.bridge = bridge
        self.state = bridge.state
        self.state.carries_areas = False
        self.restorer = restorer
        self.leader = restorer.leader
        # Whatever is summoned here rolls the same, whichever world the actor enters.
        self.state.seed = crc32(ascii(self.leader.birth).encode())

    @classmethod
    def on_trial(cls, home: Hosting, data: Json, names: Names, drop: bool, on_error: OnError) -> Limbo:
        bridge = home.world._blank_copy(on_error)._bridge
        return cls(home, bridge, characters.read_on_trial(bridge, data, names, drop))

    def holding(self, sections: Json, blank: Hosting | None = None) -> Limbo:
        """Another, in which the absence goes on from these `sections`."""
        bridge = blank or self.home.world._blank_copy(self.bridge.on_error)._bridge
        bridge.state.time = Stored(sections, "").field("time").whole()
        limbo = Limbo(self.home, bridge, characters.read(bridge, sections, Names(self.state.library, None)))
        bridge.run(limbo._go_on)
        return limbo

    def _go_on(self, state: WorldState) -> None:
        characters.start(state, self.restorer)
        self._pause()

    def start(self, has_changed: bool, absence: int) -> None:
        """Fit the actor to the content, and begin an absence of so many units, if there is one."""
        self.bridge.run(characters.start, self.restorer, has_changed)
        if absence:
            self.bridge.run(self._go_offline, absence)

    def _go_offline(self, state: WorldState, absence: int) -> None:
        party = Party(state, self.leader)
        self._pause()
        for actor in party.actors:
            # Nobody is there to tell it to stop.
            movement.walk(state, actor, 0.0, 0.0)
        for buff in filter(_is_paused, party.buffs):
            if buff.cooldowns is not None:
                buff.cooldowns = {key: time + absence for key, time in buff.cooldowns.items()}
        for timer in party.delays:
            delay = timer.subject
            if isinstance(delay, Delay) and _is_paused(delay.sender):
                delays.cancel(state, timer)
                timing.set_timer(state, DELAY, timer.age(), delay, timer.time - state.time + absence, timer.serial)
                population.join(state, delay.later)
        for buff in reversed(party.buffs):
            if buff.effect.offline == "end":
                end(state, buff, "offline")

    def _pause(self) -> None:
        state = self.state
        state.is_offline = True
        for actor in state.present.values():
            for buff in actor.buffs:
                self._hold(buff)
        subscription = Subscription(lambda event: self._hold(event.sender))
        audience.subscribe(state, [events.EFFECT_CREATED], subscription)

    def _hold(self, sender: SenderState | None) -> None:
        """Its time is set going again when it enters the next world."""
        if sender is not None and _is_paused(sender) and not sender.ended:
            timing.stop(self.state, sender)
            self.bridge.scripting.ticking.pop(sender.id, None)

    def run(self, units: int) -> None:
        """Scripts get no `on_tick` for this."""
        self.bridge.run(advance, self.state.time + units)

    def sections(self) -> Json:
        return characters.sections_of(self.bridge, self.leader)

    def holds_only_the_party(self) -> bool:
        """Whether `sections` says all that there is."""
        state = self.state
        party = Party(state, self.leader)
        waiting = sum(isinstance(timer.subject, Delay) for timer in state.schedule.pending())
        buffs = sum(len(actor.buffs) for actor in [state.environment, *party.actors])
        counts = (len(state.present), buffs, waiting) == (len(party.actors), len(party.buffs), len(party.delays))
        return counts and not (state.casts or state.projectiles or state.areas)


def _is_paused(sender: SenderState) -> bool:
    return isinstance(sender, BuffState) and sender.effect.offline == "pause"
