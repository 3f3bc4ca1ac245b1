"""A replica's handles are the server's own classes, behind a bridge that lets no change through."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn

from buffkit import geometry
from buffkit.actions.names import ModifiedNumber
from buffkit.bridge import validation
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError, UnknownNameError, UsageError
from buffkit.formula.nodes import Formula, Node
from buffkit.handles.actor import Actor, Place
from buffkit.handles.results import UseResult
from buffkit.handles.senders import Area, Point
from buffkit.net.forecast import Input
from buffkit.net.holding import held_cast
from buffkit.net.predicting import Use
from buffkit.net.smoothing import Smoother
from buffkit.rules import abilities, ability_modifiers, charges, holding, movement, releasing, space
from buffkit.rules.settling import new_world
from buffkit.state.records import ActorState, AreaState, CastState, SenderState
from buffkit.state.world import Frame, frame_of
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting
from buffkit.world.internals import library_of


def refuse_change(*arguments: object, **keywords: object) -> NoReturn:
    raise UsageError(
        "a replica is read-only: only the server changes the world. A client asks with use, walk and so on"
    )


class ReplicaBridge(Hosting):
    renumbers = True

    def __init__(self, replica: Any, content: Content, on_error: Callable[[HandlerError], object] | None) -> None:
        super().__init__(replica, content, refuse_change, on_error)
        self.use(new_world(library_of(content), 0, self))
        self.replica = replica
        self.smoother = Smoother(self.state)

    def follow_calls(self) -> None:
        self.state.reports_calls = True

    def call_begins(self) -> None:
        refuse_change()

    def attach_script(self, sender: SenderState) -> None:
        """Scripts run only on the server."""

    def wrap(self, value: object) -> Any:
        if isinstance(value, ActorState) and value.handle is None:
            value.handle = ReplicaActor(self, value)
        return ReplicaArea(self, value) if isinstance(value, AreaState) else super().wrap(value)

    def hides(self, formula: Formula, frame: Frame) -> bool:
        if frame.sender.id and "ticks_left" in formula.reads:
            # A client is not sent when a buff ticks.
            return True
        cast, node = frame.sender, formula.node
        if isinstance(node, ModifiedNumber) and isinstance(cast, CastState):
            for buff, modifier in ability_modifiers.sources(cast.caster, cast.ability, node.path):
                if any(self.hides(amount, frame_of(self.state, buff)) for _, amount in modifier.operations):
                    return True
        return any(
            self._hides_number(_subject(node, frame), kind, name, frame) for node, kind, name in formula.numbers_read
        )

    def _hides_number(self, actor: object, kind: str, name: str, frame: Frame) -> bool:
        if not isinstance(actor, ActorState):
            return False
        # In what the server has sent, the environment also stands in for an actor that is out of sight.
        if actor.gone or (frame.sender.id > 0 and actor.id == 0):
            return True
        if kind == "charges":
            ability = self.state.library.abilities[name]
            return self.hides(ability.charges, charges.idle_frame(self.state, actor, ability))
        return self.actor(actor)._is_hidden(name)


def _subject(node: Node, frame: Frame) -> object:
    """Whose number a formula would read; `None` if that fails, as in a branch that is not taken."""
    rolls = frame.state.set_rolls
    drawn = 0 if rolls is None else rolls.drawn
    try:
        return node.value(frame)
    except HandlerError:
        return None
    finally:
        if rolls is not None:
            rolls.drawn = drawn


class ReplicaArea(Area):
    __slots__ = ()
    _bridge: ReplicaBridge

    @property
    def position(self) -> Point:
        return self._bridge.smoother.shifted(super().position, self._record.anchor)

    @property
    def inside(self) -> list[Actor]:
        # As the server says: whom it affects goes by its caster, who may be out of sight.
        members = space.nearest_first(self._bridge.state, list(self._record.members.values()), *self.position)
        return [self._bridge.actor(actor) for actor in members]


class ReplicaActor(Actor):
    __slots__ = ()
    _bridge: ReplicaBridge

    @property
    def position(self) -> Point:
        return self._bridge.smoother.shifted(space.locate(self._bridge.state, self._record), self._record)

    @position.setter
    def position(self, place: Place) -> None:
        refuse_change()

    def _is_hidden(self, name: str) -> bool:
        library = self._bridge.state.library
        definition = library.stats.get(name) or library.pools.get(name)
        if definition is None or definition.visible == "all":
            return False
        return definition.visible == "server" or self.id not in self._bridge.replica._picture.tables["own"]

    def _require_visible(self, name: str) -> None:
        if self._is_hidden(name):
            raise UnknownNameError(f"the '{name}' of {self.name} is hidden from this client by its 'visible'")

    def __getitem__(self, name: str) -> float:
        self._require_visible(name)
        return super().__getitem__(name)

    def base(self, stat: str) -> float:
        self._require_visible(stat)
        return super().base(stat)

    def watch(self, name: str, callback: Callable[[float, float], object]) -> Callable[[], None]:
        last = self[name]

        def read() -> float:
            # While it is hidden it keeps the value that it was last seen to have.
            nonlocal last
            last = last if self._is_hidden(name) else self[name]
            return last

        return self._observers.add_for_number(read, validation.callback(callback))

    def preview(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise UsageError("a preview runs handlers, which a replica does not: ask the server, or show a tooltip")

    def _aim(self, target: Place | None) -> object:
        aim = self._target(target)
        return aim and space.actor_or_point(self._bridge.state, aim)

    def choose(self) -> NoReturn:
        """Not on a replica."""
        raise UsageError("a replica has neither plans nor rolls; call choose on the server, and send a cue")

    def _terms(self, ability: AbilityDef, level: int | None, vars: Mapping[str, Any] | None, owned: bool) -> None:
        if level is not None or vars is not None or owned is not True:
            raise UsageError("a client cannot pass level, vars or owned; only the server can")

    def use(
        self,
        ability: str,
        target: Place | None = None,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> UseResult:
        """Ask the server, and show the predicted result at once. `Replica.on_answer` gets the real one."""
        self._terms(self._ability(ability), level, vars, owned)
        result: UseResult = self._bridge.replica._use(Use(self._record, self._ability(ability), self._aim(target)))
        return result

    def can_use(
        self,
        ability: str,
        target: Place | None = None,
        *,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> UseResult:
        """What `use` would predict. It sends nothing."""
        self._terms(self._ability(ability), level, vars, owned)
        use = Use(self._record, self._ability(ability), self._aim(target))
        result: UseResult = self._bridge.replica._predictor.judge(use)
        return result

    def _is_commanded(self) -> bool:
        return self._bridge.replica._predictor.objection(self._record) is None

    def _command(self, kind: str, input: Input, **fields: object) -> None:
        replica = self._bridge.replica
        if replica.connected and not self._is_commanded():
            raise UsageError(f"a replica is read-only, and this client does not control {self.name}")
        replica._send(input, kind, fields)
        replica._announce()

    def walk(self, direction: Collection[float] | None) -> None:
        """Ask the server, and set off at once. If the actor is walking that way already, nothing is sent."""
        dx, dy = (0.0, 0.0) if direction is None else validation.pair(direction, "direction")
        longest = max(abs(dx), abs(dy))
        if longest and (reason := movement.why_cannot_walk(self._bridge.state, self._record)):
            raise UsageError(reason)
        dx, dy = (dx / longest, dy / longest) if longest else (0.0, 0.0)
        course = self._record.course
        heading = geometry.heading(0.0, 0.0, dx, dy) if longest else (0.0, 0.0)
        if heading != ((course.walk_x, course.walk_y) if course else (0.0, 0.0)) or not self._is_commanded():
            self._command("walk", Input(self._record, movement.walk, dx, dy), direction=[dx, dy])

    def release(self, ability: str, target: Place | None = None) -> None:
        """Ask the server to release a held cast or finish a channel, and show that at once."""
        definition, aim = self._ability(ability), self._aim(target)
        input, cast = Input(self._record, releasing.release, definition, aim), held_cast(self._record, definition)
        input.held = 0.0 if cast is None else max(0.0, holding.held(self._bridge.state, cast))
        self._command("release", input, ability=definition.name, target=aim, held=input.held)

    def interrupt(self, reason: str = "interrupted") -> None:
        """Ask the server to interrupt the actor's casts and channels, and show that at once."""
        if reason != "interrupted":
            raise UsageError("a client cannot choose the reason for an interruption")
        self._command("interrupt", Input(self._record, abilities.interrupt, reason))
