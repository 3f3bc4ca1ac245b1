"""A gameplay ability system: buffs, stats, abilities, projectiles and areas, written as data.

What is exported here is the public interface. Every module below this one is private.
"""

from buffkit.authoring.loading import load
from buffkit.authoring.reloader import Reloader
from buffkit.errors import (
    BuffkitError,
    ContentError,
    HandlerError,
    MissingContentError,
    Problem,
    RunawayError,
    SaveError,
    UnknownNameError,
    UsageError,
)
from buffkit.scenario.causes import Cause
from buffkit.scenario.combat_log import CombatLog
from buffkit.scenario.log import LogEntry
from buffkit.storage.recordings import Recording, record, replay
from buffkit.storage.saves import restore_file, save_file
from buffkit.world.actor import Actor
from buffkit.world.args import (
    BuffGained,
    BuffLost,
    Ended,
    EventArgs,
    HitLanded,
    Merged,
    Pending,
    PendingBuff,
    PendingCast,
    PendingHit,
    StackCountChanged,
    StackOverflow,
    Ticked,
)
from buffkit.world.buffs import BuffComponent
from buffkit.world.content import Content, Info
from buffkit.world.event_tags import Events
from buffkit.world.explaining import Explanation, Modifier
from buffkit.world.facade import World
from buffkit.world.hits import HitResult, HitStep
from buffkit.world.manager import BuffManager
from buffkit.world.previews import Outcome, Preview, Spread
from buffkit.world.refusals import Refusal
from buffkit.world.results import ActionContext, CommitResult, Cue, UseResult
from buffkit.world.scripts import BuffBase, Script, on
from buffkit.world.senders import Area, Buff, Cast, Projectile, Sender
from buffkit.world.space import Space
from buffkit.world.tags import GameplayTag
from buffkit.world.tooltips import Tooltip
from buffkit.world.translations import Translation

__version__ = "0.1.0"

__all__ = [
    "ActionContext",
    "Actor",
    "Area",
    "Buff",
    "BuffBase",
    "BuffComponent",
    "BuffGained",
    "BuffLost",
    "BuffManager",
    "BuffkitError",
    "Cast",
    "Cause",
    "CombatLog",
    "CommitResult",
    "Content",
    "ContentError",
    "Cue",
    "Ended",
    "EventArgs",
    "Events",
    "Explanation",
    "GameplayTag",
    "HandlerError",
    "HitLanded",
    "HitResult",
    "HitStep",
    "Info",
    "LogEntry",
    "Merged",
    "MissingContentError",
    "Modifier",
    "Outcome",
    "Pending",
    "PendingBuff",
    "PendingCast",
    "PendingHit",
    "Preview",
    "Problem",
    "Projectile",
    "Recording",
    "Refusal",
    "Reloader",
    "RunawayError",
    "SaveError",
    "Script",
    "Sender",
    "Space",
    "Spread",
    "StackCountChanged",
    "StackOverflow",
    "Ticked",
    "Tooltip",
    "Translation",
    "UnknownNameError",
    "UsageError",
    "UseResult",
    "World",
    "load",
    "on",
    "record",
    "replay",
    "restore_file",
    "save_file",
]
