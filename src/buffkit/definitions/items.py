"""Items: buffs with a title, `meta`, tags or modifiers of their own.

Each has a changed copy of its effect, so no rule has to know of items, and other buffs pay nothing for them.
"""

from __future__ import annotations

from typing import Any, cast

from buffkit.definitions.base import NOWHERE, Values, fixed
from buffkit.definitions.numbers import OPERATIONS, WIDE, StatDef
from buffkit.definitions.senders import EffectDef, Item, ModifierDef
from buffkit.formula.nodes import Add, Constant, Formula, Multiply
from buffkit.formula.values import show
from buffkit.tags import expand, fold


def changes_nothing(operation: str, amount: float) -> bool:
    return operation != "override" and amount == (1.0 if operation == "multiply" else 0.0)


def with_item(effect: EffectDef, item: Item) -> EffectDef:
    copy = EffectDef(effect.kind, effect.name, effect.var_names, effect.instant)
    # A compiled class has no `__dict__`, and `copy.copy` cannot make one.
    for name, value in cast(Any, effect).__getstate__().items():
        setattr(copy, name, value)
    copy.item = item
    copy.title = item.title or effect.title
    inherited = {fold(tag) for tag in effect.own_tags}
    copy.own_tags = effect.own_tags + [tag for tag in item.tags if fold(tag) not in inherited]
    copy.tags = effect.tags | expand(item.tags)
    copy.note_suppressed(effect.suppressed_tags)
    copy.modifiers = dict(effect.modifiers)
    for stat, amounts in item.modify.items():
        copy.modifiers[stat.slot] = _joined(effect.modifiers.get(stat.slot), amounts)
    added: list[StatDef] = [stat for stat in item.modify if stat.slot not in effect.modifiers]
    copy.modified = effect.modified + added
    copy.modified_slots = list(copy.modifiers)
    # Loading worked these out without the item's tags and modifiers.
    copy.impact = copy.vars_impact = WIDE
    copy.plain_instant = copy.plain_tick = None
    copy.only_modifies = copy.has_fast_timers = False
    return copy


def _joined(modifier: ModifierDef | None, amounts: dict[str, float]) -> ModifierDef:
    values = Values(NOWHERE, "effect", [])
    for operation in OPERATIONS:
        formula: Formula | None = None if modifier is None else getattr(modifier, operation)
        values.linked[operation] = _on_top(formula, operation, amounts[operation]) if operation in amounts else formula
    return ModifierDef(values)


def _on_top(formula: Formula | None, operation: str, amount: float) -> Formula:
    if formula is None or operation == "override":
        return fixed(amount)
    multiplies = operation == "multiply"
    if formula.fixed:
        return Formula(Constant(formula.amount * amount if multiplies else formula.amount + amount), formula.place)
    node = Multiply(formula.node, Constant(amount)) if multiplies else Add(formula.node, Constant(amount))
    written = f"({formula.written}) {'*' if multiplies else '+'} {show(amount)}"
    joined = Formula(node, formula.place, formula.reads, written if isinstance(formula.written, str) else None)
    joined.numbers_read = formula.numbers_read
    return joined
