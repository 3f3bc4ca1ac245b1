import json

import pytest

import buffkit


@pytest.fixture
def move():
    """Take an actor out of its world, through JSON, into a new world whose time and seed are others."""

    def move(world, actor, **options):
        cave = buffkit.World(world.content, seed=99)
        cave.tick(123.456)
        cave.spawn(name="bat", team="green").despawn()
        return cave, cave.adopt(json.loads(json.dumps(actor.leave(), allow_nan=False, sort_keys=True)), **options)

    return move
