"""An actor that is in another world is frozen in this one: it keeps its tags and numbers, with no buffs behind them."""

from __future__ import annotations

from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.rules import pools, space, stats
from buffkit.state.live import touch
from buffkit.state.records import ActorState, StatState
from buffkit.state.world import WorldState


def stand_in(state: WorldState, actor: ActorState) -> ActorState:
    """A frozen copy that belongs to no world. The actor itself is only read."""
    copy = state.make_actor(actor.id, actor.name, actor.definition)
    copy.frozen = copy.dead = copy.departed = copy.gone = True
    copy.seems_alive = actor.seems_alive or not actor.dead
    copy.team = actor.team
    copy.summoner = actor.summoner
    copy.x, copy.y = space.locate(state, actor)
    copy.radius = actor.radius
    copy.facing = space.facing(state, actor)
    # A formula that fails is reported when the game reads it, not when it is saved.
    reported = len(state.errors)
    copy.tags = actor.tags.union(*[buff.effect.tags for buff in actor.buffs if is_active(state, buff)])
    for kept in copy.stats:
        _keep_stat(state, actor, kept)
    for slot, held in enumerate(actor.pools):
        copy.pools[slot].stored = pools.pool_value(state, actor, held)
        copy.pools[slot].stored_high = held.high
    del state.errors[reported:]
    return copy


def _keep_stat(state: WorldState, actor: ActorState, kept: StatState) -> None:
    stat = kept.stat
    base = 0.0
    try:
        base = stats.base_value(state, actor, stat.slot)
        value = stats.stat_value(state, actor, stat.slot)
    except HandlerError:
        value = base
    # A stat that simply has its default takes no room in a save.
    if actor.stats[stat.slot].has_base or not stat.base.fixed or base != stat.base.amount or value != base:
        kept.has_base = True
        kept.base = base
        kept.kept = None if value == base else value


def freeze(state: WorldState, actor: ActorState, copy: ActorState) -> None:
    """Give an actor the tags and numbers of its own stand-in."""
    actor.frozen = True
    actor.tags = copy.tags
    for slot, held in enumerate(actor.stats):
        kept = copy.stats[slot]
        held.has_base = kept.has_base
        held.is_inherited = False
        held.base = kept.base
        held.bonus = 0.0
        held.kept = kept.kept
    for slot, pool in enumerate(actor.pools):
        pool.stored = copy.pools[slot].stored
        pool.flow = None
        pool.stored_high = copy.pools[slot].stored_high
    touch(state, actor)
