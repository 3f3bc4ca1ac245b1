"""The keywords of `World.spawn`, as the actor definition that they amount to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from buffkit.definitions.actors import ActorDef, Roster
from buffkit.definitions.base import fixed
from buffkit.definitions.senders import SenderDef
from buffkit.rules import space
from buffkit.world import checking
from buffkit.world.bridge import Bridge


def define_actor(bridge: Bridge, name: str | None, fields: dict[str, Any]) -> ActorDef:
    """`fields` holds only the keywords that were given."""
    library = bridge.state.library
    parent = library.blank_actor if name is None else checking.named(library.actors, name, "actor")
    if not fields:
        return parent
    actor = ActorDef(parent.name)
    if "title" in fields:
        actor.title = checking.word(fields["title"], "title")
    actor.meta = fields.get("meta")
    if "team" in fields:
        actor.team = checking.word(fields["team"], "team")
    actor.tags = [checking.tag(tag) for tag in checking.several(fields.get("tags", ()), "tags")]
    if "position" in fields:
        actor.position = fixed(space.position(bridge.state, bridge.place(fields["position"], "position")))
    if "radius" in fields:
        actor.radius = fixed(checking.number(fields["radius"], "radius", 0))
    for stat, value in checking.entries(fields.get("stats"), "stat", library.stats).items():
        actor.stats[library.stats[stat]] = fixed(checking.number(value, stat, endless=True))
    for pool, value in checking.entries(fields.get("pools"), "pool", library.pools).items():
        actor.pools[library.pools[pool]] = fixed(checking.number(value, pool))
    actor.abilities = _roster(fields, "abilities", lambda key: checking.named(library.abilities, key, "ability"))
    actor.effects = _roster(fields, "effects", lambda key: checking.effect(library, key))
    actor.inherit(parent)
    return actor


def _roster(fields: dict[str, Any], section: str, find: Callable[[object], SenderDef]) -> Roster:
    given = fields.get(section, ())
    if isinstance(given, Mapping):
        return Roster([(find(key), checking.level(level)) for key, level in given.items()], True)
    return Roster([(find(key), 1) for key in checking.several(given, section)], False)
