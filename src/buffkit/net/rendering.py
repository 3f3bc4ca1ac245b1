"""The server's records as the JSON that one audience may see. All hiding happens here."""

from __future__ import annotations

from collections.abc import Collection, Set
from contextlib import suppress
from typing import Any

from buffkit.bridge.items import own_meta
from buffkit.bridge.wording import figure
from buffkit.clock import INF
from buffkit.definitions.library import Library
from buffkit.definitions.numbers import Terms
from buffkit.definitions.senders import EffectDef
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.net import hands, paths
from buffkit.net.wire import Json, number, point, seconds
from buffkit.rules import buffs, busy, pools, space, stats, timing
from buffkit.state import countdowns
from buffkit.state.paths import Course
from buffkit.state.questions import Query
from buffkit.state.records import (
    ActorState,
    AreaState,
    BuffState,
    CastState,
    Hands,
    ProjectileState,
    SenderState,
    Timed,
)
from buffkit.state.work import Event, RaisedCue
from buffkit.state.world import WorldState, frame_of
from buffkit.tags import written
from buffkit.world.space import Walls

Thing = ActorState | SenderState
TABLE_OF: dict[type, str] = {ActorState: "actors", ProjectileState: "projectiles", AreaState: "areas"}

_AT_REST = Course()
_BUFF_DEFAULTS = (None, 1, None, "inf", 0, 1, None, False, None)
_POOL_DEFAULTS = (None, "inf", 0, 0, 0, 0)


def _trimmed(row: list[Any], defaults: tuple[object, ...]) -> list[Any]:
    while len(row) > 1 and row[-1] == defaults[len(row) - 1]:
        row.pop()
    return row


def _present(record: Json) -> Json:
    return {name: value for name, value in record.items() if value is not None}


def _timer(thing: Timed) -> object:
    """Nothing in it changes as time passes."""
    if thing.expires == INF:
        return None
    left = thing.expires - thing.elapsed
    if thing.rate == 1.0:
        return seconds(thing.origin + left)
    if thing.origin < 0:
        # It was brought from another world.
        return [seconds(left + thing.origin * thing.rate), 0, number(thing.rate)]
    return [seconds(left), seconds(thing.origin) if thing.rate else 0, number(thing.rate)]


def _plain(meta: object) -> object:
    if isinstance(meta, dict):
        return {str(key): _plain(item) for key, item in meta.items()}
    if isinstance(meta, (list, tuple)):
        return [_plain(item) for item in meta]
    return number(meta) if isinstance(meta, float) else meta if meta is None or isinstance(meta, int) else str(meta)


def describe(effect: EffectDef, library: Library) -> Json:
    """For a client that has no content, and so cannot work out what differs from one buff to the next."""
    pieces = [
        piece if isinstance(piece, str) else figure(piece.amount) if piece.fixed else "…" for piece in effect.template
    ]
    text = "".join(pieces) or effect.description
    # The name of an effect's parent is one of its tags.
    tags = [tag for tag in effect.own_tags if tag not in library.effects or library.effects[tag].visible == "all"]
    about = {"name": effect.name, "title": effect.title, "description": text, "tags": tags}
    return {**about, "clock": effect.clock is not None, "meta": _plain(effect.meta)}


def _is_sent(effect: EffectDef, visible: str) -> bool:
    """An item that all can see is sent again to its owner, if it modifies a stat that only the owner sees."""
    if effect.item is None or effect.visible != "all" or visible == "all":
        return effect.visible == visible
    return any(stat.visible == visible for stat in effect.item.modify)


def _item(effect: EffectDef, visible: str) -> Json | None:
    item = effect.item
    if item is None:
        return None
    modify = {stat.name: amounts for stat, amounts in item.modify.items() if stat.visible in ("all", visible)}
    own = {"title": item.title or None, "meta": _plain(own_meta(item)), "tags": item.tags or None}
    return _present(own | {"modify": modify or None})


class Renderer:
    """`sees` holds actors' ids, or is `None` for all.

    `asked` gathers the actors whose being seen mattered, and `departed` those mentioned that have left the world.
    """

    def __init__(self, state: WorldState, sees: Set[int] | None) -> None:
        self.state = state
        self.sees = sees
        self.asked: set[int] = set()
        self.departed: Json = {}

    def may_know(self, actor: ActorState) -> bool:
        self.asked.add(actor.id)
        return self.sees is None or actor.id == 0 or actor.id in self.sees

    def shows(self, actor: ActorState) -> bool:
        return self.may_know(actor) and (actor.id == 0 or actor.id in self.state.present)

    def mention(self, actor: ActorState) -> int:
        """The environment stands in for an actor that is not seen."""
        if not self.may_know(actor):
            return 0
        if not self.shows(actor):
            self.departed[str(actor.id)] = self._identity(actor)
        return actor.id

    def _aim(self, target: Any) -> object:
        return self.mention(target) if isinstance(target, ActorState) else point(*target)

    def _identity(self, actor: ActorState) -> Json:
        definition = actor.definition.listed()
        meta = actor.definition.meta
        title = actor.title()
        return _present(
            {
                "name": actor.name,
                "title": None if title == actor.name else title,
                "definition": definition and definition.name,
                # In an array, which a patch leaves whole.
                "meta": None if meta == (definition and definition.meta) else [_plain(meta)],
                "team": actor.team,
            }
        )

    def record(self, thing: Thing) -> Json | None:
        """`None` if it has ended or left."""
        if isinstance(thing, ActorState):
            return self._actor(thing) if self.shows(thing) else None
        return None if thing.ended else self._placed(thing)

    def moved(self, record: Json, actor: ActorState) -> Json:
        """An actor's record, when only its place or facing has changed."""
        return _present({**record, "course": None, **self._place(actor)})

    def _place(self, actor: ActorState) -> Json:
        return {**paths.written(self.state, actor), "facing": number(space.facing(self.state, actor)) or None}

    def own(self, actor: ActorState) -> Json:
        """What only its controllers see, and what they need to predict it."""
        course = actor.course or _AT_REST
        walking = {
            "walk": point(course.walk_x, course.walk_y) if course.walk_x or course.walk_y else None,
            "carried": bool(course.motion) or None,
            "walks_as": actor.walks_as,
        }
        kept = {str(cast.id): self._kept(cast.modifiers) for cast in busy.running(actor) if cast.modifiers}
        casting = {"queued": actor.hands and self._queued(actor.hands), "modifiers": kept or None}
        casting["unseen_modifiers"] = self._unseen_modifiers(actor) or None
        return self._holdings(actor, "owner") | _present(walking | casting)

    def _unseen_modifiers(self, actor: ActorState) -> Json:
        """The sum of what buffs that no client sees do to its abilities, which the client needs in order to predict."""
        found: dict[str, dict[str, Terms]] = {}
        for buff in actor.buffs:
            if buff.effect.visible != "server" or not is_active(self.state, buff):
                continue
            for ability, modifiers in buff.effect.ability_modifiers.items():
                for path, modifier in modifiers:
                    terms = found.setdefault(ability.name, {}).setdefault(path, Terms())
                    for operation, formula in modifier.operations:
                        with suppress(HandlerError):
                            terms.take(operation, formula.number(frame_of(self.state, buff)))
        return {
            name: self._kept({path: terms.as_list() for path, terms in sums.items()}) for name, sums in found.items()
        }

    def _kept(self, modifiers: dict[str, object]) -> Json:
        return {path: self._value(terms, ()) for path, terms in modifiers.items()}

    def _queued(self, pending: Hands) -> object:
        cast = pending.queued
        if not isinstance(cast, CastState) or cast.press is None:
            return None
        aim = None if cast.press.is_aimless else self._aim(cast.target)
        return [cast.ability.name, aim, seconds(pending.gives_up), cast.press.is_released]

    def _walls(self) -> object:
        terrain = self.state.terrain
        return terrain.space.segments if terrain is not None and isinstance(terrain.space, Walls) else None

    def _actor(self, actor: ActorState) -> Json:
        acting = self.state.acting if actor.id == 0 else None
        cooldowns = {ability.name: [held.spent, _timer(held)] for ability, held in actor.recharges.items()}
        counted = {
            lock.key: [countdowns.event_names(lock)[0], number(timing.remaining(self.state, lock))]
            for lock in countdowns.counted_by(actor, countdowns.LOCKOUT)
        }
        rest = {
            "tags": written(actor.tags) or None,
            **self._place(actor),
            "radius": None if actor.radius == 0.5 else number(actor.radius),
            "summoner": actor.summoner and (self.mention(actor.summoner) or None),
            "dead": actor.dead or None,
            "player": actor.player or None,
            "abilities": {ability.name: level for ability, level in actor.abilities.items()} or None,
            "cooldowns": cooldowns or None,
            "locks": {group: seconds(until) for group, until in actor.locks.items() if group not in counted} or None,
            "counted_locks": counted or None,
            "cast": actor.cast and self._cast(actor.cast),
            "side_casts": [self._cast(cast) for cast in actor.side_casts] or None,
            **hands.written(self.state, actor),
            "acting": acting and (self.mention(acting) or None),
            "waiting": True if actor.id == 0 and self.state.question is not None else None,
            "walls": self._walls() if actor.id == 0 else None,
        }
        return self._identity(actor) | _present(rest) | self._holdings(actor, "all")

    def _holdings(self, actor: ActorState, visible: str) -> Json:
        """Those of its stats, pools and buffs that have this `visible`."""
        library = self.state.library
        held: Json = {
            "stats": {name: self._stat(actor, s.slot) for name, s in library.stats.items() if s.visible == visible},
            "pools": {name: self._pool(actor, p.slot) for name, p in library.pools.items() if p.visible == visible},
            "buffs": {
                str(buff.id): self._buff(buff, visible) for buff in actor.buffs if _is_sent(buff.effect, visible)
            },
        }
        return {name: entries for name, entries in held.items() if entries}

    def _stat(self, actor: ActorState, slot: int) -> object:
        try:
            value = stats.stat_value(self.state, actor, slot)
            base = stats.base_value(self.state, actor, slot)
        except HandlerError:
            # The host hears of it when it reads the stat. Clients go on with the last value that there was.
            value = base = actor.stats[slot].value
        return number(value) if value == base else [number(value), number(base)]

    def _pool(self, actor: ActorState, slot: int) -> list[object]:
        held = actor.pools[slot]
        value = pools.pool_value(self.state, actor, held)
        row: list[object] = [number(value), number(held.high), number(held.low)]
        flow = held.flow
        if flow is not None and (flow.rate or flow.part) and not (held.pool.is_health and actor.dead):
            row = [number(held.stored), *row[1:], number(flow.rate), seconds(flow.since), number(flow.part)]
        return _trimmed(row, _POOL_DEFAULTS)

    def _buff(self, buff: BuffState, visible: str) -> list[object]:
        row = [buff.effect.id, number(buff.stacks), _timer(buff), number(buffs.duration_of(buff))]
        more = [self.mention(buff.caster), buff.level, self._vars(buff), not is_active(self.state, buff)]
        return _trimmed([*row, *more, _item(buff.effect, visible)], _BUFF_DEFAULTS)

    def _cast(self, cast: CastState) -> list[object]:
        since = cast.origin if timing.clock_of(cast) is None else cast.elapsed
        row = [cast.id, cast.ability.name, seconds(since), seconds(cast.expires), self._aim(cast.target)]
        return [*row, cast.level, self._vars(cast), cast.channelling, *hands.written_press(cast)]

    def _vars(self, sender: SenderState) -> list[object] | None:
        return [self._value(value, ()) for value in sender.vars] or None

    def _value(self, value: object, controls: Collection[int]) -> object:
        if isinstance(value, float):
            sent = number(value)
            return {"number": sent} if isinstance(sent, str) else sent
        if isinstance(value, list):
            return [self._value(item, controls) for item in value]
        if isinstance(value, ActorState):
            return {"actor": self.mention(value)} if self.may_know(value) else None
        if isinstance(value, SenderState):
            return self._sender(value, controls)
        return value if isinstance(value, (bool, str)) else None

    def _sender(self, sender: SenderState, controls: Collection[int]) -> Json | None:
        """Only what never changes, as nothing would send a var again for its sake."""
        if not isinstance(sender, (BuffState, CastState, ProjectileState, AreaState)):
            return None
        if not self.may_know(sender.owner):
            return None
        if isinstance(sender, BuffState) and not is_shown(sender.effect.visible, sender.owner.id in controls):
            return None
        definition = sender.definition
        return {"kind": definition.kind, "name": definition.name, "id": sender.id, "owner": self.mention(sender.owner)}

    def _placed(self, sender: SenderState) -> Json | None:
        centre = paths.centre_of(sender)
        if centre is not None and not self.may_know(centre):
            return None
        record: Json
        if isinstance(sender, ProjectileState):
            record = {"radius": number(sender.radius), "target": self._aim(sender.aim)}
        else:
            assert isinstance(sender, AreaState)
            record = self._area(sender)
        common = {"name": sender.definition.name, "caster": self.mention(sender.caster), "level": sender.level}
        return _present({**common, "vars": self._vars(sender), **paths.written(self.state, sender), **record})

    def _area(self, area: AreaState) -> Json:
        shape = area.shape
        return {
            **({"width": number(shape.width)} if shape.is_strip else {"arc": number(shape.arc)}),
            "direction": point(shape.dx, shape.dy),
            "timer": _timer(area),
            "inside": sorted(actor.id for actor in area.members.values() if self.shows(actor)) or None,
        }

    def _origin(self, sender: SenderState | None, controls: Collection[int]) -> Json | None:
        reference = None if sender is None else self._sender(sender, controls)
        if sender is None or reference is None:
            return None
        return reference | {"caster": self.mention(sender.caster), "level": sender.level}

    def question(self, query: Query, id: int, controls: Collection[int]) -> Json:
        values = {"options": self._value(query.options, controls), "default": self._value(query.default, controls)}
        return _present({"id": id, "name": query.name, **values, "sender": self._origin(query.sender, controls)})

    def _signal(self, time: int, signal: RaisedCue | Event, values: Json, controls: Collection[int]) -> Json:
        return _present(
            {
                "time": seconds(time),
                "source": self.mention(signal.source),
                "target": self._value(signal.target, controls),
                "sender": self._origin(signal.sender, controls),
                "values": {name: self._value(value, controls) for name, value in values.items()} or None,
            }
        )

    def cue(self, time: int, cue: RaisedCue, controls: Collection[int]) -> Json:
        return {"name": cue.name, **self._signal(time, cue, cue.values, controls)}

    def hit(self, time: int, hit: Event, controls: Collection[int]) -> Json | None:
        """`None` for a client that may not see its target's health."""
        assert isinstance(hit.target, ActorState)
        if not is_shown(self.state.library.pools["health"].visible, hit.target.id in controls):
            return None
        rest = {"absorbed": number(hit.absorbed), "excess": number(hit.excess), "tags": written(hit.tags)}
        record = {
            "name": hit.type.family,
            "amount": number(hit.amount),
            **self._signal(time, hit, hit.fields, controls),
        }
        return record | {name: value for name, value in rest.items() if value}


def is_shown(visible: str, to_owner: bool) -> bool:
    return visible == "all" or (to_owner and visible == "owner")
