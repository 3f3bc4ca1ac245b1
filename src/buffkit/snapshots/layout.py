"""The names that the format of saves uses, beside those of the records' own fields, which are in `generated`."""

from __future__ import annotations

from buffkit.state.schedule import KIND_NAMES
from buffkit.state.sender_kinds import SECTION_OF

SAVE_FORMAT = 1
CHARACTER_FORMAT = 1

TIMER_KINDS = {name: kind for kind, name in enumerate(KIND_NAMES)}
SENDER_SECTIONS = {**SECTION_OF, "scenario": "scenarios"}
SECTIONS = {**SENDER_SECTIONS, "actor": "actors", "stat": "stats", "pool": "pools", "event": "events"}
# Among the timers, the kind of what counts events.
COUNTDOWN = "countdown"
