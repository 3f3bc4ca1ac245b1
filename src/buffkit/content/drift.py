"""Marking what rests on a value that drifts: see `rules.drifting`."""

from __future__ import annotations

from buffkit.content.linking import Linking
from buffkit.definitions.library import Library
from buffkit.formula.nodes import Formula
from buffkit.rules.drifting import Stepped


def mark_drift(linking: Linking) -> None:
    library = linking.library
    sources = {f"pool:{pool.name}" for pool in library.pools.values() if pool.regen is not None}
    if not sources and "progress" not in linking.live_reads:
        return
    feeding = _formulas_of_stats(library)
    gives = {formula: {f"stat:{name}", f"base:{name}"} for formula, name in feeding.items()}
    gives |= {pool.high: {f"pool:{pool.name}"} for pool in library.pools.values()}
    drifting = _reached(sources | {"progress"}, gives)
    for stat in library.stats.values():
        stat.drifts = f"stat:{stat.name}" in drifting

    def step(*formulas: Formula | None) -> bool:
        found = [formula for formula in formulas if formula is not None and not drifting.isdisjoint(formula.reads)]
        for formula in found:
            formula.node = Stepped(formula.node)
        return bool(found)

    for pool in library.pools.values():
        exact = Formula(pool.high.node, pool.high.place)
        pool.exact_high = exact if step(pool.high) else None
        step(pool.low)
    for effect in library.effects.values():
        effect.is_pulsed = step(effect.condition, effect.strength, effect.until)
    followers = [formula for formula in linking.live_formulas if formula not in feeding]
    library.has_drift = True
    library.has_pulses = "stat:speed" in drifting or any(not drifting.isdisjoint(each.reads) for each in followers)
    library.follows_progress = "progress" in linking.live_reads
    _tell_readers(library, drifting)


def _formulas_of_stats(library: Library) -> dict[Formula, str]:
    found = {each: stat.name for stat in library.stats.values() for each in (stat.base, stat.low, stat.high) if each}
    for effect in library.effects.values():
        found |= {formula: stat.name for stat in effect.modified for formula in effect.modifiers[stat.slot].formulas}
    return found


def _reached(sources: set[str], gives: dict[Formula, set[str]]) -> set[str]:
    reached = set(sources)
    while fresh := {name for formula, names in gives.items() if reached & formula.reads for name in names} - reached:
        reached |= fresh
    return reached


def _tell_readers(library: Library, drifting: set[str]) -> None:
    """The fast paths and the plans must not take such a formula for one that only events can change."""
    for sender in library.senders():
        for reading in sender.readings:
            if not drifting.isdisjoint(reading.formula.reads):
                reading.formula.reads |= {"passing", "drifting"}
    actors = [*library.actors.values(), *(actor for each in library.scenarios.values() for actor in each.actors)]
    for tactic in (tactic for actor in actors for tactic in actor.plan):
        tactic.drifts |= not drifting.isdisjoint(tactic.reads)
