"""`sim`: balance runs."""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buffkit import Content, ContentError, SaveError, UsageError
from buffkit.authoring.files import file_identity
from buffkit.cli.console import say, say_problems
from buffkit.cli.host import host_parts, require_paths, try_load, wrong_call
from buffkit.cli.options import Host, PathOrDemo, demo_path, finish
from buffkit.errors import brief, printable

if TYPE_CHECKING:
    from buffkit.balance.packing import HostModule
    from buffkit.balance.results import Result
    from buffkit.balance.simulation import Study

_INTERRUPTED = 130


def _option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, **more)


def sim(
    path: PathOrDemo = None,
    scenario: Annotated[str | None, _option("NAME", "By default, the first that has a fight.")] = None,
    runs: Annotated[int | None, _option("N", "By default 1,000. With --precision, the most.", min=1)] = None,
    seed: Annotated[int | None, _option("N", "What the runs' seeds come from; by default the scenario's.")] = None,
    precision: Annotated[str | None, _option("MARGIN", "Run until win rates are known to this, such as 1%.")] = None,
    vary: Annotated[
        list[str] | None, _option("FIELD=A,B", "Try these values, as in effects.burn.duration=3,4.")
    ] = None,
    against: Annotated[Path | None, _option("OTHER_PATH", "Compare with another version of the content.")] = None,
    weights: Annotated[list[str] | None, _option("ACTOR[.STAT[=STEP]]", "Find what its stats are worth.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    report: Annotated[Path | None, _option("FILE", "Write a report in HTML.")] = None,
    csv: Annotated[Path | None, _option("FILE", "Write one row for each run.")] = None,
    workers: Annotated[int | None, _option("N", "Processes; by default, one for each core.", min=1)] = None,
    cluster: Annotated[str | None, _option("ADDRESS", "Run on the workers of this Dask scheduler.")] = None,
    host: Host = None,
) -> None:
    """Play a scenario many times, and tell who wins, how, and what a change would do."""
    from buffkit.balance.simulation import Study, make_job, run_command
    from buffkit.balance.workers import cores

    # Standard output is for the result alone, whatever the host's code prints.
    with redirect_stdout(sys.stderr):
        parts = host_parts(host)
        with demo_path() as sample:
            contents = [_load(each, parts) for each in (path or sample, against) if each is not None]
        _check_outputs(contents, report, csv)
        rival = None if against is None else (str(against), contents[1])
        with _refusing():
            if report is not None:
                import buffkit.balance.report  # noqa: F401
            job = make_job(contents[0], scenario, seed, None, _sweeps(vary or []), rival, weights or ())
            hosted = [] if host is None else ["--host", host]
            job = replace(job, command="buffkit demo" if path is None else run_command(str(path), job.name, *hosted))
            margin = None if precision is None else _margin(precision)
            study = Study(job, runs, margin, workers or cores(), cluster, csv, True, _host_module(host, parts))
            result, status = _carry_out(study)
    if result.runs or status == _INTERRUPTED:
        say(json.dumps(result.as_json(), indent=2, allow_nan=False) if as_json else result)
        sys.stdout.flush()
    if report is not None and result.runs:
        _write_report(result, report)
    raise typer.Exit(status)


def _load(path: Path, parts: dict[str, Any]) -> Content:
    require_paths(path)
    content = try_load(path, parts, to_stderr=True)
    if content is None:
        raise typer.Exit(1)
    return content


def _check_outputs(contents: list[Content], *outputs: Path | None) -> None:
    """Before the runs, which may take long."""
    taken = {file_identity(document.file) for content in contents for document in content._documents}
    for output in filter(None, outputs):
        if file_identity(output) in taken:
            wrong_call(f"{output} is part of the content, or the other file to write, and would be lost")
        if os.path.isdir(output) or not os.path.isdir(output.parent):
            wrong_call(f"{output}: cannot be written: it is a folder, or its folder does not exist")
        taken.add(file_identity(output))


def _margin(text: str) -> float:
    from buffkit.balance.variants import read_share

    margin = read_share(text)
    if margin is None:
        wrong_call(f"--precision is a margin such as 0.01 or 1%, not {brief(text)}")
    return margin


def varied(content: Content, options: list[str]) -> Content:
    """For `run --vary`, which plays one run of a sweep again."""
    from buffkit.balance.field_paths import with_value

    for field, values in _sweeps(options).items():
        if len(values) > 1:
            wrong_call(f"--vary {field}: one run takes one value; 'buffkit sim' tries several")
        with _refusing():
            content = with_value(content, field, values[0])[0]
    return content


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ContentError as error:
        say_problems(error.problems, error=True)
        raise typer.Exit(1) from None
    except (UsageError, SaveError) as error:
        wrong_call(str(error))


def _sweeps(options: list[str]) -> dict[str, list[object]]:
    sweeps: dict[str, list[object]] = {}
    for option in options:
        field, _, values = option.partition("=")
        pieces = _split(values)
        if not field.strip() or not all(pieces):
            wrong_call(f"--vary takes a field and its values, as in effects.burn.duration=3,4,5, not {brief(option)}")
        sweeps.setdefault(field.strip(), []).extend(_value(option, piece) for piece in pieces)
    return sweeps


def _split(values: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    pieces = [""]
    depth, quote = 0, ""
    for letter in values:
        if letter == "," and not depth and not quote:
            pieces.append("")
            continue
        pieces[-1] += letter
        if letter in "'\"" and quote in ("", letter):
            quote = "" if quote else letter
        elif not quote:
            depth += (letter in "([{") - (letter in ")]}")
    return [piece.strip() for piece in pieces]


def _value(option: str, text: str) -> object:
    """As it would be read in a file."""
    from buffkit.authoring.tree import Unreadable, to_document
    from buffkit.authoring.yaml_reader import read_yaml

    def complain(_: object, message: str) -> None:
        raise Unreadable(message)

    try:
        roots = read_yaml(f"- {text}", complain)
        problems: list[Any] = []
        data = to_document("--vary", roots[0], problems).data
        if problems or len(roots) != 1 or not isinstance(data, list) or len(data) != 1:
            raise Unreadable(problems[0].message if problems else "this is not one value")
    except Unreadable as error:
        wrong_call(f"--vary {option}: {brief(text)}: {error.message}")
    return data[0]


def _host_module(host: str | None, parts: dict[str, Any]) -> "HostModule | None":
    from buffkit.balance.packing import HostModule

    if host is None:
        return None
    if host.lower().endswith(".py"):
        return HostModule.of(sys.modules["buffkit_host"], str(Path(host).resolve().parent), parts)
    return HostModule.of(sys.modules[host], os.getcwd(), parts)


def _carry_out(study: "Study") -> "tuple[Result, int]":
    from buffkit.balance import Interrupted, SimulationError

    # Dask logs tracebacks for what is reported here in one line.
    logging.disable(logging.NOTSET if study.cluster is None else logging.CRITICAL)
    try:
        result = study.carry_out()
    except Interrupted as stop:
        return stop.result, _INTERRUPTED
    except SimulationError as error:
        say(f"buffkit: {printable(str(error))}", "red", error=True)
        return error.result, 1
    finally:
        logging.disable(logging.NOTSET)
    return result, 0 if result.passed else 1


def _write_report(result: "Result", path: Path) -> None:
    try:
        with redirect_stdout(sys.stderr):
            result.write_report(path)
    except SaveError as error:
        say(f"buffkit: {printable(str(error))}", "red", error=True)
        finish(False)
    say(f"wrote {printable(str(path))}", error=True)
