"""Actors coming into the world, dying, leaving it and coming back."""

from __future__ import annotations

from typing import Final

from buffkit import events, limits
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.numbers import StatDef
from buffkit.definitions.senders import AbilityDef, EffectDef
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_now
from buffkit.errors import HandlerError
from buffkit.rules import busy, charges, counting, pools, senders, space, stats, teams, timing
from buffkit.rules.abilities import interrupt
from buffkit.rules.applying import apply
from buffkit.rules.ending import end, release_aura
from buffkit.state import binding, population
from buffkit.state.live import displace, note, touch
from buffkit.state.records import ActorState, Blow, CastState, Innate
from buffkit.state.schedule import EXPIRY
from buffkit.state.streams import Bookmark
from buffkit.state.ties import aura_source, carried_by, is_followed_by, tied_to
from buffkit.state.work import Application, Death
from buffkit.state.world import WorldState, actor_frame
from buffkit.tags import NO_TAGS, expand

_FORGET_FLOOR: Final = 64


def prepare(state: WorldState, definition: ActorDef, name: str) -> ActorState:
    """An actor that is not yet in the world, for the caller to adjust. If a formula fails, nothing has changed."""
    actor = state.make_actor(state.spawned + 1, name, definition)
    actor.team = definition.team
    actor.tags = expand(definition.tags) if definition.tags else NO_TAGS
    for ability, level in definition.abilities.entries:
        assert isinstance(ability, AbilityDef)
        actor.abilities[ability] = max(level, actor.abilities.get(ability, 0))
    for effect, level in state.library.rules.entries + definition.effects.entries:
        assert isinstance(effect, EffectDef)
        actor.innate.append(Innate(effect, level))
    kind = definition.listed()
    for stat, formula in definition.stats.items():
        set_first_base(actor, stat, stats.own_number(state, actor, formula))
        actor.stats[stat.slot].is_inherited = formula.fixed and kind is not None and kind.stats.get(stat) is formula
    if definition.position is not None:
        actor.x, actor.y = space.locate(state, definition.position.value(actor_frame(state, actor)))
    actor.walks_as = definition.walks_as
    if definition.facing is not None:
        space.face(state, actor, stats.own_number(state, actor, definition.facing))
    if definition.radius is not None:
        actor.radius = max(0.0, stats.own_number(state, actor, definition.radius))
    return actor


def set_first_base(actor: ActorState, stat: StatDef, value: float) -> None:
    held = actor.stats[stat.slot]
    held.has_base = True
    held.is_inherited = False
    held.base = value
    actor.epoch += 1


def summon(state: WorldState, actor: ActorState, summoner: ActorState, lifetime: float) -> None:
    actor.summoner = summoner
    is_bound = binding.master_of(actor) is not None
    if summoner.team is not None or is_bound:
        actor.team = summoner.team
    limit = actor.definition.limit
    while limit is not None:
        kind = actor.definition.name
        others = [other for other in _summons_of(state, summoner) if not other.dead and other.definition.name == kind]
        if len(others) < senders.at_least_one(limit.amount):
            break
        despawn(state, others[0])
    enter(state, actor, lifetime)
    if is_bound and summoner.departed:
        despawn(state, actor)


def _summons_of(state: WorldState, summoner: ActorState) -> list[ActorState]:
    """Those in the world, in spawn order."""
    if state.summons is None:
        state.summons = {}
        for actor in state.actors.values():
            _file_summon(state, actor)
    present = [actor for actor in state.summons.get(summoner.id, []) if actor.id in state.present]
    state.summons[summoner.id] = present
    return present


def _file_summon(state: WorldState, actor: ActorState) -> None:
    if state.summons is not None and actor.summoner is not None:
        state.summons.setdefault(actor.summoner.id, []).append(actor)


def enter(state: WorldState, actor: ActorState, lifetime: float) -> None:
    """Bring a prepared actor into the world, to die after `lifetime` seconds."""
    try:
        _enter(state, actor, lifetime)
    except BaseException:
        # It may have no health yet. Mending takes it out again.
        actor.gone = state.question is None
        raise


def _enter(state: WorldState, actor: ActorState, lifetime: float) -> None:
    state.spawned += 1
    actor.id = state.spawned
    state.present[actor.id] = actor
    population.count_summon(state, actor, 1)
    file_actor(state, actor)
    actor.lifetime = timing.timer_after(state, EXPIRY, state.next_serial(), actor, lifetime)
    for innate in actor.innate:
        # Pools start from their maximum with every spawn effect in force; until then each effect finds them full.
        bookmark = Bookmark(state, actor)
        pools.fill_pools(state, actor)
        bookmark.rewind()
        _apply_innate(state, actor, innate)
    pools.fill_pools(state, actor)
    touch(state, actor)
    displace(state, actor)
    if actor.health.stored <= 0.0 and not actor.dead:
        pools.fall(state, actor, Blow(state.environment, None, NO_TAGS), True)


def file_actor(state: WorldState, actor: ActorState) -> None:
    """Enter a newcomer in those of the world's indexes that are built only when they are first wanted."""
    state.upheavals += 1
    _file_summon(state, actor)
    if state.grid is not None:
        state.grid.add(actor)


def _apply_innate(state: WorldState, actor: ActorState, innate: Innate) -> None:
    try:
        innate.buff = apply(state, Application(innate.effect, actor, actor, innate.level, 1.0))
    except HandlerError as error:
        state.report(error)


def run_out(state: WorldState, actor: ActorState) -> None:
    pools.fade(state, actor)
    actor.lifetime = None


def bury(state: WorldState, batch: list[Death]) -> None:
    outer = state.why
    for death in batch:
        if death.is_announced:
            continue
        death.is_announced = True
        state.why = death.why
        blow = death.blow
        if is_wanted(state, events.DIED, death.actor):
            raise_now(state, actor_event(events.DIED, blow.source, death.actor, blow.sender, blow.tags))
        if any(is_wanted(state, events.KILLED, killer) for killer in [blow.source, *binding.masters(blow.source)]):
            raise_now(state, actor_event(events.KILLED, blow.source, death.actor, blow.sender, blow.tags))
    for death in batch:
        state.why = death.why
        actor = death.actor
        if actor.dead and not actor.gone:
            _clear_up(state, actor, "death")
            if _is_bare_corpse(actor) and not (state.library.keeps_corpses and death.leaves_corpse):
                _strike_off(state, actor)
    state.why = outer
    if state.library.keeps_corpses and any(_is_bare_corpse(death.actor) for death in batch):
        _thin_corpses(state, {death.actor for death in batch})


def _is_bare_corpse(actor: ActorState) -> bool:
    """A dead summon with no buffs. Nobody is there to despawn it, so it would be kept for ever."""
    return actor.dead and actor.summoner is not None and not actor.buffs


def _thin_corpses(state: WorldState, fresh: set[ActorState]) -> None:
    """Those that have just died go last, and otherwise the earliest spawned go first."""
    bare = [actor for actor in state.actors.values() if actor.departed and _is_bare_corpse(actor)]
    bare = [actor for actor in bare if actor not in fresh] + [actor for actor in bare if actor in fresh]
    for actor in bare[: -limits.SUMMONED_CORPSES]:
        _strike_off(state, actor)


def despawn(state: WorldState, actor: ActorState) -> None:
    if actor.gone or actor is state.environment:
        return
    actor.gone = True
    pools.mark_dead(state, actor)
    state.schedule.cancel(actor.lifetime)
    actor.lifetime = None
    _clear_up(state, actor, "despawned")
    for recharge in list(actor.recharges.values()):
        charges.discard(state, recharge)
    actor.innate = []
    _strike_off(state, actor)


def _clear_up(state: WorldState, actor: ActorState, reason: str) -> None:
    actor.departed = True
    if actor.clocked:
        counting.hand_over(state, actor)
    busy.let_go(state, actor)
    interrupt(state, actor, reason)
    for cast in [cast for cast in tied_to(actor) if isinstance(cast, CastState)]:
        if actor.gone or not cast.ability.takes_the_dead:
            end(state, cast, "target")
    for buff in actor.buffs[::-1]:
        if not actor.dead:
            return
        if actor.gone or not buff.effect.survives_death or aura_source(buff) is not None:
            end(state, buff, reason)
    for follower in [sender for sender in tied_to(actor) if is_followed_by(actor, sender)]:
        if actor.dead:
            end(state, follower, "lost")
    if actor.id in state.bound and actor.dead:
        for bound in reversed(binding.followers(state, actor)):
            despawn(state, bound)


def _strike_off(state: WorldState, actor: ActorState) -> None:
    if state.present.pop(actor.id, None) is None:
        return
    if state.grid is not None:
        state.grid.remove(actor)
    population.count_summon(state, actor, -1)
    if actor.handle is not None:
        state.host.note_departure(actor)
    _forget_ancestors(state, actor)
    state.departures += 1
    if state.departures > len(state.present) + _FORGET_FLOOR:
        # Those who have left would stay on as readers of any actor that never changes.
        state.departures = 0
        state.summons = None
        for other in [state.environment, *state.actors.values()]:
            if other.readers:
                touch(state, other)


def _forget_ancestors(state: WorldState, actor: ActorState) -> None:
    """Summons that summon would otherwise keep every ancestor for ever."""
    for _ in range(limits.DEPARTED_SUMMONERS - 1):
        if actor.summoner is None or actor.summoner.id in state.present:
            return
        actor = actor.summoner
    summoner = actor.summoner
    if summoner is not None and summoner.id not in state.present and not state.keeps_ancestors:
        actor.summoner = None
        touch(state, actor)


def revive(state: WorldState, actor: ActorState, health: float) -> None:
    master = binding.master_of(actor)
    if not actor.dead or actor.gone or (master is not None and master.departed):
        return
    held = actor.health
    pools.pool_value(state, actor, held)
    fitted = pools.fit(held, health)
    if fitted <= 0.0:
        return
    state.upheavals += 1
    actor.dead = False
    actor.departed = False
    pools.store(state, actor, held, fitted)
    tracing.note(state, "revived", actor)
    maximum = held.high
    if actor.id not in state.present:
        state.is_in_spawn_order = False
        state.present[actor.id] = actor
        population.count_summon(state, actor, 1)
        state.summons = None
        if state.grid is not None:
            state.grid.add(actor)
        if master is not None:
            teams.put_on(state, actor, master.team)
    touch(state, actor)
    for buff in actor.buffs[:]:
        if buff.effect.area is not None:
            buff.vars[buff.effect.area_slot] = carried_by(buff) is not None
            note(state, buff)
        area = aura_source(buff)
        if area is not None and actor.id not in area.members and (area.ended or not space.covers(state, area, actor)):
            release_aura(state, area, actor)
    for innate in [innate for innate in actor.innate if innate.buff is None or innate.buff.ended]:
        _apply_innate(state, actor, innate)
    pools.pool_value(state, actor, held)
    if held.high != maximum:
        # As at spawn, the health asked for is set against the maximum with the spawn effects in force.
        pools.set_pool(state, actor, held, health, state.environment)
    displace(state, actor)
