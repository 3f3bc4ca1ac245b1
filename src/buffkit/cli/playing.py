"""`test`, `run` and `demo`: playing scenarios and printing what happened."""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from buffkit import Content
from buffkit.cli.console import counted, say, say_problems
from buffkit.cli.host import try_load, wrong_call
from buffkit.errors import printable, unknown
from buffkit.scenario.causes import CauseTable
from buffkit.scenario.log import LogEntry, entry_as_json, plain
from buffkit.scenario.runner import ScenarioRun
from buffkit.scenario.syncing import find_desyncs
from buffkit.scenario.tree import tree_lines

_LOG_TAIL = 200
_STYLES = {
    "damage.taken": "red",
    "heal.taken": "green",
    "died": "bold red",
    "ability.cast": "bold",
    "cue": "italic cyan",
}


def say_entry(entry: LogEntry) -> None:
    say(entry, _STYLES.get(entry.event, ""))


def say_tree(entries: list[LogEntry]) -> None:
    for text, entry in tree_lines(entries):
        say(text, "dim" if entry is None else _STYLES.get(entry.event, ""))


def test_paths(paths: list[Path], parts: dict[str, Any], sync: bool) -> bool:
    passed = failed = unloaded = 0
    for path in paths:
        content = try_load(path, parts)
        if content is None:
            unloaded += 1
            continue
        names = content.names("scenarios")
        failures = sum(not _test(content, name, sync) for name in names)
        passed += len(names) - failures
        failed += failures
        outcome = f"{failures} of {len(names)} failed" if failures else f"{counted(len(names), 'scenario')} passed"
        say(f"{printable(str(path))}: {outcome if names else 'no scenarios'}", "red" if failures else "green")
    say(f"{passed} passed, {failed} failed" + (f", {unloaded} not loaded" if unloaded else ""), "bold")
    return not failed and not unloaded


def _test(content: Content, name: str, sync: bool) -> bool:
    tail: deque[LogEntry] = deque(maxlen=_LOG_TAIL)
    failures = ScenarioRun(content, name, tail.append).play()
    if sync and not failures:
        failures = find_desyncs(content, name)
        tail.clear()
    if failures:
        say(f"FAILED {printable(name)}", "bold red")
        say_problems(failures)
        if tail:
            say(f"The last {_LOG_TAIL} lines of the log up to it:" if len(tail) == _LOG_TAIL else "The log up to it:")
        for entry in tail:
            say(entry)
        say()
    return not failures


def choose_scenario(content: Content, name: str | None) -> str:
    names = content.names("scenarios")
    if not names:
        wrong_call("this content has no scenario to run")
    if name is not None and name not in names:
        wrong_call(unknown("scenario", name, names))
    if name is None and len(names) > 1:
        say(f"Running the first of {len(names)} scenarios; --scenario chooses another.", "dim", error=True)
    return name or names[0]


def run_as_json(player: Callable[..., ScenarioRun], seed: int | None) -> bool:
    entries: list[LogEntry] = []
    run = player(entries.append, seed)
    failures = run.play()
    actors = [
        {"name": actor.name, "team": actor.team, "dead": actor.dead, "health": plain(actor["health"])}
        for actor in run.world.actors
    ]
    report = {
        "scenario": run.scenario.name,
        "seed": run.world.seed,
        "passed": not failures,
        "failures": list(map(str, failures)),
    }
    causes = CauseTable()
    # Dice have a list of their own, so that `log` keeps the entries and positions that programs already read.
    log: list[object] = []
    rolls: list[object] = []
    for entry in entries:
        if entry.event == "roll":
            rolls.append({**entry_as_json(entry, causes), "before": len(log)})
        else:
            log.append(entry_as_json(entry, causes))
    told = {"log": log, "rolls": rolls, "causes": causes.as_json(), "actors": actors}
    say(json.dumps({**report, **told}, indent=2, allow_nan=False))
    return not failures


def run_aloud(player: Callable[..., ScenarioRun], seed: int | None, speed: float = 0, explain: bool = False) -> bool:
    """With a `speed`, the log is printed as the fight goes: that many seconds of it to a real one."""
    shown = 0.0

    def show(entry: LogEntry) -> None:
        nonlocal shown
        if speed:
            time.sleep((entry.time - shown) / speed)
            shown = entry.time
        say_entry(entry)

    entries: list[LogEntry] = []
    run = player(entries.append if explain else show, seed)
    say(f"{printable(run.scenario.title)} (seed {run.world.seed})", "bold")
    for line in run.scenario.description.splitlines():
        say(printable(line))
    say()
    failures = run.play()
    say_tree(entries)
    say(f"\nAfter {run.world.time:g} s:", "bold")
    for actor in run.actors():
        team = "" if actor.team is None else f" ({actor.team})"
        say(printable(f"  {actor.title()}{team}: {'dead' if actor.dead else run.log.health(actor)}"))
    say_problems(failures)
    return not failures
