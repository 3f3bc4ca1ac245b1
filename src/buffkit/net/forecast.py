"""One actor's near future: the server's last word on it, played on by the rules themselves in a world of its own.

That world shares the replica's records of everyone else, and runs no handlers. What changes in it is rendered as the
server would render it, and laid over what the server sent.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from heapq import heappop, heappush
from typing import Any

from buffkit import geometry
from buffkit.clock import INF
from buffkit.definitions.senders import EffectDef
from buffkit.errors import HandlerError
from buffkit.net.holding import release_time, retry_time
from buffkit.net.loading import Loader, Shown, is_foreseen
from buffkit.net.mirror import Mirror
from buffkit.net.paths import load_course
from buffkit.net.plain_actions import run_plain_part
from buffkit.net.rendering import Renderer
from buffkit.net.wire import PROVISIONAL, Json, difference, units
from buffkit.rules import abilities, busy, movement, paths, pulses, queueing, releasing, solids, space, stats, timing
from buffkit.rules.settling import advance, empty_world, settle
from buffkit.snapshots import indexing
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState, StatState
from buffkit.state.schedule import COMPLETION
from buffkit.state.set_rolls import SetRolls
from buffkit.state.ties import goal_of, retie, retie_all, running_casts

# Only the server says who an actor is, and whether it lives.
_FORESEEN_FIELDS = frozenset(
    {"stats", "pools", "buffs", "cooldowns", "locks", "cast", "side_casts", "recovery", "recasts"}
    | {"counted_locks", "position", "course", "facing"}
)
_IDS_FOR_AN_INPUT = 1000


class Input:
    """`rule(state, actor, *arguments)` is what the server will do. `sent` and `run` are the clock's as it was sent."""

    def __init__(self, actor: ActorState, rule: Callable[..., object], *arguments: Any) -> None:
        self.actor = actor
        self.rule = rule
        self.arguments = arguments
        self.id = self.sent = self.run = 0
        # For a release: the seconds for which the player had held.
        self.held = 0.0


class Forecast:
    """Its times are the server's. `foreseen` has the effects that were ever predicted on the actor, and grows."""

    def __init__(self, mirror: Mirror, id: int, foreseen: set[EffectDef], grace: int) -> None:
        self.mirror = mirror
        self.foreseen = foreseen
        self.grace = grace
        self.agenda: list[tuple[int, int, int, Input]] = []
        self.has_played = False
        # The server is holding a use until then, and what was sent after it.
        self.held_until = 0
        shown = mirror.state
        self.state = state = empty_world(shown.library, 0, shown.host)
        state.set_environment(shown.environment)
        state.terrain, state.acting = shown.terrain, shown.acting
        for area in shown.areas.values():
            solids.index(state, area)
        state.time = units(mirror.picture.time)
        state.serial = PROVISIONAL
        state.set_rolls = SetRolls((0.5,))
        state.stand_in = run_plain_part
        state.carries_areas = False
        # The fast paths, which do a handler's work themselves, stand aside for a feed.
        state.feed = Feed()
        self.actor = state.make_actor(id, "", shown.library.blank_actor)
        state.present = {**shown.present, id: self.actor}
        self._load()

    def _find(self, id: int) -> ActorState:
        return self.actor if id == self.actor.id else self.mirror.actor(id)

    def _load(self) -> None:
        state, actor = self.state, self.actor
        self.sent = sent = self.mirror.as_sent(actor.id)
        assert sent is not None
        loader = Loader(state, self._find)
        loader.load_actor(actor, sent)
        loader.resolve_vars()
        buffs, actor.buffs = actor.buffs, []
        for buff in buffs:
            indexing.index_sender(state, buff, False)
            if is_foreseen(buff, self.foreseen):
                timing.retime(state, buff)
            if buff.effect.team is not None:
                buff.vars[buff.effect.team_slot] = actor.own_team = actor.team
        casts, actor.side_casts = busy.running(actor), []
        for cast in casts:
            indexing.index_sender(state, cast, False)
            if cast.channelling:
                timing.retime(state, cast)
            else:
                cast.tick_timer = timing.timer_after(state, COMPLETION, cast.id, cast, timing.remaining(state, cast))
        for age, recharge in enumerate(actor.recharges.values()):
            recharge.id = PROVISIONAL - 1 - age
        indexing.index_actor(state, actor)
        for recharge in actor.recharges.values():
            timing.retime(state, recharge)
        sent_stats = sent.holdings("stats")
        for held in actor.stats:
            if held.stat in sent_stats:
                with suppress(HandlerError):
                    self._allow_for_the_hidden(held, **sent_stats[held.stat])
        actor.epoch += 1
        pulses.begin(state, actor)
        if actor.course is not None or actor.motions:
            self._take_up_course(sent)
        if state.library.has_drift:
            pulses.finish(state, actor)
        queueing.follow(state, actor)
        self.baseline = self._render()

    def _take_up_course(self, sent: Shown) -> None:
        """If the rules would move it otherwise than the server does, something unseen is at work, so keep to that."""
        state, actor = self.state, self.actor
        velocity = paths.velocity(state, actor)
        course = space.course_of(state, actor)
        course.speed = -1.0
        movement.follow(state, actor, course)
        if geometry.distance(*velocity, *paths.velocity(state, actor)) <= geometry.EPSILON:
            return
        state.schedule.cancel(actor.leg)
        load_course(actor, sent.record, sent.own["walk"], 0)
        kept = space.course_of(state, actor)
        kept.speed, kept.motion, kept.goal, kept.within = course.speed, course.motion, course.goal, course.within

    def _allow_for_the_hidden(self, held: StatState, value: float, base: float) -> None:
        """Move a stat's base so that the buffs that the client sees give the value that the server sent."""
        state, actor, slot = self.state, self.actor, held.stat.slot

        def value_at(tried: float) -> float:
            held.has_base, held.base = True, tried
            actor.epoch += 1
            return stats.stat_value(state, actor, slot)

        found = value_at(base)
        if found != value:
            step = max(1.0, abs(base)) / 2
            slope = (value_at(base + step) - found) / step or (found - value_at(base - step)) / step
            corrected = base + (value - found) / slope if slope else base
            value_at(corrected if abs(corrected) < INF else base)
        elif not held.stat.base.fixed and stats.own_number(state, actor, held.stat.base) == base:
            # So that it follows the stats that it is made from.
            held.has_base = False

    def _render(self) -> tuple[Json, Json]:
        renderer = Renderer(self.state, None)
        record = renderer.record(self.actor) or {}
        self.state.errors.clear()
        return {name: value for name, value in record.items() if name in _FORESEEN_FIELDS}, renderer.own(self.actor)

    def expect(self, input: Input, arrival: int) -> None:
        heappush(self.agenda, (arrival, input.id, arrival + self.grace, input))

    def is_busy(self) -> bool:
        """Whether anything about the actor depends on how far ahead it is shown."""
        actor = self.actor
        if actor.side_casts or actor.hands or self.state.library.has_drift:
            return True
        return bool(
            self.has_played or self.state.schedule.heads or actor.recharges or actor.locks or actor.cast or actor.course
        )

    def advance(self, until: int) -> bool:
        """Say whether anything happened. The rules cannot go on from the middle of an action."""
        if self.mirror.is_waiting:
            return False
        state = self.state
        until = max(until, state.time)
        has_changed = state.schedule.is_due(until, True)
        while self.agenda and self.agenda[0][0] <= until:
            has_changed = True
            time, _, deadline, input = heappop(self.agenda)
            advance(state, max(time, state.time))
            self._play(input, deadline)
        advance(state, until)
        self.has_played = self.has_played or has_changed
        state.errors.clear()
        return has_changed

    def _play(self, input: Input, deadline: int) -> None:
        state = self.state
        arguments: list[Any] = [
            self._find(item.id) if isinstance(item, ActorState) else item for item in input.arguments
        ]
        if input.rule is not movement.walk and state.time < self.held_until:
            heappush(self.agenda, (self.held_until, input.id, deadline, input))
            return
        retry = None
        if input.rule is abilities.use:
            retry = retry_time(state, self.actor, arguments[0], arguments[1], deadline)
        elif input.rule is releasing.release:
            retry = release_time(state, self.actor, arguments[0], input.held, deadline)
        if retry is not None:
            self.held_until = retry
            heappush(self.agenda, (retry, input.id, deadline, input))
            return
        state.serial = max(state.serial, PROVISIONAL + _IDS_FOR_AN_INPUT * input.id)
        with suppress(HandlerError):
            input.rule(state, self.actor, *arguments)
        settle(state)

    def shown(self, lead: int) -> Shown:
        assert self.sent is not None
        self.foreseen.update(buff.effect for buff in self.actor.buffs if buff.id >= PROVISIONAL)
        if self.mirror.is_waiting:
            return self.sent
        if self.actor.dead:
            return self.sent._replace(lead=lead, foreseen=self.foreseen)
        records = []
        for name, sent, before, now in zip(
            ("actors", "own"), self.sent[:2], self.baseline, self._render(), strict=True
        ):
            records.append(sent | self.mirror.picture.read_over(name, self.actor.id, self._changes(before, now)))
        return Shown(records[0], records[1], lead, self.foreseen)

    def _changes(self, before: Json, now: Json) -> Json:
        """A patch that takes nothing from the server's record but what has changed here."""
        holdings: Json = {name: {} for name in ("stats", "pools", "buffs", "cooldowns") if name in before}
        return difference(before, holdings | now)

    def discard(self) -> None:
        """Untie it from the replica's records."""
        for buff in self.actor.motions:
            buff.ended = True
            retie(buff, goal_of(buff))
        for sender in running_casts(self.state):
            sender.ended = True
            retie_all(sender)
