"""One use of an ability played out in a fork, with a tally of what came of that use and of nothing else."""

from __future__ import annotations

from collections import defaultdict
from typing import cast

from buffkit import events, limits
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.tracer import Tracer
from buffkit.clock import INF, SECOND, to_units
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError
from buffkit.rules import abilities, judging
from buffkit.state import trace
from buffkit.state.records import ActorState, BuffState, CastState, ProjectileState
from buffkit.state.set_rolls import SetRolls
from buffkit.state.trace import Why
from buffkit.state.work import Delay, Event
from buffkit.state.world import WorldState

_BIRTHS = (
    *(events.EFFECT_CREATED, events.EFFECT_MERGED, events.ABILITY_STARTED),
    *(events.PROJECTILE_LAUNCHED, events.AREA_CREATED),
)
# An actor's id, what is counted, and the name of the pool or effect if it has one.
Tally = dict[tuple[int, str, str], float]


class Rehearsal:
    def __init__(
        self,
        bridge: Bridge,
        actor: ActorState,
        aim: object,
        rolls: tuple[float, ...],
        calls: bool,
        terms: judging.Terms | None,
    ) -> None:
        self.problems: dict[str, None] = {}
        self.left_out: dict[str, None] = {}
        given = {} if terms is None else terms.given
        self.bridge, (caster, self.aim, *values) = bridge.rehearsal_copy(
            [actor, aim, *given.values()], None if calls else self.left_out
        )
        self.terms = terms and judging.Terms(terms.level, dict(zip(given, values, strict=True)), terms.is_owned, [])
        self.caster = cast(ActorState, caster)
        self.state = self.bridge.state
        self.state.set_rolls = self.set_rolls = SetRolls(rolls)
        terrain = self.state.terrain
        if terrain is not None and terrain.reports_hits:
            # The host is not here to report any.
            self.state.terrain = terrain.detecting_hits()
        self.oldest_new = self.state.serial + 1
        self.tally: Tally = defaultdict(float)
        self.attempt: judging.Attempt | None = None
        # The links of the trace that the use led to, what it made, and those of them that have yet to land.
        self.ours: set[int] = set()
        self.made: set[object] = set()
        self.coming: set[object] = set()
        Tracer.of(self.bridge).watch(self.see)

    def play(self, ability: AbilityDef, seconds: float | None) -> None:
        state = self.state
        start = state.time
        self.attempt = self.bridge.run(self.use, ability)
        if seconds is not None:
            self.bridge.advance(int(to_units(seconds)), seconds)
            return
        casting = None if self.attempt is None else self.attempt.made
        cast_time = 0.0 if casting is None or casting.channelling or casting.expires == INF else casting.expires
        last = start + int(cast_time + to_units(limits.PREVIEW_SECONDS))
        while self.is_waiting() and state.schedule.is_due(last, True):
            units = state.schedule.heads[0].time - state.time
            self.bridge.advance(units, units / SECOND)

    def use(self, state: WorldState, ability: AbilityDef) -> judging.Attempt:
        assert state.why is not None
        self.ours.add(state.why.id)
        return abilities.try_use(state, self.caster, ability, self.aim, self.terms)

    def is_waiting(self) -> bool:
        return any(isinstance(thing, Delay) or not cast(CastState, thing).ended for thing in self.coming)

    def see(self, why: Why, subject: object) -> None:
        if why.kind == trace.TIMER:
            self.coming.discard(subject if isinstance(subject, Delay) else None)
            is_ours = subject in self.made
        else:
            is_led = why.parent is not None and why.parent.id in self.ours
            is_ours = is_led or (why.kind == trace.HANDLER and why.sender in self.made)
        if not is_ours:
            return
        self.ours.add(why.id)
        if why.kind == trace.EVENT and isinstance(subject, Event):
            self.count(subject)
        elif isinstance(subject, HandlerError):
            self.problems[str(subject)] = None
        elif why.kind == trace.NOTE and isinstance(subject, Delay):
            self.made.add(subject)
            self.coming.add(subject)
        elif why.kind == trace.NOTE and isinstance(subject, list):
            actor, pool, change = subject
            self.tally[actor.id, "pools", pool.name] += change
        elif why.kind == trace.NOTE and why.name == "revived" and isinstance(subject, ActorState):
            self.tally[subject.id, "revive", ""] = 1.0

    def count(self, event: Event) -> None:
        type, sender, target = event.type, event.sender, event.target
        if type in _BIRTHS:
            self.made.add(sender)
            if isinstance(sender, (CastState, ProjectileState)):
                self.coming.add(sender)
            elif isinstance(sender, BuffState) and not sender.effect.instant:
                self.tally[sender.owner.id, "gains", sender.effect.name] = 1.0
                if sender.effect.motion_speed is not None and not sender.effect.motion_stays:
                    self.coming.add(sender)
        elif not isinstance(target, ActorState):
            return
        elif type is events.DAMAGE_TAKEN:
            self.tally[target.id, "damage", ""] += event.amount
            self.tally[target.id, "absorbed", ""] += event.absorbed
        elif type is events.HEAL_TAKEN:
            self.tally[target.id, "healing", ""] += event.amount
        elif type is events.DIED:
            self.tally[target.id, "kill", ""] = 1.0
        elif type is events.BUFF_LOST and event.fields["reason"] not in ("death", "expired"):
            buff = cast(BuffState, event.fields["buff"])
            if buff.id < self.oldest_new:
                self.tally[target.id, "loses", buff.effect.name] = 1.0
