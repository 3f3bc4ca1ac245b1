"""The page's requests, one method for each. They are no public interface: the page and this change together."""

from __future__ import annotations

import math
import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from buffkit.editor.edits import definitions, fields, wiring
from buffkit.editor.edits.graph import Graph, Node
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web import trials, views
from buffkit.editor.web.views import Json
from buffkit.errors import brief

_REMEMBERED = 1000
# These do the same whatever the page shows, so it does not matter if it is behind.
_ALWAYS_SAFE = ("save", "create")
# These act on more than what is open.
_GLOBAL = ("undo", "redo", "settle", "keep_both", "delete")


class Request:
    """Its fields, each checked for its type as it is taken."""

    def __init__(self, data: Json) -> None:
        self.data = data

    def get(self, name: str, default: Any) -> Any:
        value = self.data.get(name)
        if value is not None and not isinstance(value, type(default)):
            raise RefusedError(f"The request's {brief(name)} is {brief(value)}.")
        return default if value is None else value

    def text(self, name: str) -> str:
        # Half of a surrogate pair could not be saved.
        return str(self.get(name, "")).encode("utf-8", "replace").decode()

    def number(self, name: str, default: float, low: float, high: float) -> float:
        value = self.data.get(name)
        if value is not None and not (isinstance(value, (int, float)) and low <= value <= high):
            raise RefusedError(f"The {name} must be a number from {low:g} to {high:g}.")
        return default if value is None else value

    def path(self) -> list[str | int]:
        path: list[Any] = self.get("path", [])
        if not all(isinstance(step, (str, int)) for step in path):
            raise RefusedError(f"The request's path is {brief(path)}.")
        return path

    def position(self) -> list[float] | None:
        point = self.get("position", [])
        is_point = len(point) == 2 and all(isinstance(each, (int, float)) and math.isfinite(each) for each in point)
        return [round(each) for each in point] if is_point else None


class Session:
    """All state is here and none in the page, so a reload loses nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.lock = threading.Lock()
        self._indexed: Survey | None = None
        self._index: Json = {}
        # A page that outlives a restart must not take its old index for the new one.
        self._index_number = secrets.randbits(40)
        self._status: Json = {}
        self._trial: trials.Trial | None = None
        # What a page was shown of a definition or a file, by the revision and the subject.
        self._shown: dict[tuple[int, tuple[str, ...]], int] = {}

    def answer(self, command: str, data: Json) -> Json:
        """The command's own answer, and how things stand after it."""
        request = Request(data)
        with self.lock:
            try:
                answer = self._carry_out(command, request) or {}
            except RefusedError as refusal:
                answer = {"refused": str(refusal)}
            return {**answer, **self._current_state(request, answer)}

    def _carry_out(self, command: str, request: Request) -> Json | None:
        reading: Callable[[Request], Json | None] | None = getattr(self, f"ask_{command}", None)
        changing: Callable[[Request], Json | None] | None = getattr(self, f"do_{command}", None)
        if reading is not None:
            return reading(request)
        if changing is None:
            raise RefusedError(f"There is no command {brief(command)}.")
        if self._is_behind(command, request):
            refusal = "The content was changed from elsewhere, so that was not done. Here it is afresh."
            return {"refused": refusal, "behind": True}
        return {**(changing(request) or {}), "done": True}

    def _is_behind(self, command: str, request: Request) -> bool:
        """Whether what the request would change is no longer as its page shows it."""
        revision = request.get("revision", self.workspace.revision)
        if revision == self.workspace.revision or command in _ALWAYS_SAFE:
            return False
        subject = _subject(request, {})
        return command in _GLOBAL or self._shown.get((revision, subject)) != self._fingerprint(subject)

    def _fingerprint(self, subject: tuple[str, ...]) -> int:
        now = self.workspace.now
        if len(subject) == 1:
            return hash(now.texts.get(subject[0]))
        definition = self.workspace.survey.sections.get(subject[0], {}).get(subject[1])
        return hash(repr(definition and (definition.value, now.layouts.get(definitions.layout_key(*subject)))))

    def _current_state(self, request: Request, answer: Json) -> Json:
        workspace = self.workspace
        if self._indexed is not workspace.survey:
            index = views.index_of(workspace)
            self._index_number += index != self._index
            self._indexed, self._index = workspace.survey, index
        if self._status.get("revision") != workspace.revision:
            self._status = views.status_of(workspace)
        state: Json = {"status": self._status, "indexNumber": self._index_number}
        if request.data.get("indexNumber") != self._index_number:
            state["index"] = self._index
        subject = _subject(request, answer)
        self._shown[workspace.revision, subject] = self._fingerprint(subject)
        if len(self._shown) > _REMEMBERED:
            del self._shown[next(iter(self._shown))]
        if len(subject) == 1:
            is_typed = "text" in request.data and "done" in answer
            if request.data.get("revision") != workspace.revision and not is_typed:
                state["fileText"] = workspace.now.texts.get(subject[0])
        elif definition := workspace.survey.sections.get(subject[0], {}).get(subject[1]):
            state["view"] = views.definition_view(workspace, definition)
        return state

    def _definition(self, request: Request) -> Definition:
        return self.workspace.survey.find(request.text("section"), request.text("name"))

    def ask_start(self, request: Request) -> Json:
        self.workspace.refresh()
        return {"language": views.language_of(self.workspace)}

    def ask_open(self, request: Request) -> None:
        """The view of what is open comes with every answer."""

    def ask_refresh(self, request: Request) -> None:
        self.workspace.refresh()

    def ask_file(self, request: Request) -> Json:
        return {"text": self.workspace.now.texts.get(request.text("file"))}

    def ask_lines(self, request: Request) -> Json:
        return {"text": views.lines_of(self._definition(request))}

    def ask_changes(self, request: Request) -> Json:
        workspace = self.workspace
        return {
            "changes": {file: workspace.difference(file) for file in workspace.unsaved()},
            "onDisk": {file: workspace.difference_on_disk(file) for file in sorted(workspace.conflicts)},
        }

    def ask_run(self, request: Request) -> Json:
        survey = self.workspace.survey
        seed = request.number("seed", -1, 0, 2**53)
        distance = request.number("distance", -1, 0, 1e6)
        setup = trials.TrialSetup(
            request.text("kind"),
            request.text("subject"),
            caster=request.text("caster"),
            target=request.text("target"),
            level=int(request.number("level", 1, 1, 1000)),
            distance=None if distance < 0 else distance,
            seconds=request.number("seconds", 10, 0, 1e6),
        )
        self._trial = trials.Trial(survey, setup, None if seed < 0 else int(seed))
        return {"film": self._trial.film()}

    def ask_explain(self, request: Request) -> Json:
        if self._trial is None:
            raise RefusedError("Nothing has been run yet.")
        return {"numbers": self._trial.explain(request.get("frame", 0), request.get("actor", 0))}

    def do_undo(self, request: Request) -> None:
        self.workspace.undo()

    def do_redo(self, request: Request) -> None:
        self.workspace.redo()

    def do_save(self, request: Request) -> Json:
        files = self.workspace.save()
        return {"note": f"Saved {', '.join(files)}." if files else "There is nothing to save."}

    def do_settle(self, request: Request) -> None:
        self.workspace.settle(request.text("file"), request.get("mine", False))

    def do_keep_both(self, request: Request) -> None:
        self.workspace.keep_both(request.text("file"))

    def do_retype(self, request: Request) -> None:
        definitions.replace_text(self.workspace, request.text("file"), request.text("text"))

    def do_create(self, request: Request) -> Json:
        definitions.create(self.workspace, request.text("section"), request.text("to"), request.text("file"))
        return {"opened": request.text("to")}

    def do_duplicate(self, request: Request) -> Json:
        definitions.duplicate(self.workspace, self._definition(request), request.text("to"))
        return {"opened": request.text("to")}

    def do_rename(self, request: Request) -> Json:
        note = definitions.rename(self.workspace, self._definition(request), request.text("to"))
        return {"opened": request.text("to"), "note": note}

    def do_delete(self, request: Request) -> None:
        definitions.delete(self.workspace, self._definition(request))

    def _edit(self, request: Request, edit: fields.Edit, run: str = "") -> None:
        definitions.edit_field(
            self.workspace, self._definition(request), request.text("node"), request.path(), edit, run
        )

    def do_type(self, request: Request) -> None:
        self._edit(request, fields.typed(request.text("text"), request.get("yaml", False)), request.text("run"))

    def do_remove(self, request: Request) -> None:
        self._edit(request, fields.remove)

    def do_add(self, request: Request) -> None:
        self._edit(request, fields.added(request.text("text")))

    def do_rekey(self, request: Request) -> None:
        self._edit(request, fields.rekeyed(request.text("key"), request.text("text")))

    def do_raise(self, request: Request) -> None:
        self._edit(request, fields.raised(request.data.get("key", 0)))

    def _rewiring(self, request: Request, label: str) -> AbstractContextManager[Graph]:
        return definitions.rewiring(self.workspace, self._definition(request), f"{label} in {request.text('name')}")

    def do_add_entry(self, request: Request) -> Json:
        with self._rewiring(request, "Add an event") as graph:
            node = wiring.add_entry(graph, request.text("home"), request.text("event"))
        return _pointing_at(graph, node)

    def do_change_event(self, request: Request) -> None:
        with self._rewiring(request, "Change an event") as graph:
            wiring.change_event(graph, graph.node(request.text("node")), request.text("event"))

    def do_add_action(self, request: Request) -> Json:
        with self._rewiring(request, f"Add {request.text('verb')}") as graph:
            source = graph.node(request.text("source")) if request.text("source") else None
            node = wiring.add_action(graph, request.text("verb"))
            node.position = request.position()
            if source is not None:
                wiring.connect(graph, source, request.text("port"), node)
        return _pointing_at(graph, node)

    def do_copy_action(self, request: Request) -> None:
        with self._rewiring(request, "Duplicate an action") as graph:
            wiring.duplicate(graph, graph.node(request.text("node")))

    def do_connect(self, request: Request) -> None:
        with self._rewiring(request, "Connect") as graph:
            source, target = graph.node(request.text("source")), graph.node(request.text("node"))
            wiring.connect(graph, source, request.text("port"), target)

    def do_disconnect(self, request: Request) -> None:
        with self._rewiring(request, "Disconnect") as graph:
            node = graph.node(request.text("node"))
            node.position = request.position()
            wiring.disconnect(graph, node)

    def do_move_action(self, request: Request) -> None:
        with self._rewiring(request, "Move an action") as graph:
            wiring.move(
                graph, graph.node(request.text("node")), graph.node(request.text("source")), request.text("port")
            )

    def do_delete_node(self, request: Request) -> None:
        with self._rewiring(request, "Delete a node") as graph:
            wiring.delete(graph, graph.node(request.text("node")), request.get("keep", False))

    def do_place(self, request: Request) -> None:
        with self._rewiring(request, "Move a node") as graph:
            graph.node(request.text("node")).position = request.position()

    def do_tidy(self, request: Request) -> None:
        with self._rewiring(request, "Tidy the graph") as graph:
            for node in graph.nodes().values():
                node.position = None


def _subject(request: Request, answer: Json) -> tuple[str, ...]:
    """The definition that a page has open, or else the file."""
    data = request.data
    if data.get("section") is None:
        return (str(data.get("file")),)
    return str(data["section"]), str(answer.get("opened", data.get("name")))


def _pointing_at(graph: Graph, node: Node) -> Json:
    return {"node": next(address for address, each in graph.nodes().items() if each is node)}
