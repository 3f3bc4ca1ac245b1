"""What keeps an actor busy: its cast, or the recovery from one. Concurrent casts run beside those."""

from __future__ import annotations

from buffkit.clock import deadline
from buffkit.definitions.inputs import RECOVERY
from buffkit.definitions.senders import AbilityDef
from buffkit.rules import holding
from buffkit.state.live import alter, number_or, touch
from buffkit.state.records import ActorState, CastState, Hands, Press, age, appended
from buffkit.state.ties import enter_cast, leave_cast
from buffkit.state.world import WorldState, frame_of


def hands_of(actor: ActorState) -> Hands:
    if actor.hands is None:
        actor.hands = Hands()
    return actor.hands


def running(actor: ActorState) -> list[CastState]:
    """Oldest first."""
    return sorted(actor.side_casts if actor.cast is None else [actor.cast, *actor.side_casts], key=age)


def recovering(state: WorldState, actor: ActorState) -> CastState | None:
    """The finished cast that still keeps it busy."""
    hands = actor.hands
    if hands is None or hands.recovers <= state.time:
        return None
    return hands.finished if isinstance(hands.finished, CastState) else None


def recovery_left(state: WorldState, actor: ActorState) -> int:
    return 0 if actor.hands is None or recovering(state, actor) is None else actor.hands.recovers - state.time


def is_busy(state: WorldState, actor: ActorState) -> bool:
    return actor.cast is not None or (actor.hands is not None and recovering(state, actor) is not None)


def replaces(ability: AbilityDef, cast: CastState) -> bool:
    return not ability.input.cancels.isdisjoint(cast.ability.tags)


def skips_recovery(ability: AbilityDef, cast: CastState) -> bool:
    return RECOVERY in ability.input.cancels or not ability.input.skipped_recoveries.isdisjoint(cast.ability.tags)


def hindrance(state: WorldState, actor: ActorState, ability: AbilityDef) -> CastState | None:
    """The cast for which a use would be refused as `busy`. If that has ended, its recovery is the cause."""
    if ability.input.is_concurrent:
        for own in running(actor):
            if own.ability is ability and not replaces(ability, own):
                return own
        return None
    if actor.cast is not None and not replaces(ability, actor.cast):
        return actor.cast
    finished = recovering(state, actor)
    return None if finished is None or skips_recovery(ability, finished) else finished


def take_up(state: WorldState, cast: CastState) -> None:
    """Enter a running cast wherever it is looked for."""
    press = cast.press
    if press is not None and press.is_aside:
        cast.caster.side_casts = appended(cast.caster.side_casts, cast)
    else:
        cast.caster.cast = cast
    enter_cast(state, cast)


def take_over(state: WorldState, cast: CastState) -> None:
    """A cast that began inside another, and will outlast it, becomes the one that keeps the actor busy."""
    actor = cast.caster
    outer = actor.cast
    if cast.ended or cast.press is None or cast.ability.input.is_concurrent or outer is None or outer.channelling:
        return
    outer.press = outer.press or Press()
    outer.press.is_aside = True
    cast.press.is_aside = False
    actor.side_casts = sorted([outer, *[other for other in actor.side_casts if other is not cast]], key=age)
    actor.cast = cast
    touch(state, actor)


def put_down(state: WorldState, cast: CastState, has_finished: bool) -> None:
    """A cast that has a `press` has ended."""
    caster = cast.caster
    state.leashed.pop(cast.id, None)
    if cast.press is not None and cast.press.is_holding:
        holding.finish(state, cast, cast.press)
    if cast in caster.side_casts:
        caster.side_casts = [other for other in caster.side_casts if other is not cast]
        leave_cast(state, cast)
        alter(state, caster, state.library.casting_impact)
    formula = cast.ability.input.recovery
    if has_finished and formula is not None and not caster.dead:
        hands = hands_of(caster)
        recovers = deadline(state.time, max(0.0, number_or(formula, frame_of(state, cast), 0.0)))
        # An ability that this one used may have left a longer recovery.
        if recovers >= hands.recovers:
            hands.finished = cast
            hands.recovers = recovers
            touch(state, caster)


def end_recovery(state: WorldState, actor: ActorState) -> None:
    hands = hands_of(actor)
    hands.finished = None
    hands.recovers = state.time
    touch(state, actor)


def let_go(state: WorldState, actor: ActorState) -> None:
    """One who dies or leaves has no recovery, queued use or recast left."""
    actor.hands = None
    state.schedule.cancel(actor.waiting)
    actor.waiting = None
