"""Copying a world record by record, which is several times quicker than saving and restoring it."""

from __future__ import annotations

from typing import cast

from buffkit.definitions.senders import AbilityDef
from buffkit.rules.settling import empty_world
from buffkit.snapshots import indexing
from buffkit.snapshots.generated import Copier
from buffkit.state import countdowns
from buffkit.state.records import (
    ActorState,
    Blow,
    BuffState,
    CastState,
    Dose,
    Innate,
    PoolState,
    Recharge,
    SenderState,
    StatState,
    age,
)
from buffkit.state.schedule import Timer
from buffkit.state.sender_kinds import blank_sender
from buffkit.state.ties import aura_source, running_casts
from buffkit.state.work import ChainLink, Countdown, Delay, Event
from buffkit.state.world import Host, WorldState


class Cloner(Copier):
    """Use it in three steps: `begin`, then give the copied senders their scripts, then `finish`.

    A record is first made blank and only later filled in, so that no chain of references is followed by recursion.
    """

    def __init__(self, old: WorldState, host: Host) -> None:
        self.old = old
        self.new = empty_world(old.library, old.seed, host)
        self.copies: dict[object, object] = {old.environment: self.new.environment}
        self.unfilled: list[object] = [old.environment]
        self.actors_copied = [self.new.environment]
        self.scripted: list[SenderState] = []
        self.auras: set[SenderState] = set()
        self.has_links = False
        # The actor whose buffs are being copied, which most of them refer to twice.
        self.owner = old.environment
        self.owner_copy = self.new.environment

    def begin(self) -> None:
        old = self.old
        new = self.new
        new.tracks_dormancy = old.tracks_dormancy
        new.terrain = old.terrain
        for id, actor in old.actors.items():
            new.present[id] = self.actor(actor)
        self.copy_world_state(old, new)
        living: list[SenderState] = []
        self.copy_buffs(old.environment, living)
        for actor in old.present.values():
            self.copy_buffs(actor, living)
        if old.casts or old.fleeting is not None or old.projectiles or old.areas:
            for others in (running_casts(old), old.projectiles.values(), old.areas.values()):
                for sender in others:
                    self.note_living(sender, self.sender(sender), living)
        self.fill()
        # Every other index is one actor's, or one kind's, or puts itself in order.
        if self.has_links:
            living.sort(key=age)
        for copy in living:
            indexing.index_sender(new, copy, copy.parent is not None and copy in self.auras)
        if self.scripted:
            self.scripted.sort(key=age)

    def copy_buffs(self, actor: ActorState, living: list[SenderState]) -> None:
        self.owner_copy = owner = self.actor(actor)
        self.owner = actor
        for buff in actor.buffs:
            copy = BuffState(buff.effect, owner, owner)
            known = self.copies.setdefault(buff, copy)
            if known is copy:
                self.copy_buff_state(buff, copy)
            else:
                copy = cast(BuffState, known)
            copy.was_active = buff.was_active
            if buff.parent is not None and aura_source(buff) is not None:
                self.auras.add(copy)
            self.note_living(buff, copy, living)

    def note_living(self, sender: SenderState, copy: SenderState, living: list[SenderState]) -> None:
        living.append(copy)
        if sender.script is not None:
            self.scripted.append(sender)
        if sender.parent is not None:
            self.has_links = True

    def finish(self) -> None:
        copies = self.copies
        for timer in self.old.schedule.pending():
            subject = timer.subject
            again = self.delay(subject) if isinstance(subject, Delay) else copies.get(subject)
            copy = Timer(timer.time, timer.order, self.value(subject) if again is None else again)
            self.copy_timer(timer, copy)
            indexing.index_timer(self.new, copy)
        counted = [self.countdown(countdown) for countdown in countdowns.running(self.old)] if self.old.clocked else []
        self.fill()
        for countdown in counted:
            indexing.index_countdown(self.new, countdown)
        for actor in self.actors_copied:
            indexing.index_actor(self.new, actor)
        indexing.wake(self.new)

    def fill(self) -> None:
        while self.unfilled:
            old = self.unfilled.pop()
            self.copy(old, self.copies[old])

    def to_fill(self, old: object, blank: object) -> object:
        self.copies[old] = blank
        self.unfilled.append(old)
        return blank

    def actor(self, actor: ActorState) -> ActorState:
        if actor is self.owner:
            return self.owner_copy
        copy = self.copies.get(actor)
        if isinstance(copy, ActorState):
            return copy
        blank = self.new.make_actor(actor.id, "", actor.definition)
        self.actors_copied.append(blank)
        self.to_fill(actor, blank)
        return blank

    def sender(self, sender: SenderState) -> SenderState:
        copy = self.copies.get(sender)
        if isinstance(copy, SenderState):
            return copy
        nobody = self.new.environment
        if isinstance(sender, CastState):
            # Each cooldown keeps one, so they are worth making directly.
            blank: SenderState = CastState(sender.ability, nobody)
        else:
            blank = blank_sender(sender.definition, nobody)
        self.to_fill(sender, blank)
        return blank

    def value(self, value: object) -> object:
        """The copy of any value that a formula can hold."""
        if isinstance(value, float):
            return value
        if isinstance(value, ActorState):
            return self.actor(value)
        if isinstance(value, SenderState):
            return self.sender(value)
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, Event):
            return self.copies.get(value) or self.to_fill(value, Event(value.type, self.new.environment))
        return value

    def stats(self, old: list[StatState], new: list[StatState]) -> None:
        for slot, held in enumerate(old):
            self.copy_stat_state(held, new[slot])

    def pools(self, old: list[PoolState], new: list[PoolState]) -> None:
        for slot, held in enumerate(old):
            self.copy_pool_state(held, new[slot])

    def innates(self, innates: list[Innate]) -> list[Innate]:
        copies = []
        for innate in innates:
            buff = None if innate.buff is None or innate.buff.ended else cast(BuffState, self.sender(innate.buff))
            copies.append(Innate(innate.effect, innate.level, buff))
        return copies

    def recharges(self, recharges: dict[AbilityDef, Recharge]) -> dict[AbilityDef, Recharge]:
        copies = {}
        for ability, recharge in recharges.items():
            copy = Recharge(cast(CastState, self.sender(recharge.cast)))
            self.copy_recharge(recharge, copy)
            self.copies[recharge] = copies[ability] = copy
        return copies

    def blow(self, blow: Blow) -> Blow:
        copy = Blow(blow.source)
        self.copy_blow(blow, copy)
        return copy

    def dose(self, dose: Dose) -> Dose:
        copy = Dose()
        self.copy_dose(dose, copy)
        return copy

    def countdown(self, old: Countdown) -> Countdown:
        copy = Countdown()
        self.copy_countdown(old, copy)
        copy.delay = None if old.delay is None else self.delay(old.delay)
        return copy

    def delay(self, old: Delay) -> Delay:
        links: list[ChainLink] = []
        link = old.cause
        while link is not None:
            links.append(link)
            link = link.parent
        cause: ChainLink | None = None
        for link in reversed(links):
            if link.sender is not None and link.handler is not None and not link.sender.ended:
                sender = self.sender(link.sender)
                # By name, as a script's handlers belong to its world.
                cause = ChainLink(sender, indexing.handler_named(sender, link.handler.key), cause, 0)
        event = None if old.event is None else cast(Event, self.value(old.event))
        locals = [self.value(item) for item in old.locals]
        copy = Delay(old.later, self.sender(old.sender), event, locals, cause, old.linked)
        self.copy_delay(old, copy)
        return copy
