"""One actor following its plan: what it does when it is asked to act, and when it is worth asking again."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from buffkit.clock import SECOND
from buffkit.definitions.actors import Tactic
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch.running import host_failure
from buffkit.errors import HandlerError, Place
from buffkit.formula.values import as_items, show
from buffkit.geometry import EPSILON
from buffkit.portable_math import total
from buffkit.rules import abilities, busy, charges, judging, pools, recasts, sliding, space, toggles
from buffkit.rules.ability_modifiers import written_formula
from buffkit.rules.host_calls import perform_apart
from buffkit.state.records import ActorState, SenderState
from buffkit.state.streams import Bookmark
from buffkit.state.world import UNSET, Frame, WorldState

Wish = tuple[AbilityDef, object]


def frame_for(state: WorldState, actor: ActorState, locals: list[object]) -> Frame:
    """For a formula in which `caster` is an actor that is deciding what to do."""
    frame = Frame(state, SenderState(state.library.planner, actor, 1), actor)
    frame.locals = locals
    return frame


def _commonest_lockout(actor: ActorState) -> str:
    """The group that most of an actor's abilities lock, which is taken to be its global cooldown."""
    counts: dict[str, int] = {}
    for ability in actor.abilities:
        for group in ability.lockout:
            counts[group] = counts.get(group, 0) + 1
    return max(counts, key=lambda group: counts[group], default="")


class Stride:
    """A wish to close in on `goal`, to `within` of it."""

    def __init__(self, actor: ActorState, goal: object, speed: float, within: float) -> None:
        self.actor = actor
        self.goal = goal
        self.speed = speed
        self.within = within

    def gap(self, state: WorldState) -> float:
        return space.distance_between(state, self.actor, self.goal) - self.within

    def take(self, state: WorldState, seconds: float) -> None:
        gap = self.gap(state)
        if gap <= 0.0 or self.actor.dead:
            return
        share = min(gap, self.speed * seconds) / (gap + self.within)
        (x, y), (far_x, far_y) = space.locate(state, self.actor), space.locate(state, self.goal)
        x, y = sliding.step(state, x, y, x + (far_x - x) * share, y + (far_y - y) * share, self.actor.radius)
        space.move(state, self.actor, x, y)


class Mind:
    """After `act` has found nothing to use, `stride` is where it would rather go, and `is_restless` says whether the
    mere passing of time may change its answer."""

    def __init__(
        self, state: WorldState, actor: ActorState, plan: list[Tactic], named: list[object], rest: int
    ) -> None:
        self.state = state
        self.actor = actor
        self.plan = plan
        self.named = named
        # An ability that took no time and spent nothing is left alone for `rest` units, or it would be used for ever.
        self.rest = rest
        self.resting: dict[AbilityDef, int] = {}
        self.stride: Stride | None = None
        self.frame = frame_for(self.state, actor, [])
        # For asking the price of each ability, and the level of the one that was last found ready.
        self.trials: dict[AbilityDef, judging.Attempt] = {}
        self.level = 1
        # The fight's count of `stirs` when it last found nothing to do.
        self.idle_at = -1
        self.is_restless = False
        # When `regen` will have paid for the first of the entries that it could not afford, or else 0.
        self.affords_at = 0
        usable = [tactic.ability for tactic in plan if tactic.ability is not None] or list(actor.abilities)
        self.acts_while_busy = any(ability.input.is_concurrent or ability.input.cancels for ability in usable)
        self.place: Place = actor.definition.place
        # The world's time at which `fight_remaining` is 0.
        self.deadline = math.inf
        self.global_lock = _commonest_lockout(actor)
        # Units of time, and turns, in which the actor was free but had nothing to do.
        self.idle_time = 0
        self.idle_turns = 0
        # The latest use that was not refused. While it `is_pondering`, uses are only judged.
        self.chosen: judging.Attempt | None = None
        self.is_pondering = False

    def act(self) -> bool:
        """Use the first entry that is not refused, and say whether there was one."""
        self.stride = None
        self.is_restless = False
        self.affords_at = 0
        actor = self.actor
        is_free = actor.cast is None and (actor.hands is None or not busy.is_busy(self.state, actor))
        return not actor.dead and (is_free or self.acts_while_busy) and self.choose()

    def ponder(self) -> judging.Attempt | None:
        """The use that `act` would make. This spends no roll."""
        bookmark = Bookmark(self.state, self.actor)
        self.is_pondering = True
        try:
            return self.chosen if self.act() else None
        finally:
            self.is_pondering = False
            bookmark.rewind()

    def choose(self) -> bool:
        for tactic in self.plan:
            ability = tactic.ability
            # Asked first, so that an entry that could not be used anyway draws no roll.
            if ability is not None and not self.is_ready(ability):
                if not ability.has_one_charge and "drifting" in ability.charges.reads:
                    self.is_restless = True
                continue
            if tactic.drifts:
                self.is_restless = True
            if ability is None:
                if self.acts_while_busy and busy.is_busy(self.state, self.actor):
                    continue
            elif ability.has_input:
                # Without a condition, it would switch a toggle on and off for ever.
                if tactic.condition is None and toggles.switched_on(self.state, self.actor, ability):
                    continue
            elif tactic.is_priced_first and not self.can_afford(ability):
                continue
            self.place = tactic.place
            frame = self.frame
            frame.locals = [*self.named[: tactic.slot], UNSET]
            frame.sender.expires = self.deadline
            if tactic.condition is not None and not tactic.condition.truth(frame):
                continue
            targets = self.targets(tactic, frame)
            if ability is not None:
                for target in targets:
                    if self.use(ability, target):
                        return True
            elif targets:
                self.stride = self.stride_to(targets[0], tactic, frame)
                if self.stride is not None:
                    break
        return False

    def can_afford(self, ability: AbilityDef) -> bool:
        """A cost that fails is left to the use, which reports it."""
        trial = self.trials.get(ability)
        if trial is None:
            trial = self.trials[ability] = judging.Attempt(ability, self.actor, 1, self.actor)
        cast = trial.made or trial.cast
        cast.level = self.level
        try:
            if judging.can_pay(self.state, trial, cast):
                return True
        except HandlerError:
            return True
        if self.state.library.has_drift:
            self.save_up_for(trial)
        return False

    def save_up_for(self, refused: judging.Attempt) -> None:
        assert refused.pool is not None
        wait = pools.time_to_afford(self.state, self.actor, self.actor.pools[refused.pool.slot], refused.needed)
        if 0.0 < wait < math.inf and (self.affords_at == 0 or self.state.time + wait < self.affords_at):
            self.affords_at = self.state.time + int(wait)

    def use(self, ability: AbilityDef, target: object) -> bool:
        """One host call. One in which a formula fails counts as made, and the scenario then stops."""
        if self.is_pondering:
            judged = self.chosen = judging.judge(self.state, self.actor, ability, target)
            # An actor stands for its position.
            judged.target = judged.target if target is None else target
            return not judged.refusal
        before = self.means(ability)
        attempt: judging.Attempt | None = perform_apart(self.state, abilities.try_use, (self.actor, ability, target))
        self.chosen = attempt
        if attempt is not None and attempt.refusal:
            if attempt.refusal == "cost":
                self.save_up_for(attempt)
            return False
        has_spent = any(now < then for now, then in zip(self.means(ability), before, strict=True))
        if has_spent or charges.lock_left(self.state, self.actor, ability):
            return True
        if busy.hindrance(self.state, self.actor, ability) is None:
            self.resting[ability] = self.state.time + self.rest
        return True

    def means(self, ability: AbilityDef) -> list[float]:
        """What a use may lower: the charges, counted from full, and the pools that it is paid from."""
        actor = self.actor
        recharge = actor.recharges.get(ability)
        held = [pools.pool_value(self.state, actor, actor.pools[pool.slot]) for pool in ability.cost]
        return [0 if recharge is None else -recharge.spent, *held]

    def is_ready(self, ability: AbilityDef) -> bool:
        state = self.state
        actor = self.actor
        if self.acts_while_busy and busy.hindrance(state, actor, ability) is not None:
            return False
        if ability.has_input and (
            recasts.next_number(state, actor, ability) > 1 or toggles.switched_on(state, actor, ability)
        ):
            return self.resting.get(ability, 0) <= state.time
        if ability.has_one_charge and ability in actor.recharges:
            return False
        if ability.lockout and charges.is_locked(state, actor, ability):
            return False
        if self.resting and self.resting.get(ability, 0) > state.time:
            return False
        self.level = charges.level_of(state, actor, ability)
        return self.level > 0 and (ability.has_one_charge or charges.has_one(state, actor, ability))

    def targets(self, tactic: Tactic, frame: Frame) -> list[object]:
        if tactic.aim is None:
            assert tactic.ability is not None
            return self.usual_targets(tactic.ability)
        aim = tactic.aim.value(frame)
        items = [aim] if space.is_point(aim) else as_items(aim)
        found = [space.actor_or_point(self.state, item) for item in items if item is not None]

        def about(item: object) -> Frame:
            frame.locals[tactic.slot] = item
            return frame

        where, sort = tactic.where, tactic.sort
        found = found if where is None else [item for item in found if where.truth(about(item))]
        return found if sort is None else sorted(found, key=lambda item: sort.number(about(item)))

    def usual_targets(self, ability: AbilityDef) -> list[object]:
        actor = self.actor
        if ability.target in ("enemy", "point"):
            x, y = space.locate(self.state, actor)
            return [*space.select(self.state, "enemies", actor, x, y, math.inf)]
        if ability.takes_the_dead:
            return [*space.corpses(self.state, *space.locate(self.state, actor), math.inf)]
        return [actor if ability.target == "ally" else None]

    def stride_to(self, goal: object, tactic: Tactic, frame: Frame) -> Stride | None:
        assert tactic.speed is not None
        speed = tactic.speed.number(frame)
        within = self.reach(goal) if tactic.within is None else tactic.within.number(frame)
        if within < 0.0:
            raise HandlerError(f"'within' must be at least 0, but is {show(within)}")
        stride = Stride(self.actor, goal, speed, within)
        is_carried = self.actor.course is not None and self.actor.course.motion != 0
        return stride if speed > 0.0 and not is_carried and stride.gap(self.state) > EPSILON else None

    def reach(self, goal: object) -> float:
        if not isinstance(goal, ActorState):
            return 0.0
        ranges: list[float] = []
        for ability in [tactic.ability for tactic in self.plan]:
            if ability is not None and ability.range is not None and charges.level_of(self.state, self.actor, ability):
                reach = max(0.0, ability.range.number(charges.idle_frame(self.state, self.actor, ability)))
                # A range that only a modifier gives is none while that is not in force.
                if reach < math.inf or written_formula(ability, "range") is not None:
                    ranges.append(reach)
        return min(ranges, default=self.actor.radius + goal.radius)

    def next_chance(self, beat: int, latest: int) -> int:
        """When, by `latest`, it may come to act differently although no timer has fired. `beat` is the next look."""
        now = self.state.time
        if self.actor.dead or (self.actor.cast is not None and not self.acts_while_busy):
            return latest
        if now < self.affords_at < latest:
            latest = self.affords_at
        hands = self.actor.hands
        if hands is not None:
            latest = min([latest, *(time for time in (hands.recovers, *hands.series_gaps.values()) if time > now)])
        for time in self.actor.locks.values():
            if now < time < latest:
                latest = time
        if self.resting:
            for time in self.resting.values():
                if now < time < latest:
                    latest = time
        return beat if self.is_restless and beat < latest else latest

    def wait_until(self, until: int) -> None:
        """Count the idle time from now until then. Being busy, walking and the global cooldown are not idle."""
        actor = self.actor
        if actor.cast is None and self.stride is None and not actor.dead:
            free = actor.locks.get(self.global_lock, 0)
            if actor.hands is not None:
                free = max(free, actor.hands.recovers)
            if free < until:
                self.idle_time += until - (free if free > self.state.time else self.state.time)

    def time_to_arrive(self, others: list[Stride]) -> int:
        """In units, and sooner if its goal is coming to meet it."""
        stride = self.stride
        assert stride is not None
        oncoming = total(other.speed for other in others if other.actor is stride.goal and other.goal is self.actor)
        seconds = min(1.0, stride.gap(self.state) / (stride.speed + oncoming))
        # Rounded up, but not for the last bits of a float.
        return max(1, math.ceil(seconds * SECOND - 1e-3))


class HostedMind(Mind):
    """One whose plan is a function of the host's."""

    def __init__(self, state: WorldState, actor: ActorState, wishes: Callable[[], Iterable[Wish]], rest: int) -> None:
        super().__init__(state, actor, [], [], rest)
        self.wishes = wishes

    def choose(self) -> bool:
        self.is_restless = True
        try:
            for ability, target in self.wishes():
                if not self.is_ready(ability):
                    continue
                for whom in self.usual_targets(ability) if target is None else [target]:
                    if self.use(ability, whom):
                        return True
        except Exception as error:
            failure = host_failure(None, f"the plan of {self.actor.name}", error)
            raise failure from failure.__cause__
        return False


def own_mind(state: WorldState, actor: ActorState, rest: int) -> Mind | None:
    """With the plan that the host gave to `load`, or else that of its definition."""
    wishes = state.host.plan_of(actor)
    if wishes is not None:
        return HostedMind(state, actor, wishes, rest)
    listed = actor.definition.listed()
    return None if listed is None or not listed.plan else Mind(state, actor, listed.plan, [], rest)


def intent(state: WorldState, actor: ActorState) -> judging.Attempt | None:
    mind = own_mind(state, actor, 0)
    return None if mind is None else mind.ponder()


def walk(state: WorldState, strides: list[Stride], seconds: float) -> None:
    for stride in strides:
        stride.take(state, seconds)


def open_uses(state: WorldState, actor: ActorState) -> list[judging.Attempt]:
    """Every use at an actor that would not be refused. An ability at a point is tried at each enemy."""
    found: list[judging.Attempt] = []
    for ability in charges.known(state, actor):
        targets = [actor] if ability.target == "self" else list(state.actors.values())
        for target in targets:
            if not ability.at_point or (not target.dead and space.is_on_side(state, "enemies", actor, target)):
                attempt = abilities.ask(state, actor, ability, target)
                attempt.target = target
                if not attempt.refusal and not attempt.is_queued:
                    found.append(attempt)
    return found
