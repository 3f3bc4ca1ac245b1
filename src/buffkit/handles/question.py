"""The question that a world waits on, as the host sees it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from buffkit.bridge.bridge import Bridge
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Sender
from buffkit.state.questions import Query


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """A choice that an `ask` action has put to a player. The world waits until `World.answer` is called."""

    name: str
    """The name that the action gave."""
    actor: Actor
    """The player who is asked."""
    options: list[Any]
    """What can be answered. Actors and buffs are handles."""
    default: Any
    """What an actor that is not a player would answer."""
    sender: Sender | None
    """The buff, cast, projectile or area that asks, or `None`."""


def index_of_answer(bridge: Bridge, query: Query, option: object) -> int:
    index = -1
    with suppress(UsageError):
        index = query.index_of(bridge.unwrap(option, "the answer"))
    if index < 0:
        options = brief(bridge.wrap(query.options))
        raise UsageError(f"{brief(option)} is not an answer to '{query.name}', whose options are {options}")
    return index


def question_of(bridge: Bridge, query: Query | None) -> Question | None:
    if query is None:
        return None
    return Question(
        name=query.name,
        actor=bridge.wrap(query.actor),
        options=bridge.wrap(query.options),
        default=bridge.wrap(query.default),
        sender=bridge.wrap(query.sender),
    )
