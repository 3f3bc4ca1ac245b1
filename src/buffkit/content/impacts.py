"""What each common change can reach, worked out from what the content's live formulas read.

Only a stat can be voided by itself. If a change can reach any other live formula, its impact is wide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from buffkit import events
from buffkit.content.linking import Linking
from buffkit.definitions.numbers import WIDE, Impact, StatDef
from buffkit.definitions.senders import AbilityDef, EffectDef
from buffkit.formula.nodes import Formula
from buffkit.schema.common import ABOUT

# The fields of an effect that concern live values only through its stats, tags and grants. With any other field, a new
# one too, the effect's impact is wide.
_NARROW_FIELDS = {
    *(field.name for field in ABOUT),
    *("id", "tags", "vars", "script", "on", "do", "visible", "offline", "limit", "requires", "survives_death"),
    *("duration", "period", "tick_at_start", "partial", "clock", "merge", "modify", "immune", "shield", "grants"),
}


class _Reach:
    def __init__(self, linking: Linking) -> None:
        library = linking.library
        self.stats = library.stats
        feeding: dict[Formula, StatDef] = {
            formula: stat for stat in library.stats.values() for formula in (stat.base, stat.low, stat.high) if formula
        }
        for effect in library.effects.values():
            feeding |= {formula: stat for stat in effect.modified for formula in effect.modifiers[stat.slot].formulas}
        # By what is read: the keys that change with it.
        self.followers: dict[str, set[str]] = defaultdict(set)
        self.wide: set[str] = set()
        for formula in linking.live_formulas:
            if formula not in feeding:
                self.wide |= formula.reads
                continue
            for read in formula.reads:
                self.followers[read] |= {f"stat:{feeding[formula].name}", f"base:{feeding[formula].name}"}
        for ability in library.abilities.values():
            if ability.input.queue is not None:
                self.wide |= _awaited_by(ability)
        self.known: dict[frozenset[str], Impact] = {}

    def of(self, changed: Iterable[str]) -> Impact:
        keys = frozenset(key for key in changed if key in self.followers or key in self.wide or key.startswith("stat:"))
        if keys not in self.known:
            reached, pending = set(keys), list(keys)
            while pending:
                fresh = self.followers.get(pending.pop(), set()) - reached
                reached |= fresh
                pending += fresh
            slots = sorted(self.stats[key[5:]].slot for key in reached if key.startswith("stat:"))
            self.known[keys] = Impact(slots, False) if self.wide.isdisjoint(reached) else WIDE
        return self.known[keys]


def _awaited_by(ability: AbilityDef) -> set[str]:
    """What may end the wait of a queued use."""
    keys = {"casting", f"charges:{ability.name}", *(f"pool:{pool.name}" for pool in ability.cost)}
    return keys.union(*(formula.reads for formula in ability.cost.values()))


def mark_impacts(linking: Linking) -> None:
    library = linking.library
    reach = _Reach(linking)
    library.casting_impact = reach.of(["casting"])
    library.has_turning_areas = any(area.turns for area in library.areas.values())
    library.heeds_facing = linking.reads_facing or library.has_turning_areas
    for pool in library.pools.values():
        pool.impact = reach.of([f"pool:{pool.name}"])
    granted: set[AbilityDef] = set()
    for sender in library.senders():
        sender.vars_impact = reach.of(["buffs"])
        if sender.script is not None:
            linking.keep(events.BUILT_IN)
    for effect in library.effects.values():
        granted.update(effect.grants)
        is_narrow = effect.written <= _NARROW_FIELDS and not effect.may_sleep
        effect.impact = reach.of(_given_by(effect)) if is_narrow else WIDE
        if effect.uses_slot >= 0 or any(
            reading.is_live and "vars" in reading.formula.reads for reading in effect.readings
        ):
            effect.vars_impact = effect.impact
    for ability in library.abilities.values():
        ability.has_live_level = ability in granted or "level" in ability.modified
        ability.charges_impact = reach.of([f"charges:{ability.name}"]) if ability.rate is None else WIDE
        ability.has_steady_checks = _is_steady(ability) and not ability.modified and "casting" not in linking.live_reads


def _given_by(effect: EffectDef) -> list[str]:
    keys = ["buffs", *(f"stat:{stat.name}" for stat in effect.modified)]
    keys += [f"{kind}:{tag}" for tag in effect.tags for kind in ("tag", "below")]
    return keys + [f"{kind}:{ability.name}" for ability in effect.grants for kind in ("charges", "known", "level")]


def _is_steady(ability: AbilityDef) -> bool:
    """Whether nothing that is evaluated as it starts can make its checks answer differently a moment later."""
    outside_handlers = [reading.formula for reading in ability.readings if not reading.events]
    is_steady = all(formula.reads.isdisjoint(("unrepeatable", "casting")) for formula in outside_handlers)
    return is_steady and not ability.has_input
