"""`Replica`: one client's copy of a world."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Integral
from typing import Any, NoReturn

from buffkit import limits
from buffkit.bridge import calls, validation
from buffkit.clock import SECOND
from buffkit.errors import HandlerError, UnknownNameError, UsageError, brief
from buffkit.handles.actor import Actor
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.question import Question, index_of_answer, question_of
from buffkit.handles.results import Cue, UseResult
from buffkit.handles.senders import Area, Cast, Projectile
from buffkit.net.announcing import NO_NEWS, Announcer
from buffkit.net.clock import Clock
from buffkit.net.forecast import Input
from buffkit.net.handles import ReplicaBridge, refuse_change
from buffkit.net.host_messages import packed
from buffkit.net.mirror import Mirror
from buffkit.net.picture import News, Picture
from buffkit.net.predicting import Answer, Predictor, Use, leave_to_the_server
from buffkit.net.wire import FARTHEST, LONGEST_COMMAND, PROVISIONAL, Json, LinkError, seconds, units
from buffkit.rules import busy
from buffkit.state.questions import Query
from buffkit.state.records import ActorState
from buffkit.world.content import Content
from buffkit.world.scene import HitReport, Scene
from buffkit.world.space import Space, Walls, terrain_of
from buffkit.world.view import Describer


def _on_the_wire(aim: object) -> object:
    for coordinate in aim if isinstance(aim, list) else ():
        if abs(coordinate) > FARTHEST:
            raise UsageError(f"a target's coordinates must be within {FARTHEST:g}, but one is {coordinate:g}")
    return aim.id if isinstance(aim, ActorState) else aim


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
        # The server's walls are used, unless the host has a space that knows more.
        self._takes_walls = space is None or type(space) is Walls
        self._picture = Picture(content)
        self._clock = Clock()
        self._has_connected = False
        self._smoother = self._bridge.smoother
        self._mirror = Mirror(self._bridge, self._picture, self._smoother)
        self._predictor = Predictor(self._mirror, self._clock)
        self._announcer = Announcer(self._bridge, self._mirror)

    @property
    def content(self) -> Content:
        """The content that the world runs on."""
        return self._content

    @property
    def time(self) -> float:
        """The server's time, as its messages and your ticks tell it. It never falls during a connection."""
        return self._clock.shown / SECOND

    @property
    def lead(self) -> float:
        """Seconds by which the client's own actors are shown ahead of `time`: about one round trip."""
        return self._predictor.lead / SECOND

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
    def question(self) -> Question | None:
        """The question that waits for this client's `answer`, or `None`. An option that it cannot see is `None`."""
        return question_of(self._bridge, self._query())

    def _query(self) -> Query | None:
        asked = self._predictor.question()
        if asked is None:
            return None
        query, value = Query(), self._mirror.loader.value
        query.actor, sent = asked
        query.name, query.options = sent["name"], value(sent["options"])
        query.default, query.sender = value(sent["default"]), value(sent["sender"])
        return query

    def answer(self, option: Any) -> None:
        """Answer `question` with one of its options. It is then `None`, unless the server refuses the answer."""
        asked, query = self._predictor.question(), self._query()
        if asked is None or query is None:
            raise UsageError("no question is waiting for this client's answer")
        actor, sent = asked
        fields = {"question": sent["id"], "option": index_of_answer(self._bridge, query, option)}
        self._send(Input(actor, leave_to_the_server, sent["id"]), "answer", fields)
        self._announce()

    @property
    def actors(self) -> list[Actor]:
        """The actors that this client sees, in spawn order."""
        return list(map(self._bridge.actor, self._state.actors.values()))

    @property
    def controls(self) -> list[Actor]:
        """The actors that this client may command."""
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
        return self._announcer.answers.add(validation.callback(callback))

    def on_hit(self, callback: Callable[[HitReport], object]) -> Callable[[], None]:
        """Call `callback(hit)` for each damage and healing that the server sends, which takes `Server(hits=True)`.

        Returns a function that unsubscribes.
        """
        return self._announcer.hits.add(validation.callback(callback))

    def on_message(self, callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call `callback(data)` for each `link.send` to this client, in order. Returns a function that unsubscribes."""
        return self._announcer.messages.add(validation.callback(callback))

    def _scene(self) -> Scene:
        return self._announcer.scene

    def send(self, data: Any) -> bool:
        """Send JSON data of your own to the server's `on_message`. Returns false if there is no connection."""
        copy, _ = packed(data, LONGEST_COMMAND)
        if self.connected:
            self._picture.send({"type": "message", "data": copy})
        return self.connected

    def tick(self, dt: float) -> None:
        """Let `dt` real seconds pass, so that timers count down and things move, at the pace of the server."""
        clock = self._clock
        passed = units(min(validation.number(dt, "dt", 0), limits.LONGEST_TICK))
        clock.tick(passed)
        self._smoother.pass_time(passed)
        self._state.time = clock.now
        self._predictor.tick()
        if self.connected and clock.wants_check(not self._predictor.is_moving()):
            expected = None if clock.is_in_doubt() else seconds(clock.now + clock.lead)
            self._picture.send({"type": "clock", "time": expected})
        if self._mirror.stirred:
            self._announce()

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
        self._predictor.refresh(list(self._predictor.forecasts))
        self._announcer.announce(NO_NEWS, lost)

    def _follow(self, news: News) -> None:
        predictor, clock, rest = self._predictor, self._clock, news.rest
        if news.is_snapshot:
            clock.start(units(rest["time"]), not self._has_connected)
            clock.grace = units(rest["grace"])
            self._has_connected = True
        clock.hear(units(rest["time"]), rest["speed"])
        skipped, self._state.time = max(0, clock.now - self._state.time), clock.now
        answered = predictor.give_up() if news.is_snapshot else predictor.take_answered(rest["answers"])
        with self._smoother.correcting(skipped, rest["teleported"], set(predictor.forecasts)):
            revised = self._mirror.follow(news, predictor.forecasts)
            of_the_world = news.revised["actors"].get(0, set())
            if self._takes_walls and "walls" in of_the_world:
                self._take_walls()
            if not of_the_world.isdisjoint(("walls", "waiting")):
                revised.update(predictor.forecasts)
            predictor.refresh(revised.union(input.actor.id for input, _ in answered))
        self._announcer.announce(rest, answered)

    def _take_walls(self) -> None:
        self._state.terrain = terrain_of(self._picture.tables["actors"].get(0, {}).get("walls"))

    def _send(self, input: Input, kind: str, fields: Json) -> None:
        if self.connected:
            fields = {name: _on_the_wire(value) for name, value in fields.items()}
            self._predictor.add(input)
            self._picture.send(
                {"type": kind, "id": input.id, "time": seconds(input.sent), "actor": input.actor.id, **fields}
            )

    def _announce(self) -> None:
        self._announcer.announce(NO_NEWS, [])

    def _use(self, use: Use) -> UseResult:
        _on_the_wire(use.target)
        use.predicted = self._predictor.judge(use)
        self._send(use, "use", {"ability": use.ability.name, "target": use.target})
        if use.predicted and use.cast is not None:
            begun = [cast for cast in busy.running(use.actor) if cast.id >= PROVISIONAL and cast.ability is use.ability]
            use.cast = begun[-1] if begun else use.cast
            use.predicted = UseResult(cast=Cast(self._bridge, use.cast))
        self._announce()
        return use.predicted

    def subscribe(self, event: object, callback: object) -> NoReturn:
        """Always raises `UsageError`, because events are not sent to clients."""
        raise UsageError("a replica runs no handlers and hears no events; use on_cue, on_hit, on_added or actor.watch")

    def __repr__(self) -> str:
        return f"<Replica at {self.time:g} s, {len(self._state.actors)} actors>"


for _call in calls.BY_NAME.values():
    if _call.kind == "world" and not hasattr(Replica, _call.member):
        setattr(Replica, _call.member, property(None, refuse_change) if _call.is_setter else refuse_change)
