"""`init`: starter content in a folder."""

from __future__ import annotations

import json
import os
from importlib import resources
from pathlib import Path
from typing import Any

from buffkit.authoring.json_schema import json_schema
from buffkit.cli.console import say
from buffkit.content.extensions import Extensions
from buffkit.errors import printable


def schema_text(parts: dict[str, Any]) -> str:
    return json.dumps(json_schema(Extensions(**parts).verbs), indent=2)


def write_starter(folder: Path, parts: dict[str, Any]) -> bool:
    """Write nothing at all if a content file is in the way."""
    packaged = sorted(resources.files("buffkit").joinpath("samples", "starter").iterdir(), key=lambda file: file.name)
    files = {folder / file.name: file.read_text(encoding="utf-8") for file in packaged}
    in_the_way = [path for path in files if os.path.lexists(path)]
    for path in in_the_way:
        say(f"{printable(str(path))}: it is already there, and init never overwrites", "red", error=True)
    if in_the_way:
        return False
    schema = folder / ".buffkit" / "schema.json"
    if not os.path.lexists(schema):
        files[schema] = schema_text(parts) + "\n"
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            say(f"wrote {printable(str(path))}")
    except OSError as error:
        say(printable(f"{error.filename}: cannot be written: {error.strerror}"), "red", error=True)
        return False
    say(f"\nNext: buffkit test {printable(str(folder))}")
    return True
