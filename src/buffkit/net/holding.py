"""Inputs that came a little too early wait here, and are carried out at the very instant that the rules allow.

Waiting for the end of the frame would lose part of a frame on every shot, so the world's tick is cut at that instant.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from buffkit.clock import INF, SECOND, to_units
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError
from buffkit.rules import abilities, busy, queueing, timing
from buffkit.state.records import ActorState, CastState
from buffkit.state.world import WorldState, frame_of
from buffkit.world.hosting import Hosting


def retry_time(state: WorldState, actor: ActorState, ability: AbilityDef, target: object, deadline: int) -> int | None:
    """When the obstacle to a use will be gone, if there is one and time alone removes it by the deadline."""
    errors, state.errors = state.errors, []
    try:
        attempt = abilities.ask(state, actor, ability, target)
        if attempt.refusal in queueing.WAITED_OUT:
            wait = queueing.wait_for(state, attempt.cast, attempt.refusal == "cost")
        else:
            block = None if attempt.hindrance is None else attempt.hindrance.expiry_timer
            wait = INF if block is None else float(block.time - state.time)
    except HandlerError:
        # The use itself will report it.
        return None
    finally:
        state.errors = errors
    return state.time + int(wait) if 0 < wait <= deadline - state.time else None


def release_time(state: WorldState, actor: ActorState, ability: AbilityDef, held: float, deadline: int) -> int | None:
    """When a hold will reach its `min`, if the player has `held` it for that long and only the network was uneven."""
    cast = held_cast(actor, ability)
    formula = ability.input.least_hold
    if cast is None or formula is None or "unrepeatable" in formula.reads:
        return None
    try:
        least = formula.number(frame_of(state, cast))
    except HandlerError:
        return None
    wait = to_units(least) - timing.own_time(state, cast)
    return state.time + int(wait) if held >= least and 0 < wait <= deadline - state.time else None


def held_cast(actor: ActorState, ability: AbilityDef) -> CastState | None:
    casts = [cast for cast in busy.running(actor) if cast.ability is ability and cast.press and cast.press.is_holding]
    return casts[-1] if casts else None


class Waiter(Protocol):
    def resume(self) -> None: ...


class Holds:
    """The waiters of one world, each with the time at which it is to be resumed."""

    def __init__(self, bridge: Hosting) -> None:
        self.bridge = bridge
        self.due: dict[Waiter, int] = {}

    def set(self, waiter: Waiter, time: int | None) -> None:
        if time is None:
            self.due.pop(waiter, None)
        else:
            self.due[waiter] = time
        self.bridge.cuts_frames = self._pass_frame if self.due else None

    def resume_due(self) -> None:
        for waiter in [waiter for waiter, due in self.due.items() if due <= self.bridge.state.time]:
            waiter.resume()

    def _pass_frame(self, units: int) -> None:
        bridge = self.bridge
        until = bridge.state.time + units
        failures: list[HandlerError] = []

        def attempt(step: Callable[..., None], *arguments: object) -> None:
            # As in any tick, a handler that fails does not cut the time short.
            try:
                step(*arguments)
            except HandlerError as failure:
                failures.append(failure)

        while True:
            time = min([until, *self.due.values()])
            part = max(0, time - bridge.state.time)
            if part or not units:
                attempt(bridge.pass_frame, part, part / SECOND)
            for waiter in [waiter for waiter, due in self.due.items() if due <= time]:
                self.set(waiter, None)
                attempt(waiter.resume)
            if bridge.state.question is not None or (time == until and min(self.due.values(), default=INF) > until):
                break
        if failures:
            for other in failures[1:]:
                failures[0].add_note(f"also: {other}")
            raise failures[0]
