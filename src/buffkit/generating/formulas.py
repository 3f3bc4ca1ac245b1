"""A formula's nodes as one Python expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit.actions import calls, fields, names
from buffkit.actions.dice import Throw
from buffkit.actions.math_functions import Chance
from buffkit.actions.world_functions import Has, has
from buffkit.formula import nodes
from buffkit.formula.nodes import Constant, Formula, Node, NumberNode, Scope, TruthNode
from buffkit.formula.values import as_number, defined
from buffkit.generating.source import Source
from buffkit.rules.pools import pool_value
from buffkit.rules.stats import stat_value
from buffkit.state.streams import draw
from buffkit.state.world import UNSET

# Python's parser takes only so many brackets. A node that lies deeper is left to itself.
_DEEPEST = 30
_SUMS = {nodes.Add: "+", nodes.Subtract: "-"}
_PRODUCTS = {nodes.Multiply: "*", nodes.Divide: "/", nodes.FloorDivide: "//"}
_ACTORS = {names.Owner: "owner", names.Caster: "sender.caster"}


class Expression:
    """Each method gives the source of what the node's method of that name would return."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = source.name

    def value(self, node: Node, depth: int) -> str:
        if isinstance(node, NumberNode):
            return self.number(node, depth)
        if isinstance(node, TruthNode):
            return self.truth(node, depth)
        return (self._value(node, depth + 1) if depth < _DEEPEST else "") or f"{self.name(node)}.value(frame)"

    def number(self, node: Node, depth: int) -> str:
        if isinstance(node, Constant) and node.is_number:
            return self.name(node.amount)
        if isinstance(node, (NumberNode, nodes.Choice, names.ByLevel)):
            return (self._number(node, depth + 1) if depth < _DEEPEST else "") or f"{self.name(node)}.number(frame)"
        held = self.source.temporary()
        return f"({held} if type({held} := {self.value(node, depth)}) is float else {self.name(as_number)}({held}))"

    def truth(self, node: Node, depth: int) -> str:
        if isinstance(node, (TruthNode, nodes.Logic)):
            return (self._truth(node, depth + 1) if depth < _DEEPEST else "") or f"{self.name(node)}.truth(frame)"
        return f"bool({self.value(node, depth + 1)})"

    def _value(self, node: Node, depth: int) -> str:
        match node:
            case Constant():
                return self.name(node.held)
            case names.Owner() | names.Caster():
                return _ACTORS[type(node)]
            case names.CastTarget():
                return "sender.target"
            case names.VarRead():
                return f"sender.vars[{node.slot:d}]"
            case names.LocalRead():
                held = self.source.temporary()
                is_set = f"({held} := frame.locals[{node.slot:d}]) is not {self.name(UNSET)}"
                return f"({held} if {is_set} else {self.name(node)}.value(frame))"
            case nodes.Choice():
                then, otherwise = self.value(node.then, depth), self.value(node.otherwise, depth)
                return f"({then} if {self.truth(node.condition, depth)} else {otherwise})"
            case fields.FieldRead():
                return (
                    f"{self.name(fields.read_field)}(state, {self.value(node.subject, depth)}, {self.name(node.name)})"
                )
            case fields.EventRead():
                return f"{self.name(fields.read_event)}(event, {self.name(node.name)})"
            case calls.PureCall() | calls.WorldlyCall():
                arguments = ", ".join(self.value(argument, depth) for argument in node.arguments)
                return f"{self.name(node.run)}({'frame, ' * isinstance(node, calls.WorldlyCall)}[{arguments}])"
        return ""

    def _number(self, node: Node, depth: int) -> str:
        match node:
            case nodes.Arithmetic() if type(node) in _SUMS or type(node) in _PRODUCTS:
                return self._chain(node, depth)
            case Throw():
                is_told = "state.hears_rolls or (event is not None and event.ledger is not None)"
                return f"({self.name(node)}.number(frame) if {is_told} else {self.number(node.inner, depth)})"
            case nodes.Remainder():
                return (
                    f"{self.name(nodes.remainder)}({self.number(node.left, depth)}, {self.number(node.right, depth)})"
                )
            case nodes.Choice():
                then, otherwise = self.number(node.then, depth), self.number(node.otherwise, depth)
                return f"({then} if {self.truth(node.condition, depth)} else {otherwise})"
            case nodes.Extreme():
                numbers = [f"{self.name(defined)}({self.number(each, depth)})" for each in (node.first, *node.others)]
                return f"{self.name(max if node.is_greatest else min)}({', '.join(numbers)})"
            case names.Stacks():
                return "sender.stacks"
            case fields.EventAmount():
                return "event.amount"
            case fields.ActorNumber():
                return self._of_actor(node)
        return ""

    def _chain(self, node: Node, depth: int) -> str:
        """A long sum or product needs no brackets, as Python too works from the left."""
        symbols = _SUMS if type(node) in _SUMS else _PRODUCTS
        terms = []
        while isinstance(node, nodes.Arithmetic) and type(node) in symbols:
            term = self.number(node.right, depth)
            if isinstance(node, (nodes.Divide, nodes.FloorDivide)):
                term = f"({term} or {self.name(nodes.divisor)}(0.0))"
            terms.append(f"{symbols[type(node)]} {term}")
            node = node.left
        return f"({self.number(node, depth)} {' '.join(reversed(terms))})"

    def _of_actor(self, node: fields.ActorNumber) -> str:
        held = self.source.temporary()
        actor = first = _ACTORS.get(type(node.subject), "")
        if not actor:
            actor = self.source.temporary()
            first = f"({actor} := {self.name(node)}.actor(frame))"
        if isinstance(node, fields.StatRead):
            section, afresh = "stats", f"{self.name(stat_value)}(state, {actor}, {node.slot:d})"
        else:
            section, afresh = "pools", f"{self.name(pool_value)}(state, {actor}, {held})"
        return f"({held}.value if ({held} := {first}.{section}[{node.slot:d}]).stamp == {actor}.epoch else {afresh})"

    def _truth(self, node: Node, depth: int) -> str:
        match node:
            case nodes.Not():
                return f"(not {self.truth(node.operand, depth)})"
            case nodes.Logic():
                word = "or" if node.stops_at else "and"
                return f"({self.truth(node.left, depth)} {word} {self.truth(node.right, depth)})"
            case nodes.Order() | nodes.Equality():
                symbol = (
                    nodes.COMPARISONS[node.test] if isinstance(node, nodes.Order) else "==" if node.wanted else "!="
                )
                return f"({self.number(node.left, depth)} {symbol} {self.number(node.right, depth)})"
            case Has() if node.is_of_event:
                return f"({self.name(node.tag)} in event.tags)"
            case Has():
                return f"{self.name(has)}(state, {self.value(node.thing, depth)}, {self.name(node.tag)})"
            case Chance():
                return f"({self.number(node.probability, depth)} > {self.name(draw)}(frame))"
        return ""


def evaluate(source: Source, formula: Formula, method: str) -> str:
    """Add the lines that do what the formula's `number`, `value` or `truth` does, and give the result's name."""
    node = formula.node
    expression: str = getattr(Expression(source), method)(node, 0)
    if isinstance(node, (names.Owner, names.Caster)) and method == "value":
        return expression
    if formula.fixed and method != "truth":
        return expression
    result = source.temporary()
    with source.located(formula.place):
        source.add(f"{result} = {expression}")
        if method != "truth":
            source.add(f"if {result} != {result}: {source.name(defined)}({result})")
    return result


class GeneratedFormula(Formula):
    """The first call of a method puts the generated function in its place, on this one formula."""

    def number(self, scope: Scope) -> float:
        result: float = self._generate("number")(scope)
        return result

    def value(self, scope: Scope) -> object:
        return self._generate("value")(scope)

    def truth(self, scope: Scope) -> bool:
        result: bool = self._generate("truth")(scope)
        return result

    def _generate(self, method: str) -> Callable[[Scope], Any]:
        source = Source()
        source.add(f"return {evaluate(source, self, method)}")
        function = source.function()
        setattr(self, method, function)
        return function
