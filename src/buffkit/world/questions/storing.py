"""Restoring, forking and reloading a world that has players, and may be waiting for one."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from buffkit.errors import MissingContentError
from buffkit.snapshots.renames import Names, Renames
from buffkit.snapshots.stored import Json, Stored
from buffkit.world import persistence
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting
from buffkit.world.questions import answering, checkpoints
from buffkit.world.questions.checkpoints import Checkpoint
from buffkit.world.questions.journal import Journal
from buffkit.world.turn_driver import TurnDriver


def open_journal(bridge: Hosting) -> Journal:
    journal = bridge.journal = Journal(bridge)
    return journal


def restore(bridge: Hosting, content: Content, data: Any, renames: Renames | None, drop: bool) -> list[object]:
    """As `persistence.restore`."""
    is_waiting = isinstance(data, Mapping) and data.get("journal") is not None
    # Before any handle is made, as by a script.
    journal = open_journal(bridge) if is_waiting else None
    extra = persistence.restore(bridge, content, data, renames, drop)
    if journal is not None or bridge.state.question is not None:
        with persistence.refusing(None, "save"):
            saved = Stored(persistence.with_plain_containers(data), "").field("journal")
            _fill(bridge.journal or open_journal(bridge), saved)
            if renames or not content._has_digest(data["content"]):
                _fit_to_content(bridge.journal, renames, drop)
    _follow_players(bridge)
    return extra


def fork(old: Hosting, new: Hosting, seed: int | None, extra: list[object], players: bool) -> list[object]:
    """As `persistence.fork`."""
    journal = None if old.state.question is None else open_journal(new)
    copies = persistence.fork(old, new, seed, extra)
    if old.initiative is not None:
        TurnDriver(new).rank_by(old.initiative[0])
    if old.journal is None and players:
        return copies
    if journal is not None:
        _fill(journal, Stored(old.journal.as_data(), "journal"))
        journal.seed = journal.seed if seed is None else seed
        journal.attach()
    if players:
        _follow_players(new)
        return copies
    # Handles follow what an answer makes again.
    handles = [new.wrap(each) for each in copies]
    answering.dismiss_players(new)
    return copies if journal is None else [new.unwrap(handle, "a value") for handle in handles]


def reload(bridge: Hosting, content: Content, renames: Renames | None, drop: bool) -> None:
    if bridge.journal is not None and not bridge.depth:
        bridge.journal.refuse_if_waiting()
    try:
        persistence.reload(bridge, content, renames, drop)
    finally:
        _follow_players(bridge)


def _follow_players(bridge: Hosting) -> None:
    state = bridge.state
    if bridge.journal is not None:
        bridge.journal.attach()
    elif state.library.asks and any(actor.player for actor in [state.environment, *state.present.values()]):
        bridge.expect_players()


def _fill(journal: Journal, saved: Stored) -> None:
    saved.field("start").field("world")
    journal.start = Checkpoint(copy.deepcopy(saved.field("start").value))
    journal.calls = [_map(entry) for entry in saved.field("calls").items()]
    journal.visits = {str(entry.key): _map(entry) for entry in saved.field("visits").entries()}
    journal.answers = [_answer(entry) for entry in saved.field("answers").items()]
    journal.asked_at = saved.field("events").whole()
    journal.seed = saved.field("seed").optional(Stored.whole)
    journal.is_stale = False


def _map(saved: Stored) -> Json:
    return {str(entry.key): copy.deepcopy(entry.value) for entry in saved.entries()}


def _answer(saved: Stored) -> Json:
    name, option = saved.field("name").text(), saved.field("option").text()
    return _map(saved) | {"name": name, "index": saved.field("index").whole(), "option": option}


def _fit_to_content(journal: Journal, renames: Renames | None, drop: bool) -> None:
    """The checkpoint is adapted as a save is, in a world of its own in which none of the host's code is run."""
    scratch = journal.bridge.world._blank_copy(None)._bridge
    open_journal(scratch).catch_up = lambda: None
    names = Names(scratch.state.library, renames)
    restorer = checkpoints.put_back(scratch, journal.start, names)
    if names.gone and not drop:
        raise MissingContentError(names.missing())
    persistence.start(scratch, restorer, checkpoints.dormancy(journal.start), True)
    journal.start = Checkpoint(checkpoints.take(scratch, restorer.actors.values()).data)
    words = {old: new for pairs in (renames or {}).values() for old, new in pairs.items()}
    for entry in [*journal.calls, *(entry for visit in journal.visits.values() for entry in visit.get("calls", ()))]:
        entry["args"] = _renamed(entry["args"], words)


def _renamed(arguments: list[object], words: Mapping[str, str]) -> list[object]:
    return [words.get(argument, argument) if isinstance(argument, str) else argument for argument in arguments]
