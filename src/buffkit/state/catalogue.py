"""Finding, among an actor's many buffs, those of one effect, one tag or one granted ability.

An actor gets a catalogue only when it has many buffs and is asked. It catches up at each question, so nothing has to
tell it when a buff comes or goes.
"""

from __future__ import annotations

from typing import Final

from buffkit.state.records import ActorState, BuffState, Catalogue

_FEW: Final = 16


def candidates(actor: ActorState, key: object) -> list[BuffState]:
    """Its buffs that have this effect, tag or grant, and perhaps others, oldest first. The list is only to be read."""
    buffs = actor.buffs
    if len(buffs) <= _FEW:
        actor.catalogue = None
        return buffs
    catalogue = actor.catalogue
    if catalogue is None or catalogue.filed > 2 * len(buffs):
        catalogue = actor.catalogue = Catalogue()
    if buffs[-1].id > catalogue.newest:
        _catch_up(catalogue, buffs)
    found = catalogue.shelves.get(key)
    if found is None:
        return []
    ended = catalogue.filed - len(buffs)
    if catalogue.weeded.get(key, 0) != ended:
        catalogue.weeded[key] = ended
        found = catalogue.shelves[key] = [buff for buff in found if not buff.ended]
    return found


def _catch_up(catalogue: Catalogue, buffs: list[BuffState]) -> None:
    first = len(buffs)
    while first > 0 and buffs[first - 1].id > catalogue.newest:
        first -= 1
    for buff in buffs[first:]:
        effect = buff.effect
        keys: set[object] = {effect, *effect.tags, *effect.grants}
        for key in keys:
            catalogue.shelves.setdefault(key, []).append(buff)
    catalogue.filed += len(buffs) - first
    catalogue.newest = buffs[-1].id
