"""A question that an `ask` puts to an actor, and how an answer is matched with its options."""

from __future__ import annotations

from typing import cast

from buffkit.declared import Saved
from buffkit.state.records import ActorState, SenderState


class Query:
    """`options` is a list that is not empty."""

    __slots__ = ("actor", "default", "name", "options", "sender")

    def __init__(self) -> None:
        self.name: Saved[str] = ""
        self.actor: Saved[ActorState | None] = None
        self.options: Saved[object] = None
        self.default: Saved[object] = None
        self.sender: Saved[SenderState | None] = None

    def choices(self) -> list[object]:
        return cast(list[object], self.options)

    def index_of(self, answer: object) -> int:
        """-1 if it is not an option."""
        return _index(self.choices(), answer)

    def index_by_name(self, answer: object) -> int:
        """Like `index_of`, but an actor or a sender is given by its name, which means the first of that name."""
        return _index([by_name(option) for option in self.choices()], answer)


def by_name(value: object) -> object:
    if isinstance(value, ActorState):
        return value.name
    if isinstance(value, SenderState):
        return value.definition.name
    return [by_name(item) for item in value] if isinstance(value, list) else value


def _index(options: list[object], answer: object) -> int:
    for index, option in enumerate(options):
        if isinstance(option, bool) == isinstance(answer, bool) and option == answer:
            return index
    return -1
