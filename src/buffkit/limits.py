"""The bounds on content and on what it may make a world do. `docs/limits.md` states each of them."""

from typing import Final

FILE_BYTES: Final = 16 * 1024 * 1024
BUNDLE_BYTES: Final = 256 * 1024 * 1024
NESTING: Final = 64
ALIAS_VALUES: Final = 200_000
DICT_VALUES: Final = 5_000_000

FORMULA_LENGTH: Final = 4_000
FORMULA_DEPTH: Final = 100
EXPONENT: Final = 1_000_000
ITEMS: Final = 100_000
LIST_DEPTH: Final = 16
LIVE_DEPTH: Final = 100

CHAIN_DEPTH: Final = 32
CUTS_AT_FULL_DEPTH: Final = 100
DEPTH_AFTER_CUTS: Final = 4
SETTLING_HANDLERS: Final = 1_000_000
SETTLING_CALLBACKS: Final = 2_000_000
SETTLING_LOOP_TURNS: Final = 2_000_000

# A timer is "hasty" when another timer sets it for less than this many seconds ahead.
HASTY_SECONDS: Final = 0.0001
HASTY_IN_A_ROW: Final = 100_000
INSTANT_IN_A_ROW: Final = 1_000
HASTY_AT_ONE_INSTANT: Final = 200_000

LONGEST_TICK: Final = 1e9
WAIT_FRAMES: Final = 10_000_000
