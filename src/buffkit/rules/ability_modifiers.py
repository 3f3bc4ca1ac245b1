"""What `modify_abilities` does to the numbers of an ability. A path, such as `cost.mana`, names one of them.

Loading wraps the formula of each number that some effect modifies, so whatever evaluates that formula gets the modified
number, and other abilities pay nothing.
"""

from __future__ import annotations

from typing import Final

from buffkit.clock import INF
from buffkit.definitions.numbers import Terms
from buffkit.definitions.senders import AbilityDef, ModifierDef
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import defined, round_down
from buffkit.rules.ending import end
from buffkit.rules.senders import at_least_one
from buffkit.state.buff_index import candidates
from buffkit.state.live import holds, note, touch
from buffkit.state.records import ActorState, BuffState, CastState
from buffkit.state.world import WorldState, frame_of

# These are followed by the name of a pool or a var.
PATH_GROUPS: Final = ("cost", "vars")
# The other paths, each with its number for an ability that does not give one.
PLAIN_PATHS: Final = {"cooldown": 0.0, "cast_time": 0.0, "range": INF, "charges": 1.0, "rate": 1.0, "level": 1.0}
WHOLE_PATHS: Final = ("charges", "level")
# These belong to the actor's hold on the ability, and not to one cast.
_NEVER_KEPT: Final = ("charges", "rate", "level")
# Always among a cast's `modifiers`: whether spending a buff has made its `requires` false.
_EXCUSED: Final = "excused"
_NO_MODIFIERS: Final[list[tuple[str, ModifierDef]]] = []


def written_formula(ability: AbilityDef, path: str) -> Formula | None:
    """Of a number before its modifiers; `None` if the ability leaves it out."""
    if path in ability.modified:
        return ability.modified[path]
    group, _, name = path.partition(".")
    if group == "cost":
        return next((formula for pool, formula in ability.cost.items() if pool.name == name), None)
    if group == "vars":
        return ability.vars[ability.var_slots[name]]
    formula: Formula | None = None if path == "level" else getattr(ability, path)
    return formula


def least(path: str, base: float) -> float:
    """A modifier can make an ability free, but never makes it pay its caster."""
    if path.startswith("vars."):
        return -INF
    return 1.0 if path == "level" else min(base, 0.0)


def sources(actor: ActorState, ability: AbilityDef, path: str) -> list[tuple[BuffState, ModifierDef]]:
    """Oldest first, including dormant buffs."""
    return [
        (buff, modifier)
        for buff in candidates(actor, ability)
        for modified, modifier in buff.effect.ability_modifiers.get(ability, _NO_MODIFIERS)
        if modified == path
    ]


def _gather(state: WorldState, actor: ActorState, ability: AbilityDef, path: str, is_use: bool) -> Terms:
    terms = Terms()
    if state.unseen_modifiers:
        unseen = state.unseen_modifiers.get(actor.id, {}).get(ability, {}).get(path)
        if isinstance(unseen, list):
            terms.take_list(unseen)
    for buff, modifier in sources(actor, ability, path):
        if (is_use or buff.effect.uses_slot < 0) and is_active(state, buff):
            for operation, formula in modifier.operations:
                terms.take(operation, formula.amount if formula.fixed else formula.number(frame_of(state, buff)))
    return terms


def modified(state: WorldState, cast: CastState, path: str, base: float) -> float:
    """By the modifiers that a cast has kept or, if it has not started, by those now in force."""
    if cast.modifiers and path not in _NEVER_KEPT:
        terms = Terms()
        kept = cast.modifiers.get(path)
        if isinstance(kept, list):
            terms.take_list(kept)
    else:
        terms = _gather(state, cast.caster, cast.ability, path, True)
    number = max(defined(terms.applied_to(base)), least(path, base))
    return round_down(number) if path in WHOLE_PATHS else number


def modified_level(state: WorldState, actor: ActorState, ability: AbilityDef, level: int) -> int:
    """Levels are asked for by rules that cannot stop half way, so a failure is reported."""
    try:
        return at_least_one(defined(_gather(state, actor, ability, "level", True).applied_to(float(level))))
    except HandlerError as error:
        state.report(error)
        return level


def keep(state: WorldState, cast: CastState, is_use: bool) -> list[BuffState]:
    """Fix the modifiers of a cast that is about to start, and give the buffs from which it is to take a use.

    The `cast` action is no use, so a buff that counts uses leaves it alone.
    """
    ability = cast.ability
    actor = cast.caster
    kept: dict[str, object] = {_EXCUSED: False}
    for path in ability.modified:
        if path not in _NEVER_KEPT:
            kept[path] = _gather(state, actor, ability, path, is_use).as_list()
    cast.modifiers = kept
    counting = [buff for buff in candidates(actor, ability) if buff.effect.uses_slot >= 0]
    return [buff for buff in counting if ability in buff.effect.ability_modifiers and is_active(state, buff)]


def take_uses(state: WorldState, cast: CastState, buffs: list[BuffState]) -> None:
    requires = cast.ability.requires
    was_met = requires is not None and "unrepeatable" not in requires.reads and holds(requires, frame_of(state, cast))
    for buff in buffs:
        left = buff.vars[buff.effect.uses_slot]
        if not buff.ended and isinstance(left, float):
            buff.vars[buff.effect.uses_slot] = left - 1.0
            note(state, buff)
    touch(state, cast.caster)
    for buff in buffs:
        if is_spent(buff):
            end(state, buff, "spent")
    if requires is not None and was_met and cast.modifiers and not holds(requires, frame_of(state, cast)):
        # It asks for the very buff that it has spent.
        cast.modifiers[_EXCUSED] = True


def is_excused(cast: CastState) -> bool:
    return cast.modifiers is not None and cast.modifiers.get(_EXCUSED) is True


def is_spent(buff: BuffState) -> bool:
    left = buff.vars[buff.effect.uses_slot]
    return not isinstance(left, float) or round_down(left) < 1.0
