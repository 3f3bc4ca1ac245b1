"""Randomness: one stream for each pair of actor and definition, the same on every platform.

A stream is SplitMix64, started from a hash of the world's seed, the actor's id and the definition's name.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import TYPE_CHECKING, Final

from buffkit.state.records import ActorState, BuffState
from buffkit.state.world import Frame, WorldState

if TYPE_CHECKING:
    from mypy_extensions import i64

_MASK: Final = 0xFFFFFFFFFFFFFFFF
_WRAP: Final = 0x10000000000000000
_HIGHEST_SIGNED: Final = 0x7FFFFFFFFFFFFFFF
_STEP: Final = 0x9E3779B97F4A7C15
# 0xBF58476D1CE4E5B9 and 0x94D049BB133111EB, as signed numbers.
_FIRST_MIX: Final[i64] = -0x40A7B892E31B1A47
_SECOND_MIX: Final[i64] = -0x6B2FB644ECCEEE15
_LEAST_FRACTION: Final = 1.0 / 9007199254740992.0


def draw(frame: Frame) -> float:
    """The next number, from 0 up to but not including 1, of the stream that the frame belongs to."""
    state = frame.state
    if state.set_rolls is not None:
        return state.set_rolls.roll()
    if state.rolls:
        return state.rolls.pop(0)
    sender = frame.sender
    actor = frame.actor if isinstance(sender, BuffState) or sender is state.nobody else sender.caster
    return draw_from(state, actor, sender.definition.stream)


def draw_from(state: WorldState, actor: ActorState, stream: str) -> float:
    position = actor.streams.get(stream)
    if position is None:
        digest = blake2b(f"{birth_of(state, actor)}/{stream}".encode(), digest_size=8).digest()
        position = int.from_bytes(digest, "big")
    position = (position + _STEP) & _MASK
    actor.streams[stream] = position
    return _mixed(position - _WRAP if position > _HIGHEST_SIGNED else position)


def birth_of(state: WorldState, actor: ActorState) -> str:
    """What its streams start from. An actor takes this along to another world, so that nothing is rolled afresh."""
    return actor.birth or f"{state.seed:x}/{actor.id}"


def _mixed(bits: i64) -> float:
    """Only the low 64 bits count. Compiled, they are all there is: a signal in a big multiplication would abort."""
    bits = (bits ^ ((bits >> 30) & 0x3FFFFFFFF)) * _FIRST_MIX
    bits = (bits ^ ((bits >> 27) & 0x1FFFFFFFFF)) * _SECOND_MIX
    return float(((bits ^ ((bits >> 31) & 0x1FFFFFFFF)) >> 11) & 0x1FFFFFFFFFFFFF) * _LEAST_FRACTION


def reseed(state: WorldState, actors: list[ActorState], seed: int) -> None:
    """Start every stream again from another seed."""
    state.seed = seed
    state.rolls = []
    for actor in actors:
        actor.streams.clear()
        actor.birth = None


class Bookmark:
    """Where an actor's streams stand, so that a question can be asked without spending its rolls."""

    __slots__ = ("actor", "rolls", "state", "streams")

    def __init__(self, state: WorldState, actor: ActorState) -> None:
        self.state = state
        self.actor = actor
        self.streams = dict(actor.streams)
        self.rolls = list(state.rolls)
        state.bookmarks += 1

    def rewind(self) -> None:
        self.actor.streams = self.streams
        self.state.rolls = self.rolls
        self.state.bookmarks -= 1
