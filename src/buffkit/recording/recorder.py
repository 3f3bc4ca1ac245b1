"""Writing down the host's calls, so that `replay` can make them again.

A recording is a series of entries: a heading with a save, then calls, checksums, and an end. A call that one of the
host's callbacks makes is marked with that callback and how often it has been called, so that a replay, which does not
have the host's code, can make it at the same moment. Calls by scripts are not written down: a replay runs the scripts.
"""

from __future__ import annotations

from collections.abc import Callable

from buffkit.bridge.bridge import HostCallback, Recorder
from buffkit.bridge.calls import HostCall
from buffkit.snapshots.stored import Json
from buffkit.world import persistence
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, record_of
from buffkit.world.stored_calls import by_id, call_as_data

RECORDING_FORMAT = 1
_ACTORS_FOR_EACH_CALL = 10
_OTHERS_FOR_EACH_CALL = 20


def _interval(state: Json) -> int:
    """A checksum takes time in proportion to the world, so a large world gets one after more calls."""
    others = max(len(state["senders"]), len(state["timers"]))
    return max(1, len(state["actors"]) // _ACTORS_FOR_EACH_CALL, others // _OTHERS_FOR_EACH_CALL)


class CallRecorder(Recorder):
    def __init__(
        self, world: World, write: Callable[[Json], None], finish: Callable[[], None], check_every: int | None
    ) -> None:
        self.bridge = bridge = bridge_of(world)
        self.write = write
        self.finish = finish
        self.check_every = check_every
        self.unchecked = 0
        self.counts: dict[HostCallback, int] = {}
        start = persistence.save(bridge, world.content, [record_of(handle) for handle in bridge.departed()])
        self.interval = _interval(start)
        write({"buffkit": "recording", "format": RECORDING_FORMAT, "math": "portable", "start": start})
        for listener in sorted(bridge.listeners, key=lambda listener: listener.id):
            self.listen(listener)
        bridge.recorder = self
        bridge.follow_calls()

    def is_recordable(self) -> bool:
        bridge = self.bridge
        if bridge.depth == 0 or bridge.calling is None:
            return bridge.depth == 0
        listener, _, depth = bridge.calling
        return listener in self.counts and bridge.depth == depth

    def add(self, entry: Json) -> None:
        if self.bridge.depth and self.bridge.calling is not None:
            listener, turn, _ = self.bridge.calling
            entry["in"] = [listener.id, turn - self.counts[listener]]
        self.write(entry)

    def note(self, subject: object, call: HostCall, /, *arguments: object, **keywords: object) -> None:
        if not self.is_recordable():
            return
        self.add(call_as_data(self.bridge, subject, call, arguments, keywords))
        self.unchecked += 1

    def listen(self, listener: HostCallback) -> None:
        if self.is_recordable():
            subject = None if listener.actor is None else by_id(listener.actor)
            self.add({"listen": listener.id, "by": listener.method, "of": subject, "args": listener.arguments})
            self.counts[listener] = listener.calls

    def stop(self, listener: HostCallback) -> None:
        if listener in self.counts and self.is_recordable():
            self.add({"stop": listener.id})

    def settled(self) -> None:
        if self.unchecked >= (self.check_every or self.interval):
            self.check()

    def check(self) -> None:
        self.unchecked = 0
        state = persistence.state_of(self.bridge, "summed up")
        self.interval = _interval(state)
        self.write({"checksum": persistence.checksum_of(self.bridge, state)})

    def detach(self) -> None:
        if self.bridge.recorder is self:
            self.bridge.recorder = None
            self.bridge.follow_calls()

    def close(self) -> None:
        if self.bridge.recorder is not self:
            return
        self.detach()
        try:
            if self.unchecked and not self.bridge.depth:
                self.check()
            self.write({"end": True})
        finally:
            self.finish()
