"""Keeping one world on the wall clock, and moving the actors of Evennia's objects between it and the database."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from buffkit.errors import BuffkitError, UnknownNameError
from buffkit.evennia import database
from buffkit.handles.actor import Actor
from buffkit.handles.results import Cue
from buffkit.snapshots.renames import Renames
from buffkit.world.content import Content
from buffkit.world.facade import World
from buffkit.world.internals import state_of

ROOM_SPACING = 1000.0
_BEAT_SECONDS = 1.0
_AUTOSAVE_SECONDS = 60.0


@dataclass
class _Member:
    """An Evennia object whose actor is in the world. It `is_touched` if its actor was asked for since it was stored."""

    holder: Any
    actor: Actor
    saved_at: float
    is_player: bool = False
    is_touched: bool = True


class Keeper:
    def __init__(
        self,
        content: Content,
        key: str,
        renames: Renames | None,
        drop: bool,
        clock: Callable[[], float],
        is_ours: Callable[[Any], bool],
    ) -> None:
        self._content = content
        self._key = key
        self._changes: dict[str, Any] = {"renames": renames, "drop": drop}
        self._clock = clock
        self._is_ours = is_ours
        self._world: World | None = None
        self._time = 0.0
        self._members: dict[int, _Member] = {}
        # The ids of the players whose stored actor has been refused, so that the log is told once.
        self._refused: set[int] = set()
        self._heart: Any = None
        self._is_stopping = False
        self._is_reloading = False

    def catch_up(self) -> World:
        if self._world is None:
            self._world = self._open()
            self._world.on_cue(self._tell)
            self.start_beating()
        if not state_of(self._world).depth:
            # A wall clock can be set back.
            before, self._time = self._time, self._clock()
            self._world.tick(max(0.0, self._time - before))
        return self._world

    def _open(self) -> World:
        self._time = self._clock()
        with _logging_errors():
            if (handover := database.take_handover(self._key)) is not None:
                world = World.restore(self._content, handover.world, on_error=database.log_error, **self._changes)
                holders = database.objects_by_id(id for id, _, _ in handover.actors)
                actors = {actor.id: actor for actor in world.actors}
                for id, actor_id, is_player in handover.actors:
                    if actor_id in actors and id in holders:
                        self._admit(holders[id], actors[actor_id], is_player)
                    elif actor_id in actors:
                        actors[actor_id].despawn()
                self._time = handover.saved_at
                return world
        return World(self._content, on_error=database.log_error)

    def start_beating(self) -> None:
        from twisted.internet.task import LoopingCall

        if self._heart is None:
            self._heart = LoopingCall(self._beat_safely)
            self._heart.start(_BEAT_SECONDS, now=False)

    def _beat_safely(self) -> None:
        # An exception would stop the beat for good, as when the database is locked for a moment.
        try:
            self.update()
        except Exception as error:
            database.log_error(repr(error))

    def update(self) -> None:
        self.catch_up()
        # After a restart, players are there already, or have gone, with no hook to say so.
        playing = {each.id: each for each in database.puppets() if self._is_ours(each)}
        for id in playing.keys() - self._refused:
            if id not in self._members or not self._members[id].is_player:
                self.log_in(playing[id])
        members = list(self._members.values())
        self._store([each for each in members if each.is_touched or self._time - each.saved_at >= _AUTOSAVE_SECONDS])
        for member in members:
            if member.is_player and member.holder.id not in playing:
                with _logging_errors():
                    self.release(member.holder)
        if self._is_reloading:
            self._hand_over()

    def _store(self, members: list[_Member]) -> None:
        """Together, so that a crash cannot come between the two halves of a trade."""
        if not members:
            return
        with database.transaction():
            for member in filter(self._is_present, members):
                with _logging_errors():
                    database.write_row(member.holder, database.Row(member.actor.save(), self._time, member.is_player))
        for member in members:
            member.saved_at, member.is_touched = self._time, False

    def _is_present(self, member: _Member) -> bool:
        assert self._world is not None
        with suppress(UnknownNameError):
            return bool(member.holder.pk) and self._world.actor(member.actor.id) == member.actor
        return False

    def _admit(self, holder: Any, actor: Actor, is_player: bool = False) -> _Member:
        actor.user_data = holder
        member = self._members[holder.id] = _Member(holder, actor, self._time, is_player)
        return member

    def member(self, holder: Any) -> _Member:
        world = self.catch_up()
        member = self._members.get(holder.id)
        # A database that is rolled back, as between tests, gives an id out again.
        if member is not None and member.holder.db_date_created != holder.db_date_created:
            self.forget(holder.id)
        elif member is not None and self._is_present(member):
            member.holder = member.actor.user_data = holder
            member.is_touched = True
            self.follow(holder)
            return member
        row = database.read_row(holder)
        if row is None:
            return self._admit(holder, holder.create_actor(world, _spot(holder)))
        away = max(0.0, self._time - row.saved_at)
        actor = world.adopt(row.actor, elapsed=away, position=_spot(holder), **self._changes)
        return self._admit(holder, actor, row.is_player)

    def follow(self, holder: Any) -> None:
        """Its actor, and that one's summons, go to the room that it is in."""
        member = self._members.get(holder.id)
        if member is not None and self._is_present(member) and _is_elsewhere(member.actor, spot := _spot(holder)):
            world = self.catch_up()
            world.move({actor: spot for actor in world.actors if member.actor in (actor, actor.summoner)})

    def log_in(self, holder: Any) -> None:
        """A player whose actor cannot be read can still come in and ask for help."""
        try:
            self.member(holder).is_player = True
        except BuffkitError as error:
            self._refused.add(holder.id)
            database.log_error(f"{holder.key}: {error}")

    def log_out(self, holder: Any) -> None:
        self._refused.discard(holder.id)
        with _logging_errors():
            self.release(holder)

    def release(self, holder: Any) -> None:
        self.catch_up()
        member = self._members.get(holder.id)
        if member is None:
            return
        self._store([each for each in self._members.values() if each.is_touched or each is member])
        if self._is_present(member):
            member.actor.leave()
        del self._members[holder.id]

    def forget(self, id: int) -> None:
        member = self._members.pop(id, None)
        if member is not None:
            member.actor.despawn()

    def stop(self, is_reload: bool) -> None:
        """Evennia tells each of its objects in turn that the server is stopping, so all but the first find no work."""
        if self._is_stopping:
            return
        self._is_stopping, self._is_reloading = True, is_reload
        self.catch_up()
        self._store(list(self._members.values()))
        if is_reload:
            self._hand_over()

    def _hand_over(self) -> None:
        assert self._world is not None
        present = [(id, each.actor.id, each.is_player) for id, each in self._members.items() if self._is_present(each)]
        with _logging_errors():
            database.leave_handover(self._key, database.Handover(self._world.save(), self._time, present))

    def _tell(self, cue: Cue) -> None:
        holder = (cue.target if isinstance(cue.target, Actor) else cue.source).user_data
        if holder is not None and holder.pk:
            holder.at_cue(cue)


def _spot(holder: Any) -> tuple[float, float]:
    """One that is in no room is alone."""
    return ROOM_SPACING * (holder.location or holder).id, 0.0


def _is_elsewhere(actor: Actor, spot: tuple[float, float]) -> bool:
    return abs(actor.position[0] - spot[0]) > ROOM_SPACING / 2


@contextmanager
def _logging_errors() -> Iterator[None]:
    """What is wrong with one actor must not stop the others."""
    try:
        yield
    except BuffkitError as error:
        database.log_error(error)
