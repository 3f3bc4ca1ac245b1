"""The built-in names of formulas, and the nodes for vars and locals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

from buffkit import events
from buffkit.actions.fields import POSITIONS, TIMERS, event_of
from buffkit.actions.value_types import ACTOR, EVENT, NEWCOMER, THIS, as_team
from buffkit.clock import SECOND
from buffkit.errors import HandlerError
from buffkit.formula.nodes import ANY, LIST, NUMBER, Formula, Node, NumberNode
from buffkit.rules import ability_modifiers, buffs, drifting, holding, recasts, space, timing
from buffkit.state.live import follow
from buffkit.state.records import AreaState, BuffState, CastState, ProjectileState
from buffkit.state.world import UNSET, Frame


class Owner(Node):
    def value(self, frame: Frame) -> object:
        return frame.actor


class Caster(Node):
    def value(self, frame: Frame) -> object:
        return frame.sender.caster


class CastTarget(Node):
    def value(self, frame: Frame) -> object:
        return cast(CastState, frame.sender).target


class Time(NumberNode):
    def number(self, frame: Frame) -> float:
        return float(frame.state.time) / SECOND


class Stacks(NumberNode):
    def number(self, frame: Frame) -> float:
        return cast(BuffState, frame.sender).stacks


class Computed(Node):
    def __init__(self, result: str, compute: Callable[[Frame], object], item: str = ANY) -> None:
        super().__init__(result, item)
        self.compute = compute

    def value(self, frame: Frame) -> object:
        return self.compute(frame)


class VarRead(Node):
    def __init__(self, slot: int) -> None:
        super().__init__(ANY)
        self.slot = slot

    def value(self, frame: Frame) -> object:
        return frame.sender.vars[self.slot]


class LocalRead(Node):
    """Until its `let` has run, as in a branch not taken, the name means what it `hides`."""

    def __init__(self, name: str, slot: int, result: str, hides: Node | None) -> None:
        super().__init__(result)
        self.name = name
        self.slot = slot
        self.hides = hides

    def value(self, frame: Frame) -> object:
        value = frame.locals[self.slot]
        if value is not UNSET:
            return value
        if self.hides is None:
            raise HandlerError(f"'{self.name}' has no value yet: the action that names it has not run")
        return self.hides.value(frame)


class ModifiedNumber(Node):
    """A number of an ability that some effect modifies. A var that holds no number is left as it is."""

    def __init__(self, path: str, base: Formula) -> None:
        super().__init__(ANY)
        self.path = path
        self.base = base

    def value(self, frame: Frame) -> object:
        base = self.base.value(frame)
        if not isinstance(base, float):
            return base
        return ability_modifiers.modified(frame.state, cast(CastState, frame.sender), self.path, base)


class TeamName(Node):
    def __init__(self, name: Node) -> None:
        super().__init__(ANY)
        self.name = name

    def value(self, frame: Frame) -> object:
        return as_team(self.name.value(frame))


class ByLevel(Node):
    def __init__(self, levels: list[Node]) -> None:
        results = {level.result for level in levels}
        super().__init__(results.pop() if len(results) == 1 else ANY)
        self.levels = levels

    def chosen(self, frame: Frame) -> Node:
        return self.levels[max(1, min(frame.sender.level, len(self.levels))) - 1]

    def value(self, frame: Frame) -> object:
        return self.chosen(frame).value(frame)

    def number(self, frame: Frame) -> float:
        return self.chosen(frame).number(frame)


def _buff(frame: Frame) -> BuffState:
    return cast(BuffState, frame.sender)


def _target(frame: Frame) -> object:
    sender = frame.sender
    event = frame.event
    if isinstance(sender, ProjectileState):
        return event.target if event is not None and event.type is events.PROJECTILE_HIT else sender.aim
    return event_of(frame).target


def _inside(frame: Frame) -> object:
    return space.inside(frame.state, cast(AreaState, frame.sender))


def _served_by_area(frame: Frame) -> object:
    return event_of(frame).target or _inside(frame)


def _followed_acting(frame: Frame) -> object:
    follow(frame.actor, frame.state.environment)
    return frame.state.acting


class Name:
    """`inside` lists the kinds of definition that have it, and `unstable` says why a live formula may not read it."""

    def __init__(self, node: Node, inside: tuple[str, ...], description: str, unstable: str = "") -> None:
        self.node = node
        self.inside = inside
        self.description = description
        self.unstable = unstable


_SENDERS: Final = (*events.SENDER_KINDS, "scenario")
_EVERYWHERE: Final = (*_SENDERS, "actor")
_EFFECTS: Final = ("effect",)

NAMES: Final = {
    "caster": Name(Caster(ACTOR), _SENDERS, "Who made this sender."),
    "level": Name(Computed(NUMBER, lambda frame: float(frame.sender.level)), _SENDERS, "This sender's level."),
    "this": Name(Computed(THIS, lambda frame: frame.sender), _SENDERS, "This buff, cast, projectile or area."),
    "owner": Name(Owner(ACTOR), ("effect", "actor"), "The actor that the buff, stat or pool belongs to."),
    "stacks": Name(Stacks(), _EFFECTS, "The buff's stacks."),
    "remaining": Name(
        Computed(NUMBER, lambda frame: timing.remaining(frame.state, frame.sender)),
        _EFFECTS,
        "The buff's time left; `inf` if it is permanent.",
        TIMERS,
    ),
    "duration": Name(
        Computed(NUMBER, lambda frame: buffs.duration_of(_buff(frame))),
        _EFFECTS,
        "The duration of the latest application; `inf` if the buff is permanent.",
    ),
    "progress": Name(
        Computed(NUMBER, lambda frame: drifting.progress(frame.state, _buff(frame))),
        _EFFECTS,
        "The share of the buff's `duration` that has passed, from 0 to 1; 0 if it is permanent. A live formula may "
        "read it.",
    ),
    "ticks_left": Name(
        Computed(NUMBER, lambda frame: timing.ticks_left(_buff(frame))),
        _EFFECTS,
        "The number of whole ticks still to come, including one that is running now. It is 1 in a partial tick, "
        "and 0 without a period.",
        TIMERS,
    ),
    "target": Name(
        Computed(ANY, _target),
        ("ability", "projectile", "area"),
        "In an ability: the actor or point that it is cast at, or the caster if there is none. In a projectile: "
        "the actor being hit in `hit`, and otherwise its aim. In an area: the actor in `enter` and `exit`.",
    ),
    "held": Name(
        Computed(NUMBER, lambda frame: holding.held(frame.state, cast(CastState, frame.sender))),
        ("ability",),
        "The seconds for which the cast has waited for its release; 0 without a `hold`.",
        TIMERS,
    ),
    "casts": Name(
        Computed(NUMBER, lambda frame: float(recasts.number_of(cast(CastState, frame.sender)))),
        ("ability",),
        "1 in a first use, and 2, 3 and so on in each `recast` after it.",
    ),
    "inside": Name(
        Computed(LIST, _inside, ACTOR), ("area",), "The actors in the area that it affects, nearest first.", POSITIONS
    ),
    "event": Name(
        Computed(EVENT, event_of),
        events.SENDER_KINDS,
        "In a handler: `.source`, `.target`, `.sender` (or `none`) and the event's own fields.",
    ),
    "recipient": Name(
        Computed(ANY, lambda frame: frame.recipient),
        _SENDERS,
        "In an action's amounts: the member of `to` that is being handled.",
    ),
    "time": Name(
        Time(),
        _EVERYWHERE,
        "Seconds since the world began.",
        "time",
    ),
    "fight_remaining": Name(
        Computed(NUMBER, lambda frame: max(0.0, frame.sender.expires - frame.state.time) / SECOND),
        ("plan",),
        "Seconds until the `fight` step's time is up. In a `rounds` step, the rounds left, including this one.",
        "time",
    ),
    "acting": Name(
        Computed(ACTOR, lambda frame: frame.state.acting),
        _EVERYWHERE,
        "The actor whose turn it is, or `none`. A turn lasts from `turn.start` until the handlers and clocks "
        "have finished with `turn.end`.",
    ),
    "environment": Name(
        Computed(ACTOR, lambda frame: frame.state.environment),
        _EVERYWHERE,
        "The actor that stands in when there is no caster or source. It has default stats and no team, and can "
        "own buffs. It is never selected, and cannot be damaged, healed or written to.",
    ),
}

CAST_TARGET: Final = CastTarget(ANY)
NEW: Final = Computed(NEWCOMER, lambda frame: frame.newcomer)
SERVED_BY_AREA: Final = Computed(ANY, _served_by_area)
FOLLOWED_ACTING: Final = Computed(ACTOR, _followed_acting)
