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
from buffkit.handles.senders import Buff, Projectile, Sender, as_point
from buffkit.tags import written


class EventArgs(EventView):
    """The arguments that every event has. A handler of your own gets them as `args`."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The event as content spells it, such as `effect.period`."""
        return self._event.type.name

    @property
    def tag(self) -> GameplayTag:
        """The event as a gameplay tag, such as `Event.Effect.OnPeriod`."""
        return GameplayTag(self._event.type.tag)

    @property
    def source(self) -> Actor:
        """The actor that the event comes from, or the environment."""
        return self._bridge.actor(self._event.source)

    @property
    def target(self) -> Any:
        """Usually an actor. It may be a point for an ability or projectile, and `None` for an area."""
        return as_point(self._bridge.wrap(self._event.target))

    @property
    def sender(self) -> Sender | None:
        """The buff, cast, projectile or area that caused the event. `None` if there is none, as for your calls."""
        sender: Sender | None = self._bridge.wrap(self._event.sender)
        return sender

    @property
    def tags(self) -> tuple[str, ...]:
        """The event's tags, in lower case and sorted."""
        return tuple(written(self._event.tags))

    def has(self, tag: TagLike) -> bool:
        """Whether the event has this tag, or a tag below it."""
        return validation.tag(tag) in self._event.tags

    def _known(self, field: str) -> str:
        fields = self._bridge.state.library.events.fields(self._event.type)
        if field not in fields:
            raise UnknownNameError(unknown(f"field of {self.name}", str(field), fields))
        return field

    def __getitem__(self, field: str) -> Any:
        """Read a field by name, including one that content declares: `args["crit"]`."""
        return self._bridge.wrap(read_event(self._event, self._known(field)))

    def __setitem__(self, field: str, value: Any) -> None:
        """Write a writable field by name. This changes the event itself."""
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
        """Why, such as `expired`. Content and your own calls can give any word as a reason."""
        return str(self["reason"])


class Ticked(EventArgs):
    """A buff's period has passed."""

    __slots__ = ()

    @property
    def fraction(self) -> float:
        """The part of a period that has passed: 1, or less in a partial tick."""
        return float(self["fraction"])


class StackCountChanged(EventArgs):
    """A buff's stacks have changed."""

    __slots__ = ()

    @property
    def old(self) -> int:
        """The stacks before the change."""
        return int(self["old"])

    @property
    def new(self) -> int:
        """The stacks after the change."""
        return int(self["new"])


class StackOverflow(EventArgs):
    """An application brought more stacks than `max_stacks` allows."""

    __slots__ = ()

    @property
    def excess(self) -> int:
        """How many stacks did not fit."""
        return int(min(self["excess"], 1e300))


class Caught(EventArgs):
    """An area has caught or freed a projectile."""

    __slots__ = ()

    @property
    def projectile(self) -> Projectile:
        """The projectile."""
        return Projectile(self._bridge, self._event.fields["projectile"])


class Merged(EventArgs):
    """An application has merged into a buff."""

    __slots__ = ()

    @property
    def incoming(self) -> Buff:
        """The new application, with its caster, level, stacks, duration and vars. It never joins the owner."""
        return Buff(self._bridge, self._event.fields["incoming"])


class Pending(EventArgs):
    """Something that is about to happen, and can still be changed or cancelled."""

    __slots__ = ()

    def cancel(self) -> None:
        """Stop it from happening. The remaining listeners do not run."""
        self._event.cancelled = True
        self._note(calls.CANCEL_EVENT)


class PendingHit(Pending):
    """Damage or healing that has not landed yet."""

    __slots__ = ()

    @property
    def amount(self) -> float:
        """The amount so far."""
        return self._event.amount

    @amount.setter
    def amount(self, amount: float) -> None:
        self["amount"] = amount

    @property
    def raw(self) -> float:
        """The amount before any handler changed it."""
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
        """The part that went beyond what health could lose or gain: overkill or overhealing."""
        return self._event.excess

    @property
    def raw(self) -> float:
        """The amount before any handler changed it."""
        return self._event.raw

    @property
    def absorbed(self) -> float:
        """The damage that shields and other handlers of `damage.absorb` took off."""
        return self._event.absorbed


class PendingBuff(Pending):
    """An effect that is about to be applied."""

    __slots__ = ()

    @property
    def duration(self) -> float:
        """The duration that it will have; `inf` if it is permanent."""
        return float(self["duration"])

    @duration.setter
    def duration(self, duration: float) -> None:
        self["duration"] = duration

    @property
    def stacks(self) -> float:
        """The stacks that it will bring. They are rounded down after all the listeners have run."""
        return float(self["stacks"])

    @stacks.setter
    def stacks(self, stacks: float) -> None:
        self["stacks"] = stacks


class BuffGained(EventArgs):
    """An actor has gained a buff, or an application has merged into one of its buffs."""

    __slots__ = ()

    @property
    def buff(self) -> Buff:
        """The new buff, or the buff that was merged into."""
        return Buff(self._bridge, self._event.fields["buff"])


class BuffLost(Ended):
    """An actor has lost a buff."""

    __slots__ = ()

    @property
    def buff(self) -> Buff:
        """The buff, which has ended."""
        return Buff(self._bridge, self._event.fields["buff"])


class PendingCast(Pending):
    """An ability that has been paid for and is about to take effect."""

    __slots__ = ()

    @property
    def target(self) -> Any:
        """The actor or point that it is cast at. Assign to this to redirect the cast."""
        return super().target

    @target.setter
    def target(self, target: Any) -> None:
        self["target"] = target
