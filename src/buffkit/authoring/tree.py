"""Building a document from a parser's events, within the limits on nesting and aliases."""

from __future__ import annotations

from dataclasses import dataclass

from buffkit import limits
from buffkit.content.source import Document, Path, spell_path
from buffkit.errors import Place, Problem, brief

Mark = tuple[int, int]


class Unreadable(Exception):  # noqa: N818 - it never leaves this package
    """A file cannot be read any further."""

    def __init__(self, message: str, mark: Mark = (0, 0)) -> None:
        super().__init__(message)
        self.message = message
        self.mark = mark


@dataclass(slots=True)
class Node:
    """A scalar has a `value` and its `text`; a map or list has `children`, which in a map alternate key and value."""

    mark: Mark
    value: object = None
    text: str = ""
    children: list[Node] | None = None
    is_map: bool = False
    is_plain: bool = False
    size: int = 1


class TreeBuilder:
    def __init__(self) -> None:
        self.roots: list[Node] = []
        self.open: list[Node] = []
        self.aliased = 0

    def add(self, node: Node) -> None:
        if not self.open:
            self.roots.append(node)
            return
        parent = self.open[-1]
        assert parent.children is not None
        parent.children.append(node)
        parent.size += node.size

    def add_again(self, node: Node, mark: Mark) -> None:
        self.aliased += node.size
        if self.aliased > limits.ALIAS_VALUES:
            raise Unreadable(f"aliases expand to more than the limit of {limits.ALIAS_VALUES:,} values", mark)
        self.add(node)

    def begin(self, mark: Mark, is_map: bool) -> Node:
        check_nesting(len(self.open) + 1, mark)
        self.open.append(Node(mark, children=[], is_map=is_map))
        return self.open[-1]

    def finish(self) -> Node:
        node = self.open.pop()
        self.add(node)
        return node


def check_nesting(depth: int, mark: Mark = (0, 0)) -> None:
    if depth > limits.NESTING:
        raise too_deep(mark)


def too_deep(mark: Mark) -> Unreadable:
    return Unreadable(f"maps and lists are nested deeper than the limit of {limits.NESTING}", mark)


def to_document(file: str, root: Node, problems: list[Problem]) -> Document:
    document = Document(file, None, {(): root.mark})

    def convert(node: Node, path: Path) -> object:
        if node.children is None:
            return node.value
        check_nesting(len(path) + 1, node.mark)
        pairs: dict[str, tuple[Node, Node]] | dict[int, tuple[Node, Node]]
        pairs = (
            entries(node, path) if node.is_map else {index: (item, item) for index, item in enumerate(node.children)}
        )
        converted = {}
        for key, (marked, child) in pairs.items():
            document.marks[(*path, key)] = marked.mark
            converted[key] = convert(child, (*path, key))
        return converted if node.is_map else list(converted.values())

    def entries(node: Node, path: Path) -> dict[str, tuple[Node, Node]]:
        assert node.children is not None
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in zip(node.children[::2], node.children[1::2], strict=True):
            if key.children is not None:
                complain(key, path, "a key must be a name or a formula, not a map or a list; put a formula in quotes")
            elif key.text == "<<" and key.is_plain:
                merged = inherited(value, path) | merged
            elif key.text in own:
                line, column = own[key.text][0].mark
                complain(key, (*path, key.text), f"{brief(key.text)} is repeated: here, and at {file}:{line}:{column}")
            else:
                own[key.text] = (key, value)
        return merged | own

    def inherited(value: Node, path: Path) -> dict[str, tuple[Node, Node]]:
        merged: dict[str, tuple[Node, Node]] = {}
        check_nesting(len(path) + 1, value.mark)
        for parent in [value] if value.is_map or value.children is None else value.children:
            if parent.is_map:
                merged = entries(parent, (*path, "<<")) | merged
            else:
                complain(parent, path, "'<<' takes a map, or a list of maps")
        return merged

    def complain(node: Node, path: Path, message: str) -> None:
        problems.append(Problem.at(Place(file, *node.mark, spell_path(path)), message))

    document.data = convert(root, ())
    return document


def whole_characters(text: str) -> str:
    """Join the halves of an escaped surrogate pair, as JSON writes an emoji; a lone half cannot be encoded."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
