"""What one client has been told, and the messages that it has yet to take."""

from __future__ import annotations

from buffkit.net.rendering import describe
from buffkit.net.views import View, revise
from buffkit.net.wire import PROTOCOL, Json, LinkError, difference, encode, extend, farewell, seconds
from buffkit.state.feed import Feed
from buffkit.state.records import ActorState


class Outbox:
    """It is in a `view`, or else waits for one: new, with nothing `known`, or since what it sees was changed."""

    def __init__(self, backlog: int, first_cue: int) -> None:
        self.backlog = backlog
        self.first_cue = first_cue
        self.controls: frozenset[int] = frozenset()
        self.sees: frozenset[int] | None = None
        self.view: View | None = None
        self.known: Json | None = None
        self.own: Json = {}
        self.answers: list[Json] = []
        # The effects that it has had described, if it is a client with no content.
        self.described: set[int] | None = None
        self.messages: list[bytes] = []
        self.unread = 0
        self.error: LinkError | None = None

    def _tables(self, view: View) -> Json:
        return {**view.tables, "own": self.own}

    def leave_view(self) -> None:
        if self.view is not None:
            self.known = {name: dict(table) for name, table in self._tables(self.view).items()}
            self.view = None

    def enter_view(self, view: View, feed: Feed, digest: str) -> None:
        """Send a snapshot or, if it has had one, how this view differs from the last."""
        state = view.renderer.state
        self.view = view
        self.own = {}
        self._revise_own(view, [state.actors[id] for id in sorted(self.controls) if id in state.actors])
        patch = difference(self.known or {}, self._tables(view))
        fields = patch | self._personal(view, feed, [self._tables(view)])
        if self.known is None:
            fields.pop("changed", None)
            head = {"type": "snapshot", "protocol": PROTOCOL, "content": digest, "time": seconds(state.time)}
            # However large the world is, its snapshot is no sign that the client has stopped reading.
            self.messages.append(encode(head | view.with_departed(fields)))
        elif fields:
            self.post(encode({"type": "update", "time": seconds(state.time), **view.with_departed(fields)}))
        self.known = None
        self.first_cue = 0

    def follow(self, view: View, feed: Feed, concerned: set[int]) -> None:
        own = self._revise_own(view, [feed.actors[id] for id in self.controls & feed.actors.keys()])
        if own or self.answers or self.described is not None or not self.controls.isdisjoint(concerned):
            patch = {"own": own} if own else {}
            fields = patch | self._personal(view, feed, [view.patch, patch])
            if fields or view.patch:
                self.post(extend(view.encoded_patch(), view.with_departed(fields)))
        elif view.update is not None:
            self.post(view.update)

    def _revise_own(self, view: View, actors: list[ActorState]) -> Json:
        patch: Json = {}
        for actor in actors:
            record = view.renderer.holdings(actor, "owner") if view.renderer.shows(actor) else None
            revise(self.own, patch, actor.id, record)
        return patch

    def _personal(self, view: View, feed: Feed, patches: list[Json]) -> Json:
        fields = view.news(feed, self.controls, self.first_cue)
        if self.answers:
            fields["answers"], self.answers = self.answers, []
        if self.described is not None:
            fresh = _effects_in(patches) - self.described
            self.described |= fresh
            if fresh:
                effects = view.renderer.state.library.effects_by_id
                fields["effects"] = {str(id): describe(effects[id]) for id in sorted(fresh)}
        return fields

    def post(self, message: bytes) -> None:
        if self.unread > self.backlog:
            self.messages.clear()
            self.close(LinkError("backlog", f"the client left more than {self.backlog:,} bytes unread"))
        else:
            self.unread += len(message)
            self.messages.append(message)

    def close(self, error: LinkError) -> None:
        self.error = error
        self.view = None
        self.messages.append(farewell(error))

    def take(self) -> list[bytes]:
        messages, self.messages = self.messages, []
        self.unread = 0
        return messages


def _effects_in(patches: list[Json]) -> set[int]:
    records = [record for patch in patches for name in ("actors", "own") for record in patch.get(name, {}).values()]
    return {buff[0] for record in records if record for buff in (record.get("buffs") or {}).values() if buff}
