"""Playing a scenario once, with no log, and measuring it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from buffkit import events
from buffkit.balance.tally import Origin, Tally
from buffkit.balance.variants import BoostedRun, Variant
from buffkit.clock import SECOND
from buffkit.content.figures import counted_fields
from buffkit.definitions.base import HEAR_SELF
from buffkit.definitions.library import ScenarioDef
from buffkit.dispatch.audience import set_tap
from buffkit.errors import HandlerError
from buffkit.events import EventType
from buffkit.rules import buffs, flows, membership
from buffkit.rules.plans import frame_for
from buffkit.rules.sides import Sides, side_of
from buffkit.scenario.fights import Fight, FightResult
from buffkit.schema.figures import Figure
from buffkit.state.records import ActorState, BuffState, CastState
from buffkit.state.schedule import DELAY
from buffkit.state.work import Event
from buffkit.world.facade import World
from buffkit.world.python_plans import PlanFunction

Plans = Mapping[str, PlanFunction]
_OF_THE_SCENARIO: Origin = ("other", "scenario", "", "")
_PERIODS = frozenset({events.EFFECT_PERIOD, events.ABILITY_PERIOD, events.AREA_PERIOD})


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """One playing of a scenario, with its `world` as it was left. With no `winners` or `failure` it was a draw."""

    seed: int
    """The seed of the run's world."""
    winners: tuple[str, ...]
    """The teams that won. It is empty after a draw."""
    failure: str | None
    """The first thing that failed in the run, or `None`."""
    world: World = field(repr=False, compare=False)
    """The world as the run left it."""
    _figures: dict[Figure, float] = field(repr=False)

    @property
    def figures(self) -> dict[str, float]:
        """By path. One that is left out is 0."""
        return {".".join(figure): value for figure, value in self._figures.items()}


def has_fight(scenario: ScenarioDef) -> bool:
    return any(step.verb in ("fight", "rounds") for step in scenario.steps)


def is_in_turns(scenario: ScenarioDef) -> bool:
    verbs = {step.verb for step in scenario.steps}
    return "rounds" in verbs and "fight" not in verbs


def length_of(scenario: ScenarioDef) -> Figure:
    return ("rounds",) if is_in_turns(scenario) else ("fight_length",)


def damage_of(scenario: ScenarioDef, way: str, whom: str) -> Figure:
    """Damage a second, or in a fight if it goes in turns. `way` is "by_actor" or "by_team"."""
    return ("damage", way, whom) if is_in_turns(scenario) else ("damage", "per_second", way, whom)


def standing_figures(scenario: ScenarioDef) -> list[Figure]:
    """Those that are given even if they are always 0."""
    figures: list[Figure] = [("draw_rate",), ("failure_rate",), ("fight_length",)]
    figures += [("rounds",)] if any(step.verb == "rounds" for step in scenario.steps) else []
    for actor in scenario.actors:
        figures += [("win_rate", actor.team or actor.name), ("deaths", actor.name)]
        figures += [(family, way, actor.name) for family in ("damage", "healing") for way in ("by_actor", "taken")]
    return figures + [("figures", name) for name in scenario.figures]


class Meter(BoostedRun):
    """It hears only the events that it counts, and traces no causes."""

    def __init__(self, variant: Variant, name: str, seed: int, plans: Plans | None = None) -> None:
        super().__init__(variant.content, name, lambda entry: None, seed, plans, variant.boost)
        self.tally = Tally()
        # By each sender's id.
        self.origins: dict[int, Origin] = {}
        self.in_turns = is_in_turns(self.scenario)
        # The clock of uptime runs only in fights. A scenario with no fight step is all one fight.
        self.has_fights = has_fight(self.scenario)
        self.began: int | None = None if self.has_fights else 0
        self.banked = 0.0
        self.sides: Sides | None = None

    def observe(self) -> None:
        of_damage, of_healing = (counted_fields(self.state.library, event) for event in ("damage", "heal"))
        self.hearers: dict[EventType, Callable[[Event], None]] = {
            events.DAMAGE_TAKEN: lambda event: self.hear_hit(event, "damage", of_damage),
            events.HEAL_TAKEN: lambda event: self.hear_hit(event, "healing", of_healing),
            events.ABILITY_STARTED: self.hear_start,
            events.ABILITY_CAST: self.hear_cast,
            events.PROJECTILE_LAUNCHED: self.hear_making,
            events.AREA_CREATED: self.hear_making,
            events.EFFECT_CREATED: self.hear_new_buff,
            events.EFFECT_MERGED: self.hear_application,
            events.EFFECT_SLEPT: self.hear_buff,
            events.EFFECT_WOKE: self.hear_buff,
            events.EFFECT_DESTROYED: self.hear_ending,
            events.DIED: self.hear_death,
            events.TURN_END: self.hear_turn,
        }
        set_tap(self.state, self.hear, events.bits(*self.hearers))
        membership.track_dormancy_for(self.state, self.state.library.events.types)
        self.state.spill = self.hear_spill
        self.state.payment = self.hear_payment

    def tell(self, event: str, text: str, fields: dict[str, object]) -> None:
        pass

    @contextmanager
    def fighting(self, pass_time: Callable[[int], None]) -> Iterator[Fight]:
        self.began = self.state.time
        with super().fighting(pass_time) as fight:
            yield fight
        self.banked, self.began = self.clock(), None
        for mind in filter(None, fight.minds.values()):
            self.tally.count(mind.idle_turns if self.in_turns else mind.idle_time / SECOND, "idle", mind.actor.name)

    def pass_frames(self, units: int, length: float) -> None:
        if not self.has_fights and self.sides is None:
            self.sides = Sides(self.state)
        super().pass_frames(units, length)

    def clock(self) -> float:
        """Seconds of fighting so far, or turns."""
        is_running = self.began is not None and not self.in_turns
        return self.banked + ((self.state.time - (self.began or 0)) / SECOND if is_running else 0.0)

    def hear(self, event: Event) -> None:
        hearer = self.hearers.get(event.type)
        if hearer is not None:
            hearer(event)

    def hear_hit(self, event: Event, family: str, counted: list[str]) -> None:
        assert isinstance(event.target, ActorState)
        source, sender, cause = event.source, event.sender, self.state.cause
        if sender is None:
            origin = _OF_THE_SCENARIO
        else:
            origin = self.origins.get(sender.id) or (sender.definition.kind, sender.definition.name, "", "")
        handler = cause.handler if cause is not None and cause.depth and cause.sender is sender else None
        is_tick = handler is not None and handler.hear == HEAR_SELF and not _PERIODS.isdisjoint(handler.events)
        fields = [name for name in counted if event.fields[name]] if counted else counted
        self.tally.hit(
            family,
            source.name,
            side_of(source),
            event.target.name,
            origin,
            is_tick,
            event.amount,
            event.absorbed,
            event.excess,
            fields,
        )

    def hear_start(self, event: Event) -> None:
        assert event.sender is not None
        ability = event.sender.definition.name
        self.origins[event.sender.id] = ("ability", ability, event.source.name, ability)

    def hear_cast(self, event: Event) -> None:
        assert event.sender is not None
        self.hear_start(event)
        self.tally.count(1.0, "uses", event.source.name, event.sender.definition.name)

    def hear_payment(self, cast: CastState, pool: str, amount: float) -> None:
        self.tally.count(amount, "spent", cast.caster.name, cast.ability.name, pool)

    def maker(self) -> Origin | None:
        """The origin of the sender whose actions are running."""
        cause, timer = self.state.cause, self.state.firing
        if cause is not None and cause.depth:
            return None if cause.sender is None else self.origins.get(cause.sender.id)
        # A delay's actions run in no handler, but its timer has the age of the sender that set it.
        return self.origins.get(timer.age()) if timer is not None and timer.kind() == DELAY else None

    def hear_making(self, event: Event) -> None:
        assert event.sender is not None
        definition = event.sender.definition
        self.origins[event.sender.id] = self.maker() or (definition.kind, definition.name, "", "")

    def hear_application(self, event: Event) -> None:
        """A buff is credited with its own hits. They also count for the cast that applied it last."""
        buff = event.sender
        assert buff is not None
        # An aura's buff is applied by no action, but is linked to its area.
        maker = self.maker() if buff.parent is None else self.origins.get(buff.parent.id)
        _, _, caster, ability = maker or _OF_THE_SCENARIO
        self.origins[buff.id] = ("effect", buff.definition.name, caster, ability)

    def hear_new_buff(self, event: Event) -> None:
        self.hear_application(event)
        self.hear_buff(event)

    def hear_buff(self, event: Event) -> None:
        buff = event.sender
        assert isinstance(buff, BuffState)
        if not buff.effect.instant:
            wearing = (buff.owner.name, buff.effect.name)
            self.tally.buff(wearing, buff.id, buff.was_active and not buff.ended, self.clock())

    def hear_ending(self, event: Event) -> None:
        self.hear_buff(event)
        buff = event.sender
        if isinstance(buff, BuffState) and buff.effect.shield_slot >= 0:
            self.tally.count(buffs.shield_of(buff), "wasted", "shields", buff.caster.name)

    def hear_death(self, event: Event) -> None:
        assert isinstance(event.target, ActorState)
        self.tally.count(1.0, "deaths", event.target.name)

    def hear_turn(self, event: Event) -> None:
        if self.in_turns and self.began is not None:
            self.banked += 1

    def hear_spill(self, actor: ActorState, pool: str, amount: float) -> None:
        if not actor.dead:
            self.tally.count(amount, "wasted", "pools", actor.name, pool)

    def measure(self) -> Run:
        try:
            self.play()
        except (Exception, SystemExit) as error:
            self.fail(f"{type(error).__name__}: {error}")
        for actor in self.state.actors.values() if self.state.library.has_drift else ():
            for held in actor.pools:
                if held.flow is not None and (wasted := flows.overflow(held, held.flow, self.state.time)):
                    self.hear_spill(actor, held.pool.name, wasted)
        if not self.has_fights:
            winners = () if self.failures else (self.sides or Sides(self.state)).winners()
            self.outcomes.append(FightResult(winners, self.state.time / SECOND, 0))
        winners = self.outcomes[-1].winners if self.outcomes else ()
        tally = self.tally
        for team in winners:
            tally.count(1.0, "win_rate", team)
        tally.count(float(not winners and not self.failures), "draw_rate")
        tally.count(float(bool(self.failures)), "failure_rate")
        tally.count(float(sum(outcome.rounds for outcome in self.outcomes)), "rounds")
        tally.finish(self.clock(), math.fsum(outcome.seconds for outcome in self.outcomes))
        self.add_own_figures(tally.figures)
        failure = str(self.failures[0]) if self.failures else None
        return Run(seed=self.world.seed, winners=winners, failure=failure, world=self.world, _figures=tally.figures)

    def add_own_figures(self, figures: dict[Figure, float]) -> None:
        """A figure that cannot be worked out fails the run, and counts as 0."""
        for name, own in self.scenario.figures.items():
            inputs = [figures.get(figure, 0.0) for figure in own.inputs]
            value = 0.0
            try:
                value = own.formula.number(frame_for(self.state, self.state.environment, [*self.locals, *inputs]))
                cause = "" if math.isfinite(value) else "it is infinite, and so has no mean"
            except HandlerError as error:
                cause = error.message
            figures["figures", name] = 0.0 if cause else value
            if cause:
                self.fail(cause, own.formula.place)
                figures["failure_rate",] = 1.0
                figures.pop(("draw_rate",), None)
