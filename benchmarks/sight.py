"""What a frame costs a server whose clients all walk and have their own sight, sockets aside.

usage: python benchmarks/sight.py
The exit status is 1 if the target is missed.
"""

import math
import random
import statistics
import sys
import time

from measuring import announce, check, judge

import buffkit
from buffkit.net import Replica, Server
from buffkit.net.wire import encode

FRAME = 1 / 20
FRAMES = 60
SIGHT = 12
ACTORS_A_CLIENT = 4
GROUND_AN_ACTOR = 25
TURNS_A_SECOND = 1
CONTENT = buffkit.load({"stats": {"speed": 4, "power": 10}, "pools": {"mana": {"max": 100, "visible": "owner"}}})


def measure(clients):
    """Gives the processor's seconds for a frame: the clients' inputs, the world's tick, and every message."""
    chance, world = random.Random(1), buffkit.World(CONTENT)
    side = math.sqrt(clients * ACTORS_A_CLIENT * GROUND_AN_ACTOR)

    def spot():
        return chance.uniform(0, side), chance.uniform(0, side)

    def turn(actor):
        direction = [there - here for there, here in zip(spot(), actor.position, strict=True)]
        return encode({"type": "walk", "id": 1, "actor": actor.id, "direction": direction})

    actors = [world.spawn(position=spot()) for _ in range(clients * ACTORS_A_CLIENT)]
    server = Server(world)
    links = {server.join([actor], sight=SIGHT): actor for actor in actors[:clients]}
    for link, actor in links.items():
        link.receive(turn(actor))
    heard = {link: link.outgoing() for link in links}
    frames, size = [], 0
    for _ in range(FRAMES):
        inputs = [(link, turn(actor)) for link, actor in links.items() if chance.random() < TURNS_A_SECOND * FRAME]
        began = time.process_time()
        for link, message in inputs:
            link.receive(message)
        world.tick(FRAME)
        sent = [link.outgoing() for link in links]
        frames.append(time.process_time() - began)
        size += sum(len(message) for messages in sent for message in messages)
        heard[next(iter(links))] += sent[0]

    replica = Replica(CONTENT)
    for message in heard[next(iter(links))]:
        replica.receive(message)
    near = [actor.id for actor in actors if math.dist(actor.position, actors[0].position) <= SIGHT]
    check([actor.id for actor in replica.actors] == near, "a replica has the actors that are in its sight")
    each = statistics.median(frames) / clients
    print(f"{clients} clients among {len(actors):,} actors: {each * clients * 1e3:.1f} ms a frame,", end=" ")
    print(f"{each * 1e6:.0f} us and {size / clients / FRAMES / FRAME:,.0f} bytes a second for each")
    return each


if __name__ == "__main__":
    announce(f"Walking clients with a sight of {SIGHT}, at {1 / FRAME:g} frames a second")
    few, many = measure(50), measure(500)
    sys.exit(0 if judge("a client's cost with 500 / with 50", many / few, 2) else 1)
