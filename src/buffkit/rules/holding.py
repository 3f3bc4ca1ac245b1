"""The time between a cast's cast time and its release."""

from __future__ import annotations

from buffkit.clock import INF, SECOND, to_units
from buffkit.formula.nodes import Formula
from buffkit.rules import timing
from buffkit.state.live import note, number_or
from buffkit.state.records import CastState, Press
from buffkit.state.schedule import COMPLETION
from buffkit.state.world import WorldState, frame_of


def held(state: WorldState, cast: CastState) -> float:
    press = cast.press
    if press is None:
        return 0.0
    return timing.own_time(state, cast) / SECOND if press.is_holding else press.held


def _seconds(state: WorldState, cast: CastState, formula: Formula | None, default: float) -> float:
    return default if formula is None else max(0.0, number_or(formula, frame_of(state, cast), 0.0))


def is_too_soon(state: WorldState, cast: CastState) -> bool:
    return to_units(held(state, cast)) < to_units(_seconds(state, cast, cast.ability.input.least_hold, 0.0))


def begin(state: WorldState, cast: CastState, press: Press) -> bool:
    """Its cast time is over. Say whether it now waits."""
    rules = cast.ability.input
    if press.is_released:
        press.is_released = False
        return False
    seconds = _seconds(state, cast, rules.most_hold, INF)
    if seconds == INF and press.is_unattended:
        seconds = _seconds(state, cast, rules.least_hold, 0.0)
    if to_units(seconds) <= 0.0:
        return False
    press.is_holding = True
    cast.origin = state.time
    cast.expires = to_units(seconds)
    cast.tick_timer = timing.timer_after(state, COMPLETION, cast.id, cast, seconds)
    note(state, cast)
    return True


def finish(state: WorldState, cast: CastState, press: Press) -> None:
    press.held = held(state, cast)
    press.is_holding = False
    cast.expires = timing.own_time(state, cast)
    timing.cancel_timers(state, cast)
    note(state, cast)
