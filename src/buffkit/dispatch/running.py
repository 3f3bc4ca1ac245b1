"""Running one handler, or one callback of the host's. A failure is reported and goes no further."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeVar

from buffkit import limits
from buffkit.clock import INF, deadline
from buffkit.definitions.base import NOWHERE, Action, Handler
from buffkit.dispatch import causes, tracing
from buffkit.errors import HandlerError, StoppedError, Suspension
from buffkit.formula.values import round_down
from buffkit.state import countdowns
from buffkit.state.live import number_or
from buffkit.state.records import BuffState, SenderState
from buffkit.state.trace import HANDLER, SUBSCRIBER, Why
from buffkit.state.work import ChainLink, Event
from buffkit.state.world import UNSET, Frame, WorldState

T = TypeVar("T")
_TOO_DEEP: Final = "actions and formulas are nested too deeply to run"
_ALWAYS_SHALLOW: Final = limits.DEPTH_AFTER_CUTS


def run_handler(state: WorldState, sender: SenderState, handler: Handler, event: Event | None) -> None:
    if state.stand_in is not None:
        state.stand_in(state, sender, handler, event)
        return
    outer = state.cause
    earlier = outer
    while earlier is not None:
        if earlier.handler is handler:
            if _is_passed_over(state, sender, handler, event):
                return
            break
        earlier = earlier.parent
    if sender.cooldowns is not None and sender.cooldowns.get(handler.key, 0) > state.time:
        return
    frame = Frame(state, sender, sender.owner, event)
    if handler.locals:
        frame.locals = [UNSET] * handler.locals
    try:
        if handler.condition is not None and not handler.condition.truth(frame):
            return
        if handler.cooldown is not None:
            _start_cooldown(frame, handler, handler.cooldown.number(frame))
    except HandlerError as error:
        state.report(error)
        return
    if handler.is_cause:
        frame.handler = handler
        frame.parent = outer
        depth = frame.depth = 1 if outer is None else outer.depth + 1
        budget = state.handler_budget
        if depth <= _ALWAYS_SHALLOW and budget > 0:
            state.handler_budget = budget - 1
        elif not causes.may_run(state, frame):
            return
        state.cause = frame
    try:
        if state.trace is None:
            handler.body.run(frame)
        else:
            _run_traced(frame, handler)
    except (HandlerError, RecursionError) as failure:
        _report(frame, failure)
    finally:
        state.cause = outer


def _run_traced(frame: Frame, handler: Handler) -> None:
    """A failure is reported here, so that the trace has it under the handler."""
    state = frame.state
    event = frame.event
    why = state.why
    name = event.type.name if event is not None and handler.is_cause else handler.key
    tracing.begin(state, HANDLER, name, frame.sender, handler.place, tracing.cause_of(state, event))
    try:
        handler.body.run(frame)
    except (HandlerError, RecursionError) as failure:
        _report(frame, failure)
    finally:
        state.why = why


def _is_passed_over(state: WorldState, sender: SenderState, handler: Handler, event: Event | None) -> bool:
    if not (isinstance(sender, BuffState) and causes.is_deaf(state.cause, sender, handler)):
        return False
    if _may_repeat(state, sender, handler, event):
        return False
    tracing.pass_over(state, sender, handler, event)
    return True


def _may_repeat(state: WorldState, sender: SenderState, handler: Handler, event: Event | None) -> bool:
    if handler.repeat is None:
        return False
    times = number_or(handler.repeat, Frame(state, sender, sender.owner, event), 0.0)
    return causes.runs_of(state.cause, sender, handler) <= round_down(times)


def _start_cooldown(frame: Frame, handler: Handler, seconds: float) -> None:
    sender = frame.sender
    if handler.clock is not None:
        if not countdowns.cool_down(frame, handler, handler.clock, seconds):
            return
        seconds = INF
    if sender.cooldowns is None:
        sender.cooldowns = {}
    sender.cooldowns[handler.key] = deadline(frame.state.time, seconds)


def run_actions(state: WorldState, body: Action, frame: Frame, cause: ChainLink | None) -> None:
    """Run actions that are in no handler: those of a delay or of a scenario's step."""
    outer = state.cause
    state.cause = cause
    try:
        body.run(frame)
    except (HandlerError, RecursionError) as failure:
        _report(frame, failure)
    finally:
        state.cause = outer


def _report(frame: Frame, failure: Exception) -> None:
    error = failure if isinstance(failure, HandlerError) else HandlerError(_TOO_DEEP)
    error.locate(frame.sender.definition.place)
    frame.state.report(error)


def run_callback(state: WorldState, callback: Callable[[T], object], argument: T, why: Why | None = None) -> None:
    """Call a subscriber. It is a link in the chain, so that one that sets itself off is cut too."""
    cause = causes.extend_by_subscriber(state)
    if cause is None:
        return
    outer = state.cause
    outer_why = state.why
    state.cause = cause
    if state.trace is not None:
        tracing.begin(state, SUBSCRIBER, "", None, NOWHERE, outer_why if why is None else why)
    try:
        callback(argument)
    except BaseException as error:
        state.report(host_failure(state, "a subscriber", error))
    finally:
        state.cause = outer
        state.why = outer_why


def host_failure(state: WorldState | None, what: str, error: BaseException) -> HandlerError:
    """An exception from the host's own code, as the error that is reported for it.

    An interrupt is kept in the state until the world has settled. If there is no settling to finish, it is raised now.
    """
    if isinstance(error, HandlerError):
        return error
    if not isinstance(error, Exception):
        if state is None or state.depth == 0 or state.is_torn or isinstance(error, Suspension):
            raise error
        state.interrupt = state.interrupt or error
        return StoppedError("interrupted")
    failure = HandlerError(f"{what} raised {type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure
