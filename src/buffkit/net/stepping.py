"""A client of the first release knows no paths, so it is sent places, sizes and pools again as they change."""

from __future__ import annotations

from collections.abc import Mapping

from buffkit.net import paths
from buffkit.net.wire import Json, number
from buffkit.rules import pools
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.world import WorldState


def _needs_steps(thing: object) -> bool:
    """Such a client can follow a projectile at a steady speed, and an area that stays with an actor."""
    if isinstance(thing, ProjectileState):
        return thing.flight is not None
    if isinstance(thing, AreaState):
        return thing.growth != 0.0 or thing.carrier is not None
    return paths.is_changing(thing)


def _pools_now(state: WorldState, actor: object, rows: Json) -> Json:
    if not isinstance(actor, ActorState) or not any(held.flow and held.pool.name in rows for held in actor.pools):
        return {}
    values = {held.pool.name: number(pools.pool_value(state, actor, held)) for held in actor.pools}
    return {"pools": {name: [values[name], *row[1:3]] for name, row in rows.items()}}


class Stepper:
    def __init__(self) -> None:
        # By table and id, the fields that were last sent in place of the record's own.
        self._told: dict[tuple[str, str], Json] = {}
        self._time: int | None = None

    def is_behind(self, time: int) -> bool:
        return bool(self._told) and time != self._time

    def adapt(self, fields: Json, tables: Json, state: WorldState) -> Json:
        living: dict[str, Mapping[int, object]] = {"projectiles": state.projectiles, "areas": state.areas}
        living |= {"actors": state.present, "own": state.present}
        news = tables if self._time is None else fields
        self._time = state.time
        patches = {name: dict(fields.get(name, {})) for name in living}
        patched = [(name, key) for name in living for key in news.get(name, ())]
        for name, key in sorted({*self._told, *patched}):
            record, thing = tables[name].get(key), living[name].get(int(key))
            last = self._told.pop((name, key), {})
            if record is None:
                continue
            now = paths.written(state, thing, True) if name != "own" and _needs_steps(thing) else {}
            now |= _pools_now(state, thing, record.get("pools", {}))
            if now:
                self._told[name, key] = now
            if now != last or (now and key in patches[name]):
                patches[name][key] = patches[name].get(key, {}) | {field: record.get(field) for field in last} | now
        return fields | {name: patch for name, patch in patches.items() if patch}
