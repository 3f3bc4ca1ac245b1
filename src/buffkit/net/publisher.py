"""Reads a world's feed and fills the outboxes of its clients. It is attached to the world only while there are any."""

from __future__ import annotations

from buffkit.net.outbox import Outbox
from buffkit.net.views import View, secretly_concerned
from buffkit.net.wire import LinkError
from buffkit.state.feed import Feed
from buffkit.world.facade import World


def publisher_of(world: World) -> Publisher:
    """A world has one feed, so all of its servers share the one that drains it."""
    feed = world._bridge.state.feed
    return feed.drain if feed is not None and isinstance(feed.drain, Publisher) else Publisher(world)


class Publisher:
    def __init__(self, world: World) -> None:
        self.world = world
        self.bridge = world._bridge
        self.state = self.bridge.state
        self.digest = world.content.digest
        self.outboxes: list[Outbox] = []
        self.views: dict[frozenset[int] | None, View] = {}
        # Whether an outbox has something to send that the feed does not show.
        self.is_owing = False
        self.feed = self.bridge.state.feed = Feed(self)
        self.bridge.after_reload.append(self._after_reload)

    def open(self, backlog: int) -> Outbox:
        outbox = Outbox(backlog, len(self.feed.cues))
        self.outboxes.append(outbox)
        self.is_owing = True
        return outbox

    def close(self, outbox: Outbox, error: LinkError) -> None:
        if outbox.error is None:
            outbox.close(error)
            self._forget_closed()

    def _forget_closed(self) -> None:
        self.outboxes = [outbox for outbox in self.outboxes if outbox.error is None]
        if not self.outboxes:
            self.bridge.state.feed = None
            # A new list, as a reload may be going through the old one.
            self.bridge.after_reload = [call for call in self.bridge.after_reload if call != self._after_reload]
            self.views = {}
            self.feed = Feed(self)
            self.is_owing = False

    def reconsider(self, outbox: Outbox) -> None:
        """What this client may see is about to change. Up to now, the old rule holds."""
        if outbox.view is not None:
            self.flush()
            outbox.leave_view()
        self.is_owing = outbox.error is None or self.is_owing

    def flush(self) -> None:
        # In the middle of a settling the world is not fit to be seen.
        if (self.is_owing or self.feed.size()) and not self.bridge.depth:
            self()

    def __call__(self) -> None:
        state = self.state
        if state is not self.bridge.state:
            # A reload is under way.
            return
        feed = self.feed
        self.feed = state.feed = Feed(self)
        self.is_owing = False
        # A formula that fails for the clients' sake is no failure of the host's call.
        errors, state.errors = state.errors, []
        try:
            self._publish(feed)
        finally:
            state.errors = errors

    def _publish(self, feed: Feed) -> None:
        in_use = {outbox.view for outbox in self.outboxes}
        self.views = {sees: view for sees, view in self.views.items() if view in in_use}
        for view in self.views.values():
            view.follow(feed)
        concerned = secretly_concerned(feed)
        changed = concerned.union(feed.actors)
        waiting: dict[frozenset[int] | None, list[Outbox]] = {}
        any_dropped = False
        for outbox in self.outboxes:
            its_view = outbox.view
            if its_view is None:
                waiting.setdefault(None if outbox.sees is None else outbox.sees | outbox.controls, []).append(outbox)
            elif outbox.answers or outbox.described is not None or not outbox.controls.isdisjoint(changed):
                outbox.follow(its_view, feed, concerned)
            elif its_view.update is not None:
                outbox.post(its_view.update)
            any_dropped = any_dropped or outbox.error is not None
        for sees, outboxes in waiting.items():
            view = self.views.setdefault(sees, View(self.state, sees))
            view.render_all()
            for outbox in outboxes:
                outbox.enter_view(view, feed, self.digest)
                any_dropped = any_dropped or outbox.error is not None
        if any_dropped:
            self._forget_closed()

    def _after_reload(self) -> None:
        old, self.digest = self.digest, self.world.content.digest
        self.state = self.bridge.state
        self.is_owing = True
        for outbox in self.outboxes:
            # It will be compared with the whole world, as anything may have changed.
            outbox.leave_view()
            if outbox.described is not None:
                outbox.described = set()
            elif self.digest != old:
                reason = f"the server reloaded with different content ('{self.digest}'); load that and join again"
                outbox.close(LinkError("content", reason))
        self._forget_closed()
