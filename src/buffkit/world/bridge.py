"""What all of one world's public objects share: its state, the bracket around a host's call, and value conversion."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakSet

from buffkit.errors import HandlerError, UsageError, brief
from buffkit.formula.values import bounded
from buffkit.rules.checks import run_checks
from buffkit.rules.settling import advance, settle
from buffkit.rules.space import position
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState
from buffkit.world.checking import is_number, number
from buffkit.world.tags import GameplayTag

if TYPE_CHECKING:
    from buffkit.world.actor import Actor
    from buffkit.world.manager import BuffManager
    from buffkit.world.tracer import Tracer


class Handle:
    """A view of something in a world. Handles to one thing are equal, and stay readable after it ends."""

    __slots__ = ("_bridge", "_record")

    def __init__(self, bridge: Bridge, record: Any) -> None:
        self._bridge = bridge
        self._record = record

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._record is self._record

    def __hash__(self) -> int:
        return hash(self._record)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled or deep-copied along with its world, a handle comes back as a handle into the copy."""
        return self._bridge.reduce_handle(self._record)

    def __copy__(self) -> Handle:
        return self


class Listener:
    """A callback of the host's, and the call that registered it, which is what a recording needs of it."""

    __slots__ = ("__weakref__", "actor", "arguments", "calls", "id", "method")

    def __init__(self, id: int, method: str, actor: ActorState | None, arguments: list[str]) -> None:
        self.id = id
        self.method = method
        self.actor = actor
        self.arguments = arguments
        self.calls = 0


class Recorder(Protocol):
    def note(self, subject: object, call: str, /, *arguments: object, **keywords: object) -> None:
        """A call is about to be made. Its arguments have been checked, and are as a replay is to pass them."""

    def listen(self, listener: Listener) -> None: ...
    def stop(self, listener: Listener) -> None: ...
    def settled(self) -> None: ...
    def close(self) -> None: ...


class Bridge:
    """`with bridge:` makes what it encloses one host call, or part of the one in progress.

    The outermost call settles the world, fires what is due at once, and only then raises what went wrong on the way.
    """

    state: WorldState
    manager: BuffManager

    def __init__(self, on_error: Callable[[HandlerError], object] | None) -> None:
        self.on_error = on_error
        self.depth = 0
        self.recorder: Recorder | None = None
        self.listeners_made = 0
        # The callback that is running, which of its turns this is, and how deep in calls it began.
        self.calling: Listener | None = None
        self.calling_turn = 0
        self.calling_depth = 0
        self.tracer: Tracer | None = None

    @cached_property
    def listeners(self) -> WeakSet[Listener]:
        """Held weakly, as one that watches an actor is kept by that actor, and goes when it does."""
        return WeakSet()

    def noting(self, subject: object, name: str, /, *arguments: object, **keywords: object) -> Bridge:
        """`with bridge.noting(...)` is `with bridge`, for a call that a recording has to hold."""
        if self.recorder is not None:
            self.recorder.note(subject, name, *arguments, **keywords)
        if self.tracer is not None:
            self.tracer.note(subject, name, arguments, keywords)
        return self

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
        listener = Listener(self.listeners_made + 1, method, actor, list(arguments))

        def run(*given: object) -> None:
            outer = self.calling, self.calling_turn, self.calling_depth
            listener.calls += 1
            self.calling, self.calling_turn, self.calling_depth = listener, listener.calls, self.depth
            try:
                callback(*given)
            finally:
                self.calling, self.calling_turn, self.calling_depth = outer

        unregister = register(run)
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

    def __enter__(self) -> None:
        self.depth += 1
        self.state.idle = False
        if self.tracer is not None:
            self.tracer.enter()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        state = self.state
        if self.depth > 1:
            self.depth -= 1
            if error is None and state.alarm:
                run_checks(state)
            if self.tracer is not None:
                self.tracer.leave()
            return False
        try:
            if isinstance(error, HandlerError):
                state.report(error)
            elif error is not None:
                return False
            settle(state)
            if state.schedule.is_due(state.time, True):
                advance(state, state.time)
            state.idle = self.recorder is None
        finally:
            self.depth = 0
            if self.tracer is not None:
                self.tracer.leave()
        if self.recorder is not None:
            self.recorder.settled()
        if state.errors:
            self.hand_over_errors()
        return error is not None

    def hand_over_errors(self) -> None:
        errors = self.state.errors
        self.state.errors = []
        if self.on_error is None:
            for other in errors[1:]:
                errors[0].add_note(f"also: {other}")
            raise errors[0]
        for error in errors:
            self.on_error(error)

    def wrap(self, value: object) -> Any:
        """A value of the rules as the host sees it."""
        raise NotImplementedError

    def actor(self, record: ActorState) -> Actor:
        handle: Actor = record.handle or self.wrap(record)  # type: ignore[assignment]
        return handle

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
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, Handle):
            return self.record(value)
        if isinstance(value, GameplayTag):
            return value.name
        if is_number(value):
            return number(value, what, endless=True)
        if not isinstance(value, (list, tuple)):
            raise UsageError(
                f"{what} must be a number, text, true or false, None, a handle or a list, but is {brief(value)}"
            )
        try:
            return bounded([self.unwrap(item, what) for item in value])
        except (HandlerError, RecursionError):
            raise UsageError(f"{what} is too large, or nested too deeply") from None
