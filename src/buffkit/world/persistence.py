"""Saving, restoring, forking and reloading: `snapshots` for the world's state, with the host's side of each added."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from buffkit import limits
from buffkit.bridge.plain_data import decode, encode
from buffkit.definitions.actors import ActorDef
from buffkit.dispatch import audience
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import BuffkitError, MissingContentError, SaveError, UsageError
from buffkit.events import DORMANCY
from buffkit.garbage import without_collecting
from buffkit.rules import membership, senders, solids
from buffkit.rules.host_calls import do_nothing
from buffkit.rules.senders import living_senders
from buffkit.rules.settling import empty_world
from buffkit.scripting.attributes import attributes_of, restore_script, save_script
from buffkit.scripting.event_maps import Scripted
from buffkit.scripting.runner import Scripting
from buffkit.snapshots import indexing
from buffkit.snapshots.adapting import adapt
from buffkit.snapshots.cloning import Cloner
from buffkit.snapshots.layout import SAVE_FORMAT
from buffkit.snapshots.renames import Names, Renames
from buffkit.snapshots.restoring import Restorer
from buffkit.snapshots.saving import Saver
from buffkit.snapshots.stored import BROKEN_SEAL, Json, Stored, as_sealed, check_heading, seal
from buffkit.state import streams
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.state.world import WorldState
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting

_STATE = ("world", "actors", "senders", "events", "timers")
_SEALED = (*_STATE, "content", "looks", "extra", "journal")
_GAZE = ("gaze_x", "gaze_y")


def require_rest(bridge: Hosting, refusal: str) -> None:
    if bridge.depth:
        raise UsageError(f"{refusal} from inside a handler, a script or a subscriber: the world has not settled")
    if not bridge.state.is_at_rest():
        # A call was broken off, as by Ctrl-C.
        bridge.run(do_nothing)


def host_part(bridge: Hosting, saver: Saver, record: ActorState | SenderState) -> Json | None:
    if isinstance(record, SenderState):
        assert record.script is not None and isinstance(record.script.instance, Scripted)
        return save_script(record.script.instance, bridge, saver.value)
    return _own_description(bridge, saver, record)


def _own_description(bridge: Hosting, saver: Saver, actor: ActorState) -> Json:
    """An actor's title and `meta`, where they are not those of its definition in the content."""
    listed = actor.definition.listed() or bridge.state.library.blank_actor
    own: Json = {}
    if actor.title() != (actor.name if listed.title == listed.name else listed.title):
        own["title"] = actor.title()
    if actor.definition.meta != listed.meta:
        own["meta"] = encode(actor.definition.meta, bridge, saver.value)
    return own


@without_collecting
def state_of(bridge: Hosting, done: str, extra: list[object] | None = None) -> Json:
    require_rest(bridge, f"a world cannot be {done}")
    saver = Saver(bridge.state, partial(host_part, bridge))
    return {**saver.save(extra), "looks": saver.dormancy_of_the_dead()}


@without_collecting
def checksum(bridge: Hosting) -> str:
    return checksum_of(bridge, state_of(bridge, "summed up"))


@without_collecting
def checksum_of(bridge: Hosting, state: Json) -> str:
    """In the first release a cast turned nobody. So that its recordings match, a gaze counts only where it matters."""
    state = without(state, "player", *(() if bridge.state.library.heeds_facing else _GAZE))
    return seal([state[section] for section in _STATE])


def without(state: Json, *fields: str) -> Json:
    """The state with these fields left out of every actor."""
    kept = {id: {key: actor[key] for key in actor if key not in fields} for id, actor in state["actors"].items()}
    return state | {"actors": kept}


@without_collecting
def save(bridge: Hosting, content: Content, extra: list[object] | None = None) -> Json:
    data = {"buffkit": "save", "format": SAVE_FORMAT, "content": content.digest, **state_of(bridge, "saved", extra)}
    if bridge.state.question is not None:
        data["journal"] = bridge.journal.as_data()
    return {**data, "seals": {section: seal(data[section]) for section in _SEALED if section in data}}


def restore(bridge: Hosting, content: Content, data: object, renames: Renames | None, drop: bool) -> list[object]:
    """Fill a new world from a save, and give back the save's `extra` values."""
    restorer, extra, were_active, has_changed = _read(bridge, content, data, renames, drop)
    start(bridge, restorer, were_active, has_changed)
    return extra


@without_collecting
def _read(
    bridge: Hosting, content: Content, data: object, renames: Renames | None, drop: bool
) -> tuple[Restorer, list[object], dict[Any, bool], bool]:
    data = with_plain_containers(data)
    check_heading(data, "save", SAVE_FORMAT)
    saved = Stored(data, "")
    names = Names(content._library, renames)
    restorer = Restorer(bridge.state, saved, names)
    with refusing(_broken_seal(saved), "save"):
        read_records(bridge, restorer)
        extra = [restorer.value(value) for value in saved.field("extra").items()]
        were_active = {entry.key: entry.flag() for entry in saved.field("looks").entries()}
    if names.gone and not drop:
        raise MissingContentError(names.missing())
    return restorer, extra, were_active, bool(renames) or not content._has_digest(saved.field("content").value)


@contextmanager
def refusing(damage: SaveError | None, kind: str) -> Iterator[None]:
    """Surrounds the reading of stored data. A broken seal is reported last, as reading may find a more exact place."""
    try:
        yield
    except BuffkitError:
        raise
    except Exception as error:
        # Each part was of the right type, but together they describe nothing that could exist.
        raise damage or SaveError(f"the parts of this {kind} do not fit together: {error!r}") from error
    if damage is not None:
        raise damage


def read_records(bridge: Hosting, restorer: Restorer) -> None:
    restorer.begin()
    for record, part in restorer.hosted:
        restore_host_part(bridge, restorer, record, part)
    restorer.finish()


def with_plain_containers(data: object, depth: int = 0) -> object:
    """A database or a message library may give read-only maps, and tuples for lists."""
    if type(data) in (str, float, int) or depth > 4 * limits.NESTING:
        return data
    if isinstance(data, Mapping):
        return {key: with_plain_containers(item, depth + 1) for key, item in data.items()}
    return [with_plain_containers(item, depth + 1) for item in data] if isinstance(data, (list, tuple)) else data


def _broken_seal(saved: Stored) -> SaveError | None:
    for name in _SEALED:
        section, expected = saved.field(name), saved.field("seals").field(name)
        try:
            is_absent = name in ("extra", "journal") and section.value is None and expected.value is None
            is_intact = is_absent or as_sealed(section.value, expected.value) is not BROKEN_SEAL
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise section.error("this is not plain JSON data") from None
        if not is_intact:
            return section.error("this part of the save, or its seal, has been changed since it was written")
    return None


def restore_host_part(bridge: Hosting, restorer: Restorer, record: ActorState | SenderState, part: Stored) -> None:
    def resolve(saved: Stored) -> object:
        return bridge.wrap(restorer.value(saved))

    if isinstance(record, ActorState):
        own = ActorDef(record.definition.name)
        own.inherit(record.definition)
        own.title = part.field("title").optional(Stored.text) or own.title
        if "meta" in part.value:
            own.meta = decode(part.field("meta"), resolve)
        record.definition = own
    elif part.value is not None:
        script = bridge.scripting.instantiate(record)
        restore_script(script, part, resolve)
        bridge.scripting.follow_event_map(record)


def start(
    bridge: Hosting,
    restorer: Restorer,
    were_active: dict[Any, bool],
    has_changed: bool,
    were_solid: set[int] | None = None,
) -> None:
    """`were_solid` has the ids of the areas that were solid under the old content, if that is known."""
    state = bridge.state
    bridge.follow_calls()
    if not has_changed:
        _restore_dormancy(restorer, were_active)
        indexing.wake(state)
        return

    def fit_to_content(state: WorldState) -> None:
        adapt(restorer)
        if state.areas and were_solid != set(state.solids):
            solids.reroute(state)
        _restore_dormancy(restorer, were_active)
        for sender in living_senders(state):
            if sender.script is None:
                senders.attach_script(state, sender)

    question, state.question = state.question, None
    bridge.run(fit_to_content)
    state.question = question


def _restore_dormancy(restorer: Restorer, were_active: dict[Any, bool]) -> None:
    state = restorer.state
    if were_active:
        # Whoever was listening may start again, as a combat log does, and must find things as they were left.
        membership.track_dormancy_for(state, list(DORMANCY))
    for buff in restorer.senders.values() if state.tracks_dormancy else ():
        if isinstance(buff, BuffState) and buff.effect.may_sleep:
            buff.was_active = were_active.get(str(buff.id), is_active(state, buff))


@without_collecting
def fork(old: Hosting, new: Hosting, seed: int | None, extra: list[object]) -> list[object]:
    """Make `new` a copy of `old`, and give back the copies of the `extra` values."""
    require_rest(old, "a world cannot be forked")
    cloner = Cloner(old.state, new)
    new.use(cloner.new)
    cloner.begin()
    for sender in cloner.scripted:
        _fork_script(old, new, cloner, sender)
    copies = [cloner.value(value) for value in extra]
    cloner.finish()
    if new.state.autopilot is not None:
        new.follow_calls()
    if seed is not None:
        streams.reseed(new.state, cloner.actors_copied, seed)
    return copies


def _fork_script(old: Hosting, new: Hosting, cloner: Cloner, sender: SenderState) -> None:
    records: list[object] = []

    def refer(record: object) -> object:
        records.append(cloner.value(record))
        return {"record": len(records) - 1}

    assert sender.script is not None and isinstance(sender.script.instance, Scripted)
    data = Stored(save_script(sender.script.instance, old, refer), "")
    copy = cloner.sender(sender)
    restore_script(
        new.scripting.instantiate(copy), data, lambda saved: new.wrap(records[saved.field("record").whole()])
    )
    new.scripting.follow_event_map(copy)


def reload(bridge: Hosting, content: Content, renames: Renames | None, drop: bool) -> None:
    were_solid = set(bridge.state.solids)
    restorer, were_active = _refill(bridge, content, renames, drop)
    try:
        start(bridge, restorer, were_active, True, were_solid)
    finally:
        for callback in list(bridge.after_reload):
            callback()


@without_collecting
def _refill(bridge: Hosting, content: Content, renames: Renames | None, drop: bool) -> tuple[Restorer, Json]:
    """Restore the world into its own records, so that handles stay good. A trial on other records comes first."""
    require_rest(bridge, "a world cannot be reloaded")
    old = bridge.state
    library = content._library
    # Scripts stay as they are, and so may hold anything.
    saver = Saver(
        old, lambda saver, record: None if isinstance(record, SenderState) else _own_description(bridge, saver, record)
    )
    saved = Stored(saver.save([handle._record for handle in bridge.departed()]), "")
    were_active = saver.dormancy_of_the_dead()
    trial = Restorer(empty_world(library, old.seed, bridge), saved, Names(library, renames))
    trial.begin()
    trial.finish()
    if trial.names.gone and not drop:
        raise MissingContentError(trial.names.missing())

    if bridge.recorder is not None:
        bridge.recorder.close()
    scripts = {
        sender: sender.script.instance for sender in saver.senders.values() if sender.script and not sender.ended
    }
    state = empty_world(library, old.seed, bridge)
    bridge.use(state)
    bridge.world._content = content
    bridge.scripting = Scripting(bridge, bridge.world, content._extensions.scripts)
    state.feed = old.feed
    state.terrain = old.terrain
    state.tracks_dormancy = state.tracks_dormancy or old.tracks_dormancy
    restorer = Restorer(state, saved, Names(library, renames), saver)
    restorer.begin()
    for record, part in restorer.hosted:
        if isinstance(record, ActorState):
            restore_host_part(bridge, restorer, record, part)
        elif isinstance(script := scripts.get(record), Scripted):
            bridge.scripting.adopt(record, script, attributes_of(script))
    restorer.finish()
    for key, sender in saver.senders.items():
        if restorer.senders[key] is None and not sender.ended:
            sender.ended = True
            sender.owner.buffs_changed = sender.owner.observed and isinstance(sender, BuffState)
    keep_listening(bridge, old)
    return restorer, were_active


def keep_listening(bridge: Hosting, old: WorldState) -> None:
    """Those who listened to the `old` state go on with the one that has replaced it."""
    state = bridge.state
    for subscription, event in bridge.subscriptions.items():
        audience.subscribe(state, state.library.events.find(event), subscription)
    if old.tap is not None:
        audience.set_tap(state, old.tap, old.tapped)
    if old.trace is not None:
        audience.set_trace(state, old.trace)
