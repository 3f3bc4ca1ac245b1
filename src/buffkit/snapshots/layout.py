"""The fields of a save that are the plain attributes of a record, each with its type and the default that is left out.

These names are the stored format: a record's attribute may be renamed only if its name here is kept.
"""

from __future__ import annotations

import math
from typing import Literal

from buffkit.state import schedule

SAVE_FORMAT = 1

Type = Literal["number", "whole", "flag", "text", "actor", "sender", "value", "tags"]
Layout = tuple[tuple[str, Type, object], ...]

WORLD: Layout = (("time", "whole", 0), ("serial", "whole", 0), ("spawned", "whole", 0), ("acting", "actor", None))

ACTOR: Layout = (
    ("name", "text", ""),
    ("team", "text", None),
    ("tags", "tags", frozenset()),
    ("x", "number", 0.0),
    ("y", "number", 0.0),
    ("radius", "number", 0.5),
    ("summoner", "actor", None),
    ("dead", "flag", False),
    ("departed", "flag", False),
    ("gone", "flag", False),
)
STAT: Layout = (
    ("has_base", "flag", False),
    ("is_inherited", "flag", False),
    ("base", "number", 0.0),
    ("bonus", "number", 0.0),
)
POOL: Layout = (("stored", "number", 0.0), ("stored_high", "number", math.inf))
BLOW: Layout = (("source", "actor", None), ("sender", "sender", None), ("tags", "tags", frozenset()))

TIMED: Layout = (
    ("id", "whole", 0),
    ("origin", "whole", 0),
    ("elapsed", "number", 0.0),
    ("rate", "number", 1.0),
    ("expires", "number", math.inf),
    ("last_tick", "number", 0.0),
    ("period", "number", math.inf),
    ("skips", "flag", False),
)
RECHARGE: Layout = (*TIMED, ("spent", "whole", 1))
DOSE: Layout = (("stacks", "number", 1.0), ("expires", "number", math.inf))

_SENDER: Layout = (
    *TIMED,
    ("caster", "actor", None),
    ("owner", "actor", None),
    ("level", "whole", 1),
    ("ended", "flag", False),
    ("parent", "sender", None),
)
_POINT: Layout = (("x", "number", 0.0), ("y", "number", 0.0))
_HEADING: Layout = (("dx", "number", 1.0), ("dy", "number", 0.0))
SENDERS: dict[str, Layout] = {
    "effect": (
        *_SENDER,
        ("stacks", "number", 1.0),
        ("max_stacks", "number", math.inf),
        ("duration", "number", math.inf),
    ),
    "ability": (*_SENDER, ("target", "value", None), ("channelling", "flag", False)),
    "projectile": (
        *_SENDER,
        *_POINT,
        *_HEADING,
        ("aim", "value", None),
        ("quarry", "actor", None),
        ("spared", "actor", None),
        ("victim", "actor", None),
        ("speed", "number", 0.0),
        ("radius", "number", 0.0),
        ("range", "number", math.inf),
        ("pierce", "number", 1.0),
    ),
    "area": (*_SENDER, *_POINT, ("anchor", "actor", None)),
    "scenario": _SENDER,
}
SHAPE: Layout = (
    *_HEADING,
    ("radius", "number", 0.0),
    ("arc", "number", 360.0),
    ("length", "number", 0.0),
    ("width", "number", 0.0),
    ("is_strip", "flag", False),
)
EVENT: Layout = (
    *BLOW,
    ("target", "value", None),
    ("about", "actor", None),
    ("amount", "number", 0.0),
    ("raw", "number", 0.0),
    ("excess", "number", 0.0),
    ("absorbed", "number", 0.0),
)
TIMER: Layout = (("time", "whole", 0), ("serial", "whole", 0), ("streak", "whole", 0))
TIMER_KINDS = {
    "tick": schedule.TICK,
    "hit": schedule.HIT,
    "delay": schedule.DELAY,
    "completion": schedule.COMPLETION,
    "expiry": schedule.EXPIRY,
    "linger": schedule.LINGER,
    "recharge": schedule.RECHARGE,
}

SECTIONS = {
    "effect": "effects",
    "ability": "abilities",
    "projectile": "projectiles",
    "area": "areas",
    "scenario": "scenarios",
    "actor": "actors",
    "stat": "stats",
    "pool": "pools",
    "event": "events",
}
