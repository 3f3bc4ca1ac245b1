"""The keywords that make a buff an item: checking them, and giving them back."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.plain_data import decode, encode_meta, no_handle
from buffkit.content.circles import circle_through
from buffkit.definitions.items import with_item
from buffkit.definitions.library import Library
from buffkit.definitions.numbers import OPERATIONS, StatDef
from buffkit.definitions.senders import EffectDef, Item, SenderDef
from buffkit.errors import UsageError, brief
from buffkit.snapshots.stored import Stored
from buffkit.state.records import ActorState


def item_effect(
    bridge: Bridge, effect: EffectDef, owner: ActorState, title: object, meta: object, tags: object, modify: object
) -> EffectDef:
    library = bridge.state.library
    item = Item(
        "" if title is None else validation.word(title, "title"),
        encode_meta(meta, bridge),
        _tags(() if tags is None else tags),
        _modifiers(library, modify),
    )
    if item.modify and effect.instant:
        raise UsageError(f"{effect.name} is instant, so it makes no buff that could modify a stat")
    made = with_item(effect, item)
    if made.may_sleep and (item.tags or item.modify):
        others = [buff.effect for buff in owner.buffs if buff.effect.item is not None]
        if circle := circle_through(library, [*others, made]):
            raise UsageError(f"with these tags and modifiers, live formulas would depend on each other: {circle}")
    return made


def _tags(given: object) -> list[str]:
    by_folded = {validation.tag(tag): validation.word(tag, "a tag") for tag in validation.several(given, "tags")}
    return list(by_folded.values())


def _modifiers(library: Library, given: object) -> dict[StatDef, dict[str, float]]:
    for name in given if isinstance(given, Mapping) else ():
        if name in library.pools:
            raise UsageError(f"'{name}' is a pool, which takes no modifiers; modify the stat that is its maximum")
    found = {}
    for name, modifier in validation.entries(given, "stat", library.stats).items():
        if not isinstance(modifier, Mapping):
            raise UsageError(f"the modifier of {name} must be a dict, such as {{'add': 5}}, but is {brief(modifier)}")
        amounts = validation.entries(modifier, "kind of modifier", OPERATIONS)
        found[library.stats[name]] = {key: validation.number(amounts[key], f"{name}.{key}") for key in amounts}
    return found


def keywords_of(effect: EffectDef) -> dict[str, Any]:
    """Those that would make the same item again; none for another buff."""
    item = effect.item
    if item is None:
        return {}
    return {"title": item.title or None, "meta": own_meta(item), "tags": item.tags, "modify": item.modify_by_name()}


def own_meta(item: Item) -> Any:
    return decode(Stored(item.meta, "meta"), no_handle)


def meta_of(definition: SenderDef) -> Any:
    """A copy. As with an actor's, two maps are merged, and anything else replaces what is inherited."""
    meta = definition.meta
    if isinstance(definition, EffectDef) and definition.item is not None and definition.item.meta is not None:
        own = own_meta(definition.item)
        meta = {**meta, **own} if isinstance(meta, dict) and isinstance(own, dict) else own
    return {} if meta is None else copy.deepcopy(meta)
