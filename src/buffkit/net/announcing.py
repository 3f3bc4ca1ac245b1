"""Running a replica's callbacks, once all of the state that they may read is in place."""

from __future__ import annotations

from copy import deepcopy
from functools import partial
from typing import Any

from buffkit.bridge.observers import Callbacks
from buffkit.clock import SECOND, to_units
from buffkit.handles.actor import Actor
from buffkit.handles.results import Cue, UseReason
from buffkit.handles.senders import as_point
from buffkit.net.handles import ReplicaBridge
from buffkit.net.mirror import Mirror
from buffkit.net.predicting import Answer, Answered, Use
from buffkit.net.wire import Json
from buffkit.rules.settling import settle
from buffkit.state.records import ActorState
from buffkit.world.internals import observers_of
from buffkit.world.scene import HitReport, Scene

NO_NEWS: Json = {"changed": (), "cues": (), "hits": (), "messages": ()}


class _ReplicaScene(Scene):
    def attach(self, is_wanted: bool) -> None:
        """A replica has no feed: it is shown what the mirror has changed."""


class Announcer:
    def __init__(self, bridge: ReplicaBridge, mirror: Mirror) -> None:
        self.bridge = bridge
        self.mirror = mirror
        self.scene = _ReplicaScene(bridge)
        self.answers: Callbacks[Answer] = Callbacks()
        self.hits: Callbacks[HitReport] = Callbacks()
        self.messages: Callbacks[Any] = Callbacks()

    def announce(self, news: Json, answered: Answered) -> None:
        bridge, state = self.bridge, self.bridge.state
        # A formula may fail here only for want of what is hidden, and the server has the last word.
        if not bridge.depth:
            state.errors.clear()
        depth = state.depth
        try:
            state.depth = depth + 1
            self._tell(news, answered)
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

    def _tell(self, news: Json, answered: Answered) -> None:
        bridge, state, mirror = self.bridge, self.bridge.state, self.mirror
        stirred, mirror.stirred = mirror.stirred, {}
        restacked, mirror.restacked = mirror.restacked, set()
        notices = self._notices(news["changed"], restacked)
        self.scene(stirred)
        for actor, ids in notices:
            observers_of(actor).of_buffs.tell(state, ids.copy)
        for record in stirred:
            if isinstance(record, ActorState) and record.observed:
                bridge.settled(record)
        for hit in news["hits"]:
            self.hits.tell(state, partial(self._hit, hit))
        for cue in news["cues"]:
            bridge.cue_callbacks.tell(state, partial(self._cue, cue))
        for input, reason in answered:
            if isinstance(input, Use):
                self.answers.tell(state, partial(self._answer, input, reason))
        for data in news["messages"]:
            self.messages.tell(state, partial(deepcopy, data))

    def _notices(self, edits: list[Json], restacked: set[int]) -> list[tuple[Actor, list[int]]]:
        """The calls of `on_changed` to make. The server's are worked out backwards from the buffs that it last sent."""
        mirror = self.mirror
        last = {edit["actor"]: self._ids_sent(edit["actor"]) for edit in edits}
        later = dict(last)
        notices = []
        for edit in reversed(edits):
            id, start = edit["actor"], edit["start"]
            later[id] = later[id][:start] + edit["ids"] + later[id][start + edit["count"] :]
            notices.append((id, later[id]))
        notices.reverse()
        # Buffs also come and go with sight, control, predictions and reconnection, which are no changes on the server.
        for id in sorted(restacked.union(last)):
            ids = [buff.effect.id for buff in mirror.actor(id).buffs]
            if ids != last.get(id):
                notices.append((id, ids))
        return [(self.bridge.actor(mirror.actor(id)), ids) for id, ids in notices]

    def _ids_sent(self, id: int) -> list[int]:
        shown = self.mirror.as_sent(id)
        return [] if shown is None else [buff["effect"].id for _, buff in sorted(shown.holdings("buffs").items())]

    def _wrap(self, value: object) -> Any:
        return self.bridge.wrap(self.mirror.loader.value(value))

    def _common(self, signal: Json) -> Json:
        return {
            "source": self._wrap({"actor": signal["source"]}),
            "target": as_point(self._wrap(signal["target"])),
            "sender": self._wrap(signal["sender"]),
            "time": to_units(signal["time"]) / SECOND,
        }

    def _values(self, signal: Json) -> Json:
        return {name: self._wrap(value) for name, value in signal["values"].items()}

    def _cue(self, cue: Json) -> Cue:
        return Cue(name=cue["name"], values=self._values(cue), **self._common(cue))

    def _hit(self, hit: Json) -> HitReport:
        amounts = {name: hit[name] for name in ("amount", "absorbed", "excess")}
        return HitReport(
            kind=hit["name"], tags=tuple(hit["tags"]), fields=self._values(hit), **amounts, **self._common(hit)
        )

    def _answer(self, use: Use, reason: UseReason | None) -> Answer:
        return Answer(
            actor=self.bridge.actor(use.actor),
            ability=use.ability.name,
            target=as_point(self.bridge.wrap(use.target)),
            predicted=use.predicted,
            reason=reason,
        )
