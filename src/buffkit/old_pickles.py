"""Pickles name classes by their module. These are the modules of released versions whose classes have since moved."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from types import ModuleType

_MOVED = ("args", "event_tags", "explaining", "hits", "previews", "refusals", "results", "tags", "tooltips")


def keep_old_modules(public: Mapping[str, object]) -> None:
    """Each is given all of the public names. Importing it imports `buffkit` first, and so finds it."""
    for name in _MOVED:
        module = sys.modules[f"buffkit.world.{name}"] = ModuleType(f"buffkit.world.{name}")
        vars(module).update(public)
