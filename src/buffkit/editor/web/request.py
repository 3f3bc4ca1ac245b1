"""What the page sends with a command."""

from __future__ import annotations

import math
from typing import Any

from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import brief

Json = dict[str, Any]


class Request:
    """Its fields, each checked for its type as it is taken."""

    def __init__(self, data: Json) -> None:
        self.data = data

    def get(self, name: str, default: Any) -> Any:
        value = self.data.get(name)
        if value is not None and not isinstance(value, type(default)):
            raise RefusedError(f"The request's {brief(name)} is {brief(value)}.")
        return default if value is None else value

    def text(self, name: str) -> str:
        # Half of a surrogate pair could not be saved.
        return str(self.get(name, "")).encode("utf-8", "replace").decode()

    def number(self, name: str, default: float, low: float, high: float) -> float:
        value = self.data.get(name)
        if value is not None and not (isinstance(value, (int, float)) and low <= value <= high):
            raise RefusedError(f"The {name} must be a number from {low:g} to {high:g}.")
        return default if value is None else value

    def path(self) -> list[str | int]:
        path: list[Any] = self.get("path", [])
        if not all(isinstance(step, (str, int)) for step in path):
            raise RefusedError(f"The request's path is {brief(path)}.")
        return path

    def texts(self, name: str) -> list[str]:
        return [Request({name: item}).text(name) for item in self.get(name, [])]

    def parts(self, name: str) -> list[Request]:
        return [Request(Request({name: item}).get(name, {})) for item in self.get(name, [])]

    def position(self) -> list[float] | None:
        point = self.get("position", [])
        is_point = len(point) == 2 and all(isinstance(each, (int, float)) and math.isfinite(each) for each in point)
        return [round(each) for each in point] if is_point else None
