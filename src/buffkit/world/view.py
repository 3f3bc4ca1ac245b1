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
from buffkit.world.content import Content


@runtime_checkable
class WorldView(Protocol):
    """What drawing code needs. Written against this, it serves a `World` and a `Replica` alike."""

    @property
    def content(self) -> Content: ...
    @property
    def time(self) -> float: ...
    @property
    def buffs(self) -> BuffManager: ...
    @property
    def environment(self) -> Actor: ...
    @property
    def acting(self) -> Actor | None: ...
    @property
    def actors(self) -> list[Actor]: ...
    @property
    def projectiles(self) -> list[Projectile]: ...
    @property
    def areas(self) -> list[Area]: ...
    def actor(self, id: int) -> Actor: ...
    def on_cue(self, callback: Callable[[Cue], object]) -> Callable[[], None]: ...
    def tooltip(
        self,
        section: str,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        texts: Translation | None = None,
    ) -> Tooltip: ...


class Describer:
    """What a world and a replica share: the tooltips of definitions."""

    _bridge: Bridge

    def tooltip(
        self,
        section: str,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        texts: Translation | None = None,
    ) -> Tooltip:
        """A definition's title and description, as it would be if `caster` made it now, for `target` or else itself.

        `level` defaults to that at which the caster has the ability, or 1. A stat, pool or actor reads `caster`.
        """
        return tooltips.of_definition(self._bridge, section, name, caster, level, target, stacks, texts)
