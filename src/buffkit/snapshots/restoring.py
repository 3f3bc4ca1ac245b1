"""Plain data to a world. Nothing here raises an event; `adapting` then fits a world to content that has changed."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, Protocol, TypeVar

from buffkit import limits
from buffkit.definitions.items import with_item
from buffkit.definitions.senders import AbilityDef, EffectDef, Item
from buffkit.errors import brief
from buffkit.geometry import Shape
from buffkit.snapshots import indexing, layout
from buffkit.snapshots.generated import ALWAYS, LAYOUTS, PARTS, UNLESS_EMPTY, reset
from buffkit.snapshots.renames import Names
from buffkit.snapshots.stored import Stored
from buffkit.state import countdowns, records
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
)
from buffkit.state.schedule import Timer, order_of
from buffkit.state.sender_kinds import blank_sender
from buffkit.state.work import ChainLink, Countdown, Delay, Event
from buffkit.state.world import UNSET, WorldState
from buffkit.tags import expand

R = TypeVar("R")


class Records(Protocol):
    """By their keys in a save."""

    actors: dict[int, ActorState]
    senders: dict[int, SenderState]


class Restorer:
    """Use it in three steps: `begin`, then give `hosted` their scripts and `meta`, then `finish`.

    With `reused`, those records are filled anew, so that the host's handles to them stay good.
    A sender or event whose definition is gone is `None` wherever it is referred to.
    """

    is_whole_world = True

    def __init__(self, state: WorldState, save: Stored, names: Names, reused: Records | None = None) -> None:
        self.state = state
        self.save = save
        self.names = names
        self.reused = reused
        self.actors: dict[int, ActorState] = {}
        self.senders: dict[int, SenderState | None] = {}
        self.events: dict[int, Event | None] = {}
        self.recharges: dict[SenderState | None, Recharge] = {}
        self.hosted: list[tuple[ActorState | SenderState, Stored]] = []
        # What the save knew nothing of, or lost: for `adapting`.
        self.new_vars: list[tuple[SenderState, int]] = []
        self.new_pools: list[tuple[ActorState, records.PoolState]] = []
        self.orphans: list[SenderState] = []
        self.readers: dict[str, Callable[[Stored], Any]] = {
            "number": Stored.number,
            "whole": Stored.whole,
            "moment": Stored.whole,
            "age": Stored.whole,
            "flag": Stored.flag,
            "text": Stored.text,
            "actor": self.actor,
            "sender": self.sender,
            "value": self.value,
            "tags": lambda saved: expand([tag.text() for tag in saved.items()]),
            "numbers": lambda saved: [number.number() for number in saved.items()],
            "wholes": lambda saved: {id.whole() for id in saved.items()},
            "named_values": lambda saved: {str(entry.key): self.value(entry) for entry in saved.entries()},
            "deadlines": self.deadlines,
            "streams": self.streams,
            "members": lambda saved: {member.id: member for member in map(self.actor, saved.items())},
            "doses": lambda saved: [self.fill(Dose(), dose) for dose in saved.items()] or None,
            "shape": lambda saved: Shape() if saved.value is None else self.fill(Shape(), saved),
            "blow": lambda saved: None if saved.value is None else self.fill(Blow(self.state.environment), saved),
            **{part.__name__: partial(self.part, part) for part in PARTS},
        }
        # These need the record too.
        self.readers_of_records: dict[str, Callable[[Any, Stored], object]] = {
            "vars": self.vars,
            "script": self.script,
            "stats": self.stats,
            "pools": self.pools,
            "abilities": self.abilities,
            "innates": self.innates,
            "recharges": self.recharges_of,
        }

    def begin(self) -> None:
        state = self.state
        actors = _by_key(self.save.field("actors"))
        senders = _by_key(self.save.field("senders"))
        events = dict(enumerate(self.save.field("events").items()))
        self.actors = self.bare_actors(actors)
        self.senders = {key: self.bare_sender(key, saved) for key, saved in senders.items()}
        self.events = {key: self.bare_event(saved) for key, saved in events.items()}

        self.fill_world()
        for key, saved in senders.items():
            if (sender := self.senders[key]) is not None:
                self.fill_sender(sender, saved)
        for key, saved in events.items():
            if (event := self.events[key]) is not None:
                self.fill(event, saved)
                event.fields = {**state.library.events.defaults(event.type.name), **event.fields}
        for id, saved in actors.items():
            self.fill_actor(self.actors[id], saved)
        auras = {self.senders[key] for key, saved in senders.items() if saved.field("aura").value}
        for sender in self.living():
            indexing.index_sender(state, sender, sender in auras)

    def bare_actors(self, saved: dict[int, Stored]) -> dict[int, ActorState]:
        made = {id: self.bare_actor(id, actor) for id, actor in saved.items()}
        self.state.set_environment(Stored(0, "actors").one_of(made, "actor"))
        return made

    def fill_world(self) -> None:
        self.fill(self.state, self.save.field("world"))

    def living(self) -> list[SenderState]:
        """Of the senders that have been read, oldest first."""
        found = [sender for sender in self.senders.values() if sender is not None and not sender.ended]
        return sorted([sender for sender in found if sender.definition.kind != "scenario"], key=records.age)

    def finish(self) -> None:
        for saved in self.save.field("timers").items():
            if saved.field("kind").value == layout.COUNTDOWN:
                self.countdown(saved)
                continue
            kind = saved.field("kind").one_of(layout.TIMER_KINDS, "kind of timer")
            timer = Timer(0, order_of(kind, self.readers["age"](saved.field("age"))), self.timed_thing(saved))
            self.fill(timer, saved)
            if timer.time < self.state.time:
                raise saved.field("time").error("a timer cannot be due before the world's time")
            if timer.subject is not None:
                indexing.index_timer(self.state, timer)

    def countdown(self, saved: Stored) -> None:
        countdown = self.fill(Countdown(), saved)
        saved.field("purpose").one_of(dict.fromkeys(countdowns.PURPOSES), "kind of countdown")
        self.actor(saved.field("holder"))
        found = [self.names.find("event", name.text(), "a countdown") for name in saved.field("events").items()]
        names = countdown.events = [event.name for event in found if event is not None]
        if countdown.purpose == countdowns.DELAY:
            countdown.delay = self.delay(saved.field("delay"))
        countdowns.index(self.state, countdown)
        has_lost = countdown.sender is None and saved.field("sender").value is not None
        if not names or has_lost or (countdown.purpose == countdowns.DELAY and countdown.delay is None):
            countdowns.drop(self.state, countdown)
        else:
            indexing.follow_events(self.state, countdown)

    def timed_thing(self, timer: Stored) -> object:
        if timer.field("delay").value is not None:
            return self.delay(timer.field("delay"))
        if timer.field("recharge").value is not None:
            return self.recharges.get(self.sender(timer.field("recharge")))
        return self.value(timer.field("of"))

    def actor(self, saved: Stored) -> ActorState:
        return saved.one_of(self.actors, "actor")

    def sender(self, saved: Stored) -> SenderState | None:
        return saved.one_of(self.senders, "sender")

    def value(self, saved: Stored, depth: int = 0) -> object:
        value = saved.value
        if value is None or isinstance(value, (bool, str)):
            return value
        if isinstance(value, list) and depth <= limits.LIST_DEPTH:
            return [self.value(item, depth + 1) for item in saved.items()]
        if not isinstance(value, dict):
            return saved.number()
        match list(value):
            case ["number"]:
                return saved.field("number").number()
            case ["actor"]:
                return self.actor(saved.field("actor"))
            case ["sender"]:
                return self.sender(saved.field("sender"))
            case ["event"]:
                return saved.field("event").one_of(self.events, "event")
            case ["effect"]:
                return self.names.find("effect", saved.field("effect").text(), None)
            case ["unset"]:
                return UNSET
        raise saved.wrong("a value")

    def part(self, kind: type, saved: Stored) -> object:
        return None if saved.value is None else self.fill(kind(), _parts(1)(saved)[0])

    def fill(self, record: R, saved: Stored) -> R:
        data = saved.value
        if not isinstance(data, dict):
            raise saved.wrong("a map")
        for attribute, name, type, default in LAYOUTS[record.__class__]:
            if name not in data and default is not ALWAYS and default is not UNLESS_EMPTY:
                value = default
            elif (read := self.readers.get(type)) is not None:
                value = read(saved.field(name))
            else:
                value = self.readers_of_records[type](record, saved.field(name))
            setattr(record, attribute, value)
        return record

    def bare_actor(self, id: int, saved: Stored) -> ActorState:
        name = saved.field("definition").optional(Stored.text)
        # One that has left the world needs nothing of its definition.
        user = None if saved.field("left").value else _actor_called(saved)
        definition = None if name is None else self.names.find("actor", name, user)
        actor = self.state.make_actor(id, "", definition or self.state.library.blank_actor)
        if self.reused is None or id not in self.reused.actors:
            return actor
        old = self.reused.actors[id]
        reset(old)
        old.start_over(actor)
        return old

    def bare_sender(self, key: int, saved: Stored) -> SenderState | None:
        saved.field("kind").one_of(layout.SENDER_SECTIONS, "kind of sender")
        kind, name = saved.field("kind").text(), saved.field("name").text()
        is_living = not saved.field("ended").value
        owner = saved.field("owner").whole()
        whose = _actor_called(self.save.field("actors").field(str(owner))) if owner else "environment (actor 0)"
        definition = self.names.find(kind, name, whose if is_living else f"a reference to an ended one of {whose}")
        if definition is not None and definition.instant and is_living:
            self.names.lose(f"a lasting {kind} {brief(name)} (it is instant now)", whose)
            definition = None
        if definition is None:
            return None
        if saved.field("item").value is not None and isinstance(definition, EffectDef):
            definition = with_item(definition, self.item(saved.field("item"), whose if is_living else None))
        if self.reused is None or key not in self.reused.senders:
            return blank_sender(definition, self.state.environment)
        old = self.reused.senders[key]
        reset(old)
        old.redefine(definition)
        return old

    def item(self, saved: Stored, user: str | None) -> Item:
        modify = {}
        for entry in saved.field("modify").entries():
            if stat := self.names.find("stat", str(entry.key), user and f"an item of {user}"):
                modify[stat] = {str(amount.key): amount.number() for amount in entry.entries()}
                if not all(map(math.isfinite, modify[stat].values())):
                    raise entry.wrong("finite numbers")
        tags = [tag.text() for tag in saved.field("tags").items()]
        return Item(saved.field("title").optional(Stored.text) or "", deepcopy(saved.field("meta").value), tags, modify)

    def bare_event(self, saved: Stored) -> Event | None:
        type = self.names.find("event", saved.field("name").text(), "a pending delay or a var")
        return None if type is None else Event(type, self.state.environment)

    def fill_sender(self, sender: SenderState, saved: Stored) -> None:
        self.fill(sender, saved)
        sender.cooldowns = sender.cooldowns or None
        if sender.parent is None and saved.field("parent").value is not None:
            self.orphans.append(sender)
        if sender.definition.script is not None and not sender.ended:
            self.hosted.append((sender, saved.field("host")))

    def vars(self, sender: SenderState, saved: Stored) -> list[object]:
        definition = sender.definition
        given = {entry.key: self.value(entry) for entry in saved.entries()}
        self.new_vars += [(sender, slot) for name, slot in definition.var_slots.items() if name not in given]
        return [given.get(name) for name in definition.var_names] or records.NO_VARS

    def script(self, sender: SenderState, saved: Stored) -> None:
        """None yet: the caller gives each of `hosted` its script."""

    def fill_actor(self, actor: ActorState, saved: Stored) -> None:
        if actor.id != 0 and not saved.field("left").value:
            self.admit(actor)
        if saved.field("host").value is not None:
            self.hosted.append((actor, saved.field("host")))
        self.fill(actor, saved)
        indexing.index_actor(self.state, actor)

    def admit(self, actor: ActorState) -> None:
        self.state.actors[actor.id] = actor

    def deadlines(self, saved: Stored) -> dict[str, int]:
        return {str(entry.key): self.readers["moment"](entry) for entry in saved.entries()}

    def streams(self, saved: Stored) -> dict[str, int]:
        streams = {}
        for stream in saved.entries():
            kind, _, name = str(stream.key).partition(":")
            streams[f"{kind}:{self.names.renamed(kind, name)}"] = stream.whole()
        return streams

    def abilities(self, actor: ActorState, saved: Stored) -> dict[AbilityDef, int]:
        levels = {}
        for name, level in map(_parts(2), saved.items()):
            if ability := self.names.find("ability", name.text(), _user_of(saved)):
                levels[ability] = level.whole()
        return levels

    def innates(self, actor: ActorState, saved: Stored) -> list[Innate]:
        innates = []
        for name, level, buff in map(_parts(3), saved.items()):
            if effect := self.names.find("effect", name.text(), _user_of(saved)):
                held = buff.optional(self.sender)
                innates.append(Innate(effect, level.whole(), held if isinstance(held, BuffState) else None))
        return innates

    def recharges_of(self, actor: ActorState, saved: Stored) -> dict[AbilityDef, Recharge]:
        recharges: dict[AbilityDef, Recharge] = {}
        for entry in saved.items():
            cast = self.sender(entry.field("cast"))
            if isinstance(cast, CastState) and cast.ability not in recharges:
                recharges[cast.ability] = self.recharges[cast] = self.fill(Recharge(cast), entry)
        return recharges

    def stats(self, actor: ActorState, saved: Stored) -> list[StatState]:
        """A stat or pool that is gone is missed only if the actor had something of its own in it."""
        for entry in saved.entries():
            is_own = not entry.field("is_inherited").value or entry.field("bonus").value
            if stat := self.names.find("stat", str(entry.key), _user_of(saved) if is_own else None):
                self.fill(actor.stats[stat.slot], entry)
        return actor.stats

    def pools(self, actor: ActorState, saved: Stored) -> list[PoolState]:
        unfilled = set(actor.pools)
        for entry in saved.entries():
            is_full_or_empty = entry.field("stored").value in (None, entry.field("stored_high").value)
            if pool := self.names.find("pool", str(entry.key), None if is_full_or_empty else _user_of(saved)):
                unfilled.discard(self.fill(actor.pools[pool.slot], entry))
        in_order = (actor.pools[pool.slot] for pool in self.state.library.pool_order)
        self.new_pools += [(actor, held) for held in in_order if held in unfilled]
        return actor.pools

    def delay(self, saved: Stored) -> Delay | None:
        sender = self.sender(saved.field("sender"))
        later = None if sender is None else self.names.later(sender.definition, saved.field("after"))
        event = self.value(saved.field("event"))
        if sender is None or later is None or (saved.field("event").value and not isinstance(event, Event)):
            return None
        locals: list[object] = [UNSET] * later.locals
        for local in saved.field("locals").entries():
            if local.key in later.names:
                locals[later.names[str(local.key)]] = self.value(local)
        cause = None
        for key, name in map(_parts(2), saved.field("causes").items()):
            buff = self.sender(key)
            if buff is not None and (handler := indexing.handler_named(buff, name.text())):
                cause = ChainLink(buff, handler, cause, 0)
        linked = saved.field("linked").flag()
        return self.fill(
            Delay(later, sender, event if isinstance(event, Event) else None, locals, cause, linked), saved
        )


def _by_key(section: Stored) -> dict[int, Stored]:
    if section.value is None:
        raise section.wrong("a map")
    entries = {}
    for entry in section.entries():
        if not str(entry.key).removeprefix("-").isdecimal() or len(str(entry.key)) > 20:
            raise entry.error("this key is not a whole number")
        entries[int(entry.key)] = entry
    return dict(sorted(entries.items()))


def _parts(count: int) -> Callable[[Stored], list[Stored]]:
    def split(saved: Stored) -> list[Stored]:
        if len(saved.items()) != count:
            raise saved.wrong(f"a list of {count}")
        return saved.items()

    return split


def _actor_called(saved: Stored) -> str:
    return f"{saved.field('name').value} (actor {saved.key})"


def _user_of(part: Stored) -> str | None:
    """The actor that this is a part of, unless it has left the world and so needs nothing."""
    assert part.parent is not None
    return None if part.parent.field("left").value else _actor_called(part.parent)
