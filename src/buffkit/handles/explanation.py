"""`Explanation`: why a stat or a pool has its value, and how that is put in words. `explain.numbers` works it out."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from buffkit.bridge.wording import at, exact, table
from buffkit.definitions.numbers import ROUNDINGS, rounded
from buffkit.errors import Place

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor
    from buffkit.handles.senders import Buff

_ROUNDED = {"down": "rounded down", "up": "rounded up", "nearest": "rounded to the nearest"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Modifier:
    """One `operation` of one buff: `add`, `increase`, `multiply`, `add_last` or `override`.

    If it did not count, `reason` is `dormant`, or `weaker` or `overridden` with the buff that it lost to as `by`.
    """

    buff: Buff
    caster: Actor
    operation: str
    amount: float
    reason: str | None
    by: Buff | None
    place: Place | None
    text: str

    def __str__(self) -> str:
        return f"{_signed(self.operation, self.amount)} {self.text}{at(self.place)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """`base` with the `modifiers` gives `modified`, which is rounded, raised to `min` and cut to `max` for `value`.

    `bonus` is the part of `base` that `add` actions gave. `formulas` has the text of whichever of `base`, `min` and
    `max` is a formula, and `inputs` the actor's numbers that those read. A pool is all `base`.
    """

    name: str
    actor: Actor
    value: float
    base: float
    bonus: float
    modifiers: tuple[Modifier, ...]
    ignored: tuple[Modifier, ...]
    modified: float
    rounding: str | None
    min: float
    max: float
    formulas: Mapping[str, str]
    inputs: Mapping[str, float]
    # False if the parts do not give the value, as one has failed, or is hidden from a replica.
    complete: bool = True

    @property
    def text(self) -> str:
        """For players: as `str()`, without the files and lines."""
        return self._table(lambda place: "")

    def __str__(self) -> str:
        return self._table(lambda place: "" if place is None else f"  [{place}]")

    def _table(self, source: Callable[[Place | None], str]) -> str:
        is_pool = self.name in self.actor._bridge.state.library.pools
        rows = [] if is_pool else [(exact(self.base - self.bonus), "base" + self._source("base"))]
        if self.bonus:
            rows.append((_signed("add", self.bonus), "added to the base"))
        rows += [(_signed(part.operation, part.amount), part.text + source(part.place)) for part in self.modifiers]
        whole = rounded(ROUNDINGS.index(self.rounding), self.modified)
        if self.rounding is not None and abs(whole - self.modified) > 0:
            rows.append((f"= {exact(whole)}", f"{exact(self.modified)}, {_ROUNDED[self.rounding]}"))
        if whole < self.min or (is_pool and self.min):
            rows.append((f">= {exact(self.min)}", "its min" + self._source("min")))
        if max(whole, self.min) > self.max or (is_pool and self.max < math.inf):
            rows.append((f"<= {exact(self.max)}", "its max" + self._source("max")))
        if not self.complete:
            rows.append(("?", "and something that failed, or that this client cannot see"))
        rows += [(f"({_signed(part.operation, part.amount)})", part.text + source(part.place)) for part in self.ignored]
        return table(f"{self.actor.title}'s {self.name} is {exact(self.value)}", rows)

    def _source(self, part: str) -> str:
        text = self.formulas.get(part)
        if text is None:
            return ""
        read = [f"{name} is {exact(value)}" for name, value in self.inputs.items() if mentions(text, name)]
        return f": {text}" + (f", where {' and '.join(read)}" if read and text not in self.inputs else "")


def _signed(operation: str, amount: float) -> str:
    if math.isnan(amount):
        return "?"
    if operation in ("multiply", "override"):
        return f"x{exact(amount)}" if operation == "multiply" else f"= {exact(amount)}"
    sign = "-" if amount < 0 else "+"
    return f"{sign}{exact(abs(amount) * 100)}%" if operation == "increase" else sign + exact(abs(amount))


def mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.'\"])(?:owner\.)?{re.escape(name)}(?![\w(])", text) is not None
