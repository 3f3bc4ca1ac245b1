"""The demo's party fight, from spawning to the last blow, as a balancing tool would run it.

usage: python benchmarks/party.py
"""

from importlib.resources import files

from measuring import FRAME, announce, check, report, timed

import buffkit

FIGHTS = 300
SECONDS = 45
CONTENT = buffkit.load(files("buffkit") / "samples" / "demo.yaml")


def begin(seed):
    world = buffkit.World(CONTENT, seed)
    _, mage, _, ogre, _ = (world.spawn(name) for name in ("knight", "mage", "cleric", "ogre", "archer"))
    mage.use("meteor", ogre)
    return world


def fight(seed):
    world = begin(seed)
    world.tick(SECONDS)
    return world


def main():
    announce("The party fight")
    seconds, wins = [], 0
    for seed in range(FIGHTS):
        took, world = timed(lambda seed=seed: fight(seed))
        seconds.append(took)
        wins += {actor.team for actor in world.actors if not actor.dead} == {"party"}
    check(wins > 0, "the party never won")
    report("a fight in one tick", seconds)
    print(f"{FIGHTS / sum(seconds):,.0f} fights a second; the party won {wins} of {FIGHTS}")

    world = begin(1)
    frames = [timed(lambda: world.tick(FRAME))[0] for _ in range(round(SECONDS / FRAME))]
    check(world.checksum() == fight(1).checksum(), "the frame rate changed the fight")
    report("a frame at 60 Hz", frames)
    report("a fight at 60 Hz", [sum(frames)])


if __name__ == "__main__":
    main()
