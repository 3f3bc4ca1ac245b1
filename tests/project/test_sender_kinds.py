"""The lists that cannot be made from the table of the kinds of sender still cover all of it."""

from typing import get_args

import pytest

import buffkit
from buffkit.events import SENDER_KINDS
from buffkit.handles.senders import HANDLE_CLASSES, SenderHandle
from buffkit.schema.sections import CONTENT
from buffkit.state.sender_kinds import KINDS, blank_sender
from buffkit.world.internals import bridge_of, library_of, record_of

SMALLEST = {"projectile": {"speed": 1}, "area": {"radius": 1}}


def test_the_events_know_the_same_kinds():
    assert tuple(KINDS) == SENDER_KINDS


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_each_kind_has_a_section_that_the_host_can_name(kind):
    assert kind.section in get_args(buffkit.Section)
    assert kind.section in [field.name for field in CONTENT.fields]
    assert buffkit.load({}).names(kind.section) == []


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_each_kind_has_an_exported_handle_for_its_own_record(kind):
    handle = HANDLE_CLASSES[kind.name]
    assert handle.__name__ in buffkit.__all__
    assert getattr(buffkit, handle.__name__) is handle
    assert f"`{handle.__name__}`" in buffkit.Sender.__doc__

    world = buffkit.World(buffkit.load({kind.section: {"one": SMALLEST.get(kind.name, {})}}))
    definition = getattr(library_of(world.content), kind.section)["one"]
    record = blank_sender(definition, record_of(world.spawn()))
    assert handle.__annotations__["_record"] == f"records.{type(record).__name__}"
    assert type(bridge_of(world).wrap(record)) is handle


def test_every_handle_class_has_a_kind():
    assert set(SenderHandle.__subclasses__()) == set(HANDLE_CLASSES.values())
