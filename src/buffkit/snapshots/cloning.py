"""Copying a world record by record, which is several times quicker than saving and restoring it."""

from __future__ import annotations

from typing import cast

from buffkit.rules.actors import aura_source
from buffkit.rules.settling import empty_world
from buffkit.snapshots import indexing
from buffkit.state.records import (
    ActorState,
    AreaState,
    Blow,
    BuffState,
    CastState,
    Dose,
    Innate,
    ProjectileState,
    Recharge,
    SenderState,
    Timed,
)
from buffkit.state.schedule import Timer
from buffkit.state.work import ChainLink, Delay, Event
from buffkit.state.world import Host, WorldState


class Cloner:
    """Use it in three steps: `begin`, then give the copied senders their scripts, then `finish`.

    A record is first copied bare and only later filled in, so that no chain of references is followed by recursion.
    """

    def __init__(self, old: WorldState, host: Host) -> None:
        self.old = old
        self.new = empty_world(old.library, old.seed, host)
        self.copies: dict[object, object] = {old.environment: self.new.environment}
        self.unfilled: list[object] = [old.environment]
        self.living = indexing.living_senders(old)

    def begin(self) -> None:
        old = self.old
        new = self.new
        new.time = old.time
        new.serial = old.serial
        new.spawned = old.spawned
        new.rolls = old.rolls[:]
        new.tracks_dormancy = old.tracks_dormancy
        new.terrain = old.terrain
        new.acting = self.maybe_actor(old.acting)
        new.actors = {id: self.actor(actor) for id, actor in old.actors.items()}
        for sender in self.living:
            # The living are filled here, oldest first, and never wait in `unfilled`.
            copy = cast(SenderState, self.copies.get(sender) or self.bare(sender))
            self.copies[sender] = copy
            self.fill_sender(sender, copy)
            is_aura = sender.parent is not None and isinstance(sender, BuffState) and aura_source(sender) is not None
            indexing.index_sender(new, copy, is_aura)
        self.fill()

    def scripted(self) -> list[SenderState]:
        return [sender for sender in self.living if sender.script is not None]

    def finish(self) -> None:
        for timer in self.old.schedule.pending():
            subject = timer.subject
            again = self.delay(subject) if isinstance(subject, Delay) else self.copies.get(subject) or self.of(subject)
            copy = Timer(timer.time, timer.order, again)
            copy.serial = timer.serial
            copy.streak = timer.streak
            indexing.index_timer(self.new, copy)
        self.fill()
        indexing.wake(self.new)

    def of(self, value: object) -> object:
        """The copy of any value that a formula can hold."""
        if isinstance(value, list):
            return [self.of(item) for item in value]
        if not isinstance(value, (ActorState, Timed, Event)):
            return value
        copy = self.copies.get(value)
        if copy is None:
            copy = self.bare(value)
            self.copies[value] = copy
            if not isinstance(value, SenderState) or value.ended or value.definition.kind == "scenario":
                self.unfilled.append(value)
        return copy

    def actor(self, actor: ActorState) -> ActorState:
        return cast(ActorState, self.copies.get(actor) or self.of(actor))

    def maybe_actor(self, actor: ActorState | None) -> ActorState | None:
        return None if actor is None else self.actor(actor)

    def sender(self, sender: SenderState) -> SenderState:
        return cast(SenderState, self.of(sender))

    def maybe_sender(self, sender: SenderState | None) -> SenderState | None:
        return None if sender is None else self.sender(sender)

    def bare(self, old: object) -> object:
        if isinstance(old, BuffState):
            return BuffState(old.effect, self.actor(old.owner), self.actor(old.caster), old.level, old.stacks)
        if isinstance(old, ActorState):
            return self.new.make_actor(old.id, old.name, old.definition)
        if isinstance(old, Event):
            return Event(old.type, self.actor(old.source), None, self.maybe_actor(old.about), None, old.tags, {})
        if isinstance(old, Recharge):
            return Recharge(cast(CastState, self.sender(old.cast)))
        assert isinstance(old, SenderState)
        owner = self.actor(old.owner)
        if isinstance(old, CastState):
            return CastState(old.ability, owner, old.level, None)
        if isinstance(old, ProjectileState):
            return ProjectileState(old.projectile, owner, old.level, None)
        if isinstance(old, AreaState):
            return AreaState(old.area, owner, old.level, old.x, old.y)
        return SenderState(old.definition, owner, old.level)

    def fill(self) -> None:
        while self.unfilled:
            old = self.unfilled.pop()
            new = self.copies[old]
            if isinstance(old, SenderState):
                self.fill_sender(old, cast(SenderState, new))
            elif isinstance(old, ActorState):
                self.fill_actor(old, cast(ActorState, new))
            elif isinstance(old, Event):
                self.fill_event(old, cast(Event, new))

    def fill_actor(self, old: ActorState, new: ActorState) -> None:
        new.team = old.team
        new.tags = old.tags
        new.x = old.x
        new.y = old.y
        new.radius = old.radius
        new.summoner = self.maybe_actor(old.summoner)
        new.dead = old.dead
        new.departed = old.departed
        new.gone = old.gone
        new.abilities.update(old.abilities)
        new.streams.update(old.streams)
        new.locks.update(old.locks)
        if old.blow is not None:
            new.blow = Blow(self.actor(old.blow.source), self.maybe_sender(old.blow.sender), old.blow.tags)
        for slot, stat in enumerate(old.stats):
            if stat.has_base or stat.bonus != 0.0:
                held = new.stats[slot]
                held.has_base = stat.has_base
                held.is_inherited = stat.is_inherited
                held.base = stat.base
                held.bonus = stat.bonus
        for slot, pool in enumerate(old.pools):
            new.pools[slot].stored = pool.stored
            new.pools[slot].stored_high = pool.stored_high
        for innate in old.innate:
            copy = Innate(innate.effect, innate.level)
            if innate.buff is not None and not innate.buff.ended:
                copy.buff = cast(BuffState, self.sender(innate.buff))
            new.innate.append(copy)
        for recharge in old.recharges.values():
            again = cast(Recharge, self.of(recharge))
            _copy_time(recharge, again)
            again.spent = recharge.spent
            indexing.index_recharge(self.new, again)

    def fill_sender(self, old: SenderState, new: SenderState) -> None:
        _copy_time(old, new)
        new.ended = old.ended
        if old.vars:
            new.vars = [self.of(value) for value in old.vars]
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()
        if isinstance(old, BuffState):
            buff = cast(BuffState, new)
            buff.max_stacks = old.max_stacks
            buff.duration = old.duration
            buff.was_active = old.was_active
            if old.doses is not None:
                buff.doses = [Dose(dose.stacks, dose.expires) for dose in old.doses]
        elif isinstance(old, CastState):
            cast(CastState, new).target = self.of(old.target)
            cast(CastState, new).channelling = old.channelling
        elif isinstance(old, ProjectileState):
            self.fill_projectile(old, cast(ProjectileState, new))
        elif isinstance(old, AreaState):
            area = cast(AreaState, new)
            area.anchor = self.maybe_actor(old.anchor)
            area.shape = old.shape
            area.members = {id: self.actor(member) for id, member in old.members.items()}

    def fill_projectile(self, old: ProjectileState, new: ProjectileState) -> None:
        new.caster = self.actor(old.caster)
        new.aim = self.of(old.aim)
        new.quarry = self.maybe_actor(old.quarry)
        new.spared = self.maybe_actor(old.spared)
        new.victim = self.maybe_actor(old.victim)
        new.passed = old.passed.copy()
        new.x = old.x
        new.y = old.y
        new.dx = old.dx
        new.dy = old.dy
        new.speed = old.speed
        new.radius = old.radius
        new.range = old.range
        new.pierce = old.pierce

    def fill_event(self, old: Event, new: Event) -> None:
        new.target = self.of(old.target)
        new.sender = self.maybe_sender(old.sender)
        new.fields = {name: self.of(value) for name, value in old.fields.items()}
        new.amount = old.amount
        new.raw = old.raw
        new.excess = old.excess
        new.absorbed = old.absorbed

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
        event = None if old.event is None else cast(Event, self.of(old.event))
        return Delay(
            old.later, self.sender(old.sender), event, [self.of(item) for item in old.locals], cause, old.linked
        )


def _copy_time(old: Timed, new: Timed) -> None:
    new.id = old.id
    new.origin = old.origin
    new.elapsed = old.elapsed
    new.rate = old.rate
    new.expires = old.expires
    new.last_tick = old.last_tick
    new.period = old.period
    new.skips = old.skips
