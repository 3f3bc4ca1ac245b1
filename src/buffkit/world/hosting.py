"""The host as the rules see it: its scripts, cues, observers and functions, with values converted both ways."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any
from weakref import WeakSet

from buffkit.bridge import calls
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.frequent_calls import pass_frame, pass_time
from buffkit.bridge.observers import Callbacks
from buffkit.clock import SECOND
from buffkit.dispatch import audience, tracing
from buffkit.dispatch.running import host_failure
from buffkit.errors import HandlerError, UsageError
from buffkit.explain import numbers, previews, refusals, tooltips
from buffkit.explain.abilities import explain as explain_ability
from buffkit.formula.nodes import Formula
from buffkit.handles.actor import Actor
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.dice_roll import DiceRoll
from buffkit.handles.event_args import EventArgs
from buffkit.handles.event_tags import ARGS_BY_EVENT, events_named
from buffkit.handles.results import Cue
from buffkit.handles.senders import HANDLE_CLASSES, NO_HANDLE, as_point
from buffkit.handles.subscribers import tell_subscriber
from buffkit.rules import membership, travel
from buffkit.rules.host_calls import do_nothing
from buffkit.rules.plans import Wish
from buffkit.rules.senders import living_senders
from buffkit.scripting.runner import Scripting
from buffkit.snapshots import mending
from buffkit.snapshots.adapting import refit
from buffkit.state import records, work
from buffkit.state.questions import Query
from buffkit.state.world import Frame, Subscription, WorldState
from buffkit.tags import fold
from buffkit.world import python_plans
from buffkit.world.content import Content


class Hosting(Bridge):
    """Whoever makes one gives it its state with `use`. `context` is the class `ActionContext`."""

    # The function that gives each actor's initiative, if `Turns` was given one, and how to stop calling it.
    initiative: tuple[Callable[..., object], Callable[[], None]] | None = None
    # Set while a server holds inputs: it passes a frame in parts, and carries them out in between.
    cuts_frames: Callable[[int], None] | None = None
    # In a preview the host's functions are not called, as they may change things outside the world, but named here.
    left_out: dict[str, None] | None = None
    # A replay is told of each actor that an adoption brings, as later calls may name a stand-in.
    on_adoption: Callable[[Iterable[records.ActorState]], object] | None = None

    def __init__(
        self,
        world: Any,
        content: Content,
        context: Callable[..., object],
        on_error: Callable[[HandlerError], object] | None,
    ) -> None:
        super().__init__(on_error)
        self.world = world
        self.make_context = context
        self.scripting = Scripting(self, world, content._extensions.scripts)

    # These are made when they are first wanted, which for most forks is never.
    @cached_property
    def manager(self) -> BuffManager:
        return BuffManager(self)

    @cached_property
    def cue_callbacks(self) -> Callbacks[Cue]:
        return Callbacks()

    @cached_property
    def roll_callbacks(self) -> Callbacks[work.Roll]:
        return Callbacks()

    @cached_property
    def rankers(self) -> Callbacks[list[Actor]]:
        return Callbacks()

    @cached_property
    def subscriptions(self) -> dict[Subscription, str]:
        return {}

    @cached_property
    def after_reload(self) -> list[Callable[[], None]]:
        """Each is called after `World.reload`, which keeps this bridge and its handles, but replaces `state`."""
        return []

    @cached_property
    def left(self) -> WeakSet[Actor]:
        """The handles of actors that have left the world. Some may have come back."""
        return WeakSet()

    def note_departure(self, actor: records.ActorState) -> None:
        self.left.add(self.actor(actor))

    def use(self, state: WorldState) -> None:
        is_first = not hasattr(self, "state")
        self.state = state
        self.follow_calls()
        if not is_first:
            self.manager._follow()

    def advance(self, units: int, seconds: float) -> None:
        pass_time(self, self.state, units, seconds)

    def pass_frame(self, units: int, seconds: float) -> None:
        pass_frame(self, self.state, units, seconds)

    def expect_players(self) -> None:
        if self.journal is None and self.state.library.asks and hasattr(self.world, "_open_journal"):
            self.world._open_journal()

    def act(self, actor: records.ActorState) -> Any:
        self.noting(calls.ACT, actor)
        return self.world._turns()._act(actor) if hasattr(self.world, "_turns") else self.run(do_nothing)

    def plan_of(self, actor: records.ActorState) -> Callable[[], Iterable[Wish]] | None:
        function = python_plans.function_for(self.world.content._extensions.plans, actor)
        if function is None:
            return None
        return partial(
            python_plans.wishes if self.journal is None else python_plans.journalled_wishes, self, function, actor
        )

    def consult(self, query: Query) -> object:
        return query.default if self.journal is None else self.journal.ask(query)

    def tell(self, kind: str, callbacks: Callbacks[Any], make_news: Callable[[], object]) -> None:
        if self.journal is None:
            callbacks.tell(self.state, make_news)
        else:
            self.journal.tell(kind, partial(callbacks.tell, self.state, make_news))

    def mend(self) -> None:
        if self.journal is not None:
            self.journal.spoil()
        if self.recorder is not None:
            # A replay could not be interrupted at the same point.
            self.recorder.close()
        mending.mend(self.state)

    def explain(self, actor: Any, name: str, field: str | None) -> Any:
        return numbers.explain(actor, name) if field is None else explain_ability(self, actor._record, name, field)

    def explain_refusal(self, refused: object) -> Any:
        return refusals.explain_refusal(self, refused)

    def preview(self, actor: Any, *arguments: Any) -> Any:
        return previews.preview(actor, *arguments)

    def tooltip(self, sender: records.SenderState, texts: Any) -> Any:
        return tooltips.of_sender(self, sender, texts)

    def ability_tooltip(self, ability: str, *arguments: Any) -> Any:
        return tooltips.of_definition(self, "abilities", ability, *arguments)

    def rehearsal_copy(self, extra: list[object], left_out: dict[str, None] | None) -> tuple[Bridge, list[object]]:
        # The copy of a waiting world first finishes its call. What that leaves out is no part of the preview.
        world, copies = self.world._forked(None, lambda error: None, extra, False, None if left_out is None else {})
        world._bridge.left_out = left_out
        return world._bridge, copies

    def save_actor(self, actor: records.ActorState) -> dict[str, Any]:
        if not hasattr(self.world, "_save_actor"):
            raise UsageError("a replica has only a part of each actor; save it on the server")
        data: dict[str, Any] = self.world._save_actor(actor)
        return data

    def send_away(self, actor: records.ActorState) -> None:
        self.noting(calls.LEAVE, actor).run(self._depart, actor)

    def _depart(self, state: WorldState, actor: records.ActorState) -> None:
        for buff in travel.leave(state, actor):
            self.scripting.ticking.pop(buff.id, None)

    def departed(self) -> list[Actor]:
        """The actors that have left the world, but that the host may still hold."""
        left = [actor for actor in self.left if actor.id and actor.id not in self.state.present]
        return sorted(left, key=lambda actor: actor.id)

    def subscribe(self, event: str, callback: Callable[..., object]) -> Callable[[], None]:
        if fold(event) == "roll" and not self.state.library.events.find(event):
            stop_hearing = self.roll_callbacks.add(partial(self._tell_of_roll, callback))
            self.follow_calls()
            return stop_hearing
        types = events_named(self.state.library.events, event)
        subscription = Subscription(partial(tell_subscriber, self, callback))
        self.subscriptions[subscription] = event
        membership.track_dormancy_for(self.state, types)
        audience.subscribe(self.state, types, subscription)

        def stop() -> None:
            self.subscriptions.pop(subscription, None)
            audience.unsubscribe(self.state, self.state.library.events.find(event), subscription)

        return stop

    def follow_calls(self) -> None:
        super().follow_calls()
        self.state.hears_rolls = bool(self.roll_callbacks) or self.tracer is not None or self.journal is not None

    def tell_roll(self, roll: work.Roll) -> None:
        self.tell("roll", self.roll_callbacks, lambda: roll)

    def _tell_of_roll(self, callback: Callable[..., object], roll: work.Roll) -> None:
        dice = tuple((int(sides), int(face)) for sides, face in roll.dice)
        callback(
            self.wrap(roll.sender),
            DiceRoll(source=self.actor(roll.source), dice=dice, total=roll.total, text=roll.text),
        )

    def reduce_handle(self, record: object) -> tuple[Any, ...]:
        if isinstance(record, records.ActorState) and (record.id == 0 or record.id in self.state.present):
            return _actor_in, (self.world, record.id)
        if isinstance(record, records.SenderState) and not record.ended:
            return _sender_in, (self.world, record.id, record.owner.id)
        raise UsageError(f"{self.wrap(record)!r} has left its world, so a copy of that world does not have it")

    def wrap(self, value: object) -> Any:
        if isinstance(value, records.ActorState):
            if value.handle is None:
                if value.health.pool is not self.state.library.pools["health"]:
                    refit(self.state, value)
                value.handle = actor = Actor(self, value)
                if value.id and value.id not in self.state.present:
                    self.left.add(actor)
            return value.handle
        if isinstance(value, records.SenderState):
            kind = value.definition.kind
            return None if kind in NO_HANDLE else HANDLE_CLASSES[kind](self, value)
        if isinstance(value, work.Event):
            return ARGS_BY_EVENT.get(value.type.name, EventArgs)(self, value)
        return [self.wrap(item) for item in value] if isinstance(value, list) else value

    def actor(self, record: records.ActorState) -> Actor:
        handle: Actor = record.handle or self.wrap(record)  # type: ignore[assignment]
        return handle

    def attach_script(self, sender: records.SenderState) -> None:
        self.scripting.attach(sender)

    def cue(self, cue: work.RaisedCue) -> None:
        tracing.note(self.state, "cue", cue)
        if self.state.feed is not None:
            self.state.feed.cues.append((self.state.time, cue))
        self.tell(
            "cue",
            self.cue_callbacks,
            lambda: Cue(
                name=cue.name,
                values={name: self.wrap(value) for name, value in cue.values.items()},
                source=self.actor(cue.source),
                target=as_point(self.wrap(cue.target)),
                sender=self.wrap(cue.sender),
                time=self.state.time / SECOND,
            ),
        )

    def settled(self, actor: records.ActorState) -> None:
        if self.journal is None:
            self.actor(actor)._observers.settled()
        else:
            self.journal.tell_watchers(actor, self.actor(actor)._observers.settled)

    def call(
        self, function: Callable[..., object], frame: Frame, source: records.ActorState, values: dict[str, object]
    ) -> None:
        if self.left_out is not None and not self.is_silent:
            self.left_out[getattr(function, "__name__", "function")] = None
        elif self.journal is None:
            self._call(function, frame, source, values)
        else:
            run = partial(self._call, function, frame, source, values)
            self.journal.run_call(getattr(function, "__name__", "function"), frame.event, run)

    def _call(
        self, function: Callable[..., object], frame: Frame, source: records.ActorState, values: dict[str, object]
    ) -> None:
        context = self.make_context(
            world=self.world,
            sender=self.wrap(frame.origin()),
            source=self.actor(source),
            recipient=as_point(self.wrap(frame.recipient)),
            level=frame.sender.level,
            event=self.wrap(frame.event),
        )
        try:
            function(context, **{name: self.wrap(value) for name, value in values.items()})
        except BaseException as error:
            raise _failure(self.state, function, error) from _cause(error)

    def evaluate(self, function: Callable[..., object], arguments: list[object]) -> object:
        if self.journal is None:
            return self._evaluate(function, arguments)
        run = partial(self._evaluate, function, arguments)
        return self.journal.run_function(getattr(function, "__name__", "function"), arguments, run)

    def _evaluate(self, function: Callable[..., object], arguments: list[object]) -> object:
        try:
            return self.unwrap(function(*map(self.wrap, arguments)), "its result")
        except BaseException as error:
            raise _failure(self.state, function, error) from _cause(error)

    def hides(self, formula: Formula, frame: Frame) -> bool:
        return False


def _actor_in(world: Any, id: int) -> object:
    return world.actor(id)


def _sender_in(world: Any, id: int, owner: int | None = None) -> object:
    """The pickles of the first release do not say the `owner`."""
    state = world._bridge.state
    is_fleeting = state.fleeting is not None and state.fleeting.id == id
    found = state.fleeting if is_fleeting else state.casts.get(id) or state.projectiles.get(id) or state.areas.get(id)
    if found is None:
        senders = living_senders(state) if owner is None else world.actor(owner)._record.buffs
        found = senders[bisect_left(senders, id, key=records.age)]
    return world._bridge.wrap(found)


def _failure(state: WorldState, function: object, error: BaseException) -> HandlerError:
    return host_failure(state, f"the host's {getattr(function, '__name__', 'function')}", error)


def _cause(error: BaseException) -> BaseException | None:
    return error.__cause__ if isinstance(error, HandlerError) else error
