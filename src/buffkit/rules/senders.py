"""What the four senders do alike as they are made: their vars, their age, their script, their link and their limit."""

from __future__ import annotations

from typing import Final

from buffkit.errors import HandlerError, unknown
from buffkit.formula.values import round_down
from buffkit.state import population
from buffkit.state.live import note, touch
from buffkit.state.records import ActorState, SenderState, age
from buffkit.state.ties import running_casts
from buffkit.state.world import Frame, WorldState

_HIGHEST_LEVEL: Final = 1e15


def at_least_one(number: float) -> int:
    """A level or a limit."""
    return int(min(max(1.0, round_down(number)), _HIGHEST_LEVEL))


def evaluate_vars(state: WorldState, sender: SenderState, given: dict[str, object]) -> None:
    definition = sender.definition
    if given:
        _check_names(sender, given)
    if not definition.vars:
        return
    values: list[object] = [None] * len(definition.vars)
    sender.vars = values
    frame = Frame(state, sender, sender.owner)
    for slot, formula in enumerate(definition.vars):
        is_given = given and definition.var_names[slot] in given
        values[slot] = given[definition.var_names[slot]] if is_given else formula.value(frame)


def _check_names(sender: SenderState, given: dict[str, object]) -> None:
    for name in given:
        if name not in sender.definition.var_slots:
            raise HandlerError(f"{sender}: {unknown('var', name, sender.definition.var_names)}")


def admit(state: WorldState, sender: SenderState, parent: SenderState | None) -> None:
    """Give a sender its age, and its place under its limit and its parent. An instant one never counts as living."""
    definition = sender.definition
    sender.id = state.serial = state.serial + 1
    sender.origin = state.time
    sender.ended = definition.instant
    if not definition.instant and (definition.is_counted or definition.limit is not None or parent is not None):
        index(state, sender, parent)


def index(state: WorldState, sender: SenderState, parent: SenderState | None) -> None:
    if sender.definition.is_counted:
        population.join(state, sender.definition.original)
    if sender.definition.limit is not None:
        _count_toward_limit(sender)
    if parent is not None:
        sender.parent = parent
        if parent.links is None:
            parent.links = {}
        parent.links[sender.id] = sender


def living_senders(state: WorldState) -> list[SenderState]:
    """Oldest first."""
    found: list[SenderState] = [*running_casts(state), *state.projectiles.values(), *state.areas.values()]
    found.extend(state.environment.buffs)
    for actor in state.actors.values():
        found.extend(actor.buffs)
    found.sort(key=age)
    return found


def attach_script(state: WorldState, sender: SenderState) -> None:
    if sender.definition.script is not None:
        try:
            state.host.attach_script(sender)
        except HandlerError as error:
            error.locate(sender.definition.place)
            state.report(error)


def change_caster(sender: SenderState, caster: ActorState) -> None:
    """It counts toward its new caster's limit, which is not judged."""
    limited = sender.definition.limit is not None and caster is not sender.caster
    if limited:
        release_from_limit(sender)
    sender.caster = caster
    if limited:
        _count_toward_limit(sender)


def set_level(state: WorldState, sender: SenderState, level: float) -> None:
    sender.level = at_least_one(level)
    note(state, sender)
    touch(state, sender.owner)


def _count_toward_limit(sender: SenderState) -> None:
    if not sender.caster.limited:
        sender.caster.limited = {}
    others = sender.caster.limited.setdefault(sender.definition.original, [])
    others.append(sender)
    if len(others) > 1 and others[-2].id > sender.id:
        others.sort(key=age)


def release_from_limit(sender: SenderState) -> None:
    sender.caster.limited[sender.definition.original].remove(sender)
