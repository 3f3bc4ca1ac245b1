"""A world to plain data. Equal worlds give equal data, whatever has been asked of them or listened to."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from buffkit.definitions.senders import EffectDef
from buffkit.rules.senders import living_senders
from buffkit.snapshots.generated import ALWAYS, LAYOUTS, PARTS, UNLESS_EMPTY
from buffkit.snapshots.layout import COUNTDOWN
from buffkit.snapshots.stored import Json, write_number, write_whole
from buffkit.state import countdowns
from buffkit.state.records import (
    ActorState,
    BuffState,
    Innate,
    Recharge,
    SenderState,
)
from buffkit.state.schedule import KIND_NAMES, Timer
from buffkit.state.ties import aura_source
from buffkit.state.work import Countdown, Delay, Event
from buffkit.state.world import UNSET, WorldState
from buffkit.tags import written

# Gives the host's part of a sender or an actor (its script, its `meta`) as data, or `None`.
HostPart = Callable[["Saver", Any], object]
# For each field: its attribute, its name in a save, its type, and the default that is left out.
Layout = tuple[tuple[str, str, str, object], ...]


class Saver:
    """Saves what is in the world, and whatever has left it but is still referred to.

    A sender's key is its id. One that never had an id, such as a merge's newcomer, gets a negative key.
    """

    def __init__(self, state: WorldState, host_part: HostPart) -> None:
        self.state = state
        self.host_part = host_part
        self.layouts = LAYOUTS
        self.actors: dict[int, ActorState] = {}
        self.senders: dict[int, SenderState] = {}
        self.keys: dict[SenderState | Event, int] = {}
        self.unsaved: list[ActorState | SenderState | Event] = []
        self.events: list[Json] = []
        self.writers: dict[str, Callable[[Any], object]] = {
            "number": write_number,
            "whole": write_whole,
            "moment": write_whole,
            "age": write_whole,
            "flag": bool,
            "text": str,
            "actor": self.actor_key,
            "sender": self.sender_key,
            "value": self.value,
            "tags": written,
            "numbers": list,
            "wholes": sorted,
            "named_values": self.values,
            "deadlines": self.deadlines,
            "streams": lambda streams: {name: hex(position) for name, position in streams.items()},
            "members": lambda members: sorted(map(self.actor_key, members.values())),
            "abilities": lambda levels: [[ability.name, level] for ability, level in levels.items()],
            "innates": lambda innates: list(map(self.innate, innates)),
            "recharges": lambda recharges: list(map(self.recharge, recharges.values())),
            "stats": lambda stats: {held.stat.name: self.fields(held) for held in stats if held.has_base or held.bonus},
            "pools": lambda pools: {held.pool.name: self.fields(held) for held in pools},
            "doses": lambda doses: list(map(self.fields, doses)),
            "shape": self.fields,
            # Never empty, or it would be left out.
            **{part.__name__: lambda record: [self.fields(record)] for part in PARTS},
        }
        # These need the record too, so they are given that in place of the value.
        self.writers_of_records: dict[str, Callable[[Any], object]] = {
            "vars": lambda sender: self.values(dict(zip(sender.definition.var_names, sender.vars, strict=True))),
            "script": lambda sender: self.host_part(self, sender) if self.is_living(sender) else None,
            "blow": lambda actor: actor.health.stored <= 0.0 and self.fields(actor.blow),
        }

    def save(self, extra: list[object] | None = None) -> Json:
        """The sections of a save. `extra` are further values to bring along, such as a scenario's locals."""
        state = self.state
        for actor in [state.environment, *state.actors.values()]:
            self.actor_key(actor)
        for sender in living_senders(state):
            self.sender_key(sender)
        world = self.fields(state)
        timers = [self.timer(timer) for timer in sorted(state.schedule.pending())]
        timers += map(self.countdown, countdowns.running(state))
        more = [{"unset": True} if value is UNSET else self.value(value) for value in extra or ()]
        return {"world": world, **self.records(), "timers": timers, **({} if extra is None else {"extra": more})}

    def records(self) -> Json:
        """All that has been given a key, and all that those refer to."""
        data: Json = {"actors": {}, "senders": {}, "events": self.events}
        # The list grows as it is gone through.
        for record in self.unsaved:
            if isinstance(record, ActorState):
                data["actors"][str(self.actor_key(record))] = self.actor(record)
            elif isinstance(record, SenderState):
                data["senders"][str(self.keys[record])] = self.sender(record)
            else:
                self.events[self.keys[record]] = self.event(record)
        return data

    def dormancy_of_the_dead(self) -> Json:
        """How the buffs of the dead were when last looked at. That is only known if someone has been listening."""
        dead = [actor for actor in self.state.actors.values() if actor.dead and self.state.tracks_dormancy]
        return {str(buff.id): buff.was_active for actor in dead for buff in actor.buffs if buff.effect.may_sleep}

    def actor_key(self, actor: ActorState) -> int:
        if actor.id not in self.actors:
            self.actors[actor.id] = actor
            self.unsaved.append(actor)
        return actor.id

    def age_key(self, age: int) -> int:
        return age

    def is_living(self, sender: SenderState) -> bool:
        return not sender.ended

    def sender_key(self, sender: SenderState) -> int:
        if sender not in self.keys:
            self.keys[sender] = self.age_key(sender.id) or -len(self.keys) - 1
            self.senders[self.keys[sender]] = sender
            self.unsaved.append(sender)
        return self.keys[sender]

    def value(self, value: object) -> object:
        if isinstance(value, float):
            return value if math.isfinite(value) else {"number": str(value)}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, ActorState):
            return {"actor": self.actor_key(value)}
        if isinstance(value, SenderState):
            return {"sender": self.sender_key(value)}
        if isinstance(value, EffectDef):
            return {"effect": value.name}
        if not isinstance(value, Event):
            return value
        if value not in self.keys:
            self.keys[value] = len(self.events)
            self.events.append({})
            self.unsaved.append(value)
        return {"event": self.keys[value]}

    def values(self, named: dict[str, object]) -> Json:
        return {name: self.value(named[name]) for name in sorted(named) if named[name] is not UNSET}

    def fields(self, record: object, layout: Layout | None = None) -> Json:
        """Its saved fields, but for those that have their default."""
        data = {}
        for attribute, name, type, default in layout or self.layouts[record.__class__]:
            value = getattr(record, attribute)
            if default is not UNLESS_EMPTY:
                if default is ALWAYS or value != default:
                    data[name] = self.writers[type](value)
            elif value:
                write = self.writers.get(type)
                if part := self.writers_of_records[type](record) if write is None else write(value):
                    data[name] = part
        return data

    def deadlines(self, times: dict[str, int]) -> Json:
        write = self.writers["moment"]
        return {name: write(time) for name, time in times.items() if time > self.state.time}

    def actor(self, actor: ActorState) -> Json:
        listed = actor.definition.listed()
        heading = {
            "definition": listed and listed.name,
            "host": self.host_part(self, actor),
            "left": actor.id != 0 and actor.id not in self.state.actors,
        }
        return self.fields(actor) | {name: part for name, part in heading.items() if part}

    def recharge(self, recharge: Recharge) -> Json:
        return {"cast": self.sender_key(recharge.cast), **self.fields(recharge)}

    def innate(self, innate: Innate) -> list[object]:
        buff = innate.buff
        return [innate.effect.name, innate.level, self.sender_key(buff) if buff and self.is_living(buff) else None]

    def heading(self, sender: SenderState) -> Json:
        heading: Json = {"kind": sender.definition.kind, "name": sender.definition.name}
        if isinstance(sender, BuffState) and (item := sender.effect.item) is not None:
            own = {
                "title": item.title or None,
                "meta": deepcopy(item.meta),
                "tags": item.tags.copy() or None,
                "modify": item.modify_by_name() or None,
            }
            heading["item"] = {name: part for name, part in own.items() if part is not None}
        return heading

    def sender(self, sender: SenderState) -> Json:
        data = self.heading(sender) | self.fields(sender)
        return data | {"aura": True} if isinstance(sender, BuffState) and aura_source(sender) is not None else data

    def event(self, event: Event) -> Json:
        return {"name": event.type.name, **self.fields(event)}

    def timer(self, timer: Timer) -> Json:
        data = {"kind": KIND_NAMES[timer.kind()], "age": self.age_key(timer.age()), **self.fields(timer)}
        subject = timer.subject
        if isinstance(subject, Delay):
            return data | {"delay": self.delay(subject)}
        if isinstance(subject, Recharge):
            return data | {"recharge": self.sender_key(subject.cast)}
        return data | {"of": self.value(subject)}

    def countdown(self, countdown: Countdown) -> Json:
        delay = {} if countdown.delay is None else {"delay": self.delay(countdown.delay)}
        return {"kind": COUNTDOWN, **self.fields(countdown), **delay}

    def delay(self, delay: Delay) -> Json:
        later = delay.later
        causes = []
        cause = delay.cause
        while cause is not None:
            if cause.sender is not None and cause.handler is not None and self.is_living(cause.sender):
                causes.append([self.sender_key(cause.sender), cause.handler.key])
            cause = cause.parent
        return {
            "sender": self.sender_key(delay.sender),
            "after": {"handler": later.key, "index": later.index, "of": later.siblings, "code": later.code},
            "event": self.value(delay.event),
            "locals": self.values({name: delay.locals[slot] for name, slot in later.names.items()}),
            "linked": delay.linked,
            "causes": causes[::-1],
            **self.fields(delay),
        }
