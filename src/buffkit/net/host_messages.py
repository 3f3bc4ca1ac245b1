"""The host's own messages, as both ends handle them."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial

from buffkit.dispatch.running import host_failure
from buffkit.errors import HandlerError, UsageError
from buffkit.net import shapes
from buffkit.net.wire import encode


def packed(data: object, longest: int) -> tuple[object, int]:
    """A copy of the data as the other end will read it, and the size of a message that holds it."""
    try:
        message = encode({"type": "message", "data": shapes.free_form(data)})
    except (TypeError, ValueError, shapes.MisfitError) as error:
        raise UsageError(f"a message must be JSON data: {error}") from None
    if len(message) > longest:
        raise UsageError(f"a message of {len(message):,} bytes is beyond the limit of {longest:,}")
    return json.loads(message)["data"], len(message)


class Receivers:
    """The server's callbacks. They run between host calls, and so may do anything that the host can."""

    def __init__(self) -> None:
        self._added: dict[object, Callable[..., object]] = {}

    def add(self, callback: Callable[..., object]) -> Callable[[], None]:
        key = object()
        self._added[key] = callback
        return partial(self._remove, key)

    def _remove(self, key: object) -> None:
        self._added.pop(key, None)

    def tell(self, failures: list[HandlerError], *arguments: object) -> None:
        for key, callback in list(self._added.items()):
            try:
                if key in self._added:
                    callback(*arguments)
            except Exception as error:
                failures.append(host_failure(None, "a callback of on_message", error))
