"""What one client has been told, and the messages that it has yet to take."""

from __future__ import annotations

from buffkit.net.dialect import Dialect
from buffkit.net.rendering import Renderer
from buffkit.net.scope import Scope
from buffkit.net.views import Tables, View, empty_tables
from buffkit.net.wire import PROTOCOL, Json, LinkError, difference, encode, extend, farewell
from buffkit.state.questions import Query


class Outbox:
    """It is in a `view`, or else waits for one: new, with nothing `known`, or since its view was given up."""

    def __init__(self, scope: Scope, backlog: int, hits: bool, first_signal: int) -> None:
        self.scope = scope
        self.backlog = backlog
        self.hits = hits
        self.first_signal = first_signal
        self.view: View | None = None
        self.known: Tables | None = None
        self.own: Json = {}
        # The last question that it was put, and how many it has had, which is that question's id.
        self.query: Query | None = None
        self.questions = 0
        # Fields for this client alone, which go with its next message: answers, the host's messages and the like.
        self.owed: Json = {}
        self.dialect = Dialect()
        self.messages: list[bytes] = []
        self.unread = 0
        self.error: LinkError | None = None

    def leave_view(self) -> View | None:
        view, self.view = self.view, None
        if view is not None:
            self.known = None if self.error else {name: dict(table) for name, table in view.tables.items()}
        return view

    def enter_view(self, view: View, digest: str) -> None:
        """Send a snapshot or, if it has had one, how this view differs from the last."""
        self.view = view
        known, self.known = self.known, None
        patch = view.patch_from(known or {})
        fields = self._personal(view, True)
        if known is None:
            fields.pop("changed", None)
            tables: Tables = {**empty_tables(), "own": {}, **patch}
            head = view.head() | {"type": "snapshot", "protocol": PROTOCOL, "content": digest}
            # However large the world is, its snapshot is no sign that the client has stopped reading.
            self.messages.append(encode(head | self._adapted(view, tables | fields)))
        elif (fields := self._adapted(view, patch | fields)).keys() - {"departed"}:
            self.post(encode(view.head() | fields))
        self.first_signal = 0

    def follow(self, view: View, is_concerned: bool) -> None:
        fields = self._personal(view, is_concerned)
        if self.dialect:
            if (fields := self._adapted(view, view.patch | fields)).keys() - {"departed"}:
                self.post(encode(view.head() | fields))
        elif fields or view.patch:
            fields.pop("time", None)
            self.post(extend(view.encoded_patch(), view.with_departed(fields)))

    def _personal(self, view: View, is_concerned: bool) -> Json:
        controls = self.scope.controls
        fields, self.owed = view.news(controls, self.first_signal) | self.owed, {}
        if "time" in fields:
            fields["time"] = view.head()["time"]
        if is_concerned:
            renderer = Renderer(view.state, view.seen)
            present = view.state.present
            own = {str(id): renderer.own(present[id]) for id in sorted(controls) if id in present}
            query = view.state.question
            if query is not None and query.actor is not None and str(query.actor.id) in own:
                self.questions += query is not self.query
                self.query = query
                own[str(query.actor.id)]["question"] = renderer.question(query, self.questions, controls)
            view.departed |= renderer.departed
            if patch := difference(self.own, own):
                fields["own"] = patch
            self.own = own
        return fields

    def _adapted(self, view: View, fields: Json) -> Json:
        return view.with_departed(self.dialect.adapt(fields, {**view.tables, "own": self.own}, view.state))

    def post(self, message: bytes) -> None:
        if self.unread > self.backlog:
            self.messages.clear()
            self.close(LinkError("backlog", f"the client left more than {self.backlog:,} bytes unread"))
        else:
            self.unread += len(message)
            self.messages.append(message)

    def close(self, error: LinkError) -> None:
        self.error = error
        self.messages.append(farewell(error))

    def take(self) -> list[bytes]:
        messages, self.messages = self.messages, []
        self.unread = 0
        return messages
