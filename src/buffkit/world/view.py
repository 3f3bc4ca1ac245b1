"""The read interface that a world and a replica of it share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from buffkit.world.actor import Actor
from buffkit.world.content import Content
from buffkit.world.manager import BuffManager
from buffkit.world.results import Cue
from buffkit.world.senders import Area, Projectile
from buffkit.world.tooltips import Tooltip
from buffkit.world.translations import Translation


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
