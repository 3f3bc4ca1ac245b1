"""Six small workloads at 10,000 actors, beside a hand-written loop that visits every buff in every frame.

usage: python benchmarks/basics.py
The exit status is 1 if a target is missed. The two sides take turns, so that a busy machine slows both.
"""

import copy
import statistics
import sys
from dataclasses import dataclass

from measuring import BUILD, FRAME, announce, check, judge, timed, weighed

import buffkit

ACTORS = 10_000
TURNS = 7
FULL = 1e9
AGES = 1e6

CONTENT = buffkit.load(
    {
        "stats": {"max_health": FULL, "armour": 0},
        "effects": {
            "ward": {"duration": AGES, "modify": {"armour": {"add": 1}}},
            "parry": {"duration": FRAME, "modify": {"armour": {"add": 1}}},
            "bleed": {"duration": AGES, "period": 1, "on": {"period": {"damage": 3}}},
            "blaze": {"duration": AGES, "period": FRAME, "on": {"period": {"damage": 3}}},
            "stab": {"do": {"damage": 3}},
            "spikes": {"on": {"damage.taken": {"damage": 1, "to": "event.source"}}},
        },
    }
)


class Timer:
    """A buff as people write it by hand: no events, tags, limits or schedule."""

    def __init__(self, unit, foe, remaining, interval):
        self.unit, self.foe, self.remaining, self.interval, self.clock = unit, foe, remaining, interval, 0.0

    def begin(self):
        pass

    def end(self):
        pass

    def update(self, seconds):
        self.remaining -= seconds
        if self.interval:
            self.clock += seconds
            if self.clock >= self.interval:
                self.clock -= self.interval
                self.pulse()

    def pulse(self):
        self.unit.hurt(3.0, self.foe)

    def over(self):
        return self.remaining <= 0


class Armour(Timer):
    def begin(self):
        self.unit.armour += 1

    def end(self):
        self.unit.armour -= 1


class Stab(Timer):
    def begin(self):
        self.unit.hurt(3.0, self.foe)


class Unit:
    def __init__(self):
        self.health, self.armour, self.timers, self.reactions = FULL, 0.0, [], []

    def hurt(self, amount, foe):
        self.health -= amount
        for reaction in self.reactions:
            reaction(foe)

    def receive(self, timer):
        timer.begin()
        if timer.remaining > 0:
            self.timers.append(timer)

    def update(self, seconds):
        finished = ()
        for timer in self.timers:
            timer.update(seconds)
            if timer.over():
                finished += (timer,)
        for timer in finished:
            timer.end()
            self.timers.remove(timer)


TIMERS = {
    "ward": (Armour, AGES, 0.0),
    "parry": (Armour, FRAME, 0.0),
    "bleed": (Timer, AGES, 1.0),
    "blaze": (Timer, AGES, FRAME),
    "stab": (Stab, 0.0, 0.0),
}


class ByHand:
    def __init__(self, count):
        self.foe, self.units = Unit(), [Unit() for _ in range(count)]

    def apply(self, name):
        foe = self.foe
        if name == "spikes":
            for unit in self.units:
                unit.reactions.append(lambda attacker, unit=unit: attacker.hurt(1.0, unit))
            return
        kind, remaining, interval = TIMERS[name]
        for unit in self.units:
            unit.receive(kind(unit, foe, remaining, interval))

    def stagger(self, name):
        self.apply(name)
        for place, unit in enumerate(self.units):
            unit.timers[-1].clock = place / len(self.units)

    def frame(self):
        for unit in self.units:
            unit.update(FRAME)

    def outcome(self):
        return FULL - self.units[-1].health, self.units[-1].armour, FULL - self.foe.health


class ByLibrary:
    def __init__(self, count):
        self.world = buffkit.World(CONTENT, 1)
        self.foe, self.units = self.world.spawn(), [self.world.spawn() for _ in range(count)]

    def apply(self, name):
        commit, foe = self.world.buffs.commit, self.foe
        for unit in self.units:
            commit(unit, name, caster=foe)

    def stagger(self, name):
        for unit in self.units:
            self.world.buffs.commit(unit, name, caster=self.foe)
            self.world.tick(1 / len(self.units))

    def frame(self):
        self.world.tick(FRAME)

    def outcome(self):
        return FULL - self.units[-1]["health"], self.units[-1]["armour"], FULL - self.foe["health"]


@dataclass
class Workload:
    title: str
    targets: tuple  # compiled, pure
    outcome: tuple  # after every turn: a unit's wounds, its armour, and the foe's wounds
    standing: tuple = ()
    staggered: str = ""
    each_turn: str = ""
    frames: int = 0

    def prepare(self, side):
        for name in self.standing:
            side.apply(name)
        if self.staggered:
            side.stagger(self.staggered)
        return side

    def turn(self, side):
        if self.each_turn:
            side.apply(self.each_turn)
        for _ in range(self.frames):
            side.frame()

    def measure(self):
        ours, theirs = self.prepare(ByLibrary(ACTORS)), self.prepare(ByHand(ACTORS))
        ratio = relative(lambda: self.turn(ours), lambda: self.turn(theirs))
        check(ours.outcome() == theirs.outcome() == self.outcome, self.title)
        return ratio


WORKLOADS = [
    Workload("idle frame, 100,000 buffs", (0.001, 0.001), (0, 10, 0), standing=("ward",) * 10, frames=10),
    Workload("damage over time, spread", (0.09, 0.25), (3 * TURNS, 0, 0), staggered="bleed", frames=60),
    Workload("a tick on everyone, every frame", (0.22, 2.5), (15 * TURNS, 0, 0), standing=("blaze",), frames=5),
    Workload("instant effect", (0.35, 2), (3 * TURNS, 0, 0), each_turn="stab"),
    Workload("apply and expire", (0.8, 4), (0, 0, 0), each_turn="parry", frames=1),
    Workload("hit with thorns", (0.8, 5), (3 * TURNS, 0, ACTORS * TURNS), standing=("spikes",), each_turn="stab"),
]


def relative(ours, theirs):
    return statistics.median(timed(ours)[0] / timed(theirs)[0] for _ in range(TURNS))


def buff_size():
    side = ByLibrary(2000)
    return weighed(lambda: [side.apply("ward") for _ in range(10)])[0] / 20_000


def forking():
    ours, theirs = ByLibrary(10), ByHand(10)
    for name in ("ward",) * 3 + ("bleed",) * 2:
        ours.apply(name)
        theirs.apply(name)
    twenty = range(20)
    return relative(lambda: [ours.world.fork() for _ in twenty], lambda: [copy.deepcopy(theirs) for _ in twenty])


def main():
    announce("buffkit's time over a hand-written loop's")
    pure = BUILD == "pure"
    met = [judge(workload.title, workload.measure(), workload.targets[pure]) for workload in WORKLOADS]
    met.append(judge("bytes a buff", buff_size(), 500 if pure else 400))
    met.append(judge("fork over deepcopy", forking(), 0.25 if pure else 0.1))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
