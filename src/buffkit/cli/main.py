"""The commands and their options."""

import io
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import buffkit
from buffkit.cli.console import counted, say
from buffkit.cli.editing import edit
from buffkit.cli.host import host_parts, require_paths, try_load
from buffkit.cli.matchups import matchups
from buffkit.cli.options import Explain, Host, OnePath, PathOrDemo, Paths, Scenario, Seed, demo_path, finish
from buffkit.cli.simulating import player_of, sim
from buffkit.cli.tuning import tune
from buffkit.errors import printable

app = typer.Typer(
    help="Buffs, stats, abilities, projectiles and areas, written as data.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

_DEMO_SPEED = 2.0
_Vary = Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Change a field, as in sim.")]
_Weights = Annotated[str | None, typer.Option(metavar="ACTOR.STAT=STEP", help="Raise a stat, as in sim.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from buffkit.rules import settling

        say(f"buffkit {buffkit.__version__} ({'pure' if settling.__file__.endswith('.py') else 'compiled'})")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True)
    ] = False,
    host: Host = None,
) -> None:
    # `--host` may stand before the command as well as after it.
    if host is not None and context.invoked_subcommand is not None:
        context.default_map = {context.invoked_subcommand: {"host": host}}


@app.command()
def demo(
    seed: Seed = None,
    fast: Annotated[bool, typer.Option("--fast", help="On a terminal, print the whole fight at once.")] = False,
    vary: _Vary = None,
    weights: _Weights = None,
    host: Host = None,
) -> None:
    """Play a party fight that is defined entirely in data."""
    from buffkit.cli.playing import run_aloud

    with demo_path() as path:
        content = try_load(path, host_parts(host))
    speed = _DEMO_SPEED if sys.stdout.isatty() and not fast else 0
    finish(
        content is not None and run_aloud(player_of(content, content.names("scenarios")[0], vary, weights), seed, speed)
    )


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")], host: Host = None) -> None:
    """Write starter content with a passing scenario. It never overwrites."""
    from buffkit.cli.starter import write_starter

    finish(write_starter(folder, host_parts(host)))


@app.command()
def check(paths: Paths, host: Host = None) -> None:
    """List the problems in content."""
    require_paths(*paths)
    parts = host_parts(host)
    loaded = 0
    for path in paths:
        content = try_load(path, parts)
        if content is not None:
            loaded += 1
            warnings = f", {counted(len(content.warnings), 'warning')}" if content.warnings else ""
            say(f"{printable(str(path))}: ok{warnings}", "green")
    finish(loaded == len(paths))


@app.command()
def test(
    paths: Paths,
    sync: Annotated[
        bool,
        typer.Option(
            "--sync", help="Play each scenario again with saves, forks and uneven frames, and fail on any difference."
        ),
    ] = False,
    host: Host = None,
) -> None:
    """Run the scenarios in content."""
    from buffkit.cli.playing import test_paths

    require_paths(*paths)
    finish(test_paths(paths, host_parts(host), sync))


@app.command()
def run(
    path: OnePath,
    scenario: Scenario = None,
    seed: Seed = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with the causes.")] = False,
    explain: Explain = False,
    vary: _Vary = None,
    weights: _Weights = None,
    host: Host = None,
) -> None:
    """Print one scenario's combat log."""
    from buffkit.cli.playing import choose_scenario, run_aloud, run_as_json

    require_paths(path)
    content = try_load(path, host_parts(host), to_stderr=True)
    play = run_as_json if as_json else partial(run_aloud, explain=explain)
    finish(content is not None and play(player_of(content, choose_scenario(content, scenario), vary, weights), seed))


app.command()(sim)
app.command()(tune)
app.command()(matchups)
app.command()(edit)


@app.command()
def build(
    path: OnePath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The bundle to write.")],
    host: Host = None,
) -> None:
    """Write validated content as one file, which a game can load with the standard library alone."""
    from buffkit.cli.storing import build_bundle

    require_paths(path)
    content = try_load(path, host_parts(host))
    finish(content is not None and build_bundle(content, path, output))


@app.command()
def export(
    path: OnePath,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="An .xlsx workbook, a folder for CSV files, or one table, such as effects.csv.",
        ),
    ],
    host: Host = None,
) -> None:
    """Write content as spreadsheets, which load back as the same content."""
    from buffkit.cli.exporting import export_tables

    require_paths(path)
    content = try_load(path, host_parts(host))
    finish(content is not None and export_tables(content, path, output))


@app.command("map")
def map_table(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, xlsx or JSON table.")],
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Map only this sheet, or this JSON key.")] = None,
    section: Annotated[str | None, typer.Option(metavar="NAME", help="What the rows define, such as effects.")] = None,
) -> None:
    """Print a first 'tables' section for a team's own table, and list the columns that it could not place."""
    from buffkit.cli.mapping import print_mapping

    require_paths(path)
    finish(print_mapping(path, sheet, section))


@app.command()
def replay(
    path: Annotated[Path, typer.Argument(metavar="CONTENT", help="A file, a folder or a bundle.")],
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="What buffkit.record wrote.")],
    explain: Explain = False,
    host: Host = None,
) -> None:
    """Print the combat log of a recording, up to the first checksum that differs."""
    from buffkit.cli.storing import replay_aloud

    require_paths(path, recording)
    content = try_load(path, host_parts(host), to_stderr=True)
    finish(content is not None and replay_aloud(content, recording, explain))


@app.command()
def serve(
    path: PathOrDemo = None,
    scenario: Scenario = None,
    bind: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on. Anyone who can reach it can join.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free port.")] = 8765,
    origin: Annotated[list[str] | None, typer.Option(metavar="URL", help="A site whose pages may join.")] = None,
    control: Annotated[
        list[str] | None, typer.Option(metavar="ACTOR", help="An actor that every client controls.")
    ] = None,
    speed: Annotated[float, typer.Option(metavar="N", help="Seconds of game time in each real second.")] = 1,
    seed: Seed = None,
    host: Host = None,
) -> None:
    """Play a scenario in real time for clients on WebSockets, with a page to see it in."""
    from buffkit.cli.playing import choose_scenario
    from buffkit.cli.serving import serve_scenario

    with demo_path() as sample:
        require_paths(path or sample)
        content = try_load(path or sample, host_parts(host), to_stderr=True)
    if content is not None:
        name = choose_scenario(content, scenario)
        serve_scenario(
            content, name, seed=seed, speed=speed, address=(bind, port), origins=origin or [], controls=control or []
        )
    finish(content is not None)


@app.command()
def watch(
    url: Annotated[str, typer.Argument(metavar="URL", help="A server, such as ws://127.0.0.1:8765.")],
    token: Annotated[
        str | None, typer.Option(envvar="BUFFKIT_TOKEN", help="The token, if the server asks for one.")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Print the current state once, and exit.")] = False,
) -> None:
    """Show a server's actors live: their health, buffs and timers."""
    from buffkit.cli.watching import watch_server

    finish(watch_server(url, token, once))


@app.command()
def schema(host: Host = None) -> None:
    """Print the JSON Schema of content, for completion in text editors."""
    from buffkit.cli.starter import schema_text

    say(schema_text(host_parts(host)))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Names may be in any script, and a console may not be.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="buffkit")
