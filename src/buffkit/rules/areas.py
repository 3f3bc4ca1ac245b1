"""Placing areas, and letting actors into them."""

from __future__ import annotations

from typing import Final

from buffkit import events, geometry
from buffkit.clock import INF, to_units
from buffkit.definitions.senders import AreaDef, EffectDef
from buffkit.dispatch.delivery import raise_own
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import finite
from buffkit.rules import paths, senders, solids, space, timing
from buffkit.rules.applying import apply
from buffkit.rules.ending import end, make_room, release_aura
from buffkit.state import countdowns
from buffkit.state.live import note, number_or
from buffkit.state.records import ActorState, AreaState, ProjectileState, SenderState
from buffkit.state.schedule import REOFFER
from buffkit.state.ties import retie
from buffkit.state.work import Application
from buffkit.state.world import Frame, WorldState, frame_of

# An offer has an age beyond any sender's, so that it comes after every expiry of its instant and leaves no gap.
_YOUNGEST: Final = 1 << 50


def place(
    state: WorldState,
    definition: AreaDef,
    caster: ActorState,
    level: int,
    at: object,
    toward: object,
    given: dict[str, object],
    parent: SenderState | None,
    is_carried: bool = False,
) -> AreaState | None:
    """Make an area. Those inside enter it at the next checks. One that `is_carried` follows in any case."""
    if parent is not None and parent.ended:
        return None
    x, y = space.locate(state, at)
    area = AreaState(definition, caster, level, x, y)
    area.is_carried = is_carried
    senders.evaluate_vars(state, area, given)
    frame = frame_of(state, area)
    area.shape = geometry.Shape(
        _size(definition.radius, frame, 0.0),
        _size(definition.arc, frame, 360.0),
        _size(definition.length, frame, 0.0),
        _size(definition.width, frame, 0.0),
        definition.length is not None,
    )
    if toward is not None:
        far_x, far_y = space.locate(state, toward)
        area.shape.dx, area.shape.dy = geometry.heading(x, y, far_x, far_y)
    area.expires = to_units(_size(definition.duration, frame, INF))
    if definition.grow is not None:
        area.growth = finite(definition.grow.number(frame), "'grow'")
        area.grows_since = state.time

    make_room(state, area)
    if parent is not None and parent.ended:
        return None
    senders.admit(state, area, parent)
    if not definition.instant:
        if (definition.follows or is_carried) and isinstance(at, ActorState):
            area.anchor = at
            retie(area, at)
            if definition.turns:
                area.shape.dx, area.shape.dy = space.gaze(at)
        elif definition.follows and isinstance(at, ProjectileState):
            area.carrier = at
        index(state, area)
        if definition.solid:
            solids.reroute(state)
        note(state, area)
        timing.start(state, area, definition.clock, caster)
        countdowns.judge_skip(area, definition.clock, frame)
        timing.read_period(state, area)
        timing.retime(state, area)
        if definition.reoffer is not None:
            plan_reoffer(state, area)
    senders.attach_script(state, area)
    if definition.instant or not area.ended:
        raise_own(state, area, events.AREA_CREATED, None)
    if (area.anchor is not None and area.anchor.departed) or (area.carrier is not None and area.carrier.ended):
        end(state, area, "lost")
    area.open = True
    shift(state, area)
    return area


def index(state: WorldState, area: AreaState) -> None:
    state.areas[area.id] = area
    if area.area.catches:
        state.catchers[area.id] = area
    if area.area.solid:
        solids.index(state, area)
    if isinstance(area.carrier, ProjectileState):
        area.carrier.riders = [*area.carrier.riders, area]
    if paths.is_changing(area):
        state.has_movement = True


def _size(formula: Formula | None, frame: Frame, default: float) -> float:
    return default if formula is None else max(0.0, formula.number(frame))


def shift(state: WorldState, area: AreaState) -> None:
    """Have the next checks look afresh at who is inside this area."""
    if not area.ended:
        state.shifted[area.id] = area
        state.alarm = True


def enter_area(state: WorldState, area: AreaState, actor: ActorState) -> None:
    area.members[actor.id] = actor
    retie(area, actor)
    note(state, area)
    aura = area.area.aura
    kept = area.auras.get(actor.id)
    if kept is not None:
        state.schedule.cancel(state.lingering.pop(kept.id, None))
        countdown = countdowns.lingering(kept)
        if countdown is not None:
            countdowns.drop(state, countdown)
    elif aura is not None:
        _offer_aura(state, area, aura, actor)
    if actor.id in area.members:
        raise_own(state, area, events.AREA_ENTER, actor)
    elif not actor.dead:
        # It was moved out, or the area ended, while the aura was on its way.
        release_aura(state, area, actor)


def _offer_aura(state: WorldState, area: AreaState, aura: EffectDef, actor: ActorState) -> None:
    application = Application(aura, actor, area.caster, area.level, 1.0)
    application.sender = area
    application.parent = area
    try:
        apply(state, application, as_aura=True)
    except HandlerError as error:
        state.report(error)


def plan_reoffer(state: WorldState, area: AreaState) -> None:
    formula = area.area.reoffer
    if formula is not None and area.reoffer is None and not area.ended:
        seconds = number_or(formula, frame_of(state, area), INF)
        area.reoffer = timing.timer_after(state, REOFFER, _YOUNGEST + area.id, area, seconds)


def reoffer(state: WorldState, area: AreaState) -> None:
    area.reoffer = None
    aura = area.area.aura
    if aura is None or area.area.reoffer is None:
        return
    x, y = space.locate(state, area)
    lacking = [actor for actor in area.members.values() if actor.id not in area.auras]
    for actor in space.nearest_first(state, lacking, x, y):
        if actor.id in area.members and actor.id not in area.auras:
            _offer_aura(state, area, aura, actor)
            if actor.id not in area.members and not actor.dead:
                release_aura(state, area, actor)
    plan_reoffer(state, area)
