"""The causes of a log's lines, in words and as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any

from buffkit.bridge.wording import at, known
from buffkit.errors import Place, printable
from buffkit.state import trace
from buffkit.state.trace import SenderAsItWas, Why

_LONGEST_ACTION = 60
_TIMERS = {
    "tick": "{} ticks",
    "hit": "{} touches someone",
    "delay": "a delay of {} is over",
    "completion": "the cast time of {} is over",
    "expiry": "{} runs out",
    "landing": "{} ends its flight",
    "linger": "{} has lingered",
    "reoffer": "{} offers its aura again",
    "recharge": "{} recharges",
    "crossing": "{} crosses a border",
    "catch": "{} meets an area",
    "leg": "{} flies on",
    "arrival": "{} carries its owner no further",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Cause:
    """One link in the chain of causes that led to a line of the combat log."""

    id: int
    """A number that identifies this cause in every chain that includes it."""
    kind: str
    """What the cause is. A chain starts with a `call`, `timer` or `step`."""
    text: str
    """The cause, in English."""
    place: Place | None
    """Where the rule is written, or `None`."""

    def __str__(self) -> str:
        return printable(self.text + at(self.place))


def _called(sender: SenderAsItWas | None) -> str:
    if sender is None:
        return ""
    if sender.kind == "effect":
        return sender.title + (f" on {sender.owner.title()}" if sender.owner.id else "")
    return (f"{sender.caster.title()}'s " if sender.caster.id else "") + sender.title


def _words(why: Why) -> str:
    if why.kind == trace.TIMER:
        is_landing = why.name == "expiry" and why.was is not None and why.was.kind == "projectile"
        return "timer: " + (why.text or _TIMERS["landing" if is_landing else why.name].format(_called(why.was)))
    if why.kind == trace.HANDLER:
        return f"{_called(why.was)}, " + ("as a shield" if why.name == "shield" else f"on {why.name}")
    if why.kind == trace.SUBSCRIBER:
        return "a subscriber of the host's"
    return shorten(why.name, _LONGEST_ACTION, placeholder=" ...") if why.kind == trace.ACTION else why.text


def ancestry(why: Why | None) -> Iterator[Why]:
    """Nearest first, without the events that have no line in the log: the handlers that heard those name them."""
    while why is not None:
        if why.kind != trace.EVENT or why.text:
            yield why
        why = why.parent


def cause_of(why: Why) -> Cause:
    return Cause(id=why.id, kind=why.kind, text=_words(why), place=known(why.place))


def passed_over(why: Why | None) -> list[Cause]:
    """The handlers that did not hear this because they had caused it."""
    found = [] if why is None else why.passed_over or []
    return [replace(cause_of(each), text=f"passed over: {_words(each)}, which caused this itself") for each in found]


def place_as_json(place: Place | None) -> dict[str, Any]:
    return {name: getattr(place, name, None) or None for name in ("file", "line", "position", "path")}


class CauseTable:
    """Causes as JSON: each once, with the id of its parent."""

    def __init__(self) -> None:
        self.rows: dict[int, dict[str, Any]] = {}

    def enter(self, why: Why | None) -> int | None:
        """Add a chain, and give the id of its nearest link."""
        nearest: dict[str, Any] = {"parent": None}
        child = nearest
        for link in ancestry(why):
            child["parent"] = link.id
            if link.id in self.rows:
                break
            child = {
                "id": link.id,
                "parent": None,
                "kind": link.kind,
                "text": _words(link),
                **place_as_json(link.place),
            }
            self.rows[link.id] = child
        found: int | None = nearest["parent"]
        return found

    def as_json(self) -> list[dict[str, Any]]:
        return [self.rows[id] for id in sorted(self.rows)]
