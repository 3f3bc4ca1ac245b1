"""Uses that the server has not yet answered, and what a replica shows for them meanwhile.

An actor is always shown as the server last had it, with its unanswered uses played on top in order. An answer comes in
the same message as the use's real results, so nothing is ever shown twice.
"""

from __future__ import annotations

from dataclasses import dataclass

from buffkit.clock import to_units
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError
from buffkit.handles.actor import Actor
from buffkit.handles.results import UseReason, UseResult, use_result
from buffkit.handles.senders import Point
from buffkit.net.mirror import PREDICTED, Mirror
from buffkit.net.wire import Json
from buffkit.rules import abilities, charges, pools, senders
from buffkit.state.records import ActorState, CastState, Recharge
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import WorldState, frame_of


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


class Guess:
    """One use. Its `cast` is one record however often it is played, and becomes the server's if that goes on."""

    def __init__(self, actor: ActorState, ability: AbilityDef, target: object, time: int) -> None:
        self.actor = actor
        self.ability = ability
        self.target = target
        self.time = time
        self.cast = CastState(ability, actor, 1, actor)
        self.predicted = UseResult()


class Predictor:
    def __init__(self, mirror: Mirror) -> None:
        self.mirror = mirror
        self.state = mirror.state
        self.pending: dict[int, Guess] = {}
        self.last_id = 0

    def judge(self, guess: Guess) -> UseResult:
        """The server's own checks, on what the client sees."""
        mirror = self.mirror
        if not mirror.picture.live:
            return UseResult(reason="disconnected")
        if guess.actor.id not in mirror.picture.tables["own"]:
            return UseResult(reason="control")
        if isinstance(guess.target, ActorState) and mirror.present(guess.target.id) is None:
            return UseResult(reason="target")
        try:
            attempt = abilities.ask(self.state, guess.actor, guess.ability, guess.target)
        except HandlerError:
            return UseResult(reason="error")
        guess.cast.level = attempt.cast.level
        guess.cast.target = attempt.cast.target
        return use_result(mirror.bridge, attempt, False)

    def play(self, guess: Guess) -> UseResult:
        state = self.state
        now = state.time
        state.time = min(now, guess.time)
        try:
            result = self.judge(guess)
            if result:
                _begin(state, guess.cast)
            return result
        except HandlerError:
            return UseResult(reason="error")
        finally:
            state.time = now

    def add(self, guess: Guess) -> int:
        self.last_id += 1
        self.pending[self.last_id] = guess
        return self.last_id

    def take_answered(self, answers: list[Json]) -> list[tuple[Guess, UseReason | None]]:
        """Before the mirror follows a message."""
        answered = []
        for answer in answers:
            guess = self.pending.pop(answer["id"], None)
            if guess is not None:
                guess.cast.id = answer["cast"] or 0
                answered.append((guess, answer["reason"]))
        return answered

    def give_up(self) -> list[tuple[Guess, UseReason | None]]:
        lost, self.pending = self.pending, {}
        return [(guess, "disconnected") for guess in lost.values()]

    def replay(self, revised: list[ActorState], answered: list[tuple[Guess, UseReason | None]]) -> list[ActorState]:
        """After the mirror has followed a message. Returns the actors that were shown afresh."""
        guessed = {guess.actor for guess in self.pending.values()}
        actors = {guess.actor for guess, _ in answered} | guessed.intersection(revised)
        for actor in actors:
            self.mirror.load(actor, PREDICTED)
        self.mirror.resolve_vars()
        for guess in self.pending.values():
            if guess.actor in actors:
                self.play(guess)
        return list(actors)


def _begin(state: WorldState, cast: CastState) -> None:
    """With a cast time only the bar is shown: whether it is ever paid for is the server's to say."""
    senders.evaluate_vars(state, cast, NO_FIELDS)
    frame = frame_of(state, cast)
    actor = cast.caster
    cast.origin = state.time
    cast.elapsed = 0.0
    cast.rate = 1.0
    cast.expires = to_units(max(0.0, cast.ability.cast_time.number(frame)))
    cast.channelling = cast.expires == 0.0 and cast.ability.channels
    charges.lock(state, cast)
    if cast.expires == 0.0:
        bill = [(actor.pools[pool.slot], formula.number(frame)) for pool, formula in cast.ability.cost.items()]
        for held, amount in bill:
            held.value = held.stored = pools.fit(held, held.value - amount)
        _spend_charge(state, cast)
    if cast.channelling:
        length = cast.ability.channel_duration
        cast.expires = float("inf") if length is None else to_units(max(0.0, length.number(frame)))
    if cast.expires > 0.0:
        cast.ended = False
        actor.cast = cast


def _spend_charge(state: WorldState, cast: CastState) -> None:
    ability = cast.ability
    recharge = cast.caster.recharges.get(ability)
    if recharge is None and ability.cooldown is not None:
        frame = frame_of(state, cast)
        recharge = Recharge(cast)
        recharge.origin = state.time
        recharge.expires = to_units(ability.cooldown.number(frame))
        if recharge.expires <= 0.0:
            return
        if ability.clock is not None or ability.rate is not None:
            recharge.rate = 0.0 if ability.rate is None else max(0.0, ability.rate.number(frame))
        cast.caster.recharges[ability] = recharge
    elif recharge is not None:
        recharge.spent += 1
