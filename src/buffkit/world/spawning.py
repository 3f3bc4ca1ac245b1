"""The keywords of `World.spawn`, as the actor definition that they amount to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.plain_data import decode, encode_meta, no_handle
from buffkit.definitions.actors import ActorDef, Roster
from buffkit.definitions.base import fixed
from buffkit.definitions.senders import SenderDef
from buffkit.rules import space
from buffkit.snapshots.stored import Stored


def define_actor(bridge: Bridge, name: str | None, fields: dict[str, Any]) -> ActorDef:
    """`fields` holds only the keywords that were given. It is left holding them as plain data, for a recording."""
    library = bridge.state.library
    parent = library.blank_actor if name is None else validation.named(library.actors, name, "actor")
    if not fields:
        return parent
    actor = ActorDef(parent.name)
    if "title" in fields:
        actor.title = validation.word(fields["title"], "title")
    if "meta" in fields:
        actor.meta = decode(Stored(encode_meta(fields["meta"], bridge), "meta"), no_handle)
    if "team" in fields:
        actor.team = validation.word(fields["team"], "team")
    actor.tags = [validation.tag(tag) for tag in validation.several(fields.get("tags", ()), "tags")]
    if "position" in fields:
        actor.position = fixed(space.position(bridge.state, bridge.place(fields["position"], "position")))
    if "radius" in fields:
        actor.radius = fixed(validation.number(fields["radius"], "radius", 0))
    for stat, value in validation.entries(fields.get("stats"), "stat", library.stats).items():
        actor.stats[library.stats[stat]] = fixed(validation.number(value, stat, endless=True))
    for pool, value in validation.entries(fields.get("pools"), "pool", library.pools).items():
        actor.pools[library.pools[pool]] = fixed(validation.number(value, pool))
    actor.abilities = _roster(fields, "abilities", lambda key: validation.named(library.abilities, key, "ability"))
    actor.effects = _roster(fields, "effects", lambda key: validation.effect(library, key))
    fields.update(_as_plain_data(actor, fields))
    actor.inherit(parent)
    return actor


def _as_plain_data(actor: ActorDef, fields: dict[str, Any]) -> dict[str, Any]:
    plain = {
        "title": actor.title,
        "team": actor.team,
        "tags": actor.tags,
        "position": actor.position and actor.position.value(None),
        "radius": actor.radius and actor.radius.amount,
        "stats": {stat.name: formula.amount for stat, formula in actor.stats.items()},
        "pools": {pool.name: formula.amount for pool, formula in actor.pools.items()},
    }
    for section, roster in (("abilities", actor.abilities), ("effects", actor.effects)):
        levels = [(item.name, level) for item, level in roster.entries]
        plain[section] = dict(levels) if roster.is_map else [name for name, _ in levels]
    return {key: value for key, value in plain.items() if key in fields}


def _roster(fields: dict[str, Any], section: str, find: Callable[[object], SenderDef]) -> Roster:
    given = fields.get(section, ())
    if isinstance(given, Mapping):
        return Roster([(find(key), validation.level(level)) for key, level in given.items()], True)
    return Roster([(find(key), 1) for key in validation.several(given, section)], False)
