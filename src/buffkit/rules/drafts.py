"""Senders as they would be if they were made now, for tooltips. A draft never joins the world."""

from __future__ import annotations

from typing import Final

from buffkit.clock import INF, SECOND, to_units
from buffkit.definitions.senders import AbilityDef, SenderDef
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import round_down
from buffkit.rules import paths, space
from buffkit.rules.charges import level_of
from buffkit.state.records import ActorState, AreaState, BuffState, CastState, ProjectileState
from buffkit.state.sender_kinds import blank_sender, unknown_kind
from buffkit.state.set_rolls import SetRolls
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import Frame, WorldState, frame_of


class Unknown:
    """What a draft holds where a formula failed, so that only what reads it fails in turn."""

    def __str__(self) -> str:
        return "a value that is not known"


UNKNOWN: Final = Unknown()


def reveal(formula: Formula, frame: Frame) -> object:
    if formula.reads and frame.state.host.hides(formula, frame):
        raise HandlerError("it reads something that is not sent to this client", formula.place)
    return formula.value(frame)


def draft(
    state: WorldState,
    definition: SenderDef,
    caster: ActorState,
    level: int,
    target: ActorState,
    stacks: float,
    given: dict[str, object] = NO_FIELDS,
) -> Frame:
    """`target` is a buff's owner, and where an area lies."""
    sender = blank_sender(definition, caster)
    sender.level = level
    if isinstance(sender, BuffState):
        sender.owner, sender.stacks = target, stacks
    elif isinstance(sender, CastState):
        sender.target = target
    elif isinstance(sender, ProjectileState):
        sender.aim = target
        sender.x, sender.y = space.locate(state, caster)
    elif isinstance(sender, AreaState):
        sender.x, sender.y = space.locate(state, target)
    else:
        raise unknown_kind(sender)
    sender.origin = state.time
    sender.vars = [UNKNOWN] * len(definition.vars)
    frame = frame_of(state, sender)
    for slot, formula in enumerate(definition.vars):
        name = definition.var_names[slot]
        sender.vars[slot] = given[name] if name in given else _or_unknown(formula, frame)
    if isinstance(sender, BuffState):
        merge = sender.effect.merge
        most = None if merge is None else _or_unknown(merge.max_stacks, frame)
        if isinstance(most, float):
            sender.stacks = min(stacks, max(1.0, round_down(most)))
        sender.duration = _seconds(sender.effect.duration, frame)
        sender.expires = _units(sender.duration)
        sender.period = _units(_seconds(definition.period, frame))
    return frame


def field_value(path: str, formula: Formula, frame: Frame) -> object:
    """A living sender keeps some fields as they were when it was made, or when it last ticked or merged."""
    sender = frame.sender
    kept: dict[str, float] = {}
    if isinstance(sender, AreaState):
        shape = paths.shape_of(frame.state, sender, 0.0)
        kept = {"radius": shape.radius, "arc": shape.arc, "length": shape.length, "width": shape.width}
    elif isinstance(sender, ProjectileState) and not sender.ended:
        kept = {"speed": paths.speed_of(frame.state, sender), "radius": sender.radius}
    elif isinstance(sender, BuffState):
        kept = {"merge.max_stacks": sender.max_stacks, "period": sender.period / SECOND}
    value = kept.get(path, INF)
    return value if sender.id and value < INF else reveal(formula, frame)


def cooldown(state: WorldState, actor: ActorState, ability: AbilityDef) -> float:
    """With each roll at its middle; 0 if it cannot be worked out."""
    if ability.cooldown is None or ability.cooldown.fixed:
        return 0.0 if ability.cooldown is None else ability.cooldown.amount
    outer = state.set_rolls
    state.set_rolls = SetRolls((0.5,))
    try:
        level = max(1, level_of(state, actor, ability))
        seconds = _or_unknown(ability.cooldown, draft(state, ability, actor, level, actor, 1.0))
    finally:
        state.set_rolls = outer
    return seconds if isinstance(seconds, float) else 0.0


def _or_unknown(formula: Formula, frame: Frame) -> object:
    try:
        return reveal(formula, frame)
    except HandlerError:
        return UNKNOWN


def _seconds(formula: Formula | None, frame: Frame) -> float:
    """Not a number if it is unknown, which any formula that reads it then fails on."""
    seconds = INF if formula is None else _or_unknown(formula, frame)
    return seconds if isinstance(seconds, float) else INF - INF


def _units(seconds: float) -> float:
    return max(1.0, to_units(seconds)) if seconds == seconds else seconds
