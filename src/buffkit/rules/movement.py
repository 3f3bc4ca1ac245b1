"""Actors that walk, or that a motion carries.

An actor moves in straight legs, and only the end of a leg is a timer. A leg is worked out again when what it rests on
changes: the newest active motion, its goal, the speed, or the direction of the walk.
"""

from __future__ import annotations

from typing import Final

from buffkit import geometry, limits
from buffkit.clock import INF, SECOND, nearest_unit
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import finite, show
from buffkit.rules import drifting, paths, sliding, space, stats, timing
from buffkit.rules.ending import end
from buffkit.state.live import displace, touch
from buffkit.state.paths import Course
from buffkit.state.records import ActorState, BuffState
from buffkit.state.schedule import ARRIVAL, LEG
from buffkit.state.ties import goal_of, retie, tied_to
from buffkit.state.world import WorldState, actor_frame, frame_of

# A chase is looked along for a ring of chasers only this far.
_LONGEST_RING: Final = 64
# A walker that two walls hand back and forth, in this many legs so short, is wedged between them.
_RATTLES: Final = 32
_RATTLE: Final = 1e-4


def why_cannot_walk(state: WorldState, actor: ActorState) -> str:
    if _walk_speed(state, actor) is not None or "speed" in state.library.stats:
        return ""
    return f"{actor.name} has no speed to walk at: declare a stat 'speed', or give the actor a 'walk_speed'"


def walk(state: WorldState, actor: ActorState, dx: float, dy: float) -> None:
    """Set off in a direction of any length, or stop if it has none."""
    if actor.dead or actor is state.environment:
        return
    longest = max(abs(finite(dx, "a direction")), abs(finite(dy, "a direction")))
    course = actor.course
    if longest > 0.0:
        reason = why_cannot_walk(state, actor)
        if reason:
            raise HandlerError(reason)
        dx, dy = geometry.heading(0.0, 0.0, dx / longest, dy / longest)
        space.look_along(state, actor, dx, dy)
        course = space.course_of(state, actor)
    if course is not None and (course.walk_x != dx or course.walk_y != dy):
        course.walk_x = dx + 0.0
        course.walk_y = dy + 0.0
        displace(state, actor)
        touch(state, actor)
        if course.motion == 0:
            space.unsettle_course(state, actor)


def _walk_speed(state: WorldState, actor: ActorState) -> Formula | None:
    own = None if actor.walks_as is None else state.library.walk_speeds.get(actor.walks_as)
    return actor.definition.walk_speed if own is None else own


def _newest_motion(state: WorldState, actor: ActorState) -> BuffState | None:
    for buff in reversed(actor.motions):
        if is_active(state, buff):
            return buff
    return None


def speed_wanted(state: WorldState, actor: ActorState, course: Course) -> float:
    """A speed that fails is reported, and counts as 0."""
    buff = _newest_motion(state, actor)
    if actor.dead or (buff is None and course.walk_x == 0.0 and course.walk_y == 0.0):
        return 0.0
    formula = _walk_speed(state, actor) if buff is None else buff.effect.motion_speed
    stat = state.library.stats.get("speed")
    former = drifting.look_through(state, drifting.AVERAGED)
    try:
        if formula is not None:
            speed = formula.number(actor_frame(state, actor) if buff is None else frame_of(state, buff))
        else:
            speed = 0.0 if stat is None else stats.stat_value(state, actor, stat.slot)
        if speed > limits.FASTEST:
            message = f"a speed must be finite and at most {limits.FASTEST:g}, but is {show(speed)}"
            raise HandlerError(message, formula.place if formula is not None else None if stat is None else stat.place)
    except HandlerError as error:
        state.report(error)
        return 0.0
    finally:
        drifting.look_through(state, former)
    return max(0.0, speed)


def follow(state: WorldState, actor: ActorState, course: Course) -> None:
    """Something about the actor has changed. If its leg rests on that, it takes a new one."""
    if actor.dead:
        course.walk_x = course.walk_y = 0.0
    for motion in actor.motions:
        # A merge may have given it another goal.
        retie(motion, goal_of(motion))
    buff = None if actor.dead else _newest_motion(state, actor)
    speed = speed_wanted(state, actor, course)
    id = 0 if buff is None else buff.id
    goal = None if buff is None else goal_of(buff)
    within = 0.0 if buff is None else _within(buff)
    if speed != course.speed or id != course.motion or goal != course.goal or within != course.within:
        if goal != course.goal:
            course.is_closing = course.meets_wall = False
        course.speed, course.motion, course.goal, course.within = speed, id, goal, within
        steer(state, actor, course)
    if not actor.motions and course.walk_x == 0.0 and course.walk_y == 0.0:
        actor.course = None


def _within(buff: BuffState) -> float:
    within = buff.vars[buff.effect.motion_slot + 1]
    return max(0.0, within) if isinstance(within, float) else 0.0


def steer(state: WorldState, actor: ActorState, course: Course) -> None:
    """Take a new leg, and have those who chase the actor answer it. Each answers once, so a ring of chasers ends."""
    if not _take_leg(state, actor, course) or actor.ties is None:
        return
    answered: set[int] = set()
    turned = [actor]
    while turned:
        goal = turned.pop()
        for buff in tied_to(goal):
            if buff.ended:
                # A merge gave it another goal before it ended.
                retie(buff, goal)
            chaser = buff.owner
            chase = chaser.course
            if chase is not None and chase.motion == buff.id and chase.goal is goal and chaser.id not in answered:
                answered.add(chaser.id)
                if not _can_finish_step(state, chaser, chase, goal) and _take_leg(state, chaser, chase):
                    turned.append(chaser)


def _can_finish_step(state: WorldState, chaser: ActorState, chase: Course, goal: ActorState) -> bool:
    """Whether it is so far off that it may as well answer its goal's turn at its next step."""
    if chase.speed < 0.0:
        return True
    if not chase.is_moving or chase.until - state.time > paths.STEP:
        return False
    x, y = paths.of_actor(state, chaser, 0.0)
    far_x, far_y = paths.of_actor(state, goal, 0.0)
    closing = chase.speed + _speed_of(state, goal)
    return geometry.distance(x, y, far_x, far_y) - chase.within > closing * paths.STEP_SECONDS


def _speed_of(state: WorldState, thing: object) -> float:
    vx, vy = paths.velocity(state, thing)
    return geometry.distance(0.0, 0.0, vx, vy)


class Leg:
    """From (x, y) to (end_x, end_y), in `seconds`, at (vx, vy). As it is made, the actor stands for good."""

    __slots__ = ("end_x", "end_y", "is_closing", "meets_wall", "outcome", "seconds", "vx", "vy", "x", "y")

    def __init__(self, x: float, y: float) -> None:
        self.x = self.end_x = x
        self.y = self.end_y = y
        self.vx = self.vy = 0.0
        self.seconds = INF
        self.is_closing = self.meets_wall = False
        self.outcome = ""

    def go(self, dx: float, dy: float, speed: float, length: float) -> None:
        if length > 0.0 and speed > 0.0:
            self.vx = dx * speed + 0.0
            self.vy = dy * speed + 0.0
            self.end_x = self.x + dx * length
            self.end_y = self.y + dy * length
            self.seconds = length / speed


def _take_leg(state: WorldState, actor: ActorState, course: Course) -> bool:
    """Say whether its velocity changed."""
    x, y = paths.of_actor(state, actor, 0.0)
    leg = Leg(x, y)
    # The longer it has kept to a line, the further it looks, so a long tick takes few legs.
    seconds = float(max(paths.HORIZON, (state.time - course.since) // 4 if course.is_moving else 0)) / SECOND
    buff = None if course.motion == 0 else _motion_of(actor, course)
    if buff is not None:
        _carry(state, leg, buff, course, seconds)
    elif course.speed > 0.0 and course.motion == 0:
        _stride(state, leg, course, actor.radius, seconds)
    course.is_closing = leg.is_closing
    course.meets_wall = leg.meets_wall
    course.outcome = leg.outcome
    if buff is not None and leg.outcome:
        timing.set_timer(state, ARRIVAL, buff.id, buff, 0)
    return _set_off(state, actor, course, leg)


def _motion_of(actor: ActorState, course: Course) -> BuffState | None:
    for buff in reversed(actor.motions):
        if buff.id == course.motion:
            return buff
    return None


def _set_off(state: WorldState, actor: ActorState, course: Course, leg: Leg) -> bool:
    was_moving = course.is_moving
    change = abs(leg.vx - course.vx) + abs(leg.vy - course.vy)
    has_turned = change > 1e-12 * (abs(leg.vx) + abs(leg.vy))
    # After the end of a leg was rounded to a unit, the actor is no longer exactly on its line.
    seconds = float(state.time - course.since) / SECOND
    off_line = abs(actor.x + course.vx * seconds - leg.x) + abs(actor.y + course.vy * seconds - leg.y)
    if has_turned or off_line > sliding.tolerance(leg.x, leg.y):
        actor.x, actor.y = leg.x, leg.y
        course.since, course.vx, course.vy = state.time, leg.vx, leg.vy
    course.is_moving = leg.vx != 0.0 or leg.vy != 0.0
    course.end_x, course.end_y = leg.end_x, leg.end_y
    course.renewed = course.until = state.time
    state.schedule.cancel(actor.leg)
    actor.leg = None
    if leg.seconds < INF:
        delay = int(max(1.0, nearest_unit(leg.seconds * SECOND)))
        course.until += delay
        actor.leg = timing.set_timer(state, LEG, 0, actor, delay, actor.id)
    if was_moving or course.is_moving:
        if state.grid is not None:
            state.grid.follow(actor)
        displace(state, actor)
    return has_turned


def _stride(state: WorldState, leg: Leg, course: Course, radius: float, seconds: float) -> None:
    dx, dy, speed = course.walk_x, course.walk_y, course.speed
    length = sliding.room(state, leg.x, leg.y, dx, dy, speed * seconds, radius)
    if length == 0.0:
        dx, dy, length = sliding.slide(state, leg.x, leg.y, dx, dy, speed * seconds, radius)
        speed *= dx * course.walk_x + dy * course.walk_y
    is_rattling = length < _RATTLE and state.firing is not None and state.firing.streak > _RATTLES
    leg.go(dx, dy, speed, 0.0 if is_rattling else min(length, speed * seconds))


def _carry(state: WorldState, leg: Leg, buff: BuffState, course: Course, seconds: float) -> None:
    goal = course.goal
    if not (space.is_point(goal) or (isinstance(goal, ActorState) and not goal.departed)):
        leg.outcome = "lost"
        return
    far_x, far_y = paths.of_any(state, goal, 0.0)
    gap = geometry.distance(leg.x, leg.y, far_x, far_y) - course.within
    goal_speed = 0.0 if goal is buff.owner else _speed_of(state, goal)
    slack = sliding.tolerance(far_x, far_y)
    if course.is_closing and state.time >= course.until:
        # In a ring of chasers the catch was worked out from a velocity that has changed since.
        slack += (course.speed + goal_speed) * paths.STEP_SECONDS
    elif buff.effect.motion_stays and _is_in_ring(buff.owner, course):
        # They would close in on each other in ever shorter legs, without end.
        slack += (course.speed + goal_speed) * limits.RAPID_SECONDS
    elif goal_speed > 0.0:
        slack += (course.speed + goal_speed) / SECOND
    if gap <= slack and not buff.effect.motion_stays:
        leg.outcome = "arrived"
    elif course.meets_wall and state.time >= course.until:
        # Asking the wall again would not do: a chaser's turning can free a little more room at every instant.
        leg.outcome = "blocked"
    elif gap > slack and goal_speed == 0.0:
        dx, dy = geometry.heading(leg.x, leg.y, far_x, far_y)
        if _advance(state, leg, buff, dx, dy, course.speed, min(gap, course.speed * seconds)) == gap:
            leg.end_x, leg.end_y = far_x - dx * course.within, far_y - dy * course.within
    elif gap > slack:
        _chase(state, leg, buff, course, seconds)
    elif goal_speed > 0.0:
        _keep_up(state, leg, buff, course)


def _advance(state: WorldState, leg: Leg, buff: BuffState, dx: float, dy: float, speed: float, length: float) -> float:
    """Go as far as the walls allow, and say how far that is."""
    if length <= 0.0:
        return 0.0
    if not buff.effect.motion_ignores_walls:
        free = sliding.room(state, leg.x, leg.y, dx, dy, length, buff.owner.radius)
        leg.meets_wall = 0.0 < free < length
        length = free
    leg.go(dx, dy, speed, length)
    if length == 0.0:
        leg.outcome = "blocked"
    return length


def _chase(state: WorldState, leg: Leg, buff: BuffState, course: Course, seconds: float) -> None:
    speed = course.speed
    far_x, far_y = paths.of_any(state, course.goal, 0.0)
    vx, vy = paths.velocity(state, course.goal)
    dx, dy, holds = paths.pursue(far_x - leg.x, far_y - leg.y, vx, vy, speed, course.within)
    seconds = min(seconds, abs(holds))
    # Even one that cannot move is arrived at by a goal that comes to it.
    leg.seconds = seconds
    is_whole = _advance(state, leg, buff, dx, dy, speed, speed * seconds) == speed * seconds
    leg.is_closing = is_whole and seconds == -holds


def _keep_up(state: WorldState, leg: Leg, buff: BuffState, course: Course) -> None:
    """It has arrived and stays, and its goal is on the move: be within reach again at the end of one step."""
    leg.seconds = paths.STEP_SECONDS
    if _is_in_ring(buff.owner, course):
        # Each would match the speed of the next, and they would drift off together.
        return
    x, y = paths.of_any(state, course.goal, 0.0)
    vx, vy = paths.velocity(state, course.goal)
    far_x, far_y = x + vx * paths.STEP_SECONDS, y + vy * paths.STEP_SECONDS
    gap = geometry.distance(leg.x, leg.y, far_x, far_y) - course.within
    speed = min(course.speed, gap / paths.STEP_SECONDS)
    dx, dy = geometry.heading(leg.x, leg.y, far_x, far_y)
    _advance(state, leg, buff, dx, dy, speed, speed * paths.STEP_SECONDS)


def _is_in_ring(actor: ActorState, course: Course) -> bool:
    goal = course.goal
    for _ in range(_LONGEST_RING):
        if goal is actor or not isinstance(goal, ActorState) or goal.course is None:
            break
        goal = goal.course.goal
    return goal is actor


def finish_leg(state: WorldState, actor: ActorState) -> None:
    actor.leg = None
    if actor.course is not None:
        steer(state, actor, actor.course)


def arrive(state: WorldState, buff: BuffState) -> None:
    """A motion ends after the ticks and hits of its last instant, unless one of those has changed its course."""
    course = buff.owner.course
    if course is not None and course.motion == buff.id and course.outcome:
        end(state, buff, course.outcome)


def halt(state: WorldState, actor: ActorState) -> None:
    """Stop a runaway."""
    for buff in actor.motions[::-1]:
        end(state, buff, "removed")
    walk(state, actor, 0.0, 0.0)
    space.unsettle_course(state, actor)


def resume(state: WorldState, actor: ActorState) -> None:
    """Take up a leg that an interrupt may have left with no timer."""
    course = actor.course
    if course is not None and (
        course.outcome or (actor.leg is None and (course.is_moving or course.until > state.time))
    ):
        space.unsettle_course(state, actor)
