"""Linking `modify_abilities`: finding the abilities that each key matches, and wrapping their formulas."""

from __future__ import annotations

from collections import defaultdict

from buffkit import tags
from buffkit.actions.names import ModifiedNumber
from buffkit.content.linking import Linking
from buffkit.content.source import Sections, Written
from buffkit.definitions.library import Library
from buffkit.definitions.senders import AbilityDef, Cost, EffectDef, ModifierDef
from buffkit.errors import Place, brief, unknown
from buffkit.formula.nodes import LIST, TEXT, Constant, Formula
from buffkit.rules.ability_modifiers import PATH_GROUPS, PLAIN_PATHS, written_formula


def paths_of(library: Library, ability: AbilityDef) -> list[str]:
    """Its numbers that can be modified."""
    variables = zip(ability.var_names, ability.vars, strict=False)
    numeric = [name for name, formula in variables if formula.node.result not in (TEXT, LIST)]
    # Counted events do not run faster or slower.
    plain = [path for path in PLAIN_PATHS if path != "rate" or ability.clock is None]
    return [*(f"cost.{pool}" for pool in library.pools), *plain, *(f"vars.{name}" for name in numeric)]


def link_ability_modifiers(linking: Linking, sections: Sections) -> None:
    library = linking.library
    effects = [effect for effect in library.effects.values() if effect.written_ability_modifiers]
    by_tag: dict[str, list[AbilityDef]] = defaultdict(list)
    for ability in library.abilities.values() if effects else ():
        for tag in {parent for given in tags.written(ability.tags) for parent in tags.lineage(given)}:
            by_tag[tag].append(ability)
    for effect in effects:
        for entry in sections["effects"][effect.name].field("modify_abilities").entries():
            if tags.fold(entry.key) in by_tag:
                _link_entry(linking, effect, entry, by_tag[tags.fold(entry.key)])
            else:
                linking.error(entry, unknown("ability or ability's tag", entry.key, by_tag))


def _link_entry(linking: Linking, effect: EffectDef, entry: Written, abilities: list[AbilityDef]) -> None:
    paths = {ability: paths_of(linking.library, ability) for ability in abilities}
    for path, values in effect.written_ability_modifiers[entry.key].items():
        modifier = ModifierDef(values)
        having = [ability for ability in abilities if path in paths[ability]]
        if not having:
            linking.error(entry.field(path), _why_not(entry.key, path, abilities, paths))
        for ability in having:
            effect.ability_modifiers.setdefault(ability, []).append((path, modifier))
            if path not in ability.modified:
                _wrap(linking.library, ability, path, values.place)


def _why_not(key: str, path: str, abilities: list[AbilityDef], paths: dict[AbilityDef, list[str]]) -> str:
    known = {each for some in paths.values() for each in some}
    if path == "rate":
        return f"the cooldown of {brief(key)} is on a clock, and counted events do not run faster or slower"
    if any(path == f"vars.{name}" for ability in abilities for name in ability.var_names):
        return f"{brief(path)} of {brief(key)} is no number"
    if path in PATH_GROUPS:
        return "write the whole path as one key, as in {cost.mana: {add: 1}} or {vars.count: {add: 1}}"
    meant = [whole for whole in (f"vars.{path}", f"cost.{path}") if whole in known]
    return unknown(f"number of {key}", path, [meant[0]] if meant else known)


def _wrap(library: Library, ability: AbilityDef, path: str, place: Place) -> None:
    written = ability.modified[path] = written_formula(ability, path)
    if path == "level":
        return
    base = written or Formula(Constant(PLAIN_PATHS.get(path, 0.0)), place)
    formula = Formula(ModifiedNumber(path, base), base.place, base.reads | {"modifiers"}, base.written)
    formula.numbers_read = base.numbers_read
    group, _, name = path.partition(".")
    if group == "vars":
        ability.vars[ability.var_slots[name]] = formula
    elif group == "cost":
        ability.cost[library.pools[name]] = formula
        ability.costs = [Cost(pool, each) for pool, each in ability.cost.items()]
    else:
        setattr(ability, path, formula)
    ability.is_instant &= path != "cast_time"
    ability.has_one_charge &= path != "charges"
