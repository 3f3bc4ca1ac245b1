"""A host call as plain data, and making it again: for a recording, and for a world that goes on after a question."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from buffkit.bridge import calls
from buffkit.bridge.plain_data import NotPlainError, decode, encode
from buffkit.errors import brief
from buffkit.handles.event_args import EventArgs
from buffkit.rules.senders import living_senders
from buffkit.snapshots.stored import Json, Stored
from buffkit.state.records import ActorState, SenderState
from buffkit.state.work import Event
from buffkit.world.hosting import Hosting


def by_id(record: object) -> object:
    if isinstance(record, ActorState):
        return {"actor": record.id}
    if isinstance(record, SenderState):
        return {"sender": record.id}
    raise NotPlainError("the arguments of an event")


def call_as_data(
    bridge: Hosting,
    subject: object,
    call: calls.HostCall,
    arguments: tuple[object, ...],
    keywords: dict[str, object],
    refer: Callable[[object], object] = by_id,
) -> Json:
    entry = {"call": call.name, "args": encode(list(arguments), bridge, refer)}
    if subject is not None:
        entry["of"] = encode(subject, bridge, refer)
    if keywords:
        entry["keywords"] = {name: encode(value, bridge, refer) for name, value in keywords.items()}
    return entry


class Repeater:
    """Makes stored calls. It must be shown the records that a call may name after they have ended or left."""

    def __init__(self, bridge: Hosting) -> None:
        self.bridge = bridge
        self.actors: dict[int, ActorState] = {}
        self.senders: dict[int, SenderState] = {}
        self.searched_to = 0

    def remember(self, records: Iterable[object]) -> None:
        for record in records:
            if isinstance(record, ActorState):
                self.actors[record.id] = record
            elif isinstance(record, SenderState):
                self.senders[record.id] = record

    def remember_parties(self, event: Event) -> None:
        self.remember((event.source, event.target, event.sender))

    def remember_the_living(self) -> None:
        state = self.bridge.state
        self.searched_to = state.serial
        self.remember([state.environment, *state.present.values(), *living_senders(state)])

    def repeat(self, entry: Stored, event: EventArgs | None) -> object:
        """`event` is the one that is being handled, if any."""
        # Stored data can do nothing else: no method is looked up by a name that is not in the table.
        call = calls.BY_NAME.get(entry.field("call").text())
        if call is None:
            raise entry.field("call").error(f"{brief(entry.field('call').value)} is not a call that can be recorded")
        state, world = self.bridge.state, self.bridge.world
        self.remember([state.present.get(state.spawned)])
        subjects = {"world": world, "buffs": world.buffs, "random": world.random, "event": event}
        subjects["turns"] = world._turns()
        subject: Any = subjects[call.kind] if call.kind in subjects else decode(entry.field("of"), self.resolve)
        if subject is None:
            # A sender that had ended before these calls began, to which nothing more can happen.
            return None
        arguments = [decode(item, self.resolve) for item in entry.field("args").items()]
        keywords = {str(item.key): decode(item, self.resolve) for item in entry.field("keywords").entries()}
        if call.is_setter:
            setattr(subject, call.member, *arguments)
            return None
        return getattr(subject.vars if call.kind == "vars" else subject, call.member)(*arguments, **keywords)

    def resolve(self, saved: Stored) -> object:
        state = self.bridge.state
        record: object
        if saved.field("actor").value is not None:
            id = saved.field("actor").whole()
            record = state.environment if id == 0 else state.present.get(id)
            record = self.actors[id] = record or saved.field("actor").one_of(self.actors, "actor")
        else:
            id = saved.field("sender").whole()
            if id not in self.senders and id > self.searched_to:
                self.remember_the_living()
            record = self.senders.get(id)
        return self.bridge.wrap(record)
