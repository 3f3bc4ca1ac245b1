"""What a prediction runs in place of handlers: only what an ability plainly does to its own caster's buffs."""

from __future__ import annotations

from buffkit import events
from buffkit.actions.combat_verbs import Apply, Remove
from buffkit.actions.flow_verbs import Branch, Let
from buffkit.actions.verb import Block, places_in
from buffkit.definitions.base import Action, Handler
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.rules import drafts
from buffkit.state.records import CastState, SenderState
from buffkit.state.work import Event
from buffkit.state.world import UNSET, Frame, WorldState

_FORESEEN_EVENTS = (events.ABILITY_STARTED, events.ABILITY_CAST, events.ABILITY_FINISHED, events.ABILITY_INTERRUPTED)


def run_plain_part(state: WorldState, sender: SenderState, handler: Handler, event: Event | None) -> None:
    if not isinstance(sender, CastState) or event is None or event.type not in _FORESEEN_EVENTS:
        return
    frame = Frame(state, sender, sender.owner, event)
    frame.locals = [UNSET] * handler.locals
    if handler.cooldown is None:
        _run(Branch(handler.condition, handler.body, None), frame)


def _run(action: Action | None, frame: Frame) -> None:
    try:
        if isinstance(action, Block):
            for step in action.actions:
                _run(step, frame)
        elif isinstance(action, Branch):
            _require_certain(frame, action.condition)
            _run(action.then if action.condition is None or action.condition.truth(frame) else action.otherwise, frame)
        elif isinstance(action, Let):
            for slot, formula in action.bindings:
                frame.locals[slot] = UNSET
                _require_certain(frame, formula)
                frame.locals[slot] = formula.value(frame)
        elif isinstance(action, (Apply, Remove)):
            more = (
                [action.level, action.duration, *action.given.values()] if isinstance(action, Apply) else [action.take]
            )
            _require_certain(frame, action.to, action.source, action.stacks, *more)
            caster = frame.sender.caster
            if action.source is None and places_in(action.to.value(frame)) == [caster]:
                action.run(frame)
    except HandlerError:
        # What is not plain is left to the server.
        return


def _require_certain(frame: Frame, *formulas: Formula | None) -> None:
    """Raises `HandlerError` if one rests on a roll, or on something that is hidden."""
    rolls = frame.state.set_rolls
    assert rolls is not None
    drawn = rolls.drawn
    for formula in formulas:
        if formula is not None and not formula.fixed:
            drafts.reveal(formula, frame)
    if rolls.drawn != drawn:
        raise HandlerError("it rests on a roll")
