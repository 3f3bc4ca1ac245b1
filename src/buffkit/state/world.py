"""The whole state of one world, and the frame in which a formula or handler runs in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Annotated, Final, Protocol

from buffkit import limits
from buffkit.declared import Derived, Given, Saved, Transient
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import NOWHERE, Handler
from buffkit.definitions.library import Library
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError, StoppedError
from buffkit.formula.nodes import Formula
from buffkit.state.barriers import Barriers
from buffkit.state.feed import Feed
from buffkit.state.grid import Grid
from buffkit.state.questions import Query
from buffkit.state.records import (
    NONE_YET,
    ActorState,
    AreaState,
    BuffListener,
    BuffState,
    CastState,
    PoolState,
    ProjectileState,
    SenderState,
    StatState,
    Timed,
)
from buffkit.state.schedule import Schedule, Timer
from buffkit.state.set_rolls import SetRolls
from buffkit.state.terrain import Terrain
from buffkit.state.trace import NOTE, Trace, Why
from buffkit.state.turns import Autopilot, TurnOrder
from buffkit.state.work import ChainLink, Death, Event, Queued, RaisedCue, Roll

_MOST_ERRORS: Final = 100


class Subscription:
    __slots__ = ("active", "callback")

    def __init__(self, callback: Callable[[Event], object]) -> None:
        self.callback = callback
        self.active = True


class HeadCount:
    __slots__ = ("living",)

    def __init__(self) -> None:
        self.living = 0


class Channel:
    """Who may hear one type of event, whomever it is about. It is `open` if there is anyone."""

    __slots__ = ("counted", "listeners", "open", "subscriptions")

    def __init__(self) -> None:
        self.listeners: list[BuffListener] = []
        self.subscriptions: list[Subscription] = []
        self.counted = False
        self.open = False


# Shared by every event that nobody has asked for yet; `audience` gives an event its own before it changes one.
UNUSED_CHANNEL: Final = Channel()


class Host(Protocol):
    """The layer above the rules, as they see it. Each method may raise `HandlerError`."""

    def call_begins(self) -> None:
        """Told of each host call, nested ones too, but only while the state `reports_calls`."""

    def call_ends(self) -> None: ...

    def hand_over_errors(self) -> None: ...

    def mend(self) -> None:
        """Make the world whole again after an interrupt: see `snapshots.mending`."""

    def attach_script(self, sender: SenderState) -> None: ...

    def note_departure(self, actor: ActorState) -> None:
        """An actor that the host has a handle to has left the world."""

    def cue(self, cue: RaisedCue) -> None: ...

    def settled(self, actor: ActorState) -> None:
        """Something about an observed actor may have changed in the settling that is now ending."""

    def call(
        self, function: Callable[..., object], frame: Frame, source: ActorState, values: dict[str, object]
    ) -> None: ...

    def evaluate(self, function: Callable[..., object], arguments: list[object]) -> object: ...

    def plan_of(self, actor: ActorState) -> Callable[[], Iterable[tuple[AbilityDef, object]]] | None:
        """The host's function in place of the actor's plan, which gives each ability to try, with its target."""

    def tell_roll(self, roll: Roll) -> None: ...

    def consult(self, query: Query) -> object:
        """A player's answer. Raises `Suspension` if the world must wait for it."""

    def hides(self, formula: Formula, frame: Frame) -> bool:
        """Whether a formula would read something here that is only a guess, as on a replica."""


class Referee:
    """The one rule that delivery has to call back into: an event that has been heard is then counted by clocks."""

    def count(self, state: WorldState, event: Event) -> None:
        raise NotImplementedError


class WorldState:
    __slots__ = (
        "acting",
        "alarm",
        "alerted",
        "answers",
        "areas",
        "audible",
        "autopilot",
        "bookmarks",
        "bound",
        "burying",
        "carries_areas",
        "casts",
        "catchers",
        "cause",
        "channels",
        "claimed",
        "clocked",
        "cuts",
        "deaths",
        "delays",
        "departures",
        "depth",
        "displaced",
        "environment",
        "errors",
        "feed",
        "firing",
        "fleeting",
        "grid",
        "handler_budget",
        "has_movement",
        "health_slot",
        "hears_rolls",
        "host",
        "idle",
        "interrupt",
        "is_in_spawn_order",
        "is_offline",
        "is_torn",
        "keeps_ancestors",
        "leashed",
        "lens",
        "lent",
        "library",
        "lingering",
        "looks",
        "loop_budget",
        "mender",
        "next_look",
        "nobody",
        "noticed",
        "overgrown",
        "payment",
        "population",
        "population_limit",
        "present",
        "projectiles",
        "question",
        "queue",
        "queue_head",
        "referee",
        "reports_calls",
        "rolls",
        "schedule",
        "seed",
        "serial",
        "set_rolls",
        "shifted",
        "solids",
        "spawned",
        "spill",
        "stand_in",
        "subscriber_budget",
        "summons",
        "switches",
        "tap",
        "tapped",
        "terrain",
        "time",
        "timers_until_poll",
        "trace",
        "tracks_dormancy",
        "turned",
        "turns",
        "unseen_modifiers",
        "unsettled",
        "upheavals",
        "why",
    )

    def __init__(self, library: Library, seed: int, host: Host, referee: Referee) -> None:
        self.library: Given[Library] = library
        self.seed: Annotated[Saved[int], {"always": True}] = seed
        self.host: Given[Host] = host
        self.referee: Given[Referee] = referee
        self.time: Saved[int] = 0
        self.serial: Saved[int] = 0
        self.spawned: Saved[int] = 0
        self.rolls: Annotated[Saved[list[float]], {"always": True}] = []
        self.population_limit: Saved[int] = limits.POPULATION
        # How many are living of each definition, summoned kind and `after`: see `state.population`.
        self.population: Derived[dict[object, HeadCount]] = {}
        # Set for a replay of the first release, in which a summon kept all of its ancestors.
        self.keeps_ancestors: Transient[bool] = False
        self.set_rolls: Derived[SetRolls | None] = None
        self.terrain: Transient[Terrain | None] = None
        self.health_slot: Given[int] = library.pools["health"].slot
        self.environment: Given[ActorState] = self.make_actor(0, "environment", library.blank_actor)
        # The sender of formulas that belong to no sender, such as a stat's.
        self.nobody: Given[SenderState] = SenderState(library.nothing, self.environment, 1)
        # The same as `actors`, for where their order does not matter. Reviving a summon puts it out of order.
        self.present: Given[dict[int, ActorState]] = {}
        self.is_in_spawn_order: Transient[bool] = True
        # Read these two with `ties.running_casts`.
        self.casts: Derived[dict[int, CastState]] = {}
        self.fleeting: Derived[CastState | None] = None
        # By the buff's id, the timer of each aura that outlasts an exit.
        self.lingering: Derived[dict[int, Timer]] = {}
        # The channels that have a range.
        self.leashed: Derived[dict[int, CastState]] = {}
        self.projectiles: Derived[dict[int, ProjectileState]] = {}
        self.areas: Derived[dict[int, AreaState]] = {}
        # The areas that catch projectiles, oldest first.
        self.catchers: Derived[dict[int, AreaState]] = {}
        self.solids: Derived[dict[int, tuple[AreaState, Barriers]]] = {}
        # Set once an actor or an area changes by itself as time passes. Until then no border needs to be foreseen.
        self.has_movement: Derived[bool] = False
        # See `rules.drifting`: the lens in use, a count of its changes, and when what it has shown changes, or -1.
        self.lens: Derived[int] = 0
        self.looks: Transient[int] = 0
        self.next_look: Transient[int] = -1
        # Built when it is first wanted: see `rules.nearby`.
        self.grid: Derived[Grid | None] = None
        # By summoner, from the first time that a limit on summons is judged. It may hold some that have left.
        self.summons: Derived[dict[int, list[ActorState]] | None] = None
        # The bound summons that are in the world, by their summoner's id and then their own.
        self.bound: Derived[dict[int, dict[int, ActorState]]] = {}
        # The timers of the waiting delays, by the id of their sender's owner: see `state.delays`.
        self.delays: Derived[dict[int, dict[Timer, None]] | None] = None
        # Set in a world where an actor's absence is played out, in which an effect may be paused.
        self.is_offline: Transient[bool] = False
        # False in that world too: the area of an effect is placed only once the actor has arrived.
        self.carries_areas: Transient[bool] = True
        self.clocked: Derived[dict[int, Timed]] = {}
        # The countdowns that began on a caster's clock, by their holder's id and then their own.
        self.lent: Derived[dict[int, dict[int, Timed]]] = {}
        self.schedule: Derived[Schedule] = Schedule()
        self.channels: Transient[list[Channel]] = [UNUSED_CHANNEL] * len(library.events.types)
        # The built-in events whose channel is open, as bits.
        self.audible: Transient[int] = 0
        # How many host calls are in progress, one inside another.
        self.depth: Transient[int] = 0
        # Set while a recorder or a tracer follows the host's calls, and in a replica, which refuses them.
        self.reports_calls: Transient[bool] = False
        # True between the host's calls, unless they are reported: a call may then take a fast path.
        self.idle: Derived[bool] = False
        # Sees each event that is `tapped` as it is raised, before any handler. It may see others too.
        self.tap: Transient[Callable[[Event], object] | None] = None
        self.tapped: Transient[int] = 0
        # Told of the actor, the pool and the amount when `add` would overfill a pool: what a balance run calls waste.
        self.spill: Transient[Callable[[ActorState, str, float], object] | None] = None
        # Told of the cast, the pool and the amount when a cost is paid, for a balance run.
        self.payment: Transient[Callable[[CastState, str, float], object] | None] = None
        # Whether a log, a subscriber or a journal wants each `roll`.
        self.hears_rolls: Transient[bool] = False
        # Above 0 while rolls are drawn only to be put back.
        self.bookmarks: Derived[int] = 0
        # Set while a log or a preview follows causes. It is no part of a save or a fork.
        self.trace: Transient[Trace | None] = None
        # Set by a server while it has clients. It is no part of a save or a fork.
        self.feed: Transient[Feed | None] = None
        # Runs in place of every handler, in the world in which a replica predicts.
        self.stand_in: Transient[Callable[[WorldState, SenderState, Handler, Event | None], None] | None] = None
        # On a replica: by actor, ability and path, the terms of the modifiers whose buffs it is not sent.
        self.unseen_modifiers: Transient[dict[int, dict[AbilityDef, dict[str, object]]]] = {}
        self.departures: Transient[int] = 0
        # Rises whenever an actor comes, goes, dies, revives or changes team.
        self.upheavals: Transient[int] = 0
        self.acting: Saved[ActorState | None] = None
        self.turns: Saved[TurnOrder | None] = None
        self.autopilot: Saved[Autopilot | None] = None
        # What the world waits on. Its records then stand as in mid-action, and are only read: see `world.questions`.
        self.question: Saved[Query | None] = None
        # Those of a scenario's answers that have not been used yet.
        self.answers: Saved[object] = None
        # Dormancy is looked at after each action only once someone wants `slept` or `woke`.
        self.tracks_dormancy: Transient[bool] = False

        # The settling in progress. All of it is empty between the host's calls.
        self.queue: Transient[list[Queued]] = []
        self.queue_head: Transient[int] = 0
        self.deaths: Transient[list[Death]] = []
        self.burying: Transient[list[Death]] = NONE_YET
        self.unsettled: Derived[list[ActorState]] = []
        self.noticed: Derived[dict[int, ActorState]] = {}
        self.alarm: Derived[bool] = False
        self.alerted: Derived[dict[int, ActorState]] = {}
        self.displaced: Derived[dict[int, ActorState]] = {}
        self.shifted: Derived[dict[int, AreaState]] = {}
        self.turned: Derived[dict[int, ActorState]] = {}
        self.claimed: Derived[set[tuple[int, int, int]]] = set()
        self.cause: Derived[ChainLink | None] = None
        self.why: Derived[Why | None] = None
        self.firing: Derived[Timer | None] = None
        # Ctrl-C or `sys.exit` from the host's code. It is raised again once the settling in progress is over.
        self.interrupt: Transient[BaseException | None] = None
        # An exception has cut a rule off half way, and the world has yet to be mended.
        self.is_torn: Transient[bool] = False
        self.mender: Transient[object] = None
        self.timers_until_poll: Transient[int] = 0
        # What has outgrown `population_limit`, to be cut as the world settles.
        self.overgrown: Transient[object] = None
        self.handler_budget: Transient[int] = limits.SETTLING_HANDLERS
        self.loop_budget: Transient[int] = limits.SETTLING_LOOP_TURNS
        self.subscriber_budget: Transient[int] = limits.SETTLING_CALLBACKS
        self.cuts: Transient[int] = 0
        # By buff: see `rules.control`.
        self.switches: Transient[dict[int, int] | None] = None
        self.errors: Transient[list[HandlerError]] = []

    @property
    def actors(self) -> dict[int, ActorState]:
        """Those in the world, by id and in spawn order."""
        if not self.is_in_spawn_order:
            self.present = dict(sorted(self.present.items()))
            self.is_in_spawn_order = True
        return self.present

    def make_actor(self, id: int, name: str, definition: ActorDef) -> ActorState:
        stats = [StatState(stat) for stat in self.library.stats.values()]
        pools = [PoolState(pool) for pool in self.library.pools.values()]
        return ActorState(id, name, definition, stats, pools, pools[self.health_slot])

    def set_environment(self, environment: ActorState) -> None:
        self.environment = environment
        self.nobody = SenderState(self.library.nothing, environment, 1)

    def is_at_rest(self) -> bool:
        if self.question is not None:
            return True
        return not (self.queue or self.deaths or self.unsettled or self.alarm or self.noticed or self.is_torn)

    def next_serial(self) -> int:
        self.serial += 1
        return self.serial

    def report(self, error: HandlerError) -> None:
        """Keep an error for the end of the host's call. One that repeats, as in every tick, is kept once."""
        if isinstance(error, StoppedError):
            return
        if self.trace is not None:
            self.trace.add(NOTE, "error", None, NOWHERE, self.why, error)
        if len(self.errors) >= _MOST_ERRORS:
            return
        for known in self.errors:
            if known.place == error.place and known.message == error.message:
                return
        self.errors.append(error)


class Unset:
    """What a local holds before its `let` has run."""


UNSET: Final = Unset()
_NO_LOCALS: Final[list[object]] = []


class Frame(ChainLink):
    """`actor` is the sender's owner, or the actor whose stat or pool is being computed.

    The frame of a running handler is also its link in the chain of causes.
    """

    __slots__ = ("actor", "event", "locals", "newcomer", "recipient", "state")

    def __init__(self, state: WorldState, sender: SenderState, actor: ActorState, event: Event | None = None) -> None:
        self.sender = sender
        self.handler = None
        self.parent = None
        self.depth = 0
        self.state = state
        self.actor = actor
        self.event = event
        self.locals = _NO_LOCALS
        self.recipient: object = None
        self.newcomer: BuffState | None = None

    def origin(self) -> SenderState | None:
        """The sender that events name: a scenario's step has none."""
        return None if self.sender.definition.kind == "scenario" else self.sender


def frame_of(state: WorldState, sender: SenderState) -> Frame:
    return Frame(state, sender, sender.owner)


def actor_frame(state: WorldState, actor: ActorState) -> Frame:
    return Frame(state, state.nobody, actor)
