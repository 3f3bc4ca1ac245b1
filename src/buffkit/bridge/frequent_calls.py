"""What crosses the bridge in every frame: uses, ticks and callbacks. This is compiled, unlike the bridge."""

from __future__ import annotations

from typing import Any

from buffkit.bridge import calls, validation
from buffkit.errors import UsageError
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
    else:
        bridge.cuts_frames(units)


def pass_frame(bridge: Any, state: WorldState, units: int, seconds: float) -> None:
    """One frame, as one host call. Scripts are told that it was `seconds` long."""
    if state.reports_calls:
        bridge.noting(calls.TICK, None, seconds)
    perform(state, _run_frame, (bridge.scripting, state.time + units, seconds))


def _run_frame(state: WorldState, scripting: Any, until: int, seconds: float) -> None:
    # A script's tick counts among the ticks of the frame's last instant, so it comes before the expiries.
    advance(state, until, False)
    if scripting.ticking and state.interrupt is None:
        scripting.tick(seconds)


def call_back(bridge: Any, listener: Any, callback: Any, *given: object) -> None:
    """Run a callback of the host's, so that a recorder can tell which one makes a call, and in which of its turns."""
    outer = bridge.calling
    turn = listener.calls = listener.calls + 1
    state: WorldState = bridge.state
    bridge.calling = (listener, turn, state.depth)
    try:
        callback(*given)
    finally:
        bridge.calling = outer
