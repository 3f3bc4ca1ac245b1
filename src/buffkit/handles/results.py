"""What a host's call gives back, and what its callbacks are given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from buffkit.bridge.bridge import Bridge
from buffkit.errors import Place, printable
from buffkit.rules.judging import Attempt
from buffkit.schema.steps import FailedCheck

if TYPE_CHECKING:
    from buffkit.content.translations import Translation
    from buffkit.handles.actor import Actor
    from buffkit.handles.senders import Buff, Cast, Point, Sender

UseReason = Literal[FailedCheck, "error", "control", "disconnected", "waiting"]
"""Why an ability was refused. `error` means that a formula failed. Only a replica gives the last three."""
CommitReason = Literal["dead", "stacks", "immune", "requires", "cancelled", "duration", "full", "error", "waiting"]
"""Why an effect was refused. `error` means that a formula failed, and `waiting` that a player must answer first."""

_new = object.__new__
# Refusals that come from none of the rules' checks.
_UNTOLD = {
    "error": "one of its formulas failed",
    "waiting": "the world is waiting for an answer",
    "disconnected": "the client is not connected",
    "control": "this client does not control that actor",
    "target": "this client does not see the target",
}


class Wording:
    """Puts a refusal's message in any language. It needs the world, so a copy or a pickle of the refusal has none."""

    def __init__(self, word: Callable[[Translation | None], str]) -> None:
        self.word = word

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """Why an ability or an effect was refused. A field that does not apply is `None`."""

    reason: UseReason | CommitReason
    """The reason, in one word."""
    text: str
    """The details: the `message` of a `requires` that has one, and otherwise in English."""
    buff: Buff | None = None
    """The buff that was in the way."""
    tag: str | None = None
    """The tag that blocked the ability, or that the owner is immune to."""
    pool: str | None = None
    """The pool that was too low for the cost."""
    missing: float | None = None
    """How much was lacking: of the pool, of range, or of the time that a cooldown still needs."""
    place: Place | None = None
    """Where the deciding rule is written."""
    _wording: Wording | None = field(default=None, repr=False, compare=False)

    def translated(self, texts: Translation) -> str:
        """The `message` of the `requires` that refused, from `Content.translate`. For any other refusal, `text`."""
        # A refusal from an older pickle lacks the field.
        wording: Wording | None = getattr(self, "_wording", None)
        return self.text if wording is None else wording.word(texts)

    def __str__(self) -> str:
        return printable(self.text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tooltip:
    """A title and description for players, with the values of the formulas filled in."""

    title: str
    """The title."""
    text: str
    """The description. A random value is shown as a range, and an unknown value as `?`."""
    values: Mapping[str, Any]
    """The value of each formula in the description: a tuple if it is random, and `None` if it is unknown."""
    problems: tuple[str, ...]
    """For each unknown value, why it could not be computed."""

    def __str__(self) -> str:
        return self.text


class Verdict:
    """The base of results that are false when something was refused."""

    __slots__ = ()

    @property
    def refusal(self: Any) -> Refusal | None:
        """The details of the refusal, or `None`."""
        if self.reason is None:
            return None
        return Refusal(reason=self.reason, text=_UNTOLD[self.reason]) if self._tell is None else self._tell()

    def __bool__(self: Any) -> bool:
        return self.reason is None

    def __str__(self: Any) -> str:
        return "not refused" if self.reason is None else f"refused ({self.reason}): {self.refusal}"


class UseResult(Verdict):
    """The result of `use` or `can_use`. It is true if the ability was, or could be, used."""

    # Hosts make very many and read few, so a result holds just the rule's attempt, and works the rest out when asked.
    __slots__ = ("_attempt", "_bridge")
    _attempt: Attempt | _Told
    _bridge: Bridge

    def __init__(self, *, reason: UseReason | None = None, cast: Cast | None = None) -> None:
        self._attempt = _Told(reason or "", cast, None)

    @property
    def reason(self) -> UseReason | None:
        """Why the ability was, or would be, refused. `None` if it is not refused."""
        return cast("UseReason | None", self._attempt.refusal or None)

    @property
    def cast(self) -> Cast | None:
        """The cast that `use` started. `None` if it was refused, queued or only switched a toggle off."""
        attempt = self._attempt
        if isinstance(attempt, _Told):
            return attempt.cast
        started: Cast | None = self._bridge.wrap(attempt.made) if attempt.made and attempt.made.id else None
        return started

    @property
    def queued(self) -> bool:
        """Whether the use was, or would be, accepted to wait in the ability's `queue`."""
        return not isinstance(self._attempt, _Told) and self._attempt.is_queued

    @property
    def _tell(self) -> Callable[[], Refusal] | None:
        attempt = self._attempt
        return attempt.tell if isinstance(attempt, _Told) else refusal_teller(self._bridge, attempt)

    def __bool__(self) -> bool:
        return not self._attempt.refusal

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UseResult) and (self.reason, self.cast) == (other.reason, other.cast)

    def __hash__(self) -> int:
        return hash((self.reason, self.cast))

    def __repr__(self) -> str:
        return f"UseResult(reason={self.reason!r}, cast={self.cast!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        refusal = self.refusal
        tell = None if refusal is None else partial(_itself, refusal)
        return UseResult, (), (self.reason, tell, self.cast)

    def __setstate__(self, state: tuple[str | None, Callable[[], Refusal] | None, Cast | None]) -> None:
        """The order is that of released pickles."""
        self._attempt = _Told(state[0] or "", state[2], state[1])


class _Told(NamedTuple):
    """What a `UseResult` holds where it has no attempt of the rules."""

    refusal: str
    cast: Cast | None
    tell: Callable[[], Refusal] | None


def _itself(refusal: Refusal) -> Refusal:
    return refusal


def refusal_teller(bridge: Bridge, refused: object) -> Callable[[], Refusal]:
    """A plain function, which a deep copy of the result shares instead of copying the world."""
    return lambda: bridge.explain_refusal(refused)


def use_result(bridge: Bridge, attempt: Attempt | None, is_made: bool = False) -> UseResult:
    """There is no attempt if one of its formulas failed and `on_error` took the error, or if a player was asked."""
    if attempt is None:
        # The checks ask nobody, so they were passed.
        return UseResult() if is_made and bridge.state.question is not None else UseResult(reason="error")
    if not (is_made or attempt.refusal or attempt.is_queued):
        return UseResult()
    if bridge.journal is not None and not attempt.refusal and not attempt.is_queued:
        # Only a handle is moved to the record that an answer makes anew.
        return UseResult(cast=bridge.wrap(attempt.made))
    result = _new(UseResult)
    result._attempt = attempt
    result._bridge = bridge
    return result


@dataclass(frozen=True, slots=True, kw_only=True)
class CommitResult(Verdict):
    """The result of `try_commit`. It is true if the effect was applied."""

    reason: CommitReason | None = None
    """Why the effect was refused, or `None`."""
    buff: Buff | None = None
    """What `commit` would have returned. `None` if the effect was refused or is instant."""
    _tell: Callable[[], Refusal] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cue:
    """A message from a `cue` action to your game, for example to play a sound."""

    name: str
    """The name that the action gave."""
    values: Mapping[str, Any]
    """The values of the action's `with`."""
    source: Actor
    """The action's `from`, which defaults to the caster."""
    target: Actor | Point | None
    """The recipient, or `None` if the action has no `to`. Each recipient gets a separate cue."""
    sender: Sender | None
    """The buff, cast, projectile or area that raised the cue, or `None`."""
    time: float
    """The world's time when the cue was raised."""
