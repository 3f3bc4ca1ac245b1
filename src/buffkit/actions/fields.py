"""Reading and writing the fields of actors, senders, events and points."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from buffkit.actions.value_types import ACTOR, as_team
from buffkit.errors import HandlerError
from buffkit.formula.nodes import ANY, LIST, NUMBER, TEXT, TRUTH, Node, NumberNode
from buffkit.formula.values import as_number, defined, plus, show
from buffkit.rules import (
    buffs,
    drifting,
    flights,
    holding,
    membership,
    paths,
    pools,
    projectiles,
    recasts,
    senders,
    space,
    stats,
    teams,
    timing,
)
from buffkit.state.live import alter, follow, touch
from buffkit.state.records import ActorState, BuffState, PoolState, ProjectileState, SenderState
from buffkit.state.work import Event
from buffkit.state.world import Frame, WorldState

POSITIONS: Final = "positions"
TIMERS: Final = "timers"


class Property:
    """A built-in field. `unstable` says why a live formula may not read it."""

    def __init__(
        self,
        result: str,
        read: Callable[[WorldState, Any], object],
        write: Callable[[Frame, Any, object, ActorState], None] | None = None,
        unstable: str = "",
    ) -> None:
        self.result = result
        self.read = read
        self.write = write
        self.unstable = unstable


def _write_stacks(frame: Frame, buff: BuffState, value: object, source: ActorState) -> None:
    buffs.set_stacks(frame.state, buff, as_number(value), "removed", source, frame.origin())


def _write_remaining(frame: Frame, buff: BuffState, value: object, source: ActorState) -> None:
    buffs.set_remaining(frame.state, buff, as_number(value), source, frame.origin())


def _write_level(frame: Frame, sender: SenderState, value: object, source: ActorState) -> None:
    senders.set_level(frame.state, sender, as_number(value))


def _write_team(frame: Frame, actor: ActorState, value: object, source: ActorState) -> None:
    teams.set_team(frame.state, actor, as_team(value))


def _write_facing(frame: Frame, actor: ActorState, value: object, source: ActorState) -> None:
    space.face(frame.state, actor, as_number(value))


def _write_speed(frame: Frame, shot: ProjectileState, value: object, source: ActorState) -> None:
    projectiles.set_speed(frame.state, shot, as_number(value))


def _velocity(state: WorldState, thing: object) -> object:
    vx, vy = paths.velocity(state, thing)
    return space.point(vx, vy)


_VELOCITY: Final = Property(LIST, _velocity, unstable=POSITIONS)
PLACED: Final = {
    "position": Property(LIST, space.position, unstable=POSITIONS),
    "x": Property(NUMBER, lambda state, thing: space.locate(state, thing)[0], unstable=POSITIONS),
    "y": Property(NUMBER, lambda state, thing: space.locate(state, thing)[1], unstable=POSITIONS),
}
OF_ACTORS: Final = {
    "name": Property(TEXT, lambda _, actor: actor.name),
    "team": Property(ANY, lambda _, actor: actor.team, _write_team),
    "dead": Property(TRUTH, lambda _, actor: actor.dead and not actor.seems_alive),
    "summoner": Property(ACTOR, lambda _, actor: actor.summoner),
    "radius": Property(NUMBER, lambda _, actor: actor.radius),
    "facing": Property(NUMBER, space.facing, _write_facing, POSITIONS),
    "velocity": _VELOCITY,
    **PLACED,
}
OF_SENDERS: Final = {
    "name": Property(TEXT, lambda _, sender: sender.definition.name),
    "caster": Property(ACTOR, lambda _, sender: sender.caster),
    "level": Property(NUMBER, lambda _, sender: float(sender.level), _write_level),
}
OF_BUFFS: Final = {
    **OF_SENDERS,
    "owner": Property(ACTOR, lambda _, buff: buff.owner),
    "stacks": Property(NUMBER, lambda _, buff: buff.stacks, _write_stacks),
    "remaining": Property(NUMBER, timing.remaining, _write_remaining, TIMERS),
    "duration": Property(NUMBER, lambda _, buff: buffs.duration_of(buff)),
    "progress": Property(NUMBER, drifting.progress),
}
OF_CASTS: Final = {
    **OF_SENDERS,
    "held": Property(NUMBER, holding.held, unstable=TIMERS),
    "casts": Property(NUMBER, lambda _, cast: float(recasts.number_of(cast))),
}
OF_AREAS: Final = {
    **OF_SENDERS,
    **PLACED,
    "radius": Property(NUMBER, lambda state, area: paths.shape_of(state, area, 0.0).radius, unstable=POSITIONS),
}
OF_PROJECTILES: Final = {
    **OF_SENDERS,
    **PLACED,
    "target": Property(ANY, lambda _, shot: shot.aim, unstable=POSITIONS),
    "radius": Property(NUMBER, lambda _, shot: shot.radius),
    "speed": Property(NUMBER, flights.speed_shown, _write_speed, POSITIONS),
    "facing": Property(NUMBER, space.facing, unstable=POSITIONS),
    "velocity": _VELOCITY,
}
OF_ANY_SENDER: Final = {**OF_BUFFS, **OF_CASTS, **OF_PROJECTILES}
_OF_KINDS: Final = {"effect": OF_BUFFS, "ability": OF_CASTS, "projectile": OF_PROJECTILES, "area": OF_AREAS}


def properties_of(kind: str) -> dict[str, Property]:
    return _OF_KINDS.get(kind, OF_SENDERS)


def _property(subject: object, name: str) -> Property | None:
    if isinstance(subject, ActorState):
        return OF_ACTORS.get(name)
    if isinstance(subject, SenderState):
        return _OF_KINDS.get(subject.definition.kind, OF_SENDERS).get(name)
    return PLACED.get(name) if space.is_point(subject) else None


def _missing(subject: object, name: str) -> HandlerError:
    return HandlerError(f"{show(subject)} has no '{name}'")


def read_field(state: WorldState, subject: object, name: str) -> object:
    """Content's own names come first, so that a built-in added later never hides one."""
    if isinstance(subject, Event):
        return read_event(subject, name)
    if isinstance(subject, SenderState):
        slot = subject.definition.var_slots.get(name)
        if slot is not None:
            return subject.vars[slot]
    elif isinstance(subject, ActorState):
        stat = state.library.stats.get(name)
        if stat is not None:
            return stats.stat_value(state, subject, stat.slot)
        pool = state.library.pools.get(name)
        if pool is not None:
            return pools.pool_value(state, subject, subject.pools[pool.slot])
    built_in = _property(subject, name)
    if built_in is None:
        raise _missing(subject, name)
    return built_in.read(state, subject)


def read_event(event: Event, name: str) -> object:
    if name == "source":
        return event.source
    if name == "target":
        return event.target
    if name == "sender":
        return event.sender
    if name in event.fields:
        return event.fields[name]
    if not event.type.carries_amount or name not in event.type.fields:
        raise _missing(event, name)
    if name == "amount":
        return event.amount
    if name == "raw":
        return event.raw
    return event.excess if name == "excess" else event.absorbed


def write_event(state: WorldState, event: Event, name: str, value: object) -> None:
    type = event.type
    if name not in type.writable:
        if name not in event.fields or not (type.emitted or type.carries_amount):
            raise HandlerError(f"'{name}' of {event} cannot be written")
        event.fields[name] = value
    elif name == "amount":
        event.amount = as_number(value)
    elif name == "target":
        event.target = None if value is None else space.actor_or_point(state, value)
    else:
        event.fields[name] = as_number(value)


def write_field(frame: Frame, subject: object, name: str, value: object, adding: bool, source: ActorState) -> None:
    state = frame.state
    if isinstance(subject, ActorState):
        stat = state.library.stats.get(name)
        if stat is not None:
            (stats.add_to_base if adding else stats.set_base)(state, subject, stat.slot, as_number(value))
            return
        pool = state.library.pools.get(name)
        if pool is not None:
            write_pool(state, subject, subject.pools[pool.slot], value, adding, source)
            return
    if adding:
        value = add_values(read_field(state, subject, name), value)
    if isinstance(subject, Event):
        write_event(state, subject, name, value)
    elif isinstance(subject, SenderState) and name in subject.definition.var_slots:
        write_var(state, subject, subject.definition.var_slots[name], value)
    else:
        built_in = _property(subject, name)
        if built_in is None:
            raise _missing(subject, name)
        if built_in.write is None:
            raise HandlerError(f"'{name}' of {show(subject)} cannot be written")
        built_in.write(frame, subject, value, source)


def write_pool(
    state: WorldState, actor: ActorState, held: PoolState, value: object, adding: bool, source: ActorState
) -> None:
    number = value if isinstance(value, float) else as_number(value)
    if adding:
        number += held.value if held.stamp == actor.epoch else pools.pool_value(state, actor, held)
        if number > held.high and state.spill is not None:
            state.spill(actor, held.pool.name, number - held.high)
    pools.set_pool(state, actor, held, number, source)


def write_var(state: WorldState, sender: SenderState, slot: int, value: object) -> None:
    sender.vars[slot] = value
    if state.feed is not None:
        state.feed.note(sender)
    if isinstance(sender, BuffState) and slot == sender.effect.shield_slot and membership.is_shield_spent(sender):
        touch(state, sender.owner)
    elif sender.definition.vars_impact.is_felt or state.feed is not None:
        alter(state, sender.owner, sender.definition.vars_impact)


def add_values(old: object, more: object) -> object:
    if isinstance(old, float) and isinstance(more, float):
        return defined(old + more)
    total = plus(old, more)
    return defined(total) if isinstance(total, float) else total


class FieldRead(Node):
    def __init__(self, subject: Node, name: str, result: str) -> None:
        super().__init__(result)
        self.subject = subject
        self.name = name

    def value(self, frame: Frame) -> object:
        return read_field(frame.state, self.subject.value(frame), self.name)


class ActorNumber(NumberNode):
    def __init__(self, subject: Node, name: str, slot: int) -> None:
        super().__init__()
        self.subject = subject
        self.name = name
        self.slot = slot

    def actor(self, frame: Frame) -> ActorState:
        subject = self.subject.value(frame)
        if isinstance(subject, ActorState):
            return subject
        raise _missing(subject, self.name)


class StatRead(ActorNumber):
    def number(self, frame: Frame) -> float:
        return stats.stat_value(frame.state, self.actor(frame), self.slot)


class PoolRead(ActorNumber):
    def number(self, frame: Frame) -> float:
        actor = self.actor(frame)
        return pools.pool_value(frame.state, actor, actor.pools[self.slot])


def event_of(frame: Frame) -> Event:
    event = frame.event
    assert event is not None
    return event


class EventRead(Node):
    def __init__(self, name: str, result: str) -> None:
        super().__init__(result)
        self.name = name

    def value(self, frame: Frame) -> object:
        return read_event(event_of(frame), self.name)


class EventAmount(NumberNode):
    def number(self, frame: Frame) -> float:
        return event_of(frame).amount


class Followed(Node):
    """An actor or sender that a live formula reads something of."""

    def __init__(self, inner: Node) -> None:
        super().__init__(inner.result, inner.item)
        self.inner = inner

    def value(self, frame: Frame) -> object:
        value = self.inner.value(frame)
        if isinstance(value, ActorState):
            follow(frame.actor, value)
        elif isinstance(value, SenderState):
            follow(frame.actor, value.owner)
        return value
