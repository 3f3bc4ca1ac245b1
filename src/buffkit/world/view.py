"""The read interface that a world and a replica of it share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from buffkit.bridge.bridge import Bridge
from buffkit.content.translations import Translation
from buffkit.explain import tooltips
from buffkit.handles.actor import Actor
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.results import Cue, Tooltip
from buffkit.handles.senders import Area, Projectile
from buffkit.world.content import Content, Section


@runtime_checkable
class WorldView(Protocol):
    """The read-only members that `World` and `Replica` share. Drawing code that takes this works with both."""

    @property
    def content(self) -> Content:
        """The content that the world runs on."""

    @property
    def time(self) -> float:
        """Seconds since the world began."""

    @property
    def buffs(self) -> BuffManager:
        """Finds the buffs of the world's actors."""

    @property
    def environment(self) -> Actor:
        """The actor that stands in when there is no caster or source."""

    @property
    def acting(self) -> Actor | None:
        """The actor whose turn it is, or `None`."""

    @property
    def actors(self) -> list[Actor]:
        """The actors, in spawn order."""

    @property
    def projectiles(self) -> list[Projectile]:
        """The projectiles in flight, oldest first."""

    @property
    def areas(self) -> list[Area]:
        """The areas that have not ended, oldest first."""

    def actor(self, id: int) -> Actor:
        """The actor with this id. Raises `UnknownNameError` if there is none."""

    def on_cue(self, callback: Callable[[Cue], object]) -> Callable[[], None]:
        """Call `callback(cue)` for every cue. Returns a function that unsubscribes."""

    def tooltip(
        self,
        section: Section,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        texts: Translation | None = None,
    ) -> Tooltip:
        """A definition's title and description, as they would be if `caster` used it now."""


class Describer:
    """What a world and a replica share: the tooltips of definitions."""

    _bridge: Bridge

    def tooltip(
        self,
        section: Section,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        texts: Translation | None = None,
    ) -> Tooltip:
        """A definition's title and description, as they would be if `caster` used it now.

        `target` defaults to the caster. `level` defaults to the caster's level in the ability, or 1. The description of
        a stat, pool or actor reads the numbers of `caster`.
        """
        return tooltips.of_definition(self._bridge, section, name, caster, level, target, stacks, texts)
