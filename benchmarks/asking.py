"""What an interface pays for its questions, in the example arena's content, and for moving a crowd.

usage: python benchmarks/asking.py
"""

import statistics
from functools import partial
from pathlib import Path

from measuring import FRAME, announce, check, times

import buffkit

CONTENT = Path(__file__).parents[1] / "examples" / "arena" / "content"
CROWD = 10_000


def say(name, work, count=300, each=1):
    print(f"{name}: {statistics.median(times(work, count)) / each * 1e6:,.2f} µs")


def skirmish(content):
    world = buffkit.World(content, seed=1)
    hero = world.spawn("hero", stats={"max_health": 1e9})
    monsters = [world.spawn("grunt", position=(3 + x, 0), stats={"max_health": 1e9}) for x in range(9)]
    for monster in monsters:
        hero.buffs.add("venom", monster)
    return world, hero, monsters


def second_of(world, hero, monsters):
    for _ in range(60):
        hero.cast("firebolt", monsters[0])
        world.tick(FRAME)


def move_one_by_one(moves):
    for actor, spot in moves:
        actor.position = spot


def main():
    announce("Questions, in a world of ten actors")
    content = buffkit.load(CONTENT)
    world, hero, monsters = skirmish(content)
    check(hero.preview("firebolt", monsters[0])[monsters[0]].damage.mean == 12, "the preview")
    say("explain a stat", partial(hero.explain, "speed"))
    say("a buff's tooltip", world.buffs.query(hero, "venom")[0].tooltip)
    say("an ability's tooltip", partial(world.tooltip, "abilities", "firebolt", hero))
    say("a refused can_use", partial(monsters[0].can_use, "claw", hero))
    say("a preview with no rolls", partial(hero.preview, "firebolt", monsters[0]))
    say("a busy frame", partial(second_of, world, hero, monsters), 20, 60)
    with buffkit.CombatLog(world):
        say("the same with a combat log", partial(second_of, world, hero, monsters), 20, 60)

    world = buffkit.World(content)
    crowd = [world.spawn() for _ in range(CROWD)]
    routes = [[(actor, (float(actor.id), lap / 10)) for actor in crowd] for lap in range(40)]
    say(f"each of {CROWD:,} moves, one by one", lambda: move_one_by_one(routes.pop()), 20, CROWD)
    say("the same with world.move", lambda: world.move(routes.pop()), 20, CROWD)


if __name__ == "__main__":
    main()
