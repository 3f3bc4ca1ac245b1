"""Every built-in verb and function, by name."""

from __future__ import annotations

from typing import Final

from buffkit.actions import (
    combat_verbs,
    flow_verbs,
    math_functions,
    signal_verbs,
    space_verbs,
    strikes,
    world_functions,
)

VERBS: Final = {
    verb.name: verb
    for verb in (*strikes.VERBS, *combat_verbs.VERBS, *space_verbs.VERBS, *flow_verbs.VERBS, *signal_verbs.VERBS)
}
FUNCTIONS: Final = {**math_functions.FUNCTIONS.declared, **world_functions.FUNCTIONS.declared}
