"""How each field of a world's state is declared. Save, restore, fork, checksum, reload and mending follow from this.

A field is declared where its record's `__init__` first sets it, as in `self.stacks: Saved[float] = 1.0`. Then
`python tools/make_state_code.py` writes the code that follows from it; a test fails until that has been done.
"""

from typing import Annotated, TypeVar

T = TypeVar("T")

# Stored under its own name, unless it has its first value; copied by a fork; part of the checksum.
Saved = Annotated[T, "saved"]
# Saved and copied too, but by the code that builds the record, as its constructor needs it.
Given = Annotated[T, "given"]
# An index or a cache. It is set back to its first value, and built again from the saved fields.
Derived = Annotated[T, "derived"]
# It only matters within one call, or it belongs to the host. It is neither stored, nor copied, nor set back.
Transient = Annotated[T, "transient"]

# Whole numbers that mean something only in their own world. They are converted when an actor moves to another.
# A time on the world's clock, in units.
Moment = int
# A number from `WorldState.next_serial`.
Age = int

# By name, the world time at which each lock or cooldown is over. Those that have passed are not saved.
Deadlines = dict[str, int]
