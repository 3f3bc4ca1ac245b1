"""The typed arguments of events, one class for each shape. They are views: a write changes the event itself."""

from __future__ import annotations

from typing import Any

from buffkit.actions.fields import read_event, write_event
from buffkit.bridge import calls, validation
from buffkit.bridge.bridge import EventView
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.bridge.validation import TagLike
from buffkit.errors import HandlerError, UnknownNameError, UsageError, unknown
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Buff, Sender, as_point
from buffkit.tags import written


class EventArgs(EventView):
    """What every event has. Fields that content declares are read and written as `args["crit"]`."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The event as content spells it, such as `effect.period`."""
        return self._event.type.name

    @property
    def tag(self) -> GameplayTag:
        return GameplayTag(self._event.type.tag)

    @property
    def source(self) -> Actor:
        return self._bridge.actor(self._event.source)

    @property
    def target(self) -> Any:
        """An actor; for an ability or projectile it may be a point, and for an area `None`."""
        return as_point(self._bridge.wrap(self._event.target))

    @property
    def sender(self) -> Sender | None:
        sender: Sender | None = self._bridge.wrap(self._event.sender)
        return sender

    @property
    def tags(self) -> tuple[str, ...]:
        """In lower case, sorted."""
        return tuple(written(self._event.tags))

    def has(self, tag: TagLike) -> bool:
        return validation.tag(tag) in self._event.tags

    def _known(self, field: str) -> str:
        fields = self._bridge.state.library.events.fields(self._event.type)
        if field not in fields:
            raise UnknownNameError(unknown(f"field of {self.name}", str(field), fields))
        return field

    def __getitem__(self, field: str) -> Any:
        return self._bridge.wrap(read_event(self._event, self._known(field)))

    def __setitem__(self, field: str, value: Any) -> None:
        held = self._bridge.unwrap(value, self._known(field))
        try:
            write_event(self._bridge.state, self._event, field, held)
        except HandlerError as error:
            raise UsageError(error.message) from None
        self._note(calls.SET_EVENT_FIELD, field, held)

    def _note(self, call: calls.HostCall, *arguments: object) -> None:
        # Between the host's calls the event is over, and writing to it changes nothing.
        if self._bridge.depth:
            self._bridge.noting(call, None, *arguments)

    def __repr__(self) -> str:
        fields = self._bridge.state.library.events.fields(self._event.type)
        return f"<{type(self).__name__} {self.name} {', '.join(f'{field}={self[field]!r}' for field in fields)}>"


class Ended(EventArgs):
    """A sender was destroyed, a cast interrupted or an effect refused."""

    __slots__ = ()

    @property
    def reason(self) -> str:
        return str(self["reason"])


class Ticked(EventArgs):
    __slots__ = ()

    @property
    def fraction(self) -> float:
        """Below 1 in a partial tick."""
        return float(self["fraction"])


class StackCountChanged(EventArgs):
    __slots__ = ()

    @property
    def old(self) -> int:
        return int(self["old"])

    @property
    def new(self) -> int:
        return int(self["new"])


class StackOverflow(EventArgs):
    __slots__ = ()

    @property
    def excess(self) -> int:
        return int(min(self["excess"], 1e300))


class Merged(EventArgs):
    __slots__ = ()

    @property
    def incoming(self) -> Buff:
        """The newcomer, with its caster, level, stacks, duration and vars. It never joins its owner."""
        return Buff(self._bridge, self._event.fields["incoming"])


class Pending(EventArgs):
    """Something that is about to happen, and can still be changed or cancelled."""

    __slots__ = ()

    def cancel(self) -> None:
        self._event.cancelled = True
        self._note(calls.CANCEL_EVENT)


class PendingHit(Pending):
    """A stage of damage or healing."""

    __slots__ = ()

    @property
    def amount(self) -> float:
        return self._event.amount

    @amount.setter
    def amount(self, amount: float) -> None:
        self["amount"] = amount

    @property
    def raw(self) -> float:
        return self._event.raw


class HitLanded(EventArgs):
    """Damage or healing that was dealt or taken."""

    __slots__ = ()

    @property
    def amount(self) -> float:
        """The health really lost or gained."""
        return self._event.amount

    @property
    def excess(self) -> float:
        return self._event.excess

    @property
    def raw(self) -> float:
        return self._event.raw

    @property
    def absorbed(self) -> float:
        return self._event.absorbed


class PendingBuff(Pending):
    __slots__ = ()

    @property
    def duration(self) -> float:
        return float(self["duration"])

    @duration.setter
    def duration(self, duration: float) -> None:
        self["duration"] = duration

    @property
    def stacks(self) -> float:
        """Rounded down only when every listener has had its say."""
        return float(self["stacks"])

    @stacks.setter
    def stacks(self, stacks: float) -> None:
        self["stacks"] = stacks


class BuffGained(EventArgs):
    __slots__ = ()

    @property
    def buff(self) -> Buff:
        return Buff(self._bridge, self._event.fields["buff"])


class BuffLost(Ended):
    __slots__ = ()

    @property
    def buff(self) -> Buff:
        return Buff(self._bridge, self._event.fields["buff"])


class PendingCast(Pending):
    __slots__ = ()

    @property
    def target(self) -> Any:
        return super().target

    @target.setter
    def target(self, target: Any) -> None:
        self["target"] = target
