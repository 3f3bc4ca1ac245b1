"""What all of one world's public objects share: its state, the bracket around a host's call, and value conversion."""

from __future__ import annotations

from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any

from buffkit.errors import HandlerError, UsageError, brief
from buffkit.formula.values import bounded
from buffkit.rules.checks import run_checks
from buffkit.rules.settling import advance, settle
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState
from buffkit.world.checking import is_number, number
from buffkit.world.tags import GameplayTag

if TYPE_CHECKING:
    from buffkit.world.actor import Actor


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


class Bridge:
    """`with bridge:` makes what it encloses one host call, or part of the one in progress.

    The outermost call settles the world, fires what is due at once, and only then raises what went wrong on the way.
    """

    state: WorldState

    def __init__(self, on_error: Callable[[HandlerError], object] | None) -> None:
        self.on_error = on_error
        self.depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        state = self.state
        if self.depth > 1:
            self.depth -= 1
            if error is None and state.alarm:
                run_checks(state)
            return False
        try:
            if isinstance(error, HandlerError):
                state.report(error)
            elif error is not None:
                return False
            settle(state)
            advance(state, state.time)
        finally:
            self.depth = 0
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
        """An actor, projectile or area, or any pair of numbers, such as a tuple or a game library's vector."""
        if isinstance(place, Handle) and hasattr(place, "position"):
            return self.record(place)
        try:
            x, y = place  # type: ignore[misc]
        except (TypeError, ValueError):
            raise UsageError(
                f"{what} must be an actor, a projectile, an area or (x, y), but is {brief(place)}"
            ) from None
        return [number(x, what), number(y, what)]  # type: ignore[has-type]

    def unwrap(self, value: object, what: str) -> object:
        """A value of the host's as the rules see it."""
        if value is None or isinstance(value, (bool, str)):
            return value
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
