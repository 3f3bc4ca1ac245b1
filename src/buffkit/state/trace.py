"""What is kept in order to explain: why each thing happened, and who changed a hit or an application on its way.

None of it is made unless someone has asked, and no rule reads it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.errors import Place
from buffkit.state.records import BuffState, SenderState

CALL: Final = "call"
STEP: Final = "step"
TIMER: Final = "timer"
EVENT: Final = "event"
HANDLER: Final = "handler"
ACTION: Final = "action"
SUBSCRIBER: Final = "subscriber"
# What raises no event: a hit, application or use that came to nothing, a cue, a write to a pool, a delay, an error.
NOTE: Final = "note"


class SenderAsItWas:
    """A sender as it was at one moment: a merge, a redirection or a reload must not rewrite the past."""

    __slots__ = ("caster", "kind", "owner", "stacks", "title")

    def __init__(self, sender: SenderState) -> None:
        self.kind = sender.definition.kind
        self.title = sender.definition.title
        self.caster = sender.caster
        self.owner = sender.owner
        self.stacks = sender.stacks if isinstance(sender, BuffState) else 1.0


class Why:
    """One thing that happened, because its `parent` did. `name` is its event, action, kind of timer or call."""

    __slots__ = ("id", "kind", "name", "parent", "passed_over", "place", "sender", "text", "was")

    def __init__(
        self, id: int, kind: str, name: str, sender: SenderState | None, place: Place, parent: Why | None
    ) -> None:
        self.id = id
        self.kind = kind
        self.name = name
        self.sender = sender
        self.was = None if sender is None else SenderAsItWas(sender)
        self.place = place
        self.parent = parent
        # Its line in the combat log, or whatever else must be put in words while it is still true.
        self.text = ""
        # The handlers that did not hear what came of this, because they had caused it.
        self.passed_over: list[Why] | None = None


class Trace:
    """Each watcher is shown every `Why` as it happens, with the event, timer's subject or note that it stands for."""

    __slots__ = ("count", "watchers")

    def __init__(self) -> None:
        self.count = 0
        self.watchers: list[Callable[[Why, object], object]] = []

    def add(
        self, kind: str, name: str, sender: SenderState | None, place: Place, parent: Why | None, subject: object
    ) -> Why:
        self.count += 1
        why = Why(self.count, kind, name, sender, place, parent)
        for watcher in self.watchers:
            watcher(why, subject)
        return why


class Change:
    """What one party did to a hit or an application. `fields` are those that it gave new values."""

    __slots__ = (
        "after",
        "before",
        "buff",
        "cancelled",
        "fields",
        "kind",
        "modifier",
        "part",
        "place",
        "stage",
        "tag",
        "was",
    )

    def __init__(
        self, kind: str, stage: str, buff: BuffState | None, place: Place, before: float, after: float
    ) -> None:
        self.kind = kind
        self.stage = stage
        self.buff = buff
        self.was = None if buff is None else SenderAsItWas(buff)
        self.place = place
        self.before = before
        self.after = after
        self.fields: dict[str, object] = {}
        self.cancelled = False
        self.tag = ""
        # The operation and its number, if the action `modify` made it.
        self.modifier: tuple[str, float] | None = None
        # In a hit in parts, the tag of the part that it was made to.
        self.part = ""

    def within(self, part: str, others: float) -> Change:
        """As a change to the whole hit, whose other parts come to `others`."""
        change = Change(self.kind, self.stage, self.buff, self.place, self.before + others, self.after + others)
        change.was = self.was
        change.fields = self.fields
        change.cancelled = self.cancelled
        change.tag = self.tag
        change.modifier = self.modifier
        change.part = part
        return change


class Ledger:
    """The changes so far. `amount` and `fields` are as the last one left them, in the event named `stage`."""

    __slots__ = ("amount", "changes", "fields", "refused", "stage")

    def __init__(self, amount: float) -> None:
        self.amount = amount
        self.changes: list[Change] = []
        self.fields: dict[str, object] = {}
        self.stage = ""
        # The buff that its `requires` turned away.
        self.refused: object = None
