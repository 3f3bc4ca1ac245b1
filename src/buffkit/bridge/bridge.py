"""What all of one world's public objects share: its state, the bracket around a host's call, and value conversion."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar
from weakref import WeakSet

from buffkit.bridge.calls import DRAW, TICK, HostCall
from buffkit.bridge.frequent_calls import call_back
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.bridge.validation import exact, is_number, number, plain
from buffkit.errors import HandlerError, UsageError, brief
from buffkit.formula.values import bounded
from buffkit.rules.host_calls import perform
from buffkit.rules.space import position
from buffkit.state.records import ActorState, SenderState
from buffkit.state.work import Event
from buffkit.state.world import WorldState

P = ParamSpec("P")
T = TypeVar("T")


class Handle:
    """A view of something in a world. Handles to one thing are equal, and stay readable after it ends."""

    __slots__ = ("__weakref__", "_bridge", "_record")

    def __init__(self, bridge: Bridge, record: Any) -> None:
        self._bridge = bridge
        self._record = record
        if bridge.journal is not None:
            bridge.journal.track(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._record is self._record

    def __hash__(self) -> int:
        # After an answer a handle may have another record, but that has the same id.
        return hash(self._record if self._bridge.renumbers else self._record.id)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled or deep-copied along with its world, a handle comes back as a handle into the copy."""
        return self._bridge.reduce_handle(self._record)

    def _move_to(self, record: Any) -> None:
        """The same thing has been made again, after an answer."""
        self._record = record

    def __copy__(self) -> Handle:
        return self


class EventView:
    """The base of `EventArgs`."""

    __slots__ = ("_bridge", "_event")

    def __init__(self, bridge: Bridge, event: Event) -> None:
        self._bridge = bridge
        self._event = event


class HostCallback:
    """A callback of the host's, and the call that registered it, which is what a recording needs of it."""

    __slots__ = ("__weakref__", "actor", "arguments", "calls", "id", "method")

    def __init__(self, id: int, method: str, actor: ActorState | None, arguments: list[str]) -> None:
        self.id = id
        self.method = method
        self.actor = actor
        self.arguments = arguments
        self.calls = 0


class Recorder(Protocol):
    def note(self, subject: object, call: HostCall, /, *arguments: object, **keywords: object) -> None:
        """A call is about to be made. Its arguments have been checked, and are as a replay is to pass them."""

    def listen(self, listener: HostCallback) -> None: ...
    def stop(self, listener: HostCallback) -> None: ...
    def settled(self) -> None: ...
    def close(self) -> None: ...


class CallTracer(Protocol):
    def note(
        self, subject: object, call: HostCall, arguments: tuple[object, ...], keywords: dict[str, object]
    ) -> None: ...
    def enter(self) -> None: ...
    def leave(self) -> None: ...


class Bridge:
    """A handle's way into its world. What needs the packages above this one is left to `world.hosting`."""

    state: WorldState
    manager: Any
    # See `world.questions`.
    journal: Any = None
    # Whether a record's id may change, as that of a replica's predicted cast does.
    renumbers = False
    recorder: Recorder | None = None
    tracer: CallTracer | None = None
    listeners_made = 0
    # While calls are followed: the callback that is running, which of its turns this is, and how deep it began.
    calling: tuple[HostCallback, int, int] | None = None

    def __init__(self, on_error: Callable[[HandlerError], object] | None) -> None:
        self.on_error = on_error

    @cached_property
    def listeners(self) -> WeakSet[HostCallback]:
        """Held weakly, as one that watches an actor is kept by that actor, and goes when it does."""
        return WeakSet()

    @property
    def is_silent(self) -> bool:
        """Whether what is happening has happened before, on the way to a question, so that nobody is to be told."""
        return self.journal is not None and self.journal.is_silent

    @property
    def depth(self) -> int:
        """Above 0 inside a host call, as in a script or a subscriber."""
        return self.state.depth

    def follow_calls(self) -> None:
        """A recorder, a tracer, a journal or autoplay has come or gone."""
        followers = (self.recorder, self.tracer, self.journal, self.state.autopilot)
        self.state.reports_calls = followers != (None, None, None, None)
        self.state.idle = False

    def noting(self, call: HostCall, subject: object, /, *arguments: object, **keywords: object) -> Bridge:
        """Tell the journal, the recorder and the tracer of the call that is about to be `run`."""
        is_new = self.journal is None or self.journal.note(subject, call, arguments, keywords)
        if self.recorder is not None and is_new:
            self.recorder.note(subject, call, *arguments, **keywords)
        if self.tracer is not None:
            self.tracer.note(subject, call, arguments, keywords)
        if self.state.autopilot is not None and call not in (TICK, DRAW):
            self.state.autopilot.stirred = True
        return self

    def run(self, rule: Callable[Concatenate[WorldState, P], T], *arguments: P.args, **_: P.kwargs) -> T | None:
        """Make `rule(state, *arguments)` one host call. It gives `None` if it failed and `on_error` took the error."""
        result: T | None = perform(self.state, rule, arguments)
        return result

    def ask(self, rule: Callable[Concatenate[WorldState, P], T], *arguments: P.args, **_: P.kwargs) -> T | None:
        """As `run`, for a question: no checks follow it, and the world is not settled."""
        state = self.state
        if state.depth:
            return rule(state, *arguments, **_)
        answer = None
        try:
            answer = rule(state, *arguments, **_)
        except HandlerError as error:
            state.report(error)
        if state.errors:
            self.hand_over_errors()
        return answer

    def listen(
        self,
        register: Callable[[Callable[..., object]], Callable[[], None]],
        callback: Callable[..., object],
        method: str,
        actor: ActorState | None = None,
        *arguments: str,
    ) -> Callable[[], None]:
        """Register a callback of the host's, and return the function that ends it."""
        if not callable(callback):
            raise UsageError(f"expected a function, but got {brief(callback)}")
        listener = HostCallback(self.listeners_made + 1, method, actor, list(arguments))
        unregister = register(partial(call_back, self, listener, callback))
        self.listeners_made += 1
        self.listeners.add(listener)
        if self.recorder is not None:
            self.recorder.listen(listener)

        def stop() -> None:
            self.listeners.discard(listener)
            unregister()
            if self.recorder is not None:
                self.recorder.stop(listener)

        return stop

    def reduce_handle(self, record: object) -> tuple[Any, ...]:
        raise NotImplementedError

    def call_begins(self) -> None:
        if self.journal is not None:
            self.journal.call_begins()
        if self.tracer is not None:
            self.tracer.enter()

    def call_ends(self) -> None:
        if self.tracer is not None:
            self.tracer.leave()
        if self.journal is not None:
            self.journal.call_ends()
        if self.recorder is not None and self.state.depth == 0 and self.state.is_at_rest() and not self.is_silent:
            self.recorder.settled()

    def hand_over_errors(self) -> None:
        errors = self.state.errors
        self.state.errors = []
        if self.is_silent:
            return
        if self.on_error is None:
            for other in errors[1:]:
                errors[0].add_note(f"also: {other}")
            raise errors[0]
        for error in errors:
            self.on_error(error)

    def wrap(self, value: object) -> Any:
        """A value of the rules as the host sees it."""
        raise NotImplementedError

    def actor(self, record: ActorState) -> Any:
        raise NotImplementedError

    def explain(self, actor: Handle, name: str, field: str | None) -> Any:
        raise NotImplementedError

    def explain_refusal(self, refused: object) -> Any:
        raise NotImplementedError

    def preview(self, actor: Handle, *arguments: Any) -> Any:
        raise NotImplementedError

    def tooltip(self, sender: SenderState, texts: Any) -> Any:
        raise NotImplementedError

    def ability_tooltip(self, ability: str, *arguments: Any) -> Any:
        raise NotImplementedError

    def advance(self, units: int, seconds: float) -> None:
        """Let time pass, as one host call. Scripts are told of a frame of `seconds`."""
        raise NotImplementedError

    def rehearsal_copy(self, extra: list[object], left_out: dict[str, None] | None) -> tuple[Bridge, list[object]]:
        """A fork, and its copies of `extra`. With `left_out`, the host's functions are listed there, not called."""
        raise NotImplementedError

    def act(self, actor: ActorState) -> Any:
        """Let its plan act once, as one host call."""
        raise NotImplementedError

    def expect_players(self) -> None:
        """An actor is about to become a player."""

    def save_actor(self, actor: ActorState) -> dict[str, Any]:
        raise NotImplementedError

    def send_away(self, actor: ActorState) -> None:
        """Make an actor leave, as one host call."""
        raise NotImplementedError

    def record(self, handle: Handle) -> Any:
        if handle._bridge is not self:
            raise UsageError(f"{handle!r} belongs to another world")
        return handle._record

    def actor_record(self, handle: object, what: str) -> ActorState:
        record = self.record(handle) if isinstance(handle, Handle) else None
        if not isinstance(record, ActorState):
            raise UsageError(f"{what} must be an actor, but is {brief(handle)}")
        return record

    def source_record(self, handle: object, what: str) -> ActorState:
        return self.state.environment if handle is None else self.actor_record(handle, what)

    def place(self, place: object, what: str) -> object:
        """An actor, or else a point: that of a projectile or area, or any pair of numbers, such as a vector."""
        if isinstance(place, Handle) and hasattr(place, "position"):
            record = self.record(place)
            return record if isinstance(record, ActorState) else position(self.state, record)
        try:
            x, y = place  # type: ignore[misc]
        except (TypeError, ValueError):
            raise UsageError(
                f"{what} must be an actor, a projectile, an area or (x, y), but is {brief(place)}"
            ) from None
        return [number(x, what), number(y, what)]  # type: ignore[has-type]

    def unwrap(self, value: object, what: str) -> object:
        """A value of the host's as the rules see it."""
        value = plain(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, Handle):
            return self.record(value)
        if isinstance(value, GameplayTag):
            return value.name
        if is_number(value):
            return exact(value, what, endless=True)
        if not isinstance(value, (list, tuple)):
            raise UsageError(
                f"{what} must be a number, text, true or false, None, a handle or a list, but is {brief(value)}"
            )
        try:
            return bounded([self.unwrap(item, what) for item in value])
        except (HandlerError, RecursionError):
            raise UsageError(f"{what} is too large, or nested too deeply") from None
