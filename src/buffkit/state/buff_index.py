"""Finding, among an actor's many buffs, those of one effect or one tag, or that grant or modify one ability.

An actor gets an index only when it has many buffs and is asked. It catches up at each question, so nothing has to
tell it when a buff comes or goes.
"""

from __future__ import annotations

from typing import Final

from buffkit.state.records import ActorState, BuffIndex, BuffState

FEW: Final = 16
# The key of the buffs that suppress others, or that set their owner's team or make it untargetable.
CONTROLLING: Final = object()


def candidates(actor: ActorState, key: object) -> list[BuffState]:
    """Its buffs that are filed under this key, and perhaps others, oldest first. The list is only to be read."""
    buffs = actor.buffs
    if len(buffs) <= FEW:
        actor.buff_index = None
        return buffs
    index = actor.buff_index
    if index is None or index.filed > 2 * len(buffs):
        index = actor.buff_index = BuffIndex()
    if buffs[-1].id > index.newest:
        _catch_up(index, buffs)
    found = index.shelves.get(key)
    if found is None:
        return []
    ended = index.filed - len(buffs)
    if index.pruned.get(key, 0) != ended:
        index.pruned[key] = ended
        found = index.shelves[key] = [buff for buff in found if not buff.ended]
    return found


def _catch_up(index: BuffIndex, buffs: list[BuffState]) -> None:
    first = len(buffs)
    while first > 0 and buffs[first - 1].id > index.newest:
        first -= 1
    for buff in buffs[first:]:
        effect = buff.effect
        keys: set[object] = {effect.original, *effect.tags, *effect.grants, *effect.ability_modifiers}
        if effect.controls or effect.suppress:
            keys.add(CONTROLLING)
        for key in keys:
            index.shelves.setdefault(key, []).append(buff)
    index.filed += len(buffs) - first
    index.newest = buffs[-1].id
