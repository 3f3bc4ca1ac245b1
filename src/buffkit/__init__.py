"""A gameplay ability system: buffs, stats, abilities, projectiles and areas, written as data.

The public interface is what this module exports, and what `buffkit.net`, `buffkit.net.websocket` and `buffkit.balance`
export. Every other module is private.
"""

from buffkit import old_pickles as _old_pickles
from buffkit.authoring.loading import load
from buffkit.authoring.reloader import Reloader
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.content.translations import Translation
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
from buffkit.explain.hits import HitResult, HitStep
from buffkit.handles.actor import Actor
from buffkit.handles.buff_component import BuffComponent
from buffkit.handles.buff_manager import BuffManager
from buffkit.handles.dice_roll import DiceRoll
from buffkit.handles.event_args import (
    BuffGained,
    BuffLost,
    Caught,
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
from buffkit.handles.event_tags import Events
from buffkit.handles.event_tags import EventTag as _EventTag
from buffkit.handles.explanation import Explanation, Modifier
from buffkit.handles.preview import Outcome, Preview, Spread
from buffkit.handles.question import Question
from buffkit.handles.random_stream import RandomStream
from buffkit.handles.results import CommitReason, CommitResult, Cue, Refusal, Tooltip, UseReason, UseResult
from buffkit.handles.senders import Area, Buff, Cast, Projectile, Sender
from buffkit.scenario.causes import Cause
from buffkit.scenario.combat_log import CombatLog
from buffkit.scenario.log import LogEntry
from buffkit.storage.recordings import Recording, record, replay
from buffkit.storage.saves import restore_file, save_file
from buffkit.world.content import Content, Info, Section
from buffkit.world.facade import ActionContext, World
from buffkit.world.scene import HitReport
from buffkit.world.scripts import BuffBase, Script, on
from buffkit.world.space import Space, Walls
from buffkit.world.turns import Turns

__version__ = "0.2.0"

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
    "Caught",
    "Cause",
    "CombatLog",
    "CommitReason",
    "CommitResult",
    "Content",
    "ContentError",
    "Cue",
    "DiceRoll",
    "Ended",
    "EventArgs",
    "Events",
    "Explanation",
    "GameplayTag",
    "HandlerError",
    "HitLanded",
    "HitReport",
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
    "Question",
    "RandomStream",
    "Recording",
    "Refusal",
    "Reloader",
    "RunawayError",
    "SaveError",
    "Script",
    "Section",
    "Sender",
    "Space",
    "Spread",
    "StackCountChanged",
    "StackOverflow",
    "Ticked",
    "Tooltip",
    "Translation",
    "Turns",
    "UnknownNameError",
    "UsageError",
    "UseReason",
    "UseResult",
    "Walls",
    "World",
    "load",
    "on",
    "record",
    "replay",
    "restore_file",
    "save_file",
]

_old_pickles.keep_old_modules({"EventTag": _EventTag, **{name: globals()[name] for name in __all__}})
