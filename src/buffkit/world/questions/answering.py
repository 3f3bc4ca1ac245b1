"""Going on after an answer: back to the checkpoint, in silence up to the question, and then as usual."""

from __future__ import annotations

from buffkit.bridge import calls
from buffkit.dispatch import audience
from buffkit.errors import UsageError
from buffkit.handles.question import index_of_answer
from buffkit.scripting.event_maps import Scripted
from buffkit.snapshots.renames import Names
from buffkit.snapshots.stored import Json, Stored, write_whole
from buffkit.state import streams
from buffkit.state.records import ActorState
from buffkit.state.world import Subscription
from buffkit.world import persistence
from buffkit.world.hosting import Hosting
from buffkit.world.questions import checkpoints
from buffkit.world.questions.checkpoints import Checkpoint
from buffkit.world.questions.journal import Journal, wording


def answer(bridge: Hosting, option: object) -> object:
    query = bridge.state.question
    if bridge.depth:
        raise UsageError("answer cannot be called from a script, a subscriber or a handler")
    if query is None:
        raise UsageError("no question is waiting for an answer")
    index = index_of_answer(bridge, query, option)
    chosen = query.choices()[index]
    if bridge.recorder is not None:
        bridge.recorder.note(None, calls.ANSWER, chosen)
    return Resumption(bridge).go_on({"name": query.name, "index": index, "option": wording(chosen)})


def dismiss_players(bridge: Hosting) -> None:
    """In a new fork: from now on everyone answers `default`, the one who is being asked too."""
    if bridge.state.question is None:
        _make_nobody_a_player([bridge.state.environment, *bridge.state.present.values()])
        return
    Resumption(bridge).go_on({"dismissed": True})
    bridge.journal = None
    audience.set_tap(bridge.state, None, 0)
    bridge.follow_calls()


def _make_nobody_a_player(actors: list[ActorState]) -> None:
    for actor in actors:
        actor.player = False


class Resumption:
    """It keeps what the host has of the waiting world, and gives that back once the question has been reached again."""

    def __init__(self, bridge: Hosting) -> None:
        assert isinstance(bridge.journal, Journal)
        self.bridge = bridge
        self.journal = journal = bridge.journal
        self.old = bridge.state
        if self.old.feed is not None and self.old.feed.drain is not None:
            self.old.feed.drain()
        self.waiting = waiting = checkpoints.take(bridge)
        self.actors = {**journal.start.actors, **journal.repeater.actors, **waiting.actors}
        known = [*journal.start.senders.values(), *journal.repeater.senders.values(), *waiting.senders.values()]
        self.senders = {sender.id: sender for sender in known if sender.id}
        self.scripts = {id: sender.script.instance for id, sender in self.senders.items() if sender.script}
        self.has_news = {id for id, actor in self.actors.items() if actor.buffs_changed}
        self.stand_in = Subscription(journal.stand_in_for_subscribers)

    def go_on(self, answer: Json) -> object:
        journal = self.journal
        answers, seed = journal.answers, journal.seed
        try:
            journal.catch_up = self.catch_up
            journal.is_resuming = True
            journal.answers = [*answers, answer if seed is None else answer | {"seed": write_whole(seed)}]
            journal.seed = None
            journal.on_answer = self.take_effect
            start = Checkpoint(journal.start.data)
            start.actors, start.senders = self.actors, self.senders
            self.go_back_to(start)
            return self.repeat_calls()
        except BaseException:
            if journal.catch_up == self.catch_up:
                # The question was not reached, as after Ctrl-C, so it still waits.
                journal.answers, journal.seed, journal.is_stale = answers, seed, False
                self.go_back_to(self.waiting)
                self.catch_up()
            raise
        finally:
            journal.is_repeat = journal.is_resuming = False
            audience.unsubscribe(self.bridge.state, self.bridge.state.library.events.types, self.stand_in)

    def go_back_to(self, checkpoint: Checkpoint) -> None:
        bridge, journal = self.bridge, self.journal
        restorer = checkpoints.put_back(bridge, checkpoint, Names(self.old.library, None))
        journal.count_afresh()
        journal.repeater.remember([*restorer.actors.values(), *restorer.senders.values()])
        journal.watched = [int(occasion.split()[1]) for occasion in journal.visits if occasion.startswith("watch ")]
        audience.subscribe(bridge.state, bridge.state.library.events.types, self.stand_in)
        persistence.keep_listening(bridge, self.old)
        persistence.start(bridge, restorer, checkpoints.dormancy(checkpoint), False)

    def repeat_calls(self) -> object:
        journal = self.journal
        result = None
        for entry in Stored(journal.calls, "journal.calls").items():
            journal.observe_the_watched()
            journal.is_repeat = True
            try:
                result = journal.repeater.repeat(entry, None)
            except UsageError:
                # Changed content no longer has what it names.
                if not journal.is_silent:
                    raise
                journal.calls_begun += journal.is_repeat
        if journal.catch_up == self.catch_up:
            self.catch_up()
            journal.is_stale = True
        return result

    def take_effect(self, answer: Json) -> None:
        """What a fork of the waiting world asked for."""
        repeater = self.journal.repeater
        if "seed" in answer or "dismissed" in answer:
            repeater.remember_the_living()
        if "seed" in answer:
            streams.reseed(self.bridge.state, list(repeater.actors.values()), Stored(answer["seed"], "seed").whole())
        if "dismissed" in answer:
            _make_nobody_a_player(list(repeater.actors.values()))

    def catch_up(self) -> None:
        """From here on the host hears what happens."""
        bridge, journal = self.bridge, self.journal
        state = bridge.state
        journal.repeater.remember_the_living()
        for handle in list(journal.handles.values()):
            record = journal.successor(handle._record)
            if record is not handle._record:
                handle._move_to(record)
        for id, sender in journal.repeater.senders.items():
            script = self.scripts.get(id)
            if isinstance(script, Scripted) and sender.script and type(script) is type(sender.script.instance):
                sender.script.instance = script
                bridge.scripting.follow_event_map(sender)
        for actor in journal.repeater.actors.values():
            actor.buffs_changed = actor.id in self.has_news
            if actor.observed:
                state.noticed[actor.id] = actor
        # These were handed over when the question was asked.
        state.errors = []
        state.feed = self.old.feed
        if state.feed is not None:
            state.feed.stirred = []
        journal.catch_up = None
        for callback in list(bridge.after_reload):
            callback()
