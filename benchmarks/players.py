"""What it costs to have a player in a world whose content asks questions.

usage: python benchmarks/players.py
"""

import time

import buffkit

CONTENT = {
    "effects": {
        "might": {"modify": {"max_health": {"add": 1}}},
        "parry": {"on": {"damage.in": {"if": "event.amount > 5", "do": {"ask": "parry"}}}},
    }
}
CALLS = 300


def milliseconds(actors: int, player: bool, amount: float) -> float:
    world = buffkit.World(buffkit.load(CONTENT), 1)
    for _ in range(actors - 1):
        world.spawn(effects=["might"] * 4)
    hero = world.spawn(effects="parry", stats={"max_health": 1e9}, player=player)
    start = time.process_time()
    for _ in range(CALLS):
        world.damage(hero, amount)
        if world.question is not None:
            world.answer(True)
    return (time.process_time() - start) / CALLS * 1000


if __name__ == "__main__":
    print("actors  a hit, no player  a hit, a player  a hit that asks, and its answer  (ms)")
    for actors in (4, 20, 100):
        plain, watched, asked = (milliseconds(actors, *case) for case in ((False, 1), (True, 1), (True, 9)))
        print(f"{actors:6}  {plain:16.3f}  {watched:15.3f}  {asked:31.1f}")
