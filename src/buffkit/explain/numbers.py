"""Why a stat or a pool has its value."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.wording import credit, known, spelt
from buffkit.definitions.items import changes_nothing
from buffkit.definitions.numbers import OPERATIONS, ROUNDINGS, PoolDef, StatDef, Terms, rounded
from buffkit.definitions.senders import ModifierDef
from buffkit.dispatch.dormancy import is_active, is_surplus_aura, is_willing, suppressor_of
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_number
from buffkit.handles.actor import Actor
from buffkit.handles.explanation import Explanation, IgnoredReason, Modifier, mentions
from buffkit.rules import drafts, pools
from buffkit.state.records import ActorState, BuffState
from buffkit.state.world import Frame, WorldState, actor_frame, frame_of


def explain(actor: Actor, name: str) -> Explanation:
    value = actor[name]
    state = actor._bridge.state
    pool = state.library.pools.get(name)
    if pool is not None:
        parts, formulas = _of_pool(state, actor._record, pool)
    else:
        parts, formulas = _of_stat(actor._bridge, actor._record, state.library.stats[name])
    texts = {part: spelt(formula) for part, formula in formulas.items() if formula is not None and not formula.fixed}
    numbers = [*state.library.stats, *state.library.pools] if texts else []
    read = [name for name in numbers if any(mentions(text, name) for text in texts.values())]
    inputs = {name: actor[name] for name in read if not actor._is_hidden(name)}
    told = Explanation(name=name, actor=actor, value=value, formulas=texts, inputs=inputs, **parts)
    result = min(max(rounded(ROUNDINGS.index(told.rounding), told.modified), told.min), told.max)
    is_known = not any(map(math.isnan, (told.modified, told.min, told.max)))
    return told if is_known and math.isclose(result, value, abs_tol=1e-9) else replace(told, complete=False)


_Parts = tuple[dict[str, Any], dict[str, Formula | None]]


def _of_pool(state: WorldState, actor: ActorState, pool: PoolDef) -> _Parts:
    held = actor.pools[pool.slot]
    value = pools.pool_value(state, actor, held)
    # A dead actor's health is 0 whatever its minimum.
    bounds = {"min": min(held.low, value), "max": held.high}
    parts = {"base": value, "bonus": 0.0, "modifiers": (), "ignored": (), "modified": value, "rounding": None}
    formulas = {"min": pool.low, "max": pool.high, "regen": pool.regen}
    return {**parts, **bounds, "regen": 0.0 if held.flow is None else held.flow.rate}, formulas


def _of_stat(bridge: Bridge, actor: ActorState, stat: StatDef) -> _Parts:
    state = bridge.state
    held = actor.stats[stat.slot]
    frame = actor_frame(state, actor)
    base = (held.base if held.has_base else number_or_nan(stat.base, frame)) + held.bonus
    sources = [(buff, buff.effect.modifiers[stat.slot]) for buff in actor.buffs if stat.slot in buff.effect.modifiers]
    parts = {
        "base": base,
        "bonus": held.bonus,
        **modifier_parts(bridge, base, sources),
        "rounding": ROUNDINGS[stat.rounding],
        "min": -math.inf if stat.low is None else number_or_nan(stat.low, frame),
        "max": math.inf if stat.high is None else number_or_nan(stat.high, frame),
    }
    return parts, {"base": None if held.has_base else stat.base, "min": stat.low, "max": stat.high}


def number_or_nan(formula: Formula, frame: Frame) -> float:
    """A failure is no news: reading the stat has reported it, or a dormant buff's `while` was guarding against it."""
    try:
        return as_number(drafts.reveal(formula, frame))
    except HandlerError:
        return math.nan


def modifier_parts(bridge: Bridge, base: float, sources: list[tuple[BuffState, ModifierDef]]) -> dict[str, Any]:
    """The parts of an `Explanation` that come of modifiers."""
    found = _modifiers(bridge, sources)
    counted = sorted((part for part in found if part.reason is None), key=lambda p: OPERATIONS.index(p.operation))
    terms = Terms()
    for part in counted:
        terms.take(part.operation, part.amount)
    ignored = tuple(part for part in found if part.reason is not None)
    return {"modifiers": tuple(counted), "ignored": ignored, "modified": terms.applied_to(base)}


def _modifiers(bridge: Bridge, sources: list[tuple[BuffState, ModifierDef]]) -> list[Modifier]:
    state = bridge.state
    overriding = [(buff, modifier) for buff, modifier in sources if modifier.override and is_active(state, buff)]
    winner = overriding[-1][0] if overriding else None
    found = []
    for buff, modifier in sources:
        for operation, formula in modifier.operations:
            amount = number_or_nan(formula, frame_of(state, buff))
            if buff.effect.item is not None and changes_nothing(operation, amount):
                continue
            has_won = operation == "override" and overriding[-1:] == [(buff, modifier)]
            reason, by, excuse = _standing(state, buff, None if has_won else winner)
            how = "" if formula.fixed or not isinstance(formula.written, str) else f": {formula.written}"
            late = ", added last" if operation == "add_last" else ""
            found.append(
                Modifier(
                    buff=bridge.wrap(buff),
                    caster=bridge.actor(buff.caster),
                    operation=operation,
                    amount=amount,
                    reason=reason,
                    by=bridge.wrap(by),
                    place=known(formula.place),
                    text=credit(buff) + (f" does not count: {excuse}" if reason else late + how),
                )
            )
    return found


def _standing(
    state: WorldState, buff: BuffState, winner: BuffState | None
) -> tuple[IgnoredReason | None, BuffState | None, str]:
    if is_active(state, buff):
        return (None, None, "") if winner is None else ("overridden", winner, f"{credit(winner)} overrides it")
    effect = buff.effect
    suppressor = suppressor_of(state, buff) if effect.is_suppressible else None
    if suppressor is not None:
        return "suppressed", suppressor, f"{credit(suppressor)} suppresses it"
    if effect.is_capped_aura and is_surplus_aura(state, buff):
        return "dormant", None, f"older areas already give {effect.title} as often as it stacks"
    if effect.group is not None and is_willing(state, buff):
        for rival in buff.owner.buffs:
            if rival.effect.group == effect.group and is_active(state, rival):
                return "weaker", rival, f"it is weaker than {credit(rival)}, in the group {effect.group}"
    unless = "" if effect.condition is None else f" unless {spelt(effect.condition)}"
    return "dormant", None, f"it is dormant{unless}"
