"""What several commands share: their common options, the demo, and the exit status."""

from contextlib import AbstractContextManager
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Content files or folders. Each is loaded separately.")
]
OnePath = Annotated[Path, typer.Argument(metavar="PATH", help="A content file or folder.")]
PathOrDemo = Annotated[
    Path | None, typer.Argument(metavar="PATH", help="A content file or folder. By default, the demo.")
]
Host = Annotated[
    str | None,
    typer.Option(metavar="MODULE", help="A module or .py file with dicts named scripts, calls, functions or verbs."),
]
Explain = Annotated[bool, typer.Option("--explain", help="Print each line below its causes.")]
Scenario = Annotated[str | None, typer.Option(metavar="NAME", help="By default, the first.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="A seed to use instead of the scenario's own.")]


def demo_path() -> AbstractContextManager[Path]:
    return resources.as_file(resources.files("buffkit") / "samples" / "demo.yaml")


def finish(succeeded: bool) -> None:
    raise typer.Exit(0 if succeeded else 1)
