"""Saving, restoring, forking and reloading: `snapshots` for the world's state, with the host's side of each added."""

from __future__ import annotations

from typing import Any

from buffkit.definitions.actors import ActorDef
from buffkit.dispatch import audience
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import BuffkitError, MissingContentError, SaveError, UsageError
from buffkit.rules import making
from buffkit.rules.settling import empty_world
from buffkit.snapshots import indexing
from buffkit.snapshots.adapting import adapt
from buffkit.snapshots.cloning import Cloner
from buffkit.snapshots.layout import SAVE_FORMAT
from buffkit.snapshots.naming import Names, Renames
from buffkit.snapshots.restoring import Restorer
from buffkit.snapshots.saving import Saver
from buffkit.snapshots.stored import BROKEN_SEAL, Json, Stored, as_sealed, check_heading, seal
from buffkit.state.records import ActorState, BuffState, Sender
from buffkit.world.bulk import in_bulk
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting
from buffkit.world.plain import decode, encode
from buffkit.world.script_data import attributes_of, restore_script, save_script
from buffkit.world.scripting import Scripting
from buffkit.world.scripts import Script

_STATE = ("world", "actors", "senders", "events", "timers")
_SEALED = (*_STATE, "content", "looks", "extra")


def _require_rest(bridge: Hosting, deed: str) -> None:
    if bridge.depth:
        raise UsageError(
            f"a world cannot be {deed} from inside a handler, a script or a subscriber: it has not settled"
        )
    if not bridge.state.is_at_rest():
        # A call was broken off, as by Ctrl-C.
        with bridge:
            pass


def _host_part(bridge: Hosting, saver: Saver, record: ActorState | Sender) -> Json | None:
    if isinstance(record, Sender):
        assert record.script is not None and isinstance(record.script.instance, Script)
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


@in_bulk
def state_of(bridge: Hosting, deed: str, extra: list[object] | None = None) -> Json:
    _require_rest(bridge, deed)
    saver = Saver(bridge.state, lambda saver, record: _host_part(bridge, saver, record))
    return {**saver.save(extra), "looks": saver.last_looks()}


@in_bulk
def checksum(bridge: Hosting) -> str:
    state = state_of(bridge, "summed up")
    return seal([state[section] for section in _STATE])


@in_bulk
def save(bridge: Hosting, content: Content, extra: list[object] | None = None) -> Json:
    data = {"buffkit": "save", "format": SAVE_FORMAT, "content": content.digest, **state_of(bridge, "saved", extra)}
    return {**data, "seals": {section: seal(data[section]) for section in _SEALED if section in data}}


@in_bulk
def restore(bridge: Hosting, content: Content, data: object, renames: Renames | None, drop: bool) -> list[object]:
    """Fill a new world from a save, and give back the save's `extra` values."""
    check_heading(data, "save", SAVE_FORMAT)
    saved = Stored(data, "")
    names = Names(content._library, renames)
    damage = _broken_seal(saved)
    restorer = Restorer(bridge.state, saved, names)
    try:
        restorer.begin()
        for record, part in restorer.hosted:
            _restore_host_part(bridge, restorer, record, part)
        restorer.finish()
        extra = [restorer.value(value) for value in saved.field("extra").items()]
        looks = {entry.key: entry.flag() for entry in saved.field("looks").entries()}
    except BuffkitError:
        raise
    except Exception as error:
        # Each part was of the right type, but together they describe no world that could exist.
        raise damage or SaveError(f"the parts of this save do not fit together: {error!r}") from error
    if damage is not None:
        raise damage
    if names.gone and not drop:
        raise MissingContentError(names.missing())
    _start(bridge, restorer, looks, bool(renames) or not content._has_digest(saved.field("content").value))
    return extra


def _broken_seal(saved: Stored) -> SaveError | None:
    """Reported only after the save has been read, which may find a more exact place."""
    for name in _SEALED:
        section, expected = saved.field(name), saved.field("seals").field(name)
        try:
            is_absent = name == "extra" and section.value is None and expected.value is None
            is_intact = is_absent or as_sealed(section.value, expected.value) is not BROKEN_SEAL
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise section.error("this is not plain JSON data") from None
        if not is_intact:
            return section.error("this part of the save, or its seal, has been changed since it was written")
    return None


def _restore_host_part(bridge: Hosting, restorer: Restorer, record: ActorState | Sender, part: Stored) -> None:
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


def _start(bridge: Hosting, restorer: Restorer, looks: dict[Any, bool], has_changed: bool) -> None:
    state = bridge.state
    if not has_changed:
        _remember_looks(restorer, looks)
        indexing.wake(state)
        return
    with bridge:
        adapt(restorer)
        _remember_looks(restorer, looks)
        for sender in indexing.living_senders(state):
            if sender.script is None:
                making.attach_script(state, sender)


def _remember_looks(restorer: Restorer, looks: dict[Any, bool]) -> None:
    state = restorer.state
    for buff in restorer.senders.values() if state.looks else ():
        if isinstance(buff, BuffState) and buff.effect.may_sleep:
            buff.was_active = looks.get(str(buff.id), is_active(state, buff))


@in_bulk
def fork(old: Hosting, new: Hosting, seed: int | None, extra: list[object]) -> list[object]:
    """Make `new` a copy of `old`, and give back the copies of the `extra` values."""
    _require_rest(old, "forked")
    cloner = Cloner(old.state, new)
    new.use(cloner.new)
    cloner.begin()
    for sender in cloner.scripted():
        _fork_script(old, new, cloner, sender)
    copies = [cloner.of(value) for value in extra]
    cloner.finish()
    if seed is not None:
        new.state.seed = seed
        new.state.rolls = []
        for actor in cloner.copies.values():
            if isinstance(actor, ActorState):
                actor.streams.clear()
    return copies


def _fork_script(old: Hosting, new: Hosting, cloner: Cloner, sender: Sender) -> None:
    records: list[object] = []

    def refer(record: object) -> object:
        records.append(cloner.of(record))
        return {"record": len(records) - 1}

    assert sender.script is not None and isinstance(sender.script.instance, Script)
    data = Stored(save_script(sender.script.instance, old, refer), "")
    copy = cloner.sender(sender)
    restore_script(
        new.scripting.instantiate(copy), data, lambda saved: new.wrap(records[saved.field("record").whole()])
    )
    new.scripting.follow_event_map(copy)


@in_bulk
def reload(bridge: Hosting, content: Content, renames: Renames | None, drop: bool) -> None:
    """Restore the world into its own records, so that handles stay good. A trial on other records comes first."""
    _require_rest(bridge, "reloaded")
    old = bridge.state
    library = content._library
    # Scripts stay as they are, and so may hold anything.
    saver = Saver(
        old, lambda saver, record: None if isinstance(record, Sender) else _own_description(bridge, saver, record)
    )
    saved = Stored(saver.save([handle._record for handle in bridge.departed()]), "")
    looks = saver.last_looks()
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
    state.looks = state.looks or old.looks
    restorer = Restorer(state, saved, Names(library, renames), saver)
    restorer.begin()
    for record, part in restorer.hosted:
        if isinstance(record, ActorState):
            _restore_host_part(bridge, restorer, record, part)
        elif isinstance(script := scripts.get(record), Script):
            bridge.scripting.adopt(record, script, attributes_of(script))
    restorer.finish()
    for key, sender in saver.senders.items():
        if restorer.senders[key] is None and not sender.ended:
            sender.ended = True
            sender.owner.buffs_changed = sender.owner.observed and isinstance(sender, BuffState)
    for subscription, event in bridge.subscriptions.items():
        audience.subscribe(state, library.events.find(event), subscription)
    if old.tap is not None:
        audience.set_tap(state, old.tap)
    if old.trace is not None:
        audience.set_trace(state, old.trace)
    try:
        _start(bridge, restorer, looks, True)
    finally:
        for callback in list(bridge.after_reload):
            callback()
