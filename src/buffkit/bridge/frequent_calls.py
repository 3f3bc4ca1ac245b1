"""What crosses the bridge in every frame: uses, ticks and callbacks. This is compiled, unlike the bridge."""

from __future__ import annotations

from functools import partial
from typing import Any

from buffkit.bridge import calls, validation
from buffkit.errors import UsageError
from buffkit.rules import autoplay
from buffkit.rules.abilities import Attempt, use
from buffkit.rules.host_calls import perform
from buffkit.rules.settling import advance
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def use_ability(bridge: Any, state: WorldState, actor: ActorState, name: object, target: object) -> Attempt | None:
    abilities = state.library.abilities
    ability = abilities.get(name) if isinstance(name, str) else None
    if ability is None:
        ability = validation.named(abilities, name, "ability")
    aim: object = None
    if target is not None:
        aim = getattr(target, "_record", None)
        if not (isinstance(aim, ActorState) and aim.handle is target and aim.home is bridge):
            aim = bridge.place(target, "target")
    if state.reports_calls:
        bridge.noting(calls.USE, bridge.actor(actor), ability.name, aim)
    attempt: Attempt | None = perform(state, use, (actor, ability, aim))
    return attempt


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
    perform(state, run_frame, (bridge.scripting, state.time + units, seconds))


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
    if state.reports_calls and bridge.journal is not None:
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
