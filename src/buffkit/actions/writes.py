"""The entries of a `set` or an `add`. The commonest targets are told apart at load, and need no search by name."""

from __future__ import annotations

from buffkit.actions.fields import add_values, event_of, write_field, write_pool, write_var
from buffkit.formula.nodes import Formula, Node
from buffkit.formula.values import as_number
from buffkit.state.records import ActorState
from buffkit.state.world import UNSET, Frame


class Write:
    """The field `name` of `subject`. Both that and the formula are evaluated before `store` is called."""

    def __init__(self, subject: Node | None, name: str, formula: Formula) -> None:
        self.subject = subject
        self.name = name
        self.formula = formula

    def store(self, frame: Frame, subject: object, value: object, adding: bool, source: ActorState) -> None:
        write_field(frame, subject, self.name, value, adding, source)


class LocalWrite(Write):
    """While the local is not set, the name means the var that it hides, if there is a `subject`."""

    def __init__(self, slot: int, subject: Node | None, name: str, formula: Formula) -> None:
        super().__init__(subject, name, formula)
        self.slot = slot

    def store(self, frame: Frame, subject: object, value: object, adding: bool, source: ActorState) -> None:
        old = frame.locals[self.slot]
        if self.subject is None or old is not UNSET:
            frame.locals[self.slot] = add_values(old, value) if adding else value
        else:
            write_field(frame, subject, self.name, value, adding, source)


class VarWrite(Write):
    def __init__(self, slot: int, name: str, formula: Formula) -> None:
        super().__init__(None, name, formula)
        self.slot = slot

    def store(self, frame: Frame, subject: object, value: object, adding: bool, source: ActorState) -> None:
        sender = frame.sender
        write_var(frame.state, sender, self.slot, add_values(sender.vars[self.slot], value) if adding else value)


class AmountWrite(Write):
    def store(self, frame: Frame, subject: object, value: object, adding: bool, source: ActorState) -> None:
        event = event_of(frame)
        event.amount = as_number(add_values(event.amount, value) if adding else value)


class PoolWrite(Write):
    def __init__(self, slot: int, subject: Node, name: str, formula: Formula) -> None:
        super().__init__(subject, name, formula)
        self.slot = slot

    def store(self, frame: Frame, subject: object, value: object, adding: bool, source: ActorState) -> None:
        if isinstance(subject, ActorState):
            write_pool(frame.state, subject, subject.pools[self.slot], value, adding, source)
        else:
            write_field(frame, subject, self.name, value, adding, source)
