"""Making a world whole again after an interrupt, which plain Python lets in between any two instructions.

The saved fields are taken as they are, and all that follows from them is built again. So the one action that was cut
off may stay half done, but no timer, death or queued event is lost. Mending a world that is whole changes nothing.
"""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.dispatch import audience
from buffkit.rules import actors, catching, charges, movement, projectiles, senders, teams, timing
from buffkit.rules.ending import end, release_aura
from buffkit.rules.senders import living_senders
from buffkit.snapshots import indexing
from buffkit.snapshots.adapting import adapt_sender, follow_pace
from buffkit.snapshots.generated import reset
from buffkit.state import countdowns
from buffkit.state.live import note, touch
from buffkit.state.records import (
    NONE_YET,
    ActorState,
    AreaState,
    Blow,
    BuffState,
    CastState,
    Dose,
    ProjectileState,
    Recharge,
    SenderState,
)
from buffkit.state.schedule import Timer
from buffkit.state.ties import aura_source
from buffkit.state.work import Death, Delay
from buffkit.state.world import WorldState


class Mender:
    """It is kept in the state until it has finished, as a second interrupt could land while the indexes are empty."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        self.actors = [state.environment, *state.actors.values()]
        self.senders = list(dict.fromkeys(living_senders(state)))
        self.auras = {buff for buff in self.senders if isinstance(buff, BuffState) and aura_source(buff)}
        self.lifetimes = {actor: actor.lifetime for actor in self.actors if actor.lifetime is not None}
        self.countdowns = countdowns.running(state)
        in_hand = [] if state.firing is None else [state.firing]
        self.timers = [timer for timer in dict.fromkeys(in_hand + state.schedule.pending()) if timer.subject]

    def index_again(self) -> None:
        state = self.state
        reset(state)
        audience.forget_listeners(state)
        casters = [sender.caster for sender in self.senders]
        for actor in {*self.actors, *casters, *filter(None, [each.holder for each in self.countdowns])}:
            actor.epoch += 1
            for record in (actor, *actor.stats, *actor.pools, *actor.recharges.values()):
                reset(record)
            indexing.index_actor(state, actor)
        for sender in self.senders:
            note(state, sender)
            reset(sender)
        for sender in self.senders:
            if not sender.ended:
                indexing.index_sender(state, sender, sender in self.auras)
                if isinstance(sender, BuffState) and sender.script is not None:
                    audience.enlist(state, sender, sender.script.table)
        for countdown in self.countdowns:
            reset(countdown)
            indexing.index_countdown(state, countdown)
        held = set()
        for timer in sorted(self.timers):
            reset(timer)
            if (timer.subject, timer.kind()) not in held and _is_wanted(timer):
                held.add((timer.subject, timer.kind()))
                timer.time = max(timer.time, state.time)
                indexing.index_timer(state, timer)

    def take_up_work(self) -> None:
        state = self.state
        done, state.queue_head = state.queue_head, 0
        del state.queue[:done]
        state.deaths, state.burying = list(dict.fromkeys(state.burying + state.deaths)), NONE_YET
        dying = {death.actor for death in state.deaths}
        for actor in self.actors:
            if actor.gone:
                actor.gone = False
                actors.despawn(state, actor)
            elif not actor.dead:
                actor.departed = False
                if actor in self.lifetimes and actor.lifetime is None:
                    actors.run_out(state, actor)
            elif not actor.departed and actor not in dying:
                state.deaths.append(Death(actor, Blow(state.environment), None))
            for recharge in list(actor.recharges.values()):
                _finish_recharge(state, recharge)
            movement.resume(state, actor)
            touch(state, actor)
            teams.follow_buffs(state, actor)
        for sender in self.senders:
            if not sender.ended:
                _finish_sender(state, sender)


def mend(state: WorldState) -> None:
    mender = state.mender
    if not isinstance(mender, Mender):
        mender = state.mender = Mender(state)
    mender.index_again()
    state.mender = None
    mender.take_up_work()


def _is_wanted(timer: Timer) -> bool:
    subject = timer.subject
    if isinstance(subject, Recharge):
        return subject.cast.caster.recharges.get(subject.cast.ability) is subject
    return not subject.ended if isinstance(subject, SenderState) else isinstance(subject, (ActorState, Delay))


def _finish_recharge(state: WorldState, recharge: Recharge) -> None:
    if recharge.spent < 1:
        charges.discard(state, recharge)
    else:
        follow_pace(state, recharge, recharge.cast)
        timing.retime(state, recharge)


def _finish_sender(state: WorldState, sender: SenderState) -> None:
    parent = sender.parent
    if isinstance(sender, ProjectileState):
        projectiles.resume(state, sender)
        if sender.crossing is None and not sender.ended:
            catching.foresee(state, sender)
    elif isinstance(sender, CastState) and not sender.channelling and sender.tick_timer is None:
        if sender.expires < INF:
            end(state, sender, "interrupted")
    else:
        if isinstance(sender, BuffState) and sender.doses is not None and not _add_up(sender.doses, sender):
            sender.doses = [Dose(sender.stacks, sender.expires)]
        adapt_sender(state, sender)
    if isinstance(sender, BuffState) and isinstance(parent, AreaState) and aura_source(sender):
        if (parent.ended or sender.owner.id not in parent.members) and not sender.owner.dead:
            release_aura(state, parent, sender.owner)
    elif isinstance(sender, AreaState) and sender.carrier is not None and sender.carrier.ended:
        end(state, sender, "lost")
    elif parent is not None and parent.ended:
        end(state, sender, "link")
    if sender.script is None and not sender.ended:
        senders.attach_script(state, sender)


def _add_up(doses: list[Dose], buff: BuffState) -> bool:
    return sum(dose.stacks for dose in doses) == buff.stacks and doses[-1].expires == buff.expires
