"""Playing one cycle of an absence in a world that is then thrown away, and noting all that happens in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit import events
from buffkit.bridge.tracer import Tracer
from buffkit.content.steadiness import Gauge
from buffkit.definitions.senders import SenderDef
from buffkit.errors import HandlerError
from buffkit.events import EventType
from buffkit.rules import pools, stats
from buffkit.scripting.runner import Scripting
from buffkit.snapshots.stored import Json
from buffkit.state.records import BuffState, PoolState, SenderState
from buffkit.state.set_rolls import SetRolls
from buffkit.state.trace import CALL, Why
from buffkit.state.work import Application, Event
from buffkit.state.world import WorldState, actor_frame, frame_of
from buffkit.world.absence.drift import IrregularError, drift_between, is_var
from buffkit.world.absence.limbo import Limbo

_MAKING = (events.EFFECT_CREATED, events.EFFECT_MERGED, events.EFFECT_STACK_OVERFLOW)


class _SilentScripting(Scripting):
    """No script is run, as it may change things outside the world."""

    was_called = False

    def call(self, sender: SenderState, method: Callable[..., object], *arguments: object) -> object:
        self.was_called = True
        return None


class Rehearsal:
    """Raises `IrregularError` if the cycle needs the host's code, or does not end as it began but for `drift`.

    `story` is each thing that happened, with how each of the `gauges` then stood. `made` are the definitions of
    which a sender was, or was to be, made. `calm` is the time until a timer that the cycle left waiting is due,
    or a pool has finished regenerating.
    """

    def __init__(
        self, limbo: Limbo, sections: Json, cycle: int, gauges: list[Gauge], rolls: tuple[float, ...] = ()
    ) -> None:
        bridge = limbo.home.world._blank_copy(lambda error: None)._bridge
        scripting = bridge.scripting = _SilentScripting(bridge, bridge.world, bridge.scripting.classes)
        bridge.left_out = {}
        self.limbo = limbo.holding(sections, bridge)
        state = self.state = bridge.state
        self.gauges = gauges
        self.story: list[object] = []
        self.raised: set[EventType] = set()
        self.made: set[SenderDef] = set()
        self.present = self._definitions()
        self.before = self.limbo.sections()
        numbers = _numbers(state)
        waiting = {(timer, timer.time) for timer in state.schedule.pending()}
        began = state.time

        state.set_rolls = SetRolls(rolls) if rolls else None
        Tracer.of(bridge).watch(self._see)
        self.limbo.run(cycle)
        self.story.append(self._readings())
        if scripting.was_called or bridge.left_out or not self.limbo.holds_only_the_party():
            raise IrregularError
        self.drift = drift_between(self.before, self.limbo.sections())
        still = waiting.intersection((timer, timer.time) for timer in state.schedule.pending())
        flowing = [held for actor in state.present.values() for held in actor.pools if _is_flowing(held, began)]
        changes = [time for _, time in still] + [held.flow.ends for held in flowing if held.flow and held.flow.ends]
        self.calm = min((time - began for time in changes), default=None)
        self.moving = {name for (_, name), _ in numbers.items() ^ _numbers(state).items()}
        # With rounding, one cycle may be too short to show that a pool is filling.
        self.moving |= {held.pool.name for held in flowing}
        self.moving |= {str(path[-1]) for path in self.drift if is_var(path) or path[-1] == "stacks"}

    def _definitions(self) -> set[SenderDef]:
        actors = self.state.present.values()
        found: set[SenderDef] = {buff.effect.original for actor in actors for buff in actor.buffs}
        return found.union(*(actor.recharges for actor in actors))

    def _see(self, why: Why, subject: object) -> None:
        if why.kind == CALL:
            return
        sender = why.sender
        self.story.append((why.kind, why.name, sender and sender.definition.name, self._readings()))
        if isinstance(subject, Application):
            self.made.add(subject.effect.original)
        elif isinstance(subject, Event):
            self.raised.add(subject.type)
            if subject.type is events.BUFF_REFUSED and isinstance(effect := subject.fields["effect"], SenderDef):
                self.made.add(effect.original)
        if sender is not None:
            is_made = not isinstance(sender, BuffState) or (isinstance(subject, Event) and subject.type in _MAKING)
            (self.made if is_made else self.present).add(sender.definition.original)

    def _readings(self) -> list[object]:
        state = self.state
        readings: list[object] = []
        for gauge in self.gauges:
            actors = state.present.values()
            if gauge.definition is None:
                frames = [actor_frame(state, actor) for actor in actors]
            else:
                buffs = [buff for actor in actors for buff in actor.buffs if buff.effect.original is gauge.definition]
                frames = [frame_of(state, buff) for buff in buffs]
            readings.append([gauge.read(frame) for frame in frames])
        return readings


def _is_flowing(held: PoolState, time: int) -> bool:
    flow = held.flow
    return flow is not None and flow.rate != 0.0 and (flow.ends is None or flow.ends > time)


def _numbers(state: WorldState) -> dict[tuple[int, str], Any]:
    found: dict[tuple[int, str], Any] = {}
    for actor in state.present.values():
        for held in actor.pools:
            found[actor.id, held.pool.name] = pools.pool_value(state, actor, held)
        for stat in state.library.stats.values():
            try:
                numbers = stats.base_value(state, actor, stat.slot), stats.stat_value(state, actor, stat.slot)
            except HandlerError:
                continue
            found[actor.id, stat.name] = numbers
    return found
