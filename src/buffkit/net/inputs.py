"""Carrying out what one client asks of its actors, by the same calls as a host makes."""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

from buffkit.bridge import calls
from buffkit.net.holding import release_time, retry_time
from buffkit.net.outbox import Outbox
from buffkit.net.publisher import Publisher
from buffkit.net.wire import Json, seconds
from buffkit.rules import abilities, movement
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
        # Whether they wait for something other than a held use. Then a walk takes its turn too.
        self.is_put_off = False

    def add(self, command: Json) -> None:
        state = state_of(self.world)
        if state.question is None:
            goes_ahead = command["type"] == "walk" and not self.is_put_off
        else:
            goes_ahead = command["type"] == "use" and not self.waiting
        if command["type"] == "answer":
            self._carry_out(command, state.time)
            self.publisher.holds.resume_due()
        elif goes_ahead:
            self._carry_out(command, state.time)
        else:
            self.waiting.append(_Waiting(command, state.time))
            self.resume()

    def resume(self) -> None:
        """While the world waits for an answer, so does the player's letting go of a key."""
        retry = None
        try:
            while self.waiting and self.outbox.error is None:
                state = state_of(self.world)
                if len(self.waiting) <= _MOST_WAITING and (state.question or (retry := self._retry_time(state))):
                    break
                self._carry_out(*self.waiting.popleft())
        finally:
            # If a handler has failed, the rest go on with the next tick.
            is_over = not self.waiting or self.outbox.error is not None
            self.is_put_off = not is_over and retry is None
            self.publisher.holds.set(self, None if is_over else retry or state_of(self.world).time)

    def _retry_time(self, state: WorldState) -> int | None:
        command, arrived = self.waiting[0]
        if "ability" not in command or not self.grace or self._objection(command):
            return None
        actor = self.world.actor(command["actor"])
        ability = state.library.abilities[command["ability"]]
        if command["type"] == "release":
            return release_time(state, record_of(actor), ability, command["held"] or 0.0, arrived + self.grace)
        return retry_time(state, record_of(actor), ability, actor._target(self._target(command)), arrived + self.grace)

    def _objection(self, command: Json) -> str | None:
        """An actor that is hidden gets the same answer as one that does not exist."""
        state = state_of(self.world)
        if command["actor"] not in self.outbox.scope.controls or command["actor"] not in state.present:
            return "control"
        if command["type"] == "answer":
            return None if self._is_an_answer(state, command) else "unknown"
        if state.question is not None:
            return "waiting"
        if "ability" in command and command["ability"] not in state.library.abilities:
            return "unknown"
        if any(command.get("direction") or ()) and movement.why_cannot_walk(state, state.present[command["actor"]]):
            return "unknown"
        target = command.get("target")
        if not isinstance(target, int) or target == 0:
            return None
        is_seen = target in state.present and self.outbox.scope.shows(state, state.present[target])
        return None if is_seen else "target"

    def _is_an_answer(self, state: WorldState, command: Json) -> bool:
        """To the very question that waits, so that a second click does not answer the next."""
        query = state.question
        if query is None or query is not self.outbox.query or query.actor is not state.present[command["actor"]]:
            return False
        return bool(command["question"] == self.outbox.questions and command["option"] < len(query.choices()))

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
        elif command["type"] == "answer":
            question = self.world.question
            assert question is not None
            self.world.answer(question.options[command["option"]])
        elif command["type"] == "release":
            actor.release(command["ability"], self._target(command))
        elif command["type"] == "walk":
            try:
                actor.walk(command["direction"])
            finally:
                self.publisher.walkers.note(actor.id, self.outbox)
        else:
            actor.interrupt()

    def _use(self, command: Json, answer: Json) -> None:
        bridge, actor = bridge_of(self.world), self.world.actor(command["actor"])
        ability, target = bridge.state.library.abilities[command["ability"]], actor._target(self._target(command))
        answer["reason"] = "error"

        def use(state: WorldState) -> None:
            attempt = abilities.use(state, record_of(actor), ability, target)
            answer["reason"] = attempt.refusal or None
            if attempt.made is not None and attempt.made.id:
                answer["cast"] = attempt.made.id

        # The answer is made inside the host call, so that it is complete before the world settles.
        try:
            bridge.noting(calls.USE, actor, ability.name, target).run(use)
        finally:
            if bridge.state.question is not None:
                answer["reason"] = None
