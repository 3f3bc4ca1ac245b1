"""A world's state between two calls, without what belongs to the host, and putting it back into the same records."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from buffkit.bridge.plain_data import decode, encode
from buffkit.garbage import without_collecting
from buffkit.rules.settling import empty_world
from buffkit.scripting.event_maps import Listening, Scripted, listening
from buffkit.scripting.runner import Scripting
from buffkit.snapshots.renames import Names
from buffkit.snapshots.restoring import Restorer
from buffkit.snapshots.saving import Saver
from buffkit.snapshots.stored import Json, Stored, write_number
from buffkit.state.records import ActorState, SenderState
from buffkit.world import persistence
from buffkit.world.hosting import Hosting

_HEARING = {word: word for word in ("self", "owner", "all")}


class Checkpoint:
    """`actors` and `senders` are the records that `data` was made from, where those are known."""

    def __init__(self, data: Json) -> None:
        self.data = data
        self.actors: dict[int, ActorState] = {}
        self.senders: dict[int, SenderState] = {}

    @property
    def size(self) -> int:
        return len(self.actors) + len(self.senders)


@without_collecting
def take(bridge: Hosting, extra: Iterable[object] = ()) -> Checkpoint:
    saver = Saver(bridge.state, partial(_host_part, bridge))
    departed = [handle._record for handle in bridge.departed()]
    checkpoint = Checkpoint({**saver.save([*departed, *extra]), "looks": saver.dormancy_of_the_dead()})
    checkpoint.actors, checkpoint.senders = saver.actors, saver.senders
    return checkpoint


def _host_part(bridge: Hosting, saver: Saver, record: ActorState | SenderState) -> object:
    if isinstance(record, ActorState):
        return persistence.host_part(bridge, saver, record)
    return {"hears": what_it_hears(bridge, record)}


def what_it_hears(bridge: Hosting, sender: SenderState) -> list[object]:
    """All that the rules need of a script whose code is not run: the keys of its `event_map`, and how it listens."""
    assert sender.script is not None and isinstance(sender.script.instance, Scripted)
    ways = {event: listening(handler, event) for event, handler in sender.script.instance.event_map.items()}
    return [
        {"to": encode(event, bridge, str), "order": write_number(how.order), "hear": how.hear}
        for event, how in ways.items()
    ]


def make_it_hear(bridge: Hosting, sender: SenderState, saved: Stored) -> None:
    assert sender.script is not None and isinstance(sender.script.instance, Scripted)
    event_map: dict[object, Callable[..., object]] = {}
    for entry in saved.items():
        event = decode(entry.field("to"), Stored.text)
        hear = entry.field("hear").optional(lambda word: word.one_of(_HEARING, "way of hearing"))
        if bridge.state.library.events.find(str(event), sender.definition.kind):
            event_map[event] = _Placeholder({event: Listening(entry.field("order").number(), hear)})  # type: ignore[arg-type]
    sender.script.instance.event_map = event_map
    bridge.scripting.follow_event_map(sender)


class _Placeholder:
    """In an `event_map`, in place of a handler that is not to be run."""

    def __init__(self, listens: dict[object, Listening]) -> None:
        self._listens = listens

    def __call__(self, sender: object, args: object) -> None:
        pass


@without_collecting
def put_back(bridge: Hosting, checkpoint: Checkpoint, names: Names) -> Restorer:
    """Give the bridge a new state, in which nobody listens yet, and each script is a blank one."""
    old = bridge.state
    state = empty_world(old.library, old.seed, bridge)
    state.terrain = old.terrain
    state.keeps_ancestors = old.keeps_ancestors
    state.tracks_dormancy = True
    bridge.use(state)
    bridge.scripting = Scripting(bridge, bridge.world, bridge.scripting.classes)
    restorer = Restorer(state, Stored(checkpoint.data, "journal.start"), names, checkpoint)
    restorer.begin()
    for record, part in restorer.hosted:
        if isinstance(record, ActorState):
            persistence.restore_host_part(bridge, restorer, record, part)
        elif part.value is not None:
            bridge.scripting.instantiate(record)
            make_it_hear(bridge, record, part.field("hears"))
    restorer.finish()
    return restorer


def dormancy(checkpoint: Checkpoint) -> dict[object, bool]:
    return {entry.key: entry.flag() for entry in Stored(checkpoint.data, "journal.start").field("looks").entries()}
