"""Why a number of an ability, such as its cost, has its value."""

from __future__ import annotations

import math

from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.wording import spelt
from buffkit.content.ability_modifiers import paths_of
from buffkit.definitions.numbers import ROUNDINGS, rounded
from buffkit.explain.numbers import modifier_parts, number_or_nan
from buffkit.handles.explanation import Explanation
from buffkit.rules import ability_modifiers, charges, drafts
from buffkit.state.records import ActorState
from buffkit.state.set_rolls import SetRolls


def explain(bridge: Bridge, actor: ActorState, name: str, path: str) -> Explanation:
    """As for a use on the actor itself, with each roll at its middle."""
    state = bridge.state
    ability = validation.named(state.library.abilities, name, "ability")
    validation.named(dict.fromkeys(paths_of(state.library, ability), True), path, f"number of {ability.name}")
    written = ability_modifiers.written_formula(ability, path)
    outer, state.set_rolls = state.set_rolls, SetRolls((0.5,))
    try:
        frame = drafts.draft(state, ability, actor, max(1, charges.level_of(state, actor, ability)), actor, 1.0)
        base = ability_modifiers.PLAIN_PATHS.get(path, 0.0) if written is None else number_or_nan(written, frame)
    finally:
        state.set_rolls = outer
    sources = ability_modifiers.sources(actor, ability, path)
    low = ability_modifiers.least(path, base)
    if path == "level":
        base = float(charges.base_level(state, actor, ability))
        # No modifier gives an ability that the actor lacks.
        sources, low = (sources, low) if base else ([], 0.0)
    parts = modifier_parts(bridge, base, sources)
    rounding = "down" if path in ability_modifiers.WHOLE_PATHS else None
    value = max(rounded(ROUNDINGS.index(rounding), parts["modified"]), low)
    return Explanation(
        name=f"{ability.name}.{path}",
        actor=bridge.actor(actor),
        value=value,
        base=base,
        bonus=0.0,
        rounding=rounding,
        min=low,
        max=math.inf,
        formulas={} if written is None or written.fixed else {"base": spelt(written)},
        inputs={},
        complete=not math.isnan(value),
        **parts,
    )
