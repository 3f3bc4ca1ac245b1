"""Damage and healing, stage by stage."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.definitions.numbers import rounded
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_later, raise_now
from buffkit.events import EventType
from buffkit.rules.pools import fall, fit, is_undying, pool_value, store
from buffkit.rules.stats import immunity
from buffkit.state.records import ActorState, Blow, SenderState
from buffkit.state.trace import Ledger
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import WorldState

STAGES: Final = ("out", "in", "absorb", "lethal")
_OUT: Final = 1
_IN: Final = 2
_ABSORB: Final = 4
_LETHAL: Final = 8


def skip_bits(stages: list[str]) -> int:
    return sum([1 << index for index, stage in enumerate(STAGES) if stage in stages])


class Hit:
    """One damage or healing as it goes through its stages, and in the end what came of it.

    `stopped` says why it came to nothing: "dead", "immune" or "cancelled". It has a `ledger` if it is to be explained.
    """

    __slots__ = (
        "absorbed",
        "amount",
        "excess",
        "fields",
        "ledger",
        "raw",
        "sender",
        "source",
        "stopped",
        "tags",
        "target",
    )

    def __init__(
        self,
        source: ActorState,
        target: ActorState,
        amount: float,
        sender: SenderState | None,
        tags: frozenset[str],
        fields: dict[str, object],
    ) -> None:
        self.source = source
        self.target = target
        self.raw = amount
        self.amount = amount
        self.sender = sender
        self.tags = tags
        self.fields = fields
        self.absorbed = 0.0
        self.excess = 0.0
        self.stopped = ""
        self.ledger: Ledger | None = None


def damage(state: WorldState, hit: Hit, skip: int) -> None:
    target = hit.target
    if state.trace is not None:
        hit.ledger = Ledger(hit.amount)
    if target.immunities and not target.dead and _is_immune(state, hit):
        return
    if not _approach(state, hit, skip, events.DAMAGE_OUT, events.DAMAGE_IN):
        return
    if not skip & _ABSORB and is_wanted(state, events.DAMAGE_ABSORB, target):
        offered = hit.amount
        if not _stage(state, hit, events.DAMAGE_ABSORB):
            return
        _floor(hit)
        hit.absorbed = offered - hit.amount if hit.amount < offered else 0.0
    if not skip & _LETHAL and is_wanted(state, events.DAMAGE_LETHAL, target) and _would_kill(state, hit):
        if not _stage(state, hit, events.DAMAGE_LETHAL):
            return
        _floor(hit)
    _land(state, hit, -hit.amount, events.DAMAGE_DEALT, events.DAMAGE_TAKEN)


def heal(state: WorldState, hit: Hit, skip: int) -> None:
    if state.trace is not None:
        hit.ledger = Ledger(hit.amount)
    if _approach(state, hit, skip, events.HEAL_OUT, events.HEAL_IN):
        _land(state, hit, hit.amount, events.HEAL_DEALT, events.HEAL_TAKEN)


def _is_immune(state: WorldState, hit: Hit) -> bool:
    buff = immunity(state, hit.target, hit.tags)
    if buff is None:
        return False
    if hit.ledger is not None:
        tracing.enter_immunity(hit.ledger, buff, hit.tags)
    _stop(state, hit, "damage", "immune")
    return True


def _stop(state: WorldState, hit: Hit, family: str, reason: str) -> None:
    hit.stopped = reason
    tracing.note(state, family, hit)


def _floor(hit: Hit) -> None:
    hit.amount = max(0.0, hit.amount)
    if hit.ledger is not None:
        tracing.enter_rule(hit.ledger, "floor", hit.amount)


def _approach(state: WorldState, hit: Hit, skip: int, outgoing: EventType, incoming: EventType) -> bool:
    target = hit.target
    if target.dead or target is state.environment:
        _stop(state, hit, incoming.family, "dead" if target.dead else "immune")
        return False
    if not skip & _OUT and is_wanted(state, outgoing, hit.source) and not _stage(state, hit, outgoing):
        return False
    if not skip & _IN and is_wanted(state, incoming, target) and not _stage(state, hit, incoming):
        return False
    if hit.amount <= 0.0:
        _floor(hit)
    hit.amount = rounded(target.health.pool.rounding, hit.amount)
    if hit.ledger is not None:
        tracing.enter_rule(hit.ledger, "round", hit.amount)
    return True


def _stage(state: WorldState, hit: Hit, type: EventType) -> bool:
    """Let handlers change the hit, and say whether it goes on."""
    event = _event(state, hit, type)
    if hit.ledger is not None:
        tracing.open_stage(hit.ledger, event)
    raise_now(state, event)
    hit.amount = event.amount
    hit.fields = event.fields
    if event.cancelled or hit.target.dead:
        _stop(state, hit, type.family, "cancelled" if event.cancelled else "dead")
        return False
    return True


def _event(state: WorldState, hit: Hit, type: EventType) -> Event:
    declared = state.library.events.declared.get(type.family)
    fields = {**declared, **hit.fields} if declared else NO_FIELDS
    event = actor_event(type, hit.source, hit.target, hit.sender, hit.tags, fields)
    event.amount = hit.amount
    event.raw = hit.raw
    event.excess = hit.excess
    event.absorbed = hit.absorbed
    event.ledger = hit.ledger
    return event


def _would_kill(state: WorldState, hit: Hit) -> bool:
    health = hit.target.health
    before = pool_value(state, hit.target, health)
    return fit(health, before - hit.amount) <= 0.0 and not is_undying(state, hit.target)


def _land(state: WorldState, hit: Hit, change: float, dealt: EventType, taken: EventType) -> None:
    target = hit.target
    health = target.health
    before = pool_value(state, target, health)
    exact = before + change
    # Infinite damage to infinite health: the blow wins.
    after = fit(health, exact if exact == exact else 0.0)
    store(state, target, health, after)
    if after != exact:
        real = 0.0 if after == before else abs(after - before)
        hit.excess = hit.amount - real if hit.amount > real else 0.0
        hit.amount = real
        if hit.ledger is not None:
            tracing.enter_rule(hit.ledger, "health", real)
    if after <= 0.0:
        fall(state, target, Blow(hit.source, hit.sender, hit.tags), before > 0.0)
    if is_wanted(state, dealt, hit.source):
        raise_later(state, _event(state, hit, dealt))
    if is_wanted(state, taken, target):
        raise_later(state, _event(state, hit, taken))
