"""Random walks among random walls, areas and projectiles, held against plain geometry in every frame."""

import math
import os
import random
from itertools import pairwise

import pytest

import buffkit

# In the first three a chaser grazes a wall, four that chase each other meet, and a walker rattles between two walls.
SEEDS = [0, 23, 69, *range(1, int(os.environ.get("BUFFKIT_TEST_SEEDS", "25")) // 8)]
CONTENT = {
    "stats": {"speed": 6},
    "effects": {
        "marked": {},
        "shoved": {"motion": {"to": "polar(owner, 9, 360 * random())", "speed": 40}},
        "chasing": {"duration": 2, "motion": {"to": "caster", "speed": 7, "stay": True}},
    },
    "areas": {
        "ring": {"radius": 1, "grow": 0.4, "follows": True, "affects": "all", "aura": "marked", "duration": 4},
    },
    "projectiles": {
        name: {"pierce": "inf", "radius": 0.3, "duration": 3, "hits": "all", **path}
        for name, path in {
            "blade": {"orbit": {"radius": 2.5, "period": 0.9}},
            "hammer": {"orbit": {"radius": 0, "period": 0.7, "grow": 3}},
            "spark": {"speed": 15, "range": 50, "bounces": "inf"},
            "rocket": {"speed": 1, "accelerate": 6, "range": 50},
            "mine": {"speed": 8, "accelerate": -9, "range": 50},
        }.items()
    },
}


def side(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_nobody_leaves_a_room_or_slips_past_an_area_or_a_projectile(seed):
    chance = random.Random(seed)

    def spot():
        return chance.uniform(-3, 3), chance.uniform(-3, 3)

    angles = [math.tau * (corner + chance.uniform(-0.2, 0.2)) / 5 for corner in range(5)]
    corners = [(9 * math.cos(angle), 9 * math.sin(angle)) for angle in angles]
    room = list(pairwise([*corners, corners[0]]))
    walls = buffkit.Walls([*room, *((spot(), chance.choice([spot(), *corners])) for _ in range(3))])
    world = buffkit.World(buffkit.load(CONTENT), seed, space=walls)
    actors = [world.spawn(position=spot(), stats={"speed": chance.choice([2, 6, 30])}) for _ in range(5)]
    hits = set()
    world.subscribe("projectile.hit", lambda shot, args: hits.add((shot.id, args.target)))
    for _ in range(30):
        actor, other = chance.sample(actors, 2)
        actor.walk(spot())
        other.buffs.add(chance.choice(["shoved", "chasing"]), actor)
        shot = world.launch(chance.choice(list(CONTENT["projectiles"])), other, actor)
        world.place_area("ring", chance.choice([shot, other]), actor)
        for _ in range(12):
            world.tick(1 / 30)
            for actor in actors:
                here = actor.position
                assert all(side(*wall, here) > 0 for wall in room)
                rings = [ring for ring in world.areas if math.dist(ring.position, here) <= ring.radius + 1e-9]
                assert len(list(world.buffs.query(actor, "marked"))) == sum(
                    walls.can_see(ring.position, here) for ring in rings
                )
                for shot in world.projectiles:
                    assert shot.name != "spark" or all(side(*wall, shot.position) > 0 for wall in room)
                    is_touching = math.dist(shot.position, here) < shot.radius + actor.radius - 1e-6
                    assert not is_touching or shot.caster == actor or (shot.id, actor) in hits
    assert hits


@pytest.mark.parametrize("seed", SEEDS)
def test_nobody_gets_out_of_a_solid_ring_or_into_a_solid_block(seed):
    chance = random.Random(seed)
    areas = {"cage": {"radius": 6, "solid": True}, "block": {"length": 4, "width": 2, "solid": True}}
    world = buffkit.World(buffkit.load(CONTENT | {"areas": areas}), seed)
    actors = [world.spawn(position=(-1, y), stats={"speed": chance.choice([2, 6, 30])}) for y in range(4)]
    world.place_area("cage", (0, 0), actors[0])
    world.place_area("block", (0, 0), actors[0])
    furthest = 0
    for _ in range(30):
        actor, other = chance.sample(actors, 2)
        actor.walk((chance.uniform(-1, 1), chance.uniform(-1, 1)))
        other.buffs.add(chance.choice(["shoved", "chasing"]), actor)
        for _ in range(12):
            world.tick(1 / 30)
            assert not any(0 < x < 4 and abs(y) < 1 for x, y in (each.position for each in actors))
            furthest = max(furthest, *(math.hypot(*each.position) for each in actors))
    assert 5 < furthest < 6.03


@pytest.mark.parametrize(
    ("formula", "matters"), [("1", False), ("owner.facing", True), ("bearing(owner, caster)", True)]
)
def test_the_checksum_counts_a_turn_where_the_content_can_tell(formula, matters):
    content = buffkit.load({"stats": {"speed": 1}, "effects": {"stab": {"do": {"damage": formula}}}})
    worlds = [buffkit.World(content, 1), buffkit.World(content, 1)]
    for world, direction in zip(worlds, [(1, 0), (0, 1)], strict=True):
        actor = world.spawn()
        actor.walk(direction)
        actor.walk(None)
    assert (worlds[0].checksum() != worlds[1].checksum()) == matters
    assert "gaze" in worlds[0].difference(worlds[1])
