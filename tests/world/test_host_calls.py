"""Asking changes nothing, and each call that does change a world is in the table of host calls."""

import contextlib
import inspect
import random

import pytest
from generating import Author, Fight, seeds
from host_calls import INDIRECT, KINDS, questions

import buffkit
from buffkit import UsageError, World
from buffkit.bridge.calls import BY_NAME
from buffkit.net import Replica

SEEDS = seeds(8)


def members(cls):
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        if isinstance(member, property):
            yield from [f"{name}="] if member.fset and not name.startswith("_") else []
        elif callable(getattr(cls, name)) and (not name.startswith("_") or name in ("__getitem__", "__setitem__")):
            yield name


def test_every_public_method_is_a_declared_host_call_or_known_to_only_read():
    world = Fight(0).world
    reading = questions(world, *world.actors[:2])
    found = {(cls, name) for cls in [*KINDS, buffkit.BuffComponent] for name in members(cls)}
    forgotten = [
        f"{cls.__name__}.{name}"
        for cls, name in found
        if not {f"{cls.__name__}.{name}", f"{KINDS.get(cls)}.{name}"} & {*BY_NAME, *reading, *INDIRECT}
    ]
    assert forgotten == []
    assert set(BY_NAME) - {f"{KINDS.get(cls)}.{name}" for cls, name in found} == {
        *("vars.__setitem__", "random._draw", "turns._set_up", "turns._rank", "turns.end_turn")
    }


@pytest.mark.parametrize("name", ["spawn", "damage", "heal", "emit", "cue", "launch", "move", "space_changed"])
def test_a_replica_refuses_each_change(name):
    with pytest.raises(UsageError, match="read-only"):
        getattr(Replica(buffkit.load({})), name)()


def play_asking(seed, is_asking):
    chance = random.Random(seed)
    fight = None

    def ask(*_):
        nonlocal is_asking
        if not is_asking or fight is None:
            return
        # A preview runs scripts too.
        is_asking = False
        world = fight.world
        asked = questions(world, *(world.actor(chance.choice(fight.ids)) for _ in range(2)))
        for question in [asked["Actor.can_use"], *chance.sample(list(asked.values()), 3)]:
            # Such as `save`, which is refused until the world has settled.
            with contextlib.suppress(UsageError):
                question()
        is_asking = True

    class Curious(buffkit.BuffBase):
        on_create = on_merge = on_remove = on_tick = ask

    data = Author(seed).content()
    data["effects"]["e0"]["script"] = "curious"
    data["abilities"]["a0"]["do"] += [{"call": "ask"}, {"damage": "asked()"}]
    hosted = {"calls": {"ask": lambda context: ask()}, "functions": {"asked": lambda: ask() or 1}}
    fight = Fight(seed, buffkit.load(data, scripts={"curious": Curious}, **hosted))
    fight.world.subscribe("Event", ask)
    fight.world.on_cue(ask)
    for actor in map(fight.world.actor, fight.ids):
        actor.watch("health", ask)
        actor.buffs.on_changed(ask)
    for _ in range(12):
        fight.play(moves=1)
        ask()
    return fight.trace, fight.picture(), fight.world.checksum()


@pytest.mark.parametrize("seed", SEEDS)
def test_asking_from_any_callback_changes_nothing(seed):
    assert play_asking(seed, True) == play_asking(seed, False)


def test_asking_does_not_run_the_checks_early(tmp_path):
    curse = {"period": 1, "tick_at_start": True, "until": "has(owner, 'holy')", "on": {"period": {"damage": 10}}}
    content = buffkit.load({"effects": {"curse": curse}, "abilities": {"smite": {}}})
    world = World(content, 1)
    priest = world.spawn(tags="holy", abilities="smite")
    world.subscribe("effect.created", lambda sender, args: priest.can_use("smite"))
    with buffkit.record(world, tmp_path / "game.jsonl"):
        priest.buffs.add("curse")
    assert priest["health"] == buffkit.replay(content, tmp_path / "game.jsonl").actor(1)["health"] == 90
