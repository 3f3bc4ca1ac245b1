"""Compiled formulas. A node is stateless, and can answer as a value, a number or a truth without boxing."""

from __future__ import annotations

import math
from typing import Any, Final

from buffkit.clock import to_units
from buffkit.errors import HandlerError, Place
from buffkit.formula.values import as_number, bounded, defined, finite, mismatch, plus, power

# What a formula is evaluated in. The layers above give it a type; this one only passes it on.
Scope = Any

INF: Final = math.inf

# What is known at load of a node's result. The layers above add their own.
ANY: Final = "anything"
NUMBER: Final = "a number"
TRUTH: Final = "true or false"
TEXT: Final = "text"
LIST: Final = "a list"


class Node:
    def __init__(self, result: str, item: str = ANY) -> None:
        self.result = result
        self.item = item

    def value(self, scope: Scope) -> object:
        raise NotImplementedError

    def number(self, scope: Scope) -> float:
        return as_number(self.value(scope))

    def truth(self, scope: Scope) -> bool:
        return bool(self.value(scope))


class NumberNode(Node):
    def __init__(self) -> None:
        super().__init__(NUMBER)

    def value(self, scope: Scope) -> object:
        return self.number(scope)

    def truth(self, scope: Scope) -> bool:
        return self.number(scope) != 0.0


class TruthNode(Node):
    def __init__(self) -> None:
        super().__init__(TRUTH)

    def value(self, scope: Scope) -> object:
        return self.truth(scope)


def result_of(value: object) -> str:
    if isinstance(value, bool):
        return TRUTH
    if isinstance(value, float):
        return NUMBER
    if isinstance(value, str):
        return TEXT
    return LIST if isinstance(value, list) else ANY


class Constant(Node):
    def __init__(self, held: object) -> None:
        super().__init__(result_of(held))
        self.held = held
        self.is_number = isinstance(held, float)
        self.amount = held if isinstance(held, float) else 0.0

    def value(self, scope: Scope) -> object:
        return self.held

    def number(self, scope: Scope) -> float:
        return self.amount if self.is_number else as_number(self.held)


class Arithmetic(NumberNode):
    def __init__(self, left: Node, right: Node) -> None:
        super().__init__()
        self.left = left
        self.right = right


class Add(Arithmetic):
    def number(self, scope: Scope) -> float:
        return self.left.number(scope) + self.right.number(scope)


class Subtract(Arithmetic):
    def number(self, scope: Scope) -> float:
        return self.left.number(scope) - self.right.number(scope)


class Multiply(Arithmetic):
    def number(self, scope: Scope) -> float:
        return self.left.number(scope) * self.right.number(scope)


class Divide(Arithmetic):
    def number(self, scope: Scope) -> float:
        return self.left.number(scope) / divisor(self.right.number(scope))


class FloorDivide(Arithmetic):
    def number(self, scope: Scope) -> float:
        return self.left.number(scope) // divisor(self.right.number(scope))


class Power(Arithmetic):
    def number(self, scope: Scope) -> float:
        return power(self.left.number(scope), self.right.number(scope))


class Remainder(Arithmetic):
    def number(self, scope: Scope) -> float:
        return remainder(self.left.number(scope), self.right.number(scope))


def remainder(dividend: float, by: float) -> float:
    return dividend % by if by and -INF < dividend < INF else finite(dividend, "a dividend") % divisor(by)


class Extreme(NumberNode):
    """`min` or `max` of several numbers."""

    def __init__(self, is_greatest: bool, operands: list[Node]) -> None:
        super().__init__()
        self.is_greatest = is_greatest
        self.first = operands[0]
        self.others = operands[1:]

    def number(self, scope: Scope) -> float:
        best = defined(self.first.number(scope))
        for operand in self.others:
            number = defined(operand.number(scope))
            if number > best if self.is_greatest else number < best:
                best = number
        return best


def divisor(number: float) -> float:
    if number == 0.0:
        raise HandlerError("division by zero")
    return number


class Join(Node):
    """`+` where neither side is known to be a number."""

    def __init__(self, left: Node, right: Node) -> None:
        super().__init__(left.result if left.result == right.result else ANY, _common(left.item, right.item))
        self.left = left
        self.right = right

    def value(self, scope: Scope) -> object:
        return plus(self.left.value(scope), self.right.value(scope))


class Not(TruthNode):
    def __init__(self, operand: Node) -> None:
        super().__init__()
        self.operand = operand

    def truth(self, scope: Scope) -> bool:
        return not self.operand.truth(scope)


class Logic(Node):
    """`and` or `or`, which give one of their operands, as in Python."""

    def __init__(self, left: Node, right: Node, stops_at: bool) -> None:
        super().__init__(_common(left.result, right.result), _common(left.item, right.item))
        self.left = left
        self.right = right
        self.stops_at = stops_at

    def value(self, scope: Scope) -> object:
        first = self.left.value(scope)
        return first if bool(first) == self.stops_at else self.right.value(scope)

    def truth(self, scope: Scope) -> bool:
        return self.stops_at if self.left.truth(scope) == self.stops_at else self.right.truth(scope)


class Choice(Node):
    def __init__(self, condition: Node, then: Node, otherwise: Node) -> None:
        super().__init__(_common(then.result, otherwise.result), _common(then.item, otherwise.item))
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def value(self, scope: Scope) -> object:
        return (self.then if self.condition.truth(scope) else self.otherwise).value(scope)

    def number(self, scope: Scope) -> float:
        return (self.then if self.condition.truth(scope) else self.otherwise).number(scope)


_LESS: Final = 0
_AT_MOST: Final = 1
_MORE: Final = 2
_AT_LEAST: Final = 3
_EQUAL: Final = 4
_UNEQUAL: Final = 5
_IN: Final = 6
COMPARISONS: Final = ("<", "<=", ">", ">=", "==", "!=", "in", "not")


def _compare_numbers(test: int, left: float, right: float) -> bool:
    if test == _LESS:
        return left < right
    if test == _AT_MOST:
        return left <= right
    if test == _MORE:
        return left > right
    return left >= right


def _compare(test: int, left: object, right: object) -> bool:
    if test == _EQUAL:
        return left == right
    if test == _UNEQUAL:
        return left != right
    if test >= _IN:
        if isinstance(right, list):
            return (left in right) == (test == _IN)
        if isinstance(left, str) and isinstance(right, str):
            return (left in right) == (test == _IN)
        raise mismatch("a list after 'in'", right)
    if isinstance(left, str) and isinstance(right, str):
        return _compare_numbers(test, float(left > right), float(left < right))
    return _compare_numbers(test, as_number(left), as_number(right))


class Order(TruthNode):
    """One `<`, `<=`, `>` or `>=` between numbers."""

    def __init__(self, test: int, left: Node, right: Node) -> None:
        super().__init__()
        self.test = test
        self.left = left
        self.right = right

    def truth(self, scope: Scope) -> bool:
        return _compare_numbers(self.test, self.left.number(scope), self.right.number(scope))


class Equality(TruthNode):
    """One `==` or `!=` between numbers."""

    def __init__(self, wanted: bool, left: Node, right: Node) -> None:
        super().__init__()
        self.wanted = wanted
        self.left = left
        self.right = right

    def truth(self, scope: Scope) -> bool:
        return (self.left.number(scope) == self.right.number(scope)) == self.wanted


class Compare(TruthNode):
    """Any comparison, or a chain of them, in which each operand is evaluated at most once."""

    def __init__(self, tests: list[int], operands: list[Node]) -> None:
        super().__init__()
        self.tests = tests
        self.operands = operands

    def truth(self, scope: Scope) -> bool:
        left = self.operands[0].value(scope)
        for index, test in enumerate(self.tests):
            right = self.operands[index + 1].value(scope)
            if not _compare(test, left, right):
                return False
            left = right
        return True


def comparison(symbols: list[str], operands: list[Node]) -> Node:
    tests = [COMPARISONS.index(symbol) for symbol in symbols]
    if len(tests) == 1 and tests[0] < _EQUAL and NUMBER in (operands[0].result, operands[1].result):
        return Order(tests[0], operands[0], operands[1])
    if tests in ([_EQUAL], [_UNEQUAL]) and all(is_always_a_number(operand) for operand in operands):
        return Equality(tests[0] == _EQUAL, operands[0], operands[1])
    return Compare(tests, operands)


def is_always_a_number(node: Node) -> bool:
    return isinstance(node, NumberNode) or (isinstance(node, Constant) and node.is_number)


class ListOf(Node):
    def __init__(self, items: list[Node]) -> None:
        results = {item.result for item in items}
        super().__init__(LIST, results.pop() if len(results) == 1 else ANY)
        self.items = items

    def value(self, scope: Scope) -> object:
        return bounded([item.value(scope) for item in self.items])


def _common(first: str, second: str) -> str:
    return first if first == second else ANY


class Formula:
    """A whole formula, which knows how and where it is written, and what live values it reads."""

    def __init__(self, node: Node, place: Place, reads: frozenset[str] = frozenset(), written: object = None) -> None:
        self.node = node
        # Its text, or its list of values by level, for explanations. A plain number has none.
        self.written = written
        self.place = place
        self.reads = reads
        # Each number that it reads of an actor: the node that says whose, and its kind and name.
        self.numbers_read: list[tuple[Node, str, str]] = []
        self.fixed = isinstance(node, Constant) and node.is_number
        self.amount = node.amount if isinstance(node, Constant) else 0.0
        # As a length of time, if it is a constant that can be one; otherwise -1.
        self.units = to_units(self.amount) if self.fixed and self.amount >= 0.0 else -1.0

    def number(self, scope: Scope) -> float:
        if self.fixed:
            return self.amount
        try:
            return defined(self.node.number(scope))
        except HandlerError as error:
            error.locate(self.place)
            raise

    def value(self, scope: Scope) -> object:
        try:
            value = self.node.value(scope)
            if isinstance(value, float):
                defined(value)
        except HandlerError as error:
            error.locate(self.place)
            raise
        return value

    def truth(self, scope: Scope) -> bool:
        try:
            return self.node.truth(scope)
        except HandlerError as error:
            error.locate(self.place)
            raise
