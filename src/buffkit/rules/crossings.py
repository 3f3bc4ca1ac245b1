"""What follows when actors are displaced or areas shift: new plans for projectiles, and borders crossed."""

from __future__ import annotations

from buffkit.rules import areas, nearby, projectiles, space
from buffkit.state.records import ActorState, AreaState, ProjectileState
from buffkit.state.world import WorldState

# An area, and an actor that is inside it and no member, or the reverse.
Crossing = tuple[AreaState, ActorState]


def find(state: WorldState) -> list[Crossing]:
    """Bring the projectiles up to date, and list the crossings, in no order and perhaps with repeats."""
    displaced = state.displaced
    shifted = state.shifted
    found: list[Crossing] = []
    if displaced:
        _follow_ties(state, found)
        for actor in displaced.values():
            if actor.dead:
                continue
            for sender in nearby.watchers(state, actor):
                if isinstance(sender, ProjectileState):
                    projectiles.consider(state, sender, actor)
                elif isinstance(sender, AreaState) and actor.id not in sender.members:
                    _judge(state, sender, actor, found)
        displaced.clear()
    if shifted:
        for area in shifted.values():
            for actor in nearby.under(state, area):
                if actor.id not in area.members:
                    _judge(state, area, actor, found)
            for actor in area.members.values():
                _judge(state, area, actor, found)
        shifted.clear()
    return found


def _follow_ties(state: WorldState, found: list[Crossing]) -> None:
    shots: dict[int, ProjectileState] | None = None
    for actor in state.displaced.values():
        if actor.ties is None:
            continue
        for sender in actor.ties.values():
            if isinstance(sender, ProjectileState):
                if shots is None:
                    shots = {}
                shots[sender.id] = sender
            elif isinstance(sender, AreaState):
                if sender.anchor is actor:
                    state.shifted[sender.id] = sender
                else:
                    _judge(state, sender, actor, found)
    if shots is not None:
        for id in sorted(shots):
            projectiles.notice(state, shots[id], state.displaced)


def _judge(state: WorldState, area: AreaState, actor: ActorState, found: list[Crossing]) -> None:
    if area.open and not area.ended and space.covers(state, area, actor) != (actor.id in area.members):
        found.append((area, actor))


def move_between_calls(state: WorldState, actor: ActorState, x: float, y: float) -> None:
    """Move an actor, and leave the alarm raised only if there is something to settle."""
    space.move(state, actor, x, y)
    if state.alarm:
        state.alarm = False
        for area, _ in find(state):
            areas.shift(state, area)


def move_all(state: WorldState, actors: list[ActorState], xs: list[float], ys: list[float]) -> None:
    """All at once: nothing is judged until the last has moved."""
    for index, actor in enumerate(actors):
        space.move(state, actor, xs[index], ys[index])


def judge_afresh(state: WorldState) -> None:
    """The host's space has changed."""
    state.grid = None
    if state.feed is not None:
        state.feed.space_changed = True
    for area in state.areas.values():
        areas.shift(state, area)
    for shot in state.projectiles.values():
        projectiles.look_ahead(state, shot)
