"""Randomness: one stream for each pair of actor and definition, the same on every platform.

A stream is SplitMix64, started from a hash of the world's seed, the actor's id and the definition's name.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Final

from buffkit.state.records import ActorState, BuffState
from buffkit.state.world import Frame, WorldState

_MASK: Final = 0xFFFFFFFFFFFFFFFF
_STEP: Final = 0x9E3779B97F4A7C15
_FIRST_MIX: Final = 0xBF58476D1CE4E5B9
_SECOND_MIX: Final = 0x94D049BB133111EB
_FRACTION_BITS: Final = 53


def draw(frame: Frame) -> float:
    """The next number, from 0 up to but not including 1, of the stream that the frame belongs to."""
    state = frame.state
    if state.set_rolls is not None:
        return state.set_rolls.roll()
    if state.rolls:
        return state.rolls.pop(0)
    sender = frame.sender
    actor = frame.actor if isinstance(sender, BuffState) or sender is state.nobody else sender.caster
    stream = sender.definition.stream
    position = actor.streams.get(stream)
    if position is None:
        digest = blake2b(f"{state.seed:x}/{actor.id}/{stream}".encode(), digest_size=8).digest()
        position = int.from_bytes(digest, "big")
    position = (position + _STEP) & _MASK
    actor.streams[stream] = position
    mixed = ((position ^ (position >> 30)) * _FIRST_MIX) & _MASK
    mixed = ((mixed ^ (mixed >> 27)) * _SECOND_MIX) & _MASK
    return ((mixed ^ (mixed >> 31)) >> (64 - _FRACTION_BITS)) / (1 << _FRACTION_BITS)


def reseed(state: WorldState, actors: list[ActorState], seed: int) -> None:
    """Start every stream again from another seed."""
    state.seed = seed
    state.rolls = []
    for actor in actors:
        actor.streams.clear()


class Bookmark:
    """Where an actor's streams stand, so that a question can be asked without spending its rolls."""

    __slots__ = ("actor", "rolls", "state", "streams")

    def __init__(self, state: WorldState, actor: ActorState) -> None:
        self.state = state
        self.actor = actor
        self.streams = dict(actor.streams)
        self.rolls = list(state.rolls)

    def rewind(self) -> None:
        self.actor.streams = self.streams
        self.state.rolls = self.rolls
