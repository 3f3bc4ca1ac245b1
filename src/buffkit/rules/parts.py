"""One hit of several types of damage: each part meets the defences by itself, and what is left lands together."""

from __future__ import annotations

from buffkit.portable_math import total
from buffkit.rules import damage
from buffkit.rules.damage import Hit
from buffkit.state.trace import Ledger
from buffkit.state.world import WorldState
from buffkit.tags import expand


class Part(Hit):
    __slots__ = ("tag",)

    def __init__(self, whole: Hit, tag: str, amount: float) -> None:
        super().__init__(whole.source, whole.victim, amount, whole.sender, whole.tags | expand([tag]), whole.fields)
        self.tag = tag


def damage_in_parts(state: WorldState, hit: Hit, skip: int, amounts: dict[str, float]) -> None:
    """`hit` has the tags and fields that all the parts share. It becomes their sum."""
    passed: list[Part] = []
    stopped: list[Part] = []
    for tag, amount in amounts.items():
        part = Part(hit, tag, amount)
        if state.trace is not None or hit.ledger is not None:
            part.ledger = Ledger(amount)
        (passed if damage.pass_defences(state, part, skip) else stopped).append(part)
        if hit.victim.dead:
            break
    if hit.victim.dead or not passed:
        _add_up(hit, stopped)
        hit.stopped = stopped[-1].stopped
        return
    given = {**state.library.events.defaults("damage"), **hit.fields}
    written = {name: value for part in passed for name, value in part.fields.items() if value != given.get(name)}
    hit.fields = {**given, **written}
    _add_up(hit, passed)
    damage.land_whole(state, hit, skip)


def _add_up(hit: Hit, parts: list[Part]) -> None:
    hit.raw = total([part.raw for part in parts])
    hit.amount = total([part.amount for part in parts])
    hit.absorbed = total([part.absorbed for part in parts])
    for part in parts:
        hit.tags |= part.tags
    if parts[0].ledger is not None:
        hit.ledger = _joined_ledger(parts, hit.amount)


def _joined_ledger(parts: list[Part], amount: float) -> Ledger:
    """The changes to each part, as changes to the sum."""
    ledger = Ledger(amount)
    for index, part in enumerate(parts):
        assert part.ledger is not None
        others = total([*[each.amount for each in parts[:index]], *[each.raw for each in parts[index + 1 :]]])
        for change in part.ledger.changes:
            ledger.changes.append(change.within(part.tag, others))
    return ledger
