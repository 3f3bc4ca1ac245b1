"""Switching the trace on and off, and starting its chains at the host's calls."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType

from buffkit.bridge.bridge import Bridge, Handle
from buffkit.bridge.calls import HostCall
from buffkit.bridge.repeated_causes import RepeatedCauses
from buffkit.bridge.wording import name_of
from buffkit.definitions.base import NOWHERE
from buffkit.dispatch.audience import set_trace
from buffkit.errors import Place
from buffkit.rules.space import is_point
from buffkit.state.trace import CALL, STEP, Trace, Why


class Tracer:
    """A bridge has one while anything watches its trace."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.trace = Trace()
        self.call = ""
        self.outer: list[Why | None] = []
        # In a scenario the steps stand for the host: this gives the place of the one being taken.
        self.step: Callable[[], Place] | None = None
        # A replay's calls come from a file, and from no line of the host's.
        self.is_replayed = False
        # Only in a world that can wait for an answer. It is then the first watcher.
        self.repeats: RepeatedCauses | None = None

    @classmethod
    def of(cls, bridge: Bridge) -> Tracer:
        if not isinstance(bridge.tracer, cls):
            bridge.tracer = cls(bridge)
            bridge.follow_calls()
            set_trace(bridge.state, bridge.tracer.trace)
        return bridge.tracer

    def watch(self, watcher: Callable[[Why, object], object]) -> Callable[[], None]:
        """Returns how to stop, which is to be called only once."""
        self.trace.watchers = [*self.trace.watchers, watcher]

        def stop() -> None:
            self.trace.watchers = [other for other in self.trace.watchers if other is not watcher]
            if len(self.trace.watchers) == (0 if self.repeats is None else 1):
                self.bridge.tracer = None
                self.bridge.follow_calls()
                set_trace(self.bridge.state, None)

        return stop

    def note(self, subject: object, call: HostCall, arguments: tuple[object, ...], keywords: dict[str, object]) -> None:
        """Spell the call that is about to be made."""
        family, method = call.kind, call.member
        if family == "event":
            return
        callee = family if subject is None else _spelt(subject)
        if method == "__setitem__":
            self.call = f"{callee}[{_spelt(arguments[0])}] = {_spelt(arguments[1])}"
        elif call.is_setter:
            self.call = f"{callee}.{method} = {_spelt(arguments[0])}"
        else:
            given = list(map(_spelt, arguments))
            while given and given[-1] in ("None", "[]"):
                given.pop()
            given += [f"{key}={value!r}" for key, value in keywords.items() if isinstance(value, str)]
            self.call = f"{callee}.{method}({', '.join(given)})"

    def enter(self) -> None:
        state = self.bridge.state
        # An interrupt may have left some behind.
        del self.outer[state.depth - 1 :]
        self.outer.append(state.why)
        if self.bridge.journal is not None and len(self.outer) == 1:
            if self.repeats is None:
                self.repeats = RepeatedCauses(self.bridge)
                self.trace.watchers = [self.repeats.see, *self.trace.watchers]
            self.repeats.call_begins()
        if self.step is not None and len(self.outer) == 1:
            state.why = self.begin_step()
        else:
            state.why = self.trace.add(CALL, "", None, NOWHERE if self.is_replayed else _caller(), state.why, None)
            state.why.text = f"the host calls {self.call}" if self.call else "a call of the host's"
        self.call = ""

    def begin_step(self) -> Why | None:
        if self.step is None:
            return None
        place = self.step()
        why = self.trace.add(STEP, "", None, place, None, None)
        why.text = place.path
        return why

    def leave(self) -> None:
        self.bridge.state.why = self.outer.pop() if self.outer else None


def _spelt(value: object) -> str:
    is_plain = value is None or isinstance(value, str) or (isinstance(value, list) and not is_point(value))
    return repr(value) if is_plain else name_of(value._record if isinstance(value, Handle) else value)


def _caller() -> Place:
    """The nearest line of the host's own code."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if not str(frame.f_globals.get("__name__")).startswith("buffkit."):
            return Place(frame.f_code.co_filename, frame.f_lineno, 1)
        frame = frame.f_back
    return NOWHERE
