"""What a host's call gives back, and what its callbacks are given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from buffkit.rules.abilities import Attempt
from buffkit.world.bridge import Bridge
from buffkit.world.refusals import Refusal, of_use
from buffkit.world.senders import Cast

if TYPE_CHECKING:
    from buffkit.world.actor import Actor
    from buffkit.world.args import EventArgs
    from buffkit.world.facade import World
    from buffkit.world.senders import Buff, Point, Sender

# Refusals that come from none of the rules' checks.
_UNTOLD = {
    "error": "one of its formulas failed",
    "disconnected": "the client is not connected",
    "control": "this client does not control that actor",
    "target": "this client does not see the target",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """`reason` is the first check that failed, in a word."""

    reason: str | None = None
    _tell: Callable[[], Refusal] | None = field(default=None, repr=False, compare=False)

    @property
    def refusal(self) -> Refusal | None:
        """The particulars, which are put together only now."""
        if self.reason is None:
            return None
        return Refusal(reason=self.reason, text=_UNTOLD[self.reason]) if self._tell is None else self._tell()

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return "not refused" if self.reason is None else f"refused ({self.reason}): {self.refusal}"


@dataclass(frozen=True, slots=True, kw_only=True)
class UseResult(Verdict):
    """True if the ability was, or could be, used."""

    cast: Cast | None = None


def use_result(bridge: Bridge, attempt: Attempt, is_made: bool) -> UseResult:
    if attempt.refusal:
        return UseResult(reason=attempt.refusal, _tell=partial(of_use, bridge, attempt))
    return UseResult(cast=Cast(bridge, attempt.cast) if is_made else None)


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
