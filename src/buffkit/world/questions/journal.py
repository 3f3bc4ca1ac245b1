"""What has happened since a checkpoint that the rules alone could not make happen again.

That is the host's calls, the players' answers, and the visits: each time that the rules ran code of the host's, and it
made calls of its own, failed, or gave a result. A visit is known by its occasion, such as the third `damage.in`.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from buffkit import events
from buffkit.bridge import calls
from buffkit.bridge.bridge import EventView, Handle, HostCallback
from buffkit.bridge.plain_data import decode, encode
from buffkit.dispatch import audience
from buffkit.dispatch.running import host_failure, run_callback
from buffkit.errors import HandlerError, SaveError, StoppedError, Suspension, UsageError
from buffkit.rules import membership
from buffkit.rules.senders import living_senders
from buffkit.snapshots.stored import Json, Stored, write_whole
from buffkit.state.questions import Query, by_name
from buffkit.state.records import ActorState, SenderState, age
from buffkit.state.work import Event
from buffkit.world.hosting import Hosting
from buffkit.world.questions import checkpoints
from buffkit.world.questions.checkpoints import Checkpoint
from buffkit.world.stored_calls import Repeater, by_id, call_as_data

# A checkpoint takes time in proportion to the world. A world of up to this many records gets one after each call that
# raised an event, or after this many calls; a larger one waits for as many more as it has records.
_SMALL = 100
_LAST = 2**60
_EVERY_EVENT = events.bits(*events.BUILT_IN)


def wording(option: object) -> str:
    """What tells an option from the others, even under changed content."""
    return ascii(by_name(option)) if not isinstance(option, Event) else str(option)


class Journal:
    def __init__(self, bridge: Hosting) -> None:
        self.bridge = bridge
        self.start = Checkpoint({})
        self.calls: list[Json] = []
        self.visits: dict[str, Json] = {}
        self.answers: list[Json] = []
        # How many events had been raised when the latest question was asked.
        self.asked_at = 0
        # The seed of a fork that was made while the question waited. It takes effect with the answer.
        self.seed: int | None = None
        # Something has happened that is not written here.
        self.is_stale = True
        # Whether the call in progress is written here, and is the last: only then can it wait for an answer.
        self.may_wait = False
        self.is_noted = False
        self.is_repeat = False
        self.is_resuming = False
        # The newest id from before the latest call.
        self.serial = 0
        # Set from the checkpoint up to the question, while the calls are made again.
        self.catch_up: Callable[[], None] | None = None
        # Told of each answer as it is used.
        self.on_answer: Callable[[Json], None] = lambda answer: None
        self.handles: WeakValueDictionary[int, Handle] = WeakValueDictionary()
        # For each occasion that a question broke off, the last of the host's callbacks that had been told of it.
        self.told: dict[str, int] = {}
        self.count_afresh()

    def count_afresh(self) -> None:
        self.repeater = Repeater(self.bridge)
        self.counts: dict[str, int] = {}
        self.raised: dict[Event, str] = {}
        self.asked = 0
        self.calls_begun = 0
        self.occasion = ""
        # The innermost visit: its occasion, or "" if the journal stands in for the host; and its depth in calls.
        self.visiting = ("", -1)
        self.stood_in: set[str] = set()
        self.watched: list[int] = []

    @property
    def is_silent(self) -> bool:
        return self.catch_up is not None

    def as_data(self) -> Json:
        data = {"start": self.start.data, "calls": self.calls, "visits": self.visits, "answers": self.answers}
        seed = None if self.seed is None else write_whole(self.seed)
        return copy.deepcopy({**data, "events": self.asked_at, "seed": seed})

    def attach(self) -> None:
        """Events are counted to tell occasions apart, so all are raised, whoever listens."""
        state = self.bridge.state
        membership.track_dormancy_for(state, list(events.DORMANCY))
        audience.set_tap(state, self.see, _EVERY_EVENT)
        self.bridge.follow_calls()

    def see(self, event: Event) -> None:
        self.raised[event] = self.next_occasion(event.type.name)
        self.repeater.remember_parties(event)
        if self.catch_up is not None:
            self.observe_the_watched()
            # Under changed content the question may never come.
            if len(self.raised) > self.asked_at and self.may_wait:
                self.catch_up()

    def observe_the_watched(self) -> None:
        state = self.bridge.state
        for actor in filter(None, map(state.present.get, self.watched)):
            actor.observed = True
        if 0 in self.watched:
            # It stands for whoever watches the whole scene, who is told after those who watch an actor.
            state.noticed[_LAST] = state.environment

    def next_occasion(self, kind: str) -> str:
        count = self.counts[kind] = self.counts.get(kind, 0) + 1
        return f"{kind} {count}"

    def track(self, handle: Handle) -> None:
        self.handles[id(handle)] = handle

    def successor(self, old: Any) -> Any:
        """What was made after the checkpoint is made again by an answer, in another record."""
        if not self.is_resuming:
            return old
        if isinstance(old, ActorState):
            return self.repeater.actors.get(old.id, old)
        new = self.repeater.senders.get(old.id, old) if old.id else old
        return new if new.definition.original is old.definition.original else old

    # The host's calls.

    def note(
        self, subject: object, call: calls.HostCall, arguments: tuple[object, ...], keywords: dict[str, object]
    ) -> bool:
        bridge = self.bridge
        if bridge.depth:
            occasion, depth = self.visiting
            if occasion and depth == bridge.depth:
                entry = call_as_data(bridge, subject, call, arguments, keywords)
                self.visits.setdefault(occasion, {}).setdefault("calls", []).append(entry)
            return bool(occasion) or depth < 0
        self.refuse_if_waiting()
        is_new, self.is_repeat = not self.is_repeat, False
        if is_new and bridge.state.is_at_rest():
            named: list[object] = []
            entry = call_as_data(bridge, subject, call, arguments, keywords, lambda of: named.append(of) or by_id(of))  # type: ignore[func-returns-value]
            if self.is_due() or call is calls.SPACE_CHANGED or any(map(self.is_gone, named)):
                self.begin(named)
            self.calls.append(entry)
        self.is_noted = not is_new or (not self.is_stale and bridge.state.is_at_rest())
        return is_new

    def is_gone(self, record: object) -> bool:
        if isinstance(record, ActorState):
            return record.id != 0 and record.id not in self.bridge.state.present
        return isinstance(record, SenderState) and record.ended

    def is_due(self) -> bool:
        size = self.start.size
        work = len(self.raised) + len(self.visits) + len(self.answers)
        return (
            self.is_stale or bool(self.answers) or work > max(0, size - _SMALL) or len(self.calls) > max(size, _SMALL)
        )

    def begin(self, extra: Iterable[object]) -> None:
        self.is_stale = True
        self.start = checkpoints.take(self.bridge, extra)
        self.calls, self.visits, self.answers, self.told = [], {}, [], {}
        self.count_afresh()
        self.is_stale = False

    def refuse_if_waiting(self) -> None:
        query = self.bridge.state.question
        if query is not None:
            raise UsageError(f"the world is waiting for {query.actor} to answer '{query.name}'; call world.answer")

    def call_begins(self) -> None:
        if self.bridge.depth > 1:
            return
        self.refuse_if_waiting()
        self.serial = self.bridge.state.serial
        self.calls_begun += self.is_noted
        self.may_wait = self.is_noted and self.calls_begun == len(self.calls)
        self.is_stale |= not self.is_noted and not self.is_silent
        self.is_noted = False

    def call_ends(self) -> None:
        state = self.bridge.state
        if state.depth:
            return
        self.may_wait = False
        if state.question is not None and state.feed is not None:
            state.feed.actors.update({actor.id: actor for actor in state.unsettled})
            state.feed.end_settling()

    def made_so_far(self, definition: object) -> SenderState | None:
        """The first sender of that definition that the call made before a question broke it off."""
        state = self.bridge.state
        if state.question is None or state.depth:
            return None
        made = [each for each in living_senders(state) if each.id > self.serial and each.definition is definition]
        return min(made, key=age, default=None)

    def spoil(self) -> None:
        """An interrupt has cut a call off, at a point that could not be found again."""
        self.is_stale = True
        self.may_wait = False

    # The players.

    def ask(self, query: Query) -> object:
        state = self.bridge.state
        if not self.may_wait or state.interrupt is not None or state.is_torn:
            return query.default
        number = self.asked
        self.asked += 1
        if number < len(self.answers):
            answer = self.answers[number]
            if number == len(self.answers) - 1 and self.catch_up is not None:
                self.catch_up()
            self.on_answer(answer)
            if "index" not in answer:
                return query.default
            index = _place_of(answer, query)
            if index is not None:
                return query.choices()[index]
            # The content has changed, so that this is another question.
            del self.answers[number:]
        if self.catch_up is not None:
            self.catch_up()
        self.asked_at = len(self.raised)
        state.question = query
        raise Suspension

    # The host's code.

    def visit(self, occasion: str, run: Callable[[], object], note_more: Callable[[], Json] = dict) -> object:
        """Run code of the host's. If one of its calls leads to a question it runs on, with later calls put off."""
        state = self.bridge.state
        outer, self.visiting = self.visiting, (occasion, state.depth)
        result = None
        try:
            result = run()
        except StoppedError:
            raise
        except HandlerError as error:
            self.visits.setdefault(occasion, {})["error"] = error.message
            if state.question is None:
                raise
        finally:
            self.visiting = outer
            more = note_more() | ({} if result is None else {"result": encode(result, self.bridge, by_id)})
            if more:
                self.visits.setdefault(occasion, {}).update(more)
        if state.question is not None:
            raise Suspension
        return result

    def stand_in(self, occasion: str, event: Event | None, apply_more: Callable[[Stored], object] = id) -> object:
        """Do what the host's code did on this occasion."""
        bridge = self.bridge
        state = bridge.state
        visit = Stored(self.visits.get(occasion, {}), f"journal.visits.{occasion}")
        outer, self.visiting = self.visiting, ("", state.depth)
        try:
            for entry in visit.field("calls").items():
                # The host's code saw this failure the first time, unless the call was put off.
                is_known = self.is_silent
                try:
                    with suppress(UsageError, SaveError):
                        self.repeater.repeat(entry, bridge.wrap(event))
                except HandlerError as error:
                    if not is_known:
                        state.report(error)
        finally:
            self.visiting = outer
        if state.question is not None:
            raise Suspension
        if self.is_silent:
            apply_more(visit)
        if visit.field("error").value is not None:
            raise HandlerError(visit.field("error").text())
        return bridge.unwrap(decode(visit.field("result"), self.repeater.resolve), "a result")

    def run_script(self, sender: SenderState, event: Event | None, run: Callable[[], object]) -> object:
        bridge = self.bridge
        occasion = self.next_occasion(f"script of {sender.definition.name}")
        self.repeater.remember([sender])
        script = sender.script
        assert script is not None
        table = script.table

        def note_hearing() -> Json:
            return {} if script.table is table else {"hears": checkpoints.what_it_hears(bridge, sender)}

        def apply_hearing(visit: Stored) -> None:
            if "hears" in visit.value:
                checkpoints.make_it_hear(bridge, sender, visit.field("hears"))

        if self.is_silent:
            return self.stand_in(occasion, event, apply_hearing)
        return self.visit(occasion, lambda: bool(run()) or None, note_hearing)

    def run_call(self, name: str, event: Event | None, run: Callable[[], object]) -> None:
        occasion = self.next_occasion(f"call of {name}")
        if self.is_silent:
            self.stand_in(occasion, event)
        else:
            self.visit(occasion, run)

    def run_function(self, name: str, arguments: list[object], run: Callable[[], object]) -> object:
        """Live formulas are evaluated when they are read, so this may not come at the same points a second time."""
        if self.bridge.depth in (0, self.visiting[1]):
            return run()
        occasion = self.next_occasion(f"{name} of {wording(arguments)}")
        if not self.is_silent:
            return self.visit(occasion, run, lambda: {"result": None})
        return self.stand_in(occasion, None) if occasion in self.visits else run()

    def tell(self, kind: str, tell_callbacks: Callable[[], object]) -> None:
        """An occasion on which callbacks are told of something that is no event, such as a cue."""
        self.tell_on(self.next_occasion(kind), tell_callbacks)

    def tell_watchers(self, actor: ActorState, tell_callbacks: Callable[[], object]) -> None:
        """How often an actor is looked at depends on who watches it, so these occasions are not counted."""
        state = self.bridge.state
        if self.is_silent and actor.id == 0 and (state.queue or state.unsettled or state.deaths):
            self.observe_the_watched()
            return
        timer = 0 if state.firing is None else state.firing.serial
        self.tell_on(f"watch {actor.id} {self.calls_begun} {state.time} {timer} {len(self.raised)}", tell_callbacks)

    def tell_on(self, occasion: str, tell_callbacks: Callable[[], object]) -> None:
        if self.is_silent and occasion in self.visits and occasion not in self.stood_in:
            self.stood_in.add(occasion)
            run_callback(self.bridge.state, partial(self.stand_in, occasion), None)
        if not self.is_silent:
            outer, self.occasion = self.occasion, occasion
            try:
                tell_callbacks()
            finally:
                self.occasion = outer

    def stand_in_for_subscribers(self, event: Event) -> None:
        if self.is_silent and self.raised.get(event) in self.visits:
            self.stand_in(self.raised[event], event)

    def run_callback(self, listener: HostCallback, given: tuple[Any, ...], run: Callable[[], object]) -> None:
        state = self.bridge.state
        is_event = bool(given) and isinstance(given[-1], EventView)
        occasion = self.raised.get(given[-1]._event, "an event") if is_event else self.occasion
        if self.is_silent or (not occasion.startswith("watch ") and listener.id <= self.told.get(occasion, 0)):
            return

        if is_event and given[0] is not None:
            self.track(given[0])

        def run_and_report() -> None:
            try:
                run()
            except Exception as error:
                state.report(host_failure(state, "a subscriber", error))

        try:
            self.visit(occasion, run_and_report)
        except Suspension:
            self.told[occasion] = listener.id
            raise


def _place_of(answer: Json, query: Query) -> int | None:
    wordings = [wording(option) for option in query.choices()] if answer["name"] == query.name else []
    if wordings[answer["index"] : answer["index"] + 1] == [answer["option"]]:
        return int(answer["index"])
    return wordings.index(answer["option"]) if answer["option"] in wordings else None
