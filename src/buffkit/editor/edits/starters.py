"""What a new definition starts as: nearly empty, or one of the starting points in `starters.yaml`."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources
from itertools import chain, count
from typing import Any

from buffkit.editor.model.language import ROSTERS
from buffkit.editor.model.survey import Survey
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import read_value
from buffkit.errors import unknown

# What would be an error, or of no use, if it were left empty.
_LEAST: dict[str, Any] = {
    "stats": 0,
    "curves": {"0": 0, "1": 1},
    "projectiles": {"speed": 10},
    "areas": {"radius": 3},
    "clock": "turn.end",
    "macros": {"do": []},
}


@cache
def _all() -> Any:
    return read_value(resources.files("buffkit.editor.edits").joinpath("starters.yaml").read_text(encoding="utf-8"))


def offered(section: str) -> dict[str, str]:
    """The name and the description of each starting point."""
    return {name: starter["about"] for name, starter in _all().get(section, {}).items()}


def build(survey: Survey, section: str, name: str, starter: str) -> list[tuple[str, str, Any]]:
    """The section, name and value of the new definition, and of those that it needs."""
    if not starter:
        return [(section, name, _LEAST.get(section, [] if section in ROSTERS else {}))]
    if starter not in offered(section):
        raise RefusedError(unknown("starting point", starter, offered(section)))
    parts = {kind: value for kind, value in _all()[section][starter].items() if kind != "about"}
    names = {kind: name if kind == section else _free_name(survey, kind, name) for kind in parts}

    def named(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: named(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(named, value))
        reference = re.fullmatch(r"\$(\w+)", value) if isinstance(value, str) else None
        return names[reference[1]] if reference else value

    return [(kind, names[kind], named(value)) for kind, value in parts.items()]


def _free_name(survey: Survey, section: str, name: str) -> str:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(each for each in names if each not in survey.sections[section])
