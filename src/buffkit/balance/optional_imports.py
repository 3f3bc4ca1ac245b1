"""Importing what an optional feature needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from buffkit.errors import UsageError


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise UsageError(f'{feature} needs {error.name or "more"}: pip install "buffkit[{extra}]"') from error
