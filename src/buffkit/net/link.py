"""`Link`: the server's end of one client's connection. It trusts nothing that it receives."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from buffkit.bridge import validation
from buffkit.clock import to_units
from buffkit.errors import HandlerError, UsageError
from buffkit.handles.actor import Actor
from buffkit.net.commands import read_command
from buffkit.net.host_messages import Receivers, packed
from buffkit.net.inputs import Inputs
from buffkit.net.publisher import publisher_of
from buffkit.net.pulse import Pulse
from buffkit.net.scope import Scope
from buffkit.net.stepping import Stepper
from buffkit.net.wire import GRACE, LONGEST_UPDATE, Json, LinkError, number
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, state_of

# The host's messages are packed at this size, even if nobody asks for them, so that they count toward the backlog.
_MOST_UNPACKED = 64 * 1024


def checked_sight(radius: float | None) -> float | None:
    return None if radius is None else validation.number(radius, "sight", 0, endless=True)


def actor_ids(world: World, actors: Iterable[Actor], what: str) -> frozenset[int]:
    listed = [actors] if isinstance(actors, Actor) else validation.several(actors, what)
    return frozenset(bridge_of(world).actor_record(actor, f"each of {what}").id for actor in listed) - {0}


@dataclass
class Terms:
    """What all the links of one server share."""

    backlog: int
    rate: float
    grace: float
    hits: bool
    speed: float = 1.0
    receivers: Receivers = field(default_factory=Receivers)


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

    def __init__(self, world: World, terms: Terms, scope: Scope) -> None:
        self._terms = terms
        self._world = world
        self._allowance = _Allowance(world, terms.rate)
        self._greeted = False
        self._publisher = publisher_of(world)
        self._outbox = self._publisher.open(scope, terms.backlog, terms.hits)
        self._inputs = Inputs(self._publisher, self._outbox, int(to_units(terms.grace)))
        self._pulse = Pulse(state_of(world).time)
        self._speed_told = 1.0
        self._receivers = Receivers()
        self._unpacked = 0
        if terms.grace != GRACE:
            self._outbox.owed["grace"] = terms.grace

    def _present(self, ids: frozenset[int]) -> tuple[Actor, ...]:
        return tuple(self._world.actor(id) for id in sorted(ids) if id in state_of(self._world).present)

    def _permit(self, **changes: Any) -> None:
        self._publisher.set_scope(self._outbox, self._outbox.scope._replace(**changes))

    @property
    def controls(self) -> tuple[Actor, ...]:
        """The actors that the client may command, and whose `visible: owner` things it sees."""
        return self._present(self._outbox.scope.controls)

    @controls.setter
    def controls(self, actors: Iterable[Actor]) -> None:
        self._permit(controls=actor_ids(self._world, actors, "controls"))

    @property
    def sees(self) -> tuple[Actor, ...] | None:
        """The actors that the client sees anywhere, besides its own. `None` is everyone, unless `sight` is set."""
        sees = self._outbox.scope.sees
        return None if sees is None else self._present(sees)

    @sees.setter
    def sees(self, actors: Iterable[Actor] | None) -> None:
        self._permit(sees=None if actors is None else actor_ids(self._world, actors, "sees"))

    @property
    def sight(self) -> float | None:
        """How far the client's actors see, or `None` if what it sees does not go by distance."""
        return self._outbox.scope.sight

    @sight.setter
    def sight(self, radius: float | None) -> None:
        self._permit(sight=checked_sight(radius))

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

    def _owe(self, **fields: object) -> None:
        self._outbox.owed |= fields
        self._publisher.owe(self._outbox)

    def send(self, data: Any) -> None:
        """Send JSON data of your own to the client's `on_message`. On a closed link this does nothing."""
        copy, size = packed(data, LONGEST_UPDATE // 2)
        if self.closed:
            return
        self._outbox.owed.setdefault("messages", []).append(copy)
        self._owe()
        self._unpacked += size
        if self._unpacked > _MOST_UNPACKED:
            self._unpacked = 0
            self._publisher.flush()

    def on_message(self, callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call `callback(data)` for each `replica.send` of this client. Returns a function that unsubscribes."""
        return self._receivers.add(validation.callback(callback))

    def outgoing(self) -> list[bytes]:
        """The messages to send to the client: first a snapshot, and then only changes. It may be empty."""
        state = self._publisher.state
        speed = 0.0 if self._pulse.is_paused(state.time) or state.question is not None else self._terms.speed
        if speed != self._speed_told:
            self._speed_told = speed
            self._owe(speed=number(speed))
        stepper = self._outbox.dialect.stepper
        if stepper is not None and stepper.is_behind(state.time):
            self._owe()
        self._publisher.flush()
        return self._outbox.take()

    def receive(self, message: bytes) -> None:
        """Carry out one of the client's messages. A bad message closes this link, and raises nothing."""
        if self.closed:
            return
        bridge = bridge_of(self._world)
        if bridge.depth:
            raise UsageError("receive cannot be called from a script, a subscriber or a handler")
        try:
            self._allowance.spend()
            command = read_command(message, self._publisher.digest)
            if command["type"] == "hello":
                self._greet(command)
                return
        except LinkError as error:
            self._publisher.close(self._outbox, error)
            return
        if command["type"] == "message":
            self._hand_over(command["data"])
        elif command["type"] != "clock":
            self._inputs.add(command)
        elif self._pulse.disagrees(bridge.state.time, command["time"]):
            self._owe(time=None)

    def _greet(self, hello: Json) -> None:
        if self._greeted:
            raise LinkError("malformed", "the client said hello twice")
        self._greeted = True
        if hello["revision"] == 0:
            self._outbox.dialect.stepper = Stepper()
            self._owe()
        if hello["content"] is None:
            self._outbox.dialect.describe_afresh(state_of(self._world).library)
            self._owe()

    def _hand_over(self, data: object) -> None:
        bridge = bridge_of(self._world)
        failures: list[HandlerError] = []
        self._receivers.tell(failures, data)
        self._terms.receivers.tell(failures, self, data)
        for failure in failures:
            bridge.state.report(failure)
        if failures:
            bridge.hand_over_errors()

    def __repr__(self) -> str:
        return f"<Link {f'closed: {self.error}' if self.closed else 'open'}>"
