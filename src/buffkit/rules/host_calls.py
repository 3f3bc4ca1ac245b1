"""The bracket around each call of the host's: run its rule, settle the world, and only then raise what went wrong."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit.errors import HandlerError
from buffkit.rules.checks import run_checks
from buffkit.rules.settling import advance, settle
from buffkit.state.world import WorldState


def perform(state: WorldState, rule: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    """Give `rule(state, *arguments)`, or `None` if it failed and the host's `on_error` took the error.

    This is no context manager, because an interrupt could land between that and its block, and lock the world.
    """
    if state.depth:
        return _join(state, rule, arguments)
    result: object = None
    try:
        state.depth = 1
        state.idle = False
        if state.reports_calls:
            state.host.call_begins()
        try:
            result = rule(state, *arguments)
        except HandlerError as error:
            state.report(error)
        settle(state)
        if state.schedule.is_due(state.time, True):
            advance(state, state.time)
        state.idle = not state.reports_calls
    finally:
        state.depth = 0
        if state.reports_calls:
            state.host.call_ends()
    if state.errors:
        state.host.hand_over_errors()
    return result


def _join(state: WorldState, rule: Callable[..., object], arguments: tuple[object, ...]) -> object:
    """A call from a script or a subscriber is part of the settling in progress."""
    if state.reports_calls:
        state.host.call_begins()
    depth = state.depth
    state.depth = depth + 1
    try:
        result = rule(state, *arguments)
        state.depth = depth
        if state.alarm:
            run_checks(state)
    finally:
        state.depth = depth
        if state.reports_calls:
            state.host.call_ends()
    return result


def do_nothing(state: WorldState) -> None:
    """The rule of a call that is only to settle the world."""
