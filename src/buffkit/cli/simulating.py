"""`sim`: balance runs."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from buffkit import Content
from buffkit.cli import balance_options as shared
from buffkit.cli.balance_options import option, refusing
from buffkit.cli.host import host_parts, wrong_call
from buffkit.cli.options import Host, PathOrDemo, demo_path
from buffkit.errors import brief
from buffkit.scenario.runner import ScenarioRun


def sim(
    path: PathOrDemo = None,
    scenario: shared.FightScenario = None,
    runs: Annotated[int | None, option("N", "By default 1,000. With --precision, the most.", min=1)] = None,
    seed: shared.FirstSeed = None,
    precision: Annotated[
        list[str] | None,
        option("[FIGURE=]MARGIN", "Run until win rates are known to 1%, or with dps=1%, that figure to 1% of itself."),
    ] = None,
    figure: Annotated[str | None, option("FIGURE", "What to rank fights and weigh stats by.")] = None,
    vary: Annotated[list[str] | None, option("FIELD=A,B", "Try these values, as in effects.burn.duration=3,4.")] = None,
    against: Annotated[Path | None, option("OTHER_PATH", "Compare with another version of the content.")] = None,
    weights: Annotated[list[str] | None, option("ACTOR[.STAT[=STEP]]", "Find what its stats are worth.")] = None,
    as_json: shared.AsJson = False,
    report: shared.Report = None,
    csv: Annotated[Path | None, option("FILE", "Write one row for each run.")] = None,
    workers: shared.Workers = None,
    cluster: shared.Cluster = None,
    host: Host = None,
) -> None:
    """Play a scenario many times, and tell who wins, how, and what a change would do."""
    from buffkit.balance.simulation import Study, make_job, run_command

    # Standard output is for the result alone, whatever the host's code prints.
    with redirect_stdout(sys.stderr):
        parts = host_parts(host)
        with demo_path() as sample:
            contents = [shared.load_or_exit(each, parts) for each in (path or sample, against) if each is not None]
        shared.check_outputs(contents, report, csv)
        rival = None if against is None else (str(against), contents[1])
        with refusing():
            if report is not None:
                import buffkit.balance.report  # noqa: F401
            job = make_job(contents[0], scenario, seed, None, _sweeps(vary or []), rival, weights or (), figure)
            hosted = [] if host is None else ["--host", host]
            job = replace(job, command="buffkit demo" if path is None else run_command(str(path), job.name, *hosted))
            venue = shared.venue_of(workers, cluster, host, parts)
            study = Study(job, runs, dict(map(_margin, precision or [])), csv)
            result, status = shared.carry_out(study.carry_out, venue)
    shared.show(result, status, as_json, report)
    raise typer.Exit(status or int(not result.passed))


def _margin(text: str) -> tuple[str, float]:
    from buffkit.balance.variants import read_share

    figure, _, number = text.rpartition("=")
    margin = read_share(number)
    if margin is None:
        wrong_call(f"--precision is a margin such as 0.01 or 1%, or a figure's, as in dps=1%, not {brief(text)}")
    return figure.strip(), margin


def player_of(content: Content, name: str, vary: list[str] | None, weights: str | None) -> Callable[..., ScenarioRun]:
    """Lets `run` and `demo` replay a run of a sweep or a weight. The player takes a log's callback and a seed."""
    if not vary and weights is None:
        return partial(ScenarioRun, content, name)
    from buffkit.balance.field_paths import with_value
    from buffkit.balance.variants import BoostedRun, one_boost

    with refusing():
        for field, values in _sweeps(vary or []).items():
            if len(values) > 1:
                wrong_call(f"--vary {field}: one run takes one value; 'buffkit sim' tries several")
            content = with_value(content, field, values[0])[0]
        return partial(BoostedRun, content, name, boost=None if weights is None else one_boost(content, name, weights))


def _sweeps(options: list[str]) -> dict[str, list[object]]:
    sweeps: dict[str, list[object]] = {}
    for given in options:
        field, _, values = given.partition("=")
        pieces = _split(values)
        if not field.strip() or not all(pieces):
            wrong_call(f"--vary takes a field and its values, as in effects.burn.duration=3,4,5, not {brief(given)}")
        sweeps.setdefault(field.strip(), []).extend(_value(given, piece) for piece in pieces)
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


def _value(given: str, text: str) -> object:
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
        wrong_call(f"--vary {given}: {brief(text)}: {error.message}")
    return data[0]
