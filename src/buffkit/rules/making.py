"""What the four senders do alike as they are made: their vars, their age, their script, their link and their limit."""

from __future__ import annotations

from typing import Final

from buffkit.errors import HandlerError, unknown
from buffkit.formula.nodes import Formula
from buffkit.formula.values import round_down
from buffkit.state.records import Sender, age
from buffkit.state.world import Frame, WorldState, frame_of

_HIGHEST_LEVEL: Final = 1e15


def as_level(number: float) -> int:
    return int(min(max(1.0, round_down(number)), _HIGHEST_LEVEL))


def evaluate_vars(state: WorldState, sender: Sender, given: dict[str, object]) -> None:
    definition = sender.definition
    for name in given:
        if name not in definition.var_slots:
            raise HandlerError(f"{sender}: {unknown('var', name, definition.var_names)}")
    if not definition.vars:
        return
    values: list[object] = [None] * len(definition.vars)
    sender.vars = values
    frame = frame_of(state, sender)
    for slot, formula in enumerate(definition.vars):
        name = definition.var_names[slot]
        values[slot] = given[name] if name in given else formula.value(frame)


def admit(state: WorldState, sender: Sender, parent: Sender | None) -> None:
    """Give a sender its age and its place among its parent's links. An instant one never counts as living."""
    sender.id = state.next_serial()
    sender.origin = state.time
    sender.ended = sender.definition.instant
    if parent is not None and not sender.ended:
        sender.parent = parent
        if parent.links is None:
            parent.links = {}
        parent.links[sender.id] = sender


def attach_script(state: WorldState, sender: Sender) -> None:
    if sender.definition.script is not None:
        try:
            state.host.attach_script(sender)
        except HandlerError as error:
            error.locate(sender.definition.place)
            state.report(error)


def surplus(limit: Formula | None, newcomer: Sender, frame: Frame) -> list[Sender]:
    """The oldest of its caster's senders of the same definition, which must go to make room for a new one."""
    if limit is None:
        return []
    others = newcomer.caster.limited.get(newcomer.definition, [])
    return others[: max(0, len(others) + 1 - as_level(limit.number(frame)))]


def count_toward_limit(sender: Sender) -> None:
    others = sender.caster.limited.setdefault(sender.definition, [])
    others.append(sender)
    if len(others) > 1 and others[-2].id > sender.id:
        others.sort(key=age)


def release_from_limit(sender: Sender) -> None:
    sender.caster.limited[sender.definition].remove(sender)
