"""1,000 actors with derived stats, conditional buffs and listeners.

Each frame has 100 hits and 20 new buffs, and then reads two derived stats of every actor, as a game's movement would.

usage: python benchmarks/conditions.py
"""

import math
import random

from measuring import FRAME, announce, check, report, times

import buffkit

CONTENT = buffkit.load(
    {
        "stats": {
            "strength": 10,
            "agility": 10,
            "power": "2 * strength + agility / 2",
            "armour": "agility",
            "speed": {"base": "200 + 5 * agility", "min": 50},
            "max_health": "100 + 20 * strength",
        },
        "effects": {
            "frenzy": {"while": "owner.health < owner.max_health / 2", "modify": {"power": {"increase": "50%"}}},
            "poise": {"while": "not has(owner, 'debuff')", "modify": {"agility": {"add": 4}}},
            "mail": {"on": {"damage.in": {"set": {"event.amount": "event.amount * 100 / (100 + owner.armour)"}}}},
            "leech": {"on": {"damage.dealt": {"heal": "event.amount * 20%"}}},
            "mending": {"period": 1, "on": {"period": {"heal": "owner.max_health * 20%"}}},
            "second_wind": {"on": {"damage.lethal": [{"heal": 50}, "cancel"]}},
            "chill": {
                "tags": ["debuff"],
                "duration": 1,
                "merge": {"max_stacks": 3},
                "modify": {"speed": {"increase": "-10% * stacks"}},
            },
        },
        "rules": ["frenzy", "poise", "mail", "leech", "mending", "second_wind"],
    }
)


class Melee:
    def __init__(self, count):
        self.chance = random.Random(1)
        self.world = buffkit.World(CONTENT, 1)
        self.actors = [self.world.spawn() for _ in range(count)]
        self.heard = 0
        self.world.subscribe("damage.taken", self.hear)

    def hear(self, sender, args):
        self.heard += 1

    def frame(self):
        world, actors, pick = self.world, self.actors, self.chance.choice
        for _ in range(len(actors) // 10):
            attacker = pick(actors)
            world.damage(pick(actors), attacker["power"] / 2, attacker)
        for _ in range(len(actors) // 50):
            world.buffs.commit(pick(actors), "chill")
        world.tick(FRAME)
        return [(actor["speed"], actor["power"]) for actor in actors]

    def check(self):
        check(self.heard > 0, "no hit was heard")
        for actor in self.actors:
            chill = sum(buff.stacks for buff in actor.buffs if buff.name == "chill")
            agility = 10 if chill else 14
            power = (20 + agility / 2) * (1.5 if actor["health"] < 150 else 1)
            check(math.isclose(actor["power"], power), "power")
            check(math.isclose(actor["speed"], (200 + 5 * agility) * (1 - 0.1 * chill)), "speed")


def main():
    announce("1,000 actors with conditional and derived stats and listeners")
    melee = Melee(1000)
    report("a frame", times(melee.frame, 300))
    melee.check()


if __name__ == "__main__":
    main()
