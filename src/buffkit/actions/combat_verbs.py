"""Verbs for buffs and abilities."""

from __future__ import annotations

from typing import Final, cast

from buffkit.actions.flow_verbs import first_few
from buffkit.actions.naming import definition_of, named
from buffkit.actions.verb import FROM, OnActors, Served, Verb, evaluate, source_of
from buffkit.definitions.base import Action, Values
from buffkit.definitions.senders import CONTROL_VARS, AbilityDef, EffectDef
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_items, mismatch, round_down
from buffkit.rules import abilities, buffs, charges, copying
from buffkit.rules.applying import apply
from buffkit.rules.ending import end
from buffkit.rules.senders import at_least_one
from buffkit.schema.common import BY_FORMULA, FLAG, NUMBER, VALUE, WORD
from buffkit.schema.kinds import Expr, Field, MapOf, Recipients, Ref, Tag
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.state.work import Application
from buffkit.state.world import Frame, WorldState

LEVEL: Final = Field("level", NUMBER, "Its level; by default this sender's.")
WITH_VARS: Final = Field("with", MapOf(VALUE, keys="fields"), "Values for its vars, used instead of their formulas.")
LINK: Final = Field(
    "link", FLAG, "If true, it ends when `this` ends, and is not created if `this` has already ended.", False
)


def level_in(formula: Formula | None, frame: Frame) -> int:
    return frame.sender.level if formula is None else at_least_one(formula.number(frame))


class Apply(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.effect: EffectDef | Formula = values["apply"]
        self.level: Formula | None = values["level"]
        self.stacks: Formula = values["stacks"]
        self.duration: Formula | None = values["duration"]
        self.given: dict[str, Formula] = values["with"]
        self.has_sender = values.inside != "scenario"
        self.queued: bool = values["queued"]
        self.link: bool = values["link"]
        self.copies: bool = values["copy"]
        self.has_stacks = "stacks" in values.written
        if self.copies and isinstance(self.effect, EffectDef):
            values.complain("copy", "'copy' needs a buff to copy, as in apply: it or apply: event.buff, and not a name")

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        state = frame.state
        effect = self.effect
        value: object = None
        if not isinstance(effect, EffectDef):
            value = effect.value(frame)
            if value is None:
                return
            effect = definition_of(value, "effect", state.library.effects)
        level = frame.sender.level if self.level is None else level_in(self.level, frame)
        stacks = self.stacks.amount if self.stacks.fixed else self.stacks.number(frame)
        application = Application(effect, actor, source, level, stacks)
        if self.duration is not None:
            application.duration = self.duration.number(frame)
        if self.given:
            application.given = evaluate(self.given, frame)
        if self.copies:
            self.copy(state, application, value)
        if self.has_sender:
            application.sender = frame.sender
        if self.link:
            application.parent = frame.sender
        if self.queued:
            application.cause = state.cause
            application.why = state.why
            state.queue.append(application)
        else:
            apply(state, application)

    def copy(self, state: WorldState, application: Application, buff: object) -> None:
        """What the action gives itself comes before what the buff has."""
        if not isinstance(buff, BuffState):
            raise mismatch("a buff to copy", buff)
        # That of an item has the item's title, tags and modifiers.
        application.effect = buff.effect
        if self.level is None:
            application.level = buff.level
        if not self.has_stacks:
            application.stacks = buff.stacks
        slots = buff.effect.var_slots
        held = {name: buff.vars[slot] for name, slot in slots.items() if name not in CONTROL_VARS.values()}
        application.given = {**held, **application.given}
        if self.duration is None:
            copying.take_time(state, application, buff)


class Remove(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.tag: str = values["remove"]
        self.stacks: Formula | None = values["stacks"]
        self.take: Formula | None = values["take"]
        self.reason: str = values["reason"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        lost = None if self.stacks is None else max(0.0, round_down(self.stacks.number(frame)))
        for item in first_few([*reversed(buffs.matching(actor, self.tag))], self.take, frame):
            buff = cast(BuffState, item)
            left = 0.0 if lost is None else buff.stacks - lost
            buffs.set_stacks(frame.state, buff, left, self.reason, source, frame.origin())


class End(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.senders: Formula = values["end"]
        self.source: Formula | None = values["from"]
        self.reason: str = values["reason"]

    def run(self, frame: Frame) -> None:
        senders = as_items(self.senders.value(frame))
        source = source_of(self.source, frame)
        for sender in senders:
            if isinstance(sender, SenderState):
                end(frame.state, sender, self.reason, source, frame.origin())
            elif sender is not None:
                raise mismatch("a buff, a projectile or an area", sender)


class CastAbility(Served):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.ability: AbilityDef | Formula = values["cast"]
        self.level: Formula | None = values["level"]
        self.given: dict[str, Formula] = values["with"]

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        ability = named(self.ability, "ability", frame.state.library.abilities, frame)
        if ability is not None:
            level = level_in(self.level, frame)
            abilities.cast_free(frame.state, source, ability, level, recipient, evaluate(self.given, frame))


class Interrupt(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.reason: str = values["reason"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        abilities.interrupt(frame.state, actor, self.reason)


class Hasten(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.tag: str = values["recharge"]
        self.by: Formula = values["by"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        charges.hasten(frame.state, actor, self.tag, self.by.number(frame))


def _reason(default: str) -> Field:
    return Field("reason", WORD, "The word that handlers read as `event.reason`.", default)


VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "apply",
        "Applies an effect.",
        Apply,
        Ref("effects", or_sender=True, as_map=BY_FORMULA),
        "an effect's name, `{name: formula}`, or `it`, `event.sender` or `event.buff` for the effect of that buff",
        Recipients(),
        (
            LEVEL,
            Field("stacks", NUMBER, "How many stacks.", 1),
            Field("duration", NUMBER, "A duration to use instead of the effect's own."),
            WITH_VARS,
            Field("queued", FLAG, "With `false` it is applied at once, so that later actions see the buff.", True),
            LINK,
            Field(
                "copy", FLAG, "Makes a copy of that buff, with its level, stacks, vars, shield and time left.", False
            ),
        ),
    ),
    Verb(
        "remove",
        "Removes matching buffs, newest first.",
        Remove,
        Tag(),
        "a name or tag",
        Recipients(),
        (
            Field("stacks", NUMBER, "How many stacks to take from each buff. By default the whole buff is removed."),
            Field("take", NUMBER, "How many buffs to remove; by default all that match."),
            _reason("removed"),
        ),
    ),
    Verb(
        "end",
        "Ends senders, as in `end: this`.",
        End,
        Expr("senders"),
        "buffs, projectiles or areas",
        fields=(FROM, _reason("removed")),
    ),
    Verb(
        "cast",
        "Casts an ability at once and for free, starting at `cast.out`. There are no checks, cost, cooldown, "
        "cast time or channel.",
        CastAbility,
        Ref("abilities", or_sender=True, as_map=BY_FORMULA),
        "an ability's name, `{name: formula}`, or `it` or `event.sender` to cast the same ability as that cast",
        Recipients("source", points=True),
        (LEVEL, WITH_VARS),
    ),
    Verb(
        "interrupt", "Cuts a cast or channel short.", Interrupt, FLAG, "`true`", Recipients(), (_reason("interrupted"),)
    ),
    Verb(
        "recharge",
        "Shortens the cooldown of each matching ability. Any time left over shortens the wait for the following "
        "charge.",
        Hasten,
        Tag(),
        "a name or tag",
        Recipients("self"),
        (Field("by", NUMBER, "How much time to take off. `inf` restores every charge.", "inf"),),
    ),
)
