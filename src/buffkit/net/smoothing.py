"""When a message corrects where a moving actor is, it glides there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


class Smoother:
    def __init__(self, state: WorldState) -> None:
        self.state = state

    @contextmanager
    def correcting(self, actor: ActorState, lead: int) -> Iterator[None]:
        yield
