"""All that a realm asks of Evennia. What it keeps in the database is JSON text.

Evennia and Django are imported where they are used, as they cannot be before a game's settings are loaded.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from buffkit.errors import SaveError
from buffkit.snapshots.stored import Stored

ATTRIBUTE = {"key": "actor", "category": "buffkit"}


class Row(NamedTuple):
    """An object's attribute. It `is_player` once it has been puppeted, and then is in the world only while it is."""

    actor: Any
    saved_at: float
    is_player: bool


class Handover(NamedTuple):
    """The whole world, for after a reload. `actors` has each object's id, its actor's id and `is_player`."""

    world: Any
    saved_at: float
    actors: list[tuple[int, int, bool]]


def _parsed(text: object, what: str) -> Stored:
    try:
        return Stored(json.loads(text if isinstance(text, str) else ""), what)
    except (ValueError, RecursionError):
        raise SaveError(f"{what} is not JSON text; it has been cut short or changed") from None


def read_row(holder: Any) -> Row | None:
    text = holder.attributes.get(**ATTRIBUTE)
    if text is None:
        return None
    row = _parsed(text, f"the stored actor of {holder.key}")
    return Row(row.field("actor").value, row.field("saved_at").number(), row.field("is_player").flag())


def write_row(holder: Any, row: Row) -> None:
    holder.attributes.add(value=json.dumps(row._asdict()), **ATTRIBUTE)


def transaction() -> AbstractContextManager[object]:
    from django.db.transaction import atomic

    block: AbstractContextManager[object] = atomic()
    return block


def leave_handover(key: str, handover: Handover) -> None:
    from evennia.server.models import ServerConfig

    ServerConfig.objects.conf(key, json.dumps(handover._asdict()))


def take_handover(key: str) -> Handover | None:
    """It is good only once: after a later crash, the objects' own rows are newer."""
    from evennia.server.models import ServerConfig

    text = ServerConfig.objects.conf(key)
    if text is None:
        return None
    ServerConfig.objects.conf(key, delete=True)
    saved = _parsed(text, "the world of the last reload")
    actors = [
        (id.whole(), actor.whole(), flag.flag()) for id, actor, flag in map(Stored.items, saved.field("actors").items())
    ]
    return Handover(saved.field("world").value, saved.field("saved_at").number(), actors)


def objects_by_id(ids: Iterable[int]) -> dict[int, Any]:
    from evennia.objects.models import ObjectDB

    return {found.id: found for id in ids if (found := ObjectDB.objects.get_id(id)) is not None}


def puppets() -> list[Any]:
    from evennia import SESSION_HANDLER

    return [session.puppet for session in SESSION_HANDLER.get_sessions() if session.puppet]


def log_error(error: object) -> None:
    from evennia.utils import logger

    logger.log_err(f"buffkit: {error}")
