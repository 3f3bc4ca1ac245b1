"""Inputs that the server has not yet answered, and what a replica shows for them meanwhile.

An actor that the client has commanded is shown as it will be when an input that is sent now arrives: as the server last
had it, with its unanswered inputs played on top in order. An answer comes in the same message as the input's real
results, so nothing is ever shown twice.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from buffkit.definitions.senders import AbilityDef, EffectDef
from buffkit.errors import HandlerError
from buffkit.handles.actor import Actor
from buffkit.handles.results import UseReason, UseResult, use_result
from buffkit.handles.senders import Point
from buffkit.net.clock import LONGEST_LEAD, Clock
from buffkit.net.forecast import Forecast, Input
from buffkit.net.mirror import Mirror
from buffkit.net.wire import Json, units
from buffkit.rules import abilities
from buffkit.state.records import ActorState, CastState


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The server's reply to a `use`. It is true if the server carried out the use."""

    actor: Actor
    """The actor that was to use the ability."""
    ability: str
    """The name of the ability."""
    target: Actor | Point | None
    """The target that was given, or `None`."""
    predicted: UseResult
    """What `use` returned on the replica."""
    reason: UseReason | None
    """Why the use was refused, or `None`."""

    def __bool__(self) -> bool:
        return self.reason is None


class Use(Input):
    def __init__(self, actor: ActorState, ability: AbilityDef, target: object) -> None:
        super().__init__(actor, abilities.use, ability, target)
        self.ability = ability
        self.target = target
        self.cast: CastState | None = None
        self.predicted = UseResult()


def leave_to_the_server(*arguments: object) -> None:
    """The rule for an answer, after which handlers go on."""


Answered = list[tuple[Input, UseReason | None]]


class Predictor:
    def __init__(self, mirror: Mirror, clock: Clock) -> None:
        self.mirror = mirror
        self.clock = clock
        self.state = mirror.state
        self.pending: dict[int, Input] = {}
        self.last_id = 0
        self.lead = 0
        self.forecasts: dict[int, Forecast] = {}

    def objection(self, actor: ActorState, target: object = None) -> UseReason | None:
        if not self.mirror.picture.live:
            return "disconnected"
        if actor.id not in self.mirror.picture.tables["own"] or actor.id not in self.state.present:
            return "control"
        return "target" if isinstance(target, ActorState) and self.mirror.present(target.id) is None else None

    def judge(self, use: Use) -> UseResult:
        """The server's own checks, on what the client sees."""
        reason = self.objection(use.actor, use.target)
        if reason is not None or self.mirror.is_waiting:
            return UseResult(reason=reason or "waiting")
        try:
            attempt = abilities.ask(self.state, use.actor, use.ability, use.target)
        except HandlerError:
            return UseResult(reason="error")
        use.cast = None if attempt.is_queued else attempt.made
        return use_result(self.mirror.bridge, attempt, False)

    def question(self) -> tuple[ActorState, Json] | None:
        """The one that has been put to this client, unless its answer is on the way."""
        answered = [input.arguments for input in self.pending.values() if input.rule is leave_to_the_server]
        for id, own in self.mirror.picture.tables["own"].items() if self.mirror.picture.live else ():
            if own["question"] is not None and (own["question"]["id"],) not in answered:
                return self.mirror.actor(id), own["question"]
        return None

    def add(self, input: Input) -> None:
        """It is about to be sent."""
        self.last_id += 1
        input.id, input.sent, input.run = self.last_id, self.clock.now, self.clock.run
        self.pending[input.id] = input
        if self.objection(input.actor) is not None:
            return
        forecast = self.forecasts.get(input.actor.id)
        if forecast is None:
            self._begin(input.actor.id, set())
        elif forecast.state.time > self.clock.now + self.lead:
            self.refresh([input.actor.id])
        else:
            forecast.expect(input, self.clock.now + self.lead)
            forecast.advance(self.clock.now + self.lead)
            self._show(forecast)
        self.mirror.finish()

    def _lag(self, input: Input, arrival: int) -> int:
        """It cannot be more than the time that the client has waited, however far its clock was out."""
        return min(arrival - input.sent, self.clock.run - input.run, LONGEST_LEAD)

    def take_answered(self, answers: list[Json]) -> Answered:
        answered: Answered = []
        for answer in answers:
            input = self.pending.pop(answer["id"], None)
            if input is None:
                continue
            if answer["arrived"] is not None and input.rule is not leave_to_the_server:
                self.clock.note_lag(self._lag(input, units(answer["arrived"])))
            if isinstance(input, Use) and input.cast is not None and input.cast.ended:
                input.cast.id = answer["cast"] or 0
            answered.append((input, answer["reason"]))
        return answered

    def give_up(self) -> Answered:
        lost, self.pending = self.pending, {}
        return [(input, "disconnected") for input in lost.values()]

    def refresh(self, ids: Iterable[int]) -> None:
        """Forecast these actors afresh, after the mirror has followed a message."""
        oldest = None if self.mirror.is_waiting else next(iter(self.pending.values()), None)
        # An input that is still unanswered has been on its way for at least this long.
        lead = max(self.clock.lead, 0 if oldest is None else self._lag(oldest, self.clock.heard))
        stale = self.forecasts.keys() & ids
        is_shifted, self.lead = lead != self.lead, lead
        for id, forecast in list(self.forecasts.items()):
            if id in stale or (is_shifted and forecast.is_busy()):
                forecast.discard()
                del self.forecasts[id]
                actor = self.mirror.actor(id)
                if self.objection(actor) is None:
                    self._begin(id, forecast.foreseen)
                else:
                    self.mirror.show(actor, self.mirror.as_sent(id))
        self.mirror.finish()

    def _begin(self, id: int, foreseen: set[EffectDef]) -> None:
        forecast = self.forecasts[id] = Forecast(self.mirror, id, foreseen, self.clock.grace)
        for input in self.pending.values():
            if input.actor.id == id:
                forecast.expect(input, input.sent + self.lead)
        forecast.advance(self.clock.now + self.lead)
        self._show(forecast)

    def _show(self, forecast: Forecast) -> None:
        self.mirror.show(self.mirror.actor(forecast.actor.id), forecast.shown(self.lead))

    def is_moving(self) -> bool:
        return any(self.mirror.actor(id).course for id in self.mirror.picture.tables["own"])

    def tick(self) -> None:
        for forecast in self.forecasts.values():
            if forecast.advance(self.clock.now + self.lead):
                self._show(forecast)
        self.mirror.finish()
