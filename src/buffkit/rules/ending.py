"""How each of the four senders ends, and takes what is linked to it along."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.dispatch.delivery import actor_event, raise_later, raise_own
from buffkit.rules import busy, catching, flights, membership, paths, senders, solids, space, timing
from buffkit.state import countdowns, population
from buffkit.state.live import alter, note, number_or
from buffkit.state.records import ActorState, AreaState, BuffState, CastState, ProjectileState, SenderState
from buffkit.state.schedule import LINGER
from buffkit.state.sender_kinds import unknown_kind
from buffkit.state.ties import leave_cast, retie, retie_all
from buffkit.state.world import WorldState, frame_of

FINISHED: Final = ""
_OF_A_CAST: Final = events.bits(events.ABILITY_FINISHED, events.ABILITY_INTERRUPTED)


def end(
    state: WorldState, sender: SenderState, reason: str, source: ActorState | None = None, by: SenderState | None = None
) -> None:
    """End a sender, unless it has ended. `source` and `by` are who and what removed it; a cast may be `FINISHED`."""
    if sender.ended:
        return
    if isinstance(sender, CastState):
        _end_cast(state, sender, reason)
    else:
        _leave(state, sender, reason, source)
    if sender.links:
        end_links(state, sender)
    if isinstance(sender, BuffState):
        _announce_loss(state, sender, reason, source, by)


def end_all(state: WorldState, buffs: list[BuffState], reason: str) -> int:
    """End buffs, newest first, and count those that had not ended by their turn."""
    count = 0
    for buff in reversed(buffs):
        if not buff.ended:
            count += 1
            end(state, buff, reason)
    return count


def make_room(state: WorldState, newcomer: SenderState) -> None:
    """Evict the oldest of its caster's senders of the same definition, counting any that their ending makes."""
    limit = newcomer.definition.limit
    if limit is None:
        return
    most = senders.at_least_one(limit.number(frame_of(state, newcomer)))
    others = newcomer.caster.limited.get(newcomer.definition.original, [])
    while len(others) >= most:
        end(state, others[0], "evicted")


def end_links(state: WorldState, root: SenderState) -> None:
    # With a stack of its own, as links can be chained to any length over time.
    trail = [(root, _take_links(root))]
    while trail:
        parent, children = trail[-1]
        if not children:
            trail.pop()
            if parent is not root and isinstance(parent, BuffState):
                _announce_loss(state, parent, "link", None, None)
            continue
        child = children.pop()
        if not child.ended:
            _leave(state, child, "link", None)
            trail.append((child, _take_links(child)))


def _take_links(parent: SenderState) -> list[SenderState]:
    """Newest first, so that popping gives the oldest."""
    links = parent.links
    parent.links = None
    return [] if links is None else list(reversed(links.values()))


def _leave(state: WorldState, sender: SenderState, reason: str, source: ActorState | None) -> None:
    sender.ended = True
    if isinstance(sender, BuffState):
        withdraw(state, sender)
        if (sender.effect.heard | state.audible | sender.caster.hearing) & events.EFFECT_DESTROYED.bit:
            raise_own(state, sender, events.EFFECT_DESTROYED, sender.owner, {"reason": reason}, source)
    elif isinstance(sender, CastState):
        _end_cast(state, sender, reason)
    elif isinstance(sender, ProjectileState):
        _leave_projectile(state, sender, reason)
    elif isinstance(sender, AreaState):
        _leave_area(state, sender, reason)
    elif sender.definition.kind != "scenario":
        raise unknown_kind(sender)


def withdraw(state: WorldState, buff: BuffState) -> None:
    """Take a buff out of the world, with no event. What is linked to it is left to the caller."""
    buff.ended = True
    membership.leave(state, buff)
    _detach(state, buff)


def _vacate(state: WorldState, sender: SenderState) -> None:
    retie_all(sender)
    if state.grid is not None:
        state.grid.forget(sender)


def _detach(state: WorldState, sender: SenderState) -> None:
    timing.stop(state, sender)
    if sender.definition.is_counted:
        population.leave(state, sender.definition.original)
    if sender.definition.limit is not None:
        senders.release_from_limit(sender)
    parent = sender.parent
    if parent is not None:
        sender.parent = None
        if parent.links is not None:
            parent.links.pop(sender.id, None)


def _end_cast(state: WorldState, cast: CastState, reason: str) -> None:
    cast.ended = True
    caster = cast.caster
    # A cast has no limit and no parent.
    timing.stop(state, cast)
    if caster.cast is cast:
        caster.cast = None
        leave_cast(state, cast)
        if state.library.casting_impact.is_felt or state.feed is not None:
            alter(state, caster, state.library.casting_impact)
    if cast.press is not None:
        busy.put_down(state, cast, reason == FINISHED)
    if not (cast.ability.heard | state.audible | caster.hearing) & _OF_A_CAST:
        return
    if reason == FINISHED:
        raise_own(state, cast, events.ABILITY_FINISHED, cast.target)
    else:
        raise_own(state, cast, events.ABILITY_INTERRUPTED, cast.target, {"reason": reason})


def _leave_projectile(state: WorldState, shot: ProjectileState, reason: str) -> None:
    x, y = space.locate(state, shot)
    flights.come_to_rest(state, shot, x, y)
    _vacate(state, shot)
    shot.victim = None
    del state.projectiles[shot.id]
    note(state, shot)
    _detach(state, shot)
    state.schedule.cancel(shot.leg)
    state.schedule.cancel(shot.crossing)
    for area in list(state.catchers.values()) if state.catchers else ():
        catching.free(state, area, shot)
    raise_own(state, shot, events.PROJECTILE_DESTROYED, shot.aim, {"reason": reason})
    shot.last_speed = 0.0
    for area in shot.riders:
        end(state, area, "lost")


def _leave_area(state: WorldState, area: AreaState, reason: str) -> None:
    x, y = space.locate(state, area)
    area.x = x
    area.y = y
    _vacate(state, area)
    area.anchor = None
    area.shape = paths.shape_of(state, area, 0.0)
    area.growth = 0.0
    carrier, area.carrier = area.carrier, None
    if isinstance(carrier, ProjectileState):
        carrier.riders = [rider for rider in carrier.riders if rider is not area]
    state.catchers.pop(area.id, None)
    if state.solids.pop(area.id, None) is not None:
        solids.reroute(state)
    del state.areas[area.id]
    if area.reoffer is not None:
        state.schedule.cancel(area.reoffer)
        area.reoffer = None
    note(state, area)
    _detach(state, area)
    for actor in space.nearest_first(state, list(area.members.values()), x, y):
        exit_area(state, area, actor)
    if area.caught:
        catching.free_all(state, area)
    raise_own(state, area, events.AREA_DESTROYED, None, {"reason": reason})


def exit_area(state: WorldState, area: AreaState, actor: ActorState) -> None:
    del area.members[actor.id]
    retie(area, actor)
    note(state, area)
    raise_own(state, area, events.AREA_EXIT, actor)
    if actor.id not in area.members and not actor.dead:
        release_aura(state, area, actor)


def release_aura(state: WorldState, area: AreaState, actor: ActorState) -> None:
    """End the aura of an actor that is outside, at once or after it has lingered."""
    buff = area.auras.get(actor.id)
    if buff is None or buff.id in state.lingering or (state.clocked and countdowns.lingering(buff)):
        return
    seconds = number_or(area.area.linger, frame_of(state, area), 0.0)
    clock = area.area.linger_clock
    if seconds > 0.0 and clock is not None:
        countdown = countdowns.make(countdowns.LINGER, clock, seconds, actor, buff.caster, frame_of(state, area))
        countdown.sender = buff
        countdowns.start(state, countdown)
    elif seconds > 0.0:
        timer = timing.timer_after(state, LINGER, buff.id, buff, seconds)
        if timer is not None:
            state.lingering[buff.id] = timer
    else:
        end(state, buff, "link")


def _announce_loss(
    state: WorldState, buff: BuffState, reason: str, source: ActorState | None, by: SenderState | None
) -> None:
    if (state.audible | buff.owner.hearing) & events.BUFF_LOST.bit:
        fields: dict[str, object] = {"buff": buff, "reason": reason}
        remover = buff.caster if source is None else source
        raise_later(state, actor_event(events.BUFF_LOST, remover, buff.owner, by, buff.effect.tags, fields))
