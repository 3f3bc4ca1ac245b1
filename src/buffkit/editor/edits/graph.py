"""A definition's events and actions as nodes and wires, and back. The event list edits this model too.

A node's address says where it hangs, however that is spelt: `on hit/1/else/0` is the first action in the `else` of
the second action of `hit`. Parsed a graph and writing it again gives the very same data, shorthand included.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from buffkit.content.source import Path
from buffkit.editor.model import layouts
from buffkit.editor.model.language import SEQUENCES, Language, as_list
from buffkit.editor.text.refusal import RefusedError
from buffkit.schema import kinds
from buffkit.schema.common import HANDLER, is_long_handler
from buffkit.schema.kinds import Record
from buffkit.schema.sections import SCENARIO

NEXT, DO = "next", "do"
# How the address of a disconnected action begins.
LOOSE = "loose "
_PARKED = " (parked)"


@dataclass(eq=False)
class Node:
    """An entry, which is an event or a field such as `do`, or else an action.

    `was` is the value that it was read from and `fields` its long form. `wires` leads from each port to a node.
    An action that is not understood has no `record`, and is kept as it was.
    """

    name: str
    record: Record | None
    was: Any = None
    fields: dict[str, Any] = field(default_factory=dict)
    # For an entry: the definition's field that holds it.
    home: str = ""
    wires: dict[str, Node] = field(default_factory=dict)
    path: Path = ()
    position: list[float] | None = None
    # Its position is only where it stood when it was disconnected, and is forgotten when it is connected again.
    is_parked: bool = False

    @property
    def is_event(self) -> bool:
        return self.record is HANDLER

    @property
    def branches(self) -> list[str]:
        if self.home:
            return [DO]
        return [each.name for each in self.record.fields if isinstance(each.kind, SEQUENCES)] if self.record else []

    def chain(self) -> list[Node]:
        nodes = [self]
        while NEXT in nodes[-1].wires:
            nodes.append(nodes[-1].wires[NEXT])
        return nodes

    def below(self, port: str) -> list[Node]:
        return self.wires[port].chain() if port in self.wires else []


class Graph:
    def __init__(self, language: Language, record: Record, value: dict[str, Any], layout: dict[str, Any]) -> None:
        self.language = language
        self.record = record
        self.value = value
        self.records = language.scenario_records if record is SCENARIO else language.records
        self.entries: list[Node] = []
        for key, held in value.items():
            kind = record.by_name[key].kind if key in record.by_name else None
            if isinstance(kind, SEQUENCES) and held is not None:
                self.entries.append(self._entry(Node(key, None, held, {DO: held}, key, path=(key,)), (key,)))
            elif isinstance(kind, kinds.Handlers) and isinstance(held, dict):
                self.entries += [self._event(key, event, handler) for event, handler in held.items()]
        self.loose = [self._chain(chain, ())[0] for chain in layout.get("loose", [])]
        self.uncut: str = layout.get("uncut", "")
        positions = layout.get("positions", {})
        for address, node in self.nodes().items():
            parked = positions.get(f"{address} {node.name}{_PARKED}")
            node.position, node.is_parked = parked or positions.get(f"{address} {node.name}"), parked is not None

    def _event(self, home: str, event: str, handler: Any) -> Node:
        is_long = is_long_handler(handler)
        node = Node(event, HANDLER, handler, dict(handler) if is_long else {DO: handler}, home, path=(home, event))
        return self._entry(node, (*node.path, DO) if is_long else node.path)

    def _entry(self, node: Node, path: Path) -> Node:
        self.hang(node, DO, self._chain(node.fields[DO], path))
        return node

    def _chain(self, actions: Any, path: Path) -> list[Node]:
        is_list = isinstance(actions, list)
        nodes = [
            self.action(item, (*path, index) if is_list and path else path)
            for index, item in enumerate(as_list(actions))
        ]
        for node, following in pairwise(nodes):
            node.wires[NEXT] = following
        return nodes

    def action(self, value: Any, path: Path = ()) -> Node:
        verb = self.language.verb_of(value)
        fields = {} if not verb else dict(value) if isinstance(value, dict) else {verb: True}
        node = Node(verb, self.records.get(verb), value, fields, path=path)
        for port in node.branches:
            self.hang(node, port, self._chain(fields.get(port), (*path, port) if path else ()))
        return node

    @staticmethod
    def hang(node: Node, port: str, chain: list[Node]) -> None:
        if chain:
            node.wires[port] = chain[0]
        else:
            node.wires.pop(port, None)

    def nodes(self) -> dict[str, Node]:
        """By address, each before those that follow it."""

        def walk(chain: list[Node], prefix: str) -> Iterator[tuple[str, Node]]:
            for index, node in enumerate(chain):
                yield f"{prefix}/{index}", node
                for port in node.branches:
                    yield from walk(node.below(port), f"{prefix}/{index}/{port}")

        found: dict[str, Node] = {}
        for entry in self.entries:
            address = f"{entry.home} {entry.name}" if entry.is_event else entry.home
            found |= {address: entry, **dict(walk(entry.below(DO), address))}
        for index, head in enumerate(self.loose):
            found |= dict(walk(head.chain(), f"{LOOSE}{index}"))
        return found

    def node(self, address: str) -> Node:
        node = self.nodes().get(address)
        if node is None:
            raise RefusedError("That node is no longer there.")
        return node

    def to_value(self) -> dict[str, Any]:
        value: dict[str, Any] = {}
        for entry in self.entries:
            actions = self._actions(entry.below(DO), entry.fields[DO])
            if entry.is_event:
                value.setdefault(entry.home, {})[entry.name] = _handler(entry, actions)
            else:
                value[entry.home] = actions
        gone = {key for key in self.value if key not in value and self._held_entries(key)}
        return {key: held for key, held in (self.value | value).items() if key not in gone}

    def _held_entries(self, key: str) -> bool:
        kind, held = self.record.by_name[key].kind if key in self.record.by_name else None, self.value[key]
        is_events = isinstance(kind, kinds.Handlers) and isinstance(held, dict) and bool(held)
        return is_events or (isinstance(kind, SEQUENCES) and held is not None)

    def to_layout(self) -> dict[str, Any]:
        positions = {
            f"{address} {node.name}{_PARKED * node.is_parked}": node.position
            for address, node in self.nodes().items()
            if node.position and (address.startswith(LOOSE) or not node.is_parked)
        }
        return layouts.packed(
            positions, [[self.spell(node) for node in head.chain()] for head in self.loose], self.uncut
        )

    def _actions(self, chain: list[Node], was: Any) -> Any:
        actions = [self.spell(node) for node in chain]
        if isinstance(was, list) or len(actions) > 1:
            return actions
        return actions[0] if actions else None if was is None else []

    def spell(self, node: Node) -> Any:
        """An action as data, with its branches."""
        if node.record is None:
            return node.was
        fields = dict(node.fields)
        for port in node.branches:
            chain = node.below(port)
            if port != DO and not chain and fields.get(port):
                del fields[port]
                fields.setdefault(DO, [])
            elif chain or port in fields:
                fields[port] = self._actions(chain, fields.get(port))
        return node.name if isinstance(node.was, str) and fields == {node.name: True} else fields


def _handler(event: Node, actions: Any) -> Any:
    has_options = len(event.fields) > 1
    if has_options or (is_long_handler(event.was) and len(event.was) == 1):
        return {**event.fields, DO: [] if actions is None and not is_long_handler(event.was) else actions}
    # Alone, `{if, do}` would be read as the long form of a handler.
    return [actions] if is_long_handler(actions) else actions
