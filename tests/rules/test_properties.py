import os
import random
import subprocess
import sys
from collections import Counter

import generating
import pytest
from generating import Fight, content_for

import buffkit

SEEDS = generating.seeds(25)


def unevenly(seed):
    chance = random.Random(seed)

    def cut(frames):
        marks = sorted(chance.randint(0, 4 * frames) / 4 for _ in range(3))
        return [end - start for start, end in zip([0, *marks], [*marks, frames], strict=True)]

    return cut


@pytest.mark.parametrize("seed", SEEDS)
def test_the_result_is_the_same_at_any_step_size(seed):
    content = content_for(seed)
    whole = Fight(seed, content).play()
    assert len(whole.trace) > 50
    for cut in (lambda frames: [1] * frames, unevenly(seed)):
        framed = Fight(seed, content).play(cut)
        assert framed.trace == whole.trace
        assert framed.picture() == whole.picture()


@pytest.mark.parametrize("seed", SEEDS)
def test_listening_changes_nothing(seed):
    content = content_for(seed)
    heard, unheard = Fight(seed, content).play(), Fight(seed, content, listen=False).play()
    assert unheard.picture()[:3] == heard.picture()[:3]
    assert unheard.trace == [item for item in heard.trace if len(item) == 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_content_fails_in_no_way_but_a_runaway(seed):
    assert [error for error in Fight(seed).play().errors if not isinstance(error, buffkit.RunawayError)] == []


def test_the_result_is_the_same_under_any_hash_seed():
    def digest(hash_seed):
        command = [sys.executable, generating.__file__, "6"]
        return int(subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": hash_seed}))

    assert digest("1") == digest("2") == generating.digest(range(6))


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_is_created_is_destroyed_exactly_once(seed):
    fight = Fight(seed).play()
    world = fight.world
    counts = {name: Counter() for name in ("begun", "ended")}
    for _, name, sender, *_ in (item for item in fight.trace if len(item) > 2):
        if name in ("effect.created", "projectile.launched", "area.created"):
            counts["begun"][sender] += 1
        elif name.endswith(".destroyed"):
            counts["ended"][sender] += 1
    living = [buff for actor in [world.environment, *world.actors] for buff in actor.buffs]
    counts["ended"].update(thing.id for thing in [*living, *world.projectiles, *world.areas])
    unmatched = set(counts["begun"]) - set(counts["ended"])
    assert unmatched <= fight.instants
    assert set(counts["ended"]) <= set(counts["begun"]) - fight.instants
    assert set(counts["begun"].values()) == set(counts["ended"].values()) == {1}


@pytest.mark.parametrize("seed", SEEDS)
def test_stats_return_exactly_to_their_base_when_the_buffs_end(seed):
    fight = Fight(seed)
    fresh = buffkit.World(fight.world.content).spawn()
    fight.play()
    for actor in map(fight.world.actor, fight.ids):
        # Each removal may set off handlers that apply more.
        for _ in range(50):
            for buff in actor.buffs:
                buff.end()
        if not actor.buffs:
            assert [actor[stat] for stat in generating.STATS] == [fresh[stat] for stat in generating.STATS]
    assert any(not actor.buffs for actor in map(fight.world.actor, fight.ids))
