"""Formula functions that ask about actors, buffs, abilities and space."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Final, cast

from buffkit import geometry
from buffkit.actions.calls import Functions
from buffkit.actions.fields import POSITIONS, TIMERS, event_of
from buffkit.actions.names import NAMES
from buffkit.actions.value_types import ACTOR, BUFF, SENDER, as_actor
from buffkit.clock import INF
from buffkit.definitions.numbers import StatDef
from buffkit.definitions.senders import AbilityDef
from buffkit.formula.nodes import LIST, NUMBER, TEXT, TRUTH, Node, TruthNode
from buffkit.formula.values import as_number, finite, mismatch
from buffkit.rules import buffs, charges, space, stats, timing
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.state.work import Event
from buffkit.state.world import Frame, WorldState
from buffkit.tags import written_below

FUNCTIONS: Final[Functions] = Functions()
_SELECTIONS: Final = "selections"


def _fixed_tags(thing: object) -> frozenset[str]:
    if isinstance(thing, SenderState):
        return thing.definition.tags
    if isinstance(thing, Event):
        return thing.tags
    if thing is None or space.is_point(thing):
        return frozenset()
    raise mismatch("an actor, a sender or an event", thing)


def has(state: WorldState, thing: object, tag: str) -> bool:
    return stats.has_tag(state, thing, tag) if isinstance(thing, ActorState) else tag in _fixed_tags(thing)


class Has(TruthNode):
    def __init__(self, thing: Node, tag: str) -> None:
        super().__init__()
        self.thing = thing
        self.tag = sys.intern(tag)
        self.is_of_event = thing is NAMES["event"].node

    def truth(self, frame: Frame) -> bool:
        if self.is_of_event:
            return self.tag in event_of(frame).tags
        return has(frame.state, self.thing.value(frame), self.tag)


@FUNCTIONS.node(
    "has(thing, 'tag')", TRUTH, "Whether an actor, sender or event has a tag; false for `none`.", reads="tag"
)
def _has(arguments: list[Node]) -> Node:
    return Has(arguments[0], cast(str, arguments[1].value(None)))


@FUNCTIONS.worldly(
    "tags_of(thing, 'tag')",
    LIST,
    "The thing's tags that are below `tag`: in full, in lower case, sorted and without repeats. `[]` for `none`.",
    TEXT,
    reads="below",
)
def _tags_of(frame: Frame, arguments: list[object]) -> object:
    thing = arguments[0]
    tag = cast(str, arguments[1])
    if isinstance(thing, ActorState):
        return stats.tags_below(frame.state, thing, tag)
    return written_below(_fixed_tags(thing), tag)


def _matching(arguments: list[object]) -> list[BuffState]:
    actor = as_actor(arguments[0])
    tag = arguments[1] if len(arguments) > 1 else None
    found = buffs.matching(actor, tag) if isinstance(tag, str) else actor.buffs[:]
    if len(arguments) == (2 if isinstance(tag, str) else 1):
        return found
    caster = None if arguments[-1] is None else as_actor(arguments[-1])
    return [buff for buff in found if buff.caster is caster]


@FUNCTIONS.worldly(
    "buffs(actor, 'tag'?, caster?)",
    LIST,
    "The actor's buffs that match the tag, oldest first, including dormant ones; with `caster`, only that one's.",
    BUFF,
    reads="buffs",
)
def _buffs(frame: Frame, arguments: list[object]) -> object:
    return _matching(arguments)


@FUNCTIONS.worldly("buff(actor, 'tag', caster?)", BUFF, "The oldest of those `buffs`, or `none`.", reads="buffs")
def _buff(frame: Frame, arguments: list[object]) -> object:
    found = _matching(arguments)
    return found[0] if found else None


@FUNCTIONS.worldly("stacks_of(actor, 'tag', caster?)", NUMBER, "The total stacks of those `buffs`.", reads="buffs")
def _stacks_of(frame: Frame, arguments: list[object]) -> object:
    total = 0.0
    for buff in _matching(arguments):
        total += buff.stacks
    return total


@FUNCTIONS.worldly(
    "remaining(actor, 'tag', caster?)",
    NUMBER,
    "The longest time left among those `buffs`; 0 if there is none.",
    unstable=TIMERS,
)
def _remaining(frame: Frame, arguments: list[object]) -> object:
    return max([0.0, *[timing.remaining(frame.state, buff) for buff in _matching(arguments)]])


def _side(frame: Frame, side: str, arguments: list[object]) -> object:
    actor = as_actor(arguments[0])
    radius = as_number(arguments[1]) if len(arguments) > 1 else INF
    x, y = space.locate(frame.state, arguments[2] if len(arguments) > 2 else actor)
    return space.select(frame.state, side, actor, x, y, radius)


@FUNCTIONS.worldly(
    "enemies(actor, radius?, centre?)",
    LIST,
    "The actor's living enemies whose centres are within the radius: nearest first, then in spawn order.",
    ACTOR,
    _SELECTIONS,
)
def _enemies(frame: Frame, arguments: list[object]) -> object:
    return _side(frame, "enemies", arguments)


@FUNCTIONS.worldly(
    "allies(actor, radius?, centre?)",
    LIST,
    "Like `enemies`, but the actor's allies, including itself.",
    ACTOR,
    _SELECTIONS,
)
def _allies(frame: Frame, arguments: list[object]) -> object:
    return _side(frame, "allies", arguments)


@FUNCTIONS.worldly(
    "actors(centre?, radius?)",
    LIST,
    "Every living actor: in spawn order, or nearest `centre` first.",
    ACTOR,
    _SELECTIONS,
)
def _actors(frame: Frame, arguments: list[object]) -> object:
    state = frame.state
    if not arguments:
        return space.living(state)
    x, y = space.locate(state, arguments[0])
    return space.select(state, "all", state.environment, x, y, as_number(arguments[1]) if len(arguments) > 1 else INF)


@FUNCTIONS.worldly(
    "corpses(centre?, radius?)", LIST, "Like `actors`, but the dead who are still in the world.", ACTOR, _SELECTIONS
)
def _corpses(frame: Frame, arguments: list[object]) -> object:
    state = frame.state
    if not arguments:
        return [actor for actor in state.actors.values() if space.is_corpse(actor)]
    x, y = space.locate(state, arguments[0])
    return space.corpses(state, x, y, as_number(arguments[1]) if len(arguments) > 1 else INF)


def _are(frame: Frame, side: str, arguments: list[object]) -> bool:
    first, second = arguments
    return None not in arguments and space.is_on_side(frame.state, side, as_actor(first), as_actor(second))


@FUNCTIONS.worldly("is_ally(a, b)", TRUTH, "Whether two actors, living or dead, are allies; false for `none`.")
def _is_ally(frame: Frame, arguments: list[object]) -> object:
    return _are(frame, "allies", arguments)


@FUNCTIONS.worldly("is_enemy(a, b)", TRUTH, "Like `is_ally`, but whether they are enemies. Neutral actors are neither.")
def _is_enemy(frame: Frame, arguments: list[object]) -> object:
    return _are(frame, "enemies", arguments)


def _tagged(senders: Iterable[SenderState], arguments: list[object]) -> object:
    return [sender for sender in senders if not arguments or arguments[0] in sender.definition.tags]


@FUNCTIONS.worldly(
    "projectiles('tag'?)", LIST, "The projectiles in flight that match the tag, oldest first.", SENDER, _SELECTIONS
)
def _projectiles(frame: Frame, arguments: list[object]) -> object:
    return _tagged(frame.state.projectiles.values(), arguments)


@FUNCTIONS.worldly("areas('tag'?)", LIST, "The existing areas that match the tag, oldest first.", SENDER, _SELECTIONS)
def _areas(frame: Frame, arguments: list[object]) -> object:
    return _tagged(frame.state.areas.values(), arguments)


@FUNCTIONS.worldly("distance(a, b)", NUMBER, "The distance between two centres.", unstable=POSITIONS)
def _distance(frame: Frame, arguments: list[object]) -> object:
    return space.distance_between(frame.state, arguments[0], arguments[1])


@FUNCTIONS.pure("point(x, y)", LIST, "A point, which has `x` and `y`. It is the same as `[x, y]`.")
def _point(arguments: list[object]) -> object:
    return space.point(as_number(arguments[0]), as_number(arguments[1]))


@FUNCTIONS.worldly(
    "toward(a, b, length)", LIST, "The point `length` from `a` in the direction of `b`.", unstable=POSITIONS
)
def _toward(frame: Frame, arguments: list[object]) -> object:
    x, y = space.locate(frame.state, arguments[0])
    far_x, far_y = space.locate(frame.state, arguments[1])
    dx, dy = geometry.heading(x, y, far_x, far_y)
    length = finite(as_number(arguments[2]), "a length")
    return space.point(x + dx * length, y + dy * length)


@FUNCTIONS.worldly("base(actor, 'stat')", NUMBER, "A stat before its modifiers.", reads="base")
def _base(frame: Frame, arguments: list[object]) -> object:
    return stats.base_value(frame.state, as_actor(arguments[0]), cast(StatDef, arguments[1]).slot)


@FUNCTIONS.worldly(
    "abilities(actor, 'tag'?)",
    LIST,
    "The names of the actor's abilities that match the tag: its own, and then those that active buffs grant.",
    TEXT,
    reads="known",
)
def _abilities(frame: Frame, arguments: list[object]) -> object:
    known = charges.had(frame.state, as_actor(arguments[0]))
    return [ability.name for ability in known if len(arguments) == 1 or arguments[1] in ability.tags]


@FUNCTIONS.worldly(
    "level_of(actor, 'ability')",
    NUMBER,
    "The level at which the actor has the ability; 0 if it lacks it.",
    reads="level",
)
def _level_of(frame: Frame, arguments: list[object]) -> object:
    return float(charges.level_of(frame.state, as_actor(arguments[0]), cast(AbilityDef, arguments[1])))


@FUNCTIONS.worldly(
    "cooldown(actor, 'ability')",
    NUMBER,
    "The time until the ability's next charge returns; 0 if it has all its charges.",
    unstable=TIMERS,
)
def _cooldown(frame: Frame, arguments: list[object]) -> object:
    return charges.cooldown_left(frame.state, as_actor(arguments[0]), cast(AbilityDef, arguments[1]))


@FUNCTIONS.worldly(
    "charges(actor, 'ability')", NUMBER, "How many charges of the ability the actor has now.", reads="charges"
)
def _charges(frame: Frame, arguments: list[object]) -> object:
    return charges.in_hand(frame.state, as_actor(arguments[0]), cast(AbilityDef, arguments[1]))


@FUNCTIONS.worldly("casting(actor)", TRUTH, "Whether the actor is casting or channelling.", reads="casting")
def _casting(frame: Frame, arguments: list[object]) -> object:
    return as_actor(arguments[0]).cast is not None
