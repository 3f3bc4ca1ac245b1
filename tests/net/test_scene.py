"""`on_added` and `on_removed`, which a world and a replica share."""

import pytest
from generating import FRAME, Fight
from replicating import Client

import buffkit
from buffkit.net import Server

GAME = """
effects:
  rage: {while: owner.health < 50}
  burn: {duration: 2, merge: {max_stacks: 3}}
  jolt: {do: {damage: 1}}
projectiles: {arrow: {speed: 1, range: 2}}
areas: {fog: {radius: 1, duration: 3}}
"""


@pytest.fixture(params=["world", "replica"])
def watched(request, arena):
    """A world, its orc, and a function that gives what has come and gone since it was last called."""
    world, orc = arena(GAME)
    client = Client(Server(world)).sync() if request.param == "replica" else None
    view, told = client.replica if client else world, []
    view.on_added(lambda thing: told.append(f"+{thing.name}"))
    view.on_removed(lambda thing: told.append(f"-{thing.name}"))

    def news():
        if client:
            client.sync()
        return [told.pop(0) for _ in range(len(told))]

    return world, orc, news


def test_each_thing_is_added_and_removed_once(watched):
    world, orc, news = watched
    orc.buffs.add("burn"), orc.buffs.add("burn"), orc.buffs.add("jolt")
    world.launch("arrow", (0, 9), orc)
    world.place_area("fog", (5, 5), orc)
    assert news() == ["+burn", "+arrow", "+fog"]
    world.tick(5)
    assert sorted(news()) == ["-arrow", "-burn", "-fog"]


def test_a_buff_is_there_while_it_is_awake(watched):
    _, orc, news = watched
    orc.buffs.add("rage")
    assert news() == []
    orc["health"] = 10
    assert news() == ["+rage"]
    orc["health"] = 90
    assert news() == ["-rage"]
    orc.buffs.remove("rage")
    assert news() == []


def test_an_actor_comes_before_its_buffs_and_goes_after_them(watched):
    world, _, news = watched
    imp = world.spawn(name="imp", effects=["burn"])
    assert news() == ["+imp", "+burn"]
    imp.despawn()
    assert news() == ["-burn", "-imp"]


def test_a_reload_restarts_nothing(watched, write):
    world, orc, news = watched
    orc.buffs.add("burn")
    assert news() == ["+burn"]
    world.reload(buffkit.load(write(GAME)))
    assert news() == []
    world.tick(2)
    assert news() == ["-burn"]


def there(view):
    buffs = [buff for actor in [view.environment, *view.actors] for buff in actor.buffs if buff.active]
    return {*view.actors, *buffs, *view.projectiles, *view.areas}


@pytest.mark.parametrize("seed", range(6))
def test_what_was_added_and_not_removed_is_what_is_there(seed):
    fight = Fight(seed)
    client = Client(Server(fight.world)).sync()
    drawn = {view: there(view) for view in (fight.world, client.replica)}
    for view, things in drawn.items():
        view.on_added(lambda thing, things=things: things.add(thing) if thing not in things else pytest.fail("twice"))
        view.on_removed(things.remove)
    for _ in range(25):
        fight.world.tick(fight.move() * FRAME)
        client.sync()
        assert all(things == there(view) for view, things in drawn.items())
