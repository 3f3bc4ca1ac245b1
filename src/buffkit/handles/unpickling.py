"""Results that an earlier release pickled. Their fields are stored by position, so a new field must come last."""

from __future__ import annotations

from dataclasses import fields
from typing import Any


def restore_fields(result: Any, state: list[object]) -> None:
    """The fields that `state` lacks take their defaults."""
    for index, field in enumerate(fields(result)):
        object.__setattr__(result, field.name, state[index] if index < len(state) else field.default)
