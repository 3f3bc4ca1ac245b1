"""What a host's call gives back, and what its callbacks are given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buffkit.bridge.bridge import Bridge
from buffkit.errors import Place, printable
from buffkit.rules.abilities import Attempt

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor
    from buffkit.handles.senders import Buff, Cast, Point, Sender

# Refusals that come from none of the rules' checks.
_UNTOLD = {
    "error": "one of its formulas failed",
    "disconnected": "the client is not connected",
    "control": "this client does not control that actor",
    "target": "this client does not see the target",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """`reason` is one word, and `text` the particulars in English. The rest is `None` where it does not apply.

    `buff` is the one that stood in the way, by `tag`. `missing` is how much of `pool`, of time or of range was wanting.
    `place` is where the deciding rule is written.
    """

    reason: str
    text: str
    buff: Buff | None = None
    tag: str | None = None
    pool: str | None = None
    missing: float | None = None
    place: Place | None = None

    def __str__(self) -> str:
        return printable(self.text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tooltip:
    """`values` has each formula of the description, with its value: a tuple of them if it rolls, `None` if unknown.

    `problems` says why each unknown one, shown as `?`, could not be worked out.
    """

    title: str
    text: str
    values: Mapping[str, Any]
    problems: tuple[str, ...]

    def __str__(self) -> str:
        return self.text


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


def refusal_teller(bridge: Bridge, refused: object) -> Callable[[], Refusal]:
    """A plain function, which a deep copy of the result shares instead of copying the world."""
    return lambda: bridge.explain_refusal(refused)


def use_result(bridge: Bridge, attempt: Attempt | None, is_made: bool) -> UseResult:
    """There is no attempt if one of its formulas failed and `on_error` took the error."""
    if attempt is None:
        return UseResult(reason="error")
    if attempt.refusal:
        return UseResult(reason=attempt.refusal, _tell=refusal_teller(bridge, attempt))
    return UseResult(cast=bridge.wrap(attempt.cast) if is_made else None)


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
