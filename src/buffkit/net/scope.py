"""What the host lets one client see and do."""

from __future__ import annotations

from typing import NamedTuple

from buffkit.net.sight import Eyes
from buffkit.rules import space
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


class Scope(NamedTuple):
    """With neither `sees` nor `sight`, the client sees everything."""

    controls: frozenset[int]
    sees: frozenset[int] | None
    sight: float | None

    def is_limited(self) -> bool:
        return self.sees is not None or self.sight is not None

    def eyes(self, state: WorldState) -> Eyes | None:
        if self.sight is None:
            return None
        return Eyes(state, [state.present[id] for id in self.controls if id in state.present], self.sight)

    def shows(self, state: WorldState, actor: ActorState) -> bool:
        if not self.is_limited() or actor.id in self.controls or actor.id in (self.sees or ()):
            return True
        eyes = self.eyes(state)
        return eyes is not None and eyes.see(actor, *space.locate(state, actor))
