"""What `sim`, `tune` and `matchups` share: their options, loading, and how they end."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buffkit import Content, ContentError, SaveError, UsageError
from buffkit.authoring.files import file_identity
from buffkit.cli.console import say, say_problems
from buffkit.cli.host import require_paths, try_load, wrong_call
from buffkit.cli.options import finish
from buffkit.errors import printable
from buffkit.world.internals import documents_of

if TYPE_CHECKING:
    from buffkit.balance.packing import HostModule
    from buffkit.balance.venue import Venue

INTERRUPTED = 130


def option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, **more)


FightScenario = Annotated[str | None, option("NAME", "By default, the first that has a fight.")]
FirstSeed = Annotated[int | None, option("N", "What the runs' seeds come from; by default the scenario's.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Report = Annotated[Path | None, option("FILE", "Write a report in HTML.")]
Workers = Annotated[int | None, option("N", "Processes; by default, one for each core.", min=1)]
Cluster = Annotated[str | None, option("ADDRESS", "Run on the workers of this Dask scheduler.")]


def load_or_exit(path: Path, parts: dict[str, Any]) -> Content:
    require_paths(path)
    content = try_load(path, parts, to_stderr=True)
    if content is None:
        raise typer.Exit(1)
    return content


def check_outputs(contents: list[Content], *outputs: Path | None) -> None:
    """Before the runs, which may take long."""
    taken = {file_identity(document.file) for content in contents for document in documents_of(content)}
    for output in filter(None, outputs):
        if file_identity(output) in taken:
            wrong_call(f"{output} is part of the content, or the other file to write, and would be lost")
        if os.path.isdir(output) or not os.path.isdir(output.parent):
            wrong_call(f"{output}: cannot be written: it is a folder, or its folder does not exist")
        taken.add(file_identity(output))


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except ContentError as error:
        say_problems(error.problems, error=True)
        raise typer.Exit(1) from None
    except (UsageError, SaveError) as error:
        wrong_call(str(error))


def _host_module(host: str | None, parts: dict[str, Any]) -> "HostModule | None":
    from buffkit.balance.packing import HostModule

    if host is None:
        return None
    if host.lower().endswith(".py"):
        return HostModule.of(sys.modules["buffkit_host"], str(Path(host).resolve().parent), parts)
    return HostModule.of(sys.modules[host], os.getcwd(), parts)


def venue_of(workers: int | None, cluster: str | None, host: str | None, parts: dict[str, Any]) -> "Venue":
    from buffkit.balance.venue import Venue
    from buffkit.balance.workers import cores

    return Venue(workers or cores(), cluster, True, _host_module(host, parts))


def carry_out(work: "Callable[[Venue], Any]", venue: "Venue") -> tuple[Any, int]:
    """The result, whole or not, and the exit status: 0 if the work was finished, whatever it found."""
    from buffkit.balance import Interrupted, SimulationError

    # Dask logs tracebacks for what is reported here in one line.
    logging.disable(logging.NOTSET if venue.cluster is None else logging.CRITICAL)
    try:
        result = work(venue)
    except Interrupted as stop:
        return stop.result, INTERRUPTED
    except SimulationError as error:
        say(f"buffkit: {printable(str(error))}", "red", error=True)
        return error.result, 1
    finally:
        logging.disable(logging.NOTSET)
    return result, 0


def show(result: Any, status: int, as_json: bool, report: Path | None = None) -> None:
    if result.runs or status == INTERRUPTED:
        say(json.dumps(result.as_json(), indent=2, allow_nan=False) if as_json else result)
        sys.stdout.flush()
    if report is not None and result.runs:
        _write_report(result, report)


def _write_report(result: Any, path: Path) -> None:
    try:
        with redirect_stdout(sys.stderr):
            result.write_report(path)
    except SaveError as error:
        say(f"buffkit: {printable(str(error))}", "red", error=True)
        finish(False)
    say(f"wrote {printable(str(path))}", error=True)
