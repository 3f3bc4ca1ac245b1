"""The verbs `damage` and `heal`, and `modify`, by which a handler changes a hit or any other event on its way."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.actions.fields import event_of, read_event
from buffkit.actions.naming import TAGS, fixed_tags, tag_formulas, with_tags
from buffkit.actions.verb import OnActors, Verb, evaluate
from buffkit.definitions.base import Action, Values
from buffkit.definitions.senders import ModifierDef
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_number
from buffkit.rules import damage, parts
from buffkit.schema.common import NUMBER, VALUE, modifier
from buffkit.schema.kinds import Choice, Expr, Field, Local, Many, MapOf, Recipients
from buffkit.state.records import ActorState
from buffkit.state.work import NO_FIELDS, Event, EventModifier
from buffkit.state.world import Frame

WITH_FIELDS: Final = Field("with", MapOf(VALUE, keys="fields"), "Values for the event's declared fields.")
RESULT_FIELDS: Final = ("amount", "absorbed", "excess", "killed")


class Strike(OnActors):
    """One amount with fixed tags, whose result nobody asks for."""

    def __init__(self, values: Values, amount: Formula) -> None:
        super().__init__(values)
        self.has_sender = values.inside != "scenario"
        self.heals = "heal" in values.linked
        self.amount = amount
        self.tags = fixed_tags(values["tags"])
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


class FullStrike(OnActors):
    """Any other. Its result is kept as an event, since saves, delays and the host all know those."""

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.has_sender = values.inside != "scenario"
        self.heals = "heal" in values.linked
        amounts: Formula | dict[str, Formula] = values["heal" if self.heals else "damage"]
        self.amounts = amounts if isinstance(amounts, dict) else {"": amounts}
        self.tags = fixed_tags(values["tags"])
        self.tag_formulas = tag_formulas(values["tags"])
        self.fields: dict[str, Formula] = values["with"]
        self.skip = damage.skip_bits(values["skip"])
        self.slot: int | None = values["as"]
        if not self.amounts:
            values.complain("damage", "a hit in parts needs at least one part, as in {fire: 6}")

    def run(self, frame: Frame) -> None:
        if self.slot is None:
            super().run(frame)
            return
        source, recipients = self.parties(frame)
        result = _no_result(frame, self.heals)
        result.source = source
        killed = 0.0
        for actor in recipients:
            frame.recipient = actor
            hit = self.strike(frame, source, actor)
            if not hit.stopped:
                result.amount += hit.amount
                result.absorbed += hit.absorbed
                result.excess += hit.excess
                killed += 1.0 if actor.dead else 0.0
        result.fields["killed"] = killed
        frame.locals[self.slot] = result

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        self.strike(frame, source, actor)

    def strike(self, frame: Frame, source: ActorState, actor: ActorState) -> damage.Hit:
        amounts = {tag: formula.number(frame) for tag, formula in self.amounts.items()}
        tags = with_tags(self.tags, self.tag_formulas, frame) if self.tag_formulas else self.tags
        sender = frame.sender if self.has_sender else None
        hit = damage.Hit(source, actor, amounts.get("", 0.0), sender, tags, evaluate(self.fields, frame))
        if self.heals:
            damage.heal(frame.state, hit, self.skip)
        elif "" in amounts:
            damage.damage(frame.state, hit, self.skip)
        else:
            parts.damage_in_parts(frame.state, hit, self.skip, amounts)
        return hit

    def miss(self) -> Action | None:
        """What to do in its place when its `if` is false."""
        return None if self.slot is None else Miss(self.slot, self.heals)


class Miss(Action):
    def __init__(self, slot: int, heals: bool) -> None:
        super().__init__()
        self.slot = slot
        self.heals = heals

    def run(self, frame: Frame) -> None:
        frame.locals[self.slot] = _no_result(frame, self.heals)


def _no_result(frame: Frame, heals: bool) -> Event:
    result = Event(events.HEAL_DEALT if heals else events.DAMAGE_DEALT, frame.sender.caster)
    result.fields = {**frame.state.library.events.defaults(result.type.name), "killed": 0.0}
    return result


def _strike(values: Values) -> Action:
    amount = values["heal" if "heal" in values.linked else "damage"]
    if isinstance(amount, Formula) and values["as"] is None and not tag_formulas(values["tags"]):
        return Strike(values, amount)
    return FullStrike(values)


class Modify(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        modifiers: dict[str, Values] = values["modify"]
        self.entries: list[tuple[str, str, Formula]] = [
            (name, operation, formula)
            for name, given in modifiers.items()
            for operation, formula in ModifierDef(given).operations
        ]

    def run(self, frame: Frame) -> None:
        event = event_of(frame)
        modifiers = [] if event.modifiers is None else event.modifiers[:]
        for name, operation, formula in self.entries:
            # A field that is no number fails here, where there is a handler to blame.
            as_number(read_event(event, name))
            modifiers.append(EventModifier(name, operation, formula.number(frame), frame.sender, formula.place))
        event.modifiers = modifiers


EVENT_MODIFIER: Final = modifier(
    "event modifier", NUMBER, "A change to one number of an event, by the action `modify`.", "the last one given wins"
)
_STRIKE: Final = (
    TAGS,
    WITH_FIELDS,
    Field("skip", Many(Choice(damage.STAGES)), "Stages to leave out."),
    Field(
        "as",
        Local(),
        "A local name for the result. Its `amount`, `absorbed`, `excess` and `killed` are summed over the recipients.",
    ),
)

VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "damage",
        "Deals damage.",
        _strike,
        Expr(as_map=MapOf(NUMBER, keys="tags")),
        "an amount, or a map from tag to amount for one hit in parts",
        Recipients(),
        _STRIKE,
    ),
    Verb("heal", "Restores health.", _strike, NUMBER, "an amount", Recipients(), _STRIKE),
    Verb(
        "modify",
        "Modifies numbers of the event that is being handled. All its modifiers are applied together after its last "
        "handler, by the formula for stats.",
        Modify,
        MapOf(EVENT_MODIFIER, keys="event"),
        "a map from a path, such as `event.amount`, to an [event modifier](#event-modifier)",
    ),
)
