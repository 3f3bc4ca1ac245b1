"""The page's commands that change the content, one `do_` method for each."""

from __future__ import annotations

from contextlib import AbstractContextManager

from buffkit.editor.edits import cells, clipboard, definitions, fields, wiring
from buffkit.editor.edits.corrections import correction
from buffkit.editor.edits.graph import Graph, Node
from buffkit.editor.model.survey import Definition
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web.request import Json, Request


class EditCommands:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def _definition(self, request: Request) -> Definition:
        return self.workspace.survey.find(request.text("section"), request.text("name"))

    def do_undo(self, request: Request) -> Json:
        undone = self.workspace.now
        if not self.workspace.past:
            return {"note": "There is nothing to undo."}
        self.workspace.undo()
        return {"note": f"Undone: {undone.label}.", "show": undone.places[0]}

    def do_redo(self, request: Request) -> Json:
        if not self.workspace.future:
            return {"note": "There is nothing to redo."}
        self.workspace.redo()
        return {"note": f"Redone: {self.workspace.now.label}.", "show": self.workspace.now.places[1]}

    def do_save(self, request: Request) -> Json:
        files = self.workspace.save()
        return {"saved": files, "note": f"Saved {', '.join(files)}." if files else "There is nothing to save."}

    def do_settle(self, request: Request) -> None:
        self.workspace.settle(request.text("file"), request.get("mine", False))

    def do_keep_both(self, request: Request) -> None:
        self.workspace.keep_both(request.text("file"))

    def do_retype(self, request: Request) -> None:
        definitions.replace_text(self.workspace, request.text("file"), request.text("text"))

    def do_discard(self, request: Request) -> Json:
        self.workspace.discard(request.text("file"))
        return {"note": f"Discarded the edits in {request.text('file')}. Undo brings them back."}

    def do_create_file(self, request: Request) -> Json:
        return {"created": definitions.create_file(self.workspace, request.text("to"))}

    def do_create(self, request: Request) -> Json:
        section, name = request.text("section"), request.text("to")
        definitions.create(self.workspace, section, name, request.text("file"), request.text("starter"))
        return {"opened": name}

    def do_move(self, request: Request) -> Json:
        definitions.move(self.workspace, self._definition(request), request.text("to"))
        return {"note": f"Moved {request.text('name')} to {request.text('to')}."}

    def do_duplicate(self, request: Request) -> Json:
        definitions.duplicate(self.workspace, self._definition(request), request.text("to"))
        return {"opened": request.text("to")}

    def do_rename(self, request: Request) -> Json:
        note = definitions.rename(self.workspace, self._definition(request), request.text("to"))
        return {"opened": request.text("to"), "note": note}

    def do_delete(self, request: Request) -> None:
        definitions.delete(self.workspace, self._definition(request))

    def do_correct(self, request: Request) -> None:
        definition = self._definition(request)
        for problem in self.workspace.findings.of(definition):
            name, value = correction(definition, problem) or (None, None)
            if (problem.path, name) == (request.text("at"), request.text("to")):
                return definitions.set_value(self.workspace, definition, f"Write {name} in {definition.name}", value)
        raise RefusedError("That problem is no longer there.")

    def _edit(self, request: Request, edit: fields.Edit) -> None:
        definitions.edit_field(self.workspace, self._definition(request), request.text("node"), request.path(), edit)

    def do_type(self, request: Request) -> None:
        with self.workspace.typing(request.text("run")):
            self._edit(request, fields.typed(request.text("text"), request.get("yaml", False)))

    def do_remove(self, request: Request) -> None:
        self._edit(request, fields.remove)

    def do_add(self, request: Request) -> None:
        self._edit(request, fields.added(request.text("text"), self.workspace.survey.sections))

    def do_reshape(self, request: Request) -> None:
        self._edit(request, fields.reshaped)

    def do_rekey(self, request: Request) -> None:
        self._edit(request, fields.rekeyed(request.text("key"), request.text("text")))

    def do_raise(self, request: Request) -> None:
        self._edit(request, fields.raised(request.data.get("key", 0)))

    def do_set_cells(self, request: Request) -> Json:
        """Each cell has its own `text`, unless all are changed `by` the same amount."""
        adjust = cells.adjusted(request.text("by")) if "by" in request.data else None
        edits = [
            cells.CellEdit(
                each.text("name"), each.text("column"), each.text("was"), adjust or cells.written(each.text("text"))
            )
            for each in request.parts("cells")
            if each.text("was") != ("" if adjust else each.text("text"))
        ]
        changed, given = cells.edit_cells(self.workspace, request.text("table"), edits), len(request.parts("cells"))
        others = ". The others hold no number" if adjust and changed < given else ""
        return {"note": f"Changed {changed} of {given} cells{others}."} if given > 1 or others else {}

    def _rewiring(self, request: Request, label: str) -> AbstractContextManager[Graph]:
        return definitions.rewiring(self.workspace, self._definition(request), f"{label} in {request.text('name')}")

    def do_add_entry(self, request: Request) -> Json:
        with self._rewiring(request, "Add an event") as graph:
            node = wiring.add_entry(graph, request.text("home"), request.text("event"))
        return {"node": _addresses(graph, [node])[0]}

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
        return {"node": _addresses(graph, [node])[0]}

    def do_copy_action(self, request: Request) -> Json:
        with self._rewiring(request, "Duplicate actions") as graph:
            copies = wiring.duplicate(graph, _selected(graph, request))
        return {"selection": _addresses(graph, copies)}

    def do_paste_action(self, request: Request) -> Json:
        with self._rewiring(request, "Paste") as graph:
            source = graph.node(request.text("source")) if request.text("source") else None
            nodes = clipboard.paste(graph, request.text("text"), source, request.text("port"))
        return {"selection": _addresses(graph, nodes)}

    def do_connect(self, request: Request) -> Json:
        with self._rewiring(request, "Connect") as graph:
            source, node = graph.node(request.text("source")), graph.node(request.text("node"))
            wiring.connect(graph, source, request.text("port"), node)
        return {"selection": _addresses(graph, [node])}

    def do_disconnect(self, request: Request) -> Json:
        with self._rewiring(request, "Disconnect") as graph:
            node = graph.node(request.text("node"))
            if node.position is None:
                node.position, node.is_parked = request.position(), True
            wiring.disconnect(graph, node)
        return {"selection": _addresses(graph, [node])}

    def do_move_action(self, request: Request) -> Json:
        with self._rewiring(request, "Move an action") as graph:
            node = graph.node(request.text("node"))
            wiring.move(graph, node, graph.node(request.text("source")), request.text("port"))
        return {"selection": _addresses(graph, [node])}

    def do_delete_node(self, request: Request) -> None:
        with self._rewiring(request, "Delete nodes" if request.texts("nodes")[1:] else "Delete a node") as graph:
            # From the last, so that a node in a branch is still there when its turn comes.
            for node in reversed(_selected(graph, request)):
                wiring.delete(graph, node, request.get("keep", False))

    def do_place(self, request: Request) -> None:
        with self._rewiring(request, "Move nodes" if request.parts("places")[1:] else "Move a node") as graph:
            for each in request.parts("places") or [request]:
                node = graph.node(each.text("node"))
                node.position, node.is_parked = each.position(), False

    def do_tidy(self, request: Request) -> None:
        with self._rewiring(request, "Tidy the graph") as graph:
            for node in graph.nodes().values():
                node.position = None


def _selected(graph: Graph, request: Request) -> list[Node]:
    """The request's `nodes`, or its one `node`, in the graph's order."""
    chosen = {graph.node(address) for address in request.texts("nodes") or [request.text("node")]}
    return [node for node in graph.nodes().values() if node in chosen]


def _addresses(graph: Graph, nodes: list[Node]) -> list[str]:
    return [address for address, node in graph.nodes().items() if node in nodes]
