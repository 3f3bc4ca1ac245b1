"""Fitting a restored world to content that has changed since it was saved.

Living things keep their stacks, vars and timers and take the new formulas and handlers; what is new takes its default.
Whatever follows from that, such as an `until` that now holds, happens in the settling after this.
"""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.errors import HandlerError
from buffkit.formula.values import round_down
from buffkit.rules import areas, catching, charges, control, movement, pools, projectiles, pulses, teams, timing
from buffkit.rules.ending import end
from buffkit.snapshots.generated import reset
from buffkit.snapshots.restoring import Restorer
from buffkit.state.live import displace, touch
from buffkit.state.records import ActorState, AreaState, BuffState, CastState, Dose, ProjectileState, SenderState, Timed
from buffkit.state.sender_kinds import unknown_kind
from buffkit.state.world import WorldState, frame_of


def adapt(restorer: Restorer) -> None:
    state = restorer.state
    for actor in restorer.actors.values():
        _follow_definition(actor)
    for actor, held in restorer.new_pools:
        pools.fill_pool(state, actor, held)
    for sender, slot in restorer.new_vars:
        try:
            sender.vars[slot] = sender.definition.vars[slot].value(frame_of(state, sender))
        except HandlerError as error:
            state.report(error)
        touch(state, sender.owner)
    # A live formula may have been asked for a default while a var that it reads had none yet; it is asked again.
    failed_defaults = {sender.definition.vars[slot].place for sender, slot in restorer.new_vars}
    state.errors = [error for error in state.errors if error.place in failed_defaults]
    resume(restorer)
    for orphan in restorer.orphans:
        end(state, orphan, "link")


def resume(restorer: Restorer) -> None:
    """Make the timers of what has been restored agree with its deadlines, and have its live values looked at."""
    state = restorer.state
    for sender in restorer.living():
        adapt_sender(state, sender)
    for recharge in restorer.recharges.values():
        if recharge.cast.ability.cooldown is None:
            charges.discard(state, recharge)
        else:
            follow_pace(state, recharge, recharge.cast)
            timing.retime(state, recharge)
    for actor in restorer.actors.values():
        movement.resume(state, actor)
        if not state.library.has_drift:
            # The content may have had `regen` before.
            pulses.follow_regen(state, actor)
        if actor.id or restorer.is_whole_world:
            touch(state, actor)
        # A buff that set its team may have been lost, or left behind.
        teams.follow_buffs(state, actor)


def refit(state: WorldState, actor: ActorState) -> None:
    """For an actor that had left before a reload, and that nothing in the world referred to: keep it readable."""
    bases = {held.stat.name: held for held in actor.stats}
    amounts = {held.pool.name: held for held in actor.pools}
    reset(actor)
    actor.innate, actor.abilities, actor.recharges = [], {}, {}
    actor.start_over(state.make_actor(actor.id, actor.name, actor.definition))
    for stat in actor.stats:
        if (old := bases.get(stat.stat.name)) is not None:
            stat.has_base, stat.base, stat.bonus, stat.kept = old.has_base, old.base, old.bonus, old.kept
    for pool in actor.pools:
        if (was := amounts.get(pool.pool.name)) is not None:
            pool.stored, pool.stored_high = was.stored, was.stored_high


def _follow_definition(actor: ActorState) -> None:
    listed = actor.definition.listed()
    if listed is None:
        return
    for held in actor.stats:
        formula = listed.stats.get(held.stat)
        if held.is_inherited or not held.has_base:
            held.has_base = held.is_inherited = formula is not None and formula.fixed
            held.base = formula.amount if formula is not None and formula.fixed else 0.0


def adapt_sender(state: WorldState, sender: SenderState) -> None:
    if isinstance(sender, ProjectileState):
        projectiles.plan(state, sender)
        catching.foresee(state, sender)
        return
    if isinstance(sender, CastState):
        if not sender.channelling:
            return
        if sender.id in state.leashed:
            displace(state, sender.caster)
    follow_pace(state, sender, sender)
    if isinstance(sender, AreaState):
        areas.shift(state, sender)
        areas.plan_reoffer(state, sender)
        if not sender.area.catches:
            sender.caught.clear()
    elif isinstance(sender, BuffState):
        _follow_merge(sender)
        control.adapt(state, sender)
        if sender.ended:
            return
    elif not isinstance(sender, CastState):
        raise unknown_kind(sender)
    if sender.definition.period is None:
        sender.period = INF
    elif sender.period == INF:
        sender.last_tick = timing.own_time(state, sender)
        timing.read_period(state, sender)
    timing.retime(state, sender)


def follow_pace(state: WorldState, thing: Timed, sender: SenderState) -> None:
    """Seconds may have become counts, or the reverse; what is left keeps its number."""
    definition = sender.definition
    clock = timing.clock_of(thing)
    # An ability's rate is that of its cooldown.
    rate = 0.0 if clock is not None else 1.0 if definition.rate is None or isinstance(thing, CastState) else thing.rate
    if rate != thing.rate:
        thing.elapsed = timing.own_time(state, thing)
        thing.origin = state.time
        thing.rate = rate
    if clock is not None:
        timing.cancel_timers(state, thing)


def _follow_merge(buff: BuffState) -> None:
    merge = buff.effect.merge
    if merge is None:
        buff.max_stacks = INF
    elif merge.max_stacks.fixed:
        buff.max_stacks = round_down(merge.max_stacks.amount)
    if merge is None or not merge.expire_each:
        buff.doses = None
    elif buff.doses is None:
        buff.doses = [Dose(buff.stacks, buff.expires)]
