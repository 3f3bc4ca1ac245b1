"""The verb by which an actor makes a choice in mid-action."""

from __future__ import annotations

from typing import Final

from buffkit.actions.value_types import as_actor, as_items
from buffkit.actions.verb import Verb
from buffkit.definitions.base import Action, Values
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_list, show
from buffkit.rules import space
from buffkit.schema.common import VALUE, WORD
from buffkit.schema.kinds import Expr, Field, Local, Recipients
from buffkit.state.questions import Query
from buffkit.state.records import ActorState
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
)
