"""Series of casts, of which only the first has a cost and spends a charge."""

from __future__ import annotations

from buffkit.clock import deadline
from buffkit.definitions.senders import AbilityDef
from buffkit.formula.values import round_down
from buffkit.rules import busy
from buffkit.state.live import number_or, touch
from buffkit.state.records import ActorState, CastState
from buffkit.state.world import WorldState, frame_of


def next_number(state: WorldState, actor: ActorState, ability: AbilityDef) -> int:
    """What `casts` would be in a use that began now."""
    hands = actor.hands
    if hands is None or ability.input.recasts is None or hands.series_ends.get(ability.stream, 0) <= state.time:
        return 1
    return hands.series_counts.get(ability.stream, 0) + 1


def gap_left(state: WorldState, actor: ActorState, ability: AbilityDef) -> int:
    """In units, for an ability whose series is under way."""
    return 0 if actor.hands is None else max(0, actor.hands.series_gaps.get(ability.stream, 0) - state.time)


def window_left(state: WorldState, actor: ActorState, ability: AbilityDef) -> int:
    """Units for which it may still be recast."""
    if actor.hands is None or next_number(state, actor, ability) == 1:
        return 0
    return actor.hands.series_ends[ability.stream] - 1 - state.time


def number_of(cast: CastState) -> int:
    return 1 if cast.press is None else cast.press.number


def count(state: WorldState, cast: CastState, number: int) -> None:
    """It has been paid for, so the time for the next of its series starts."""
    rules = cast.ability.input
    if rules.recasts is None or rules.recast_within is None or rules.recast_gap is None:
        return
    frame = frame_of(state, cast)
    hands = busy.hands_of(cast.caster)
    key = cast.ability.stream
    if number <= round_down(number_or(rules.recasts, frame, 0.0)):
        hands.series_counts[key] = number
        hands.series_gaps[key] = deadline(state.time, number_or(rules.recast_gap, frame, 0.0))
        # The last instant of `within` is still in time.
        hands.series_ends[key] = deadline(state.time, number_or(rules.recast_within, frame, 0.0)) + 1
    else:
        for table in (hands.series_counts, hands.series_gaps, hands.series_ends):
            table.pop(key, None)
    touch(state, cast.caster)
