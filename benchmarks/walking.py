"""1,000 actors who walk among 500 projectiles and 50 auras and turn once a second, beside moving them in every frame.

usage: python benchmarks/walking.py
The exit status is 1 if a target is missed. The positions for the second way are worked out untimed.
"""

import math
import random
import statistics
import sys
import time

from battlefield import SPACING, Library
from measuring import FRAME, announce, check, judge

import buffkit

COUNT = 1000
FRAMES = 240
SPEED = 3


def turns():
    """For each frame, who turns and to what heading. All set off in the first."""
    chance = random.Random(3)
    for frame in range(FRAMES):
        angles = {index: chance.uniform(0, math.tau) for index in range(frame % 60, COUNT, 60 if frame else 1)}
        yield {index: (math.cos(angle), math.sin(angle)) for index, angle in angles.items()}


def processor_time(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def walk(field, headings):
    for index, heading in headings.items():
        field.actors[index].walk(heading)


def crowd():
    chance = random.Random(1)
    side = SPACING * math.sqrt(COUNT)
    spots = [(chance.uniform(0, side), chance.uniform(0, side)) for _ in range(COUNT)]
    walking, moved = Library(spots, 500, 50), Library(spots, 500, 50)
    headings = {}
    costs = [], []
    for turned in turns():
        headings |= turned
        costs[0].append(processor_time(walk, walking, turned) + processor_time(walking.shoot_and_tick, spots))
        costs[1].append(processor_time(moved.frame, spots))
        step = SPEED * FRAME
        spots = [(x + headings[index][0] * step, y + headings[index][1] * step) for index, (x, y) in enumerate(spots)]
    check(all(math.dist(actor.position, spots[actor.id - 1]) < 1e-6 for actor in walking.actors), "the positions")
    hits, other_hits = walking.result()[1], moved.result()[1]
    check(abs(hits - other_hits) < 0.15 * other_hits, f"{hits} hits against {other_hits}")
    means = [statistics.mean(cost[60:]) for cost in costs]
    print(f"a frame: {means[0] * 1e3:.2f} ms walking, {means[1] * 1e3:.2f} ms moved")
    return judge("walking / moved", means[0] / means[1], 0.5)


def idle_frame(regen):
    world = buffkit.World(buffkit.load({"pools": {"mana": {"max": 1e9, "start": 0, **regen}}}))
    for _ in range(COUNT):
        world.spawn()
    return min(processor_time(lambda: [world.tick(FRAME) for _ in range(20_000)]) for _ in range(5)) / 20_000


def main():
    announce(f"{COUNT:,} actors")
    is_met = crowd()
    regenerating, still = idle_frame({"regen": 5}), idle_frame({})
    print(f"an idle frame: {regenerating * 1e6:.2f} µs with regen, {still * 1e6:.2f} µs without")
    return judge("with regen / without", regenerating / still, 1.2) and is_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
