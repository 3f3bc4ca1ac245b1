"""Writing the trace and the ledgers. Callers on a hot path test `state.trace`, or their ledger, first."""

from __future__ import annotations

from buffkit.definitions.base import NOWHERE, Handler
from buffkit.errors import Place
from buffkit.state.records import BuffState, SenderState
from buffkit.state.trace import EVENT, HANDLER, NOTE, SUBSCRIBER, Change, Ledger, Why
from buffkit.state.work import Event
from buffkit.state.world import WorldState


def begin(
    state: WorldState, kind: str, name: str, sender: SenderState | None, place: Place, parent: Why | None
) -> None:
    """Make something the cause of what follows. The caller puts `state.why` back afterwards."""
    if state.trace is not None:
        state.why = state.trace.add(kind, name, sender, place, parent, None)


def cause_of(state: WorldState, event: Event | None) -> Why | None:
    return state.why if event is None or event.why is None else event.why


def note(state: WorldState, name: str, subject: object) -> None:
    if state.trace is not None:
        state.trace.add(NOTE, name, None, NOWHERE, state.why, subject)


def pass_over(state: WorldState, sender: SenderState, handler: Handler, event: Event | None) -> None:
    """A handler does not hear an event, because it caused it. That is noted on the nearest cause that a log shows."""
    why = None if state.trace is None else cause_of(state, event)
    while why is not None and why.kind == EVENT and not why.text:
        why = why.parent
    if why is not None:
        passed = Why(0, HANDLER, handler.key if event is None else event.type.name, sender, handler.place, None)
        why.passed_over = [*(why.passed_over or []), passed]


def open_stage(ledger: Ledger, event: Event) -> None:
    event.ledger = ledger
    ledger.stage = event.type.name
    ledger.fields = dict(event.fields)


def enter_change(ledger: Ledger, event: Event, buff: BuffState | None, handler: Handler | None) -> None:
    """A buff's handler, or with neither a subscriber, has just heard the event."""
    if ledger.stage != event.type.name:
        return
    fields = {name: value for name, value in event.fields.items() if value != ledger.fields.get(name)}
    if not (fields or event.cancelled or event.amount != ledger.amount):
        return
    kind = SUBSCRIBER if handler is None else HANDLER if handler.is_cause else "shield"
    place = NOWHERE if handler is None else handler.place
    change = Change(kind, ledger.stage, buff, place, ledger.amount, event.amount)
    change.fields = fields
    change.cancelled = event.cancelled
    ledger.changes.append(change)
    ledger.amount = event.amount
    ledger.fields.update(fields)


def enter_rule(ledger: Ledger, kind: str, amount: float) -> None:
    """A rule, such as rounding, has made the amount this."""
    if amount != ledger.amount:
        ledger.changes.append(Change(kind, "", None, NOWHERE, ledger.amount, amount))
        ledger.amount = amount


def enter_immunity(ledger: Ledger, buff: BuffState, tags: frozenset[str]) -> None:
    change = Change("immunity", "", buff, buff.effect.place, ledger.amount, ledger.amount)
    change.tag = min(buff.effect.immune & tags)
    change.cancelled = True
    ledger.changes.append(change)
