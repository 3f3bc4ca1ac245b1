"""Rebuilding what follows from the records of a copied or restored world: its indexes, and who holds each timer."""

from __future__ import annotations

from typing import Final

from buffkit.definitions.base import Handler
from buffkit.dispatch import audience
from buffkit.events import ROUND_END
from buffkit.rules import areas, busy, checks, leashes, membership, movement, pools, pulses, rates, senders, timing
from buffkit.state import countdowns, delays, population
from buffkit.state.records import (
    ActorState,
    AreaState,
    BuffState,
    CastState,
    ProjectileState,
    Recharge,
    SenderState,
    Timed,
    appended,
)
from buffkit.state.schedule import ARRIVAL, CROSSING, EXPIRY, LEG, LINGER, PULSE, QUEUE, REOFFER, Timer
from buffkit.state.sender_kinds import unknown_kind
from buffkit.state.ties import retie_all
from buffkit.state.work import Countdown, Delay
from buffkit.state.world import WorldState

# Timers that are added in order under one key form one run, whatever their delays were.
_ANY_DELAY: Final = -1


def index_sender(state: WorldState, sender: SenderState, is_aura: bool) -> None:
    """For each living sender, oldest first."""
    parent = sender.parent
    senders.index(state, sender, None if is_aura else parent)
    counter = sender.caster
    if isinstance(sender, BuffState):
        membership.index(state, sender)
        counter = membership.counter_of(sender)
        if is_aura and isinstance(parent, AreaState):
            parent.auras[sender.owner.id] = sender
    elif isinstance(sender, CastState):
        busy.take_up(state, sender)
        leashes.index(state, sender)
    elif isinstance(sender, ProjectileState):
        state.projectiles[sender.id] = sender
        retie_all(sender)
    elif isinstance(sender, AreaState):
        sender.open = True
        areas.index(state, sender)
        retie_all(sender)
    else:
        raise unknown_kind(sender)
    if (sender.definition.clock is not None or isinstance(sender, CastState)) and timing.clock_of(sender) is not None:
        countdowns.count_by(state, sender, counter)


def index_actor(state: WorldState, actor: ActorState) -> None:
    if actor.id in state.present:
        population.count_summon(state, actor, 1)
    state.has_movement = state.has_movement or actor.course is not None
    for recharge in actor.recharges.values():
        _index_recharge(state, recharge)


def _index_recharge(state: WorldState, recharge: Recharge) -> None:
    ability = recharge.cast.ability
    actor = recharge.cast.caster
    if ability.rate is not None:
        actor.rated = appended(actor.rated, recharge)
    if ability.clock is not None:
        countdowns.count_by(state, recharge, actor)


def index_timer(state: WorldState, timer: Timer) -> None:
    subject = timer.subject
    kind = timer.kind()
    if kind == PULSE and isinstance(subject, ActorState):
        subject.pulse = timer
    elif CROSSING <= kind <= ARRIVAL:
        if isinstance(subject, (ActorState, ProjectileState)) and kind == LEG:
            subject.leg = timer
        elif isinstance(subject, (ActorState, ProjectileState)):
            subject.crossing = timer
    elif isinstance(subject, ActorState) and kind == QUEUE:
        subject.waiting = timer
    elif isinstance(subject, ActorState):
        subject.lifetime = timer
    elif isinstance(subject, BuffState) and kind == LINGER:
        state.lingering[subject.id] = timer
    elif isinstance(subject, AreaState) and kind == REOFFER:
        subject.reoffer = timer
    elif isinstance(subject, Timed):
        if kind >= EXPIRY:
            subject.expiry_timer = timer
        else:
            subject.tick_timer = timer
    elif isinstance(subject, Delay):
        population.join(state, subject.later)
        delays.file(state, timer)
    state.schedule.add(timer, _ANY_DELAY)


def index_countdown(state: WorldState, countdown: Countdown) -> None:
    countdowns.index(state, countdown)
    follow_events(state, countdown)


def follow_events(state: WorldState, countdown: Countdown) -> None:
    """It keeps to its events, even if the content has no such clock any more."""
    for name in [*countdowns.event_names(countdown), ROUND_END.name]:
        audience.count(state, state.library.events.by_name[name])


def handler_named(sender: SenderState, key: str) -> Handler | None:
    scripted = [] if sender.script is None else sender.script.table.handlers
    for handler in sender.definition.table.handlers + scripted:
        if handler.key == key:
            return handler
    return None


def wake(state: WorldState) -> None:
    """Read once, to no effect, each live value that must not wait to be asked for: reading is what makes it follow.

    Only values that read another actor need this; an actor's own changes reach it in any case.
    """
    if not state.library.reads_others or state.question is not None:
        return
    for actor in [state.environment, *state.actors.values()]:
        for held in actor.pools:
            pools.pool_value(state, actor, held)
        for thing in actor.rated:
            rates.follow_rate(state, thing)
        if actor.course is not None:
            movement.speed_wanted(state, actor, actor.course)
        if state.library.has_drift:
            pulses.glance(state, actor)
        checks.glance(state, actor)
    # Whatever fails here failed, and was reported, in the world that this is a copy of.
    state.errors.clear()
