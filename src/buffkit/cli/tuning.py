"""`tune`: finding the values at which figures meet their targets."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from buffkit import SaveError
from buffkit.cli import balance_options as shared
from buffkit.cli.balance_options import option, refusing
from buffkit.cli.console import say
from buffkit.cli.host import host_parts, wrong_call
from buffkit.cli.options import Host, PathOrDemo, demo_path
from buffkit.errors import brief, printable


def tune(
    vary: Annotated[
        list[str],
        option("FIELD=LOW..HIGH[:STEP]", "A number that may change, as in effects.burn.duration=2..8."),
    ],
    path: PathOrDemo = None,
    target: Annotated[
        list[str] | None,
        option("FIGURE=VALUE", "As in win_rate.blue=50% or fight_length=20..30. By default, the 'balance' limits."),
    ] = None,
    scenario: Annotated[
        str | None, option("NAME", "By default, the first that has a fight or, with no --target, all that have limits.")
    ] = None,
    runs: Annotated[int | None, option("N", "The most for each value tried; by default 2,000.", min=1)] = None,
    seed: shared.FirstSeed = None,
    write: Annotated[bool, typer.Option("--write", help="Put the values that are found in the files.")] = False,
    as_json: shared.AsJson = False,
    workers: shared.Workers = None,
    cluster: shared.Cluster = None,
    host: Host = None,
) -> None:
    """Find the values of fields at which a scenario's figures meet their targets."""
    from buffkit.balance.tuning.tuner import Tuner
    from buffkit.cli.tuned_files import TunedFiles

    ranges = _by_name("--vary", vary, "effects.burn.duration=2..8")
    wanted = _by_name("--target", target or [], "win_rate.blue=50%")
    spans = {field: _span(field, text) for field, text in ranges.items()}
    targets = {figure: _target(figure, text) for figure, text in wanted.items()}
    if write and path is None:
        wrong_call("--write needs the PATH of your own content, as the demo cannot be changed")
    # Standard output is for the result alone, whatever the host's code prints.
    with redirect_stdout(sys.stderr):
        parts = host_parts(host)
        with demo_path() as sample:
            content = shared.load_or_exit(path or sample, parts)
        with refusing():
            tuner = Tuner(content, scenario, spans, targets, runs, seed)
            files = TunedFiles(path, parts, content, tuner.knobs) if write and path else None
            tuning, status = shared.carry_out(tuner.carry_out, shared.venue_of(workers, cluster, host, parts))
    shared.show(tuning, status, as_json)
    if files is not None:
        try:
            written = files.write(tuple(map(float, tuning.values.values()))) if tuning.found else []
        except SaveError as error:
            say(f"buffkit: nothing was written: {printable(str(error))}", "red", error=True)
            raise typer.Exit(1) from None
        say(f"wrote {printable(', '.join(written))}" if written else "nothing was written", error=True)
    raise typer.Exit(status or int(not tuning.found))


def _by_name(flag: str, options: list[str], example: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for given in options:
        name, _, text = (part.strip() for part in given.rpartition("="))
        if not name or not text or name.endswith(("<", ">")):
            wrong_call(f"{flag} is written as in {example}, with '..' for a range, not as {brief(given)}")
        if name in texts:
            wrong_call(f"{flag} {name} is given twice")
        texts[name] = text
    return texts


def _numbers(texts: list[str]) -> list[float | None]:
    """`None` stands for an empty text. The list is empty if any other is no number."""
    from buffkit.balance.variants import read_share

    numbers = [read_share(text) for text in texts]
    return numbers if numbers.count(None) == sum(not text.strip() for text in texts) else []


def _ends(flag: str, name: str, text: str) -> list[str]:
    ends = text.split("..")
    # 10..30% is from 10%, to a reader, and 1...5 could end at 5 or at 0.5.
    bare = [end for end in ends if end.strip(" 0.") and "%" not in end]
    if "..." in text or ("%" in text and bare):
        wrong_call(f"{flag} {name}: {brief(text)} is ambiguous; write a range as 1..5, 0.1..0.5 or 10%..50%")
    return ends


def _span(field: str, text: str) -> list[float]:
    ends, *step = text.split(":", 1)
    numbers = _numbers([*_ends("--vary", field, ends), *step])
    if len(numbers) != 2 + len(step) or None in numbers:
        wrong_call(f"--vary {field} takes a range, such as 2..8, or 2..8:0.5 for steps of 0.5, not {brief(text)}")
    return [number or 0.0 for number in numbers]


def _target(figure: str, text: str) -> tuple[float | None, float | None]:
    numbers = _numbers(_ends("--target", figure, text))
    if not 1 <= len(numbers) <= 2:
        wrong_call(f"--target {figure} takes a number, or a range such as 45%..55%, 20.. or ..30, not {brief(text)}")
    return numbers[0], numbers[-1]
