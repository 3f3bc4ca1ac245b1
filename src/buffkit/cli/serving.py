"""`serve`: playing a scenario in real time for clients on WebSockets."""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

import typer

from buffkit import Content, HandlerError
from buffkit.cli.console import say, say_problems
from buffkit.cli.host import wrong_call
from buffkit.clock import SECOND, UNITS_PER_SECOND
from buffkit.definitions.library import Step
from buffkit.errors import Problem, printable, unknown
from buffkit.net import Link, Server
from buffkit.scenario.runner import ScenarioRun

_FRAME = UNITS_PER_SECOND // 20


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != "websockets":
            raise
        wrong_call(str(error))


class _LiveRun(ScenarioRun):
    """Its steps wait for the first client, and the sockets are served while its time passes."""

    def __init__(self, content: Content, name: str, seed: int | None, speed: float, loop: asyncio.Runner) -> None:
        super().__init__(content, name, lambda entry: None, seed)
        self.server = Server(self.world)
        self.server.speed = self.speed = speed
        self.outcome = ""
        self.loop = loop
        self.due: float | None = None
        self.is_over = False

    def sleep(self, seconds: float) -> None:
        self.loop.run(asyncio.sleep(seconds))

    def take_step(self, step: Step) -> None:
        while self.due is None and not self.server.links:
            self.sleep(0.05)
        self.due = self.due or time.monotonic()
        super().take_step(step)

    def pass_time(self, units: int) -> None:
        while True:
            frame = min(units, _FRAME)
            self.due = (self.due or time.monotonic()) + frame / SECOND / self.speed
            self.sleep(max(0.0, self.due - time.monotonic()))
            super().pass_time(frame)
            units -= frame
            if units <= 0:
                return

    def tell(self, event: str, text: str, fields: dict[str, object]) -> None:
        super().tell(event, text, fields)
        if event == "fight.end":
            self.outcome = text
            for link in self.server.links:
                link.send({"outcome": text})

    def join(self, controls: list[str]) -> Link:
        link = self.server.join(actor for actor in self.world.actors if actor.name in controls)
        if self.outcome:
            link.send({"outcome": self.outcome})
        return link

    def take_error(self, error: HandlerError) -> None:
        if self.is_over:
            say_problems([Problem.at(error.place or self.scenario.place, error.message)], error=True)
        else:
            super().take_error(error)

    def play_for_ever(self) -> None:
        say_problems(self.play(), error=True)
        self.is_over = True
        _tell(f"The scenario ended after {self.world.time:g} s. The world goes on until Ctrl-C.")
        while True:
            self.pass_time(_FRAME)
            self.cues.clear()


def _tell(line: str) -> None:
    say(printable(line))
    # Whoever started this in the background is waiting for the address.
    sys.stdout.flush()


def _admitting(run: _LiveRun, controls: list[str]) -> Callable[[str | None], Link]:
    names = [actor.name for actor in run.scenario.actors]
    for name in controls:
        if name not in names:
            wrong_call(f"--control: {unknown('actor', name, names)}")
    return lambda token: run.join(controls)


def serve_scenario(
    content: Content,
    name: str,
    *,
    seed: int | None,
    speed: float,
    address: tuple[str, int],
    origins: list[str],
    controls: list[str],
) -> None:
    with needing_the_extra():
        from buffkit.net.websocket import serve

    if not 0 < speed <= 1000:
        wrong_call(f"--speed must be above 0 and at most 1000, but is {speed:g}")
    with asyncio.Runner() as loop:
        run = _LiveRun(content, name, seed, speed, loop)
        serving = serve(run.server, *address, authenticate=_admitting(run, controls), origins=origins, viewer=True)
        stack = AsyncExitStack()
        try:
            listener = loop.run(stack.enter_async_context(serving))
        except (OSError, UnicodeError) as error:
            say(printable(f"buffkit: cannot listen on {address[0]} port {address[1]}: {error}"), "red", error=True)
            raise typer.Exit(1) from None
        try:
            with suppress(KeyboardInterrupt):
                _tell(f"Serving {run.scenario.title} at {listener.url}. It begins when the first client joins.")
                _tell(f"In a browser:  http{listener.url.removeprefix('ws')}/")
                _tell(f"In a terminal: buffkit watch {listener.url}")
                run.play_for_ever()
        finally:
            loop.run(stack.aclose())
