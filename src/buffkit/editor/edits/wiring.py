"""The edits that change a graph's shape. Each either makes sense, or is refused with the reason."""

from __future__ import annotations

from buffkit.editor.edits.fields import blank_record
from buffkit.editor.edits.graph import DO, NEXT, Graph, Node
from buffkit.editor.model.language import SEQUENCES
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import brief, unknown
from buffkit.schema import kinds
from buffkit.schema.common import HANDLER


def add_entry(graph: Graph, home: str, event: str) -> Node:
    """An event under a field such as `on`, or a field that holds actions, such as `do`."""
    kind = graph.record.by_name[home].kind if home in graph.record.by_name else None
    if isinstance(kind, kinds.Handlers) and event and isinstance(graph.value.get(home) or {}, dict):
        node = Node(event, HANDLER, [], {DO: []}, home)
    elif isinstance(kind, SEQUENCES):
        node = Node(home, None, [], {DO: []}, home)
    else:
        raise RefusedError(f"This {graph.record.name} cannot hold events under {brief(home)}.")
    _check_free(graph, home, node.name)
    graph.entries.append(node)
    return node


def change_event(graph: Graph, node: Node, event: str) -> None:
    if not node.is_event or not event:
        raise RefusedError("Only an event can be changed for another.")
    if event != node.name:
        _check_free(graph, node.home, event)
    node.name = event


def _check_free(graph: Graph, home: str, name: str) -> None:
    if any((entry.home, entry.name) == (home, name) for entry in graph.entries):
        raise RefusedError(f"This {graph.record.name} already has {brief(name)}: add to its actions.")


def add_action(graph: Graph, verb: str) -> Node:
    """It is disconnected until it is connected."""
    record = graph.records.get(verb)
    if record is None:
        raise RefusedError(unknown("verb", verb, graph.records))
    fields = blank_record(record) | ({"if": True} if verb == "if" else {})
    fields |= {DO: []} if DO in record.by_name else {}
    graph.loose.append(graph.action(verb if graph.language.is_bare(verb) else fields))
    return graph.loose[-1]


def duplicate(graph: Graph, nodes: list[Node]) -> list[Node]:
    """The copies come after the last of the originals in each list of actions, in the same order."""
    if any(node.home for node in nodes):
        raise RefusedError("An event can be there only once.")
    copies = []
    for last in (node for node in nodes if not any(each in nodes for each in node.below(NEXT))):
        source = last
        for node in [node for node in nodes if last in node.chain()]:
            copies.append(graph.action(graph.spell(node)))
            graph.loose.append(copies[-1])
            connect(graph, source, NEXT, copies[-1])
            source = copies[-1]
    return copies


def connect(graph: Graph, source: Node, port: str, target: Node) -> None:
    """What the port led to comes after the actions that are put in."""
    if target.home:
        raise RefusedError(f"Nothing leads into {brief(target.name)}: it is where actions begin.")
    if port not in (*source.branches, *([] if source.home else [NEXT])):
        raise RefusedError(f"{brief(source.name)} has no {brief(port)} to connect from.")
    if source.wires.get(port) is target:
        return
    if source is target:
        raise RefusedError("An action cannot follow itself. To repeat one, put it in a 'for'.")
    if source in reach(target):
        raise RefusedError(f"That would be a circle: {brief(target.name)} already leads to {brief(source.name)}.")
    feeder = _feeder(graph, target)
    if feeder is not None:
        raise RefusedError(
            f"{brief(target.name)} already follows {brief(feeder[0].name)}, and an action runs from one place. "
            "Disconnect it first, or duplicate it."
        )
    steps = [node.name for node in target.chain() if node.name in graph.language.steps]
    if steps and _is_nested(graph, source, port):
        raise RefusedError(f"{brief(steps[0])} is a step of a scenario, and cannot stand inside a list of actions.")
    graph.loose.remove(target)
    graph.hang(target.chain()[-1], NEXT, source.below(port))
    source.wires[port] = target


def disconnect(graph: Graph, node: Node) -> None:
    """Cut the wire that leads into a node. It and what follows it are kept, but do not run."""
    feeder = _feeder(graph, node)
    if feeder is not None:
        del feeder[0].wires[feeder[1]]
        graph.loose.append(node)


def move(graph: Graph, node: Node, source: Node, port: str) -> None:
    """Take one action, with its branches, from where it is, and put it at a port."""
    if node.home:
        raise RefusedError("An event cannot be put among actions.")
    if source is node and port == NEXT:
        return
    _lift(graph, node)
    if source in reach(node):
        raise RefusedError(f"{brief(node.name)} cannot be put inside itself.")
    graph.loose.append(node)
    connect(graph, source, port, node)


def delete(graph: Graph, node: Node, keep_branches: bool) -> None:
    """The actions on either side of it are joined. Those in its branches go with it, or are left loose."""
    if node.home:
        graph.entries.remove(node)
    else:
        _lift(graph, node)
    if keep_branches:
        graph.loose += node.wires.values()


def _lift(graph: Graph, node: Node) -> None:
    feeder, following = _feeder(graph, node), node.below(NEXT)
    node.wires.pop(NEXT, None)
    if feeder is not None:
        graph.hang(*feeder, following)
    else:
        index = graph.loose.index(node)
        graph.loose[index : index + 1] = following[:1]


def _feeder(graph: Graph, node: Node) -> tuple[Node, str] | None:
    wires = ((source, port) for source in graph.nodes().values() for port, end in source.wires.items() if end is node)
    return next(wires, None)


def reach(node: Node) -> list[Node]:
    reached = [node]
    for each in reached:
        reached += each.wires.values()
    return reached


def _is_nested(graph: Graph, source: Node, port: str) -> bool:
    """Whether a port is anywhere but in a scenario's own list of steps, or in a loose list."""
    if port == NEXT and any(source in head.chain() for head in graph.loose):
        return False
    lists = [entry for entry in graph.entries if isinstance(graph.record.by_name[entry.home].kind, kinds.Steps)]
    return not any(source is entry or (port == NEXT and source in entry.below(DO)) for entry in lists)
