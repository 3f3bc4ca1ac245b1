"""The cost of moving a character with ten buffs between worlds, and what such moves leave behind.

usage: python benchmarks/characters.py [PASSERS]
The exit status is 1 if a target is missed. PASSERS, by default 100,000, is how many characters pass through one world.
"""

import gc
import json
import statistics
import sys
import time

from measuring import announce, check, judge

import buffkit

MONTH = 30 * 86400
CONTENT = buffkit.load(
    {
        "stats": {"strength": 10, "armour": 0},
        "pools": {"mana": {"max": 50}},
        "abilities": {"daily": {"cooldown": 86400}},
        "effects": {
            "mending": {"period": 1, "on": {"period": {"heal": 1}}},
            "poison": {"duration": 9, "period": 1, "vars": {"bite": "roll(3)"}, "on": {"period": {"damage": "bite"}}},
            "stew": {"duration": 1800, "modify": {"strength": {"add": 3}}},
            "flask": {"duration": 600, "offline": "pause", "modify": {"armour": {"add": 3}}},
            "ward": {"shield": 30},
            "thorns": {"on": {"damage.taken": {"damage": 1, "to": "event.source"}}},
            "cheat": {"on": {"damage.lethal": {"cooldown": 3600, "do": "cancel"}}},
            "frenzy": {"while": "owner.health < 30", "modify": {"strength": {"increase": 0.5}}},
            "item": {},
        },
    }
)


def hero_in(world):
    effects = [name for name in CONTENT.names("effects") if name != "item"]
    hero = world.spawn(name="ann", abilities="daily", effects=effects)
    hero.use("daily")
    for title in ("Flaming Sword", "Mail of the Bear"):
        hero.buffs.add("item", title=title, meta={"icon": "x.png"}, tags="gear", modify={"strength": {"add": 7}})
    return hero


def move_in(count):
    """One save and adoption in a world of so many actors."""
    world = buffkit.World(CONTENT, 1)
    for _ in range(count - 1):
        world.spawn(effects=["mending", "stew"])
    hero = hero_in(world)

    def move():
        began = time.process_time()
        twin = world.adopt(hero.save())
        seconds = time.process_time() - began
        check(len(twin.buffs) == 10 and twin["strength"] == hero["strength"], "the adopted actor differs")
        twin.leave()
        return seconds

    return move


def save_and_restore():
    world = buffkit.World(CONTENT, 1)
    hero_in(world)

    def copy():
        began = time.process_time()
        buffkit.World.restore(CONTENT, world.save())
        return time.process_time() - began

    return copy


def growth(passers):
    """In objects, from when the first thousand have passed."""
    world = buffkit.World(CONTENT, 1)
    row = hero_in(buffkit.World(CONTENT, 2)).save()
    counts = []
    for batch in (1000, passers):
        for _ in range(batch):
            hero = world.adopt(row)
            world.tick(0.25)
            hero.leave()
        gc.collect()
        counts.append(len(gc.get_objects()))
    return counts[1] - counts[0]


def main(passers="100000"):
    announce("A character with ten buffs")
    ways = {"world": save_and_restore(), 10: move_in(10), 10_000: move_in(10_000)}
    # In turns, so that a change in the machine's speed touches all alike.
    rounds = [[way() for way in ways.values()] for _ in range(200)]
    whole, few, many = map(statistics.median, zip(*rounds, strict=True))
    print(f"save and restore of a world that holds only it: {whole * 1e3:.2f} ms")
    print(f"save and adopt: {few * 1e3:.2f} ms among 10 actors, {many * 1e3:.2f} ms among 10,000")
    world = buffkit.World(CONTENT, 1)
    row = hero_in(world).save()
    began = time.process_time()
    world.adopt(row, elapsed=MONTH)
    month = time.process_time() - began
    met = [
        judge("save and adopt, against save and restore", few / whole, 2),
        judge("among 10,000, against among 10", many / few, 1.2),
        judge("the row, in kB", len(json.dumps(row)) / 1000, 4),
        judge("a month away, in seconds", month, 0.5),
        judge(f"objects gained as {int(passers):,} passed through", growth(int(passers)), 100),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
