"""Making the calls of a recording again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from buffkit import portable_math
from buffkit.bridge import calls
from buffkit.bridge.plain_data import decode
from buffkit.errors import HandlerError, SaveError, UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.event_args import EventArgs
from buffkit.recording.recorder import RECORDING_FORMAT
from buffkit.rules.senders import living_senders
from buffkit.snapshots.stored import Stored, check_heading
from buffkit.state.records import ActorState, SenderState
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

_LISTENING: dict[str, Callable[[World, Any], Any]] = {
    "subscribe": lambda world, actor: world.subscribe,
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
        self.state = state_of(self.world)
        # The first release wrote no `math`, and its checksums include every ancestor of a summon.
        self.state.keeps_ancestors = heading.field("math").value is None
        # What has ended or left, and may still be named by a later call.
        self.actors = {actor.id: actor for actor in departed if isinstance(actor, ActorState)}
        self.senders: dict[int, SenderState] = {}
        self.searched_to = 0
        self.stops: dict[int, Callable[[], None]] = {}
        self.nested: dict[tuple[int, int], list[Stored]] = {}
        self.event: EventArgs | None = None
        self.failure: SaveError | None = None
        self.calls = 0
        self.world.subscribe("Event", self.remember)
        bridge_of(self.world).on_adoption = lambda actors: self.actors.update({actor.id: actor for actor in actors})

    def remember(self, sender: object, args: EventArgs) -> None:
        event = event_of(args)
        for record in (event.source, event.target, event.sender):
            if isinstance(record, ActorState):
                self.actors[record.id] = record
            elif isinstance(record, SenderState):
                self.senders[record.id] = record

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
            self.call(entry)

    def call(self, entry: Stored) -> None:
        # A recording can do nothing else: no method is looked up by a name that is not in the table.
        call = calls.BY_NAME.get(entry.field("call").text())
        if call is None:
            raise entry.field("call").error(f"{brief(entry.field('call').value)} is not a call that can be recorded")
        kind = call.kind
        self.calls += 1
        self.actors.update({id: self.state.present[id] for id in [self.state.spawned] if id in self.state.present})
        subjects = {"world": self.world, "buffs": self.world.buffs, "event": self.event}
        subject: Any = subjects[kind] if kind in subjects else decode(entry.field("of"), self.resolve)
        if subject is None:
            # A sender that had ended before the recording began, to which nothing more can happen.
            return
        arguments = [decode(item, self.resolve) for item in entry.field("args").items()]
        keywords = {str(item.key): decode(item, self.resolve) for item in entry.field("keywords").entries()}
        if call.is_setter:
            setattr(subject, call.member, *arguments)
        else:
            getattr(subject.vars if kind == "vars" else subject, call.member)(*arguments, **keywords)

    def resolve(self, saved: Stored) -> object:
        state = self.state
        record: object
        if saved.field("actor").value is not None:
            id = saved.field("actor").whole()
            record = state.environment if id == 0 else state.present.get(id)
            record = self.actors[id] = record or saved.field("actor").one_of(self.actors, "actor")
        else:
            id = saved.field("sender").whole()
            if id not in self.senders and id > self.searched_to:
                self.searched_to = state.serial
                self.senders.update({sender.id: sender for sender in living_senders(state)})
            record = self.senders.get(id)
        return bridge_of(self.world).wrap(record)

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

        actor: Actor | None = decode(entry.field("of"), self.resolve)
        register = entry.field("by").one_of(_LISTENING, "way of listening")(self.world, actor)
        self.stops[id] = register(*(item.text() for item in entry.field("args").items()), stand_in)
