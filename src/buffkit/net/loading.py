"""Filling the engine's records from those of the wire: the reverse of `rendering`.

Each live value is stamped as fresh, and so is read as it was sent.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from buffkit.clock import to_units
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.items import with_item
from buffkit.definitions.senders import AbilityDef, EffectDef, Item, SenderDef
from buffkit.geometry import Shape
from buffkit.net import drift, hands, paths
from buffkit.net.wire import PROVISIONAL, Json, units
from buffkit.rules import busy, flights, pools, space, timing
from buffkit.rules.paths import shape_of
from buffkit.state import countdowns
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
from buffkit.state.world import WorldState
from buffkit.tags import expand

S = TypeVar("S", bound=SenderState)
NO_HOLDINGS: Json = {"stats": {}, "pools": {}, "buffs": {}}


class Shown(NamedTuple):
    """An actor's two records. What its client's inputs start, its `foreseen` buffs too, runs `lead` units ahead."""

    record: Json
    own: Json
    lead: int = 0
    foreseen: Collection[EffectDef] = ()

    def holdings(self, name: str) -> dict[Any, Any]:
        return {**self.record[name], **self.own[name]}


def _set_timer(thing: Timed, timer: Json, lead: int = 0) -> None:
    thing.expires = to_units(timer["left"])
    thing.elapsed = 0.0
    thing.origin = units(timer["since"]) - lead
    thing.rate = timer["rate"]


class Loader:
    """`actor` finds an actor by its id, present or not."""

    def __init__(self, state: WorldState, actor: Callable[[int], ActorState]) -> None:
        self.state = state
        self.actor = actor
        self.senders: dict[int, SenderState] = {}
        self._unresolved: list[tuple[SenderState, list[Any]]] = []

    def identify(self, actor: ActorState, record: Json) -> None:
        actor.name = record["name"]
        actor.team = record["team"]
        actor.definition = ActorDef("")
        actor.definition.title = record["title"] or ""
        actor.definition.walk_speed = record["definition"] and record["definition"].walk_speed
        if record["meta"]:
            actor.definition.meta = record["meta"][0]
        elif record["definition"] is not None:
            actor.definition.meta = record["definition"].meta

    def load_actor(self, actor: ActorState, shown: Shown | None, fields: Collection[str] | None = None) -> None:
        if shown is None:
            # It is out of sight or out of the world, and the client is not told which.
            actor.dead = actor.gone = actor.id != 0
            actor.x, actor.y = space.locate(self.state, actor)
            actor.course = None
            self._load_buffs(actor, Shown(NO_HOLDINGS, NO_HOLDINGS))
            self._load_casts(actor, Shown(NO_HOLDINGS, NO_HOLDINGS))
            actor.hands = None
            return
        record, lead = shown.record, shown.lead
        changed = set(record if fields is None else fields)
        paths.load_course(actor, record, shown.own.get("walk"), lead)
        actor.facing, actor.walks_as = record["facing"], shown.own.get("walks_as")
        actor.gone = False
        actor.dead, actor.player = record["dead"], record["player"]
        actor.radius = record["radius"]
        actor.abilities = record["abilities"]
        actor.summoner = None if record["summoner"] is None else self.actor(record["summoner"])
        if not changed.isdisjoint(("name", "title", "definition", "meta", "team")):
            self.identify(actor, record)
        if "tags" in changed:
            actor.tags = expand(record["tags"])
        if "stats" in changed:
            self.load_stats(actor, shown.holdings("stats"))
        if "pools" in changed:
            self._load_pools(actor, shown.holdings("pools"), lead)
        if "buffs" in changed:
            self._load_buffs(actor, shown)
        if "cooldowns" in changed:
            actor.recharges = {key: _recharge(actor, key, held, lead) for key, held in record["cooldowns"].items()}
        if "locks" in changed or "counted_locks" in changed:
            actor.locks = {group: units(until) - lead for group, until in record["locks"].items()}
            self._load_counted_locks(actor, record["counted_locks"])
        if not changed.isdisjoint(("cast", "side_casts", "modifiers")):
            self._load_casts(actor, shown)
        self._load_unseen_modifiers(actor, shown.own.get("unseen_modifiers"))
        hands.load(actor, record, shown.own.get("queued"), self._aim, lead)
        if actor.id == 0:
            self.state.acting = None if record["acting"] is None else self.actor(record["acting"])

    def _load_counted_locks(self, actor: ActorState, sent: Json) -> None:
        for lock in countdowns.counted_by(actor, countdowns.LOCKOUT):
            countdowns.count_by(self.state, lock, None)
        for group, lock in sent.items():
            countdown = countdowns.of_events(countdowns.LOCKOUT, [lock["event"]], lock["left"], actor)
            countdowns.lock(self.state, actor, group, countdown)

    def load_stats(self, actor: ActorState, sent: dict[Any, Json]) -> None:
        """One that is hidden goes by its formula, which is the best guess that a prediction has."""
        for held in actor.stats:
            numbers = sent.get(held.stat)
            held.has_base = numbers is not None
            held.stamp = -1 if numbers is None else actor.epoch
            if numbers is not None:
                held.value, held.base = numbers["value"], numbers["base"]

    def _load_pools(self, actor: ActorState, sent: dict[Any, Json], lead: int) -> None:
        """One that is hidden is guessed to be as it starts."""
        for held in actor.pools:
            numbers = sent.get(held.pool) or self._starting(held.pool.slot)
            held.value = held.stored = numbers["value"]
            held.high = held.stored_high = numbers["max"]
            held.low = numbers["min"]
            drift.load_flow(held, numbers, lead)
            held.stamp = actor.epoch

    def _starting(self, slot: int) -> Json:
        environment = self.state.environment
        value = pools.pool_value(self.state, environment, environment.pools[slot])
        return {"value": value, "max": value, "min": min(0.0, value)}

    def _carry_over(self, old: Sequence[S], sent: dict[int, SenderDef]) -> dict[int, S]:
        """Those that go on, by their new ids. One that was predicted becomes the next newcomer of its definition."""
        kept = {sender.id: sender for sender in old if sent.get(sender.id) is sender.definition.original}
        for sender in old:
            if kept.get(sender.id) is sender:
                continue
            is_predicted = sender.id >= PROVISIONAL
            heir = (
                next((id for id in sent if sent[id] is sender.definition and id not in kept), None)
                if is_predicted
                else None
            )
            if heir is None:
                self.end(sender)
            else:
                self.senders.pop(sender.id, None)
                kept[heir] = sender
        return kept

    def _load_buffs(self, actor: ActorState, shown: Shown) -> None:
        sent = dict(sorted(shown.holdings("buffs").items()))
        kept = self._carry_over(actor.buffs, {id: record["effect"] for id, record in sent.items()})
        actor.buffs = []
        actor.buff_index = None
        for id, record in sent.items():
            buff = kept.get(id) or BuffState(record["effect"], actor, actor, 1, 1.0)
            if (item := record["item"]) is not None:
                meta = None if item["meta"] is None else {"json": item["meta"]}
                buff.redefine(with_item(record["effect"], Item(item["title"], meta, item["tags"], item["modify"])))
            self._enliven(buff, id, record)
            buff.stacks = record["stacks"]
            buff.duration = record["duration"]
            buff.active = not record["dormant"]
            buff.stamp = actor.epoch
            _set_timer(buff, record["timer"], shown.lead if is_foreseen(buff, shown.foreseen) else 0)
            actor.buffs.append(buff)

    def _load_casts(self, actor: ActorState, shown: Shown) -> None:
        busy_with = shown.record.get("cast")
        sent = {record["id"]: record for record in filter(None, [busy_with, *shown.record.get("side_casts", ())])}
        kept = self._carry_over(busy.running(actor), {id: record["ability"] for id, record in sent.items()})
        actor.cast, actor.side_casts = None, []
        for id, record in sent.items():
            cast = kept.get(id) or CastState(record["ability"], actor, 1, actor)
            self._enliven(cast, id, {**record, "caster": actor.id})
            _set_timer(cast, {"left": record["duration"], "since": record["since"], "rate": 1.0}, shown.lead)
            cast.target = self._aim(record["target"])
            cast.channelling = record["channelling"]
            if timing.clock_of(cast) is not None:
                cast.elapsed, cast.rate = to_units(record["since"]), 0.0
            cast.modifiers = self._modifiers(shown.own.get("modifiers", {}).get(id))
            hands.load_press(cast, record["press"], record is not busy_with)
            if record is busy_with:
                actor.cast = cast
            else:
                actor.side_casts.append(cast)

    def _load_unseen_modifiers(self, actor: ActorState, sent: dict[AbilityDef, Json] | None) -> None:
        self.state.unseen_modifiers.pop(actor.id, None)
        if sent:
            self.state.unseen_modifiers[actor.id] = {
                ability: self._modifiers(sums) or {} for ability, sums in sent.items()
            }

    def _modifiers(self, sent: Json | None) -> dict[str, object] | None:
        return sent and {path: self.value(terms) for path, terms in sent.items()}

    def load_placed(self, sender: ProjectileState | AreaState, id: int, record: Json) -> None:
        self._enliven(sender, id, record)
        if isinstance(sender, ProjectileState):
            self._load_projectile(sender, record)
        else:
            self._load_area(sender, record)

    def _load_projectile(self, shot: ProjectileState, record: Json) -> None:
        paths.load_flight(shot, record)
        shot.radius = record["radius"]
        shot.aim = self._aim(record["target"])

    def _carrier(self, area: AreaState, record: Json) -> ProjectileState:
        """It stands for the projectile that the area follows, which may itself be out of sight."""
        carrier = blank_sender(next(iter(self.state.library.projectiles.values())), area.caster)
        assert isinstance(carrier, ProjectileState)
        paths.load_flight(carrier, record)
        carrier.caster = self.actor(record["orbit"]["actor"]) if record["orbit"] else area.caster
        return carrier

    def _load_area(self, area: AreaState, record: Json) -> None:
        length = record["length"]
        area.shape = Shape(record["radius"], record["arc"], length or 0.0, record["width"], length is not None)
        area.shape.dx, area.shape.dy = record["direction"]
        at = record["at"]
        area.anchor = None if isinstance(at, list) else self.actor(at)
        if isinstance(at, list):
            area.x, area.y = at
        area.growth, area.grows_since = record["growth"]["rate"], units(record["growth"]["since"])
        has_carrier = record["carrier"] and self.state.library.projectiles
        area.carrier = self._carrier(area, record["carrier"]) if has_carrier else None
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
            flights.come_to_rest(self.state, sender, *space.locate(self.state, sender))
            sender.last_speed = 0.0
        elif isinstance(sender, AreaState):
            sender.x, sender.y = space.locate(self.state, sender)
            sender.shape = shape_of(self.state, sender, 0.0)
            sender.members, sender.carrier, sender.growth = {}, None, 0.0
        sender.ended = True
        timing.stop(self.state, sender)
        if self.senders.get(sender.id) is sender:
            del self.senders[sender.id]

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


def is_foreseen(buff: BuffState, effects: Collection[EffectDef]) -> bool:
    return buff.effect in effects and buff.caster is buff.owner


def _recharge(actor: ActorState, ability: AbilityDef, record: Json, lead: int) -> Recharge:
    recharge = Recharge(CastState(ability, actor, 1, actor))
    recharge.spent = record["spent"]
    _set_timer(recharge, record["timer"], lead)
    return recharge
