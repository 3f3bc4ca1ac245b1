"""Keeps records like the server's in step with a picture, so that the same handles and formulas can read them.

No rule ever runs on them. Each live value is stamped as fresh, and so is read as the server sent it.
"""

from __future__ import annotations

from typing import Any
from weakref import WeakValueDictionary

from buffkit.bridge.bridge import Bridge
from buffkit.clock import to_units
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.senders import AbilityDef
from buffkit.geometry import Shape
from buffkit.handles.actor import Actor
from buffkit.net.picture import News, Picture
from buffkit.net.wire import Json
from buffkit.rules import pools, space, timing
from buffkit.state.records import (
    ActorState,
    AreaState,
    BuffState,
    CastState,
    ProjectileState,
    Recharge,
    SenderState,
    Timed,
)
from buffkit.state.sender_kinds import blank_sender
from buffkit.tags import expand

_NO_HOLDINGS: Json = {"stats": {}, "pools": {}, "buffs": {}}
# The fields that a prediction alters.
PREDICTED = frozenset({"pools", "cooldowns", "locks", "cast"})


def _units(seconds: float) -> int:
    return int(to_units(seconds))


def _set_timer(thing: Timed, timer: Json) -> None:
    thing.expires = to_units(timer["left"])
    thing.elapsed = 0.0
    thing.origin = _units(timer["since"])
    thing.rate = timer["rate"]


class Mirror:
    def __init__(self, bridge: Bridge, picture: Picture) -> None:
        self.bridge = bridge
        self.state = bridge.state
        self.picture = picture
        self.senders: dict[int, SenderState] = {}
        # An actor that comes back into sight is the same one, for as long as anything refers to it.
        self._absent: WeakValueDictionary[int, Actor] = WeakValueDictionary()
        self._unresolved: list[tuple[SenderState, list[Any]]] = []
        self._defaults = [pools.pool_value(self.state, self.state.environment, p) for p in self.state.environment.pools]

    def actor(self, id: int) -> ActorState:
        found = self.present(id)
        if found is not None:
            return found
        handle = self._absent.get(id)
        if handle is None:
            record = self.state.make_actor(id, "", self.state.library.blank_actor)
            record.dead = record.gone = True
            handle = self._absent[id] = self.bridge.actor(record)
        return handle._record

    def present(self, id: int) -> ActorState | None:
        return self.state.environment if id == 0 else self.state.actors.get(id)

    def holdings(self, id: int, name: str) -> dict[Any, Any]:
        tables = self.picture.tables
        return {**tables["actors"].get(id, _NO_HOLDINGS)[name], **tables["own"].get(id, _NO_HOLDINGS)[name]}

    def follow(self, news: News) -> tuple[list[ActorState], set[int]]:
        """Returns the actors that the news is about, and the ids of those whose buffs are now other ones."""
        state = self.state
        state.time = _units(self.picture.time)
        revised = {id: set(fields) for id, fields in news.revised["actors"].items()}
        for id, fields in news.revised["own"].items():
            revised.setdefault(id, set()).update(fields)
        actors = [self.actor(id) for id in sorted(revised)]
        self._seat(actors)
        restacked = set()
        for actor in actors:
            before = [(buff.id, buff.stacks) for buff in actor.buffs]
            self.load(actor, revised[actor.id])
            if before != [(buff.id, buff.stacks) for buff in actor.buffs]:
                restacked.add(actor.id)
        self._place(news, "projectiles", state.projectiles)
        self._place(news, "areas", state.areas)
        # Things are put in place here without the rules, which would have kept it right.
        state.grid = None
        self.resolve_vars()
        return actors, restacked

    def _seat(self, actors: list[ActorState]) -> None:
        state = self.state
        in_order = True
        for actor in actors:
            if actor.id == 0:
                continue
            if actor.id not in self.picture.tables["actors"]:
                state.actors.pop(actor.id, None)
                self._absent[actor.id] = self.bridge.actor(actor)
            elif actor.id not in state.actors:
                in_order = in_order and actor.id > next(reversed(state.actors), 0)
                state.actors[actor.id] = actor
        if not in_order:
            state.is_in_spawn_order = False

    def name_departed(self, news: News) -> list[ActorState]:
        """Keep the result while the news is read: those that nothing else refers to are otherwise forgotten."""
        departed = {self.actor(id): identity for id, identity in news.rest["departed"].items()}
        for actor, identity in departed.items():
            if self.present(actor.id) is None:
                self._identify(actor, identity)
        return list(departed)

    def _identify(self, actor: ActorState, record: Json) -> None:
        actor.name = record["name"]
        actor.team = record["team"]
        actor.definition = ActorDef("")
        actor.definition.title = record["title"] or ""
        if record["meta"]:
            actor.definition.meta = record["meta"][0]
        elif record["definition"] is not None:
            actor.definition.meta = record["definition"].meta

    def load(self, actor: ActorState, fields: set[str] | frozenset[str]) -> None:
        record = self.picture.tables["actors"].get(actor.id)
        if record is None:
            # It is out of sight or out of the world, and the client is not told which.
            actor.dead = actor.gone = actor.id != 0
            self._load_buffs(actor, {})
            self._load_cast(actor, None)
            return
        actor.x, actor.y = record["position"]
        actor.gone = False
        actor.dead = record["dead"]
        actor.radius = record["radius"]
        actor.abilities = record["abilities"]
        actor.summoner = None if record["summoner"] is None else self.actor(record["summoner"])
        if not fields.isdisjoint(("name", "title", "definition", "meta", "team")):
            self._identify(actor, record)
        if "tags" in fields:
            actor.tags = expand(record["tags"])
        if "stats" in fields:
            self._load_stats(actor)
        if "pools" in fields:
            self._load_pools(actor)
        if "buffs" in fields:
            self._load_buffs(actor, self.holdings(actor.id, "buffs"))
        if "cooldowns" in fields:
            actor.recharges = {key: self._recharge(actor, key, held) for key, held in record["cooldowns"].items()}
        if "locks" in fields:
            actor.locks = {group: _units(until) for group, until in record["locks"].items()}
        if "cast" in fields:
            self._load_cast(actor, record["cast"])
        if actor.id == 0:
            self.state.acting = None if record["acting"] is None else self.actor(record["acting"])

    def _load_stats(self, actor: ActorState) -> None:
        """One that is hidden goes by its formula, which is the best guess that a prediction has."""
        sent = self.holdings(actor.id, "stats")
        for held in actor.stats:
            numbers = sent.get(held.stat)
            held.has_base = numbers is not None
            held.stamp = -1 if numbers is None else actor.epoch
            if numbers is not None:
                held.value, held.base = numbers["value"], numbers["base"]

    def _load_pools(self, actor: ActorState) -> None:
        """One that is hidden is guessed to be as it starts."""
        sent = self.holdings(actor.id, "pools")
        for held, default in zip(actor.pools, self._defaults, strict=True):
            numbers = sent.get(held.pool) or {"value": default, "max": default, "min": min(0.0, default)}
            held.value = held.stored = numbers["value"]
            held.high = held.stored_high = numbers["max"]
            held.low = numbers["min"]
            held.stamp = actor.epoch

    def _load_buffs(self, actor: ActorState, sent: dict[int, Json]) -> None:
        for buff in actor.buffs:
            if buff.id not in sent or sent[buff.id]["effect"] is not buff.effect:
                self.end(buff)
        kept = {buff.id: buff for buff in actor.buffs if not buff.ended}
        actor.buffs = []
        actor.buff_index = None
        for id, record in sorted(sent.items()):
            buff = kept.get(id) or BuffState(record["effect"], actor, actor, 1, 1.0)
            self._enliven(buff, id, record)
            buff.stacks = record["stacks"]
            buff.duration = record["duration"]
            buff.active = not record["dormant"]
            buff.stamp = actor.epoch
            _set_timer(buff, record["timer"])
            actor.buffs.append(buff)

    def _recharge(self, actor: ActorState, ability: AbilityDef, record: Json) -> Recharge:
        recharge = Recharge(CastState(ability, actor, 1, actor))
        recharge.spent = record["spent"]
        _set_timer(recharge, record["timer"])
        return recharge

    def _load_cast(self, actor: ActorState, record: Json | None) -> None:
        cast = actor.cast
        if cast is not None and (record is None or (record["id"], record["ability"]) != (cast.id, cast.ability)):
            self.end(cast)
            cast = None
        if record is not None:
            cast = cast or CastState(record["ability"], actor, 1, actor)
            self._enliven(cast, record["id"], {**record, "caster": actor.id})
            _set_timer(cast, {"left": record["duration"], "since": record["since"], "rate": 1.0})
            cast.target = self._aim(record["target"])
            cast.channelling = record["channelling"]
        actor.cast = cast

    def _place(self, news: News, name: str, living: dict[int, Any]) -> None:
        in_order = True
        for id in sorted(news.revised[name]):
            record = self.picture.tables[name].get(id)
            if id in living and (record is None or record["name"] is not living[id].definition):
                self.end(living.pop(id))
            if record is None:
                continue
            if id not in living:
                in_order = in_order and id > next(reversed(living), 0)
                living[id] = blank_sender(record["name"], self.state.environment)
            self._enliven(living[id], id, record)
            (self._load_projectile if name == "projectiles" else self._load_area)(living[id], record)
        if not in_order:
            for id in sorted(living):
                living[id] = living.pop(id)

    def _load_projectile(self, shot: ProjectileState, record: Json) -> None:
        shot.x, shot.y = record["start"]
        shot.dx, shot.dy = record["direction"]
        shot.origin = _units(record["since"])
        shot.speed, shot.range, shot.radius = record["speed"], record["range"], record["radius"]
        shot.aim = self._aim(record["target"])

    def _load_area(self, area: AreaState, record: Json) -> None:
        length = record["length"]
        area.shape = Shape(record["radius"], record["arc"], length or 0.0, record["width"], length is not None)
        area.shape.dx, area.shape.dy = record["direction"]
        at = record["at"]
        area.anchor = None if isinstance(at, list) else self.actor(at)
        if isinstance(at, list):
            area.x, area.y = at
        area.members = {id: self.actor(id) for id in record["inside"]}
        _set_timer(area, record["timer"])

    def _aim(self, aim: Any) -> object:
        return aim if isinstance(aim, list) else self.actor(aim)

    def _enliven(self, sender: SenderState, id: int, record: Json) -> None:
        sender.id = id
        sender.ended = False
        sender.caster = self.actor(record["caster"])
        sender.level = record["level"]
        self.senders[id] = sender
        self._unresolved.append((sender, record["vars"]))

    def end(self, sender: SenderState) -> None:
        if isinstance(sender, ProjectileState):
            sender.x, sender.y = space.locate(self.state, sender)
            sender.speed = 0.0
        elif isinstance(sender, AreaState):
            sender.members = {}
        sender.ended = True
        timing.stop(self.state, sender)
        self.senders.pop(sender.id, None)

    def resolve_vars(self) -> None:
        """Last of all, as a var may refer to anything else in the message."""
        for sender, values in self._unresolved:
            count = len(sender.definition.var_names)
            sender.vars = [*map(self.value, values[:count]), *[None] * (count - len(values))]
        self._unresolved = []

    def value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "actor" in value:
            return self.actor(value["actor"])
        sender = self.senders.get(value["id"])
        if sender is None:
            sender = blank_sender(value["definition"], self.actor(value["owner"]))
            sender.id, sender.level, sender.caster = value["id"], value["level"], self.actor(value["caster"])
            sender.expires = 0.0
        return sender
