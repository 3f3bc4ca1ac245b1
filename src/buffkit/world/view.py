"""The read interface that a world and a replica of it share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol, runtime_checkable

from buffkit.content.translations import Translation
from buffkit.explain import tooltips
from buffkit.handles.actor import Actor
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.question import Question
from buffkit.handles.results import Cue, Tooltip
from buffkit.handles.senders import Area, Projectile
from buffkit.world.content import Content, Section
from buffkit.world.hosting import Hosting
from buffkit.world.scene import Drawn, HitReport, Scene, hit_of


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
    def question(self) -> Question | None:
        """The question that waits for an answer, or `None`."""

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

    def on_hit(self, callback: Callable[[HitReport], object]) -> Callable[[], None]:
        """Call `callback(hit)` for each damage and healing that lands. Returns a function that unsubscribes."""

    def on_added(self, callback: Callable[[Drawn], object]) -> Callable[[], None]:
        """Call `callback(thing)` when an actor, buff, projectile or area appears, or a buff wakes."""

    def on_removed(self, callback: Callable[[Drawn], object]) -> Callable[[], None]:
        """Call `callback(thing)` when an actor, buff, projectile or area disappears, or a buff goes dormant."""

    def tooltip(
        self,
        section: Section,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
        texts: Translation | None = None,
    ) -> Tooltip:
        """A definition's title and description, as they would be if `caster` used it now."""


class Describer:
    """What a world and a replica share: things to draw, and the tooltips of definitions."""

    _bridge: Hosting

    def _scene(self) -> Scene:
        feed = self._bridge.state.feed
        return feed.show if feed is not None and isinstance(feed.show, Scene) else Scene(self._bridge)

    def on_added(self, callback: Callable[[Drawn], object]) -> Callable[[], None]:
        """Call `callback(thing)` when an actor, buff, projectile or area appears, or a buff wakes.

        A buff that arrives dormant is added only when it wakes. Returns a function that unsubscribes.
        """
        scene = self._scene()
        return self._bridge.listen(partial(scene.listen, scene.added), callback, "on_added")

    def on_removed(self, callback: Callable[[Drawn], object]) -> Callable[[], None]:
        """Call `callback(thing)` when an actor, buff, projectile or area disappears, or a buff goes dormant.

        For each thing, this and `on_added` take turns. Returns a function that unsubscribes.
        """
        scene = self._scene()
        return self._bridge.listen(partial(scene.listen, scene.removed), callback, "on_removed")

    def on_hit(self, callback: Callable[[HitReport], object]) -> Callable[[], None]:
        """Call `callback(hit)` for each damage and healing that lands. Returns a function that unsubscribes."""
        bridge = self._bridge

        def register(told: Callable[..., object]) -> Callable[[], None]:
            def hear(sender: object, landed: Any) -> None:
                told(hit_of(bridge, landed))

            stops = [bridge.subscribe(event, hear) for event in ("damage.taken", "heal.taken")]

            def stop() -> None:
                for each in stops:
                    each()

            return stop

        return bridge.listen(register, callback, "on_hit")

    def tooltip(
        self,
        section: Section,
        name: str | int,
        caster: Actor | None = None,
        level: int | None = None,
        *,
        target: Actor | None = None,
        stacks: int = 1,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
        texts: Translation | None = None,
    ) -> Tooltip:
        """A definition's title and description, as they would be if `caster` used it now.

        `target` defaults to the caster. `level` defaults to the caster's level in the ability, or 1. The description of
        a stat, pool or actor reads the numbers of `caster`. `vars` and `owned` are as in `Actor.use`.
        """
        return tooltips.of_definition(self._bridge, section, name, caster, level, target, stacks, texts, vars, owned)
