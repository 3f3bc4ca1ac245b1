"""Bound summons: which of them an actor has, and whom one is bound to."""

from __future__ import annotations

from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def master_of(actor: ActorState) -> ActorState | None:
    """Nothing is bound to the environment."""
    summoner = actor.summoner
    return summoner if actor.definition.bound and summoner is not None and summoner.id != 0 else None


def masters(actor: ActorState) -> list[ActorState]:
    """Its master, that one's master, and so on."""
    found: list[ActorState] = []
    master = master_of(actor)
    while master is not None:
        found.append(master)
        master = master_of(master)
    return found


def note_presence(state: WorldState, actor: ActorState, is_present: bool) -> None:
    master = master_of(actor)
    if master is None:
        return
    if is_present:
        state.bound.setdefault(master.id, {})[actor.id] = actor
        return
    bound = state.bound[master.id]
    del bound[actor.id]
    if not bound:
        del state.bound[master.id]


def followers(state: WorldState, actor: ActorState) -> list[ActorState]:
    """Its bound summons that are in the world, and theirs, in spawn order."""
    found = [actor]
    # The list grows as it is gone through.
    for master in found:
        bound = state.bound.get(master.id)
        if bound is not None:
            found.extend(bound.values())
    return sorted(found[1:], key=_spawn_order)


def _spawn_order(actor: ActorState) -> int:
    return actor.id
