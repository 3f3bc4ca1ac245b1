"""The bounds on content and on what it may make a world do. The manual's table is made from these comments."""

from typing import Final

# Bytes in a YAML, JSON, CSV or TSV file.
FILE_BYTES: Final = 16 * 1024 * 1024
# Bytes in a workbook, once it is unpacked.
WORKBOOK_BYTES: Final = 128 * 1024 * 1024
# Bytes in a bundle.
BUNDLE_BYTES: Final = 256 * 1024 * 1024
# Nesting depth of maps and lists, in content and in a script's attributes.
NESTING: Final = 64
# Values that the aliases of one YAML file expand to.
ALIAS_VALUES: Final = 200_000
# Values in a dict passed to `load`.
DICT_VALUES: Final = 5_000_000

# Characters in a formula.
FORMULA_LENGTH: Final = 4_000
# Nesting depth of a formula. Each extra term of a sum counts as one level.
FORMULA_DEPTH: Final = 100
# Macros that one `run` leads to, counting those that they run.
MACRO_RUNS: Final = 2_000
# Nesting depth of macros that run macros.
MACRO_DEPTH: Final = 16
# Size of an exponent. The result must also fit a float.
EXPONENT: Final = 1_000_000
# Length of a `range`, list or string that a formula makes, including inner lists. Also the dice in a `roll`.
ITEMS: Final = 100_000
# Nesting depth of lists in a formula's value.
LIST_DEPTH: Final = 16
# Length of a chain of live values, each of which reads the next.
LIVE_DEPTH: Final = 100

# Depth of a chain of handlers, each caused by the one before.
CHAIN_DEPTH: Final = 32
# Chains that may reach that depth in one settling. More than this means that a runaway is branching.
CUTS_AT_FULL_DEPTH: Final = 100
# Depth of a chain of handlers for the rest of a settling in which a runaway has branched.
DEPTH_AFTER_CUTS: Final = 4
# Handlers in one settling.
SETTLING_HANDLERS: Final = 1_000_000
# Calls to the host's subscribers in one settling.
SETTLING_CALLBACKS: Final = 2_000_000
# Loop iterations in one settling: `for` items, ticks on a clock, and buffs checked on an actor that has over 1,000.
SETTLING_LOOP_TURNS: Final = 2_000_000
# Times that one buff's `team` or `area` may come into force in one settling.
SETTLING_SWITCHES: Final = 1_000
# Living buffs, projectiles or areas of one definition, summons of one kind, or waiting runs of one `after`.
POPULATION: Final = 250_000
# Dead summons that stay in the world, in content that uses `corpses` or targets the dead.
SUMMONED_CORPSES: Final = 100
# Generations of summoners that have left the world and can still be reached through `summoner`.
DEPARTED_SUMMONERS: Final = 8

# Seconds. A timer that another timer sets, such as the next tick, counts as very short if it is due sooner than this.
RAPID_SECONDS: Final = 0.0001
# Very short timers in a row, each set by the one before.
RAPID_IN_A_ROW: Final = 100_000
# Timers in a row with no time at all between them, as with `after: 0`.
INSTANT_IN_A_ROW: Final = 1_000
# Very short timers at one instant.
RAPID_AT_ONE_INSTANT: Final = 200_000

# Seconds in one straight step of a chase, or of a homing projectile whose target is moving.
CHASE_STEP: Final = 1 / 30
# Seconds between two looks at a condition, speed or rate that rests on `regen` or `progress`.
PULSE: Final = 0.1
# The speed of an actor, the acceleration of a projectile, and `regen`.
FASTEST: Final = 1e15

# Seconds in one `world.tick`, `wait` or `fight`.
LONGEST_TICK: Final = 1e9
# Frames in one `wait` or `fight`.
WAIT_FRAMES: Final = 10_000_000

# Seconds after the cast time that a preview waits for projectiles, delays and a channel.
PREVIEW_SECONDS: Final = 10.0
# Samples in one preview.
PREVIEW_SAMPLES: Final = 10_000
# Distance ahead for which the host's space is asked about obstacles, for a projectile with unlimited range.
OBSTACLE_REACH: Final = 10_000.0

# Seconds in a beat of a `fight`: how often a plan acts when no cooldown or cast time slows it down.
PLAN_BEAT: Final = 0.1
# Uses of abilities by one actor's plan in one beat, or in one turn.
PLAN_USES: Final = 1_000
# Rounds in one `rounds` step.
ROUNDS: Final = 1_000_000
# Seconds that a turn waits for its cast and its projectiles.
TURN_SECONDS: Final = 60

# Failed runs whose seeds a balance run lists. All failures are still counted, and appear in its CSV.
FAILURES_LISTED: Final = 1_000
# Sets of values that one `tune` tries.
TUNING_TRIALS: Final = 200
# Actors or teams in one table of match-ups.
CONTENDERS: Final = 100
# Runs after which `--precision FIGURE=…` gives up on a figure that cannot be told from 0.
RUNS_NEAR_ZERO: Final = 10_000
# Seconds that a balance run waits for a Dask scheduler to answer.
CLUSTER_SECONDS: Final = 10
# Seconds that a balance run waits on a cluster that has no worker.
CLUSTER_IDLE_SECONDS: Final = 20
