"""The game's types as formulas see them: what is known of them at load, and the checks at run time."""

from __future__ import annotations

from typing import Final

from buffkit.formula.values import mismatch
from buffkit.state.records import ActorState

ACTOR: Final = "an actor"
BUFF: Final = "a buff"
SENDER: Final = "a sender"
THIS: Final = "this sender"
EVENT: Final = "an event"
NEWCOMER: Final = "the newcomer"
SENDERS: Final = (BUFF, SENDER, THIS, NEWCOMER)


def as_actor(value: object) -> ActorState:
    if isinstance(value, ActorState):
        return value
    raise mismatch("an actor", value)


def as_team(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise mismatch("a team's name in quotes, or none", value)
