"""Reads a world's feed and fills the outboxes of its clients. It is attached to the world only while there are any."""

from __future__ import annotations

from collections.abc import Callable

from buffkit.dispatch import audience
from buffkit.events import DAMAGE_TAKEN, HEAL_TAKEN
from buffkit.net.audiences import Audiences
from buffkit.net.catalog import Catalog
from buffkit.net.drift import DriftingStats
from buffkit.net.happenings import Happenings, secretly_concerned
from buffkit.net.holding import Holds
from buffkit.net.outbox import Outbox
from buffkit.net.scope import Scope
from buffkit.net.views import LimitedView, View, empty_tables
from buffkit.net.walkers import Walkers
from buffkit.net.wire import LinkError, encode
from buffkit.state.feed import Feed
from buffkit.state.questions import Query
from buffkit.state.records import ProjectileState
from buffkit.state.work import Event
from buffkit.state.world import Subscription
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, state_of


def publisher_of(world: World) -> Publisher:
    """A world has one feed, so all of its servers share the one that drains it."""
    feed = state_of(world).feed
    return feed.drain if feed is not None and isinstance(feed.drain, Publisher) else Publisher(world)


class Publisher:
    def __init__(self, world: World) -> None:
        self.world = world
        self.bridge = bridge_of(world)
        self.digest = world.content.digest
        self.outboxes: dict[Outbox, None] = {}
        # Those that have something to send that the feed does not show.
        self.owing: dict[Outbox, None] = {}
        self.holds = Holds(self.bridge)
        self.walkers = Walkers(world, self.holds)
        self.feed = self.bridge.state.feed = self.bridge.state.feed or Feed()
        self.feed.take()
        self.feed.drain = self
        self.bridge.after_reload.append(self._after_reload)
        self._stop_hearing_hits: Callable[[], None] | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.state = self.bridge.state
        self.catalog = Catalog(self.state)
        self.question: Query | None = None
        self.drifting = DriftingStats(self.state)
        self.audiences: Audiences | None = None
        # The views of everything, with and without hits.
        self.shared: dict[bool, View] = {}
        self.readers: dict[View, dict[Outbox, None]] = {}

    def open(self, scope: Scope, backlog: int, hits: bool) -> Outbox:
        outbox = Outbox(scope, backlog, hits, len(self.feed.cues))
        self.outboxes[outbox] = self.owing[outbox] = None
        if hits and self._stop_hearing_hits is None:
            self._hear_hits()
        return outbox

    def _hear_hits(self) -> None:
        state, types, subscription = self.state, [DAMAGE_TAKEN, HEAL_TAKEN], Subscription(self._note_hit)
        audience.subscribe(state, types, subscription)
        self._stop_hearing_hits = lambda: audience.unsubscribe(state, types, subscription)

    def _note_hit(self, event: Event) -> None:
        self.feed.cues.append((self.state.time, event))

    def owe(self, outbox: Outbox) -> None:
        if outbox.error is None:
            self.owing[outbox] = None

    def close(self, outbox: Outbox, error: LinkError) -> None:
        if outbox.error is None:
            outbox.close(error)
        if outbox not in self.outboxes:
            return
        self._leave_view(outbox)
        del self.outboxes[outbox]
        self.walkers.abandon(outbox.scope.controls, outbox)
        self.owing.pop(outbox, None)
        if not self.outboxes:
            self.feed.drain = None
            self.bridge.state.feed = self.feed if self.feed.is_read() else None
            # A new list, as a reload may be going through the old one.
            self.bridge.after_reload = [call for call in self.bridge.after_reload if call != self._after_reload]
            if self._stop_hearing_hits is not None:
                self._stop_hearing_hits()
            self.feed = Feed()
            self._start_afresh()

    def _leave_view(self, outbox: Outbox) -> None:
        view = outbox.leave_view()
        if view is None:
            return
        del self.readers[view][outbox]
        if self.readers[view]:
            return
        del self.readers[view]
        if isinstance(view, LimitedView) and self.audiences is not None:
            self.audiences.set_scope(view, None)
        else:
            del self.shared[view.hits]

    def set_scope(self, outbox: Outbox, scope: Scope) -> None:
        if outbox.error is not None or scope == outbox.scope:
            outbox.scope = scope
            return
        if outbox.view is not None and self.feed.size():
            # Up to now, the old rule holds.
            self.flush()
        if scope.is_limited() != outbox.scope.is_limited():
            self._leave_view(outbox)
        elif isinstance(outbox.view, LimitedView) and self.audiences is not None:
            self.audiences.set_scope(outbox.view, scope)
        self.walkers.abandon(outbox.scope.controls - scope.controls, outbox)
        outbox.scope = scope
        self.owe(outbox)

    def flush(self) -> None:
        is_due = self.owing or self.feed.size() or self.state.question is not self.question
        is_due = is_due or (self.audiences is not None and self.audiences.is_behind())
        # In the middle of a settling the world is not fit to be seen.
        if (is_due or self.drifting.is_behind()) and not self.bridge.depth:
            self()

    def __call__(self) -> None:
        state = self.state
        if state is not self.bridge.state:
            # A reload is under way.
            return
        # A formula that fails for the clients' sake is no failure of the host's call.
        errors, state.errors = state.errors, []
        try:
            self._publish(self.feed.take())
        finally:
            state.errors = errors

    def _seat(self, outbox: Outbox) -> View:
        view: View
        if outbox.scope.is_limited():
            view = LimitedView(self.catalog, outbox.hits, outbox.known or empty_tables())
            self.audiences = self.audiences or Audiences(self.state)
            self.audiences.set_scope(view, outbox.scope)
        elif outbox.hits in self.shared:
            view = self.shared[outbox.hits]
        else:
            view = self.shared[outbox.hits] = View(self.catalog, outbox.hits, empty_tables())
            view.stale.update(view.everything())
        self.readers.setdefault(view, {})[outbox] = None
        return view

    def _publish(self, feed: Feed) -> None:
        owing, self.owing = self.owing, {}
        for sender in list(feed.placed.values()):
            # An area's record has the path of the projectile that carries it.
            feed.placed.update({area.id: area for area in sender.riders} if isinstance(sender, ProjectileState) else {})
        if self.state.question is not self.question:
            self.question = self.state.question
            # The world stopped before it had settled, which is when it tells the feed who was touched.
            asked = self.question and self.question.actor
            feed.actors.update(
                {actor.id: actor for actor in (self.state.environment, asked, *self.state.unsettled) if actor}
            )
        if feed.space_changed:
            feed.actors[0] = self.state.environment
        self.drifting.add_to(feed)
        self.catalog.follow(feed)
        views = {outbox.view or self._seat(outbox) for outbox in owing}
        if self.audiences is not None:
            views |= self.audiences.hand_out(feed)
        for view in self.shared.values() if feed.size() else ():
            view.stale.update(feed.actors.values(), feed.moved.values(), feed.placed.values())
            view.happenings.notices, view.happenings.signals = feed.notices, list(enumerate(feed.cues))
            view.happenings.teleported = feed.teleported
            views.add(view)
        changed = secretly_concerned(self.state, feed).union(feed.actors)
        changed.update(id for id, actor in feed.moved.items() if actor.course is not None)
        for view in views:
            self._tell(view, owing, changed)

    def _tell(self, view: View, owing: dict[Outbox, None], changed: set[int]) -> None:
        view.revise()
        readers = list(self.readers.get(view, ()))
        is_shared = len(readers) > 1
        news = view.news(()) if is_shared else {}
        update = (
            encode(view.head() | view.patch | view.with_departed(news)) if is_shared and (view.patch or news) else None
        )
        for outbox in readers:
            is_concerned = view.has_other_sight or outbox in owing or not outbox.scope.controls.isdisjoint(changed)
            if outbox.view is None:
                outbox.enter_view(view, self.digest)
            elif is_concerned or outbox.dialect or not is_shared:
                outbox.follow(view, is_concerned)
            elif update is not None:
                outbox.post(update)
            if outbox.error is not None:
                self.close(outbox, outbox.error)
        view.happenings, view.has_other_sight = Happenings(), False

    def _after_reload(self) -> None:
        """An answer replaces the state too."""
        old, self.digest, library = self.digest, self.world.content.digest, self.state.library
        for outbox in self.outboxes:
            # It will be compared with the whole world, as anything may have changed.
            self._leave_view(outbox)
            self.owe(outbox)
        self._start_afresh()
        if self._stop_hearing_hits is not None:
            self._hear_hits()
        for outbox in list(self.outboxes):
            if outbox.dialect.described is not None and self.state.library is not library:
                outbox.dialect.describe_afresh(self.state.library)
            elif outbox.dialect.described is None and self.digest != old:
                reason = f"the server reloaded with different content ('{self.digest}'); load that and join again"
                self.close(outbox, LinkError("content", reason))
