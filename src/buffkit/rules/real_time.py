"""The timers of what changes by the mere passing of time: pulses, borders crossed, legs ended and motions arrived."""

from __future__ import annotations

from typing import Final

from buffkit.dispatch import causes
from buffkit.rules import busy, catching, crossings, movement, projectiles, pulses
from buffkit.rules.checks import run_checks
from buffkit.rules.ending import end
from buffkit.state.records import ActorState, BuffState, ProjectileState
from buffkit.state.schedule import CATCH, CROSSING, PULSE, QUEUE, Timer
from buffkit.state.world import WorldState

_DEEDS: Final = {PULSE: "changes with time", CROSSING: "crosses a border", QUEUE: "has waited to use an ability"}


def fire(state: WorldState, timer: Timer, subject: object) -> None:
    kind = timer.kind()
    if kind == PULSE:
        pulses.fire(state, [actor for actor in _together(state, timer, subject) if isinstance(actor, ActorState)])
    elif kind == CROSSING:
        _cross(state, _together(state, timer, subject))
    elif isinstance(subject, BuffState):
        movement.arrive(state, subject)
    elif isinstance(subject, ActorState):
        movement.finish_leg(state, subject)
    elif isinstance(subject, ProjectileState):
        if kind == CATCH:
            catching.cross(state, subject, [])
        else:
            projectiles.finish_leg(state, subject)


def _together(state: WorldState, first: Timer, subject: object) -> list[object]:
    """Take the other timers of this kind and instant too."""
    schedule = state.schedule
    subjects = [subject]
    while schedule.is_due(state.time, False) and schedule.heads[0].order == first.order:
        timer = schedule.take()
        subjects.append(timer.subject)
        timer.subject = None
    return subjects


def _cross(state: WorldState, subjects: list[object]) -> None:
    """All that cross a border at one instant are taken together, so that the checks can put them in order."""
    # A graze is judged from the paths that led here, before any handler has changed them.
    shots = [(shot, catching.grazed_by(state, shot)) for shot in subjects if isinstance(shot, ProjectileState)]
    crossings.cross(state, [actor for actor in subjects if isinstance(actor, ActorState)])
    run_checks(state)
    for shot, grazed in shots:
        catching.cross(state, shot, grazed)


def cut(state: WorldState, what: str, subject: object) -> None:
    if isinstance(subject, ActorState):
        causes.cut(state, what, None, (subject.motions[-1].effect if subject.motions else subject.definition).place)
        movement.halt(state, subject)
        busy.let_go(state, subject)
    elif isinstance(subject, (BuffState, ProjectileState)):
        causes.cut(state, what, None, subject.definition.place)
        end(state, subject, "removed")


def describe(timer: Timer, actor: ActorState) -> str:
    return f"{actor.title()} {_DEEDS.get(timer.kind(), 'moves on')}"
