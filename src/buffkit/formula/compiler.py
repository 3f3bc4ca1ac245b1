"""A syntax tree to nodes, with constants folded. A subclass says what names, attributes and calls mean."""

from __future__ import annotations

import math
from typing import Final

from buffkit.errors import HandlerError, LimitError
from buffkit.formula import nodes
from buffkit.formula.nodes import NUMBER, Constant, Node
from buffkit.formula.syntax import FormulaError, Syntax, read_number
from buffkit.formula.values import defined

LITERALS: Final[dict[str, object]] = {"true": True, "false": False, "none": None, "inf": math.inf}


class Compiler:
    def name(self, name: str) -> Node:
        raise NotImplementedError

    def attribute(self, subject: Syntax, name: str) -> Node:
        raise NotImplementedError

    def call(self, name: str, arguments: list[Syntax]) -> Node:
        raise NotImplementedError

    def warn(self, message: str) -> None:
        raise NotImplementedError

    def compile(self, tree: Syntax) -> Node:
        form = tree.form
        if form == "number":
            return Constant(read_number(tree.text))
        if form == "text":
            return Constant(tree.text)
        if form == "name":
            return Constant(LITERALS[tree.text]) if tree.text in LITERALS else self.name(tree.text)
        if form == "attribute":
            return self.attribute(tree.parts[0], tree.text)
        if form == "call":
            return self.call(tree.text, tree.parts)
        parts = [self.compile(part) for part in tree.parts]
        return self.fold(_operation(form, tree.text, parts), parts)

    def fold(self, node: Node, inputs: list[Node]) -> Node:
        """Evaluate a node now if all of its inputs are constant."""
        if not all(isinstance(part, Constant) for part in inputs):
            return node
        try:
            value = node.value(None)
            if isinstance(value, float):
                defined(value)
        except LimitError as error:
            raise FormulaError(error.message) from None
        except HandlerError as error:
            # Only a warning: the branch that holds it may never be taken.
            self.warn(f"this fails whenever it is evaluated: {error.message}")
            return node
        return Constant(value)


def _operation(form: str, symbol: str, parts: list[Node]) -> Node:
    if form == "list":
        return nodes.ListOf(parts)
    if form == "choice":
        return nodes.Choice(parts[0], parts[1], parts[2])
    if form == "compare":
        return nodes.comparison(symbol.split(), parts)
    if form == "binary":
        return _binary(symbol, parts[0], parts[1])
    if symbol == "not":
        return nodes.Not(parts[0])
    return _binary(symbol, Constant(0.0), parts[0])


def _binary(symbol: str, left: Node, right: Node) -> Node:
    if symbol == "+":
        return nodes.Add(left, right) if NUMBER in (left.result, right.result) else nodes.Join(left, right)
    if symbol == "-":
        return nodes.Subtract(left, right)
    if symbol == "*":
        return nodes.Multiply(left, right)
    if symbol == "/":
        return nodes.Divide(left, right)
    if symbol == "//":
        return nodes.FloorDivide(left, right)
    if symbol == "**":
        return nodes.Power(left, right)
    return nodes.Logic(left, right, symbol == "or")
