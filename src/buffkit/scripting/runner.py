"""Running scripts. A script's hooks and `event_map` become ordinary handlers, so one dispatch serves both."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from zlib import crc32

from buffkit import events
from buffkit.actions.signal_verbs import Hook
from buffkit.bridge.bridge import Bridge, EventView
from buffkit.definitions.base import HEAR_OWNER, HEAR_SELF, HEARING, Handler, HandlerTable
from buffkit.definitions.senders import SenderDef
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import discharge, enlist
from buffkit.dispatch.dormancy import is_active
from buffkit.dispatch.running import host_failure
from buffkit.errors import HandlerError, UsageError
from buffkit.events import EventCatalogue, EventType
from buffkit.handles.event_tags import events_named
from buffkit.rules.ending import end
from buffkit.rules.membership import track_dormancy_for
from buffkit.rules.settling import settle
from buffkit.scripting.event_maps import Listening, Scripted, listening, overrides
from buffkit.state.records import BuffState, ScriptState, SenderState
from buffkit.state.trace import HANDLER
from buffkit.state.world import Frame

# Each hook, its event, and the field of that event that it is given.
_HOOKS = (
    ("on_create", events.EFFECT_CREATED, ""),
    ("on_merge", events.EFFECT_MERGED, "incoming"),
    ("on_remove", events.EFFECT_DESTROYED, "reason"),
)
# Below the rank of any handler in content, so that a script goes first.
_FIRST_RANK = -(2**40)


def hearing(catalogue: EventCatalogue, kind: str, event: Any, how: Listening) -> tuple[list[EventType], int]:
    """The events that a key of an `event_map` stands for, and whose they are."""
    types = events_named(catalogue, event, kind)
    own = [type for type in types if type.own and type.family == kind]
    hear = HEARING.index(how.hear) if how.hear else HEAR_SELF if own else HEAR_OWNER
    if (hear == HEAR_SELF and not own) or (hear != HEAR_SELF and kind != "effect"):
        raise UsageError(f"{event} is not one of this {kind}'s own events, and only effects listen to others")
    return own if hear == HEAR_SELF else types, hear


def _bound(script: Scripted, handler: Callable[..., object]) -> Callable[..., object]:
    """A class's handler as its instance calls it: a method by name, so that a subclass can override it."""
    name = getattr(handler, "__name__", "")
    if any(cls.__dict__.get(name) is handler for cls in type(script).__mro__):
        method: Callable[..., object] = getattr(script, name)
        return method
    takes_self = inspect.isfunction(handler) and handler.__code__.co_argcount >= 3
    return handler.__get__(script) if takes_self else handler


def bound_event_map(script: Scripted) -> dict[Any, Callable[..., object]]:
    return {event: _bound(script, handler) for event, handler in type(script).event_map.items()}


class Scripting:
    def __init__(self, bridge: Bridge, world: object, classes: Mapping[str, type[Scripted]]) -> None:
        self.bridge = bridge
        self.world = world
        self.classes = classes
        self.ticking: dict[int, BuffState] = {}
        self.handlers: dict[tuple[SenderDef, object, Listening], Handler] = {}
        self.tables: dict[tuple[SenderDef, tuple[tuple[object, Listening], ...]], HandlerTable] = {}

    def attach(self, sender: SenderState) -> None:
        script = self.instantiate(sender)
        self.call(sender, type(script).__init__, script)

    def instantiate(self, sender: SenderState) -> Scripted:
        """Give a sender an instance of its script, without running any of the script's code."""
        assert sender.definition.script is not None
        cls = self.classes[sender.definition.script]
        script = cls.__new__(cls)
        script.sender = self.bridge.wrap(sender)
        script.world = self.world
        script.event_map = bound_event_map(script)
        sender.script = ScriptState(script, HandlerTable([]))
        if isinstance(sender, BuffState) and not sender.ended and self.is_ticking(cls):
            self.ticking[sender.id] = sender
        return script

    def adopt(self, sender: SenderState, old: Scripted, attributes: dict[str, Any]) -> None:
        """After a reload a sender keeps its script, or, if the class is another now, that script's attributes."""
        script = self.instantiate(sender)
        assert sender.script is not None
        if type(script) is type(old):
            sender.script.instance = old
            events = self.bridge.state.library.events
            kind = sender.definition.kind
            old.event_map = {event: run for event, run in old.event_map.items() if events.find(str(event), kind)}
        else:
            for name, value in attributes.items():
                object.__setattr__(script, name, value)
        self.follow_event_map(sender)

    @staticmethod
    def is_ticking(cls: type[Scripted]) -> bool:
        return overrides(cls, "on_tick") or overrides(cls, "should_stop")

    def call(self, sender: SenderState, method: Callable[..., object], *arguments: object) -> object:
        journal = self.bridge.journal
        if journal is None:
            return self.run(sender, method, *arguments)
        event = next((argument._event for argument in arguments if isinstance(argument, EventView)), None)
        return journal.run_script(sender, event, partial(self.run, sender, method, *arguments))

    def run(self, sender: SenderState, method: Callable[..., object], *arguments: object) -> object:
        """Run a script's code, and then follow whatever it has done to its `event_map`."""
        try:
            try:
                return method(*arguments)
            finally:
                self.follow_event_map(sender)
        except BaseException as error:
            name = getattr(method, "__qualname__", "a handler")
            failure = host_failure(self.bridge.state, f"the script's {name}", error)
            failure.locate(sender.definition.place)
            raise failure from failure.__cause__

    def follow_event_map(self, sender: SenderState) -> None:
        held = sender.script
        assert held is not None and isinstance(held.instance, Scripted)
        entries = tuple((event, listening(handler, event)) for event, handler in held.instance.event_map.items())
        key = (sender.definition, entries)
        table = self.tables.get(key)
        if table is None:
            hooks = self.hooks(sender.definition, type(held.instance))
            table = HandlerTable(hooks + [self.handler(sender.definition, event, how) for event, how in entries])
            self.tables[key] = table
        if table is not held.table and isinstance(sender, BuffState) and not sender.ended:
            discharge(self.bridge.state, sender, held.table)
            enlist(self.bridge.state, sender, table)
        held.table = table

    def hooks(self, definition: SenderDef, cls: type[Scripted]) -> list[Handler]:
        hooks = []
        for name, event, field in _HOOKS:
            if overrides(cls, name) or (name == "on_remove" and self.is_ticking(cls)):
                key = (definition, name, Listening())
                if key not in self.handlers:
                    body = Hook(partial(self.run_hook, name, field))
                    self.handlers[key] = Handler(f"script.{name}", definition.place, [event], HEAR_SELF, body)
                    self.handlers[key].order = float("-inf")
                hooks.append(self.handlers[key])
        return hooks

    def handler(self, definition: SenderDef, event: object, how: Listening) -> Handler:
        handler = self.handlers.get((definition, event, how))
        if handler is None:
            types, hear = hearing(self.bridge.state.library.events, definition.kind, event, how)
            handler = Handler(f"script.on.{event}", definition.place, types, hear, Hook(partial(self.run_entry, event)))
            track_dormancy_for(self.bridge.state, types)
            handler.order = how.order
            # Not by when it was first met, which a restored world would not know.
            declared = list(self.classes[definition.script or ""].event_map)
            handler.rank = _FIRST_RANK + (
                declared.index(event) if event in declared else len(declared) + crc32(handler.key.encode())
            )
            self.handlers[definition, event, how] = handler
        return handler

    def run_hook(self, name: str, field: str, frame: Frame) -> None:
        sender = frame.sender
        assert sender.script is not None and frame.event is not None
        if sender.ended:
            self.ticking.pop(sender.id, None)
        arguments = [self.bridge.wrap(frame.event.fields[field])] if field else []
        self.call(sender, getattr(sender.script.instance, name), *arguments)

    def run_entry(self, event: object, frame: Frame) -> None:
        held = frame.sender.script
        assert held is not None and isinstance(held.instance, Scripted) and frame.event is not None
        handler = held.instance.event_map.get(event)
        if handler is not None:
            self.call(frame.sender, handler, self.bridge.wrap(frame.event.sender), self.bridge.wrap(frame.event))

    def tick(self, dt: float) -> None:
        state = self.bridge.state
        buffs = list(self.ticking.values())
        stopping = set()
        for buff in buffs:
            if state.interrupt is not None:
                break
            if self.ask(buff, "should_stop"):
                stopping.add(buff.id)
            elif is_active(state, buff):
                self.ask(buff, "on_tick", dt)
        for buff in reversed(buffs):
            if buff.id in stopping or self.ask(buff, "should_stop"):
                end(state, buff, "stopped")
                settle(state)
            if buff.ended:
                self.ticking.pop(buff.id, None)

    def ask(self, buff: BuffState, hook: str, *arguments: object) -> bool:
        if buff.ended or buff.script is None:
            return False
        state = self.bridge.state
        answer = False
        outer = state.why
        if state.trace is not None:
            tracing.begin(state, HANDLER, f"script.{hook}", buff, buff.effect.place, outer)
        try:
            answer = bool(self.call(buff, getattr(buff.script.instance, hook), *arguments))
        except HandlerError as error:
            state.report(error)
        settle(state)
        state.why = outer
        return answer
