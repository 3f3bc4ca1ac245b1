"""Using an ability: the checks, the cast time, the payment and the channel."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import INF, SECOND, to_units
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch import tracing
from buffkit.dispatch.delivery import raise_now, raise_own
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.events import EventType
from buffkit.formula.values import FORGIVEN, as_number
from buffkit.geometry import EPSILON
from buffkit.rules import (
    ability_modifiers,
    buffs,
    busy,
    charges,
    holding,
    leashes,
    pools,
    queueing,
    recasts,
    senders,
    space,
    timing,
    toggles,
)
from buffkit.rules.ability_modifiers import is_excused
from buffkit.rules.drafts import reveal
from buffkit.rules.ending import FINISHED, end
from buffkit.rules.hiding import is_hidden_from
from buffkit.rules.stats import has_any_tag, has_tag
from buffkit.state import countdowns
from buffkit.state.live import alter, note
from buffkit.state.records import ActorState, CastState, Press, SenderState
from buffkit.state.schedule import COMPLETION
from buffkit.state.streams import Bookmark
from buffkit.state.ties import enter_cast, retie
from buffkit.state.work import NO_FIELDS, Event
from buffkit.state.world import Frame, WorldState, frame_of

_NO_BILL: Final[list[float]] = []
_QUEUED: Final = "queued"
_STARTED: Final = events.ABILITY_STARTED.bit
_CAST_OUT: Final = events.CAST_OUT.bit
_CAST_IN: Final = events.CAST_IN.bit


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
        return not self.refusal and self.word == _QUEUED

    @property
    def cast(self) -> CastState:
        """Most refusals come before a cast is needed, so theirs is made only for the log."""
        if self.made is None:
            self.made = CastState(self.ability, self.caster, self.level, self.target)
        return self.made


def ask(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> Attempt:
    """Judge a use without making it, or spending a roll on it."""
    bookmark = Bookmark(state, actor)
    try:
        attempt = judge(state, actor, ability, target, terms)
        if attempt.refusal and ability.has_input and terms is None:
            _offer_to_queue(state, attempt)
        return attempt
    finally:
        bookmark.rewind()


def use(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    attempt = judge(state, actor, ability, target)
    if not attempt.refusal:
        _start(state, attempt)
        return attempt
    if ability.has_input and _offer_to_queue(state, attempt):
        queueing.hold(state, attempt.cast, target is None)
    if state.trace is not None:
        tracing.note(state, "use", attempt)
    return attempt


def use_on_terms(state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms) -> Attempt:
    """Such a use is never queued."""
    attempt = judge(state, actor, ability, target, terms)
    if attempt.refusal:
        tracing.note(state, "use", attempt)
        return attempt
    _start(state, attempt, terms.given)
    if attempt.made is not None and actor.cast in terms.within:
        busy.take_over(state, attempt.made)
    return attempt


def _offer_to_queue(state: WorldState, attempt: Attempt) -> bool:
    if attempt.ability.input.queue is None or not queueing.would_wait(state, attempt.cast, attempt.refusal):
        return False
    attempt.refusal = ""
    attempt.word = _QUEUED
    return True


def use_queued(state: WorldState, actor: ActorState) -> None:
    """Its wait is over. If it is refused now, it is dropped."""
    queued = queueing.take_due(state, actor)
    if queued is None or queued.press is None:
        return
    try:
        attempt = judge(state, actor, queued.ability, None if queued.press.is_aimless else queued.target)
        if not attempt.refusal:
            if attempt.made is not None and attempt.made.press is not None:
                attempt.made.press.is_released = queued.press.is_released
            _start(state, attempt)
        elif state.trace is not None:
            tracing.note(state, "use", attempt)
    except HandlerError as error:
        error.locate(queued.ability.place)
        state.report(error)


def try_use(
    state: WorldState, actor: ActorState, ability: AbilityDef, target: object, terms: Terms | None = None
) -> Attempt:
    """For a caller to whom a refusal is routine, and no news for the log. It neither queues nor will ever release."""
    attempt = judge(state, actor, ability, target, terms)
    if not attempt.refusal:
        if ability.has_input and attempt.made is not None and attempt.made.press is not None:
            attempt.made.press.is_unattended = True
        _start(state, attempt, NO_FIELDS if terms is None else terms.given)
    return attempt


def _start(state: WorldState, attempt: Attempt, given: dict[str, object] = NO_FIELDS) -> None:
    cast = attempt.made
    ability = attempt.ability
    actor = attempt.caster
    if cast is None:
        toggles.switch_off(state, actor, ability)
        return
    if ability.has_input and not _make_way(state, attempt):
        return
    counting = ability_modifiers.keep(state, cast, True) if ability.modified else None
    if ability.vars:
        senders.evaluate_vars(state, cast, given)
    if ability.lockout:
        charges.lock(state, cast)
    senders.admit(state, cast, None)
    cast.expires = 0.0
    if cast.press is None:
        actor.cast = cast
        enter_cast(state, cast)
    else:
        busy.take_up(state, cast)
    if cast.target is not actor:
        space.look_at(state, actor, cast.target)
    if state.library.casting_impact.is_felt or state.feed is not None:
        alter(state, actor, state.library.casting_impact)
    is_heard = (ability.heard | state.audible | actor.hearing) & _STARTED
    if is_heard:
        senders.attach_script(state, cast)
        _raise(state, cast, events.ABILITY_STARTED)
    if counting:
        ability_modifiers.take_uses(state, cast, counting)
    if cast.ended:
        return
    if not ability.is_instant and _begin_cast_time(state, cast):
        return
    if ability.has_steady_checks and not is_heard:
        # Nothing has happened that could make the checks answer differently a second time.
        _pay_and_cast(state, cast, attempt.bill)
    else:
        complete(state, cast)


def _make_way(state: WorldState, attempt: Attempt) -> bool:
    """End what the ability `cancels`. Say whether the handlers of that have left the way free."""
    actor, ability = attempt.caster, attempt.ability
    if not ability.input.cancels:
        return True
    for other in busy.running(actor):
        if busy.replaces(ability, other):
            end(state, other, "replaced")
    finished = busy.recovering(state, actor)
    if finished is not None and busy.skips_recovery(ability, finished):
        busy.end_recovery(state, actor)
    if ability.input.is_concurrent:
        attempt.hindrance = busy.hindrance(state, actor, ability)
    elif attempt.made is None or attempt.made.press is None or not attempt.made.press.is_aside:
        attempt.hindrance = actor.cast
    attempt.refusal = "dead" if actor.dead else "" if attempt.hindrance is None else "busy"
    return not attempt.refusal


def _begin_cast_time(state: WorldState, cast: CastState) -> bool:
    """Say whether that is all for now."""
    try:
        seconds = cast.ability.cast_time.number(frame_of(state, cast))
    except HandlerError as error:
        _abandon(state, cast, error)
        return True
    if to_units(seconds) <= 0.0:
        return False
    cast.expires = to_units(seconds)
    cast.tick_timer = timing.timer_after(state, COMPLETION, cast.id, cast, seconds)
    return True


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
        attempt.refusal = _last_checks(state, attempt, cast)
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


def _last_checks(state: WorldState, attempt: Attempt, cast: CastState) -> str:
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


def complete(state: WorldState, cast: CastState) -> None:
    """The cast time is over, or the hold that follows it."""
    if cast.press is not None and _is_held_back(state, cast, cast.press):
        return
    attempt = Attempt(cast.ability, cast.caster, cast.level, cast.target)
    try:
        refusal = _last_checks(state, attempt, cast)
    except HandlerError as error:
        _abandon(state, cast, error)
        return
    if refusal:
        end(state, cast, refusal)
    else:
        _pay_and_cast(state, cast, attempt.bill)


def _is_held_back(state: WorldState, cast: CastState, press: Press) -> bool:
    if press.is_holding:
        holding.finish(state, cast, press)
        return False
    if not cast.ability.input.holds:
        return False
    if press.is_released and holding.is_too_soon(state, cast):
        end(state, cast, "released")
        return True
    return holding.begin(state, cast, press)


def _pay_and_cast(state: WorldState, cast: CastState, bill: list[float]) -> None:
    ability = cast.ability
    caster = cast.caster
    if bill:
        for index, cost in enumerate(ability.costs):
            held = caster.pools[cost.pool.slot]
            pools.set_pool(state, caster, held, pools.pool_value(state, caster, held) - bill[index], caster)
            if state.payment is not None:
                state.payment(cast, held.pool.name, bill[index])
    press = cast.press
    if ability.cooldown is not None and (press is None or (press.number == 1 and not press.is_borrowed)):
        charges.spend(state, cast)
    if press is not None and not press.is_borrowed:
        recasts.count(state, cast, press.number)
    _take_effect(state, cast)
    if cast.ended:
        return
    if ability.channels:
        _begin_channel(state, cast)
    else:
        end(state, cast, FINISHED)


def cast_free(
    state: WorldState, caster: ActorState, ability: AbilityDef, level: int, target: object, given: dict[str, object]
) -> None:
    """The `cast` action: no checks, cost, cooldown, cast time or channel."""
    if ability.toggle is not None and toggles.switch_off(state, caster, ability):
        return
    cast = CastState(ability, caster, level, aim_at(state, ability, target))
    if ability.modified:
        ability_modifiers.keep(state, cast, False)
    senders.evaluate_vars(state, cast, given)
    try:
        senders.admit(state, cast, None)
        senders.attach_script(state, cast)
        _take_effect(state, cast)
        end(state, cast, FINISHED)
    except BaseException:
        # It is in no index, so mending would not find it.
        cast.ended = True
        raise


def _take_effect(state: WorldState, cast: CastState) -> None:
    if (state.audible | cast.caster.hearing) & _CAST_OUT:
        _announce(state, cast, events.CAST_OUT, cast.caster)
    target = cast.target
    if isinstance(target, ActorState) and (state.audible | target.hearing) & _CAST_IN:
        _announce(state, cast, events.CAST_IN, target)
    if cast.ability.toggle is not None and not cast.ended:
        toggles.switch_on(state, cast)
    if not cast.ended:
        raise_own(state, cast, events.ABILITY_CAST, cast.target)


def _announce(state: WorldState, cast: CastState, type: EventType, about: ActorState) -> None:
    target = cast.target
    if cast.ended:
        return
    event = Event(type, cast.caster, target, about, cast, cast.ability.tags)
    raise_now(state, event)
    if event.target is not target:
        former = cast.target
        cast.target = cast.caster if event.target is None else aim_at(state, cast.ability, event.target)
        retie(cast, former)
        retie(cast, cast.target)
    if event.cancelled:
        end(state, cast, "cancelled")
    elif cast.target is not target and is_hidden_from(state, cast.target, cast.caster):
        end(state, cast, "target")


def _begin_channel(state: WorldState, cast: CastState) -> None:
    formula = cast.ability.channel_duration
    try:
        seconds = INF if formula is None else formula.number(frame_of(state, cast))
    except HandlerError as error:
        _abandon(state, cast, error)
        return
    cast.channelling = True
    note(state, cast)
    cast.origin = state.time
    cast.expires = to_units(max(0.0, seconds))
    clock = cast.ability.channel_clock
    if clock is not None:
        timing.start(state, cast, clock, cast.caster)
        countdowns.judge_skip(cast, clock, frame_of(state, cast))
    timing.read_period(state, cast)
    timing.retime(state, cast)
    if cast.press is not None and cast.press.is_released:
        end(state, cast, FINISHED)
    elif cast.press is not None:
        leashes.attach(state, cast, cast.press)


def _raise(state: WorldState, cast: CastState, type: EventType) -> None:
    if not cast.ended:
        raise_own(state, cast, type, cast.target)


def _abandon(state: WorldState, cast: CastState, error: HandlerError) -> None:
    state.report(error)
    end(state, cast, "interrupted")


def interrupt(state: WorldState, actor: ActorState, reason: str) -> None:
    for cast in busy.running(actor):
        end(state, cast, reason)
