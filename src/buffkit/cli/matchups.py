"""`matchups`: every actor or team against every other."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from buffkit.cli import balance_options as shared
from buffkit.cli.balance_options import option, refusing
from buffkit.cli.host import host_parts
from buffkit.cli.options import Host, PathOrDemo, demo_path


def matchups(
    path: PathOrDemo = None,
    between: Annotated[
        list[str] | None,
        option("A,B,…", "Actors, teams, or sums such as knight+mage. By default, each actor that has a plan."),
    ] = None,
    scenario: Annotated[
        str | None, option("NAME", "Gives the places and the steps. By default, the first that has a fight.")
    ] = None,
    runs: Annotated[int | None, option("N", "For each pair, half from each side; by default 400.", min=1)] = None,
    seed: shared.FirstSeed = None,
    as_json: shared.AsJson = False,
    report: shared.Report = None,
    workers: shared.Workers = None,
    cluster: shared.Cluster = None,
    host: Host = None,
) -> None:
    """Play every actor or team against every other, with sides swapped, and tell what dominates."""
    from buffkit.balance.round_robin.tournament import Tournament

    names = [name.strip() for given in between or [] for name in given.split(",")]
    # Standard output is for the result alone, whatever the host's code prints.
    with redirect_stdout(sys.stderr):
        parts = host_parts(host)
        with demo_path() as sample:
            content = shared.load_or_exit(path or sample, parts)
        shared.check_outputs([content], report)
        with refusing():
            if report is not None:
                import buffkit.balance.report  # noqa: F401
            tournament = Tournament(content, scenario, names, runs, seed)
            result, status = shared.carry_out(tournament.carry_out, shared.venue_of(workers, cluster, host, parts))
    shared.show(result, status, as_json, report)
    raise typer.Exit(status or int(not result.passed))
