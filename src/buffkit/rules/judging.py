"""Judging a use of an ability: each check, in the order in which it can refuse."""

from __future__ import annotations

from typing import Final

from buffkit.clock import SECOND
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch.dormancy import is_active
from buffkit.formula.values import FORGIVEN, as_number
from buffkit.geometry import EPSILON
from buffkit.rules import (
    ability_modifiers,
    buffs,
    busy,
    charges,
    pools,
    recasts,
    space,
    toggles,
)
from buffkit.rules.ability_modifiers import is_excused
from buffkit.rules.drafts import reveal
from buffkit.rules.hiding import is_hidden_from
from buffkit.rules.stats import has_any_tag, has_tag
from buffkit.state.records import ActorState, CastState, Press, SenderState
from buffkit.state.streams import Bookmark
from buffkit.state.world import Frame, WorldState, frame_of

_NO_BILL: Final[list[float]] = []
QUEUED: Final = "queued"


class Terms:
    """A use that is not simply one of the actor's own abilities as it has it, such as that of a card or a scroll.

    A `level` of 0 is the actor's own, or 1 if it is not `is_owned`. The casts that it is `within` do not make it busy.
    """

    __slots__ = ("given", "is_owned", "level", "within")

    def __init__(self, level: int, given: dict[str, object], is_owned: bool, within: list[CastState]) -> None:
        self.level = level
        self.given = given
        self.is_owned = is_owned
        self.within = within

    def level_for(self, own: int) -> int:
        """0 if the actor must have the ability and does not."""
        return (self.level or own) if self.is_owned and own else 0 if self.is_owned else self.level or 1


class Attempt:
    """A use: `refusal` is why it was refused, or else empty, and then `cast` is what was started.

    The rest is what the failed check found, kept so that it can be put in words later.
    """

    __slots__ = (
        "ability",
        "available",
        "bill",
        "caster",
        "hindrance",
        "level",
        "made",
        "needed",
        "pool",
        "refusal",
        "target",
        "word",
    )

    def __init__(self, ability: AbilityDef, caster: ActorState, level: int, target: object) -> None:
        self.ability = ability
        self.caster = caster
        self.level = level
        self.target = target
        self.made: CastState | None = None
        self.refusal = ""
        self.needed = 0.0
        self.available = 0.0
        self.hindrance: SenderState | None = None
        # The blocking tag, the locked group, or what is wrong with the target.
        self.word = ""
        self.pool: PoolDef | None = None
        # What is to be paid, for each of the ability's `costs`.
        self.bill = _NO_BILL

    @property
    def is_queued(self) -> bool:
        return not self.refusal and self.word == QUEUED

    @property
    def cast(self) -> CastState:
        """Most refusals come before a cast is needed, so theirs is made only for the log."""
        if self.made is None:
            self.made = CastState(self.ability, self.caster, self.level, self.target)
        return self.made


def judge(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> Attempt:
    level = charges.level_of(state, actor, ability) if ability.has_live_level else actor.abilities.get(ability, 0)
    if target is None:
        aim: object = actor
    else:
        aim = target if isinstance(target, ActorState) and not ability.at_point else aim_at(state, ability, target)
    attempt = Attempt(ability, actor, level, aim)
    hindrance = actor.cast
    number = 1
    if ability.has_input or actor.hands is not None:
        if toggles.switched_on(state, actor, ability):
            return attempt
        hindrance = busy.hindrance(state, actor, ability)
        number = recasts.next_number(state, actor, ability)
    if terms is not None:
        level = attempt.level = terms.level_for(level)
        hindrance = None if hindrance in terms.within else hindrance
        # A use that spends no charge is no part of a series of recasts.
        number = number if terms.is_owned else 0
    if level == 0:
        attempt.refusal = "unknown"
    elif actor.dead:
        attempt.refusal = "dead"
    elif hindrance is not None:
        attempt.refusal = "busy"
        attempt.hindrance = hindrance
        if hindrance.ended:
            attempt.word = "recovering from"
    elif ability.blocked_by and has_any_tag(state, actor, ability.blocked_by):
        attempt.refusal = "blocked"
        _find_block(state, attempt)
    elif number > 1 and recasts.gap_left(state, actor, ability):
        attempt.refusal = "cooldown"
        attempt.needed = recasts.gap_left(state, actor, ability) / SECOND
    elif number == 1 and not charges.has_one(state, actor, ability):
        attempt.refusal = "cooldown"
        attempt.needed = charges.cooldown_left(state, actor, ability)
    elif ability.lockout and _is_locked(state, attempt):
        attempt.refusal = "cooldown"
    elif target is None and ability.needs_target:
        attempt.refusal = "target"
    else:
        cast = attempt.made = CastState(ability, actor, level, aim)
        if ability.has_input or terms is not None:
            press = cast.press = Press()
            press.number = number or 1
            press.is_borrowed = number == 0
            press.is_aside = ability.input.is_concurrent or (terms is not None and actor.cast in terms.within)
        attempt.refusal = last_checks(state, attempt, cast)
    return attempt


def _find_block(state: WorldState, attempt: Attempt) -> None:
    actor = attempt.caster
    for tag in attempt.ability.blocked_by:
        if has_tag(state, actor, tag):
            attempt.word = tag
            for buff in buffs.matching(actor, tag):
                if attempt.hindrance is None and is_active(state, buff):
                    attempt.hindrance = buff
            return


def _is_locked(state: WorldState, attempt: Attempt) -> bool:
    ability = attempt.ability
    actor = attempt.caster
    attempt.needed = charges.lock_left(state, actor, ability)
    if attempt.needed > 0.0:
        attempt.word = max([(actor.locks.get(group, 0), group) for group in ability.lockout])[1]
    return attempt.needed > 0.0


def aim_at(state: WorldState, ability: AbilityDef, target: object) -> object:
    return space.position(state, target) if ability.at_point else space.actor_or_point(state, target)


def last_checks(state: WorldState, attempt: Attempt, cast: CastState) -> str:
    """The checks that run again after the cast time."""
    ability = cast.ability
    caster = cast.caster
    if not _is_fit_target(state, cast):
        attempt.word = _unfitness(state, cast)
        return "target"
    if ability.range is not None:
        attempt.available = ability.range.number(Frame(state, cast, caster))
        attempt.needed = space.distance_between(state, caster, cast.target)
        if attempt.needed > attempt.available + EPSILON:
            return "range"
    if state.terrain is not None and ability.needs_sight:
        x, y = space.locate(state, caster)
        if cast.target is not state.environment and not space.sees(state, x, y, cast.target):
            return "sight"
    if ability.requires is not None and not ability.requires.truth(Frame(state, cast, caster)) and not is_excused(cast):
        return "requires"
    return "cost" if ability.costs and not can_pay(state, attempt, cast) else ""


def bill_for(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> dict[str, float]:
    """What a use would cost now, by pool. No roll is spent on it."""
    if toggles.switched_on(state, actor, ability) or recasts.next_number(state, actor, ability) > 1:
        return {}
    aim = actor if target is None else aim_at(state, ability, target)
    own = max(1, charges.level_of(state, actor, ability))
    frame = frame_of(state, CastState(ability, actor, own if terms is None else terms.level_for(own), aim))
    bookmark = Bookmark(state, actor)
    try:
        bill = {cost.pool.name: as_number(reveal(cost.formula, frame)) for cost in ability.costs}
    finally:
        bookmark.rewind()
    # A pool that only a modifier names is no part of the bill while that is not in force.
    written = ability_modifiers.written_formula
    return {name: amount for name, amount in bill.items() if amount or written(ability, f"cost.{name}") is not None}


def can_pay(state: WorldState, attempt: Attempt, cast: CastState) -> bool:
    caster = cast.caster
    attempt.bill = []
    if cast.press is not None and cast.press.number > 1:
        return True
    for cost in cast.ability.costs:
        pool = cost.pool
        held = caster.pools[pool.slot]
        amount = cost.formula.amount if cost.formula.fixed else cost.formula.number(Frame(state, cast, caster))
        before = pools.pool_value(state, caster, held)
        left = before - amount
        if not left >= held.low - FORGIVEN or (pool.is_health and amount > 0.0 and pools.fit(held, left) <= 0.0):
            attempt.pool = pool
            attempt.needed = amount
            attempt.available = before - held.low
            return False
        attempt.bill.append(amount)
    return True


def _is_fit_target(state: WorldState, cast: CastState) -> bool:
    ability = cast.ability
    target = cast.target
    if not isinstance(target, ActorState):
        return ability.at_point
    if state.library.has_untargetable and is_hidden_from(state, target, cast.caster):
        return False
    if ability.takes_the_dead:
        return space.is_corpse(target) and space.is_on_side(state, ability.side or "all", cast.caster, target)
    if ability.side:
        if target.dead or target is state.environment:
            return False
        return space.relation(state, cast.caster, target) == ability.side
    return target is cast.caster or (ability.target == "any" and not target.dead)


def _unfitness(state: WorldState, cast: CastState) -> str:
    """What an unfit target is, where that says more than that it is of the wrong kind."""
    target = cast.target
    if not isinstance(target, ActorState):
        return ""
    if is_hidden_from(state, target, cast.caster):
        return "untargetable"
    if cast.ability.takes_the_dead:
        return "gone" if target.gone else "" if target.dead else "not dead"
    return "dead" if target.dead else ""
