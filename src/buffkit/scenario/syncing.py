"""`test --sync`: a scenario must come out the same if its world is saved, forked, or ticked in other frames."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable

from buffkit.clock import SECOND
from buffkit.definitions.library import Step
from buffkit.errors import Problem, SaveError
from buffkit.rules.settling import advance
from buffkit.scenario.log import LogEntry
from buffkit.scenario.runner import ScenarioRun
from buffkit.snapshots.comparing import first_difference
from buffkit.snapshots.stored import Json
from buffkit.world import persistence
from buffkit.world.content import Content
from buffkit.world.internals import bridge_of, fork_with_extras, restore_with_extras

_MOST_PIECES = 7


class _Watched(ScenarioRun):
    """Keeps the state and the log after each step."""

    how = ""

    def __init__(self, content: Content, name: str) -> None:
        self.entries: list[LogEntry] = []
        self.history: list[tuple[Step, Json, list[LogEntry]]] = []
        super().__init__(content, name, lambda entry: self.entries.append(entry))

    def take_step(self, step: Step) -> None:
        self.change_world()
        super().take_step(step)
        self.history.append((step, persistence.state_of(bridge_of(self.world), "saved"), self.entries))
        self.entries = []

    def change_world(self) -> None:
        pass


class _Restored(_Watched):
    how = "saved and restored between its steps"

    def change_world(self) -> None:
        content = self.world.content
        data = json.loads(
            json.dumps(persistence.save(bridge_of(self.world), content, self.locals), allow_nan=False, sort_keys=True)
        )
        world, self.locals = restore_with_extras(content, data, self.take_error, self.space)
        self.enter(world)


class _Forked(_Watched):
    how = "forked between its steps"

    def change_world(self) -> None:
        world, self.locals = fork_with_extras(self.world, self.locals, self.take_error)
        self.enter(world)


class _Uneven(_Watched):
    how = "with its waits cut into uneven frames"

    def pass_time(self, units: int) -> None:
        key = f"{self.state.time} {units}".encode()
        cuts = sorted(units * zlib.crc32(key, piece) // 2**32 for piece in range(1 + zlib.crc32(key) % _MOST_PIECES))
        start = self.state.time
        # Scripts are told of one whole frame: `on_tick` is the one thing that is meant to depend on frame length.
        for cut in cuts if units else ():
            bridge_of(self.world).run(advance, start + cut)
        bridge_of(self.world).advance(start + units - self.state.time, units / SECOND)


def find_desyncs(content: Content, name: str) -> list[Problem]:
    """For a scenario that passes when it is played plainly."""
    plain = _Watched(content, name)
    problems = []
    runs: list[Callable[[Content, str], _Watched]] = [_Restored, _Forked, _Uneven]
    try:
        plain.play()
        for make in runs:
            other = make(content, name)
            other.play()
            problems += _compare(plain, other)
    except SaveError as error:
        problems.append(Problem.at(plain.place, str(error)))
    return problems


def _compare(plain: _Watched, other: _Watched) -> list[Problem]:
    for (step, state, log), (_, other_state, other_log) in zip(plain.history, other.history, strict=False):
        difference = first_difference(state, other_state)
        if difference is None and log != other_log:
            lines = [[str(entry).strip() for entry in entries] + ["its end"] for entries in (log, other_log)]
            pair = next((pair for pair in zip(*lines, strict=False) if pair[0] != pair[1]), ("one value", "another"))
            difference = f"the log has '{pair[0]}' here, '{pair[1]}' there"
        if difference is not None:
            return [Problem.at(step.values.place, f"{other.how}, it comes out differently: {difference}")]
    return [Problem.at(other.place, f"{other.how}, it fails: {failure.message}") for failure in other.failures]
