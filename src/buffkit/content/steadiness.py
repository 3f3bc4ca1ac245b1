"""Whether formulas can tell that some numbers are moving at a steady pace, and if so, by which comparisons.

A sum of such numbers moves steadily too. So if a comparison of two sums comes out the same at two moments, it did so
at every moment between them. Any other use of a moving number is taken to be unforeseeable, except in
the modifier of a stat that nothing reads.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from buffkit.actions.fields import TIMERS
from buffkit.actions.names import NAMES
from buffkit.content.extensions import Extensions
from buffkit.content.linking import Linking, Scope
from buffkit.content.resolving import Resolver
from buffkit.definitions.base import Reading
from buffkit.definitions.library import Library
from buffkit.definitions.senders import SenderDef
from buffkit.errors import HandlerError, Place
from buffkit.events import EventType
from buffkit.formula.nodes import Node
from buffkit.formula.syntax import FormulaError, Syntax
from buffkit.schema.common import VALUE
from buffkit.state.world import Frame

_CLOCKS = ("time", TIMERS)
# These give more for a higher roll.
_DICE = ("roll", "random")
_OF_A_HIT = ("amount", "raw", "excess", "absorbed")
_MODIFIER = re.compile(r"effects\.[^.]+\.modify\.([^.]+)\.\w+")


class UnsteadyError(Exception):
    """A formula depends on a moving number, or on chance, in a way that cannot be foreseen."""


@dataclass(frozen=True)
class Gauge:
    """The two sides of a comparison in a formula of `definition`, or, with `None`, in that of a stat or pool."""

    definition: SenderDef | None
    left: Node
    right: Node

    def read(self, frame: Frame) -> int | None:
        """Which side is greater. `None` if it fails, as it may where another condition guards it."""
        try:
            left, right = self.left.number(frame), self.right.number(frame)
        except HandlerError:
            return None
        return (left > right) - (left < right)


class Steadiness:
    """`moving` names the stats, pools and vars that move. With `is_random`, rolls are being drawn."""

    def __init__(self, library: Library, extensions: Extensions, moving: set[str], is_random: bool) -> None:
        self.linking = Linking(extensions)
        self.linking.library = library
        self.linking.var_names = {name for sender in library.senders() for name in sender.var_names}
        self.functions = extensions.functions
        self.is_random = is_random
        self.moving = moving | {"progress"} | {name for name, built_in in NAMES.items() if built_in.unstable in _CLOCKS}
        self.moving |= {name for name, function in self.functions.items() if function.unstable in _CLOCKS}
        # A live formula may read it, so it is not marked as those are.
        self.moving.add("progress")
        # Stats whose modifiers read a moving number. They may move in any way, so no formula may read them.
        self.unforeseen: set[str] = set()
        if "stacks" in moving:
            self.moving.add("stacks_of")

    def gauges(
        self, present: Collection[SenderDef], made: Collection[SenderDef], raised: set[EventType]
    ) -> list[Gauge]:
        """For a stretch in which senders of these definitions are present or made, and these events are raised."""
        readings: list[tuple[SenderDef | None, Reading]] = [(None, each) for each in self.linking.library.readings]
        for definition in {*present, *made}:
            for reading in definition.readings:
                is_kept_up = reading.is_live or reading.formula.place.path.endswith(".period")
                if raised.intersection(reading.events) if reading.events else is_kept_up or definition in made:
                    readings.append((definition, reading))
        found = [gauge for definition, reading in readings for gauge in self._judge(definition, reading)]
        trees = [self.linking.parse(text) for _, reading in readings for text in _texts(reading.formula.written)]
        if any(part.text in self.unforeseen for tree in trees for part in _walk(tree)):
            raise UnsteadyError
        if any(gauge.definition is not None and gauge.definition not in present for gauge in found):
            raise UnsteadyError
        return found

    def _judge(self, definition: SenderDef | None, reading: Reading) -> Iterator[Gauge]:
        path = reading.formula.place.path
        for text in _texts(reading.formula.written):
            tree = self.linking.parse(text)
            self._check_calls(tree, path)
            # A counter, as in `set: {n: n + 1}`.
            written = path.rpartition(".")[2] if ".set." in path else ""
            if written in self.moving and self._is_sum(tree):
                continue
            try:
                for left, right in self._comparisons(tree):
                    yield Gauge(definition, self._compiled(definition, left), self._compiled(definition, right))
            except UnsteadyError:
                modifier = _MODIFIER.fullmatch(path)
                if modifier is None:
                    raise
                self.unforeseen.add(modifier[1])

    def _check_calls(self, tree: Syntax, path: str) -> None:
        is_amount = path.endswith((".heal", ".damage")) or ".add." in path
        for part in _walk(tree):
            function = self.functions.get(part.text) if part.form == "call" else None
            if function is not None and function.hosted is not None:
                raise UnsteadyError
            is_roll = function is not None and function.unstable == "randomness"
            if self.is_random and is_roll and not (is_amount and self._rises_with_rolls(tree)):
                raise UnsteadyError
            if self.is_random and part.form == "attribute" and part.text in _OF_A_HIT:
                raise UnsteadyError

    def _rises_with_rolls(self, tree: Syntax) -> bool:
        if tree.form == "binary" and tree.text in ("+", "*"):
            return all(map(self._rises_with_rolls, tree.parts))
        inner = tree.parts if tree.form == "call" and tree.text in _DICE else [tree]
        calls = [part.text for each in inner for part in _walk(each) if part.form == "call"]
        return not any(self.functions[name].unstable == "randomness" for name in calls)

    def _is_moving(self, tree: Syntax) -> bool:
        if tree.form == "call" and tree.text == "base":
            return tree.parts[1].text in self.moving
        return tree.form in ("name", "attribute", "call") and tree.text in self.moving

    def _moves(self, tree: Syntax) -> bool:
        return any(map(self._is_moving, _walk(tree)))

    def _is_sum(self, tree: Syntax) -> bool:
        moving = [part for part in tree.parts if self._moves(part)]
        if not moving:
            return True
        if tree.form not in ("binary", "unary") or not all(map(self._is_sum, moving)):
            return False
        is_scaled = len(moving) == 1 and (tree.text == "*" or (tree.text == "/" and moving[0] is tree.parts[0]))
        return tree.text in ("+", "-") or is_scaled

    def _comparisons(self, tree: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
        if self._is_moving(tree):
            raise UnsteadyError
        if tree.form == "compare" and self._moves(tree):
            if {"in", "not"} & set(tree.text.split()) or not all(map(self._is_sum, tree.parts)):
                raise UnsteadyError
            yield from pairwise(tree.parts)
        else:
            for part in tree.parts:
                yield from self._comparisons(part)

    def _compiled(self, definition: SenderDef | None, tree: Syntax) -> Node:
        """Outside any handler, so one that reads an event or a local cannot be."""
        scope = Scope("actor") if definition is None else Scope(definition.kind, definition)
        if scope.inside not in ("actor", "effect"):
            raise UnsteadyError
        try:
            return Resolver(self.linking, scope, VALUE, Place()).compile(tree)
        except FormulaError:
            raise UnsteadyError from None


def _texts(written: object) -> Iterator[str]:
    if isinstance(written, str):
        yield written
    elif isinstance(written, list):
        for item in written:
            yield from _texts(item)


def _walk(tree: Syntax) -> Iterator[Syntax]:
    yield tree
    for part in tree.parts:
        yield from _walk(part)
