"""Carrying out what one client asks of its actors, by the same calls as a host makes."""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

from buffkit.bridge import calls
from buffkit.net.holding import retry_time
from buffkit.net.outbox import Outbox
from buffkit.net.publisher import Publisher
from buffkit.net.wire import Json, seconds
from buffkit.rules import movement
from buffkit.state.world import WorldState
from buffkit.world.internals import bridge_of, record_of, state_of

# Beyond this many waiting inputs, the first waits no longer.
_MOST_WAITING = 32


class _Waiting(NamedTuple):
    command: Json
    arrived: int


class Inputs:
    """They are carried out in order, so those behind a use that is held wait with it. Only a walk goes ahead."""

    def __init__(self, publisher: Publisher, outbox: Outbox, grace: int) -> None:
        self.publisher = publisher
        self.world = publisher.world
        self.outbox = outbox
        self.grace = grace
        self.waiting: deque[_Waiting] = deque()

    def add(self, command: Json) -> None:
        if command["type"] == "walk":
            self._carry_out(command, state_of(self.world).time)
        else:
            self.waiting.append(_Waiting(command, state_of(self.world).time))
            self.resume()

    def resume(self) -> None:
        state = state_of(self.world)
        retry = None
        try:
            while self.waiting and self.outbox.error is None and (retry := self._retry_time(state)) is None:
                self._carry_out(*self.waiting.popleft())
        finally:
            # If a handler has failed, the rest go on with the next tick.
            is_over = not self.waiting or self.outbox.error is not None
            self.publisher.holds.set(self, None if is_over else retry or state.time)

    def _retry_time(self, state: WorldState) -> int | None:
        command, arrived = self.waiting[0]
        if command["type"] != "use" or not self.grace or len(self.waiting) > _MOST_WAITING or self._objection(command):
            return None
        actor = self.world.actor(command["actor"])
        ability = state.library.abilities[command["ability"]]
        return retry_time(state, record_of(actor), ability, actor._target(self._target(command)), arrived + self.grace)

    def _objection(self, command: Json) -> str | None:
        """An actor that is hidden gets the same answer as one that does not exist."""
        state = state_of(self.world)
        if command["actor"] not in self.outbox.scope.controls or command["actor"] not in state.present:
            return "control"
        if "ability" in command and command["ability"] not in state.library.abilities:
            return "unknown"
        if any(command.get("direction") or ()) and movement.why_cannot_walk(state, state.present[command["actor"]]):
            return "unknown"
        target = command.get("target")
        if not isinstance(target, int) or target == 0:
            return None
        return None if target in state.present and self.outbox.scope.shows(state, state.present[target]) else "target"

    def _target(self, command: Json) -> Any:
        return self.world.actor(command["target"]) if isinstance(command["target"], int) else command["target"]

    def _carry_out(self, command: Json, arrived: int) -> None:
        # Owed first, so that it travels with the input's results even if a handler fails.
        answer: Json = {"id": command["id"], "reason": self._objection(command)}
        if command["time"] is not None:
            answer["arrived"] = seconds(arrived)
        self.outbox.owed.setdefault("answers", []).append(answer)
        self.publisher.owe(self.outbox)
        if answer["reason"] is not None:
            return
        actor = self.world.actor(command["actor"])
        if command["type"] == "use":
            self._use(command, answer)
        elif command["type"] == "walk":
            actor.walk(command["direction"])
        else:
            actor.interrupt()

    def _use(self, command: Json, answer: Json) -> None:
        actor, target = self.world.actor(command["actor"]), self._target(command)
        answer["reason"] = "error"

        def use(state: WorldState) -> None:
            result = actor.use(command["ability"], target)
            answer["reason"] = result.reason
            if result.cast is not None:
                answer["cast"] = result.cast.id

        # One host call with the use, so that the answer is complete before the world settles.
        bridge_of(self.world).noting(calls.USE, actor, command["ability"], actor._target(target)).run(use)
