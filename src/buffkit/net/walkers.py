"""The walks that clients have begun. Each stops once its client can no longer stop it."""

from __future__ import annotations

from buffkit.net.holding import Holds
from buffkit.net.outbox import Outbox
from buffkit.state.records import ActorState
from buffkit.world.facade import World
from buffkit.world.internals import state_of

_Direction = tuple[float, float]


def _direction(actor: ActorState | None) -> _Direction:
    return (0.0, 0.0) if actor is None or actor.course is None else (actor.course.walk_x, actor.course.walk_y)


class Walkers:
    """A link can close in the middle of a host call, so its walks are stopped by the next tick."""

    def __init__(self, world: World, holds: Holds) -> None:
        self.world = world
        self.holds = holds
        # By actor id, the client that steered it last, and where to.
        self.steered: dict[int, tuple[Outbox, _Direction]] = {}
        self.abandoned: dict[int, None] = {}

    def note(self, id: int, outbox: Outbox) -> None:
        self.steered[id] = outbox, _direction(state_of(self.world).present.get(id))

    def abandon(self, ids: frozenset[int], outbox: Outbox) -> None:
        """This client controls these actors no more."""
        self.abandoned |= {id: None for id in sorted(ids) if id in self.steered and self.steered[id][0] is outbox}
        if self.abandoned:
            self.holds.set(self, state_of(self.world).time)

    def resume(self) -> None:
        """A walk that the host or another client has turned since then goes on."""
        try:
            while self.abandoned and state_of(self.world).question is None:
                id, _ = self.abandoned.popitem()
                outbox, direction = self.steered[id]
                if outbox.error is not None or id not in outbox.scope.controls:
                    del self.steered[id]
                    if any(direction) and direction == _direction(state_of(self.world).present.get(id)):
                        self.world.actor(id).walk(None)
        finally:
            self.holds.set(self, state_of(self.world).time if self.abandoned else None)
