"""YAML 1.2 to nodes. Only ruamel's parser is used: its loader builds dates, and has no limit on aliases."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from buffkit.authoring.tree import Mark, Node, TreeBuilder, Unreadable, whole_characters
from buffkit.errors import brief
from buffkit.schema.kinds import BROKEN

_CORE_SCHEMA: list[tuple[re.Pattern[str], Callable[[str], object]]] = [
    (re.compile(r"~|null|Null|NULL|"), lambda text: None),
    (re.compile(r"true|True|TRUE|false|False|FALSE"), lambda text: text.lower() == "true"),
    (re.compile(r"[-+]?[0-9]{1,300}"), int),
    (re.compile(r"0x[0-9a-fA-F]{1,200}|0o[0-7]{1,200}"), lambda text: int(text, 0)),
    (re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"), float),
    (re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"), lambda text: float(text.replace(".", ""))),
]
_STANDARD = "tag:yaml.org,2002:"
_TAGS = {None, "!", *(_STANDARD + name for name in ("str", "int", "float", "bool", "null", "map", "seq"))}
_QUOTE_IT = "YAML split this formula at a comma; put it in quotes"

Complain = Callable[[Mark, str], None]


class _Yaml(YAML):
    def official_plug_ins(self) -> list[str]:
        """Looking for them lists a folder, which would be done for each cell of a table."""
        return []


def read_yaml(text: str, complain: Complain) -> list[Node]:
    """One node for each document in the text."""
    reader = _Reader(complain)
    try:
        for event in _Yaml(typ="safe", pure=True).parse(text):
            reader.take(event)
    except MarkedYAMLError as error:
        raise reader.explain(error) from None
    except ReaderError as error:
        before = text[: error.position].split("\n")
        raise Unreadable("not valid YAML: it holds a control character", (len(before), len(before[-1]) + 1)) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        # The parser asserts on a %YAML version that it does not know, and lets a bad \U escape through to chr().
        raise Unreadable(f"not valid YAML: {error}", reader.mark) from None
    return reader.builder.roots


def _mark(mark: Any) -> Mark:
    return mark.line + 1, mark.column + 1


def _open_brackets(node: Node) -> int:
    return node.text.count("(") - node.text.count(")") if node.is_plain else 0


class _Reader:
    def __init__(self, complain: Complain) -> None:
        self.complain = complain
        self.builder = TreeBuilder()
        self.anchors: dict[str, Node] = {}
        self.mark = (1, 1)
        self.unclosed: Node | None = None
        self.flow: list[bool] = []

    def take(self, event: Any) -> None:
        self.mark = _mark(event.start_mark)
        if isinstance(event, events.AliasEvent):
            self.alias(event.anchor)
        elif isinstance(event, events.CollectionEndEvent):
            node = self.builder.finish()
            if self.flow.pop() and not self.is_in_meta():
                self.mend_split_formulas(node)
        elif isinstance(event, (events.ScalarEvent, events.CollectionStartEvent)):
            if event.tag not in _TAGS:
                raise Unreadable(f"the YAML tag {brief(event.tag)} is not supported; put text in quotes", self.mark)
            node = self.scalar(event) if isinstance(event, events.ScalarEvent) else self.collection(event)
            if event.anchor is not None:
                self.anchors[event.anchor] = node

    def alias(self, anchor: str) -> None:
        node = self.anchors.get(anchor)
        if node is None:
            raise Unreadable(f"not valid YAML: the alias *{anchor} has no anchor before it", self.mark)
        if any(node is parent for parent in self.builder.open):
            raise Unreadable(f"the YAML alias *{anchor} is inside its own anchor, so it would never end", self.mark)
        self.builder.add_again(node, self.mark)

    def collection(self, event: Any) -> Node:
        self.flow.append(bool(event.flow_style))
        return self.builder.begin(self.mark, isinstance(event, events.MappingStartEvent))

    def scalar(self, event: Any) -> Node:
        text = whole_characters(event.value)
        node = Node(self.mark, text, text, is_plain=not event.style)
        if event.tag not in ("!", _STANDARD + "str") and (node.is_plain or event.tag):
            node.value = next((read(text) for pattern, read in _CORE_SCHEMA if pattern.fullmatch(text)), text)
        if self.flow and self.flow[-1] and _open_brackets(node) > 0:
            self.unclosed = node
        self.builder.add(node)
        return node

    def is_in_meta(self) -> bool:
        return any(
            parent.is_map and parent.children and len(parent.children) % 2 and parent.children[-1].text == "meta"
            for parent in self.builder.open
        )

    def mend_split_formulas(self, node: Node) -> None:
        """In `{damage: max(1, x)}` YAML sees two keys. Report that, and drop the pieces, which would only mislead."""
        children = node.children or []
        start = 0
        while start < len(children):
            depth = _open_brackets(children[start])
            end = start + 1
            while depth > 0 and end < len(children):
                depth += _open_brackets(children[end])
                end += 1
            if depth <= 0 and end > start + 1:
                pieces = ", ".join(child.text for child in children[start:end] if child.text)
                self.complain(children[start].mark, f'{_QUOTE_IT}: "{pieces}"')
                is_key = node.is_map and start % 2 == 0
                if node.is_map:
                    end += end % 2
                children[start:end] = [] if is_key else [Node(children[start].mark, BROKEN)]
                start -= is_key
            start += 1

    def explain(self, error: MarkedYAMLError) -> Unreadable:
        mark = self.mark if error.problem_mark is None else _mark(error.problem_mark)
        if self.unclosed is not None and self.unclosed.mark[0] == mark[0]:
            return Unreadable(f"{_QUOTE_IT} (it starts with {brief(self.unclosed.text)})", self.unclosed.mark)
        problem = str(error.problem)
        if "'\\t'" in problem:
            problem = "a tab is used where YAML needs spaces"
        elif "mapping values are not allowed" in problem:
            problem += "; check the indentation, or put text that holds ': ' in quotes"
        elif "expected ',' or" in problem:
            problem += "; close the bracket, or put a formula that holds commas, brackets or quotes in quotes"
        if error.context and error.context_mark is not None and _mark(error.context_mark)[0] != mark[0]:
            problem += f" ({error.context} that starts on line {_mark(error.context_mark)[0]})"
        return Unreadable(f"not valid YAML: {problem}", mark)
