"""Playing a scenario once, with no log, and measuring it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from buffkit import events
from buffkit.balance.variants import Variant
from buffkit.clock import SECOND
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.library import ScenarioDef
from buffkit.definitions.senders import SenderDef
from buffkit.dispatch.audience import set_tap
from buffkit.events import EventType
from buffkit.rules import buffs, membership
from buffkit.scenario.fights import Fight, FightResult, Sides, side_of
from buffkit.scenario.plans import PlanFunction
from buffkit.scenario.runner import ScenarioRun
from buffkit.schema.figures import Figure
from buffkit.state.records import ActorState, BuffState
from buffkit.state.schedule import DELAY
from buffkit.state.work import Event
from buffkit.world.facade import World

Plans = Mapping[str, PlanFunction]
# An actor's name and an effect's.
Wearing = tuple[str, str]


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


def standing_figures(scenario: ScenarioDef) -> list[Figure]:
    """Those that are given even if they are always 0."""
    figures: list[Figure] = [("draw_rate",), ("failure_rate",), ("fight_length",)]
    figures += [("rounds",)] if any(step.verb == "rounds" for step in scenario.steps) else []
    for actor in scenario.actors:
        figures += [("win_rate", actor.team or actor.name), ("deaths", actor.name)]
        figures += [(family, way, actor.name) for family in ("damage", "healing") for way in ("by_actor", "taken")]
    return figures


class Meter(ScenarioRun):
    """It hears every event, as a log does, so the world does just what `buffkit run` shows; but it traces no causes."""

    def __init__(self, variant: Variant, name: str, seed: int, plans: Plans | None = None) -> None:
        super().__init__(variant.content, name, lambda entry: None, seed, plans)
        self.boost = variant.boost
        self.figures: dict[Figure, float] = defaultdict(float)
        # By each sender's id, the ability or effect that is credited with what it does.
        self.credited: dict[int, SenderDef] = {}
        self.worn: dict[Wearing, set[int]] = defaultdict(set)
        self.since: dict[Wearing, float] = {}
        self.spans: list[tuple[Wearing, float, float]] = []
        self.in_turns = is_in_turns(self.scenario)
        # The clock of uptime runs only in fights. A scenario with no fight step is all one fight.
        self.has_fights = has_fight(self.scenario)
        self.began: int | None = None if self.has_fights else 0
        self.banked = 0.0
        self.sides: Sides | None = None

    def observe(self) -> None:
        self.hearers: dict[EventType, Callable[[Event], None]] = {
            events.DAMAGE_TAKEN: lambda event: self.hear_hit(event, "damage", "overkill"),
            events.HEAL_TAKEN: lambda event: self.hear_hit(event, "healing", "overheal"),
            events.ABILITY_STARTED: self.hear_start,
            events.ABILITY_CAST: self.hear_cast,
            events.PROJECTILE_LAUNCHED: self.hear_making,
            events.AREA_CREATED: self.hear_making,
            events.EFFECT_CREATED: self.hear_buff,
            events.EFFECT_SLEPT: self.hear_buff,
            events.EFFECT_WOKE: self.hear_buff,
            events.EFFECT_DESTROYED: self.hear_ending,
            events.DIED: self.hear_death,
            events.TURN_END: self.hear_turn,
        }
        set_tap(self.state, self.hear)
        membership.track_dormancy_for(self.state, self.state.library.events.types)
        self.state.spill = self.hear_spill

    def tell(self, event: str, text: str, fields: dict[str, object]) -> None:
        pass

    def prepare(self, definition: ActorDef) -> ActorState:
        actor = super().prepare(definition)
        if self.boost is not None and definition.name in self.boost.actors:
            actor.stats[self.state.library.stats[self.boost.stat].slot].bonus += self.boost.step
            actor.epoch += 1
        return actor

    @contextmanager
    def fighting(self, pass_time: Callable[[int], None]) -> Iterator[Fight]:
        self.began = self.state.time
        with super().fighting(pass_time) as fight:
            yield fight
        self.banked, self.began = self.clock(), None

    def pass_time(self, units: int) -> None:
        if not self.has_fights and self.sides is None:
            self.sides = Sides(self.state)
        super().pass_time(units)

    def clock(self) -> float:
        """Seconds of fighting so far, or turns."""
        is_running = self.began is not None and not self.in_turns
        return self.banked + ((self.state.time - (self.began or 0)) / SECOND if is_running else 0.0)

    def hear(self, event: Event) -> None:
        hearer = self.hearers.get(event.type)
        if hearer is not None:
            hearer(event)

    def count(self, amount: float, *figure: str) -> None:
        # Infinite damage, or a shield that never breaks, has no mean.
        if 0.0 < amount < math.inf:
            self.figures[figure] += amount

    def hear_hit(self, event: Event, family: str, waste: str) -> None:
        assert isinstance(event.target, ActorState)
        actor, amount = event.source.name, event.amount
        sender = None if event.sender is None else self.credited.get(event.sender.id, event.sender.definition)
        kind, name = ("other", "scenario") if sender is None else (sender.kind, sender.name)
        self.count(amount, family, "by_actor", actor)
        self.count(amount, family, "by_team", side_of(event.source))
        self.count(amount, family, f"by_{kind}" if kind in ("ability", "effect") else "by_other", name)
        self.count(amount, family, "breakdown", actor, name)
        self.count(amount, family, "taken", event.target.name)
        self.count(event.absorbed, family, "absorbed", event.target.name)
        self.count(event.excess, "wasted", waste, actor)

    def hear_cast(self, event: Event) -> None:
        assert event.sender is not None
        self.hear_start(event)
        self.count(1.0, "uses", event.source.name, event.sender.definition.name)

    def hear_making(self, event: Event) -> None:
        assert event.sender is not None
        cause, timer = self.state.cause, self.state.firing
        maker = None
        if cause is not None and cause.depth:
            maker = None if cause.sender is None else cause.sender.id
        elif timer is not None and timer.kind() == DELAY:
            # A delay's actions run in no handler, but its timer has the age of the sender that set it.
            maker = timer.age()
        self.credited[event.sender.id] = self.credited.get(maker or 0, event.sender.definition)

    def hear_start(self, event: Event) -> None:
        assert event.sender is not None
        self.credited[event.sender.id] = event.sender.definition

    def hear_buff(self, event: Event) -> None:
        buff = event.sender
        assert isinstance(buff, BuffState)
        self.hear_start(event)
        if buff.effect.instant:
            return
        wearing = (buff.owner.name, buff.effect.name)
        worn = self.worn[wearing]
        if buff.was_active and not buff.ended:
            worn.add(buff.id)
            self.since.setdefault(wearing, self.clock())
        else:
            worn.discard(buff.id)
            if not worn and wearing in self.since:
                self.spans.append((wearing, self.since.pop(wearing), self.clock()))

    def hear_ending(self, event: Event) -> None:
        self.hear_buff(event)
        buff = event.sender
        if isinstance(buff, BuffState) and buff.effect.shield_slot >= 0:
            self.count(buffs.shield_of(buff), "wasted", "shields", buff.caster.name)

    def hear_death(self, event: Event) -> None:
        assert isinstance(event.target, ActorState)
        self.count(1.0, "deaths", event.target.name)

    def hear_turn(self, event: Event) -> None:
        if self.in_turns and self.began is not None:
            self.banked += 1

    def hear_spill(self, actor: ActorState, pool: str, amount: float) -> None:
        if not actor.dead:
            self.count(amount, "wasted", "pools", actor.name, pool)

    def measure(self) -> Run:
        try:
            self.play()
        except (Exception, SystemExit) as error:
            self.fail(f"{type(error).__name__}: {error}")
        if not self.has_fights:
            winners = () if self.failures else (self.sides or Sides(self.state)).winners()
            self.outcomes.append(FightResult(winners, self.state.time / SECOND, 0))
        winners = self.outcomes[-1].winners if self.outcomes else ()
        for team in winners:
            self.count(1.0, "win_rate", team)
        self.count(float(not winners and not self.failures), "draw_rate")
        self.count(float(bool(self.failures)), "failure_rate")
        self.count(math.fsum(outcome.seconds for outcome in self.outcomes), "fight_length")
        self.count(float(sum(outcome.rounds for outcome in self.outcomes)), "rounds")
        whole = self.clock()
        self.spans += [(wearing, start, whole) for wearing, start in self.since.items()]
        for wearing, start, end in self.spans if whole else ():
            self.count((end - start) / whole, "uptime", *wearing)
        failure = str(self.failures[0]) if self.failures else None
        return Run(seed=self.world.seed, winners=winners, failure=failure, world=self.world, _figures=self.figures)
