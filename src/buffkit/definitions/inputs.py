"""How an ability answers to input: being held, queued, recast or toggled, and what it keeps busy."""

from __future__ import annotations

from typing import Final

from buffkit.definitions.base import Values, refuse_endless
from buffkit.formula.nodes import Formula

# In `cancels`, it stands for the recovery from any ability, and `recovery.attack` for that from one with the tag.
RECOVERY: Final = "recovery"
RECOVERY_FROM: Final = "recovery."
_FIELDS: Final = ("hold", "concurrent", "recovery", "cancels", "queue", "recast", "toggle")
_CONTRADICTIONS: Final = (
    ("toggle", "hold", "a toggle is switched by a use, and a hold by a release"),
    ("toggle", "recast", "the next use of a toggle only switches it off"),
    ("recovery", "concurrent", "a concurrent ability never keeps its caster busy"),
)


def _inner(values: Values, record: str, field: str) -> Formula | None:
    found: Formula | None = None if values[record] is None else values[record][field]
    return found


class InputRules:
    """An ability that is not `is_used` has none of them."""

    def __init__(self, values: Values) -> None:
        self.holds = values["hold"] is not None
        self.least_hold = _inner(values, "hold", "min")
        self.most_hold = _inner(values, "hold", "max")
        self.is_concurrent: bool = values["concurrent"]
        self.recovery: Formula | None = values["recovery"]
        self.cancels: frozenset[str] = frozenset(values["cancels"])
        self.skipped_recoveries = frozenset(
            tag.removeprefix(RECOVERY_FROM) for tag in self.cancels if tag.startswith(RECOVERY_FROM)
        )
        self.queue: Formula | None = values["queue"]
        self.recasts = _inner(values, "recast", "times")
        self.recast_within = _inner(values, "recast", "within")
        self.recast_gap = _inner(values, "recast", "gap")
        self.channel_range = _inner(values, "channel", "range")
        self.is_used = self.channel_range is not None or any(values[field] for field in _FIELDS)
        refuse_endless(values, "recovery")
        for field, other, reason in _CONTRADICTIONS:
            if values[field] and values[other]:
                values.complain(field, f"'{field}' cannot go with '{other}': {reason}")
        if _exceeds(self.least_hold, self.most_hold):
            values.complain("hold", "'min' is more than 'max', so it could never be released")
        if _exceeds(self.recast_gap, self.recast_within):
            values.complain("recast", "'gap' is more than 'within', so it could never be recast")


def _exceeds(low: Formula | None, high: Formula | None) -> bool:
    return low is not None and high is not None and low.fixed and high.fixed and low.amount > high.amount
