"""The base classes of scripts. This module is never compiled: compiled code ignores a subclass's class attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.errors import UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Buff
from buffkit.scripting.event_maps import Hearing, Listening, Scripted
from buffkit.world.facade import World

Method = TypeVar("Method", bound=Callable[..., object])


def on(event: GameplayTag | str, *, order: float = 0, hear: Hearing | None = None) -> Callable[[Method], Method]:
    """Put a method `(self, sender, args)` in its class's `event_map`. `order` and `hear` are as in content."""
    if not isinstance(event, (GameplayTag, str)):
        raise UsageError("@on needs an event, as in @on(Events.DAMAGE_TAKEN)")
    if hear not in (None, "self", "owner", "all"):
        raise UsageError(f"hear must be 'self', 'owner' or 'all', but is {brief(hear)}")

    def mark(method: Method) -> Method:
        method.__dict__.setdefault("_listens", {})[event] = Listening(float(order), hear)
        return method

    return mark


class Script(Scripted):
    """Python for a sender. Each buff, cast, projectile or area gets an instance of its own.

    `event_map` takes an event to its handler. `@on` fills the class's; each instance starts with a copy, bound to
    itself, which its methods may change. `sender` and `world` are ready before `__init__` runs.
    """

    event_map: dict[Any, Callable[..., object]]
    sender: Any
    world: World


class BuffBase(Script):
    """The script of an effect. Override the hooks that you need."""

    @property
    def buff(self) -> Buff:
        buff: Buff = self.sender
        return buff

    @property
    def owner(self) -> Actor:
        return self.buff.owner

    def on_create(self) -> None:
        """The buff has joined its owner."""

    def on_merge(self, incoming: Buff) -> None:
        """An application has merged into the buff. `incoming` has its caster, level, stacks, duration and vars."""

    def on_tick(self, dt: float) -> None:
        """Once in every `world.tick`, while the buff is active. Unlike a `period`, this depends on frame length."""

    def should_stop(self) -> bool:
        """Asked before and after `on_tick`. Buffs that say yes end, as `stopped`, once all have ticked."""
        return False

    def on_remove(self, reason: str) -> None:
        """The buff has left its owner."""


BuffBase._default_hooks = BuffBase
