"""How a formula function is declared and called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.formula.nodes import ANY, Node
from buffkit.state.world import Frame

Pure = Callable[[list[object]], object]
Worldly = Callable[[Frame, list[object]], object]
Build = Callable[[list[Node]], Node]

# As a function's result: an item of the list that is its first argument.
ITEM: Final = "an item"
MANY: Final = 1_000_000


class Function:
    """A function, declared by its usage, such as `buffs(actor, 'tag'?)`.

    A quoted parameter is a literal that is resolved at load, `?` marks one as optional, and `...` takes any number.
    `unstable` says why a live formula may not call it. `reads` is the kind of live value that its literal names,
    or else one of the words of `Resolver.reads`, such as "buffs".
    """

    def __init__(self, usage: str, result: str, description: str, item: str, unstable: str, reads: str) -> None:
        self.usage = usage
        self.name, _, inner = usage.rstrip(")").partition("(")
        parameters = [part.strip() for part in inner.split(",") if part.strip()]
        self.least = len([part for part in parameters if not part.endswith("?") and part != "..."])
        self.most = MANY if "..." in parameters else len(parameters)
        self.literals = {index: part.strip("'?") for index, part in enumerate(parameters) if part.startswith("'")}
        self.result = result
        self.description = description
        self.item = item
        self.unstable = unstable
        self.reads = reads
        self.pure: Pure | None = None
        self.worldly: Worldly | None = None
        self.hosted: Callable[..., object] | None = None
        # For a function that is called often: a node of its own, which boxes no numbers.
        self.build: Build | None = None
        self.is_pure = False


class Functions:
    """The functions of one module. Its methods are the decorators that declare them."""

    def __init__(self) -> None:
        self.declared: dict[str, Function] = {}

    def pure(self, usage: str, result: str, description: str, item: str = ANY) -> Callable[[Pure], Pure]:
        """For a function of its arguments alone, which is evaluated at load if they are constant."""
        function = Function(usage, result, description, item, "", "")
        self.declared[function.name] = function

        def declare(run: Pure) -> Pure:
            function.pure = run
            function.is_pure = True
            return run

        return declare

    def node(
        self, usage: str, result: str, description: str, is_pure: bool = False, unstable: str = "", reads: str = ""
    ) -> Callable[[Build], Build]:
        """For a function that makes a node of its own from those of its arguments."""
        function = Function(usage, result, description, ANY, unstable, reads)
        self.declared[function.name] = function

        def declare(build: Build) -> Build:
            function.build = build
            function.is_pure = is_pure
            return build

        return declare

    def worldly(
        self, usage: str, result: str, description: str, item: str = ANY, unstable: str = "", reads: str = ""
    ) -> Callable[[Worldly], Worldly]:
        function = Function(usage, result, description, item, unstable, reads)
        self.declared[function.name] = function

        def declare(run: Worldly) -> Worldly:
            function.worldly = run
            return run

        return declare


class PureCall(Node):
    def __init__(self, run: Pure, arguments: list[Node], result: str, item: str) -> None:
        super().__init__(result, item)
        self.run = run
        self.arguments = arguments

    def value(self, scope: object) -> object:
        return self.run([argument.value(scope) for argument in self.arguments])


class WorldlyCall(Node):
    def __init__(self, run: Worldly, arguments: list[Node], result: str, item: str) -> None:
        super().__init__(result, item)
        self.run = run
        self.arguments = arguments

    def value(self, frame: Frame) -> object:
        return self.run(frame, [argument.value(frame) for argument in self.arguments])


class HostCall(Node):
    def __init__(self, run: Callable[..., object], arguments: list[Node]) -> None:
        super().__init__(ANY)
        self.run = run
        self.arguments = arguments

    def value(self, frame: Frame) -> object:
        return frame.state.host.evaluate(self.run, [argument.value(frame) for argument in self.arguments])


def call_node(function: Function, arguments: list[Node]) -> Node:
    if function.build is not None:
        return function.build(arguments)
    result = arguments[0].item if function.result == ITEM else function.result
    if function.pure is not None:
        return PureCall(function.pure, arguments, result, function.item)
    if function.worldly is not None:
        return WorldlyCall(function.worldly, arguments, result, function.item)
    assert function.hosted is not None
    return HostCall(function.hosted, arguments)
