"""Handles to the four senders: buffs, casts, projectiles and areas."""

from __future__ import annotations

import copy
from collections.abc import Iterator, MutableMapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from buffkit import portable_math
from buffkit.actions.fields import write_var
from buffkit.bridge import calls, items, validation
from buffkit.bridge.bridge import Handle
from buffkit.bridge.validation import TagLike
from buffkit.content.translations import Translation
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import UnknownNameError, UsageError, unknown
from buffkit.handles.results import Tooltip
from buffkit.rules import buffs, drifting, flights, holding, paths, projectiles, senders, space, timing
from buffkit.rules.ending import end
from buffkit.state import records
from buffkit.state.sender_kinds import KINDS

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor, Place

Point = tuple[float, float]


@runtime_checkable
class Sender(Protocol):
    """A live instance of a definition: a `Buff`, `Cast`, `Projectile` or `Area`. These are their common members."""

    @property
    def id(self) -> int:
        """A number that is unique among the senders of its world. Older senders have lower ids."""

    @property
    def name(self) -> str:
        """The name of its definition."""

    @property
    def title(self) -> str:
        """The name that players see. By default the same as `name`."""

    @property
    def description(self) -> str:
        """Its description, with the current values of the formulas filled in."""

    def tooltip(self, texts: Translation | None = None) -> Tooltip:
        """Its title and description as they are now, translated if you give `texts`. This changes nothing."""

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags of its definition, as written."""

    @property
    def meta(self) -> Any:
        """A copy of its definition's `meta`, or `{}` if there is none."""

    @property
    def script(self) -> Any:
        """Its instance of the definition's script, or `None`."""

    @property
    def caster(self) -> Actor:
        """The actor that made it, or the environment."""

    @property
    def level(self) -> int:
        """Its level, from 1."""

    @level.setter
    def level(self, level: int) -> None: ...

    @property
    def vars(self) -> MutableMapping[str, Any]:
        """Its vars by name. You can assign to them: `buff.vars["heat"] = 3`."""

    @property
    def ended(self) -> bool:
        """Whether it has ended. The handle stays readable afterwards."""

    def has(self, tag: TagLike) -> bool:
        """Whether it has this tag, or a tag below it. Its name counts as a tag."""

    def end(self, reason: str = ...) -> None:
        """End it, unless it has already ended. Handlers read `reason` as `event.reason`."""


class Vars(MutableMapping[str, Any]):
    """A sender's vars. Writing one is a host call, as `set` is an action."""

    __slots__ = ("_bridge", "_sender")

    def __init__(self, sender: SenderHandle) -> None:
        self._bridge = sender._bridge
        self._sender = sender

    @property
    def _record(self) -> records.SenderState:
        return self._sender._record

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
        self._bridge.noting(calls.SET_VAR, self._record, name, held).run(
            write_var, self._record, self._record.definition.var_slots[name], held
        )

    def __delitem__(self, name: str) -> None:
        raise UsageError("a var cannot be deleted")

    def __iter__(self) -> Iterator[str]:
        return iter(self._record.definition.shown_vars)

    def __len__(self) -> int:
        return len(self._record.definition.shown_vars)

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
        """A number that is unique among the senders of its world. Older senders have lower ids."""
        return self._record.id

    @property
    def name(self) -> str:
        """The name of its definition."""
        return self._record.definition.name

    @property
    def title(self) -> str:
        """The name that players see. By default the same as `name`."""
        return self._record.definition.title

    @property
    def description(self) -> str:
        """Its description, with the current values of the formulas filled in."""
        return self.tooltip().text

    def tooltip(self, texts: Translation | None = None) -> Tooltip:
        """Its title and description as they are now, translated if you give `texts`. This changes nothing."""
        return self._bridge.tooltip(self._record, texts)

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags of its definition, as written."""
        return tuple(self._record.definition.own_tags)

    @property
    def meta(self) -> Any:
        """A copy of its definition's `meta`, or `{}` if there is none."""
        return items.meta_of(self._record.definition)

    @property
    def caster(self) -> Actor:
        """The actor that made it, or the environment."""
        return self._bridge.actor(self._record.caster)

    @property
    def level(self) -> int:
        """Its level, from 1."""
        return self._record.level

    @level.setter
    def level(self, level: int) -> None:
        rank = validation.level(level)
        self._bridge.noting(calls.SET_LEVEL, self, rank).run(senders.set_level, self._record, rank)

    @property
    def vars(self) -> MutableMapping[str, Any]:
        """Its vars by name. You can assign to them: `buff.vars["heat"] = 3`."""
        return Vars(self)

    @property
    def ended(self) -> bool:
        """Whether it has ended. The handle stays readable afterwards."""
        return self._record.ended

    @property
    def script(self) -> Any:
        """Its instance of the definition's script, or `None`."""
        script = self._record.script
        return None if script is None else script.instance

    def has(self, tag: TagLike) -> bool:
        """Whether it has this tag, or a tag below it. Its name counts as a tag."""
        return validation.tag(tag) in self._record.definition.tags

    def end(self, reason: str = "removed") -> None:
        """End it, unless it has already ended. Handlers read `reason` as `event.reason`."""
        reason = validation.word(reason, "reason")
        self._bridge.noting(calls.END, self, reason).run(end, self._record, reason)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} #{self.id}{' ended' if self.ended else ''}>"


def own_copy(meta: object) -> Any:
    """Content is shared between worlds, so the host never gets the original."""
    return {} if meta is None else copy.deepcopy(meta)


class Buff(SenderHandle):
    """A live instance of an effect on an actor. The sender of an instant effect is a buff that has already ended."""

    __slots__ = ()
    _record: records.BuffState

    @property
    def effect_id(self) -> int:
        """The integer id of the buff's effect."""
        return self._record.effect.id

    @property
    def owner(self) -> Actor:
        """The actor that the buff is on."""
        return self._bridge.actor(self._record.owner)

    @property
    def modify(self) -> dict[str, dict[str, float]]:
        """A copy of the `modify` that it was given as an item, without its effect's; `{}` for any other buff."""
        item = self._record.effect.item
        return {} if item is None else item.modify_by_name()

    @property
    def user_data(self) -> Any:
        """Anything that you want to keep with the buff, such as its icon. It is not saved or forked."""
        return self._record.user_data

    @user_data.setter
    def user_data(self, data: Any) -> None:
        self._record.user_data = data

    @property
    def stacks(self) -> int:
        """The number of stacks. Setting it to 0 removes the buff."""
        return int(min(self._record.stacks, 1e300))

    @stacks.setter
    def stacks(self, stacks: int) -> None:
        count = validation.count(stacks, "stacks")
        self._bridge.noting(calls.SET_STACKS, self, count).run(buffs.set_stacks, self._record, count)

    @property
    def duration(self) -> float:
        """The duration of the latest application; `inf` if the buff is permanent."""
        return buffs.duration_of(self._record)

    @property
    def remaining(self) -> float:
        """The time left, in seconds or in events of the effect's `clock`; `inf` if the buff is permanent."""
        return timing.remaining(self._bridge.state, self._record)

    @remaining.setter
    def remaining(self, remaining: float) -> None:
        left = validation.number(remaining, "remaining", endless=True)
        self._bridge.noting(calls.SET_REMAINING, self, left).run(buffs.set_remaining, self._record, left)

    @property
    def progress(self) -> float:
        """The share of its `duration` that has passed, from 0 to 1; 0 if it is permanent."""
        return drifting.progress(self._bridge.state, self._record)

    @property
    def active(self) -> bool:
        """False while the buff is dormant, and after it has ended."""
        return not self._record.ended and is_active(self._bridge.state, self._record)


class Cast(SenderHandle):
    """One use of an ability, from `started` until it has finished or is interrupted."""

    __slots__ = ()
    _record: records.CastState

    @property
    def target(self) -> Actor | Point:
        """The actor or point that the ability is cast at. It is the caster if no target was given."""
        target: Actor | Point = as_point(self._bridge.wrap(self._record.target))
        return target

    @property
    def channelling(self) -> bool:
        """Whether the cast time is over and the channel has begun."""
        return self._record.channelling

    @property
    def holding(self) -> bool:
        """Whether the cast time is over and the cast waits to be released."""
        return self._record.press is not None and self._record.press.is_holding

    @property
    def held(self) -> float:
        """The seconds for which it has waited to be released."""
        return holding.held(self._bridge.state, self._record)

    @property
    def duration(self) -> float:
        """The whole length of the cast time. While `holding` it is the hold's `max`, and then that of the channel."""
        return timing.full_length(self._record)

    @property
    def remaining(self) -> float:
        """Seconds left of `duration`."""
        return timing.remaining(self._bridge.state, self._record)

    def end(self, reason: str = "interrupted") -> None:
        """Interrupt the cast, unless it has already ended."""
        super().end(reason)


class Projectile(SenderHandle):
    """A projectile that has been launched."""

    __slots__ = ()
    _record: records.ProjectileState

    @property
    def position(self) -> Point:
        """Its `(x, y)` at the world's current time."""
        return space.locate(self._bridge.state, self._record)

    @property
    def velocity(self) -> Point:
        """The distance that it covers in a second, along x and y."""
        return paths.velocity(self._bridge.state, self._record)

    @property
    def speed(self) -> float:
        """The distance that it now covers in a second. In an orbit, that is the speed around its caster."""
        return flights.speed_shown(self._bridge.state, self._record)

    @speed.setter
    def speed(self, speed: float) -> None:
        pace = validation.number(speed, "speed", 0)
        self._bridge.noting(calls.SET_SPEED, self, pace).run(projectiles.set_speed, self._record, pace)

    @property
    def radius(self) -> float:
        """The radius of its circle."""
        return self._record.radius

    @property
    def target(self) -> Actor | Point:
        """The actor or point that it was aimed at."""
        aim: Actor | Point = as_point(self._bridge.wrap(self._record.aim))
        return aim

    def redirect(self, to: Place, caster: Actor | None = None) -> None:
        """Start a new flight from where it is, as the `redirect` action does. `caster` gives it a new caster."""
        bridge = self._bridge
        aim = bridge.place(to, "to")
        taker = None if caster is None else bridge.actor_record(caster, "caster")
        bridge.noting(calls.REDIRECT, self, aim, taker).run(projectiles.redirect, self._record, aim, taker)

    def hit(self, actor: Actor) -> bool:
        """Report that it has collided with an actor, for a game that detects collisions itself.

        Returns false if the collision does not count, for example with an ally or an actor that it has already hit.
        """
        bridge = self._bridge
        victim = bridge.actor_record(actor, "actor")
        touched = bridge.noting(calls.HIT, self, victim).run(projectiles.touch_reported, self._record, victim)
        return bool(touched)

    def stop(self, at: Place | None = None, reason: str = "blocked") -> None:
        """End it at a point, such as a wall that your game found. Its `destroyed` handlers act at that point."""
        bridge = self._bridge
        x, y = space.locate(bridge.state, self._record if at is None else bridge.place(at, "at"))
        reason = validation.word(reason, "reason")
        bridge.noting(calls.STOP, self, [x, y], reason).run(projectiles.stop, self._record, x, y, reason)


class Area(SenderHandle):
    """A circle, cone or strip that has been placed on the ground."""

    __slots__ = ()
    _record: records.AreaState

    @property
    def position(self) -> Point:
        """The centre of a circle, the tip of a cone, or the start of a strip."""
        return space.locate(self._bridge.state, self._record)

    @property
    def shape(self) -> Literal["circle", "cone", "strip"]:
        """The kind of shape."""
        shape = self._record.shape
        return "strip" if shape.is_strip else "cone" if shape.arc < 360 else "circle"

    @property
    def radius(self) -> float:
        """The radius of a circle or cone."""
        return paths.shape_of(self._bridge.state, self._record, 0.0).radius

    @property
    def arc(self) -> float:
        """The full angle of a cone, in degrees; 360 for a circle."""
        return self._record.shape.arc

    @property
    def length(self) -> float:
        """The length of a strip."""
        return paths.shape_of(self._bridge.state, self._record, 0.0).length

    @property
    def width(self) -> float:
        """The full width of a strip."""
        return self._record.shape.width

    @property
    def heading(self) -> float:
        """Where a cone or strip points, in degrees anticlockwise from +x."""
        return portable_math.bearing(self._record.shape.dx, self._record.shape.dy)

    @property
    def remaining(self) -> float:
        """The time left, in seconds or in events of the area's `clock`; `inf` if it is permanent."""
        return timing.remaining(self._bridge.state, self._record)

    @property
    def inside(self) -> list[Actor]:
        """The actors in the area that it affects, nearest first."""
        return [self._bridge.actor(actor) for actor in space.inside(self._bridge.state, self._record)]


HANDLE_CLASSES: dict[str, type[SenderHandle]] = dict(zip(KINDS, (Buff, Cast, Projectile, Area), strict=True))
# The stand-ins that own a scenario's steps, a plan's formulas and those of stats. The host sees them as `None`.
NO_HANDLE = ("scenario", "plan", "")
