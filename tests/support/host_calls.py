"""Every public member of the classes that a host holds: those that only read, and how to call each of those."""

import copy

import buffkit
from buffkit import Actor, Area, Buff, BuffComponent, BuffManager, Cast, Projectile, World

# For each class, the kind of subject that the table of host calls knows it as.
KINDS = {World: "world", BuffManager: "buffs", Actor: "actor", buffkit.PendingHit: "event"}
KINDS |= dict.fromkeys([Buff, Cast, Projectile, Area], "sender")


def questions(world, actor, other):
    """By class and name, a call of each method that changes nothing."""
    senders = [*actor.buffs, *world.projectiles, *world.areas, *filter(None, [actor.casting])]
    abilities = world.content.names("abilities")
    effects = world.content.names("effects")
    return {
        "World.actor": lambda: world.actor(actor.id),
        "World.tooltip": lambda: [world.tooltip("abilities", name, actor, target=other) for name in abilities],
        "World.save": world.save,
        "World.fork": world.fork,
        "World.checksum": world.checksum,
        "World.difference": lambda: world.difference(world),
        "World.__deepcopy__": lambda: copy.deepcopy(world),
        "World.__reduce__": world.__reduce__,
        "BuffManager.query": lambda: [world.buffs.query(actor, effect) for effect in effects],
        "Actor.__getitem__": lambda: [actor[name] for kind in ("stats", "pools") for name in world.content.names(kind)],
        "Actor.save": actor.save,
        "Actor.is_ally": lambda: actor.is_ally(other),
        "Actor.is_enemy": lambda: actor.is_enemy(other),
        "Actor.has": lambda: actor.has("debuff"),
        "Actor.maximum": lambda: actor.maximum("health"),
        "Actor.regen": lambda: actor.regen("health"),
        "Actor.base": lambda: actor.base("max_health"),
        "Actor.explain": lambda: [str(actor.explain(name)) for name in world.content.names("stats")],
        "Actor.tooltip": lambda: [actor.tooltip(name, other) for name in abilities],
        "Actor.cost": lambda: [(actor.cost(name, other), actor.explain(name, "cooldown")) for name in abilities],
        "Actor.can_use": lambda: [str(actor.can_use(name, other)) for name in abilities],
        "Actor.options": actor.options,
        "Actor.choose": actor.choose,
        "Actor.preview": lambda: actor.preview(abilities[0], other, samples=1),
        "Actor.cooldown": lambda: list(map(actor.cooldown, abilities)),
        "Actor.full_cooldown": lambda: list(map(actor.full_cooldown, abilities)),
        "Actor.recast_window": lambda: list(map(actor.recast_window, abilities)),
        "Actor.lockout": lambda: list(map(actor.lockout, abilities)),
        "Actor.charges": lambda: list(map(actor.charges, abilities)),
        "sender.has": lambda: [sender.has("fire") for sender in senders],
        "sender.tooltip": lambda: [sender.tooltip() for sender in senders],
        "properties": lambda: [read_properties(thing) for thing in [world, actor, actor.buffs, *senders]],
    }


def read_properties(thing):
    return [getattr(thing, name) for name in dir(type(thing)) if isinstance(getattr(type(thing), name), property)]


# These change a world only through a host call of another name, or are no part of a recorded game.
INDIRECT = {
    *("World.subscribe", "World.on_cue", "World.restore", "World.reload", "World.space="),
    "Buff.user_data=",
    *("World.on_hit", "World.on_added", "World.on_removed"),
    *("BuffManager.try_commit", "Actor.watch", "PendingHit.has", "PendingHit.amount=", "PendingHit.__getitem__"),
    *(f"{BuffComponent.__name__}.{name}" for name in ("add", "remove", "on_changed")),
}
