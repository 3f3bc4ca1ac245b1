"""`Explanation`: why a stat or a pool has its value, and how that is put in words. `explain.numbers` works it out."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from buffkit.bridge.wording import at, exact, table
from buffkit.definitions.numbers import ROUNDINGS, rounded
from buffkit.errors import Place
from buffkit.handles.unpickling import restore_fields

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor
    from buffkit.handles.senders import Buff

_ROUNDED = {"down": "rounded down", "up": "rounded up", "nearest": "rounded to the nearest"}

IgnoredReason = Literal["dormant", "weaker", "overridden", "suppressed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Modifier:
    """One buff's change to a stat or an ability, as part of an `Explanation`."""

    buff: Buff
    """The buff that has the modifier."""
    caster: Actor
    """The buff's caster."""
    operation: str
    """How the modifier changes the stat."""
    amount: float
    """The current value of the modifier's formula; `nan` if it cannot be computed."""
    reason: IgnoredReason | None
    """Why the modifier did not count, or `None` if it did."""
    by: Buff | None
    """The buff that won, if the reason is `weaker`, `overridden` or `suppressed`."""
    place: Place | None
    """Where the rule is written, or `None`."""
    text: str
    """Where the modifier comes from, and why it did not count, in English."""

    def __str__(self) -> str:
        return f"{signed(self.operation, self.amount)} {self.text}{at(self.place)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """Why a stat, a pool or a number of an ability has its value. `Actor.explain` returns it.

    `base` and the `modifiers` give `modified`, which is rounded and held between `min` and `max` to give `value`.
    """

    name: str
    """The name of the stat or pool, or an ability's name and field, as in `fireball.cost.mana`."""
    actor: Actor
    """The actor that has it."""
    value: float
    """The final value."""
    base: float
    """The value before modifiers. For a pool, this is its whole value."""
    bonus: float
    """The part of `base` that `add` actions gave."""
    modifiers: tuple[Modifier, ...]
    """The modifiers that counted."""
    ignored: tuple[Modifier, ...]
    """The modifiers that did not count."""
    modified: float
    """The value after modifiers, and before rounding and bounds."""
    rounding: str | None
    """The `round` of the stat or pool, or `None`."""
    min: float
    """The current lower bound."""
    max: float
    """The current upper bound."""
    formulas: Mapping[str, str]
    """The text of `base`, `min`, `max` and `regen`, for those that are formulas."""
    inputs: Mapping[str, float]
    """The values of the actor's stats and pools that those formulas read."""
    complete: bool = True
    """False if the parts do not give the value, because a formula failed or something is hidden from a replica."""
    regen: float = 0.0
    """What a pool gains in a second."""

    def __setstate__(self, state: list[object]) -> None:
        restore_fields(self, state)

    @property
    def text(self) -> str:
        """The explanation for players: the same as `str()`, but without files and lines."""
        return self._table(lambda place: "")

    def __str__(self) -> str:
        return self._table(lambda place: "" if place is None else f"  [{place}]")

    def _table(self, source: Callable[[Place | None], str]) -> str:
        is_pool = self.name in self.actor._bridge.state.library.pools
        rows = [] if is_pool else [(exact(self.base - self.bonus), "base" + self._source("base"))]
        if self.bonus:
            rows.append((signed("add", self.bonus), "added to the base"))
        rows += [(signed(part.operation, part.amount), part.text + source(part.place)) for part in self.modifiers]
        whole = rounded(ROUNDINGS.index(self.rounding), self.modified)
        if self.rounding is not None and abs(whole - self.modified) > 0:
            rows.append((f"= {exact(whole)}", f"{exact(self.modified)}, {_ROUNDED[self.rounding]}"))
        if whole < self.min or (is_pool and self.min):
            rows.append((f">= {exact(self.min)}", "its min" + self._source("min")))
        if max(whole, self.min) > self.max or (is_pool and self.max < math.inf):
            rows.append((f"<= {exact(self.max)}", "its max" + self._source("max")))
        if self.regen:
            rows.append((f"{signed('add', self.regen)}/s", "its regen" + self._source("regen")))
        if not self.complete:
            rows.append(("?", "and something that failed, or that this client cannot see"))
        rows += [(f"({signed(part.operation, part.amount)})", part.text + source(part.place)) for part in self.ignored]
        return table(f"{self.actor.title}'s {self.name} is {exact(self.value)}", rows)

    def _source(self, part: str) -> str:
        text = self.formulas.get(part)
        if text is None:
            return ""
        read = [f"{name} is {exact(value)}" for name, value in self.inputs.items() if mentions(text, name)]
        return f": {text}" + (f", where {' and '.join(read)}" if read and text not in self.inputs else "")


def signed(operation: str, amount: float) -> str:
    if math.isnan(amount):
        return "?"
    if operation in ("multiply", "override"):
        return f"x{exact(amount)}" if operation == "multiply" else f"= {exact(amount)}"
    sign = "-" if amount < 0 else "+"
    return f"{sign}{exact(abs(amount) * 100)}%" if operation == "increase" else sign + exact(abs(amount))


def mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.'\"])(?:owner\.)?{re.escape(name)}(?![\w(])", text) is not None
