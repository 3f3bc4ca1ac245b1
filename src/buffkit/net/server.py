"""`Server`: lets clients into a world."""

from __future__ import annotations

from collections.abc import Iterable

from buffkit.bridge import validation
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.net.link import Link, actor_ids
from buffkit.world.facade import World


class Server:
    """Replicates a world to clients. Keep ticking and changing the world as usual.

    A client is dropped if it leaves more than `backlog` bytes unread, or sends more than `rate` messages a second.
    """

    def __init__(self, world: World, *, backlog: int = 4 * 1024 * 1024, rate: float = 200) -> None:
        if not isinstance(world, World):
            raise UsageError(f"a server needs a World, but got {brief(world)}")
        self._world = world
        self._backlog = int(validation.number(backlog, "backlog", 1))
        self._rate = validation.number(rate, "rate", 1)
        self._links: list[Link] = []

    @property
    def world(self) -> World:
        """The world that is replicated."""
        return self._world

    @property
    def links(self) -> list[Link]:
        """The open links, oldest first."""
        return [link for link in self._links if not link.closed]

    def join(self, controls: Iterable[Actor] = (), sees: Iterable[Actor] | None = None) -> Link:
        """Add a client, which may use the abilities of the actors in `controls`.

        It sees those actors and the actors in `sees`. By default it sees everyone.
        """
        controlled = actor_ids(self._world, controls, "controls")
        seen = None if sees is None else actor_ids(self._world, sees, "sees")
        link = Link(self._world, controlled, seen, self._backlog, self._rate)
        self._links = [*self.links, link]
        return link

    def close(self, reason: str = "the server is shutting down") -> None:
        """Close every link. A server with no open links does not slow its world down."""
        for link in self.links:
            link._end("shutdown", validation.word(reason, "reason"))

    def __repr__(self) -> str:
        return f"<Server with {len(self.links)} links>"
