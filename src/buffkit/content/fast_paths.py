"""Marking the effects and handlers that the fast paths of `rules.fast_paths` can serve, by their shape alone."""

from __future__ import annotations

from buffkit import events, limits
from buffkit.actions.fields import EventRead
from buffkit.actions.names import Owner
from buffkit.actions.strikes import Strike
from buffkit.actions.verb import Block
from buffkit.clock import INF, to_units
from buffkit.content.linking import Linking
from buffkit.definitions.base import Handler, PlainHit
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import EffectDef
from buffkit.formula.nodes import Formula
from buffkit.schema.common import ABOUT

# Each path serves only these fields, so a new field turns it off until it is added here.
_HARMLESS = {*(field.name for field in ABOUT), "id", "tags", "visible", "offline", "survives_death"}
_OF_PLAIN_INSTANT = {*_HARMLESS, "do"}
_OF_MODIFIERS_ONLY = {*_HARMLESS, "modify", "duration"}
# A tick is served, whatever happened when the buff was applied and will happen when it ends.
_OF_PLAIN_TICK = {
    *_OF_MODIFIERS_ONLY,
    *("on", "period", "tick_at_start", "partial", "vars", "requires", "merge", "limit"),
    *("immune", "shield", "grants", "undying", "until"),
}
_OF_PLAIN_HIT = {"damage", "heal", "to", "tags", "skip"}


def mark_fast_paths(linking: Linking) -> None:
    health = linking.library.pools["health"]
    for effect in linking.library.effects.values():
        linking.library.effects_by_key.update({effect.name: effect, effect.id: effect})
        for handler in effect.table.handlers:
            handler.plain_hit = _plain_hit(handler, health)
        if effect.instant:
            hit = _only_hit(effect, events.EFFECT_CREATED)
            if hit is not None and hit.amount.fixed and _has_only(effect, _OF_PLAIN_INSTANT):
                effect.plain_instant = hit
        elif effect.period is not None:
            is_regular = effect.period.fixed and limits.RAPID_SECONDS <= effect.period.amount < INF
            if is_regular and _has_only(effect, _OF_PLAIN_TICK):
                effect.plain_tick = _only_hit(effect, events.EFFECT_PERIOD)
                _keep_time(effect, effect.period)
        elif _has_only(effect, _OF_MODIFIERS_ONLY) and _is_unseen(effect):
            effect.only_modifies = True
            if effect.duration is not None:
                _keep_time(effect, effect.duration)
        effect.has_fast_timers = effect.only_modifies or effect.plain_tick is not None


def _has_only(definition: EffectDef | Strike, fields: set[str]) -> bool:
    return definition.written <= fields and not (isinstance(definition, EffectDef) and definition.may_sleep)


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
    if handler.condition or handler.cooldown or handler.repeat or health.impact.is_wide or health.impact.stats:
        return None
    if not (isinstance(body, Block) and len(body.actions) == 1 and isinstance(strike := body.actions[0], Strike)):
        return None
    to = strike.to.node
    strikes_back = isinstance(to, EventRead) and to.name == "source"
    is_steady = "passing" not in strike.amount.reads and strike.amount.amount >= 0
    if not _has_only(strike, _OF_PLAIN_HIT) or not is_steady or not (strikes_back or isinstance(to, Owner)):
        return None
    family = [event for event in events.BUILT_IN if event.family == ("heal" if strike.heals else "damage")]
    return PlainHit(strike.amount, strike.heals, strikes_back, health.rounding, family)


def _is_unseen(effect: EffectDef) -> bool:
    """Whether it lasts a fixed time, and nothing but the stats that it modifies can tell that it came or went."""
    duration = effect.duration
    if duration is not None and not (duration.fixed and duration.amount >= limits.RAPID_SECONDS):
        return False
    return not effect.impact.is_wide and effect.impact.stats == sorted(effect.modified_slots)
