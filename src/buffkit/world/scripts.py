"""The base classes of scripts. This module is never compiled: compiled code ignores a subclass's class attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from buffkit.bridge.gameplay_tag import Args, GameplayTag
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Buff
from buffkit.scripting.event_maps import Hearing, Listening, Scripted
from buffkit.world.facade import World

Returned = TypeVar("Returned")


def on(
    event: GameplayTag[Args] | str, *, order: float = 0, hear: Hearing | None = None
) -> Callable[[Callable[[Any, Any, Args], Returned]], Callable[..., Returned]]:
    """Make a script's method `(self, sender, args)` the handler of an event.

    `order` and `hear` mean the same as in content. With a constant from `Events`, a type checker checks the type of
    `args`.
    """
    if not isinstance(event, (GameplayTag, str)):
        raise UsageError("@on needs an event, as in @on(Events.DAMAGE_TAKEN)")
    if hear not in (None, "self", "owner", "all"):
        raise UsageError(f"hear must be 'self', 'owner' or 'all', but is {brief(hear)}")

    def mark(method: Callable[..., Returned]) -> Callable[..., Returned]:
        method.__dict__.setdefault("_listens", {})[event] = Listening(float(order), hear)
        return method

    return mark


class Script(Scripted):
    """Python behaviour for a definition. Each buff, cast, projectile or area gets its own instance."""

    event_map: dict[Any, Callable[..., object]]
    """The handler for each event. `@on` fills it, and each instance has its own copy that it may change."""
    sender: Any
    """The buff, cast, projectile or area that this instance belongs to. It is set before `__init__` runs."""
    world: World
    """The sender's world. It is set before `__init__` runs."""


class BuffBase(Script):
    """The script of an effect. Override the hooks that you need."""

    @property
    def buff(self) -> Buff:
        """The buff that this instance belongs to."""
        buff: Buff = self.sender
        return buff

    @property
    def owner(self) -> Actor:
        """The actor that the buff is on."""
        return self.buff.owner

    def on_create(self) -> None:
        """The buff has joined its owner."""

    def on_merge(self, incoming: Buff) -> None:
        """An application has merged into the buff. `incoming` has its caster, level, stacks, duration and vars."""

    def on_tick(self, dt: float) -> None:
        """Once in every `world.tick`, while the buff is active. Unlike a `period`, this depends on frame length."""

    def should_stop(self) -> bool:
        """Called before and after `on_tick`. Return true to end the buff, as `stopped`, after all buffs have ticked."""
        return False

    def on_remove(self, reason: str) -> None:
        """The buff has left its owner."""


BuffBase._default_hooks = BuffBase
