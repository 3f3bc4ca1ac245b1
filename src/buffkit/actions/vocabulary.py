"""Every built-in verb and function, by name."""

from __future__ import annotations

from typing import Final

from buffkit.actions import (
    choice_verbs,
    combat_verbs,
    flow_verbs,
    math_functions,
    signal_verbs,
    space_functions,
    space_verbs,
    strikes,
    world_functions,
)

VERBS: Final = {
    verb.name: verb
    for verb in (
        *strikes.VERBS,
        *combat_verbs.VERBS,
        *space_verbs.VERBS,
        *flow_verbs.VERBS,
        *signal_verbs.VERBS,
        *choice_verbs.VERBS,
    )
}
FUNCTIONS: Final = {
    **math_functions.FUNCTIONS.declared,
    **world_functions.FUNCTIONS.declared,
    **space_functions.FUNCTIONS.declared,
}

# Those that the format was released with. Any other gives way to a host's own of the same name.
RESERVED_VERBS: Final = frozenset(
    "damage heal apply remove end cast interrupt recharge launch redirect area spawn despawn move revive set add let "  # noqa: SIM905
    "cancel if for after emit cue call".split()
)
RESERVED_KEYS: Final = frozenset(
    "to from do else tags with skip level stacks duration queued link take reason by at angle toward stats as where "  # noqa: SIM905
    "sort".split()
)
RESERVED_FUNCTIONS: Final = frozenset(
    "min max abs sqrt mod clamp floor ceil round curve lookup len first range random chance roll pick has tags_of "  # noqa: SIM905
    "buffs buff stacks_of enemies allies actors is_ally is_enemy projectiles areas distance point toward base cooldown "
    "charges casting".split()
)
