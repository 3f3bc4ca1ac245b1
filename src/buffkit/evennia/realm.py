"""`Realm`: the world of an Evennia game."""

from __future__ import annotations

import time
from collections.abc import Callable

from buffkit.errors import UsageError, brief
from buffkit.evennia.keeper import Keeper
from buffkit.snapshots.renames import Renames
from buffkit.world.content import Content
from buffkit.world.facade import World


class Realm:
    """The world of an Evennia game. Make one in a module of your own, and name it in your typeclasses.

    `renames` and `drop` say what to do with stored actors after the content has changed, as in `World.restore`.
    If you have several realms, give each a `key` of its own. `clock` gives the time in seconds.
    """

    def __init__(
        self,
        content: Content,
        *,
        key: str = "buffkit",
        renames: Renames | None = None,
        drop: bool = False,
        clock: Callable[[], float] = time.time,
    ) -> None:
        if not isinstance(content, Content):
            raise UsageError(f"a realm needs what buffkit.load returns, but got {brief(content)}")
        self._keeper = Keeper(content, key, renames, drop, clock, lambda each: getattr(each, "realm", None) is self)

    @property
    def world(self) -> World:
        """The world, brought up to the present. Each object's actor has that object as its `user_data`."""
        return self._keeper.catch_up()

    def update(self) -> None:
        """Let the time pass, and store each actor that has been used. A running server does this every second."""
        self._keeper.update()


def keeper_of(holder: object) -> Keeper:
    realm = getattr(holder, "realm", None)
    if not isinstance(realm, Realm):
        raise UsageError(f"{type(holder).__name__} needs a class attribute 'realm', which is a buffkit.evennia.Realm")
    return realm._keeper
