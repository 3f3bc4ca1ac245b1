"""Applying together the modifiers that the handlers of one event have given it."""

from __future__ import annotations

from buffkit.definitions.numbers import OPERATIONS, Terms
from buffkit.errors import HandlerError
from buffkit.formula.values import as_number, defined
from buffkit.state.records import BuffState
from buffkit.state.trace import Change, Ledger
from buffkit.state.work import Event, EventModifier
from buffkit.state.world import WorldState


def apply_modifiers(state: WorldState, event: Event, modifiers: list[EventModifier]) -> None:
    event.modifiers = None
    for name in dict.fromkeys([modifier.field for modifier in modifiers]):
        own = [modifier for modifier in modifiers if modifier.field == name]
        try:
            _apply(event, name, own)
        except HandlerError as error:
            error.locate(own[-1].place)
            state.report(error)


def _apply(event: Event, name: str, modifiers: list[EventModifier]) -> None:
    is_amount = name not in event.fields
    base = event.amount if is_amount else as_number(event.fields[name])
    terms = Terms()
    ledger = event.ledger if event.ledger is not None and event.ledger.stage == event.type.name else None
    # In the order of the formula, so that an explanation reads as the sum is done.
    for operation in OPERATIONS:
        for modifier in modifiers:
            if modifier.operation == operation:
                terms.take(operation, modifier.amount)
                if ledger is not None:
                    _enter(ledger, modifier, terms.applied_to(base), is_amount)
    result = defined(terms.applied_to(base))
    if is_amount:
        event.amount = result
    else:
        event.fields[name] = result


def _enter(ledger: Ledger, modifier: EventModifier, so_far: float, is_amount: bool) -> None:
    buff = modifier.sender if isinstance(modifier.sender, BuffState) else None
    change = Change(
        "modifier", ledger.stage, buff, modifier.place, ledger.amount, so_far if is_amount else ledger.amount
    )
    change.modifier = (modifier.operation, modifier.amount)
    if not is_amount:
        change.fields = {modifier.field: so_far}
    ledger.changes.append(change)
    ledger.amount = change.after
    ledger.fields.update(change.fields)
