"""At ten times the actors, buffs on one actor, projectiles or definitions: the time and memory for each.

usage: python benchmarks/growth.py
The exit status is 1 if either grows by more than twice.
"""

import sys
import tempfile
from pathlib import Path

from battlefield import Library, Walkers
from conditions import Melee
from loading import build_bundle, write_content
from measuring import FRAME, announce, check, judge, report, times, weighed

import buffkit

ENDLESS = 1e9


class Movers:
    """Everyone moves, with a projectile to every two actors and an aura to every twenty."""

    def __init__(self, count, shots=None):
        walkers = Walkers(count)
        self.spots = [walkers.at(0), walkers.at(1)]
        self.field = Library(self.spots[0], count // 2 if shots is None else shots, count // 20)
        self.frame()

    def frame(self):
        self.spots.reverse()
        self.field.frame(self.spots[0])

    def check(self):
        armour, hits = self.field.result()
        check(any(armour) and hits > 0, "no aura or no hit")


class Volleys(Movers):
    """More and more projectiles among the same 200 moving actors."""

    def __init__(self, count):
        super().__init__(200, count)


class Boss:
    """One actor under many buffs, which tick and modify. Each frame a fiftieth are merged into and asked about."""

    KINDS = 1000
    CONTENT = buffkit.load(
        {
            "stats": {"armour": 0, "max_health": ENDLESS},
            "effects": {
                f"curse{number}": {
                    "tags": [f"school.s{number}"],
                    "duration": 60,
                    "period": 0.2,
                    "merge": {"max_stacks": 5},
                    "modify": {"armour": {"add": -1}},
                    "on": {"period": {"damage": "stacks"}},
                }
                for number in range(KINDS)
            },
        }
    )

    def __init__(self, count):
        self.count = count
        self.turn = 0
        self.world = buffkit.World(self.CONTENT, 1)
        self.boss = self.world.spawn()
        for number in range(count):
            self.world.buffs.commit(self.boss, f"curse{number}")
            self.world.tick(0.2 / count)

    def frame(self):
        for _ in range(self.count // 50):
            self.turn = (self.turn + 37) % self.count
            self.world.buffs.commit(self.boss, f"curse{self.turn}")
            check(self.boss.has(f"school.s{self.turn}") and not self.boss.has("stun"), "tags")
        self.world.tick(FRAME)
        check(self.boss["armour"] == -self.count, "armour")

    def check(self):
        check(len(self.boss.buffs) == self.count and self.boss["health"] < ENDLESS, "the curses")


class Massacre:
    """Everyone is casting at a neighbour and is chased by a missile. Each frame a hundredth of them die."""

    CONTENT = buffkit.load(
        {
            "abilities": {"ritual": {"target": "enemy", "cast_time": 600}},
            "projectiles": {"missile": {"speed": 0.1, "homing": True}},
        }
    )

    def __init__(self, count):
        self.world = buffkit.World(self.CONTENT, 1)
        self.living = [self.world.spawn(position=(8 * (n % 100), 8 * (n // 100))) for n in range(count)]
        self.toll = count // 100
        for index, actor in enumerate(self.living):
            actor.use("ritual", self.living[index ^ 1])
            self.world.launch("missile", actor, self.living[index ^ 1])

    def frame(self):
        for _ in range(self.toll):
            self.world.damage(self.living.pop(), 1000)
        self.world.tick(FRAME)

    def check(self):
        check(len(self.world.projectiles) == len(self.living), "a missile outlived its target")


def play(kind, count):
    """The median frame and the memory, for each of `count`."""
    game = kind(count)
    median = report(f"  {count:,}, a frame", times(game.frame, 40))
    game.check()
    del game
    return median / count, weighed(lambda: kind(count))[0] / count


def load(count):
    with tempfile.TemporaryDirectory() as scratch:
        bundle = build_bundle(write_content(Path(scratch, "game"), count))
        check(len(buffkit.load(bundle).names("actors")) == count // 5, "definitions are missing")
        median = report(f"  {count:,}, a load", times(lambda: buffkit.load(bundle), 3))
        return median / count, weighed(lambda: buffkit.load(bundle))[0] / count


def compare(name, measure, count):
    print(name)
    (time, memory), (more_time, more_memory) = measure(count), measure(10 * count)
    print(f"  each: {time * 1e6:.2f} then {more_time * 1e6:.2f} us; {memory:,.0f} then {more_memory:,.0f} bytes")
    return all([judge("  time", more_time / time, 2), judge("  memory", more_memory / memory, 2)])


def main():
    announce("Growth")
    loads = [
        ("fighting actors", Melee, 1000),
        ("moving actors", Movers, 1000),
        ("dying actors", Massacre, 1000),
        ("buffs on one actor", Boss, 100),
        ("projectiles", Volleys, 500),
    ]
    met = [compare(name, lambda count, kind=kind: play(kind, count), count) for name, kind, count in loads]
    return all([*met, compare("definitions", load, 500)])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
