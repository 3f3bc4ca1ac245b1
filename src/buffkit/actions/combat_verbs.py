"""Verbs for damage, healing, buffs and abilities."""

from __future__ import annotations

from typing import Final, cast

from buffkit.actions.flow_verbs import first_few
from buffkit.actions.value_types import as_items
from buffkit.actions.verb import FROM, OnActors, Served, Verb, evaluate, source_of
from buffkit.definitions.base import Action, Values
from buffkit.definitions.senders import AbilityDef, EffectDef, SenderDef
from buffkit.formula.nodes import Formula
from buffkit.formula.values import mismatch, round_down
from buffkit.rules import abilities, buffs, charges, damage
from buffkit.rules.applying import apply
from buffkit.rules.ending import end
from buffkit.rules.senders import at_least_one
from buffkit.schema.common import FLAG, GIVEN_TAGS, NUMBER, VALUE, WORD
from buffkit.schema.kinds import Choice, Expr, Field, Many, MapOf, Recipients, Ref, Tag
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.state.work import NO_FIELDS, Application
from buffkit.state.world import Frame
from buffkit.tags import expand

LEVEL: Final = Field("level", NUMBER, "Its level; by default this sender's.")
WITH_VARS: Final = Field("with", MapOf(VALUE, keys="fields"), "Values for its vars, used instead of their formulas.")
LINK: Final = Field(
    "link", FLAG, "If true, it ends when `this` ends, and is not created if `this` has already ended.", False
)
TAGS: Final = Field("tags", GIVEN_TAGS, "Its tags.")
WITH_FIELDS: Final = Field("with", MapOf(VALUE, keys="fields"), "Values for the event's declared fields.")


def level_in(formula: Formula | None, frame: Frame) -> int:
    return frame.sender.level if formula is None else at_least_one(formula.number(frame))


class Strike(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.has_sender = values.inside != "scenario"
        self.heals = "heal" in values.linked
        self.amount: Formula = values["heal" if self.heals else "damage"]
        self.tags = expand(values["tags"])
        self.fields: dict[str, Formula] = values["with"]
        self.written = values.written
        self.skip = damage.skip_bits(values["skip"])

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        amount = self.amount.number(frame)
        fields = evaluate(self.fields, frame) if self.fields else NO_FIELDS
        hit = damage.Hit(source, actor, amount, frame.sender if self.has_sender else None, self.tags, fields)
        if self.heals:
            damage.heal(frame.state, hit, self.skip)
        else:
            damage.damage(frame.state, hit, self.skip)


def _definition(named: SenderDef | Formula, kind: str, frame: Frame) -> SenderDef:
    if isinstance(named, SenderDef):
        return named
    sender = named.value(frame)
    if isinstance(sender, SenderState) and sender.definition.kind == kind:
        return sender.definition.original
    raise mismatch(f"an {kind}", sender)


class Apply(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.effect: SenderDef | Formula = values["apply"]
        self.level: Formula | None = values["level"]
        self.stacks: Formula = values["stacks"]
        self.duration: Formula | None = values["duration"]
        self.given: dict[str, Formula] = values["with"]
        self.has_sender = values.inside != "scenario"
        self.queued: bool = values["queued"]
        self.link: bool = values["link"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        state = frame.state
        named = self.effect
        effect = named if isinstance(named, EffectDef) else cast(EffectDef, _definition(named, "effect", frame))
        level = frame.sender.level if self.level is None else level_in(self.level, frame)
        stacks = self.stacks.amount if self.stacks.fixed else self.stacks.number(frame)
        application = Application(effect, actor, source, level, stacks)
        if self.duration is not None:
            application.duration = self.duration.number(frame)
        if self.given:
            application.given = evaluate(self.given, frame)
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
        self.ability: SenderDef | Formula = values["cast"]
        self.level: Formula | None = values["level"]
        self.given: dict[str, Formula] = values["with"]

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        ability = cast(AbilityDef, _definition(self.ability, "ability", frame))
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


_STRIKE: Final = (TAGS, WITH_FIELDS, Field("skip", Many(Choice(damage.STAGES)), "Stages to leave out."))

VERBS: Final[tuple[Verb, ...]] = (
    Verb("damage", "Deals damage.", Strike, NUMBER, "an amount", Recipients(), _STRIKE),
    Verb("heal", "Restores health.", Strike, NUMBER, "an amount", Recipients(), _STRIKE),
    Verb(
        "apply",
        "Applies an effect.",
        Apply,
        Ref("effects", or_sender=True),
        "an effect's name, or `it`, `event.sender` or `event.buff` to apply the same effect as that buff",
        Recipients(),
        (
            LEVEL,
            Field("stacks", NUMBER, "How many stacks.", 1),
            Field("duration", NUMBER, "A duration to use instead of the effect's own."),
            WITH_VARS,
            Field("queued", FLAG, "With `false` it is applied at once, so that later actions see the buff.", True),
            LINK,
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
        Ref("abilities", or_sender=True),
        "an ability's name, or `it` or `event.sender` to cast the same ability as that cast",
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
