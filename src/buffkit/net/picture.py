"""The client's end of the protocol: the server's tables as checked, plain data. It needs no content."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from buffkit.errors import brief
from buffkit.net import shapes
from buffkit.net.shapes import MisfitError, within
from buffkit.net.updates import Updates
from buffkit.net.wire import (
    LONGEST_UPDATE,
    PROTOCOL,
    REVISION,
    Json,
    LinkError,
    check_versions,
    decode,
    encode,
    patched,
)
from buffkit.world.content import Content
from buffkit.world.internals import library_of

_CLOSE = shapes.record(dict.fromkeys(("code", "reason"), (shapes.text, shapes.REQUIRED)))


@dataclass(frozen=True, slots=True)
class News:
    """One message. `revised` has, for each table, the records that came, changed or went, and which of their fields."""

    is_snapshot: bool
    revised: dict[str, dict[int, set[str]]]
    rest: Json


class Picture:
    """It is `live` from a snapshot until the connection is over. A message changes it wholly or not at all."""

    def __init__(self, content: Content | None) -> None:
        self.digest = None if content is None else content.digest
        self.shapes = Updates(None if content is None else library_of(content))
        self.tables: dict[str, dict[int, Json]] = {name: {} for name in self.shapes.tables}
        self.effects: Json = {}
        self.time = 0.0
        self.live = False
        self.outbox: list[bytes] = []
        # Set by a transport that would rather be told of a message to send than ask.
        self.on_outgoing: Callable[[], object] | None = None
        self._as_sent: dict[str, dict[int, Json]] = {name: {} for name in self.tables}

    def hello(self, token: str | None) -> bytes:
        versions = {"protocol": PROTOCOL, "revision": REVISION, "content": self.digest}
        return encode({"type": "hello", **versions, "token": token})

    def send(self, message: Json) -> None:
        self.outbox.append(encode(message))
        if self.on_outgoing is not None:
            self.on_outgoing()

    def outgoing(self) -> list[bytes]:
        messages, self.outbox = self.outbox, []
        return messages

    def disconnect(self) -> None:
        self.live = False
        self.outbox = []

    def receive(self, message: object) -> News:
        try:
            decoded = decode(message, LONGEST_UPDATE)
            try:
                return self._read(decoded)
            except MisfitError as misfit:
                raise misfit.in_message(decoded["type"]) from None
            except RecursionError:
                raise LinkError("malformed", "a message is nested too deeply") from None
        except LinkError:
            self.disconnect()
            raise

    def _read(self, message: Json) -> News:
        kind = message["type"]
        if kind == "close":
            raise LinkError(**_CLOSE(message))
        is_snapshot = kind == "snapshot"
        if is_snapshot:
            check_versions(message, self.digest, "server", "client")
        elif kind != "update":
            raise LinkError("malformed", f"a server sends snapshot, update or close, but this is {brief(kind)}")
        elif not self.live:
            raise LinkError("malformed", "an update came before this connection's snapshot")
        rest = self.shapes.rest(message)
        staged = {
            name: within(name, partial(self._stage, name, is_snapshot), message.get(name, {})) for name in self.tables
        }
        revised = {name: self._commit(name, records) for name, records in staged.items()}
        self.effects.update(rest["effects"])
        self.time = rest["time"]
        if is_snapshot:
            self.live = True
            self.outbox = []
        return News(is_snapshot, revised, rest)

    def _stage(self, name: str, is_snapshot: bool, patches: object) -> dict[int, tuple[Json, Json] | None]:
        """For each record: how it now stands on the wire and those of its fields that changed, or `None` if it went."""
        fields = self.shapes.tables[name]
        known = {} if is_snapshot else self._as_sent[name]
        staged: dict[int, tuple[Json, Json] | None] = dict.fromkeys(self.tables[name] if is_snapshot else ())

        def stage(old: Json | None, patch: object) -> tuple[Json, Json]:
            whole = patched(old, shapes.mapping(patch))
            changed = fields if old is None else [field for field in shapes.mapping(patch) if field in fields]
            return whole, {field: shapes.field(fields, field, whole) for field in changed}

        for key, patch in shapes.mapping(patches).items():
            id = within(key, shapes.id_key, key)
            staged[id] = None if patch is None else within(key, partial(stage, known.get(id)), patch)
        return staged

    def read_over(self, name: str, id: int, patch: Json) -> Json:
        """The fields that a patch would change in a record, as they would be. The record stays as it is."""
        whole = patched(self._as_sent[name][id], patch)
        return {field: shapes.field(self.shapes.tables[name], field, whole) for field in patch}

    def _commit(self, name: str, staged: dict[int, tuple[Json, Json] | None]) -> dict[int, set[str]]:
        table = self.tables[name]
        revised = {}
        for id, entry in staged.items():
            if entry is None:
                self._as_sent[name].pop(id, None)
                revised[id] = set(table.pop(id, ()))
            else:
                self._as_sent[name][id], changes = entry
                table.setdefault(id, {}).update(changes)
                revised[id] = set(changes)
        return revised
