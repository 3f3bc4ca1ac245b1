"""The bracket around each call of the host's: run its rule, settle the world, and only then raise what went wrong."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from buffkit.errors import HandlerError, Suspension, UsageError
from buffkit.rules.checks import run_checks
from buffkit.rules.settling import advance, settle
from buffkit.state.world import WorldState


class Rule:
    """What a host call does. This one calls any function; compiled, a subclass calls its own several times faster."""

    def run(self, state: WorldState, first: Any, second: Any, third: Any) -> object:
        return first(state, *second)


_ANY_FUNCTION: Final = Rule()


def perform(state: WorldState, function: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    """Give `function(state, *arguments)`, or `None` if it failed and the host's `on_error` took the error."""
    return perform_rule(state, _ANY_FUNCTION, function, arguments, None)


def perform_rule(state: WorldState, rule: Rule, first: object, second: object, third: object) -> Any:
    """This is no context manager, because an interrupt could land between that and its block, and lock the world."""
    if state.depth:
        return _join(state, rule, first, second, third)
    result: object = None
    try:
        if state.is_torn:
            recover(state)
        state.depth = 1
        state.idle = False
        if state.reports_calls:
            state.host.call_begins()
        try:
            result = rule.run(state, first, second, third)
        except HandlerError as error:
            state.report(error)
        settle(state)
        heads = state.schedule.heads
        if heads and heads[0].time <= state.time:
            advance(state, state.time)
        if state.interrupt is not None:
            raise state.interrupt
        if state.is_torn:
            recover(state)
        state.idle = not state.reports_calls
    except Suspension:
        pass
    except UsageError:
        # A replica, or a world that waits for an answer, has refused the call before it began.
        raise
    except BaseException:
        state.is_torn = True
        recover(state)
        raise
    finally:
        state.depth = 0
        if state.reports_calls:
            state.host.call_ends()
    if state.errors:
        state.host.hand_over_errors()
    return result


def _join(state: WorldState, rule: Rule, first: object, second: object, third: object) -> object:
    """A call from a script or a subscriber is part of the settling in progress."""
    if state.question is not None:
        # It is in the journal, and is made after the answer.
        return None
    depth = state.depth
    try:
        state.depth = depth + 1
        if state.reports_calls:
            state.host.call_begins()
        result = rule.run(state, first, second, third)
        state.depth = depth
        if state.alarm:
            run_checks(state)
    except Suspension:
        return None
    except (HandlerError, UsageError):
        raise
    except BaseException:
        state.is_torn = True
        raise
    finally:
        state.depth = depth
        if state.reports_calls:
            state.host.call_ends()
    return result


def recover(state: WorldState) -> None:
    """Mend the world and settle it. If a second interrupt breaks this off, the next call starts it again."""
    depth = state.depth
    try:
        state.depth = 1
        state.idle = False
        state.is_torn = True
        state.host.mend()
        state.is_torn = False
        settle(state)
        state.interrupt = None
    except BaseException:
        state.is_torn = True
        raise
    finally:
        state.depth = depth


def do_nothing(state: WorldState) -> None:
    """The rule of a call that is only to settle the world."""


def perform_apart(state: WorldState, rule: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    """For a rule that takes several steps, and lets the world settle after each as if it were a call of its own."""
    if not state.depth:
        return perform(state, rule, arguments)
    result: object = None
    try:
        result = rule(state, *arguments)
    except HandlerError as error:
        state.report(error)
    # In a call from a script or a subscriber, the settling in progress sees to it.
    if state.depth == 1:
        settle(state)
        advance(state, state.time)
    return result
