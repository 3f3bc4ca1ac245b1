"""Keeps records like the server's in step with a picture, so that the same handles and formulas can read them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any
from weakref import WeakValueDictionary

from buffkit.bridge.bridge import Bridge
from buffkit.handles.actor import Actor
from buffkit.net import drift
from buffkit.net.loading import NO_HOLDINGS, Loader, Shown
from buffkit.net.picture import News, Picture
from buffkit.net.smoothing import Smoother
from buffkit.state.records import ActorState, SenderState
from buffkit.state.sender_kinds import blank_sender
from buffkit.world.internals import record_of


class Mirror:
    """No rule runs on its records. What it has changed gathers in `stirred` and `restacked`, for the callbacks."""

    def __init__(self, bridge: Bridge, picture: Picture, smoother: Smoother) -> None:
        self.bridge = bridge
        self.state = bridge.state
        self.picture = picture
        self.smoother = smoother
        self.loader = Loader(self.state, self.actor)
        self.stirred: dict[ActorState | SenderState, None] = {}
        self.restacked: set[int] = set()
        # The actors whose pools are regenerating, and those that have just been shown.
        self._flowing: set[ActorState] = set()
        self._fresh: dict[ActorState, Shown] = {}
        # An actor that comes back into sight is the same one, for as long as anything refers to it.
        self._absent: WeakValueDictionary[int, Actor] = WeakValueDictionary()

    def actor(self, id: int) -> ActorState:
        found = self.present(id)
        if found is not None:
            return found
        handle = self._absent.get(id)
        if handle is None:
            record = self.state.make_actor(id, "", self.state.library.blank_actor)
            record.dead = record.gone = True
            handle = self._absent[id] = self.bridge.actor(record)
        absent: ActorState = record_of(handle)
        return absent

    def present(self, id: int) -> ActorState | None:
        return self.state.environment if id == 0 else self.state.present.get(id)

    @property
    def is_waiting(self) -> bool:
        """Whether the server's world has stopped in mid-action for someone's answer."""
        return bool(self.picture.tables["actors"].get(0, {}).get("waiting"))

    def as_sent(self, id: int) -> Shown | None:
        tables = self.picture.tables
        return Shown(tables["actors"][id], tables["own"].get(id, NO_HOLDINGS)) if id in tables["actors"] else None

    def follow(self, news: News, left_out: Collection[int]) -> set[int]:
        """Returns the actors that the news is about. Those `left_out` are only seated, for the caller to `show`."""
        state = self.state
        revised = {id: set(fields) for id, fields in news.revised["actors"].items()}
        for id, fields in news.revised["own"].items():
            revised.setdefault(id, set()).update(fields)
        actors = [self.actor(id) for id in sorted(revised)]
        self._seat(actors)
        for actor in actors:
            if actor.id not in left_out:
                self.show(actor, self.as_sent(actor.id), revised[actor.id])
        self._place(news, "projectiles", state.projectiles)
        self._place(news, "areas", state.areas)
        for id, identity in news.rest["departed"].items():
            if self.present(id) is None:
                # Among the stirred it outlives this message's callbacks, though nothing else may refer to it.
                actor = self.actor(id)
                self.loader.identify(actor, identity)
                self.stirred[actor] = None
        return set(revised)

    def show(self, actor: ActorState, shown: Shown | None, fields: Collection[str] | None = None) -> None:
        """`fields` are those that may have changed, by default all."""
        before = [(buff, buff.stacks) for buff in actor.buffs]
        self.smoother.expect_change(actor, self.picture.tables["actors"].get(actor.id))
        self.loader.load_actor(actor, shown, fields)
        if self.state.library.has_drift and shown is not None:
            self._fresh[actor] = shown
        self.stirred[actor] = None
        # Things are put in place here without the rules, which would have kept it right.
        self.state.grid = None
        if before != [(buff, buff.stacks) for buff in actor.buffs]:
            self.restacked.add(actor.id)

    def finish(self) -> None:
        """After actors have been shown, or time has passed."""
        self.loader.resolve_vars()
        state = self.state
        fresh, self._fresh = self._fresh, {}
        for actor, shown in fresh.items():
            sent = shown.holdings("stats")
            self.loader.load_stats(actor, sent)
            for held in actor.stats:
                if held.stat.drifts and held.stat in sent:
                    drift.let_drift(state, actor, held, actor.id in self.picture.tables["own"])
        self._flowing = {
            actor for actor in self._flowing.union(fresh) if drift.follow_flows(actor, state.time) and not actor.gone
        }
        # Whatever was worked out from the old numbers at this same time is void.
        state.looks += 1

    def _seat(self, actors: list[ActorState]) -> None:
        state = self.state
        for actor in actors:
            if actor.id == 0:
                continue
            if actor.id not in self.picture.tables["actors"]:
                state.present.pop(actor.id, None)
                self._absent[actor.id] = self.bridge.actor(actor)
            elif actor.id not in state.present:
                state.is_in_spawn_order = state.is_in_spawn_order and actor.id > next(reversed(state.present), 0)
                state.present[actor.id] = actor

    def _place(self, news: News, name: str, living: dict[int, Any]) -> None:
        in_order = True
        for id in sorted(news.revised[name]):
            self.state.grid = None
            record = self.picture.tables[name].get(id)
            if id in living and (record is None or record["name"] is not living[id].definition):
                self.stirred[living[id]] = None
                self.loader.end(living.pop(id))
            if record is None:
                continue
            if id not in living:
                in_order = in_order and id > next(reversed(living), 0)
                living[id] = blank_sender(record["name"], self.state.environment)
            self.loader.load_placed(living[id], id, record)
            self.stirred[living[id]] = None
        if not in_order:
            for id in sorted(living):
                living[id] = living.pop(id)
