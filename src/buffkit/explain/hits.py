"""What came of damage or healing, and each step on the way."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.wording import at, credit_as, exact, known, name_of, table
from buffkit.errors import Place
from buffkit.handles.explanation import signed
from buffkit.handles.senders import Buff
from buffkit.rules.damage import Hit
from buffkit.state.trace import Change

StepKind = Literal["handler", "modifier", "shield", "subscriber", "immunity", "roll", "floor", "round", "health"]
HitReason = Literal["dead", "immune", "cancelled", "waiting"]

_RULES = {"floor": "it cannot be below 0", "round": "rounded, as health is"}
_STOPS = {
    "dead": "the target is dead",
    "immune": "the target is immune",
    "cancelled": "it was cancelled",
    "waiting": "the world is waiting for an answer",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class HitStep:
    """One change to a hit."""

    kind: StepKind
    """What made the change. `floor`, `round` and `health` are built-in rules."""
    event: str | None
    """The event during which the change was made, such as `damage.in`, or `None`."""
    buff: Buff | None
    """The buff that made the change, or `None`."""
    before: float
    """The amount before the change."""
    after: float
    """The amount after the change."""
    fields: Mapping[str, Any]
    """The declared event fields that this step set, such as `crit`."""
    cancelled: bool
    """Whether this step stopped the hit."""
    place: Place | None
    """Where the rule is written, or `None`."""
    text: str
    """The change, in English."""

    def __str__(self) -> str:
        return self.text + at(self.place)


@dataclass(frozen=True, slots=True, kw_only=True)
class HitResult:
    """The result of damage or healing. It is false if the hit was stopped."""

    amount: float
    """The health really lost or gained."""
    raw: float
    """The amount before any handler changed it."""
    absorbed: float
    """The damage that shields and other handlers of `damage.absorb` took off."""
    excess: float
    """The part that went beyond what health could lose or gain: overkill or overhealing."""
    killed: bool
    """Whether the hit killed the target."""
    reason: HitReason | None
    """Why the hit was stopped, or `None`."""
    _family: str = field(repr=False, compare=False)
    # A function, so that steps are put in words only if they are read, and a deep copy does not copy the world.
    _steps: Callable[[], tuple[HitStep, ...]] = field(repr=False, compare=False)

    @property
    def steps(self) -> tuple[HitStep, ...]:
        """The changes that led from `raw` to `amount`, in order."""
        return self._steps()

    def __bool__(self) -> bool:
        return self.reason is None

    @property
    def text(self) -> str:
        """The explanation for players: the same as `str()`, but without files and lines."""
        return self._table(lambda step: step.text)

    def __str__(self) -> str:
        return self._table(str)

    def _table(self, words: Callable[[HitStep], str]) -> str:
        what = "damage" if self._family == "damage" else "healing"
        heading = f"no {what}: {_STOPS[self.reason]}" if self.reason else f"{exact(self.amount)} {what}"
        rows = [("-" if step.cancelled else exact(step.after), words(step)) for step in self.steps]
        return table(heading + (", which kills" if self.killed else ""), [(exact(self.raw), "raw"), *rows])


def result_of(bridge: Bridge, family: str, hit: Hit, killed: bool) -> HitResult:
    assert hit.ledger is not None
    changes = hit.ledger.changes
    return HitResult(
        amount=0.0 if hit.stopped else hit.amount,
        raw=hit.raw,
        absorbed=hit.absorbed,
        excess=hit.excess,
        killed=killed,
        reason=cast(HitReason, hit.stopped) if hit.stopped else None,
        _family=family,
        _steps=lambda: tuple(_step(bridge, family, change) for change in changes),
    )


def party(change: Change) -> str:
    was = change.was
    return "a subscriber" if was is None else credit_as(was.title, was.stacks, was.caster, was.owner)


def _words(family: str, change: Change) -> str:
    moved = exact(abs(change.after - change.before))
    if change.kind in _RULES:
        return _RULES[change.kind]
    if change.kind == "roll":
        return f"{party(change)} rolls {change.tag}" if change.was is not None else change.tag
    if change.kind == "health":
        return f"{moved} more than there was {'health to lose' if family == 'damage' else 'room for'}"
    if change.kind == "immunity":
        return f"{party(change)} gives immunity to {change.tag}"
    if change.kind == "shield":
        return f"{party(change)} absorbs {moved}"
    if change.modifier is not None:
        result = "".join(f", which makes {name} {name_of(value)}" for name, value in change.fields.items())
        return f"{party(change)} gives {signed(*change.modifier)}{result}, in {change.stage}"
    changes = [f"sets {name} to {name_of(value)}" for name, value in change.fields.items()]
    if change.cancelled:
        changes.append("cancels it")
    elif change.after != change.before:
        changes.append(f"{'adds' if change.after > change.before else 'takes off'} {moved}")
    return f"{party(change)} {' and '.join(changes)}, in {change.stage}"


def _step(bridge: Bridge, family: str, change: Change) -> HitStep:
    return HitStep(
        kind=cast(StepKind, change.kind),
        event=change.stage or None,
        buff=bridge.wrap(change.buff),
        before=change.before,
        after=change.after,
        fields={name: bridge.wrap(value) for name, value in change.fields.items()},
        cancelled=change.cancelled,
        place=known(change.place),
        text=(f"{change.part}: " if change.part else "") + _words(family, change),
    )
