"""Playing one scenario, step by step, until it ends or fails."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import cast

from buffkit import limits
from buffkit.actions.choice_verbs import terms_in
from buffkit.actions.value_types import as_actor
from buffkit.bridge.frequent_calls import pass_time
from buffkit.bridge.wording import figure
from buffkit.clock import SECOND, to_units
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import Values
from buffkit.definitions.library import ScenarioDef, Step
from buffkit.dispatch.running import run_actions
from buffkit.errors import HandlerError, Place, Problem
from buffkit.formula.nodes import Formula
from buffkit.formula.values import round_down, show
from buffkit.rules import abilities, actors
from buffkit.rules.plans import HostedMind, Mind
from buffkit.scenario.fights import Fight, FightResult
from buffkit.scenario.log import LogEntry
from buffkit.scenario.narrator import Narrator
from buffkit.state.records import ActorState, SenderState
from buffkit.state.world import UNSET, Frame, WorldState
from buffkit.world.content import Content
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, extensions_of, library_of, state_of
from buffkit.world.python_plans import PlanFunction, function_for, wishes
from buffkit.world.space import Space, Walls

_TOLERANCE = 1e-6
_NOBODY = {"source": None, "target": None, "sender": None}


class ScenarioRun:
    """`failures` is empty if it passed. It stops at the first step that fails.

    `plans` stand in for those of the actors that have these names, or else definitions of these names.
    """

    def __init__(
        self,
        content: Content,
        name: str,
        on_entry: Callable[[LogEntry], object],
        seed: int | None = None,
        plans: Mapping[str, PlanFunction] | None = None,
    ) -> None:
        self.scenario: ScenarioDef = library_of(content).scenarios[name]
        self.failures: list[Problem] = []
        self.place = self.scenario.place
        self.locals: list[object] = [UNSET] * self.scenario.locals
        self.cues: list[str] = []
        self.on_entry = on_entry
        self.plans = {**extensions_of(content).plans, **(plans or {})}
        # By id, as a restored actor keeps only the part of its definition that a world needs.
        self.cast: dict[int, ActorDef] = {}
        self.ongoing: Fight | None = None
        self.outcomes: list[FightResult] = []
        self.space = (
            Walls(self.scenario.walls) if self.scenario.walls else cast(Space | None, extensions_of(content).space)
        )
        self.enter(
            World(content, self.scenario.seed if seed is None else seed, space=self.space, on_error=self.take_error)
        )
        self.state.rolls = list(self.scenario.rolls)
        self.state.answers = self.scenario.answers or None

    def enter(self, world: World) -> None:
        self.world = world
        self.state = state_of(world)
        self.observe()
        world.on_cue(lambda cue: self.cues.append(cue.name))

    def observe(self) -> None:
        self.log = Narrator(self.world, self.on_entry)
        self.log.tracer.step = self.origin

    def origin(self) -> Place:
        """Where what is now being done is written: the entry of a plan, or else the step."""
        mind = None if self.ongoing is None else self.ongoing.deciding
        return self.place if mind is None else mind.place

    def tell(self, event: str, text: str, fields: dict[str, object]) -> None:
        self.log.add(event, text, fields)

    def prepare(self, definition: ActorDef) -> ActorState:
        return actors.prepare(self.state, definition, definition.name)

    def spawn(self, state: WorldState, slot: int, definition: ActorDef) -> None:
        actor = self.prepare(definition)
        self.locals[slot] = actor
        self.cast[actor.id] = definition
        actors.enter(state, actor, math.inf)

    def play(self) -> list[Problem]:
        for slot, definition in enumerate(self.scenario.actors):
            self.place = definition.place
            bridge_of(self.world).run(self.spawn, slot, definition)
            if self.failures:
                return self.failures
        for step in self.scenario.steps:
            self.place = step.values.place
            try:
                self.take_step(step)
            except HandlerError as error:
                self.take_error(error)
            if self.failures:
                break
        return self.failures

    def fail(self, message: str, place: Place | None = None) -> None:
        self.failures.append(Problem.at(place or self.place, message))

    def take_error(self, error: HandlerError) -> None:
        is_elsewhere = error.place is not None and not error.place.path.startswith(self.place.path)
        self.fail(error.message + (f" (in the step at {self.place.position})" if is_elsewhere else ""), error.place)

    def frame(self) -> Frame:
        """Each step is run by `environment` at level 1, as a sender of its own, with the scenario's locals."""
        sender = SenderState(self.scenario, self.state.environment, 1)
        sender.id = self.state.next_serial()
        sender.ended = False
        frame = Frame(self.state, sender, sender.owner)
        frame.locals = self.locals
        return frame

    def take_step(self, step: Step) -> None:
        frame = self.frame()
        if step.action is not None:
            bridge_of(self.world).run(run_actions, step.action, frame, None)
        elif step.verb in ("wait", "fight", "rounds"):
            getattr(self, step.verb)(step.values, frame)
        else:
            bridge_of(self.world).run(lambda state: getattr(self, step.verb)(step.values, frame))

    def wait(self, values: Values, frame: Frame) -> None:
        units = _span(values["wait"].number(frame), "a wait")
        self.pass_frames(units, _frame_length(values, frame, units, "wait"))

    def fight(self, values: Values, frame: Frame) -> None:
        units = _span(values["fight"].number(frame), "a fight")
        length = _frame_length(values, frame, units, "fight")
        with self.fighting(self.pass_time if length == math.inf else partial(self.pass_frames, length=length)) as fight:
            fight.in_real_time(units)

    def rounds(self, values: Values, frame: Frame) -> None:
        most = round_down(values["rounds"].number(frame))
        if not 0 <= most <= limits.ROUNDS:
            raise HandlerError(f"'rounds' must be from 0 to {limits.ROUNDS:,}, but is {show(most)}")
        pause = _span(values["seconds"].number(frame), "the time after a round") / SECOND
        with self.fighting(self.pass_time) as fight:
            fight.in_rounds(int(most), values["initiative"], values["actions"], pause, self.locals)

    @contextmanager
    def fighting(self, pass_time: Callable[[int], None]) -> Iterator[Fight]:
        fight = self.ongoing = Fight(self.world, self.make_mind, pass_time, self.failures)
        try:
            yield fight
        except HandlerError as error:
            self.take_error(error)
        self.ongoing = None
        self.outcomes.append(fight.outcome())
        if not self.failures:
            self.tell_outcome(self.outcomes[-1])

    def make_mind(self, actor: ActorState, rest: int) -> Mind | None:
        kind = actor.definition.listed()
        function = function_for(self.plans, actor)
        if function is not None:
            return HostedMind(self.state, actor, partial(wishes, bridge_of(self.world), function, actor), rest)
        definition = self.cast.get(actor.id, kind)
        if definition is None or not definition.plan:
            return None
        return Mind(self.state, actor, definition.plan, self.locals, rest)

    def tell_outcome(self, outcome: FightResult) -> None:
        result = f"won by {' and '.join(outcome.winners)}" if outcome.winners else "a draw"
        length = f"in round {outcome.rounds}" if outcome.rounds else f"after {figure(outcome.seconds)} s"
        fields = {"winners": list(outcome.winners), "seconds": outcome.seconds, "rounds": outcome.rounds}
        self.tell("fight.end", f"The fight is {result} {length}", {**_NOBODY, **fields})

    def pass_frames(self, units: int, length: float) -> None:
        while not self.failures:
            frame = int(min(units, length))
            self.pass_time(frame)
            units -= frame
            if units <= 0:
                break

    def pass_time(self, units: int) -> None:
        pass_time(bridge_of(self.world), self.state, units, units / SECOND)

    def use(self, values: Values, frame: Frame) -> None:
        actor = as_actor(values["from"].value(frame))
        target = None if values["to"] is None else values["to"].value(frame)
        ability = values["use"]
        if values.written.isdisjoint(("level", "with", "owned")):
            refusal = abilities.use(self.state, actor, ability, target).refusal
        else:
            refusal = abilities.use_on_terms(self.state, actor, ability, target, terms_in(values, frame)).refusal
        if values["as"] is not None:
            frame.locals[values["as"]] = not refusal
            if values["refused"] is None:
                return
        expected = values["refused"] or ""
        if refusal != expected:
            outcomes = [f"refused as '{reason}'" if reason else "used" for reason in (expected, refusal)]
            self.fail(f"expected {ability.name} to be {outcomes[0]}, but it was {outcomes[1]}")

    def expect(self, values: Values, frame: Frame) -> None:
        expectations: dict[tuple[str, Formula], Formula] = values["expect"]
        for (_, subject), wanted in expectations.items():
            actual = subject.value(frame)
            expected = wanted.value(frame)
            if not _agree(actual, expected):
                self.fail(f"expected {show(expected)}, but got {show(actual)}", subject.place)

    def expect_cues(self, values: Values, frame: Frame) -> None:
        expected: list[str] = values["expect_cues"]
        if self.cues != expected:
            self.fail(f"expected the cues [{', '.join(expected)}], but got [{', '.join(self.cues)}]")
        self.cues.clear()

    def actors(self) -> list[ActorState]:
        return list(self.state.actors.values())


def _span(seconds: float, what: str) -> int:
    if not 0 <= seconds <= limits.LONGEST_TICK:
        raise HandlerError(f"{what} must be from 0 to {limits.LONGEST_TICK:g} seconds, but is {show(seconds)}")
    return int(to_units(seconds))


def _frame_length(values: Values, frame: Frame, units: int, what: str) -> float:
    length = math.inf if values["step"] is None else to_units(values["step"].number(frame))
    if units and not units <= length * limits.WAIT_FRAMES:
        raise HandlerError(f"'step' cuts this {what} into more than the limit of {limits.WAIT_FRAMES:,} frames")
    return length


def _agree(actual: object, expected: object) -> bool:
    if isinstance(actual, float) and isinstance(expected, float):
        return actual == expected or abs(actual - expected) <= _TOLERANCE
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(_agree, actual, expected))
    return actual == expected
