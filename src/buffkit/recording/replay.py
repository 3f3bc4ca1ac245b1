"""Making the calls of a recording again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from buffkit import portable_math
from buffkit.bridge.plain_data import decode
from buffkit.errors import HandlerError, SaveError, UsageError
from buffkit.handles.actor import Actor
from buffkit.handles.event_args import EventArgs
from buffkit.recording.recorder import RECORDING_FORMAT
from buffkit.snapshots.stored import Stored, check_heading
from buffkit.world.content import Content, make_content
from buffkit.world.facade import World
from buffkit.world.internals import (
    bridge_of,
    documents_of,
    event_of,
    extensions_of,
    has_digest,
    restore_with_extras,
    state_of,
)
from buffkit.world.space import Space
from buffkit.world.stored_calls import Repeater
from buffkit.world.turn_driver import TurnDriver

_LISTENING: dict[str, Callable[[World, Any], Any]] = {
    "subscribe": lambda world, actor: world.subscribe,
    "initiative": lambda world, actor: TurnDriver(bridge_of(world)).listen_for_ranking,
    "on_cue": lambda world, actor: world.on_cue,
    "on_changed": lambda world, actor: actor.buffs.on_changed,
    "watch": lambda world, actor: actor.watch,
}


@contextmanager
def math_as_recorded(content: Content, heading: Stored) -> Iterator[Content]:
    """Surrounds a replay, and gives the content for it. A heading with no `math` was made with the C library's."""
    check_heading(heading.value, "recording", RECORDING_FORMAT)
    uses_platform = heading.field("math").value is None
    token = portable_math.USES_PLATFORM.set(uses_platform)
    try:
        # A power of constants is worked out as the content is linked.
        if uses_platform and any("**" in str(document.data) for document in documents_of(content)):
            content = make_content(documents_of(content), extensions_of(content))
        yield content
    finally:
        portable_math.USES_PLATFORM.reset(token)


class Replay:
    """`world` is as it was when the recording began, until `play` is called."""

    def __init__(
        self, content: Content, heading: Stored, on_error: Callable[[HandlerError], object], space: Space | None = None
    ) -> None:
        start = heading.field("start")
        self.content_differs = not has_digest(content, start.field("content").value)
        self.world, departed = restore_with_extras(content, start.value, on_error, space)
        # The first release wrote no `math`, and its checksums include every ancestor of a summon.
        state_of(self.world).keeps_ancestors = heading.field("math").value is None
        bridge = bridge_of(self.world)
        self.repeater = Repeater(bridge)
        self.repeater.remember(departed)
        self.stops: dict[int, Callable[[], None]] = {}
        self.nested: dict[tuple[int, int], list[Stored]] = {}
        self.event: EventArgs | None = None
        self.failure: SaveError | None = None
        self.calls = 0
        self.world.subscribe("Event", self.remember)
        bridge.on_adoption = self.repeater.remember
        # An answer makes the newest records anew.
        bridge.after_reload.append(self.repeater.remember_the_living)

    def remember(self, sender: object, args: EventArgs) -> None:
        self.repeater.remember_parties(event_of(args))

    def play(self, entries: Iterable[Stored]) -> None:
        """Raises `SaveError` at the first checksum that differs, or where the recording is damaged or cut short."""
        waiting: Stored | None = None
        last = Stored(None, "line 1")
        for last in entries:
            inside = last.field("in").items()
            if inside and len(inside) == 2:
                self.nested.setdefault((inside[0].whole(), inside[1].whole()), []).append(last)
                continue
            # A call is made only once the calls that its callbacks made, which follow it, have been read.
            if waiting is not None:
                self.carry_out(waiting)
            waiting = last
            if last.field("end").value is True:
                return
        if waiting is not None:
            self.carry_out(waiting)
        raise last.error("the recording is cut short here: it was never closed")

    def carry_out(self, entry: Stored) -> None:
        try:
            self.perform(entry)
        except (UsageError, TypeError, AttributeError) as error:
            raise entry.error(f"this call cannot be made again: {error}") from error
        if self.failure is not None:
            raise self.failure
        self.nested.clear()

    def perform(self, entry: Stored) -> None:
        if entry.field("checksum").value is not None:
            if entry.field("checksum").text() != self.world.checksum():
                when = f"after call {self.calls}, at {self.world.time:g} s"
                raise entry.error(f"the checksum differs {when}: the replay no longer matches the recorded game")
        elif entry.field("listen").value is not None:
            self.listen(entry)
        elif entry.field("stop").value is not None:
            entry.field("stop").one_of(self.stops, "callback")()
        else:
            self.calls += 1
            self.repeater.repeat(entry, self.event)

    def listen(self, entry: Stored) -> None:
        id = entry.field("listen").whole()
        turns = 0

        def stand_in(*arguments: object) -> None:
            nonlocal turns
            turns += 1
            outer = self.event
            self.event = next((item for item in arguments if isinstance(item, EventArgs)), None)
            if self.event is not None:
                self.remember(None, self.event)
            for nested in self.nested.pop((id, turns), []):
                try:
                    self.perform(nested)
                except SaveError as error:
                    self.failure = self.failure or error
            self.event = outer

        actor: Actor | None = decode(entry.field("of"), self.repeater.resolve)
        register = entry.field("by").one_of(_LISTENING, "way of listening")(self.world, actor)
        self.stops[id] = register(*(item.text() for item in entry.field("args").items()), stand_in)
