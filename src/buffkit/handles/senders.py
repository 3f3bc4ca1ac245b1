"""Handles to the four senders: buffs, casts, projectiles and areas."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator, MutableMapping
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from buffkit.actions.fields import write_var
from buffkit.bridge import calls, validation
from buffkit.bridge.bridge import Bridge, Handle
from buffkit.bridge.validation import TagLike
from buffkit.content.translations import Translation
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import UnknownNameError, UsageError, unknown
from buffkit.handles.results import Tooltip
from buffkit.rules import buffs, projectiles, senders, space, timing
from buffkit.rules.ending import end
from buffkit.state import records

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor, Place

Point = tuple[float, float]


@runtime_checkable
class Sender(Protocol):
    """What a buff, a cast, a projectile and an area have in common."""

    @property
    def name(self) -> str: ...
    @property
    def caster(self) -> Actor: ...
    @property
    def level(self) -> int: ...
    @property
    def vars(self) -> MutableMapping[str, Any]: ...
    @property
    def ended(self) -> bool: ...
    def has(self, tag: TagLike) -> bool: ...
    def end(self, reason: str = ...) -> None: ...


class Vars(MutableMapping[str, Any]):
    """A sender's vars. Writing one is a host call, as `set` is an action."""

    __slots__ = ("_bridge", "_record")

    def __init__(self, bridge: Bridge, record: records.SenderState) -> None:
        self._bridge = bridge
        self._record = record

    def _slot(self, name: str) -> int:
        slots = self._record.definition.var_slots
        if name not in slots:
            raise UnknownNameError(unknown(f"var of {self._record.definition.name}", str(name), slots))
        return slots[name]

    def __getitem__(self, name: str) -> Any:
        return self._bridge.wrap(self._record.vars[self._slot(name)])

    def __setitem__(self, name: str, value: Any) -> None:
        self._slot(name)
        held = self._bridge.unwrap(value, name)
        self._bridge.noting(calls.SET_VAR, self._record, name, held).run(write_var, self._record, name, held)

    def __delitem__(self, name: str) -> None:
        raise UsageError("a var cannot be deleted")

    def __iter__(self) -> Iterator[str]:
        return iter(self._record.definition.var_names)

    def __len__(self) -> int:
        return len(self._record.definition.var_names)

    def __repr__(self) -> str:
        return repr(dict(self))


def as_point(place: Any) -> Any:
    """An actor stays an actor; a point becomes a tuple."""
    return tuple(place) if isinstance(place, list) else place


class SenderHandle(Handle):
    __slots__ = ()
    _record: records.SenderState

    @property
    def id(self) -> int:
        """Unique in its world among all senders; the older has the lower."""
        return self._record.id

    @property
    def name(self) -> str:
        return self._record.definition.name

    @property
    def title(self) -> str:
        return self._record.definition.title

    @property
    def description(self) -> str:
        """With the values of its formulas filled in."""
        return self.tooltip().text

    def tooltip(self, texts: Translation | None = None) -> Tooltip:
        """Its title and description as they are now. Asking changes nothing, and spends no roll."""
        return self._bridge.tooltip(self._record, texts)

    @property
    def tags(self) -> tuple[str, ...]:
        """Its definition's tags, as written."""
        return tuple(self._record.definition.own_tags)

    @property
    def meta(self) -> Any:
        return own_copy(self._record.definition.meta)

    @property
    def caster(self) -> Actor:
        return self._bridge.actor(self._record.caster)

    @property
    def level(self) -> int:
        return self._record.level

    @level.setter
    def level(self, level: int) -> None:
        rank = validation.level(level)
        self._bridge.noting(calls.SET_LEVEL, self, rank).run(senders.set_level, self._record, rank)

    @property
    def vars(self) -> MutableMapping[str, Any]:
        return Vars(self._bridge, self._record)

    @property
    def ended(self) -> bool:
        return self._record.ended

    @property
    def script(self) -> Any:
        """Its instance of the definition's script, or `None`."""
        script = self._record.script
        return None if script is None else script.instance

    def has(self, tag: TagLike) -> bool:
        """Whether it has a tag, or one below it. Its name counts."""
        return validation.tag(tag) in self._record.definition.tags

    def end(self, reason: str = "removed") -> None:
        """End it, unless it has ended."""
        reason = validation.word(reason, "reason")
        self._bridge.noting(calls.END, self, reason).run(end, self._record, reason)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} #{self.id}{' ended' if self.ended else ''}>"


def own_copy(meta: object) -> Any:
    """Content is shared between worlds, so the host never gets the original."""
    return {} if meta is None else copy.deepcopy(meta)


class Buff(SenderHandle):
    """An effect living on an actor. As the sender of an instant effect, it has ended from the start."""

    __slots__ = ()
    _record: records.BuffState

    @property
    def effect_id(self) -> int:
        return self._record.effect.id

    @property
    def owner(self) -> Actor:
        return self._bridge.actor(self._record.owner)

    @property
    def stacks(self) -> int:
        return int(min(self._record.stacks, 1e300))

    @stacks.setter
    def stacks(self, stacks: int) -> None:
        count = validation.number(stacks, "stacks")
        self._bridge.noting(calls.SET_STACKS, self, count).run(buffs.set_stacks, self._record, count)

    @property
    def duration(self) -> float:
        """That of the latest application; `inf` if it is permanent."""
        return buffs.duration_of(self._record)

    @property
    def remaining(self) -> float:
        """The time left: in seconds, or in counts of its clock."""
        return timing.remaining(self._bridge.state, self._record)

    @remaining.setter
    def remaining(self, remaining: float) -> None:
        left = validation.number(remaining, "remaining", endless=True)
        self._bridge.noting(calls.SET_REMAINING, self, left).run(buffs.set_remaining, self._record, left)

    @property
    def active(self) -> bool:
        """False while it is dormant, and once it has ended."""
        return not self._record.ended and is_active(self._bridge.state, self._record)


class Cast(SenderHandle):
    """One use of an ability, from `started` until it has finished or is interrupted."""

    __slots__ = ()
    _record: records.CastState

    @property
    def target(self) -> Actor | Point:
        target: Actor | Point = as_point(self._bridge.wrap(self._record.target))
        return target

    @property
    def channelling(self) -> bool:
        return self._record.channelling

    @property
    def duration(self) -> float:
        """The whole length of the cast time or, once `channelling`, of the channel."""
        return timing.full_length(self._record)

    @property
    def remaining(self) -> float:
        return timing.remaining(self._bridge.state, self._record)

    def end(self, reason: str = "interrupted") -> None:
        """Interrupt it, unless it has ended."""
        super().end(reason)


class Projectile(SenderHandle):
    __slots__ = ()
    _record: records.ProjectileState

    @property
    def position(self) -> Point:
        return space.locate(self._bridge.state, self._record)

    @property
    def velocity(self) -> Point:
        return self._record.dx * self._record.speed, self._record.dy * self._record.speed

    @property
    def radius(self) -> float:
        return self._record.radius

    @property
    def target(self) -> Actor | Point:
        """What it was aimed at."""
        aim: Actor | Point = as_point(self._bridge.wrap(self._record.aim))
        return aim

    def redirect(self, to: Place, caster: Actor | None = None) -> None:
        """Start a new flight from where it is, as the action does. With a `caster`, it changes hands."""
        bridge = self._bridge
        aim = bridge.place(to, "to")
        taker = None if caster is None else bridge.actor_record(caster, "caster")
        bridge.noting(calls.REDIRECT, self, aim, taker).run(projectiles.redirect, self._record, aim, taker)

    def hit(self, actor: Actor) -> bool:
        """Report that it touches an actor. False if that counts for nothing, as for an ally or one already hit."""
        bridge = self._bridge
        victim = bridge.actor_record(actor, "actor")
        touched = bridge.noting(calls.HIT, self, victim).run(projectiles.touch_reported, self._record, victim)
        return bool(touched)

    def stop(self, at: Place | None = None, reason: str = "blocked") -> None:
        """End it where the host found it stopped, which is where its `destroyed` handlers then act."""
        bridge = self._bridge
        x, y = space.locate(bridge.state, self._record if at is None else bridge.place(at, "at"))
        reason = validation.word(reason, "reason")
        bridge.noting(calls.STOP, self, [x, y], reason).run(projectiles.stop, self._record, x, y, reason)


class Area(SenderHandle):
    __slots__ = ()
    _record: records.AreaState

    @property
    def position(self) -> Point:
        return space.locate(self._bridge.state, self._record)

    @property
    def shape(self) -> str:
        """One of `circle`, `cone` and `strip`."""
        shape = self._record.shape
        return "strip" if shape.is_strip else "cone" if shape.arc < 360 else "circle"

    @property
    def radius(self) -> float:
        return self._record.shape.radius

    @property
    def arc(self) -> float:
        return self._record.shape.arc

    @property
    def length(self) -> float:
        return self._record.shape.length

    @property
    def width(self) -> float:
        return self._record.shape.width

    @property
    def heading(self) -> float:
        """Where a cone or strip points, in degrees anticlockwise from +x."""
        return math.degrees(math.atan2(self._record.shape.dy, self._record.shape.dx))

    @property
    def remaining(self) -> float:
        return timing.remaining(self._bridge.state, self._record)

    @property
    def inside(self) -> list[Actor]:
        """The affected actors in it, nearest first."""
        return [self._bridge.actor(actor) for actor in space.inside(self._bridge.state, self._record)]
