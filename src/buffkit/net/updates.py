"""The shapes of what a server sends. With content, each name is checked and becomes its definition."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from buffkit import limits
from buffkit.definitions.library import Library
from buffkit.errors import UsageError
from buffkit.net.shapes import (
    REQUIRED,
    Fields,
    MisfitError,
    Shape,
    amount,
    array,
    between,
    finite,
    flag,
    free_form,
    id_key,
    many,
    optional,
    pair,
    record,
    row,
    table,
    text,
    whole,
)
from buffkit.net.wire import FASTEST, GRACE, LONGEST_GRACE
from buffkit.state.sender_kinds import SECTION_OF
from buffkit.world.space import Walls

_POINT = pair(finite)
_TIME = between(0, 1e60)
_PACED = row({"left": (amount, REQUIRED), "since": (_TIME, 0), "rate": (finite, 0)})
_STAT = row({"value": (amount, REQUIRED), "base": (amount, REQUIRED)})
_PACE = between(-1e100, 1e100)
_FLOW: Fields = {"rate": (_PACE, 0), "since": (_TIME, 0), "part": (_PACE, 0)}
_POOL = row({"value": (amount, REQUIRED), "max": (amount, "inf"), "min": (amount, 0), **_FLOW})
_COURSE = row(
    {"vx": (_PACE, REQUIRED), "vy": (_PACE, REQUIRED), "since": (_TIME, REQUIRED), "until": (optional(_TIME), None)}
)
_ORBIT = row(
    {"actor": (whole, REQUIRED), **dict.fromkeys(("radius", "phase", "spin"), (_PACE, REQUIRED)), "grow": (_PACE, 0)}
)
_PRESS = record(
    {
        "holding": (flag, False),
        "held": (finite, 0),
        "released": (flag, False),
        "number": (whole, 1),
    }
)
_SERIES = row({"count": (whole, REQUIRED), "from": (_TIME, REQUIRED), "until": (_TIME, REQUIRED)})
_FLIGHT: Fields = {
    "start": (_POINT, REQUIRED),
    "since": (_TIME, REQUIRED),
    "direction": (_POINT, REQUIRED),
    "speed": (finite, REQUIRED),
    "range": (amount, REQUIRED),
    "acceleration": (optional(row({"rate": (_PACE, REQUIRED), "max": (amount, "inf")})), None),
    "orbit": (optional(_ORBIT), None),
}


def _walls(value: Any) -> Walls:
    try:
        return Walls(many(pair(_POINT))(value))
    except UsageError:
        raise MisfitError("walls with two different ends", value) from None


def _timer(value: Any) -> Any:
    if isinstance(value, list):
        return _PACED(value)
    return {"left": amount("inf" if value is None else value), "since": 0.0, "rate": 1.0}


def _stat(value: Any) -> Any:
    return _STAT(value if isinstance(value, list) else [value, value])


def _aim(value: Any) -> Any:
    return _POINT(value) if isinstance(value, list) else whole(value)


def _integer(value: object) -> int:
    if type(value) is not int:
        raise MisfitError("a whole number", value)
    return value


def _one_of(known: Mapping[Any, Any], wanted: str, key: Shape = text) -> Shape:
    def check(value: Any) -> Any:
        if key(value) not in known:
            raise MisfitError(wanted, value)
        return known[value]

    return check


class Updates:
    """`tables` has the fields of each table's records, and `rest` checks the other fields of a message."""

    def __init__(self, library: Library | None) -> None:
        self.library = library
        caused: Fields = {"caster": (whole, 0), "level": (whole, 1)}
        self._reference = record(
            {
                "kind": (_one_of(SECTION_OF, "a kind of sender"), REQUIRED),
                "name": (text, REQUIRED),
                "id": (whole, REQUIRED),
                "owner": (whole, REQUIRED),
                **caused,
            }
        )
        effect = _integer if library is None else _one_of(library.effects_by_id, "an effect's id", _integer)
        timed: Fields = {
            "stacks": (between(0, sys.float_info.max), 1),
            "timer": (_timer, None),
            "duration": (amount, "inf"),
        }
        listed: Fields = {"vars": (lambda value: many(self._value)([] if value is None else value), None)}
        modify = table(self._named("stats"), table(text, finite))
        item = record(
            {"title": (text, ""), "meta": (free_form, None), "tags": (many(text), []), "modify": (modify, {})}
        )
        last: Fields = {"dormant": (flag, False), "item": (optional(item), None)}
        buff = row({"effect": (effect, REQUIRED), **timed, **caused, **listed, **last})
        cast = row(
            {
                "id": (whole, REQUIRED),
                "ability": (self._named("abilities"), REQUIRED),
                "since": (_TIME, REQUIRED),
                "duration": (amount, REQUIRED),
                "target": (_aim, REQUIRED),
                "level": (whole, 1),
                **listed,
                "channelling": (flag, False),
                "press": (optional(_PRESS), None),
            }
        )
        identity: Fields = {
            "name": (text, REQUIRED),
            "title": (optional(text), None),
            "definition": (optional(self._named("actors")), None),
            "meta": (many(free_form), []),
            "team": (optional(text), None),
        }
        holdings: Fields = {
            "stats": (table(self._named("stats"), _stat), {}),
            "pools": (table(self._named("pools"), _POOL), {}),
            "buffs": (table(id_key, buff), {}),
        }
        cooldown = row({"spent": (whole, REQUIRED), "timer": (_timer, None)})
        actor: Fields = {
            **identity,
            **holdings,
            "tags": (many(text), []),
            "position": (_POINT, REQUIRED),
            "course": (optional(_COURSE), None),
            "facing": (finite, 0),
            "radius": (amount, 0.5),
            "summoner": (optional(whole), None),
            "dead": (flag, False),
            "player": (flag, False),
            "waiting": (flag, False),
            "abilities": (table(self._named("abilities"), whole), {}),
            "cooldowns": (table(self._named("abilities"), cooldown), {}),
            "locks": (table(text, _TIME), {}),
            "counted_locks": (table(text, row({"event": (text, REQUIRED), "left": (finite, REQUIRED)})), {}),
            "cast": (optional(cast), None),
            "side_casts": (many(cast), []),
            "recovery": (
                optional(row({"ability": (self._named("abilities"), REQUIRED), "until": (_TIME, REQUIRED)})),
                None,
            ),
            "recasts": (table(self._named("abilities"), _SERIES), {}),
            "acting": (optional(whole), None),
            "walls": (optional(_walls), None),
        }
        queued = row(
            {
                "ability": (self._named("abilities"), REQUIRED),
                "target": (optional(_aim), None),
                "until": (_TIME, REQUIRED),
                "released": (flag, False),
            }
        )
        question: Fields = {
            "id": (whole, REQUIRED),
            "name": (text, REQUIRED),
            "options": (many(self._value), REQUIRED),
            "default": (self._value, None),
            "sender": (optional(self._sender), None),
        }
        own: Fields = {
            **holdings,
            "walk": (optional(pair(between(-1.001, 1.001))), None),
            "question": (optional(record(question)), None),
            "carried": (flag, False),
            "unseen_modifiers": (table(self._named("abilities"), table(text, many(self._value))), {}),
            "queued": (optional(queued), None),
            "modifiers": (table(id_key, table(text, self._value)), {}),
            "walks_as": (optional(text), None),
        }
        placed: Fields = {**caused, **listed, "direction": (_POINT, REQUIRED), "radius": (amount, 0)}
        projectile: Fields = {
            "name": (self._named("projectiles"), REQUIRED),
            **placed,
            **_FLIGHT,
            "target": (_aim, REQUIRED),
        }
        area: Fields = {
            "name": (self._named("areas"), REQUIRED),
            **placed,
            "at": (_aim, REQUIRED),
            "carrier": (optional(record(_FLIGHT)), None),
            "growth": (row({"rate": (_PACE, 0), "since": (_TIME, 0)}), []),
            "arc": (amount, 360),
            "length": (optional(amount), None),
            "width": (amount, 0),
            "timer": (_timer, None),
            "inside": (many(whole), []),
        }
        self.tables = {"actors": actor, "own": own, "projectiles": projectile, "areas": area}
        cue: Fields = {
            "name": (text, REQUIRED),
            "time": (_TIME, REQUIRED),
            "source": (whole, REQUIRED),
            "target": (self._value, None),
            "sender": (optional(self._sender), None),
            "values": (table(text, self._value), {}),
        }
        amounts: Fields = {"amount": (amount, REQUIRED), "absorbed": (amount, 0), "excess": (amount, 0)}
        hit: Fields = {
            **cue,
            **amounts,
            "name": (_one_of({"damage": "damage", "heal": "heal"}, "damage or heal"), REQUIRED),
            "target": (record({"actor": (whole, REQUIRED)}), REQUIRED),
            "tags": (many(text), []),
        }
        answer = {
            "id": (whole, REQUIRED),
            "reason": (optional(text), None),
            "cast": (optional(whole), None),
            "arrived": (optional(_TIME), None),
        }
        notice = row(
            {"actor": (whole, REQUIRED), "start": (whole, 0), "count": (whole, 0), "ids": (many(_integer), [])}
        )
        about = {"title": (text, REQUIRED), "tags": (many(text), []), "clock": (flag, False)}
        self.rest = record(
            {
                "time": (_TIME, REQUIRED),
                "departed": (table(id_key, record(identity)), {}),
                "changed": (many(lambda item: notice(item if isinstance(item, list) else [item])), []),
                "cues": (many(record(cue)), []),
                "hits": (many(record(hit)), []),
                "teleported": (many(whole), []),
                "messages": (many(free_form), []),
                "speed": (optional(between(0, FASTEST)), None),
                "grace": (between(0, LONGEST_GRACE), GRACE),
                "answers": (many(record(answer)), []),
                "effects": (table(text, record(about)), {}),
            }
        )

    def _named(self, section: str) -> Shape:
        if self.library is None:
            return text
        return _one_of(getattr(self.library, section), f"one of the content's {section}")

    def _sender(self, value: Any) -> Any:
        sender = self._reference(value)
        return {**sender, "definition": self._named(sender["kind"])(sender["name"])}

    def _value(self, value: Any, depth: int = 0) -> Any:
        """An actor or a sender stays a dict, for the mirror to look up."""
        if value is None or isinstance(value, (bool, str)):
            return value
        if isinstance(value, list) and depth <= limits.LIST_DEPTH:
            return [self._value(item, depth + 1) for item in array(value)]
        if not isinstance(value, dict):
            return finite(value)
        if "number" in value:
            return amount(value["number"])
        return {"actor": whole(value["actor"])} if "actor" in value else self._sender(value)
