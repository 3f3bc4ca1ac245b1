"""A host's functions whose annotations name things that exist only for a type checker."""

import functools
import sys

import pytest

import buffkit

HOST = """
from typing import TYPE_CHECKING, Annotated, Literal, Optional
if TYPE_CHECKING:
    import buffkit
    import engine
    from buffkit import Actor, Context

Steps = Annotated[int, "How far."]

def shove(
    context: Context,
    steps: Steps,
    axis: Literal["x", "y"] = "x",
    force: int | None = None,
    blame: Actor | None = None,
    friend: Optional[buffkit.Actor] = None,
    foe: Annotated["Actor", "Whom to face."] = None,
    sound: engine.Pool[engine.Sound] | int = None,
    odd: sys.no_such_thing = None,
) -> engine.Nothing:
    calls.append((steps, axis, force, blame, sound, odd))

def twice(x: engine.Number) -> engine.Number:
    return 2 * x

def ring(context: Context, bell: engine.Bell) -> None:
    calls.append(bell)
"""
FUTURE = "from __future__ import annotations\n"


# Before Python 3.14, only the future import lets such a module be imported at all.
@pytest.fixture(
    params=[FUTURE, ""] if sys.version_info >= (3, 14) else [FUTURE], ids=lambda text: f"future={bool(text)}"
)
def host(request):
    names = {"calls": [], "sys": sys}
    exec(request.param + HOST, names)
    return names


@pytest.mark.parametrize(
    "wrap", [lambda verb: verb, functools.partial, functools.cache], ids=["plain", "partial", "cached"]
)
def test_an_unresolved_hint_leaves_the_other_hints_in_force(arena, host, wrap):
    action = "{shove: 2.9, axis: y, force: 3.7, blame: owner, sound: 4, odd: 5}"
    _, orc = arena(f"effects: {{push: {{do: {action}}}}}", verbs={"shove": wrap(host["shove"])})
    orc.buffs.add("push")
    assert host["calls"] == [(2, "y", 3, orc, 4, 5)]


@pytest.mark.parametrize(
    ("field", "wanted"),
    [
        ("axis: z", "x, y"),
        *((f"{name}: 3", "an actor") for name in ("blame", "friend", "foe")),
    ],
)
def test_fields_are_checked_by_their_hints(problems, host, field, wanted):
    [problem] = problems(f"effects: {{push: {{do: {{shove: 1, {field}}}}}}}", verbs={"shove": host["shove"]})
    assert wanted in problem


def test_functions_and_calls_load_too(arena, host):
    given = {"functions": {"twice": host["twice"]}, "calls": {"ring": host["ring"]}}
    _, orc = arena("effects: {alarm: {do: {call: ring, with: {bell: twice(4)}}}}", **given)
    orc.buffs.add("alarm")
    assert host["calls"] == [8]
    with pytest.raises(buffkit.ContentError, match="bell"):
        buffkit.load({"effects": {"alarm": {"do": {"call": "ring"}}}}, **given)
