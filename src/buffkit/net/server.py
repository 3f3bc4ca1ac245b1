"""`Server`: lets clients into a world."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from buffkit.bridge import validation
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.net.link import Link, Terms, actor_ids, checked_sight
from buffkit.net.scope import Scope
from buffkit.net.wire import FASTEST, GRACE, LONGEST_GRACE
from buffkit.world.facade import World


def _at_most(value: float, what: str, most: float) -> float:
    amount = validation.number(value, what, 0)
    if amount > most:
        raise UsageError(f"{what} must be at most {most:g}, but is {amount:g}")
    return amount


class Server:
    """Replicates a world to clients. Keep ticking and changing the world as usual.

    A client is dropped if it leaves more than `backlog` bytes unread, or sends more than `rate` messages a second.
    A use that arrives up to `grace` seconds too early is held until it is due. With `hits`, clients are also sent each
    damage and healing that they can see, for `on_hit`.
    """

    def __init__(
        self,
        world: World,
        *,
        backlog: int = 4 * 1024 * 1024,
        rate: float = 200,
        grace: float = GRACE,
        hits: bool = False,
    ) -> None:
        if not isinstance(world, World):
            raise UsageError(f"a server needs a World, but got {brief(world)}")
        self._world = world
        self._terms = Terms(
            backlog=int(validation.number(backlog, "backlog", 1)),
            rate=validation.number(rate, "rate", 1),
            grace=_at_most(grace, "grace", LONGEST_GRACE),
            hits=bool(hits),
        )
        self._links: list[Link] = []
        self._links_when_pruned = 0

    @property
    def world(self) -> World:
        """The world that is replicated."""
        return self._world

    @property
    def links(self) -> list[Link]:
        """The open links, oldest first."""
        return [link for link in self._links if not link.closed]

    @property
    def speed(self) -> float:
        """Seconds of game time in each real second, which the clients' clocks follow at once. It changes no world."""
        return self._terms.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._terms.speed = _at_most(speed, "speed", FASTEST)

    def join(
        self, controls: Iterable[Actor] = (), sees: Iterable[Actor] | None = None, *, sight: float | None = None
    ) -> Link:
        """Add a client, which may command the actors in `controls`.

        It sees those actors, the actors in `sees`, and whatever is within `sight` of one of its own and not behind a
        wall. With neither `sees` nor `sight`, it sees everything.
        """
        controlled = actor_ids(self._world, controls, "controls")
        seen = None if sees is None else actor_ids(self._world, sees, "sees")
        link = Link(self._world, self._terms, Scope(controlled, seen, checked_sight(sight)))
        self._links.append(link)
        if len(self._links) > 2 * self._links_when_pruned:
            self._links = self.links
            self._links_when_pruned = len(self._links)
        return link

    def on_message(self, callback: Callable[[Link, Any], object]) -> Callable[[], None]:
        """Call `callback(link, data)` for each `replica.send` of any client. Returns a function that unsubscribes."""
        return self._terms.receivers.add(validation.callback(callback))

    def close(self, reason: str = "the server is shutting down") -> None:
        """Close every link. A server with no open links does not slow its world down."""
        for link in self.links:
            link._end("shutdown", validation.word(reason, "reason"))

    def __repr__(self) -> str:
        return f"<Server with {len(self.links)} links>"
