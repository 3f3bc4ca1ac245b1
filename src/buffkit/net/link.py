"""`Link`: the server's end of one client's connection. It trusts nothing that it receives."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from buffkit.bridge import calls, validation
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.net import shapes
from buffkit.net.publisher import publisher_of
from buffkit.net.shapes import REQUIRED, MisfitError
from buffkit.net.wire import FARTHEST, LONGEST_COMMAND, Json, LinkError, check_versions, decode
from buffkit.state.world import WorldState
from buffkit.world.facade import World

_SPOT = shapes.pair(shapes.between(-FARTHEST, FARTHEST))
_COMMANDS = {
    "hello": shapes.record({name: (shapes.optional(shapes.text), None) for name in ("content", "token")}),
    "use": shapes.record(
        {
            "id": (shapes.whole, REQUIRED),
            "actor": (shapes.whole, REQUIRED),
            "ability": (shapes.text, REQUIRED),
            "target": (shapes.optional(lambda aim: _SPOT(aim) if isinstance(aim, list) else shapes.whole(aim)), None),
        }
    ),
}


def read_command(message: object, digest: str) -> tuple[str, Json]:
    decoded = decode(message, LONGEST_COMMAND)
    kind = decoded["type"]
    if kind not in _COMMANDS:
        raise LinkError("malformed", f"a client's message has the type hello or use, but this has {brief(kind)}")
    if kind == "hello":
        check_versions(decoded, digest, "client", "server")
    try:
        return kind, _COMMANDS[kind](decoded)
    except MisfitError as misfit:
        raise misfit.in_message(kind) from None


def actor_ids(world: World, actors: Iterable[Actor], what: str) -> frozenset[int]:
    listed = [actors] if isinstance(actors, Actor) else validation.several(actors, what)
    return frozenset(world._bridge.actor_record(actor, f"each of {what}").id for actor in listed) - {0}


class _Allowance:
    """One second's worth of messages. It refills by real time or the world's, whichever runs faster."""

    def __init__(self, world: World, rate: float) -> None:
        self.world = world
        self.rate = rate
        self.left = rate
        self.then = time.monotonic(), world.time

    def spend(self) -> None:
        now = time.monotonic(), self.world.time
        passed = max(now[0] - self.then[0], now[1] - self.then[1])
        self.then = now
        self.left = min(self.rate, self.left + passed * self.rate) - 1
        if self.left < 0:
            raise LinkError("flooding", f"the client sent too many messages: more than {self.rate:g} a second")


class Link:
    """The server's end of the connection to one client, from `Server.join`.

    Send the messages from `outgoing()` to the client, and pass the client's messages to `receive`, whole and in order.
    """

    def __init__(
        self, world: World, controls: frozenset[int], sees: frozenset[int] | None, backlog: int, rate: float
    ) -> None:
        self._world = world
        self._allowance = _Allowance(world, rate)
        self._greeted = False
        self._publisher = publisher_of(world)
        self._outbox = self._publisher.open(backlog)
        self._outbox.controls = controls
        self._outbox.sees = sees

    def _present(self, ids: frozenset[int]) -> tuple[Actor, ...]:
        return tuple(self._world.actor(id) for id in sorted(ids) if id in self._world._bridge.state.actors)

    @property
    def controls(self) -> tuple[Actor, ...]:
        """The actors whose abilities the client may use, and whose `visible: owner` things it sees."""
        return self._present(self._outbox.controls)

    @controls.setter
    def controls(self, actors: Iterable[Actor]) -> None:
        self._permit(actor_ids(self._world, actors, "controls"), self._outbox.sees)

    @property
    def sees(self) -> tuple[Actor, ...] | None:
        """The actors that the client sees besides those it controls, or `None` for everyone."""
        return None if self._outbox.sees is None else self._present(self._outbox.sees)

    @sees.setter
    def sees(self, actors: Iterable[Actor] | None) -> None:
        self._permit(self._outbox.controls, None if actors is None else actor_ids(self._world, actors, "sees"))

    def _permit(self, controls: frozenset[int], sees: frozenset[int] | None) -> None:
        outbox = self._outbox
        if (controls, sees) != (outbox.controls, outbox.sees):
            self._publisher.reconsider(outbox)
            outbox.controls, outbox.sees = controls, sees

    @property
    def closed(self) -> bool:
        """Whether the link is closed. If so, send the rest of `outgoing()`, which tells the client why, and hang up."""
        return self._outbox.error is not None

    @property
    def error(self) -> LinkError | None:
        """Why the link was closed, or `None`."""
        return self._outbox.error

    def close(self, reason: str = "the server closed the connection") -> None:
        """Close the link. The client is told the reason."""
        self._end("closed", validation.word(reason, "reason"))

    def _end(self, code: str, reason: str) -> None:
        self._publisher.close(self._outbox, LinkError(code, reason))

    def outgoing(self) -> list[bytes]:
        """The messages to send to the client: first a snapshot, and then only changes. It may be empty."""
        self._publisher.flush()
        return self._outbox.take()

    def receive(self, message: bytes) -> None:
        """Carry out one of the client's messages. A bad message closes this link, and raises nothing."""
        if self.closed:
            return
        if self._world._bridge.depth:
            raise UsageError("receive cannot be called from a script, a subscriber or a handler")
        try:
            self._allowance.spend()
            kind, command = read_command(message, self._publisher.digest)
            if kind == "hello":
                self._greet(command)
        except LinkError as error:
            self._publisher.close(self._outbox, error)
            return
        if kind == "use":
            self._use(command)

    def _greet(self, hello: Json) -> None:
        if self._greeted:
            raise LinkError("malformed", "the client said hello twice")
        self._greeted = True
        if hello["content"] is None:
            self._publisher.reconsider(self._outbox)
            self._outbox.described = set()

    def _use(self, command: Json) -> None:
        # Queued first, so that it travels with the use's results even if a handler fails.
        answer: Json = {"id": command["id"], "reason": self._objection(command) or "error"}
        self._outbox.answers.append(answer)
        self._publisher.is_owing = True
        if answer["reason"] != "error":
            return
        world = self._world
        target: Any = world.actor(command["target"]) if isinstance(command["target"], int) else command["target"]
        actor = world.actor(command["actor"])

        def use(state: WorldState) -> None:
            result = actor.use(command["ability"], target)
            answer["reason"] = result.reason
            if result.cast is not None:
                answer["cast"] = result.cast.id

        # One host call with the use, so that the answer is complete before the world settles.
        world._bridge.noting(calls.USE, actor, command["ability"], actor._target(target)).run(use)

    def _objection(self, command: Json) -> str | None:
        """An actor that is hidden gets the same answer as one that does not exist."""
        state = self._world._bridge.state
        controls, sees = self._outbox.controls, self._outbox.sees
        if command["actor"] not in controls or command["actor"] not in state.actors:
            return "control"
        if command["ability"] not in state.library.abilities:
            return "unknown"
        target = command["target"]
        if not isinstance(target, int) or target == 0:
            return None
        return None if target in state.actors and (sees is None or target in sees or target in controls) else "target"

    def __repr__(self) -> str:
        return f"<Link {f'closed: {self.error}' if self.closed else 'open'}>"
