"""Marking the effects and handlers that the fast paths of `rules.fast_paths` can serve, by their shape alone."""

from __future__ import annotations

from buffkit import events, limits
from buffkit.actions.combat_verbs import Strike
from buffkit.actions.fields import EventRead
from buffkit.actions.names import Owner
from buffkit.actions.verb import Block
from buffkit.clock import INF, to_units
from buffkit.content.linking import Linking
from buffkit.definitions.base import Handler, PlainHit
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import EffectDef
from buffkit.formula.nodes import Formula


def mark_fast_paths(linking: Linking) -> None:
    health = linking.library.pools["health"]
    for effect in linking.library.effects.values():
        linking.library.effects_by_key.update({effect.name: effect, effect.id: effect})
        for handler in effect.table.handlers:
            handler.plain_hit = _plain_hit(handler, health)
        if effect.script is not None or effect.may_sleep or effect.clock is not None or effect.rate is not None:
            continue
        is_unconditional = not effect.vars and effect.requires is None
        if effect.instant:
            hit = _only_hit(effect, events.EFFECT_CREATED)
            effect.plain_instant = hit if hit is not None and hit.amount.fixed and is_unconditional else None
        elif effect.period is not None:
            if effect.period.fixed and limits.RAPID_SECONDS <= effect.period.amount < INF:
                effect.plain_tick = _only_hit(effect, events.EFFECT_PERIOD)
                _keep_time(effect, effect.period)
        elif is_unconditional and _only_modifies(linking, effect):
            effect.only_modifies = True
            if effect.duration is not None:
                _keep_time(effect, effect.duration)


def _keep_time(effect: EffectDef, formula: Formula) -> None:
    effect.fixed_seconds = formula.amount
    effect.fixed_units = to_units(formula.amount)
    effect.fixed_delay = int(min(effect.fixed_units, 1e300))


def _only_hit(effect: EffectDef, event: events.EventType) -> PlainHit | None:
    handlers = effect.table.own.get(event.index, [])
    hit = handlers[0].plain_hit if len(handlers) == 1 else None
    return None if hit is None or hit.strikes_back else hit


def _plain_hit(handler: Handler, health: PoolDef) -> PlainHit | None:
    """A handler that does nothing but damage or heal, from its caster, its owner or the event's source."""
    body = handler.body
    if handler.condition is not None or handler.cooldown is not None or health.followed:
        return None
    if not (isinstance(body, Block) and len(body.actions) == 1 and isinstance(strike := body.actions[0], Strike)):
        return None
    to = strike.to.node
    strikes_back = isinstance(to, EventRead) and to.name == "source"
    is_steady = "passing" not in strike.amount.reads and strike.amount.amount >= 0
    if strike.source is not None or strike.fields or not is_steady or not (strikes_back or isinstance(to, Owner)):
        return None
    family = [event for event in events.BUILT_IN if event.family == ("heal" if strike.heals else "damage")]
    return PlainHit(strike.amount, strike.heals, strikes_back, health.rounding, family)


def _only_modifies(linking: Linking, effect: EffectDef) -> bool:
    """Whether it only modifies stats, for a fixed time, and no live formula can tell that it came or went."""
    duration = effect.duration
    if duration is not None and not (duration.fixed and duration.amount >= limits.RAPID_SECONDS):
        return False
    if effect.table.handlers or effect.immune or effect.grants or effect.undying:
        return False
    if effect.merge is not None or effect.limit is not None or effect.until is not None:
        return False
    gives = {"buffs", *(f"stat:{stat.name}" for stat in effect.modified)}
    gives.update(f"{kind}:{tag}" for tag in effect.tags for kind in ("tag", "below"))
    return gives.isdisjoint(linking.live_reads)
