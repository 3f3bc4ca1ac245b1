"""One whole content, and its scenarios."""

from __future__ import annotations

from buffkit.definitions.actors import ActorDef, Roster
from buffkit.definitions.base import Action, Definition, Reading, Values
from buffkit.definitions.numbers import WIDE, Curve, Lookup, PoolDef, StatDef
from buffkit.definitions.senders import AbilityDef, AreaDef, EffectDef, ProjectileDef, SenderDef
from buffkit.events import EventCatalogue, EventType
from buffkit.formula.nodes import TRUTH, Constant, Formula
from buffkit.geometry import fault_of_wall


class Step:
    """A step of a scenario: an `action`, or else one of the verbs that only scenarios have, with its `values`."""

    def __init__(self, verb: str, values: Values, action: Action | None) -> None:
        self.verb = verb
        self.values = values
        self.action = action


class Bounds:
    """What the mean of one figure of a balance run must stay within."""

    def __init__(self, values: Values) -> None:
        self.place = values.place
        self.low: float | None = None if values["min"] is None else values["min"].amount
        self.high: float | None = None if values["max"] is None else values["max"].amount


class OwnFigure:
    """A figure that a scenario defines. The figures in `inputs` are its formula's locals, after the scenario's."""

    def __init__(self, formula: Formula, inputs: list[tuple[str, ...]]) -> None:
        self.formula = formula
        self.inputs = inputs
        self.is_yes_or_no = formula.node.result == TRUTH


def _is_pair(value: object, kind: type) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(isinstance(item, kind) for item in value)


def _answer(written: object) -> object:
    """As formulas hold it. Text may have a formula's quotes, but needs none."""
    if isinstance(written, list):
        return [_answer(item) for item in written]
    if isinstance(written, str):
        return None if written == "none" else written[1:-1] if written[:1] == written[-1:] == "'" else written
    return float(written) if isinstance(written, int) and not isinstance(written, bool) else written


class ScenarioDef(SenderDef):
    """Its actors are the first of its `locals`."""

    def __init__(self, name: str) -> None:
        super().__init__("scenario", name, [], False)
        self.seed = 0
        self.rolls: list[float] = []
        self.answers: list[object] = []
        self.actors: list[ActorDef] = []
        self.walls: list[list[list[float]]] = []
        self.steps: list[Step] = []
        self.locals = 0
        self.figures: dict[str, OwnFigure] = {}
        self.balance: dict[tuple[str, ...], Bounds] = {}

    def fill(self, values: Values) -> None:
        Definition.fill(self, values)
        self.seed = values["seed"]
        self.rolls = values["rolls"]
        self.answers = [_answer(answer) for answer in values["answers"]]
        self.steps = values["steps"]
        if not all(0.0 <= roll <= 1.0 for roll in self.rolls):
            values.complain("rolls", "each roll must be from 0 to 1")
        if values["walls"] is not None and isinstance(values["walls"].node, Constant):
            self._take_walls(values, values["walls"].node.held)

    def _take_walls(self, values: Values, walls: object) -> None:
        for number, wall in enumerate(walls if isinstance(walls, list) else [walls], 1):
            ends = [end for end in wall if _is_pair(end, float)] if isinstance(wall, list) else []
            fault = "expected its two ends, as in walls: [[[5, -5], [5, 5]]]"
            if _is_pair(wall, list) and len(ends) == 2:
                fault = fault_of_wall(ends[0][0], ends[0][1], ends[1][0], ends[1][1])
            if fault:
                values.complain("walls", f"wall {number}: {fault}")
                return
            self.walls.append(ends)

    def bound(self, figure: tuple[str, ...], values: Values, is_share: bool) -> None:
        bounds = self.balance[figure] = Bounds(values)
        given = [limit for limit in (bounds.low, bounds.high) if limit is not None]
        if not given:
            values.complain("", "a limit needs a 'min', a 'max' or both")
        elif given[0] > given[-1]:
            values.complain("min", "'min' is above 'max'")
        elif is_share and given[-1] > 1.0:
            values.complain("", f"this is a share from 0 to 1; write {given[-1]:g}% for a percentage")


class Library:
    def __init__(self) -> None:
        self.stats: dict[str, StatDef] = {}
        self.pools: dict[str, PoolDef] = {}
        self.curves: dict[str, Curve] = {}
        self.lookups: dict[str, Lookup] = {}
        # "allies" or "neutral", under both orders of each pair of teams.
        self.relations: dict[tuple[str, str], str] = {}
        self.effects: dict[str, EffectDef] = {}
        self.abilities: dict[str, AbilityDef] = {}
        self.projectiles: dict[str, ProjectileDef] = {}
        self.areas: dict[str, AreaDef] = {}
        self.actors: dict[str, ActorDef] = {}
        self.scenarios: dict[str, ScenarioDef] = {}
        # Those of scenarios' own actors, by `ActorDef.walks_as`.
        self.walk_speeds: dict[str, Formula] = {}
        self.events = EventCatalogue()
        self.rules = Roster([], False)
        self.effects_by_id: dict[int, EffectDef] = {}
        # By name and by id, as a host may say either.
        self.effects_by_key: dict[object, EffectDef] = {}
        # Each pool comes after those that its bounds and start read.
        self.pool_order: list[PoolDef] = []
        # The events that some clock counts, and those that some handler or clock is there for.
        self.counted_events: list[EventType] = []
        self.heard_events: list[EventType] = []
        # Whether it has an `ask`.
        self.asks = False
        # Whether any live formula reads something of an actor that it does not belong to.
        self.reads_others = False
        # See `content.drift`: some value drifts; some rule has to follow one; a live formula reads `progress`.
        self.has_drift = False
        self.has_pulses = False
        self.follows_progress = False
        self.has_untargetable = False
        # Whether it selects or targets the dead, and so has a use for dead summons.
        self.keeps_corpses = False
        self.has_turning_areas = False
        # Whether the way that an actor faces can change what the content does.
        self.heeds_facing = False
        # What the start or end of a cast can reach.
        self.casting_impact = WIDE
        # The events, as bits, that a handler or a script may keep after their delivery.
        self.kept_events = 0
        # The live formulas of stats and pools.
        self.readings: list[Reading] = []
        # Stand-ins for formulas that no sender owns, and for actors spawned with no definition.
        self.nothing = SenderDef("", "", [], False)
        self.blank_actor = ActorDef("")
        # What plans and initiative are evaluated as, so that their rolls have a stream of their own.
        self.planner = SenderDef("plan", "plan", [], False)

    def senders(self) -> list[SenderDef]:
        return [*self.effects.values(), *self.abilities.values(), *self.projectiles.values(), *self.areas.values()]
