"""Effects, abilities, projectiles and areas."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import INF, to_units
from buffkit.definitions.base import (
    HEAR_SELF,
    ClockDef,
    Definition,
    Handler,
    HandlerTable,
    Later,
    PlainHit,
    Reading,
    Template,
    Values,
    clock_in,
    fixed,
    refuse_endless,
)
from buffkit.definitions.inputs import InputRules
from buffkit.definitions.numbers import OPERATIONS, WIDE, PoolDef, StatDef
from buffkit.formula.nodes import Formula
from buffkit.formula.values import round_down
from buffkit.tags import NO_TAGS, expand


class SenderDef(Definition):
    """`var_names` and `instant` are known before any definition is filled, as others are checked against them."""

    def __init__(self, kind: str, name: str, var_names: list[str], instant: bool) -> None:
        super().__init__(kind, name)
        # The content's definition. Only the effect of an item, which is a changed copy, is not its own original.
        self.original: SenderDef = self
        self.var_names = var_names
        self.var_slots = {var: slot for slot, var in enumerate(var_names)}
        # Without those that the engine keeps for itself, such as `motion.to`.
        self.shown_vars = [var for var in var_names if "." not in var]
        self.instant = instant
        # Toward the world's `population_limit`. An actor has only one cast of each ability at a time.
        self.is_counted = kind in ("effect", "projectile", "area")
        self.stream = f"{kind}:{name}"
        self.own_tags: list[str] = []
        self.tags = expand([name])
        self.vars: list[Formula] = []
        self.script: str | None = None
        self.table = HandlerTable([])
        self.laters: dict[str, list[Later]] = {}
        self.readings: list[Reading] = []
        # The fields that content gave it.
        self.written: set[str] = set()
        # Those of its own events that it has a handler or a script for, as bits.
        self.heard = 0
        # What writing one of its vars can reach: see `content.impacts`.
        self.vars_impact = WIDE
        self.clock: ClockDef | None = None
        self.period: Formula | None = None
        # In units, if the period is a constant.
        self.fixed_period = -1.0
        self.rate: Formula | None = None
        self.limit: Formula | None = None
        # What a refusal by its `requires` says; empty if content does not say.
        self.message: Template = []

    def fill(self, values: Values) -> None:
        super().fill(values)
        self.own_tags = values["tags"]
        self.tags = expand([self.name, *self.own_tags])
        self.vars = values["vars"]
        self.written = values.written
        self.script = values["script"]
        self.heard = 0 if self.script is None else events.bits(*events.BUILT_IN)
        self.clock = clock_in(values)
        self.period = values.linked.get("period")
        if self.period is not None and self.period.fixed and self.period.amount > 0.0:
            self.fixed_period = max(1.0, to_units(self.period.amount))
        self.rate = values.linked.get("rate")
        self.limit = values.linked.get("limit")
        if self.rate is not None and self.clock is not None:
            values.complain(
                "rate",
                "'rate' cannot go with 'clock': counted events do not run faster; write 'clock: seconds'",
            )
        if values.linked.get("do") is not None:
            self.add_handler(values["do"])
        for handler in values["on"]:
            self.add_handler(handler)

    def add_handler(self, handler: Handler) -> None:
        handler.rank = len(self.table.handlers)
        self.table = HandlerTable([*self.table.handlers, handler])
        if handler.hear == HEAR_SELF:
            self.heard |= events.bits(*handler.events)


class Cost:
    def __init__(self, pool: PoolDef, formula: Formula) -> None:
        self.pool = pool
        self.formula = formula


_SIDES: Final = {"enemy": "enemies", "ally": "allies", "dead_enemy": "enemies", "dead_ally": "allies"}


class AbilityDef(SenderDef):
    def fill(self, values: Values) -> None:
        super().fill(values)
        self.target: str = values["target"]
        self.range: Formula | None = values["range"]
        self.needs_sight: bool = values["sight"]
        self.requires: Formula | None = None if values["requires"] is None else values["requires"]["if"]
        self.cost: dict[PoolDef, Formula] = values["cost"]
        self.cooldown: Formula | None = values["cooldown"]
        self.charges: Formula = values["charges"]
        self.cast_time: Formula = values["cast_time"]
        locks: dict[str, Formula | Values] = values["lockout"]
        self.lockout: dict[str, Formula] = {
            group: lock["time"] if isinstance(lock, Values) else lock for group, lock in locks.items()
        }
        # Of the groups that are not locked for seconds.
        self.lock_clocks: dict[str, ClockDef] = {
            group: clock for group, lock in locks.items() if isinstance(lock, Values) and (clock := clock_in(lock))
        }
        self.blocked_by: list[str] = values["blocked_by"]
        channel: Values | None = values["channel"]
        self.channels = channel is not None
        self.channel_clock = clock_in(channel)
        self.channel_duration: Formula | None = None if channel is None else channel["duration"]
        self.period = None if channel is None else channel["period"]
        self.costs = [Cost(pool, formula) for pool, formula in self.cost.items()]
        self.input = InputRules(values)
        self.has_input: bool = self.input.is_used
        self.toggle: EffectDef | None = values["toggle"]
        if self.toggle is not None and self.toggle.instant:
            values.complain("toggle", f"'{self.toggle.name}' is instant, so there would be no buff to switch off")
        self.at_point: bool = self.target == "point"
        self.needs_target = self.target not in ("any", "self")
        # What the target must be among, if it must be an enemy or an ally.
        self.side: str = _SIDES.get(self.target, "")
        self.takes_the_dead = self.target.startswith("dead")
        # By path, such as `cost.mana`, the numbers that some effect modifies, each with its formula as written.
        self.modified: dict[str, Formula | None] = {}
        self.is_instant = self.cast_time.fixed and self.cast_time.amount <= 0.0
        self.has_one_charge = self.charges.fixed and self.charges.amount == 1.0
        # These need the whole content: see `content.impacts`.
        self.has_live_level = True
        self.has_steady_checks = False
        self.charges_impact = WIDE


class ModifierDef:
    def __init__(self, values: Values) -> None:
        self.add: Formula | None = values["add"]
        self.increase: Formula | None = values["increase"]
        self.multiply: Formula | None = values["multiply"]
        self.add_last: Formula | None = values["add_last"]
        self.override: Formula | None = values["override"]
        self.formulas: list[Formula] = [formula for formula in values.linked.values() if formula is not None]
        self.operations: list[tuple[str, Formula]] = [
            (operation, values[operation]) for operation in OPERATIONS if values[operation] is not None
        ]


class Merge:
    def __init__(self, values: Values) -> None:
        refresh: Formula | str = values["refresh"]
        self.refresh = refresh if isinstance(refresh, str) else "formula"
        self.time_left = None if isinstance(refresh, str) else refresh
        self.max_stacks: Formula = values["max_stacks"]
        # 0 unless `max_stacks` is a constant.
        self.fixed_most = max(1.0, round_down(self.max_stacks.amount)) if self.max_stacks.fixed else 0.0
        self.per_caster: bool = values["per"] == "caster"
        self.vars: dict[str, Formula] = values["vars"]
        self.restart_period: bool = values["restart_period"]
        self.expire_one: bool = values["expire"] == "one"
        self.expire_each: bool = values["expire"] == "each"
        self.deny: bool = values["at_limit"] == "deny"


class Item:
    """What one buff has on top of its effect: see `definitions.items`. `meta` is as a save holds it."""

    def __init__(self, title: str, meta: object, tags: list[str], modify: dict[StatDef, dict[str, float]]) -> None:
        self.title = title
        self.meta = meta
        self.tags = tags
        # In an order that does not depend on how they were given or stored.
        self.modify: dict[StatDef, dict[str, float]] = {
            stat: {operation: modify[stat][operation] for operation in OPERATIONS if operation in modify[stat]}
            for stat in sorted(modify, key=lambda stat: stat.slot)
        }

    def modify_by_name(self) -> dict[str, dict[str, float]]:
        return {stat.name: dict(amounts) for stat, amounts in self.modify.items()}


# By field, the last vars of an effect: the team that a buff gives, and whether it has placed its area.
CONTROL_VARS: Final = {"team": "team.name", "area": "area.placed"}


class EffectDef(SenderDef):
    id: int

    def fill(self, values: Values) -> None:
        super().fill(values)
        self.requires: Formula | None = None if values["requires"] is None else values["requires"]["if"]
        self.duration: Formula | None = values["duration"]
        self.tick_at_start: bool = values["tick_at_start"] and self.period is not None
        self.partial: bool = values["partial"]
        self.merge = None if values["merge"] is None else Merge(values["merge"])
        modify: dict[StatDef, Values] = values["modify"]
        self.modifiers = {stat.slot: ModifierDef(modifier) for stat, modifier in modify.items()}
        self.modified = list(modify)
        self.modified_slots = list(self.modifiers)
        self.condition: Formula | None = values["while"]
        strongest: Values | None = values["strongest"]
        self.group: str | None = None if strongest is None else strongest["group"]
        self.strength: Formula | None = None if strongest is None else strongest["by"]
        self.may_sleep = self.condition is not None or strongest is not None
        self.suppress: frozenset[str] = frozenset(values["suppress"])
        # These need the whole content: see `content.control`. The tags are those that any effect suppresses.
        self.suppressed_tags = NO_TAGS
        self.suppress_place = self.place
        self.is_suppressible = False
        self.is_capped_aura = False
        self.untargetable: bool = values["untargetable"]
        self.team: Formula | None = values["team"]
        self.area: AreaDef | None = values["area"]
        # Whether `rules.control` looks after its buffs.
        self.controls = self.untargetable or self.team is not None or self.area is not None
        if self.area is not None and self.area.instant:
            values.complain("area", f"{self.area.name} has 'do', so it is instant and cannot follow anyone")
        self.until: Formula | None = values["until"]
        # Its dormancy or its `until` rests on a value that drifts.
        self.is_pulsed = False
        self.immune: frozenset[str] = frozenset(values["immune"])
        # By ability and then by path. It needs the abilities' tags: see `content.ability_modifiers`.
        self.ability_modifiers: dict[AbilityDef, list[tuple[str, ModifierDef]]] = {}
        self.written_ability_modifiers: dict[str, dict[str, Values]] = values["modify_abilities"]
        self.uses_slot = -1
        if values["uses"] is not None:
            self.uses_slot = len(self.vars)
            self.vars = [*self.vars, values["uses"]]
            if not self.written_ability_modifiers:
                values.complain("uses", "'uses' counts the uses of what is in 'modify_abilities', and that is missing")
        self.shield_slot = -1
        if values["shield"] is not None:
            self.shield_slot = len(self.vars)
            self.vars = [*self.vars, values["shield"]["amount"]]
        # A motion's `to` and `within` are kept as two vars, from this slot on.
        self.motion_slot = len(self.vars)
        motion: Values | None = values["motion"]
        self.motion_speed: Formula | None = None if motion is None else motion["speed"]
        self.motion_stays: bool = motion is not None and motion["stay"]
        self.motion_ignores_walls: bool = motion is not None and motion["through_walls"]
        if motion is not None:
            self.vars = [*self.vars, motion["to"], motion["within"]]
            refuse_endless(values, "to", "speed", inner="motion")
        self.team_slot = self.var_slots.get(CONTROL_VARS["team"], -1)
        self.area_slot = self.var_slots.get(CONTROL_VARS["area"], -1)
        if self.team_slot >= 0:
            self.vars = [*self.vars, self.team or fixed(None)]
        if self.area_slot >= 0:
            self.vars = [*self.vars, fixed(False)]
        self.grants: list[AbilityDef] = values["grants"]
        self.undying: bool = values["undying"]
        self.survives_death: bool = values["survives_death"]
        self.offline: str = values["offline"]
        self.item: Item | None = None
        # What the coming, going or changing of one of its buffs can reach.
        self.impact = WIDE
        # For the fast paths: see `content.fast_paths`. The fixed time is a plain tick's period, or else the duration.
        self.plain_instant: PlainHit | None = None
        self.plain_tick: PlainHit | None = None
        self.only_modifies = False
        self.has_fast_timers = False
        self.fixed_seconds = INF
        self.fixed_units = INF
        self.fixed_delay = 0
        self.visible: str = values["visible"]

    def note_suppressed(self, tags: frozenset[str]) -> None:
        self.suppressed_tags = tags
        self.is_suppressible = not self.instant and not tags.isdisjoint(self.tags)
        self.may_sleep = self.may_sleep or self.is_suppressible


class ProjectileDef(SenderDef):
    def fill(self, values: Values) -> None:
        super().fill(values)
        self.speed: Formula | None = values["speed"]
        self.accelerate: Formula | None = values["accelerate"]
        self.max_speed: Formula | None = values["max_speed"]
        self.duration: Formula | None = values["duration"]
        self.rehit: Formula | None = values["rehit"]
        orbit: Values | None = values["orbit"]
        self.orbit_radius: Formula | None = None if orbit is None else orbit["radius"]
        self.orbit_period: Formula | None = None if orbit is None else orbit["period"]
        self.orbit_grow: Formula | None = None if orbit is None else orbit["grow"]
        self.bounces: Formula | None = values["bounces"]
        self.changes = not values.written.isdisjoint(
            ("accelerate", "max_speed", "duration", "rehit", "orbit", "bounces")
        )
        self.radius: Formula = values["radius"]
        self.pierce: Formula = values["pierce"]
        self.homing: bool = values["homing"]
        self.range: Formula | None = values["range"]
        self.hits: str = values["hits"] or ("target" if self.homing else "enemies")
        refuse_endless(values, "accelerate")
        if self.homing and self.bounces is not None:
            values.complain("bounces", "'bounces' cannot go with 'homing', which would turn it back into the wall")
        if self.orbit_grow is not None and self.range is not None:
            values.complain("range", "'range' cannot go with an orbit that grows: give it a 'duration'")
        if orbit is not None:
            refuse_endless(values, "radius", "grow", inner="orbit")
            for field in ("speed", "homing", "accelerate", "max_speed", "bounces"):
                if values[field]:
                    values.complain(field, f"'{field}' cannot go with 'orbit', which sets both its path and its speed")
        elif values.written.isdisjoint(("speed", "orbit")):
            values.complain("", "a projectile needs a 'speed', or else an 'orbit'")


class AreaDef(SenderDef):
    def fill(self, values: Values) -> None:
        super().fill(values)
        self.radius: Formula | None = values["radius"]
        self.arc: Formula | None = values["arc"]
        self.length: Formula | None = values["length"]
        self.width: Formula | None = values["width"]
        self.touch: bool = values["touch"]
        self.affects: str = values["affects"]
        self.duration: Formula | None = values["duration"]
        self.follows: bool = values["follows"]
        self.grow: Formula | None = values["grow"]
        self.catches: bool = values["catches"]
        self.turns: bool = values["turns"]
        self.solid: bool = values["solid"]
        refuse_endless(values, "grow")
        for field in ("follows", "turns", "grow", "arc") if self.solid else ():
            if values[field]:
                values.complain(
                    field, f"'{field}' cannot go with 'solid', which is for a circle or strip that stays as it is"
                )
        self.aura: EffectDef | None = values["aura"]
        self.linger: Formula = values["linger"]
        self.linger_clock: ClockDef | None = None
        self.reoffer: Formula | None = values["reoffer"]
        if self.reoffer is not None and "aura" not in values.written:
            values.complain("reoffer", "'reoffer' needs an 'aura' to offer")
        shape = [field for field in ("radius", "arc", "length", "width") if field in values.written]
        if shape not in (["radius"], ["radius", "arc"], ["length", "width"]):
            advice = "an area needs a 'radius' (with 'arc' for a cone), or else a 'length' and a 'width'"
            values.complain(shape[-1] if shape else "", advice)
