"""The shapes of what a client sends."""

from __future__ import annotations

from buffkit.errors import brief
from buffkit.net import shapes
from buffkit.net.shapes import REQUIRED, Fields, MisfitError, optional, text, whole
from buffkit.net.wire import FARTHEST, LONGEST_COMMAND, Json, LinkError, check_versions, decode

_SPOT = shapes.pair(shapes.between(-FARTHEST, FARTHEST))
_TIME = optional(shapes.between(0, 1e60))
_INPUT: Fields = {"id": (whole, REQUIRED), "time": (_TIME, None), "actor": (whole, REQUIRED)}
_AIMED: Fields = {
    **_INPUT,
    "ability": (text, REQUIRED),
    "target": (optional(lambda aim: _SPOT(aim) if isinstance(aim, list) else whole(aim)), None),
}
_FIELDS: dict[str, Fields] = {
    "hello": {"content": (optional(text), None), "token": (optional(text), None), "revision": (whole, 0)},
    "use": _AIMED,
    "release": {**_AIMED, "held": (_TIME, None)},
    "interrupt": _INPUT,
    "answer": {**_INPUT, "question": (whole, REQUIRED), "option": (whole, REQUIRED)},
    "walk": {**_INPUT, "direction": (optional(_SPOT), None)},
    "message": {"data": (shapes.free_form, None)},
    "clock": {"time": (_TIME, None)},
}
_COMMANDS = {kind: shapes.record(fields) for kind, fields in _FIELDS.items()}


def read_command(message: object, digest: str) -> Json:
    decoded = decode(message, LONGEST_COMMAND)
    kind = decoded["type"]
    if kind not in _COMMANDS:
        raise LinkError(
            "malformed", f"a client's message has one of the types {', '.join(_COMMANDS)}, but this has {brief(kind)}"
        )
    if kind == "hello":
        check_versions(decoded, digest, "client", "server")
    try:
        command: Json = _COMMANDS[kind](decoded)
    except MisfitError as misfit:
        raise misfit.in_message(kind) from None
    return command | {"type": kind}
