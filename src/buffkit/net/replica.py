"""`Replica`: one client's copy of a world."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from numbers import Integral
from typing import Any, NoReturn

from buffkit import limits
from buffkit.bridge import calls, validation
from buffkit.bridge.observers import Callbacks
from buffkit.clock import SECOND, to_units
from buffkit.errors import HandlerError, UnknownNameError, UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.results import Cue, UseReason, UseResult
from buffkit.handles.senders import Area, Cast, Projectile, as_point
from buffkit.net.handles import ReplicaBridge, refuse_change
from buffkit.net.mirror import Mirror
from buffkit.net.picture import News, Picture
from buffkit.net.predicting import Answer, Guess, Predictor
from buffkit.net.wire import FARTHEST, Json, LinkError
from buffkit.rules.settling import settle
from buffkit.state.records import ActorState
from buffkit.world.content import Content
from buffkit.world.space import Space, terrain_of
from buffkit.world.view import Describer


class Replica(Describer):
    """A client's read-only copy of the parts of a server's world that it may see. It runs no handlers.

    If a callback fails, the whole message is still applied. The call then raises `HandlerError`, unless you give an
    `on_error` function to receive the error.
    """

    _bridge: ReplicaBridge

    def __init__(
        self, content: Content, *, space: Space | None = None, on_error: Callable[[HandlerError], object] | None = None
    ) -> None:
        if not isinstance(content, Content):
            raise UsageError(f"a replica needs what buffkit.load returns, but got {brief(content)}")
        self._content = content
        self._bridge = ReplicaBridge(self, content, on_error and validation.callback(on_error))
        self._state = self._bridge.state
        self._state.terrain = terrain_of(space)
        self._picture = Picture(content)
        self._mirror = Mirror(self._bridge, self._picture)
        self._predictor = Predictor(self._mirror)
        self._on_answer: Callbacks[Answer] = Callbacks()

    @property
    def content(self) -> Content:
        """The content that the world runs on."""
        return self._content

    @property
    def time(self) -> float:
        """The server's time at its latest message, plus the ticks since."""
        return self._state.time / SECOND

    @property
    def connected(self) -> bool:
        """True from the arrival of a snapshot until that connection ends."""
        return self._picture.live

    @property
    def buffs(self) -> BuffManager:
        """Finds the buffs of the actors. On a replica, only `query` is allowed."""
        return self._bridge.manager

    @property
    def environment(self) -> Actor:
        """The actor that stands in when there is no caster or source."""
        return self.actor(0)

    @property
    def acting(self) -> Actor | None:
        """The actor whose turn it is. `None` if there is none, or this client does not see it."""
        actor: Actor | None = self._bridge.wrap(self._state.acting)
        return actor

    @property
    def actors(self) -> list[Actor]:
        """The actors that this client sees, in spawn order."""
        return list(map(self._bridge.actor, self._state.actors.values()))

    @property
    def controls(self) -> list[Actor]:
        """The actors whose abilities this client may use."""
        return [self.actor(id) for id in sorted(self._picture.tables["own"]) if id in self._state.actors]

    @property
    def projectiles(self) -> list[Projectile]:
        """The projectiles that this client sees."""
        return list(map(self._bridge.wrap, self._state.projectiles.values()))

    @property
    def areas(self) -> list[Area]:
        """The areas that this client sees."""
        return list(map(self._bridge.wrap, self._state.areas.values()))

    def actor(self, id: int) -> Actor:
        """The actor with this id. Raises `UnknownNameError` if this client does not see it."""
        found = self._mirror.present(int(id)) if isinstance(id, Integral) else None
        if found is None:
            raise UnknownNameError(f"no actor that this client sees has the id {brief(id)}")
        return self._bridge.actor(found)

    def on_cue(self, callback: Callable[[Cue], object]) -> Callable[[], None]:
        """Call `callback(cue)` for each cue sent to this client, in order. Returns a function that unsubscribes."""
        return self._bridge.cue_callbacks.add(validation.callback(callback))

    def on_answer(self, callback: Callable[[Answer], object]) -> Callable[[], None]:
        """Call `callback(answer)` for each `use` that was sent, in order. Returns a function that unsubscribes."""
        return self._on_answer.add(validation.callback(callback))

    def tick(self, dt: float) -> None:
        """Advance time, so that timers count down and projectiles fly. Nothing ends until the server says so."""
        self._state.time += int(to_units(min(validation.number(dt, "dt", 0), limits.LONGEST_TICK)))

    def outgoing(self) -> list[bytes]:
        """The messages to send to the server."""
        return self._picture.outgoing()

    def receive(self, message: bytes) -> None:
        """Apply one of the server's messages. A snapshot may arrive at any time, and begins a new connection.

        Raises `LinkError` if the message is bad or closes the connection. The last state stays readable.
        """
        if self._bridge.depth:
            raise UsageError("receive cannot be called from one of the replica's callbacks")
        try:
            news = self._picture.receive(message)
        except LinkError:
            self.disconnect()
            raise
        self._follow(news)

    def disconnect(self) -> None:
        """Call this when your transport loses the server. Predictions are undone, and answered as `disconnected`."""
        self._picture.disconnect()
        lost = self._predictor.give_up()
        self._announce(self._predictor.replay([], lost), [], [], lost)

    def _follow(self, news: News) -> None:
        predictor, mirror = self._predictor, self._mirror
        answered = predictor.give_up() if news.is_snapshot else predictor.take_answered(news.rest["answers"])
        actors, restacked = mirror.follow(news)
        actors += mirror.name_departed(news)
        actors += predictor.replay(actors, answered)
        self._announce(actors, self._notices(news.rest["changed"], restacked), news.rest["cues"], answered)

    def _notices(self, edits: list[Json], restacked: set[int]) -> list[tuple[Actor, list[int]]]:
        """The calls of `on_changed` to make. They are worked out backwards from how the buffs now stand."""
        actors = {id: self._bridge.actor(self._mirror.actor(id)) for id in restacked.union(e["actor"] for e in edits)}
        later = {id: actor.buffs.ids for id, actor in actors.items()}
        # Buffs also come and go with sight, control and reconnection, which are no changes on the server.
        notices = [(actors[id], later[id]) for id in sorted(restacked - {e["actor"] for e in edits}, reverse=True)]
        for edit in reversed(edits):
            id, start = edit["actor"], edit["start"]
            later[id] = later[id][:start] + edit["ids"] + later[id][start + edit["count"] :]
            notices.append((actors[id], later[id]))
        return notices[::-1]

    def _use(self, guess: Guess) -> UseResult:
        target = guess.target
        if isinstance(target, list):
            for coordinate in target:
                if abs(coordinate) > FARTHEST:
                    raise UsageError(f"a target's coordinates must be within {FARTHEST:g}, but one is {coordinate:g}")
        result = self._predictor.play(guess)
        guess.predicted = UseResult(cast=Cast(self._bridge, guess.cast)) if result else result
        if self.connected:
            aim = target.id if isinstance(target, ActorState) else target
            command = {"id": self._predictor.add(guess), "actor": guess.actor.id, "ability": guess.ability.name}
            self._picture.send({"type": "use", **command, "target": aim})
        self._announce([guess.actor], [], [], [])
        return guess.predicted

    def _announce(
        self,
        actors: Iterable[ActorState],
        notices: list[tuple[Actor, list[int]]],
        cues: list[Json],
        answered: list[tuple[Guess, UseReason | None]],
    ) -> None:
        """Run the client's callbacks, now that all of the state is in place."""
        bridge, state = self._bridge, self._state
        # A formula may fail here only for want of what is hidden, and the server has the last word.
        if not bridge.depth:
            state.errors.clear()
        depth = state.depth
        try:
            state.depth = depth + 1
            for actor, ids in notices:
                actor._observers._of_buffs.tell(state, ids.copy)
            for record in actors:
                if record.observed:
                    bridge.settled(record)
            for cue in cues:
                bridge.cue_callbacks.tell(state, partial(self._cue, cue))
            for guess, reason in answered:
                self._on_answer.tell(state, partial(self._answer, guess, reason))
        finally:
            state.depth = depth
        if not depth and (interrupt := state.interrupt) is not None:
            state.interrupt = None
            raise interrupt
        if not bridge.depth:
            # Nothing is waiting, so this only renews the limit on callbacks.
            settle(state)
            if state.errors:
                bridge.hand_over_errors()

    def _cue(self, cue: Json) -> Cue:
        def wrap(value: object) -> Any:
            return self._bridge.wrap(self._mirror.value(value))

        return Cue(
            name=cue["name"],
            values={name: wrap(value) for name, value in cue["values"].items()},
            source=wrap({"actor": cue["source"]}),
            target=as_point(wrap(cue["target"])),
            sender=wrap(cue["sender"]),
            time=to_units(cue["time"]) / SECOND,
        )

    def _answer(self, guess: Guess, reason: UseReason | None) -> Answer:
        return Answer(
            actor=self._bridge.actor(guess.actor),
            ability=guess.ability.name,
            target=as_point(self._bridge.wrap(guess.target)),
            predicted=guess.predicted,
            reason=reason,
        )

    def subscribe(self, event: object, callback: object) -> NoReturn:
        """Always raises `UsageError`, because events are not sent to clients."""
        raise UsageError("a replica runs no handlers and hears no events; use on_cue, buffs.on_changed or actor.watch")

    def __repr__(self) -> str:
        return f"<Replica at {self.time:g} s, {len(self._state.actors)} actors>"


for _call in calls.BY_NAME.values():
    if _call.kind == "world" and not hasattr(Replica, _call.member):
        setattr(Replica, _call.member, property(None, refuse_change) if _call.is_setter else refuse_change)
