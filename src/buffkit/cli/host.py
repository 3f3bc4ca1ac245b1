"""`--host MODULE`, and loading a PATH with what that module adds."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import typer

from buffkit import Content, ContentError, UsageError, load
from buffkit.cli.console import counted, say, say_problems
from buffkit.content.extensions import Extensions
from buffkit.errors import printable
from buffkit.world.space import Space, terrain_of

_PARTS = ("scripts", "calls", "functions", "verbs", "plans")


def wrong_call(message: str) -> NoReturn:
    say(f"buffkit: {printable(message)}", "red", error=True)
    raise typer.Exit(2)


def host_parts(module: str | None) -> dict[str, Any]:
    """A module's `scripts`, `calls`, `functions`, `verbs`, `plans` and `space`, as keywords for `load`."""
    if module is None:
        return {}
    try:
        imported = _import(module)
    except (Exception, SystemExit) as error:
        wrong_call(f"--host {module}: {type(error).__name__}: {error}")
    parts = {}
    for name in (*_PARTS, "space"):
        found = [getattr(imported, spelling) for spelling in (name.upper(), name) if hasattr(imported, spelling)]
        # An older module may use the name `space` for something else.
        if found and not isinstance(found[0], ModuleType) and (name != "space" or _is_space(found[0])):
            parts[name] = found[0]
    if not parts:
        wrong_call(f"--host {module}: it defines none of the dicts {', '.join(_PARTS)}, and no space")
    try:
        Extensions(**parts)
        terrain_of(parts.get("space"))
    except UsageError as error:
        wrong_call(f"--host {module}: {error}")
    return parts


def _is_space(value: object) -> bool:
    """Or the class, by mistake."""
    return isinstance(value, Space) or (isinstance(value, type) and issubclass(value, Space))


def _import(module: str) -> ModuleType:
    if not module.lower().endswith(".py"):
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(module)
    path = Path(module).resolve()
    spec = importlib.util.spec_from_file_location("buffkit_host", path)
    assert spec is not None and spec.loader is not None
    imported = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    spec.loader.exec_module(imported)
    return imported


def require_paths(*paths: Path) -> None:
    for path in paths:
        if not os.path.lexists(path):
            wrong_call(f"{path}: there is no such file or folder")


def try_load(path: Path, parts: dict[str, Any], to_stderr: bool = False) -> Content | None:
    """Load one content and print its problems. `None` if any is an error."""
    try:
        content = load(path, **parts)
    except ContentError as error:
        say_problems([*error.problems, *error.warnings], to_stderr)
        say(f"{printable(str(path))}: {counted(len(error.problems), 'error')}", "bold red", to_stderr)
        return None
    except UsageError as error:
        wrong_call(str(error))
    say_problems(content.warnings, to_stderr)
    return content
