"""What lies behind the public classes, for the packages above `world`, which touch no private attribute themselves."""

from __future__ import annotations

from typing import Any

from buffkit.bridge.bridge import EventView, Handle
from buffkit.bridge.observers import Observers
from buffkit.content.extensions import Extensions
from buffkit.content.source import Document
from buffkit.definitions.library import Library
from buffkit.handles.actor import Actor
from buffkit.state.work import Event
from buffkit.state.world import WorldState
from buffkit.world.content import Content
from buffkit.world.facade import OnError, World
from buffkit.world.hosting import Hosting
from buffkit.world.space import Space


def bridge_of(world: World) -> Hosting:
    return world._bridge


def state_of(world: World) -> WorldState:
    return world._bridge.state


def record_of(handle: Handle) -> Any:
    """The state of an actor or sender. Use `Bridge.record` for a handle that the host gave, as that checks it."""
    return handle._record


def observers_of(actor: Actor) -> Observers:
    return actor._observers


def event_of(args: EventView) -> Event:
    return args._event


def library_of(content: Content) -> Library:
    return content._library


def documents_of(content: Content) -> list[Document]:
    return content._documents


def extensions_of(content: Content) -> Extensions:
    return content._extensions


def has_digest(content: Content, stored: object) -> bool:
    """Whether a stored file was made with this content, by this release or an earlier one."""
    return content._has_digest(stored)


def restore_with_extras(
    content: Content, data: object, on_error: OnError, space: Space | None = None
) -> tuple[World, list[object]]:
    """As `World.restore`, and also the extra values that were saved with the world."""
    return World._restored(content, data, None, False, on_error, space)


def fork_with_extras(world: World, extras: list[object], on_error: OnError) -> tuple[World, list[object]]:
    """As `World.fork`, and also the fork's own copies of `extras`."""
    return world._forked(None, on_error, extras)
