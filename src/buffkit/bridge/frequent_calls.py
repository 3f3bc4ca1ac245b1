"""What crosses the bridge in every frame: ticks and callbacks. This is compiled, unlike the bridge."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from buffkit.bridge import calls
from buffkit.errors import UsageError
from buffkit.rules import autoplay
from buffkit.rules.host_calls import Rule, perform_rule
from buffkit.rules.settling import advance
from buffkit.state.world import WorldState


class _Frame(Rule):
    def run(self, state: WorldState, scripting: Any, until: Any, seconds: Any) -> object:
        run_frame(state, scripting, until, seconds)
        return None


_FRAME: Final = _Frame()


def pass_time(bridge: Any, state: WorldState, units: int, seconds: float) -> None:
    if state.depth:
        raise UsageError("tick cannot be called from a script, a subscriber or a handler")
    if bridge.cuts_frames is None:
        pass_frame(bridge, state, units, seconds)
    elif bridge.journal is None:
        bridge.cuts_frames(units)
    else:
        # An answer finishes one call, so a frame in which a question may come is not cut.
        pass_frame(bridge, state, units, seconds)
        if bridge.cuts_frames is not None and state.question is None and not bridge.is_silent:
            bridge.cuts_frames(0)


def pass_frame(bridge: Any, state: WorldState, units: int, seconds: float) -> None:
    """One frame, as one host call. Scripts are told that it was `seconds` long."""
    if state.reports_calls:
        bridge.noting(calls.TICK, None, seconds)
    perform_rule(state, _FRAME, bridge.scripting, state.time + units, seconds)


def run_frame(state: WorldState, scripting: Any, until: int, seconds: float) -> None:
    if state.autopilot is not None:
        autoplay.play_before(state, until, bool(scripting.ticking))
    # A script's tick counts among the ticks of the frame's last instant, so it comes before the expiries.
    advance(state, until, False)
    if scripting.ticking and state.interrupt is None:
        scripting.tick(seconds)
    if state.autopilot is not None:
        autoplay.end_frame(state, state.autopilot, until)


def call_back(bridge: Any, listener: Any, callback: Any, *given: object) -> None:
    """Run a callback of the host's, so that a recorder can tell which one makes a call, and in which of its turns."""
    state: WorldState = bridge.state
    if not state.reports_calls:
        callback(*given)
    elif bridge.journal is not None:
        bridge.journal.run_callback(listener, given, partial(_call_back, bridge, state, listener, callback, given))
    else:
        _call_back(bridge, state, listener, callback, given)


def _call_back(bridge: Any, state: WorldState, listener: Any, callback: Any, given: tuple[object, ...]) -> None:
    outer = bridge.calling
    turn = listener.calls = listener.calls + 1
    bridge.calling = (listener, turn, state.depth)
    try:
        callback(*given)
    finally:
        bridge.calling = outer
