"""What the engine needs of a script: its `event_map`, and its hooks. The public classes are in `world.scripts`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from buffkit.errors import UsageError

Hearing = Literal["self", "owner", "all"]


@dataclass(frozen=True, slots=True)
class Listening:
    order: float = 0.0
    hear: Hearing | None = None


def listening(handler: object, event: object) -> Listening:
    found: Listening = getattr(handler, "_listens", {}).get(event, Listening())
    return found


class Scripted:
    event_map: dict[Any, Callable[..., object]] = {}  # noqa: RUF012 - each subclass and instance gets its own
    sender: Any
    world: Any
    # In the script of an effect, the class whose hooks do nothing.
    _default_hooks: ClassVar[type | None] = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = dict(cls.__dict__.get("event_map", {}))
        for method in cls.__dict__.values():
            for event in getattr(method, "_listens", ()):
                if own.setdefault(event, method) is not method:
                    raise UsageError(f"{cls.__name__} has two handlers for {event}; an event_map holds one")
        inherited = [base.event_map for base in reversed(cls.__bases__) if issubclass(base, Scripted)]
        cls.event_map = {event: handler for event_map in [*inherited, own] for event, handler in event_map.items()}


def is_for_effects(cls: type[Scripted]) -> bool:
    return cls._default_hooks is not None


def overrides(cls: type[Scripted], hook: str) -> bool:
    return is_for_effects(cls) and getattr(cls, hook) is not getattr(cls._default_hooks, hook)
