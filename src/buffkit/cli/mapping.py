"""`map`."""

from __future__ import annotations

from pathlib import Path

from buffkit.authoring.suggestion.draft import first_mapping
from buffkit.authoring.tables import section_named
from buffkit.authoring.tree import Unreadable
from buffkit.cli.console import say, say_problems
from buffkit.cli.host import wrong_call
from buffkit.content.forms import DEFINITIONS
from buffkit.errors import Problem, printable, unknown

_MOST_PROBLEMS = 10


def print_mapping(path: Path, sheet: str | None, section: str | None) -> bool:
    if section is not None and section_named(section) is None:
        wrong_call(f"--section: {unknown('section', section, DEFINITIONS)}")
    if path.is_dir() or path.suffix.lower() in (".yaml", ".yml"):
        wrong_call(f"{path}: map takes one table: a CSV, TSV, xlsx or JSON file")
    try:
        text, problems = first_mapping(path, sheet, section and section_named(section))
    except Unreadable as error:
        say_problems([Problem(error.message, str(path), *error.mark)], error=True)
        return False
    say(text)
    if problems:
        say(f"Loaded by itself with this mapping, {printable(path.name)} gives:", error=True)
        say_problems(problems[:_MOST_PROBLEMS], error=True)
    if len(problems) > _MOST_PROBLEMS:
        say(f"and {len(problems) - _MOST_PROBLEMS} more, which 'buffkit check' lists", error=True)
    return True
