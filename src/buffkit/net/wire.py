"""What both ends share: the version, messages as JSON, and patches. `docs/wire-format.md` is the specification."""

from __future__ import annotations

import json
import math
from typing import Any, NoReturn

from buffkit.clock import SECOND, to_units
from buffkit.errors import BuffkitError, brief, printable

PROTOCOL = 1
# Raised by additions that a client has to say that it understands.
REVISION = 1
LONGEST_COMMAND = 4096
LONGEST_UPDATE = 64 * 1024 * 1024
# The bound on a target's coordinates: far beyond any map, and near enough that no distance overflows.
FARTHEST = 1e12
# Seconds for which a server holds an early use, unless its snapshot says otherwise.
GRACE = 0.1
LONGEST_GRACE = 10.0
FASTEST = 1e6
# The ids of what a replica predicts start here, beyond those of any world.
PROVISIONAL = 10**14

Json = dict[str, Any]

_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)


class LinkError(BuffkitError):
    """A connection was refused, or has ended."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        """The cause in one word, for programs."""
        self.reason = reason
        """The cause in English, for people."""

    def __str__(self) -> str:
        return printable(self.reason)


def encode(message: Json) -> bytes:
    return _ENCODER.encode(message).encode()


def extend(encoded: bytes, more: Json) -> bytes:
    """Add fields to an encoded message, so that what many clients share is encoded once."""
    return b"%b,%b" % (encoded[:-1], encode(more)[1:]) if more else encoded


def farewell(error: LinkError) -> bytes:
    return encode({"type": "close", "code": error.code, "reason": error.reason})


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def decode(message: object, longest: int) -> Json:
    if not isinstance(message, (bytes, bytearray, memoryview, str)):
        raise LinkError("malformed", f"a message must be bytes, but is {type(message).__name__}")
    if len(message) > longest:
        raise LinkError("oversized", f"a message of {len(message):,} bytes is beyond the limit of {longest:,}")
    try:
        text = message if isinstance(message, str) else str(message, "utf-8")
        decoded = json.loads(text, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise LinkError("malformed", f"a message is not UTF-8 JSON: {error}") from None
    if not isinstance(decoded, dict) or not isinstance(decoded.get("type"), str):
        raise LinkError("malformed", "a message must be a JSON object with a 'type'")
    return decoded


def check_versions(message: Json, digest: str | None, theirs: str, ours: str) -> None:
    """Judge the other end's `hello` or `snapshot`. An end that has no content goes with any."""
    protocol = message.get("protocol")
    if type(protocol) is not int or protocol != PROTOCOL:
        reason = f"the {theirs} speaks protocol version {brief(protocol)}, but the {ours} version {PROTOCOL}"
        raise LinkError("protocol", reason)
    content = message.get("content")
    if content is not None and digest is not None and content != digest:
        reason = f"the {theirs} has different content ({brief(content)}) from the {ours} ('{digest}')"
        raise LinkError("content", f"{reason}; load the same files at both ends")


def number(value: float) -> float | str:
    """JSON has no infinity, and whole numbers are shorter without their point."""
    if -1e15 < value < 1e15:
        return int(value) if value.is_integer() else value
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return 0 if math.isnan(value) else value


def seconds(time: float) -> float | str:
    """Nine places are enough to get the same count of units back."""
    return number(round(time / SECOND, 9))


def units(time: float) -> int:
    return int(to_units(time))


def point(x: float, y: float) -> list[object]:
    return [number(x), number(y)]


def difference(old: Json, new: Json) -> Json:
    """The JSON Merge Patch (RFC 7386) that turns `old` into `new`."""
    patch: Json = {key: None for key in old if key not in new}
    for key, value in new.items():
        before = old.get(key)
        if before != value:
            patch[key] = difference(before, value) if isinstance(before, dict) and isinstance(value, dict) else value
    return patch


def patched(old: object, patch: object) -> Any:
    """Apply a merge patch, and leave `old` as it is."""
    if not isinstance(patch, dict):
        return patch
    new = dict(old) if isinstance(old, dict) else {}
    for key, value in patch.items():
        if value is None:
            new.pop(key, None)
        else:
            new[key] = patched(new.get(key), value)
    return new
