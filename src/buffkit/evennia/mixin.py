"""`ActorMixin`: the hooks by which Evennia tells a realm what becomes of an object."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from buffkit.evennia import database
from buffkit.evennia.realm import Realm, keeper_of
from buffkit.handles.actor import Actor
from buffkit.handles.results import Cue
from buffkit.world.facade import World

# The typeclass that it is mixed into has no types.
if TYPE_CHECKING:
    _Typeclass = Any
else:
    _Typeclass = object


class ActorMixin(_Typeclass):  # type: ignore[misc]
    """Gives an Evennia object an actor. Put it first among the typeclass's bases, and call `super()` in your hooks."""

    realm: ClassVar[Realm]
    """The realm that its actor is in. Your typeclass must set this."""
    actor_definition: str | None = None
    """The name, among the content's `actors`, of the definition that a new actor is spawned from."""

    @property
    def actor(self) -> Actor:
        """Its actor, as of now. This spawns it, or brings it back from the database, if it is not in the world."""
        return keeper_of(self).member(self).actor

    def create_actor(self, world: World, position: tuple[float, float]) -> Actor:
        """Spawn its actor, which happens only once. Override this to give the actor other stats or a team."""
        return world.spawn(self.actor_definition, name=self.key, title=self.key, position=position)

    def release_actor(self) -> None:
        """Store its actor and take it out of the world until it is next asked for, as for an NPC far from players."""
        keeper_of(self).release(self)

    def at_cue(self, cue: Cue) -> None:
        """Override this to hear the cues whose `to` is its actor, and those from its actor that have no `to`."""

    def at_init(self) -> None:
        """Evennia's hook: the realm's clock starts."""
        super().at_init()
        keeper_of(self).start_beating()

    def at_post_puppet(self, **options: Any) -> None:
        """Evennia's hook: the actor enters the world."""
        keeper_of(self).log_in(self)
        super().at_post_puppet(**options)

    def at_post_unpuppet(self, *arguments: Any, **options: Any) -> None:
        """Evennia's hook: the actor leaves the world, if no session is left."""
        if not self.sessions.count():
            keeper_of(self).log_out(self)
        super().at_post_unpuppet(*arguments, **options)

    def at_post_move(self, *arguments: Any, **options: Any) -> None:
        """Evennia's hook: the actor moves to the new room."""
        keeper_of(self).follow(self)
        super().at_post_move(*arguments, **options)

    def at_server_reload(self) -> None:
        """Evennia's hook: the whole world is kept for the next process."""
        super().at_server_reload()
        keeper_of(self).stop(is_reload=True)

    def at_server_shutdown(self) -> None:
        """Evennia's hook: every actor is stored."""
        super().at_server_shutdown()
        keeper_of(self).stop(is_reload=False)

    def at_object_post_copy(self, new_obj: Any, **options: Any) -> None:
        """Evennia's hook: a copy gets a new actor, not this one's name, items and rolls."""
        new_obj.attributes.remove(**database.ATTRIBUTE)
        super().at_object_post_copy(new_obj, **options)

    def delete(self) -> bool:
        """Delete the object, as Evennia does, and despawn its actor."""
        id = self.id
        if is_deleted := bool(super().delete()):
            keeper_of(self).forget(id)
        return is_deleted
