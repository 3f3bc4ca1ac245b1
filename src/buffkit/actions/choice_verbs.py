"""Verbs by which content does what a player does: make a choice, and use an ability."""

from __future__ import annotations

from typing import Final

from buffkit.actions.combat_verbs import level_in
from buffkit.actions.naming import named
from buffkit.actions.value_types import as_actor
from buffkit.actions.verb import Verb, evaluate, places_in, source_of
from buffkit.definitions.base import Action, Values
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_items, as_list, show
from buffkit.rules import space
from buffkit.rules.abilities import use_on_terms
from buffkit.rules.judging import Terms
from buffkit.schema.common import BY_FORMULA, VALUE, WORD
from buffkit.schema.kinds import Expr, Field, Local, Recipients, Ref
from buffkit.schema.uses import TERMS
from buffkit.state.questions import Query
from buffkit.state.records import ActorState, CastState
from buffkit.state.trace import NOTE
from buffkit.state.world import Frame, WorldState


class Ask(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.name: str = values["ask"]
        self.to: Formula = values["to"]
        self.options: Formula = values["options"]
        self.default: Formula | None = values["default"]
        self.slot: int | None = values["as"]

    def run(self, frame: Frame) -> None:
        asked = self.to.value(frame)
        answer: object = None
        if isinstance(asked, ActorState):
            answer = self.put_to(frame, asked)
        elif asked is not None and not space.is_point(asked):
            answer = [self.put_to(frame, as_actor(item)) for item in as_items(asked) if item is not None]
        if self.slot is not None:
            frame.locals[self.slot] = answer

    def put_to(self, frame: Frame, actor: ActorState) -> object:
        state = frame.state
        frame.recipient = actor
        listed = self.options.value(frame)
        options = [] if listed is None else as_list(listed)
        if not options:
            return None
        query = Query()
        query.name = self.name
        query.actor = actor
        query.options = options
        # For a player too, so that the same rolls are drawn whoever answers.
        query.default = options[0] if self.default is None else self.default.value(frame)
        query.sender = frame.origin()
        answer = _answer(state, query, actor)
        if state.trace is not None:
            state.trace.add(NOTE, "answer", None, self.place, state.why, (query, answer))
        return answer


def _answer(state: WorldState, query: Query, actor: ActorState) -> object:
    if state.answers is None:
        return state.host.consult(query) if actor.player and not actor.gone else query.default
    answers = as_list(state.answers)
    state.answers = answers[1:] or None
    index = query.index_by_name(answers[0])
    if index < 0:
        raise HandlerError(
            f"the scenario answers {show(answers[0])} to '{query.name}', whose options are {show(query.options)}"
        )
    return query.choices()[index]


def terms_in(values: Values, frame: Frame) -> Terms:
    formula: Formula | None = values["level"]
    is_owned: bool = values["owned"]
    level = 0 if formula is None and is_owned else level_in(formula, frame)
    within = [frame.sender] if isinstance(frame.sender, CastState) else []
    link = frame.state.cause
    while within and link is not None and isinstance(link.sender, CastState):
        within.append(link.sender)
        link = link.parent
    return Terms(level, evaluate(values["with"], frame), is_owned, within)


class UseAbility(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.values = values
        self.ability: AbilityDef | Formula = values["use"]
        self.to: Formula = values["to"]
        self.is_aimed = "to" in values.written
        self.slot: int | None = values["as"]

    def run(self, frame: Frame) -> None:
        state = frame.state
        targets = places_in(self.to.value(frame))
        actor = source_of(self.values["from"], frame)
        is_used = False
        for target in targets:
            frame.recipient = target
            ability = named(self.ability, "ability", state.library.abilities, frame)
            if ability is not None:
                aim = target if self.is_aimed or ability.target != "self" else None
                is_used |= not use_on_terms(state, actor, ability, aim, terms_in(self.values, frame)).refusal
        if self.slot is not None:
            frame.locals[self.slot] = is_used


VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "ask",
        "Lets an actor choose. For a player the world waits for `World.answer`, and anyone else answers `default` at "
        "once. By default the owner is asked in an effect, and the caster elsewhere.",
        Ask,
        WORD,
        "any name, by which the host knows the question",
        Recipients("self"),
        (
            Field(
                "options",
                Expr("list"),
                "What can be chosen: any list, of actors and buffs too. If it is empty nobody is asked, and the answer "
                "is `none`.",
                "[true, false]",
            ),
            Field("default", VALUE, "The answer of anyone who is not a player; by default the first option."),
            Field("as", Local(), "A local name for the answer. If `to` is a list, it is the list of their answers."),
        ),
    ),
    Verb(
        "use",
        "Has `from` use an ability at `to`, with every check and cost. If it is refused, nothing happens. The cast "
        "whose handler runs this does not make the actor `busy`.",
        UseAbility,
        Ref("abilities", or_sender=True, as_map=BY_FORMULA),
        "an ability's name, or `it` or `event.sender` to use the same ability as that cast",
        Recipients("source", points=True),
        TERMS,
    ),
)
