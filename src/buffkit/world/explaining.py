"""Why a stat or a pool has its value."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from buffkit.definitions.numbers import ROUNDINGS, PoolDef, StatDef, rounded
from buffkit.definitions.senders import OPERATIONS
from buffkit.dispatch.dormancy import is_active, is_willing
from buffkit.errors import HandlerError, Place
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_number
from buffkit.rules import drafts, pools, stats
from buffkit.state.records import ActorState, BuffState
from buffkit.state.world import Frame, WorldState, actor_frame, frame_of
from buffkit.world.bridge import Bridge
from buffkit.world.senders import Buff
from buffkit.world.wording import at, credit, exact, known, spelt, table

if TYPE_CHECKING:
    from buffkit.world.actor import Actor

_ROUNDED = {"down": "rounded down", "up": "rounded up", "nearest": "rounded to the nearest"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Modifier:
    """One `operation` of one buff: `add`, `increase`, `multiply`, `add_last` or `override`.

    If it did not count, `reason` is `dormant`, or `weaker` or `overridden` with the buff that it lost to as `by`.
    """

    buff: Buff
    caster: Actor
    operation: str
    amount: float
    reason: str | None
    by: Buff | None
    place: Place | None
    text: str

    def __str__(self) -> str:
        return f"{_signed(self.operation, self.amount)} {self.text}{at(self.place)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """`base` with the `modifiers` gives `modified`, which is rounded, raised to `min` and cut to `max` for `value`.

    `bonus` is the part of `base` that `add` actions gave. `formulas` has the text of whichever of `base`, `min` and
    `max` is a formula, and `inputs` the actor's numbers that those read. A pool is all `base`.
    """

    name: str
    actor: Actor
    value: float
    base: float
    bonus: float
    modifiers: tuple[Modifier, ...]
    ignored: tuple[Modifier, ...]
    modified: float
    rounding: str | None
    min: float
    max: float
    formulas: Mapping[str, str]
    inputs: Mapping[str, float]
    # False if the parts do not give the value, as one has failed, or is hidden from a replica.
    complete: bool = True

    @property
    def text(self) -> str:
        """For players: as `str()`, without the files and lines."""
        return self._table(lambda place: "")

    def __str__(self) -> str:
        return self._table(lambda place: "" if place is None else f"  [{place}]")

    def _table(self, source: Callable[[Place | None], str]) -> str:
        is_pool = self.name in self.actor._bridge.state.library.pools
        rows = [] if is_pool else [(exact(self.base - self.bonus), "base" + self._source("base"))]
        if self.bonus:
            rows.append((_signed("add", self.bonus), "added to the base"))
        rows += [(_signed(part.operation, part.amount), part.text + source(part.place)) for part in self.modifiers]
        whole = rounded(ROUNDINGS.index(self.rounding), self.modified)
        if self.rounding is not None and abs(whole - self.modified) > 0:
            rows.append((f"= {exact(whole)}", f"{exact(self.modified)}, {_ROUNDED[self.rounding]}"))
        if whole < self.min or (is_pool and self.min):
            rows.append((f">= {exact(self.min)}", "its min" + self._source("min")))
        if max(whole, self.min) > self.max or (is_pool and self.max < math.inf):
            rows.append((f"<= {exact(self.max)}", "its max" + self._source("max")))
        if not self.complete:
            rows.append(("?", "and something that failed, or that this client cannot see"))
        rows += [(f"({_signed(part.operation, part.amount)})", part.text + source(part.place)) for part in self.ignored]
        return table(f"{self.actor.title}'s {self.name} is {exact(self.value)}", rows)

    def _source(self, part: str) -> str:
        text = self.formulas.get(part)
        if text is None:
            return ""
        read = [f"{name} is {exact(value)}" for name, value in self.inputs.items() if _names(text, name)]
        return f": {text}" + (f", where {' and '.join(read)}" if read and text not in self.inputs else "")


def _signed(operation: str, amount: float) -> str:
    if math.isnan(amount):
        return "?"
    if operation in ("multiply", "override"):
        return f"x{exact(amount)}" if operation == "multiply" else f"= {exact(amount)}"
    sign = "-" if amount < 0 else "+"
    return f"{sign}{exact(abs(amount) * 100)}%" if operation == "increase" else sign + exact(abs(amount))


def _names(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.'\"])(?:owner\.)?{re.escape(name)}(?![\w(])", text) is not None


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
    read = [name for name in numbers if any(_names(text, name) for text in texts.values())]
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
    return {**parts, **bounds}, {"min": pool.low, "max": pool.high}


def _of_stat(bridge: Bridge, actor: ActorState, stat: StatDef) -> _Parts:
    state = bridge.state
    held = actor.stats[stat.slot]
    frame = actor_frame(state, actor)
    base = (held.base if held.has_base else _number(stat.base, frame)) + held.bonus
    found = _modifiers(bridge, [buff for buff in actor.buffs if stat.slot in buff.effect.modifiers], stat)
    counted = sorted((part for part in found if part.reason is None), key=lambda p: OPERATIONS.index(p.operation))
    parts = {
        "base": base,
        "bonus": held.bonus,
        "modifiers": tuple(counted),
        "ignored": tuple(part for part in found if part.reason is not None),
        "modified": _combined(base, counted),
        "rounding": ROUNDINGS[stat.rounding],
        "min": -math.inf if stat.low is None else _number(stat.low, frame),
        "max": math.inf if stat.high is None else _number(stat.high, frame),
    }
    return parts, {"base": None if held.has_base else stat.base, "min": stat.low, "max": stat.high}


def _number(formula: Formula, frame: Frame) -> float:
    """A failure is no news: reading the stat has reported it, or a dormant buff's `while` was guarding against it."""
    try:
        return as_number(drafts.reveal(formula, frame))
    except HandlerError:
        return math.nan


def _combined(base: float, counted: list[Modifier]) -> float:
    added, increase, factors, last, override = (
        [part.amount for part in counted if part.operation == operation] for operation in OPERATIONS
    )
    if override:
        return override[0]
    return stats.combine(base, sum(added), sum(increase), math.prod(factors), sum(last))


def _modifiers(bridge: Bridge, buffs: list[BuffState], stat: StatDef) -> list[Modifier]:
    state = bridge.state
    overriding = [buff for buff in buffs if buff.effect.modifiers[stat.slot].override and is_active(state, buff)]
    winner = overriding[-1] if overriding else None
    found = []
    for buff in buffs:
        for operation in OPERATIONS:
            formula: Formula | None = getattr(buff.effect.modifiers[stat.slot], operation)
            if formula is None:
                continue
            reason, by, excuse = _standing(state, buff, None if buff is winner and operation == "override" else winner)
            how = "" if formula.fixed or not isinstance(formula.written, str) else f": {formula.written}"
            late = ", added last" if operation == "add_last" else ""
            found.append(
                Modifier(
                    buff=bridge.wrap(buff),
                    caster=bridge.actor(buff.caster),
                    operation=operation,
                    amount=_number(formula, frame_of(state, buff)),
                    reason=reason,
                    by=bridge.wrap(by),
                    place=known(formula.place),
                    text=credit(buff) + (f" does not count: {excuse}" if reason else late + how),
                )
            )
    return found


def _standing(state: WorldState, buff: BuffState, winner: BuffState | None) -> tuple[str | None, BuffState | None, str]:
    if is_active(state, buff):
        return (None, None, "") if winner is None else ("overridden", winner, f"{credit(winner)} overrides it")
    effect = buff.effect
    if effect.group is not None and is_willing(state, buff):
        for rival in buff.owner.buffs:
            if rival.effect.group == effect.group and is_active(state, rival):
                return "weaker", rival, f"it is weaker than {credit(rival)}, in the group {effect.group}"
    unless = "" if effect.condition is None else f" unless {spelt(effect.condition)}"
    return "dormant", None, f"it is dormant{unless}"
