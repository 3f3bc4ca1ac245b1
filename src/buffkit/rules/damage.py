"""Damage and healing, stage by stage."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.definitions.numbers import rounded
from buffkit.dispatch import tracing
from buffkit.dispatch.delivery import deliver, raise_later, raise_now
from buffkit.events import EventType
from buffkit.rules.pools import fall, fit, is_undying, pool_value, store
from buffkit.rules.stats import immunity
from buffkit.state.records import ActorState, Blow, SenderState
from buffkit.state.trace import Ledger
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import WorldState

STAGES: Final = ("out", "in", "absorb", "lethal", "immune")
_OUT: Final = 1
_IN: Final = 2
_ABSORB: Final = 4
_LETHAL: Final = 8
_IMMUNE: Final = 16
_OF_ABSORBING: Final = events.DAMAGE_ABSORB.bit
_OF_KILLING: Final = events.DAMAGE_LETHAL.bit
_ABSORB_OR_LETHAL: Final = _OF_ABSORBING | _OF_KILLING


def skip_bits(stages: list[str]) -> int:
    return sum([1 << index for index, stage in enumerate(STAGES) if stage in stages])


class Hit(Event):
    """One damage or healing as it goes through its stages, and in the end what came of it.

    It is itself the event of each stage, unless a listener may keep that event. `stopped` says why it came to nothing:
    "dead", "immune" or "cancelled". It has a `ledger` if it is to be explained.
    """

    __slots__ = ("stopped", "victim")

    def __init__(
        self,
        source: ActorState,
        victim: ActorState,
        amount: float,
        sender: SenderState | None,
        tags: frozenset[str],
        fields: dict[str, object],
    ) -> None:
        Event.__init__(self, events.DAMAGE_OUT, source, victim, None, sender, tags, fields)
        self.victim = victim
        self.raw = amount
        self.amount = amount
        self.stopped = ""


def damage(state: WorldState, hit: Hit, skip: int) -> None:
    target = hit.victim
    if state.trace is not None:
        hit.ledger = Ledger(hit.amount)
    if target.immunities and not target.dead and not skip & _IMMUNE and _is_immune(state, hit):
        return
    if not _approach(state, hit, skip, events.DAMAGE_OUT, events.DAMAGE_IN):
        return
    if (state.audible | target.hearing) & _ABSORB_OR_LETHAL and not _withstand(state, hit, skip):
        return
    _land(state, hit, -hit.amount, events.DAMAGE_DEALT, events.DAMAGE_TAKEN)


def pass_defences(state: WorldState, part: Hit, skip: int) -> bool:
    """Take one part of a hit through the stages up to `damage.absorb`, and say whether it goes on."""
    if not part.victim.dead and not skip & _IMMUNE and _is_immune(state, part):
        return False
    is_on_its_way = _approach(state, part, skip, events.DAMAGE_OUT, events.DAMAGE_IN)
    return is_on_its_way and _withstand(state, part, skip | _LETHAL)


def land_whole(state: WorldState, hit: Hit, skip: int) -> None:
    """The rest, for the sum of the parts."""
    if _withstand(state, hit, skip | _ABSORB):
        _land(state, hit, -hit.amount, events.DAMAGE_DEALT, events.DAMAGE_TAKEN)


def heal(state: WorldState, hit: Hit, skip: int) -> None:
    if state.trace is not None:
        hit.ledger = Ledger(hit.amount)
    if _approach(state, hit, skip, events.HEAL_OUT, events.HEAL_IN):
        _land(state, hit, hit.amount, events.HEAL_DEALT, events.HEAL_TAKEN)


def _withstand(state: WorldState, hit: Hit, skip: int) -> bool:
    """The stages after rounding: shields, and the last chance to survive."""
    target = hit.victim
    if (state.audible | target.hearing) & _OF_ABSORBING and not skip & _ABSORB:
        offered = hit.amount
        if not _stage(state, hit, events.DAMAGE_ABSORB, target):
            return False
        _floor(hit)
        hit.absorbed = offered - hit.amount if hit.amount < offered else 0.0
    if (state.audible | target.hearing) & _OF_KILLING and not skip & _LETHAL and _would_kill(state, hit):
        if not _stage(state, hit, events.DAMAGE_LETHAL, target):
            return False
        _floor(hit)
    return True


def _is_immune(state: WorldState, hit: Hit) -> bool:
    buff = immunity(state, hit.victim, hit.tags)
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
    source = hit.source
    target = hit.victim
    if target.dead or target is state.environment:
        _stop(state, hit, incoming.family, "dead" if target.dead else "immune")
        return False
    if (state.audible | source.hearing) & outgoing.bit and not skip & _OUT and not _stage(state, hit, outgoing, source):
        return False
    if (state.audible | target.hearing) & incoming.bit and not skip & _IN and not _stage(state, hit, incoming, target):
        return False
    if hit.amount <= 0.0:
        _floor(hit)
    if target.health.pool.rounding:
        hit.amount = rounded(target.health.pool.rounding, hit.amount)
    if hit.ledger is not None:
        tracing.enter_rule(hit.ledger, "round", hit.amount)
    return True


def _stage(state: WorldState, hit: Hit, type: EventType, about: ActorState) -> bool:
    """Let handlers change the hit, and say whether it goes on."""
    if state.library.events.declared:
        hit.fields = _own_fields(state, hit, type)
    if (state.audible | state.library.kept_events) & type.bit or hit.ledger is not None:
        event = _separate_event(hit, type, about)
        if hit.ledger is not None:
            tracing.open_stage(hit.ledger, event)
        raise_now(state, event)
        hit.amount = event.amount
        hit.cancelled = event.cancelled
    else:
        hit.type = type
        hit.about = about
        hit.horizon = state.serial
        deliver(state, hit)
    if hit.cancelled or hit.victim.dead:
        _stop(state, hit, type.family, "cancelled" if hit.cancelled else "dead")
        return False
    return True


def _own_fields(state: WorldState, hit: Hit, type: EventType) -> dict[str, object]:
    """Each event has its own copy, as it may be written to after the hit has gone on."""
    declared = state.library.events.declared.get(type.family)
    return {**declared, **hit.fields} if declared else NO_FIELDS


def _separate_event(hit: Hit, type: EventType, about: ActorState) -> Event:
    event = Event(type, hit.source, hit.victim, about, hit.sender, hit.tags, hit.fields)
    event.amount = hit.amount
    event.raw = hit.raw
    event.excess = hit.excess
    event.absorbed = hit.absorbed
    event.ledger = hit.ledger
    return event


def _would_kill(state: WorldState, hit: Hit) -> bool:
    health = hit.victim.health
    before = pool_value(state, hit.victim, health)
    return fit(health, before - hit.amount) <= 0.0 and not is_undying(state, hit.victim)


def _land(state: WorldState, hit: Hit, change: float, dealt: EventType, taken: EventType) -> None:
    target = hit.victim
    health = target.health
    before = health.value if health.stamp == target.epoch else pool_value(state, target, health)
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
    if (state.audible | hit.source.hearing) & dealt.bit:
        may_be_kept = (state.audible | state.library.kept_events) & dealt.bit
        _tell(state, hit, dealt, hit.source, not may_be_kept and hit.ledger is None)
    if (state.audible | target.hearing) & taken.bit:
        _tell(state, hit, taken, target, False)


def _tell(state: WorldState, hit: Hit, type: EventType, about: ActorState, as_itself: bool) -> None:
    event = hit if as_itself else _separate_event(hit, type, about)
    event.type = type
    event.about = about
    if state.library.events.declared:
        event.fields = _own_fields(state, hit, type)
    raise_later(state, event)
