"""Nodes as text on the clipboard: a YAML list of actions, in which `{on: {event: actions}}` is an event."""

from __future__ import annotations

from itertools import pairwise

from buffkit.authoring.tree import Unreadable
from buffkit.editor.edits import wiring
from buffkit.editor.edits.graph import DO, NEXT, Graph, Node
from buffkit.editor.model.language import as_list
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import read_value, spell_inline
from buffkit.errors import brief
from buffkit.schema import kinds


def copied(graph: Graph, node: Node) -> str:
    """One node with its branches."""
    if node.is_event:
        items = [{node.home: {node.name: node.was}}]
    else:
        items = [graph.spell(each) for each in (node.below(DO) if node.home else [node])]
    return "".join(f"- {spell_inline(item)}\n" for item in items)


def paste(graph: Graph, text: str, source: Node | None, port: str) -> list[Node]:
    """The actions go to a port or, without one, are left disconnected. Returns the new nodes."""
    try:
        items = as_list(read_value(text))
    except Unreadable as error:
        raise RefusedError(f"The clipboard holds no actions: {error.message}.") from None
    if not items:
        raise RefusedError("The clipboard holds no actions.")
    homes = [field.name for field in graph.record.fields if isinstance(field.kind, kinds.Handlers)]
    pasted, actions = [], []
    for item in items:
        if graph.language.verb_of(item):
            actions.append(graph.action(item))
        elif isinstance(item, dict) and item and all(key in homes and isinstance(item[key], dict) for key in item):
            for event in Graph(graph.language, graph.record, item, {}).entries:
                pasted += _paste_event(graph, event)
        else:
            raise RefusedError(
                f"This {graph.record.name} cannot hold {brief(spell_inline(item))} as an action or event."
            )
    return pasted + _attach(graph, actions, source, port)


def _paste_event(graph: Graph, event: Node) -> list[Node]:
    """If the event is already there, its actions come after those that it has."""
    own = next((each for each in graph.entries if (each.home, each.name) == (event.home, event.name)), None)
    if own is None:
        # This refuses a definition that cannot hold events.
        wiring.add_entry(graph, event.home, event.name)
        graph.entries[-1] = event
        return [event]
    if {**own.fields, DO: None} != {**event.fields, DO: None}:
        raise RefusedError(f"{brief(event.name)} is already there with other settings. Copy only its actions.")
    last = own.below(DO)[-1:]
    return _attach(graph, event.below(DO), *((last[0], NEXT) if last else (own, DO)))


def _attach(graph: Graph, actions: list[Node], source: Node | None, port: str) -> list[Node]:
    for node, following in pairwise(actions):
        node.wires[NEXT] = following
    graph.loose += actions[:1]
    if actions and source is not None:
        wiring.connect(graph, source, port, actions[0])
    return actions
