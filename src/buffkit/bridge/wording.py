"""How numbers, buffs and places are put in words, in logs, explanations and tooltips alike."""

from __future__ import annotations

import math
from collections.abc import Iterable

from buffkit.definitions.base import ClockDef
from buffkit.errors import Place, printable
from buffkit.formula.nodes import Formula
from buffkit.state.records import ActorState, BuffState, SenderState


def figure(value: object, decimals: int = 2) -> str:
    """So many decimals at most, or two digits of a number that would otherwise read as 0."""
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return "?"
    if 1e-9 < abs(value) < 1 / 10**decimals:
        return f"{value:.2g}"
    return f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


def exact(value: float) -> str:
    """For a number that an explanation hangs on, as where 10.999 is rounded down."""
    return figure(value, 4)


def span(length: float, clock: ClockDef | None) -> str:
    """A length of time: in seconds, in turns or rounds, or in counts of some other event."""
    if clock is None:
        return f"{figure(length)} s"
    return counted(length, clock.events[0].name)


def counted(count: float, event: str) -> str:
    family = event.partition(".")[0]
    if family not in ("turn", "round"):
        return f"{figure(count)} x {event}"
    return f"{figure(count)} {family}{'' if count == 1 else 's'}"


def name_of(thing: object) -> str:
    if isinstance(thing, ActorState):
        return thing.title() if thing.id else "the environment"
    if isinstance(thing, SenderState):
        return thing.definition.title
    return f"({', '.join(map(name_of, thing))})" if isinstance(thing, (list, tuple)) else figure(thing)


def credit(buff: BuffState) -> str:
    return credit_as(buff.effect.title, buff.stacks, buff.caster, buff.owner)


def credit_as(title: str, stacks: float, caster: ActorState, owner: ActorState) -> str:
    """A buff, with its stacks and, if another actor cast it, its caster."""
    times = f" x{figure(stacks)}" if stacks > 1 else ""
    return title + times + (f" from {caster.title()}" if caster.id and caster is not owner else "")


def spelt(formula: Formula) -> str:
    return figure(formula.amount if formula.written is None else formula.written)


def known(place: Place) -> Place | None:
    return place if place.file or place.path else None


def at(place: Place | None) -> str:
    """To end a line with. Content from a dict has no lines, so its path serves."""
    if place is None or known(place) is None:
        return ""
    return f"  [{place.position if place.position != place.file else place.path or place.file}]"


def lines(texts: Iterable[str]) -> str:
    return "\n".join(map(printable, texts))


def table(heading: str, rows: list[tuple[str, str]]) -> str:
    width = max((len(amount) for amount, _ in rows), default=0)
    return lines([heading, *(f"  {amount:>{width}}  {text}" for amount, text in rows)])
