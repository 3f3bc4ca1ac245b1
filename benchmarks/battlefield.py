"""1,000 actors that all move every frame, among 500 projectiles and 50 auras, beside a plain all-pairs loop.

usage: python benchmarks/battlefield.py
The exit status is 1 if the target is missed. Both sides are given the same positions, which are worked out untimed.
"""

import math
import random
import sys

from measuring import FRAME, announce, check, judge, report, timed

import buffkit

FRAMES = 180
SPACING = 8
SPEED, RANGE, REACH, AURA = 20, 30, 0.75, 6

CONTENT = buffkit.load(
    {
        "stats": {"armour": 0, "max_health": 1e6, "speed": 3},
        "effects": {"rallied": {"modify": {"armour": {"add": 1}}}},
        "projectiles": {"arrow": {"speed": SPEED, "range": RANGE, "radius": REACH - 0.5, "on": {"hit": {"damage": 1}}}},
        "areas": {"banner": {"radius": AURA, "affects": "allies", "follows": True, "aura": "rallied"}},
    }
)


class Walkers:
    """Each walks a circle of its own, at 3 units a second. The field grows with their number."""

    def __init__(self, count):
        chance = random.Random(1)
        side = SPACING * math.sqrt(count)
        self.circles = [(chance.uniform(0, side), chance.uniform(0, side), chance.uniform(0, 7)) for _ in range(count)]

    def at(self, frame):
        turn = frame * FRAME * 0.3
        return [(x + 10 * math.cos(start + turn), y + 10 * math.sin(start + turn)) for x, y, start in self.circles]


def volley(chance, actors, count):
    """Who shoots, and along what heading."""
    angles = [chance.uniform(0, math.tau) for _ in range(count)]
    return [(chance.randrange(actors), math.cos(angle), math.sin(angle)) for angle in angles]


class Library:
    def __init__(self, spots, shots, auras):
        self.chance = random.Random(2)
        self.world = buffkit.World(CONTENT, 1)
        self.actors = [self.world.spawn(team="ab"[index % 2], position=spot) for index, spot in enumerate(spots)]
        self.missing = shots
        self.world.subscribe("projectile.destroyed", self.count_loss)
        for bearer in self.actors[:auras]:
            self.world.place_area("banner", bearer, bearer)

    def count_loss(self, shot, args):
        self.missing += 1

    def frame(self, spots):
        for actor, spot in zip(self.actors, spots, strict=True):
            actor.position = spot
        self.shoot_and_tick(spots)

    def shoot_and_tick(self, spots):
        count, self.missing = self.missing, 0
        for index, dx, dy in volley(self.chance, len(spots), count):
            x, y = spots[index]
            self.world.launch("arrow", (x + dx, y + dy), self.actors[index])
        self.world.tick(FRAME)

    def result(self):
        return [actor["armour"] for actor in self.actors], sum(1e6 - actor["health"] for actor in self.actors)


class Plain:
    """What one writes by hand: step each projectile, and test it and each aura against every actor."""

    def __init__(self, spots, shots, auras):
        self.chance = random.Random(2)
        self.wanted = shots
        self.auras = auras
        self.shots = []
        self.armour = []
        self.hits = 0

    def frame(self, spots):
        actors = [(index, index % 2, x, y) for index, (x, y) in enumerate(spots)]
        for index, dx, dy in volley(self.chance, len(spots), self.wanted - len(self.shots)):
            self.shots.append((index % 2, *spots[index], dx, dy, RANGE))
        flying = []
        step, touching, within = SPEED * FRAME, REACH * REACH, AURA * AURA
        for side, x, y, dx, dy, left in self.shots:
            x, y = x + dx * step, y + dy * step
            for _, team, actor_x, actor_y in actors:
                if team != side and (actor_x - x) * (actor_x - x) + (actor_y - y) * (actor_y - y) <= touching:
                    self.hits += 1
                    break
            else:
                if left > step:
                    flying.append((side, x, y, dx, dy, left - step))
        self.shots = flying
        self.armour = [0] * len(actors)
        for _, side, x, y in actors[: self.auras]:
            for index, team, actor_x, actor_y in actors:
                if team == side and (actor_x - x) * (actor_x - x) + (actor_y - y) * (actor_y - y) <= within:
                    self.armour[index] += 1

    def result(self):
        return self.armour, self.hits


def main():
    announce("1,000 moving actors, 500 projectiles and 50 auras")
    walkers = Walkers(1000)
    sides = [kind(walkers.at(0), 500, 50) for kind in (Library, Plain)]
    seconds = [[], []]
    for side, taken in zip(sides, seconds, strict=True):
        side.frame(walkers.at(0))
        for frame in range(1, FRAMES):
            spots = walkers.at(frame)
            taken.append(timed(lambda side=side, spots=spots: side.frame(spots))[0])
    (armour, hits), (plain_armour, plain_hits) = (side.result() for side in sides)
    check(armour == plain_armour, "the auras differ")
    # The plain loop steps over a grazing hit, and from then on its volleys are other ones.
    check(abs(hits - plain_hits) < 0.15 * plain_hits, f"{hits} hits against {plain_hits}")
    ratio = report("buffkit, a frame", seconds[0]) / report("all pairs, a frame", seconds[1])
    return judge("buffkit / all pairs", ratio, 0.1)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
