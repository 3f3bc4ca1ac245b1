"""What a host's call gives back, and what its callbacks are given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from buffkit.world.actor import Actor
    from buffkit.world.args import EventArgs
    from buffkit.world.facade import World
    from buffkit.world.senders import Cast, Point, Sender


@dataclass(frozen=True, slots=True, kw_only=True)
class UseResult:
    """True if the ability was, or could be, used. Otherwise `reason` is the first check that failed."""

    reason: str | None = None
    cast: Cast | None = None

    def __bool__(self) -> bool:
        return self.reason is None


@dataclass(frozen=True, slots=True, kw_only=True)
class HitResult:
    """What came of damage or healing. It is false if a `reason` stopped it: `dead`, `immune` or `cancelled`.

    `amount` is the health really lost or gained, `excess` what went beyond that, and `raw` what was asked for.
    """

    amount: float
    raw: float
    absorbed: float
    excess: float
    killed: bool
    reason: str | None

    def __bool__(self) -> bool:
        return self.reason is None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cue:
    """A `cue` action. `target` is the one of its `to` now served, or `None`; `values` are those of its `with`."""

    name: str
    values: Mapping[str, Any]
    source: Actor
    target: Actor | Point | None
    sender: Sender | None
    time: float


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionContext:
    """The first argument of a function for `call`, and of a host's verb. `source` is the action's `from`."""

    world: World
    sender: Sender | None
    source: Actor
    recipient: Any
    level: int
    event: EventArgs | None
