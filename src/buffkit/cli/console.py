"""Printing. Users' text is never read as markup, and is never wrapped, so that `file:line:` stays whole."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from buffkit.errors import Problem


def say(text: object = "", style: str = "", error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    if style and stream.isatty():
        Console(file=stream, soft_wrap=True).print(Text(str(text), style))
    else:
        print(text, file=stream)


def say_problems(problems: Iterable[Problem], error: bool = False) -> None:
    for problem in problems:
        say(problem, "yellow" if problem.warning else "red", error)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
