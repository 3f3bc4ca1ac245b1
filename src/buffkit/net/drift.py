"""Numbers that change by the mere passing of time: pools that regenerate, and stats that read those or a `progress`."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.net.rendering import is_shown
from buffkit.net.wire import Json, units
from buffkit.rules import flows
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState, Flow, PoolState, StatState
from buffkit.state.world import WorldState, frame_of


def _is_flowing(held: PoolState, time: int) -> bool:
    flow = held.flow
    return flow is not None and flow.rate != 0.0 and (flow.ends is None or flow.ends > time)


class DriftingStats:
    """At the server. No path describes such a stat, so its actor is rendered again whenever time has passed."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        # A pool's maximum may rest on a stat that is not sent itself, or on no stat.
        caps = any(pool.exact_high is not None for pool in state.library.pools.values())
        stats = state.library.stats.values()
        self.slots = [stat.slot for stat in stats if stat.drifts and (caps or stat.visible != "server")]
        self.is_needed = caps or bool(self.slots)
        self.time = state.time
        self.actors = {0: state.environment, **state.present} if self.is_needed else {}

    def is_behind(self) -> bool:
        return bool(self.actors) and self.time != self.state.time

    def add_to(self, feed: Feed) -> None:
        if not self.is_needed:
            return
        if self.is_behind():
            feed.actors.update(self.actors)
        self.time = self.state.time
        for id, actor in feed.actors.items():
            timed = [buff for slot in self.slots for buff in actor.stats[slot].buffs or () if buff.expires < INF]
            if not actor.gone and (timed or any(_is_flowing(held, self.time) for held in actor.pools)):
                self.actors[id] = actor
            else:
                self.actors.pop(id, None)


def load_flow(held: PoolState, sent: Json, lead: int) -> None:
    held.flow = flow = Flow() if sent.get("rate") or sent.get("part") else None
    if flow is not None:
        flow.rate, flow.part, flow.since = sent["rate"], sent["part"], units(sent["since"]) - lead
        flow.limit = held.high if flow.rate >= 0.0 else min(held.low, held.high)
        flow.ends = flows.time_of(held, flow, flow.limit)


def follow_flows(actor: ActorState, time: int) -> bool:
    """On a replica, whose pools keep the bounds that were sent. Says whether any will change further."""
    for held in actor.pools:
        if held.flow is not None:
            held.value = min(held.high, flows.shown(held, held.flow, max(time, held.flow.since)))
    return any(_is_flowing(held, time) for held in actor.pools)


def let_drift(state: WorldState, actor: ActorState, held: StatState, is_own: bool) -> None:
    """Have a replica work a stat out for itself between messages, if it sees all that goes into it."""
    stat = held.stat
    effects = [effect for effect in state.library.effects.values() if stat.slot in effect.modifiers]
    is_plain = all(formula is None or formula.fixed for formula in (stat.base, stat.low, stat.high))
    if not is_plain or not all(is_shown(effect.visible, is_own) for effect in effects):
        return
    held.buffs = [buff for buff in actor.buffs if stat.slot in buff.effect.modifiers]
    is_hidden = any(
        state.host.hides(formula, frame_of(state, buff))
        for buff in held.buffs
        for _, formula in buff.effect.modifiers[stat.slot].operations
    )
    held.stamp = actor.epoch if is_hidden else -1
