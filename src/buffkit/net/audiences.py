"""Which views each change concerns, so that a client costs the server only what happens in its own sight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from buffkit.net.happenings import subject_of
from buffkit.net.rendering import Thing
from buffkit.net.scope import Scope
from buffkit.net.sight import SightGrid
from buffkit.net.views import LimitedView, parties_to
from buffkit.state.feed import Feed
from buffkit.state.records import SenderState
from buffkit.state.work import RaisedCue
from buffkit.state.world import WorldState

T = TypeVar("T")


def _toggle(index: dict[int, set[T]], keys: Iterable[int], item: T) -> None:
    for key in keys:
        items = index.setdefault(key, set())
        items ^= {item}
        if not items:
            del index[key]


class Audiences:
    """The indexes over all limited views."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        self.scopes: dict[LimitedView, Scope] = {}
        self.rescoped: set[LimitedView] = set()
        self.viewers: dict[int, set[LimitedView]] = {}
        # From each actor to the projectiles and areas that it is a party to, and back.
        self.placed: dict[int, set[Thing]] = {}
        self.parties: dict[SenderState, set[int]] = {}
        self.radii: Counter[float] = Counter()
        self.grid: SightGrid[LimitedView] | None = None
        for sender in (*state.projectiles.values(), *state.areas.values()):
            self._file(sender)

    def _file(self, sender: SenderState) -> set[int]:
        """Returns its parties, now and before."""
        before = self.parties.pop(sender, set())
        now = set() if sender.ended else set(parties_to(sender))
        _toggle(self.placed, before ^ now, sender)
        if now:
            self.parties[sender] = now
        return before | now

    def set_scope(self, view: LimitedView, scope: Scope | None) -> None:
        """With `None`, the view is given up."""
        old = self.scopes.pop(view, None)
        if old is not None and old.sight is not None:
            self.radii -= Counter([old.sight])
            if self.grid is not None and view in self.grid.watched:
                self.grid.forget(view)
        if scope is None:
            self.rescoped.discard(view)
            _toggle(self.viewers, view.seen, view)
            return
        self.scopes[view] = scope
        self.rescoped.add(view)
        if scope.sight is not None:
            self.radii[scope.sight] += 1

    def is_behind(self) -> bool:
        grid = self.grid
        return grid is not None and (grid.is_behind() or grid.terrain is not self.state.terrain)

    def _looking_again(self, feed: Feed) -> set[LimitedView]:
        grid, radius = self.grid, max(self.radii, default=None)
        if radius is None:
            self.grid = None
            return set()
        is_fit = grid is not None and grid.terrain is self.state.terrain and radius / 2 <= grid.radius <= 2 * radius
        if grid is not None and is_fit and not feed.space_changed:
            return grid.follow(feed)
        self.grid = SightGrid(self.state, radius)
        self.grid.follow(feed)
        return {view for view, scope in self.scopes.items() if scope.sight is not None}

    def _look(self, view: LimitedView) -> None:
        scope = self.scopes[view]
        view.eyes = scope.eyes(self.state)
        sighted = set() if view.eyes is None or self.grid is None else self.grid.look(view, view.eyes)
        changed, relisted = view.rescope(scope, sighted)
        _toggle(self.viewers, changed, view)
        for id in relisted:
            view.stale.update(self.placed.get(id, ()))

    def hand_out(self, feed: Feed) -> set[LimitedView]:
        """Give each view its share of the feed, and return those that may have something to tell."""
        viewers = self.viewers
        concerned: set[LimitedView] = set()
        parties = {sender: self._file(sender) for sender in feed.placed.values()}

        def mark(thing: Thing, views: Iterable[LimitedView]) -> None:
            for view in views:
                view.stale.add(thing)
                concerned.add(view)

        # Before sight is judged, as a thing that ends or leaves is taken from those who saw it.
        for actor in (feed.actors | feed.moved).values():
            mark(actor, viewers.get(actor.id, ()))
        for sender, ids in parties.items():
            mark(sender, [view for id in ids for view in viewers.get(id, ()) if id in view.listed])
        looking, self.rescoped = self.rescoped | self._looking_again(feed), set()
        for view in looking:
            self._look(view)
            if parties:
                view.stale.update(sender for sender in view.sighted if sender in parties)
        concerned |= looking
        for id in feed.teleported:
            for view in viewers.get(id, ()):
                view.happenings.teleported.add(id)
        for notice in feed.notices:
            for view in viewers.get(notice.actor.id, ()):
                view.happenings.notices.append(notice)
                concerned.add(view)
        for numbered in enumerate(feed.cues):
            signal = numbered[1][1]
            hearing = viewers.get(subject_of(signal).id, set())
            if self.grid is not None and isinstance(signal, RaisedCue) and isinstance(signal.target, list):
                hearing = hearing | self.grid.near(*signal.target)
            for view in hearing:
                view.happenings.signals.append(numbered)
            concerned |= hearing
        return concerned
