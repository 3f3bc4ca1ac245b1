"""Using an ability: the checks, the cast time, the payment and the channel."""

from __future__ import annotations

from buffkit import events
from buffkit.clock import INF, to_units
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_now, raise_own
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.events import EventType
from buffkit.formula.values import FORGIVEN
from buffkit.geometry import EPSILON
from buffkit.rules import buffs, charges, pools, senders, space, timing
from buffkit.rules.ending import FINISHED, end
from buffkit.rules.stats import has_any_tag, has_tag
from buffkit.state.live import note, touch
from buffkit.state.records import ActorState, CastState, PoolState, SenderState
from buffkit.state.schedule import COMPLETION
from buffkit.state.streams import Bookmark
from buffkit.state.ties import retie
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import WorldState, frame_of


class Attempt:
    """A use: `refusal` is why it was refused, or else empty, and then `cast` is what was started.

    The rest is what the failed check found, kept so that it can be put in words later; `bill` is what is to be paid.
    """

    __slots__ = ("available", "bill", "cast", "hindrance", "needed", "pool", "refusal", "word")

    def __init__(self, cast: CastState) -> None:
        self.cast = cast
        self.refusal = ""
        self.needed = 0.0
        self.available = 0.0
        self.hindrance: SenderState | None = None
        # The blocking tag, the locked group, or what is wrong with the target.
        self.word = ""
        self.pool: PoolDef | None = None
        self.bill: list[tuple[PoolState, float]] = []


def ask(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    """Judge a use without making it, or spending a roll on it."""
    bookmark = Bookmark(state, actor)
    try:
        return _judge(state, actor, ability, target)
    finally:
        bookmark.rewind()


def use(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    attempt = try_use(state, actor, ability, target)
    if attempt.refusal:
        tracing.note(state, "use", attempt)
    return attempt


def try_use(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    """For a caller to whom a refusal is routine, and no news for the log."""
    attempt = _judge(state, actor, ability, target)
    if attempt.refusal:
        return attempt
    cast = attempt.cast
    senders.evaluate_vars(state, cast, NO_FIELDS)
    if ability.lockout:
        charges.lock(state, cast)
    senders.admit(state, cast, None)
    cast.expires = 0.0
    actor.cast = cast
    state.casts[cast.id] = cast
    retie(cast, cast.target)
    touch(state, actor)
    senders.attach_script(state, cast)
    _raise(state, cast, events.ABILITY_STARTED)
    if cast.ended:
        return attempt
    try:
        seconds = ability.cast_time.number(frame_of(state, cast))
    except HandlerError as error:
        _abandon(state, cast, error)
        return attempt
    if to_units(seconds) > 0.0:
        cast.expires = to_units(seconds)
        cast.tick_timer = timing.timer_after(state, COMPLETION, cast.id, cast, seconds)
    else:
        complete(state, cast)
    return attempt


def _judge(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> Attempt:
    level = charges.level_of(state, actor, ability)
    cast = CastState(ability, actor, level, actor if target is None else _aim(state, ability, target))
    attempt = Attempt(cast)
    if level == 0:
        refusal = "unknown"
    elif actor.dead:
        refusal = "dead"
    elif actor.cast is not None:
        refusal = "busy"
        attempt.hindrance = actor.cast
    elif has_any_tag(state, actor, ability.blocked_by):
        refusal = "blocked"
        _find_block(state, attempt)
    elif _must_wait(state, attempt):
        refusal = "cooldown"
    elif target is None and ability.target not in ("any", "self"):
        refusal = "target"
    else:
        refusal = _last_checks(state, attempt)
    attempt.refusal = refusal
    return attempt


def _find_block(state: WorldState, attempt: Attempt) -> None:
    actor = attempt.cast.caster
    for tag in attempt.cast.ability.blocked_by:
        if has_tag(state, actor, tag):
            attempt.word = tag
            for buff in buffs.matching(actor, tag):
                if attempt.hindrance is None and is_active(state, buff):
                    attempt.hindrance = buff
            return


def _must_wait(state: WorldState, attempt: Attempt) -> bool:
    ability = attempt.cast.ability
    actor = attempt.cast.caster
    if charges.in_hand(state, actor, ability) < 1.0:
        attempt.needed = charges.cooldown_left(state, actor, ability)
        return True
    if not ability.lockout:
        return False
    attempt.needed = charges.lock_left(state, actor, ability)
    if attempt.needed > 0.0:
        attempt.word = max([(actor.locks.get(group, 0), group) for group in ability.lockout])[1]
    return attempt.needed > 0.0


def _aim(state: WorldState, ability: AbilityDef, target: object) -> object:
    return space.position(state, target) if ability.target == "point" else space.actor_or_point(state, target)


def _last_checks(state: WorldState, attempt: Attempt) -> str:
    """The checks that run again after the cast time."""
    cast = attempt.cast
    ability = cast.ability
    caster = cast.caster
    frame = frame_of(state, cast)
    if not _is_fit_target(state, cast):
        attempt.word = "dead" if isinstance(cast.target, ActorState) and cast.target.dead else ""
        return "target"
    if ability.range is not None:
        attempt.available = ability.range.number(frame)
        attempt.needed = space.distance_between(state, caster, cast.target)
        if attempt.needed > attempt.available + EPSILON:
            return "range"
    if state.terrain is not None:
        x, y = space.locate(state, cast.target)
        if cast.target is not state.environment and not space.is_in_sight(state, caster.x, caster.y, x, y):
            return "sight"
    if ability.requires is not None and not ability.requires.truth(frame):
        return "requires"
    for pool, formula in ability.cost.items():
        held = caster.pools[pool.slot]
        amount = formula.number(frame)
        before = pools.pool_value(state, caster, held)
        left = before - amount
        if not left >= held.low - FORGIVEN or (pool.is_health and amount > 0.0 and pools.fit(held, left) <= 0.0):
            attempt.pool = pool
            attempt.needed = amount
            attempt.available = before - held.low
            return "cost"
        attempt.bill.append((held, amount))
    return ""


def _is_fit_target(state: WorldState, cast: CastState) -> bool:
    wanted = cast.ability.target
    target = cast.target
    if not isinstance(target, ActorState):
        return wanted == "point"
    if wanted == "self" or (wanted == "any" and target is cast.caster):
        return target is cast.caster
    if target.dead or wanted == "any":
        return not target.dead
    side = "enemies" if wanted == "enemy" else "allies"
    return target is not state.environment and space.is_on_side(state, side, cast.caster, target)


def complete(state: WorldState, cast: CastState) -> None:
    """The cast time is over."""
    attempt = Attempt(cast)
    try:
        refusal = _last_checks(state, attempt)
    except HandlerError as error:
        _abandon(state, cast, error)
        return
    if refusal:
        end(state, cast, refusal)
        return
    caster = cast.caster
    for held, amount in attempt.bill:
        pools.set_pool(state, caster, held, pools.pool_value(state, caster, held) - amount, caster)
        if state.payment is not None:
            state.payment(cast, held.pool.name, amount)
    charges.spend(state, cast)
    _take_effect(state, cast)
    if cast.ended:
        return
    if cast.ability.channels:
        _begin_channel(state, cast)
    else:
        end(state, cast, FINISHED)


def cast_free(
    state: WorldState, caster: ActorState, ability: AbilityDef, level: int, target: object, given: dict[str, object]
) -> None:
    """The `cast` action: no checks, cost, cooldown, cast time or channel."""
    cast = CastState(ability, caster, level, _aim(state, ability, target))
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
    _announce(state, cast, events.CAST_OUT)
    _announce(state, cast, events.CAST_IN)
    _raise(state, cast, events.ABILITY_CAST)


def _announce(state: WorldState, cast: CastState, type: EventType) -> None:
    target = cast.target
    about = cast.caster if type.about_source else target
    if cast.ended or not isinstance(about, ActorState) or not is_wanted(state, type, about):
        return
    event = actor_event(type, cast.caster, target, cast, cast.ability.tags)
    raise_now(state, event)
    if event.target is not target:
        former = cast.target
        cast.target = cast.caster if event.target is None else _aim(state, cast.ability, event.target)
        retie(cast, former)
        retie(cast, cast.target)
    if event.cancelled:
        end(state, cast, "cancelled")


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
    timing.read_period(state, cast)
    timing.retime(state, cast)


def _raise(state: WorldState, cast: CastState, type: EventType) -> None:
    if not cast.ended:
        raise_own(state, cast, type, cast.target)


def _abandon(state: WorldState, cast: CastState, error: HandlerError) -> None:
    state.report(error)
    end(state, cast, "interrupted")


def interrupt(state: WorldState, actor: ActorState, reason: str) -> None:
    if actor.cast is not None:
        end(state, actor.cast, reason)
