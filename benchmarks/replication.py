"""What replication costs a server, sockets aside: 100 buff changes a second, at 20 frames a second.

usage: python benchmarks/replication.py
The exit status is 1 if a target is missed.
"""

import platform
import random
import statistics
import sys
import time
from collections import deque
from dataclasses import dataclass

import buffkit
from buffkit.net import Replica, Server

FRAMES_A_SECOND = 20
CHANGES_A_FRAME = 5
SECONDS = 30
ROUNDS = 3

CONTENT = buffkit.load(
    {
        "stats": {"power": 10, "speed": 300, "armour": 5},
        "pools": {"mana": {"max": 100}, "gold": {"visible": "owner"}},
        "effects": {
            "burn": {"duration": 60, "merge": {"max_stacks": 5}, "vars": {"heat": "caster.power / 4"}},
            "slow": {"duration": 60, "merge": {"max_stacks": 5}, "modify": {"speed": {"increase": "-5% * stacks"}}},
            "ward": {"duration": 60, "merge": True, "shield": 30},
            "might": {"modify": {"power": {"add": 3}}},
        },
    }
)


@dataclass
class Result:
    bytes_a_second: float
    bytes_a_change: float
    sending: float
    idle: float
    world: float
    snapshot: int


def changes(world):
    """Each step is one buff change. They come and go at the same rate, so every actor keeps about two."""
    chance = random.Random(1)
    actors = world.actors
    living = deque(world.buffs.commit(actor, "burn", caster=chance.choice(actors)) for actor in actors)
    for actor in actors:
        world.buffs.commit(actor, "might", caster=actor)
    yield
    while True:
        for _ in range(2):
            effect = chance.choice(["burn", "slow", "ward"])
            living.append(world.buffs.commit(chance.choice(actors), effect, caster=chance.choice(actors)))
            yield
        while living[0].ended:
            living.popleft()
        living.popleft().end()
        yield


def measure(actors, clients):
    """Every client sees every actor, and controls one of its own."""
    world = buffkit.World(CONTENT, seed=1)
    crowd = [world.spawn(team="red", position=(number % 50, number // 50)) for number in range(actors)]
    change = changes(world)
    next(change)
    server = Server(world)
    links = [server.join(controls=[actor]) for actor in crowd[:clients]]
    (snapshot,) = [link.outgoing() for link in links][0]  # noqa: RUF015 - each takes its own
    replica = Replica(CONTENT)
    replica.receive(snapshot)

    def send():
        began = time.perf_counter()
        batches = [link.outgoing() for link in links]
        return time.perf_counter() - began, batches[0]

    sent, sending, playing = [], [], []
    for _ in range(SECONDS * FRAMES_A_SECOND):
        began = time.perf_counter()
        world.tick(1 / FRAMES_A_SECOND)
        for _ in range(CHANGES_A_FRAME):
            next(change)
        playing.append(time.perf_counter() - began)
        took, messages = send()
        sending.append(took)
        sent += messages
    for message in sent:
        replica.receive(message)
    if [actor.buffs.ids for actor in replica.actors] != [actor.buffs.ids for actor in crowd]:
        sys.exit("the replica differs from the server")
    idle = statistics.median(send()[0] for _ in range(100))
    size = sum(map(len, sent)) / SECONDS
    per_change = size / FRAMES_A_SECOND / CHANGES_A_FRAME
    return Result(size, per_change, statistics.median(sending), idle, statistics.median(playing), len(snapshot))


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}; median frame of the best of {ROUNDS} rounds")
    print("actors  clients  bytes/s each  bytes/change  sending us  idle us  world us  snapshot bytes")
    results = {}
    for actors, clients in [(1000, 10), (1000, 100), (10_000, 10)]:
        best = results[actors, clients] = min(
            (measure(actors, clients) for _ in range(ROUNDS)), key=lambda r: r.sending
        )
        sizes = f"{best.bytes_a_second:12,.0f}  {best.bytes_a_change:12.1f}"
        times = f"{best.sending * 1e6:10.0f}  {best.idle * 1e6:7.1f}  {best.world * 1e6:8.0f}"
        print(f"{actors:6,}  {clients:7}  {sizes}  {times}  {best.snapshot:14,}")
    base = results[1000, 10]
    targets = [
        ("bytes a buff change", base.bytes_a_change, 100),
        ("time to send, 100 clients / 10", results[1000, 100].sending / base.sending, 3),
        ("time to send, 10,000 actors / 1,000", results[10_000, 10].sending / base.sending, 2),
    ]
    for name, figure, bound in targets:
        print(f"{name}: {figure:.2f}, target under {bound}: {'met' if figure < bound else 'MISSED'}")
    return all(figure < bound for _, figure, bound in targets)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
