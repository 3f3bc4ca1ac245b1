"""`save`, `World.restore` and `fork`, at 1,000 and 10,000 actors that each have a stat and four buffs.

usage: python benchmarks/saving.py
The exit status is 1 if the time or the peak memory for each actor grows by more than twice. Times are compared
by their means over equal work: the median of a small world leaves out the full collections that a large one must meet.
"""

import statistics
import sys

from measuring import announce, check, collections, judge, report, timed, weighed

import buffkit

CONTENT = buffkit.load(
    {
        "stats": {"power": 10},
        "effects": {
            "burn": {"duration": 9, "period": 1, "vars": {"heat": "caster.power"}, "on": {"period": {"damage": 1}}},
            "might": {"duration": 30, "modify": {"power": {"add": 3}}},
            "ward": {"shield": 30},
            "thorns": {"on": {"damage.taken": {"damage": 1, "to": "event.source"}}},
        },
    }
)


def measure(count):
    """For each operation, its time and its peak memory for each actor."""
    print(f"{count:,} actors")
    world = buffkit.World(CONTENT, 1)
    for index in range(count):
        world.spawn(position=(index, 0), stats={"power": index}, effects=["burn", "might", "ward", "thorns"])
    saved = world.save()
    operations = {"save": world.save, "restore": lambda: buffkit.World.restore(CONTENT, saved), "fork": world.fork}
    check(world.checksum() == operations["restore"]().checksum() == world.fork().checksum(), "a copy differs")
    figures = {}
    for name, operation in operations.items():
        with collections() as pauses:
            seconds = [timed(operation)[0] for _ in range(30_000 // count)]
        report(f"  {name}", seconds)
        kept, peak = weighed(operation)
        share = sum(pauses) / sum(seconds)
        print(f"    {share:.0%} in the collector; keeps {kept / 1e6:.1f} MB, peak {peak / 1e6:.1f} MB")
        figures[name] = statistics.mean(seconds) / count, peak / count
    return figures


def main():
    announce("Saving, restoring and forking")
    few, many = measure(1000), measure(10_000)
    met = [
        judge(f"{name}, growth in {what} for each actor", many[name][index] / few[name][index], 2)
        for name in few
        for index, what in enumerate(("time", "memory"))
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
