"""Making a great many objects at once, without the garbage collector going through them."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def without_collecting(build: Callable[P, T]) -> Callable[P, T]:
    """Hold the garbage collector off for one call.

    It would go through the growing result again and again and find nothing, which for a large world or content takes
    most of the time.
    """

    @wraps(build)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        if not gc.isenabled():
            return build(*arguments, **keywords)
        gc.disable()
        try:
            return build(*arguments, **keywords)
        finally:
            gc.enable()

    return run
