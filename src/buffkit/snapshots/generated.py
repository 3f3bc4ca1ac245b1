"""Written by `tools/make_state_code.py` from the records' declared fields. Do not edit it.

A layout lists a record's saved fields: the attribute, its name in a save, its type, and the default that is left out.
"""

from __future__ import annotations

from typing import Final, cast

from buffkit import limits
from buffkit.clock import INF
from buffkit.definitions.senders import AbilityDef
from buffkit.geometry import Shape
from buffkit.state.paths import Course, Flight
from buffkit.state.questions import Query
from buffkit.state.records import (
    BETWEEN_TICKS,
    NO_ENTRIES,
    NONE_YET,
    ActorState,
    AreaState,
    Blow,
    BuffState,
    CastState,
    Dose,
    Flow,
    Hands,
    Innate,
    PoolState,
    Press,
    ProjectileState,
    Recharge,
    SenderState,
    StatState,
)
from buffkit.state.schedule import Schedule, Timer
from buffkit.state.turns import Autopilot, TurnOrder
from buffkit.state.work import Countdown, Delay, Event
from buffkit.state.world import WorldState
from buffkit.tags import NO_TAGS

ALWAYS: Final = object()
UNLESS_EMPTY: Final = object()
LAYOUTS: Final[dict[type, tuple[tuple[str, str, str, object], ...]]] = {
    Shape: (
        ("radius", "radius", "number", 0.0),
        ("arc", "arc", "number", 360.0),
        ("length", "length", "number", 0.0),
        ("width", "width", "number", 0.0),
        ("is_strip", "is_strip", "flag", False),
        ("dx", "dx", "number", 1.0),
        ("dy", "dy", "number", 0.0),
    ),
    Course: (
        ("since", "since", "moment", 0),
        ("renewed", "renewed", "moment", 0),
        ("until", "until", "moment", 0),
        ("is_moving", "is_moving", "flag", False),
        ("vx", "vx", "number", 0.0),
        ("vy", "vy", "number", 0.0),
        ("end_x", "end_x", "number", 0.0),
        ("end_y", "end_y", "number", 0.0),
        ("walk_x", "walk_x", "number", 0.0),
        ("walk_y", "walk_y", "number", 0.0),
        ("motion", "motion", "age", 0),
        ("goal", "goal", "value", None),
        ("within", "within", "number", 0.0),
        ("speed", "speed", "number", 0.0),
        ("is_closing", "is_closing", "flag", False),
        ("meets_wall", "meets_wall", "flag", False),
        ("outcome", "outcome", "text", ""),
    ),
    Flight: (
        ("acceleration", "acceleration", "number", 0.0),
        ("top_speed", "top_speed", "number", INF),
        ("is_orbiting", "is_orbiting", "flag", False),
        ("orbit", "orbit", "number", 0.0),
        ("phase", "phase", "number", 0.0),
        ("spin", "spin", "number", 0.0),
        ("widening", "widening", "number", 0.0),
        ("bounces", "bounces", "number", 0.0),
        ("flown", "flown", "number", 0.0),
        ("deadline", "deadline", "moment", None),
        ("rehit", "rehit", "number", INF),
        ("rests", "rests", "deadlines", UNLESS_EMPTY),
    ),
    StatState: (
        ("has_base", "has_base", "flag", False),
        ("is_inherited", "is_inherited", "flag", False),
        ("base", "base", "number", 0.0),
        ("bonus", "bonus", "number", 0.0),
        ("kept", "kept", "number", None),
    ),
    Flow: (
        ("rate", "rate", "number", 0.0),
        ("since", "since", "moment", 0),
        ("part", "part", "number", 0.0),
        ("limit", "limit", "number", 0.0),
        ("ends", "ends", "moment", None),
    ),
    PoolState: (
        ("stored", "stored", "number", 0.0),
        ("stored_high", "stored_high", "number", INF),
        ("flow", "flow", "Flow", UNLESS_EMPTY),
    ),
    Blow: (
        ("source", "source", "actor", ALWAYS),
        ("sender", "sender", "sender", None),
        ("tags", "tags", "tags", NO_TAGS),
    ),
    Dose: (
        ("stacks", "stacks", "number", 1.0),
        ("expires", "expires", "number", INF),
    ),
    Hands: (
        ("finished", "finished", "sender", None),
        ("recovers", "recovers", "moment", 0),
        ("queued", "queued", "sender", None),
        ("gives_up", "gives_up", "moment", 0),
        ("series_counts", "series_counts", "streams", UNLESS_EMPTY),
        ("series_gaps", "series_gaps", "deadlines", UNLESS_EMPTY),
        ("series_ends", "series_ends", "deadlines", UNLESS_EMPTY),
    ),
    Press: (
        ("number", "number", "whole", 1),
        ("is_borrowed", "is_borrowed", "flag", False),
        ("is_aside", "is_aside", "flag", False),
        ("is_holding", "is_holding", "flag", False),
        ("held", "held", "number", 0.0),
        ("is_released", "is_released", "flag", False),
        ("is_unattended", "is_unattended", "flag", False),
        ("is_aimless", "is_aimless", "flag", False),
        ("reach", "reach", "number", INF),
    ),
    ActorState: (
        ("dead", "dead", "flag", False),
        ("course", "course", "Course", UNLESS_EMPTY),
        ("stats", "stats", "stats", UNLESS_EMPTY),
        ("name", "name", "text", ""),
        ("team", "team", "text", None),
        ("own_team", "own_team", "text", None),
        ("tags", "tags", "tags", NO_TAGS),
        ("x", "x", "number", 0.0),
        ("y", "y", "number", 0.0),
        ("radius", "radius", "number", 0.5),
        ("facing", "facing", "number", 0.0),
        ("gaze_x", "gaze_x", "number", 0.0),
        ("gaze_y", "gaze_y", "number", 0.0),
        ("walks_as", "walks_as", "text", None),
        ("departed", "departed", "flag", False),
        ("gone", "gone", "flag", False),
        ("frozen", "frozen", "flag", False),
        ("seems_alive", "seems_alive", "flag", False),
        ("pools", "pools", "pools", UNLESS_EMPTY),
        ("innate", "innate", "innates", UNLESS_EMPTY),
        ("abilities", "abilities", "abilities", UNLESS_EMPTY),
        ("recharges", "recharges", "recharges", UNLESS_EMPTY),
        ("locks", "locks", "deadlines", UNLESS_EMPTY),
        ("hands", "hands", "Hands", UNLESS_EMPTY),
        ("blow", "blow", "blow", UNLESS_EMPTY),
        ("summoner", "summoner", "actor", None),
        ("streams", "streams", "streams", UNLESS_EMPTY),
        ("birth", "birth", "text", None),
        ("clock_lost", "clock_lost", "age", 0),
        ("player", "player", "flag", False),
    ),
    Recharge: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("spent", "spent", "whole", 1),
    ),
    SenderState: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("vars", "vars", "vars", UNLESS_EMPTY),
        ("script", "host", "script", UNLESS_EMPTY),
        ("caster", "caster", "actor", ALWAYS),
        ("owner", "owner", "actor", ALWAYS),
        ("level", "level", "whole", 1),
        ("ended", "ended", "flag", False),
        ("parent", "parent", "sender", None),
        ("cooldowns", "cooldowns", "deadlines", UNLESS_EMPTY),
    ),
    BuffState: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("vars", "vars", "vars", UNLESS_EMPTY),
        ("script", "host", "script", UNLESS_EMPTY),
        ("caster", "caster", "actor", ALWAYS),
        ("owner", "owner", "actor", ALWAYS),
        ("level", "level", "whole", 1),
        ("ended", "ended", "flag", False),
        ("parent", "parent", "sender", None),
        ("cooldowns", "cooldowns", "deadlines", UNLESS_EMPTY),
        ("stacks", "stacks", "number", 1.0),
        ("max_stacks", "max_stacks", "number", INF),
        ("duration", "duration", "number", INF),
        ("doses", "doses", "doses", UNLESS_EMPTY),
    ),
    CastState: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("vars", "vars", "vars", UNLESS_EMPTY),
        ("script", "host", "script", UNLESS_EMPTY),
        ("caster", "caster", "actor", ALWAYS),
        ("owner", "owner", "actor", ALWAYS),
        ("level", "level", "whole", 1),
        ("ended", "ended", "flag", False),
        ("parent", "parent", "sender", None),
        ("cooldowns", "cooldowns", "deadlines", UNLESS_EMPTY),
        ("target", "target", "value", None),
        ("channelling", "channelling", "flag", False),
        ("press", "press", "Press", UNLESS_EMPTY),
        ("modifiers", "modifiers", "named_values", UNLESS_EMPTY),
    ),
    ProjectileState: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("vars", "vars", "vars", UNLESS_EMPTY),
        ("script", "host", "script", UNLESS_EMPTY),
        ("caster", "caster", "actor", ALWAYS),
        ("owner", "owner", "actor", ALWAYS),
        ("level", "level", "whole", 1),
        ("ended", "ended", "flag", False),
        ("parent", "parent", "sender", None),
        ("cooldowns", "cooldowns", "deadlines", UNLESS_EMPTY),
        ("aim", "aim", "value", None),
        ("quarry", "quarry", "actor", None),
        ("spared", "spared", "actor", None),
        ("victim", "victim", "actor", None),
        ("passed", "passed", "wholes", UNLESS_EMPTY),
        ("x", "x", "number", 0.0),
        ("y", "y", "number", 0.0),
        ("dx", "dx", "number", 1.0),
        ("dy", "dy", "number", 0.0),
        ("speed", "speed", "number", 0.0),
        ("radius", "radius", "number", 0.0),
        ("range", "range", "number", INF),
        ("pierce", "pierce", "number", 1.0),
        ("flight", "flight", "Flight", UNLESS_EMPTY),
    ),
    AreaState: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("vars", "vars", "vars", UNLESS_EMPTY),
        ("script", "host", "script", UNLESS_EMPTY),
        ("caster", "caster", "actor", ALWAYS),
        ("owner", "owner", "actor", ALWAYS),
        ("level", "level", "whole", 1),
        ("ended", "ended", "flag", False),
        ("parent", "parent", "sender", None),
        ("cooldowns", "cooldowns", "deadlines", UNLESS_EMPTY),
        ("x", "x", "number", 0.0),
        ("y", "y", "number", 0.0),
        ("anchor", "anchor", "actor", None),
        ("carrier", "carrier", "sender", None),
        ("shape", "shape", "shape", UNLESS_EMPTY),
        ("growth", "growth", "number", 0.0),
        ("grows_since", "grows_since", "moment", 0),
        ("caught", "caught", "wholes", UNLESS_EMPTY),
        ("members", "members", "members", UNLESS_EMPTY),
        ("is_carried", "is_carried", "flag", False),
    ),
    Query: (
        ("name", "name", "text", ""),
        ("actor", "actor", "actor", None),
        ("options", "options", "value", None),
        ("default", "default", "value", None),
        ("sender", "sender", "sender", None),
    ),
    TurnOrder: (
        ("round", "round", "whole", 0),
        ("is_open", "is_open", "flag", False),
        ("order", "order", "value", None),
        ("taken", "taken", "whole", 0),
        ("current", "current", "actor", None),
        ("has_moved", "has_moved", "flag", False),
        ("has_acted", "has_acted", "flag", False),
        ("mark", "mark", "age", 0),
        ("pause", "pause", "number", 0.0),
        ("initiative", "initiative", "text", None),
        ("ranks", "ranks", "value", None),
        ("rivals", "rivals", "value", None),
        ("bystanders", "bystanders", "value", None),
    ),
    Autopilot: (
        ("actors", "actors", "members", UNLESS_EMPTY),
        ("newest", "newest", "whole", 0),
        ("start", "start", "moment", 0),
        ("decided", "decided", "moment", 0),
        ("due", "due", "moment", None),
        ("stirred", "stirred", "flag", False),
        ("strides", "strides", "value", None),
        ("resting", "resting", "deadlines", UNLESS_EMPTY),
    ),
    Timer: (
        ("time", "time", "moment", 0),
        ("serial", "serial", "age", 0),
        ("streak", "streak", "whole", 0),
    ),
    Event: (
        ("source", "source", "actor", ALWAYS),
        ("sender", "sender", "sender", None),
        ("target", "target", "value", None),
        ("about", "about", "actor", None),
        ("tags", "tags", "tags", NO_TAGS),
        ("fields", "fields", "named_values", ALWAYS),
        ("amount", "amount", "number", 0.0),
        ("raw", "raw", "number", 0.0),
        ("excess", "excess", "number", 0.0),
        ("absorbed", "absorbed", "number", 0.0),
    ),
    Delay: (),
    Countdown: (
        ("id", "id", "age", 0),
        ("origin", "origin", "moment", 0),
        ("elapsed", "elapsed", "number", 0.0),
        ("rate", "rate", "number", 1.0),
        ("expires", "expires", "number", INF),
        ("last_tick", "last_tick", "number", 0.0),
        ("period", "period", "number", INF),
        ("skips", "skips", "flag", False),
        ("purpose", "purpose", "text", ""),
        ("events", "events", "value", None),
        ("holder", "holder", "actor", None),
        ("caster", "caster", "actor", None),
        ("key", "key", "text", ""),
        ("sender", "sender", "sender", None),
        ("is_current", "is_current", "flag", False),
    ),
    WorldState: (
        ("seed", "seed", "whole", ALWAYS),
        ("time", "time", "whole", 0),
        ("serial", "serial", "whole", 0),
        ("spawned", "spawned", "whole", 0),
        ("rolls", "rolls", "numbers", ALWAYS),
        ("population_limit", "population_limit", "whole", limits.POPULATION),
        ("acting", "acting", "actor", None),
        ("turns", "turns", "TurnOrder", UNLESS_EMPTY),
        ("autopilot", "autopilot", "Autopilot", UNLESS_EMPTY),
        ("question", "question", "Query", UNLESS_EMPTY),
        ("answers", "answers", "value", None),
    ),
}
PARTS: Final[tuple[type, ...]] = (
    Course,
    Flight,
    Flow,
    Hands,
    Press,
    Query,
    TurnOrder,
    Autopilot,
)


class Copier:
    """Copies the saved fields of a record to a blank one. `Cloner` says how to copy what they refer to."""

    def value(self, value: object) -> object:
        raise NotImplementedError

    def actor(self, actor: ActorState) -> ActorState:
        raise NotImplementedError

    def sender(self, sender: SenderState) -> SenderState:
        raise NotImplementedError

    def blow(self, blow: Blow) -> Blow:
        raise NotImplementedError

    def dose(self, dose: Dose) -> Dose:
        raise NotImplementedError

    def innates(self, innates: list[Innate]) -> list[Innate]:
        raise NotImplementedError

    def recharges(self, recharges: dict[AbilityDef, Recharge]) -> dict[AbilityDef, Recharge]:
        raise NotImplementedError

    def stats(self, old: list[StatState], new: list[StatState]) -> None:
        raise NotImplementedError

    def pools(self, old: list[PoolState], new: list[PoolState]) -> None:
        raise NotImplementedError

    def part_course(self, old: Course) -> Course:
        new = Course()
        self.copy_course(old, new)
        return new

    def part_flight(self, old: Flight) -> Flight:
        new = Flight()
        self.copy_flight(old, new)
        return new

    def part_flow(self, old: Flow) -> Flow:
        new = Flow()
        self.copy_flow(old, new)
        return new

    def part_hands(self, old: Hands) -> Hands:
        new = Hands()
        self.copy_hands(old, new)
        return new

    def part_press(self, old: Press) -> Press:
        new = Press()
        self.copy_press(old, new)
        return new

    def part_query(self, old: Query) -> Query:
        new = Query()
        self.copy_query(old, new)
        return new

    def part_turnorder(self, old: TurnOrder) -> TurnOrder:
        new = TurnOrder()
        self.copy_turn_order(old, new)
        return new

    def part_autopilot(self, old: Autopilot) -> Autopilot:
        new = Autopilot()
        self.copy_autopilot(old, new)
        return new

    def copy(self, old: object, new: object) -> None:
        if isinstance(old, BuffState):
            self.copy_buff_state(old, cast(BuffState, new))
        elif isinstance(old, CastState):
            self.copy_cast_state(old, cast(CastState, new))
        elif isinstance(old, ProjectileState):
            self.copy_projectile_state(old, cast(ProjectileState, new))
        elif isinstance(old, AreaState):
            self.copy_area_state(old, cast(AreaState, new))
        elif isinstance(old, SenderState):
            self.copy_sender_state(old, cast(SenderState, new))
        elif isinstance(old, Event):
            self.copy_event(old, cast(Event, new))
        elif isinstance(old, ActorState):
            self.copy_actor_state(old, cast(ActorState, new))
        else:
            raise AssertionError(old)

    def copy_shape(self, old: Shape, new: Shape) -> None:
        new.radius = old.radius
        new.arc = old.arc
        new.length = old.length
        new.width = old.width
        new.is_strip = old.is_strip
        new.dx = old.dx
        new.dy = old.dy

    def copy_course(self, old: Course, new: Course) -> None:
        new.since = old.since
        new.renewed = old.renewed
        new.until = old.until
        new.is_moving = old.is_moving
        new.vx = old.vx
        new.vy = old.vy
        new.end_x = old.end_x
        new.end_y = old.end_y
        new.walk_x = old.walk_x
        new.walk_y = old.walk_y
        new.motion = old.motion
        new.goal = self.value(old.goal)
        new.within = old.within
        new.speed = old.speed
        new.is_closing = old.is_closing
        new.meets_wall = old.meets_wall
        new.outcome = old.outcome

    def copy_flight(self, old: Flight, new: Flight) -> None:
        new.acceleration = old.acceleration
        new.top_speed = old.top_speed
        new.is_orbiting = old.is_orbiting
        new.orbit = old.orbit
        new.phase = old.phase
        new.spin = old.spin
        new.widening = old.widening
        new.bounces = old.bounces
        new.flown = old.flown
        new.deadline = old.deadline
        new.rehit = old.rehit
        if old.rests:
            new.rests = old.rests.copy()

    def copy_stat_state(self, old: StatState, new: StatState) -> None:
        new.has_base = old.has_base
        new.is_inherited = old.is_inherited
        new.base = old.base
        new.bonus = old.bonus
        new.kept = old.kept

    def copy_flow(self, old: Flow, new: Flow) -> None:
        new.rate = old.rate
        new.since = old.since
        new.part = old.part
        new.limit = old.limit
        new.ends = old.ends

    def copy_pool_state(self, old: PoolState, new: PoolState) -> None:
        new.stored = old.stored
        new.stored_high = old.stored_high
        if old.flow is not None:
            new.flow = self.part_flow(old.flow)

    def copy_blow(self, old: Blow, new: Blow) -> None:
        new.source = self.actor(old.source)
        if old.sender is not None:
            new.sender = self.sender(old.sender)
        new.tags = old.tags

    def copy_dose(self, old: Dose, new: Dose) -> None:
        new.stacks = old.stacks
        new.expires = old.expires

    def copy_hands(self, old: Hands, new: Hands) -> None:
        if old.finished is not None:
            new.finished = self.sender(old.finished)
        new.recovers = old.recovers
        if old.queued is not None:
            new.queued = self.sender(old.queued)
        new.gives_up = old.gives_up
        if old.series_counts:
            new.series_counts = old.series_counts.copy()
        if old.series_gaps:
            new.series_gaps = old.series_gaps.copy()
        if old.series_ends:
            new.series_ends = old.series_ends.copy()

    def copy_press(self, old: Press, new: Press) -> None:
        new.number = old.number
        new.is_borrowed = old.is_borrowed
        new.is_aside = old.is_aside
        new.is_holding = old.is_holding
        new.held = old.held
        new.is_released = old.is_released
        new.is_unattended = old.is_unattended
        new.is_aimless = old.is_aimless
        new.reach = old.reach

    def copy_actor_state(self, old: ActorState, new: ActorState) -> None:
        new.dead = old.dead
        if old.course is not None:
            new.course = self.part_course(old.course)
        self.stats(old.stats, new.stats)
        new.name = old.name
        new.team = old.team
        new.own_team = old.own_team
        new.tags = old.tags
        new.x = old.x
        new.y = old.y
        new.radius = old.radius
        new.facing = old.facing
        new.gaze_x = old.gaze_x
        new.gaze_y = old.gaze_y
        new.walks_as = old.walks_as
        new.departed = old.departed
        new.gone = old.gone
        new.frozen = old.frozen
        new.seems_alive = old.seems_alive
        self.pools(old.pools, new.pools)
        if old.innate:
            new.innate = self.innates(old.innate)
        if old.abilities:
            new.abilities = old.abilities.copy()
        if old.recharges:
            new.recharges = self.recharges(old.recharges)
        if old.locks:
            new.locks = old.locks.copy()
        if old.hands is not None:
            new.hands = self.part_hands(old.hands)
        if old.blow is not None:
            new.blow = self.blow(old.blow)
        if old.summoner is not None:
            new.summoner = self.actor(old.summoner)
        if old.streams:
            new.streams = old.streams.copy()
        new.birth = old.birth
        new.clock_lost = old.clock_lost
        new.player = old.player

    def copy_recharge(self, old: Recharge, new: Recharge) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        new.spent = old.spent

    def copy_sender_state(self, old: SenderState, new: SenderState) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        if old.vars:
            new.vars = [self.value(item) for item in old.vars]
        new.caster = self.actor(old.caster)
        new.owner = self.actor(old.owner)
        new.level = old.level
        new.ended = old.ended
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()

    def copy_buff_state(self, old: BuffState, new: BuffState) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        if old.vars:
            new.vars = [self.value(item) for item in old.vars]
        new.caster = self.actor(old.caster)
        new.owner = self.actor(old.owner)
        new.level = old.level
        new.ended = old.ended
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()
        new.stacks = old.stacks
        new.max_stacks = old.max_stacks
        new.duration = old.duration
        if old.doses is not None:
            new.doses = [self.dose(item) for item in old.doses]

    def copy_cast_state(self, old: CastState, new: CastState) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        if old.vars:
            new.vars = [self.value(item) for item in old.vars]
        new.caster = self.actor(old.caster)
        new.owner = self.actor(old.owner)
        new.level = old.level
        new.ended = old.ended
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()
        new.target = self.value(old.target)
        new.channelling = old.channelling
        if old.press is not None:
            new.press = self.part_press(old.press)
        if old.modifiers is not None:
            new.modifiers = {name: self.value(item) for name, item in old.modifiers.items()}

    def copy_projectile_state(self, old: ProjectileState, new: ProjectileState) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        if old.vars:
            new.vars = [self.value(item) for item in old.vars]
        new.caster = self.actor(old.caster)
        new.owner = self.actor(old.owner)
        new.level = old.level
        new.ended = old.ended
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()
        new.aim = self.value(old.aim)
        if old.quarry is not None:
            new.quarry = self.actor(old.quarry)
        if old.spared is not None:
            new.spared = self.actor(old.spared)
        if old.victim is not None:
            new.victim = self.actor(old.victim)
        if old.passed:
            new.passed = old.passed.copy()
        new.x = old.x
        new.y = old.y
        new.dx = old.dx
        new.dy = old.dy
        new.speed = old.speed
        new.radius = old.radius
        new.range = old.range
        new.pierce = old.pierce
        if old.flight is not None:
            new.flight = self.part_flight(old.flight)

    def copy_area_state(self, old: AreaState, new: AreaState) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        if old.vars:
            new.vars = [self.value(item) for item in old.vars]
        new.caster = self.actor(old.caster)
        new.owner = self.actor(old.owner)
        new.level = old.level
        new.ended = old.ended
        if old.parent is not None:
            new.parent = self.sender(old.parent)
        if old.cooldowns is not None:
            new.cooldowns = old.cooldowns.copy()
        new.x = old.x
        new.y = old.y
        if old.anchor is not None:
            new.anchor = self.actor(old.anchor)
        if old.carrier is not None:
            new.carrier = self.sender(old.carrier)
        new.shape = old.shape
        new.growth = old.growth
        new.grows_since = old.grows_since
        if old.caught:
            new.caught = old.caught.copy()
        if old.members:
            new.members = {id: self.actor(item) for id, item in old.members.items()}
        new.is_carried = old.is_carried

    def copy_query(self, old: Query, new: Query) -> None:
        new.name = old.name
        if old.actor is not None:
            new.actor = self.actor(old.actor)
        new.options = self.value(old.options)
        new.default = self.value(old.default)
        if old.sender is not None:
            new.sender = self.sender(old.sender)

    def copy_turn_order(self, old: TurnOrder, new: TurnOrder) -> None:
        new.round = old.round
        new.is_open = old.is_open
        new.order = self.value(old.order)
        new.taken = old.taken
        if old.current is not None:
            new.current = self.actor(old.current)
        new.has_moved = old.has_moved
        new.has_acted = old.has_acted
        new.mark = old.mark
        new.pause = old.pause
        new.initiative = old.initiative
        new.ranks = self.value(old.ranks)
        new.rivals = self.value(old.rivals)
        new.bystanders = self.value(old.bystanders)

    def copy_autopilot(self, old: Autopilot, new: Autopilot) -> None:
        if old.actors:
            new.actors = {id: self.actor(item) for id, item in old.actors.items()}
        new.newest = old.newest
        new.start = old.start
        new.decided = old.decided
        new.due = old.due
        new.stirred = old.stirred
        new.strides = self.value(old.strides)
        if old.resting:
            new.resting = old.resting.copy()

    def copy_timer(self, old: Timer, new: Timer) -> None:
        new.time = old.time
        new.serial = old.serial
        new.streak = old.streak

    def copy_event(self, old: Event, new: Event) -> None:
        new.source = self.actor(old.source)
        if old.sender is not None:
            new.sender = self.sender(old.sender)
        new.target = self.value(old.target)
        if old.about is not None:
            new.about = self.actor(old.about)
        new.tags = old.tags
        if old.fields:
            new.fields = {name: self.value(item) for name, item in old.fields.items()}
        new.amount = old.amount
        new.raw = old.raw
        new.excess = old.excess
        new.absorbed = old.absorbed

    def copy_delay(self, old: Delay, new: Delay) -> None:
        pass

    def copy_countdown(self, old: Countdown, new: Countdown) -> None:
        new.id = old.id
        new.origin = old.origin
        new.elapsed = old.elapsed
        new.rate = old.rate
        new.expires = old.expires
        new.last_tick = old.last_tick
        new.period = old.period
        new.skips = old.skips
        new.purpose = old.purpose
        new.events = self.value(old.events)
        if old.holder is not None:
            new.holder = self.actor(old.holder)
        if old.caster is not None:
            new.caster = self.actor(old.caster)
        new.key = old.key
        if old.sender is not None:
            new.sender = self.sender(old.sender)
        new.is_current = old.is_current

    def copy_world_state(self, old: WorldState, new: WorldState) -> None:
        new.seed = old.seed
        new.time = old.time
        new.serial = old.serial
        new.spawned = old.spawned
        if old.rolls:
            new.rolls = old.rolls.copy()
        new.population_limit = old.population_limit
        if old.acting is not None:
            new.acting = self.actor(old.acting)
        if old.turns is not None:
            new.turns = self.part_turnorder(old.turns)
        if old.autopilot is not None:
            new.autopilot = self.part_autopilot(old.autopilot)
        if old.question is not None:
            new.question = self.part_query(old.question)
        new.answers = self.value(old.answers)


def reset(record: object) -> None:
    """Give its derived fields their first values."""
    if isinstance(record, BuffState):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
        record.links = None
        record.ticking = BETWEEN_TICKS
        record.active = True
        record.stamp = -1
    elif isinstance(record, CastState):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
        record.links = None
    elif isinstance(record, ProjectileState):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
        record.links = None
        record.touching = None
        record.upcoming = None
        record.turned = False
        record.last_speed = 0.0
        record.leg = None
        record.crossing = None
        record.riders = NONE_YET
    elif isinstance(record, AreaState):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
        record.links = None
        record.open = False
        record.reoffer = None
        record.auras = {}
    elif isinstance(record, Recharge):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
    elif isinstance(record, SenderState):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
        record.links = None
    elif isinstance(record, Countdown):
        record.tick_timer = None
        record.expiry_timer = None
        record.counter = None
    elif isinstance(record, StatState):
        record.buffs = None
        record.stamp = -1
    elif isinstance(record, PoolState):
        record.stamp = -1
    elif isinstance(record, ActorState):
        record.hearers = None
        record.hearing = 0
        record.immunities = NONE_YET
        record.cast = None
        record.side_casts = NONE_YET
        record.readers = NO_ENTRIES
        record.buffs = []
        record.leg = None
        record.crossing = None
        record.pulse = None
        record.lifetime = None
        record.waiting = None
        record.guarded = NONE_YET
        record.undying = NONE_YET
        record.motions = NONE_YET
        record.rated = NONE_YET
        record.clocked = NO_ENTRIES
        record.limited = NO_ENTRIES
        record.buff_index = None
        record.ties = None
        record.fleeting = None
        record.unsettled = False
    elif isinstance(record, Timer):
        record.next = None
    elif isinstance(record, WorldState):
        record.population = {}
        record.set_rolls = None
        record.casts = {}
        record.fleeting = None
        record.lingering = {}
        record.leashed = {}
        record.projectiles = {}
        record.areas = {}
        record.catchers = {}
        record.solids = {}
        record.has_movement = False
        record.lens = 0
        record.grid = None
        record.summons = None
        record.bound = {}
        record.delays = None
        record.clocked = {}
        record.lent = {}
        record.schedule = Schedule()
        record.idle = False
        record.bookmarks = 0
        record.unsettled = []
        record.noticed = {}
        record.alarm = False
        record.alerted = {}
        record.displaced = {}
        record.shifted = {}
        record.turned = {}
        record.claimed = set()
        record.cause = None
        record.why = None
        record.firing = None
    else:
        raise AssertionError(record)
