"""What a host's call gives back, and what its callbacks are given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from buffkit.world.actor import Actor
    from buffkit.world.args import EventArgs
    from buffkit.world.facade import World
    from buffkit.world.refusals import Refusal
    from buffkit.world.senders import Buff, Cast, Point, Sender


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    refusal: Refusal | None = None

    @property
    def reason(self) -> str | None:
        """The first check that failed, in a word. `refusal` has the particulars."""
        return None if self.refusal is None else self.refusal.reason

    def __bool__(self) -> bool:
        return self.refusal is None

    def __str__(self) -> str:
        return "not refused" if self.refusal is None else f"refused ({self.reason}): {self.refusal}"


@dataclass(frozen=True, slots=True, kw_only=True)
class UseResult(Verdict):
    """True if the ability was, or could be, used."""

    cast: Cast | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CommitResult(Verdict):
    """True if the effect was applied. `buff` is what `commit` returns, so an instant effect has none."""

    buff: Buff | None = None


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
