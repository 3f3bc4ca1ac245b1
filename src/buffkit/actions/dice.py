"""`roll`, and telling of a roll together with the sum that it is part of, as in `d20 (14) + 5`."""

from __future__ import annotations

from typing import Final

from buffkit import interrupts
from buffkit.dispatch import tracing
from buffkit.formula import nodes
from buffkit.formula.nodes import Arithmetic, Constant, Node, NumberNode
from buffkit.formula.values import check_count, defined, finite, round_down, round_up, show
from buffkit.state.records import BuffState
from buffkit.state.sender_kinds import KINDS
from buffkit.state.streams import draw
from buffkit.state.trace import Change
from buffkit.state.work import Roll
from buffkit.state.world import Frame

_DICE_BETWEEN_POLLS: Final = 1000.0
_FACES_SHOWN: Final = 20
_SYMBOLS: Final[dict[type, str]] = {
    nodes.Add: "+",
    nodes.Subtract: "-",
    nodes.Multiply: "*",
    nodes.Divide: "/",
    nodes.FloorDivide: "//",
}


def share(roll: float, count: float) -> float:
    # Forgiving as `floor` is, so that a roll of 0.29 on 100 sides is the 30th, but never past the last.
    return min(round_down(roll * count), max(0.0, round_up(count) - 1.0))


class Dice(NumberNode):
    def __init__(self, arguments: list[Node]) -> None:
        super().__init__()
        self.count = arguments[0] if len(arguments) == 2 else None
        self.sides = arguments[-1]

    def number(self, frame: Frame) -> float:
        return self.throw(frame, None)

    def throw(self, frame: Frame, thrown: list[tuple[float, float]] | None) -> float:
        count = 1.0 if self.count is None else round_down(defined(self.count.number(frame)))
        sides = finite(self.sides.number(frame), "the number of sides")
        if count != 1.0:
            check_count(count, "a roll")
            if count > _DICE_BETWEEN_POLLS:
                interrupts.poll()
        total = 0.0
        for _ in range(int(max(0.0, count))):
            face = share(draw(frame), sides) + 1.0
            total += face
            if thrown is not None:
                thrown.append((sides, face))
        return total


class Throw(NumberNode):
    """The largest sum or product around some dice. It has the value of its `inner` node."""

    def __init__(self, inner: Node) -> None:
        super().__init__()
        self.inner = inner

    def number(self, frame: Frame) -> float:
        state = frame.state
        event = frame.event
        ledger = (
            None if event is None or event.ledger is None or event.ledger.stage != event.type.name else event.ledger
        )
        if (ledger is None and not state.hears_rolls) or state.bookmarks or state.set_rolls is not None:
            return self.inner.number(frame)
        sender = frame.sender
        is_nobodys = sender is state.nobody
        roll = Roll(frame.actor if is_nobodys else sender.caster, sender if sender.definition.kind in KINDS else None)
        roll.total, roll.text = _work_out(self.inner, frame, roll)
        if roll.dice:
            if ledger is not None and event is not None and event.type.carries_amount:
                change = Change(
                    "roll",
                    ledger.stage,
                    sender if isinstance(sender, BuffState) else None,
                    sender.definition.place,
                    ledger.amount,
                    ledger.amount,
                )
                change.tag = in_words(roll)
                ledger.changes.append(change)
            tracing.note(state, "roll", roll)
            if state.hears_rolls and state.depth:
                # In the middle of a formula the world is not fit to be changed.
                roll.cause, roll.why = state.cause, state.why
                state.queue.append(roll)
        return roll.total


def in_words(roll: Roll) -> str:
    """With its total, unless it is one bare die."""
    is_bare = len(roll.dice) == 1 and roll.text.startswith("d") and " " not in roll.text.partition(" (")[2]
    return roll.text if is_bare else f"{roll.text} = {show(roll.total)}"


def widen(node: Node) -> Node:
    """Make a sum or product that has a throw in it a throw itself."""
    if not (isinstance(node, Arithmetic) and type(node) in _SYMBOLS):
        return node
    left, right = node.left, node.right
    if not isinstance(left, Throw) and not isinstance(right, Throw):
        return node
    node.left = left.inner if isinstance(left, Throw) else left
    node.right = right.inner if isinstance(right, Throw) else right
    return Throw(node)


def _has_dice(node: Node) -> bool:
    if isinstance(node, Arithmetic) and type(node) in _SYMBOLS:
        return _has_dice(node.left) or _has_dice(node.right)
    return isinstance(node, Dice)


def _work_out(node: Node, frame: Frame, roll: Roll) -> tuple[float, str]:
    if isinstance(node, Dice):
        first = len(roll.dice)
        total = node.throw(frame, roll.dice)
        dice = roll.dice[first:]
        if not dice:
            return total, "0"
        faces = [show(face) for _, face in dice[:_FACES_SHOWN]] + ["..."] * (len(dice) > _FACES_SHOWN)
        return total, f"{len(dice) if len(dice) > 1 else ''}d{show(dice[0][0])} ({', '.join(faces)})"
    if not isinstance(node, Arithmetic) or not _has_dice(node):
        value = node.number(frame)
        return value, show(value)
    symbol = _SYMBOLS[type(node)]
    left, left_text = _work_out(node.left, frame, roll)
    right, right_text = _work_out(node.right, frame, roll)
    value = type(node)(Constant(left), Constant(right)).number(frame)
    if symbol == "+" and right < 0.0 and not _has_dice(node.right):
        symbol, right_text = "-", show(-right)
    if _is_sum(node.left) and not _is_sum(node):
        left_text = f"({left_text})"
    if (
        isinstance(node.right, Arithmetic)
        and _has_dice(node.right)
        and symbol != "+"
        and (_is_sum(node.right) or not _is_sum(node))
    ):
        right_text = f"({right_text})"
    return value, f"{left_text} {symbol} {right_text}"


def _is_sum(node: Node) -> bool:
    return isinstance(node, (nodes.Add, nodes.Subtract)) and _has_dice(node)
