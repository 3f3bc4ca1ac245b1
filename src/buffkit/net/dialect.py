"""What a client needs besides the common messages, going by its `hello`."""

from __future__ import annotations

from itertools import count

from buffkit.definitions.library import Library
from buffkit.net.rendering import describe
from buffkit.net.stepping import Stepper
from buffkit.net.wire import Json
from buffkit.state.world import WorldState

# JavaScript reads whole numbers exactly up to here.
_SAFE = 2**53 - 1
_HOLDERS = ("actors", "own")


class Dialect:
    """It is true if the client's messages differ from those of other clients."""

    def __init__(self) -> None:
        # The effects that it has had described, if it is a client with no content.
        self.described: set[int] | None = None
        self.is_describing_all = False
        self.stand_ins: dict[int, int] = {}
        self.stepper: Stepper | None = None

    def __bool__(self) -> bool:
        return self.described is not None or self.stepper is not None

    def describe_afresh(self, library: Library) -> None:
        self.described = set()
        self.is_describing_all = True
        free = (id for id in count(-1, -1) if id not in library.effects_by_id)
        self.stand_ins = {id: next(free) for id in library.effects_by_id if abs(id) > _SAFE}

    def adapt(self, fields: Json, tables: Json, state: WorldState) -> Json:
        """`fields` are those of one message, and `tables` all that the client knows after it."""
        if self.stepper is not None:
            fields = self.stepper.adapt(fields, tables, state)
        if self.described is None:
            return fields
        library = state.library
        fresh = _effects_in(tables if self.is_describing_all else fields) - self.described
        self.described |= fresh
        self.is_describing_all = False
        if self.stand_ins:
            fields = self._with_stand_ins(fields)
        effects = {str(self.stand_ins.get(id, id)): self._describe(id, library) for id in sorted(fresh)}
        return {**fields, "effects": effects} if effects else fields

    def _describe(self, id: int, library: Library) -> Json:
        return describe(library.effects_by_id[id], library) | ({"id": str(id)} if id in self.stand_ins else {})

    def _with_stand_ins(self, fields: Json) -> Json:
        def ids(effects: list[int]) -> list[int]:
            return [self.stand_ins.get(id, id) for id in effects]

        def holder(record: Json | None) -> Json | None:
            if not record or not record.get("buffs"):
                return record
            return {**record, "buffs": {key: row and [*ids(row[:1]), *row[1:]] for key, row in record["buffs"].items()}}

        fields = fields | {
            name: {key: holder(fields[name][key]) for key in fields[name]} for name in _HOLDERS if name in fields
        }
        if "changed" in fields:
            fields["changed"] = [
                [*item[:3], ids(item[3])] if isinstance(item, list) else item for item in fields["changed"]
            ]
        return fields


def _effects_in(tables: Json) -> set[int]:
    records = [record for name in _HOLDERS for record in tables.get(name, {}).values()]
    return {buff[0] for record in records if record for buff in (record.get("buffs") or {}).values() if buff}
