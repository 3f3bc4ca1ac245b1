"""Picks each move of a card duel by trying them all, a few turns deep, in forks of the world."""

import buffkit

CONTENT = {
    "stats": {"max_health": 30},
    "effects": {
        "poison": {"duration": 3, "period": 1, "clock": "turn.end", "on": {"period": {"damage": 4}}},
        "block": {"duration": 1, "clock": "turn.start", "shield": 20},
        # The ogre hits for 5, and for 18 on every third turn.
        "brute": {
            "vars": {"turn": 0},
            "on": {
                "turn.start": [
                    {"add": {"turn": 1}},
                    {"damage": "18 if mod(turn, 3) == 0 else 5", "to": "enemies(owner)"},
                ]
            },
        },
    },
    "abilities": {
        "strike": {"target": "enemy", "do": {"damage": "5 + roll(2)"}},
        "envenom": {"target": "enemy", "cooldown": 3, "clock": "turn.start", "do": {"apply": "poison"}},
        "defend": {"cooldown": 2, "clock": "turn.start", "do": {"apply": "block", "to": "caster"}},
    },
}


def play_round(world: buffkit.World, move: str) -> None:
    hero, ogre = world.actors
    hero.use(move, ogre)
    for event, actor in (("turn.end", hero), ("turn.start", ogre), ("turn.end", ogre), ("turn.start", hero)):
        if not ogre.dead:
            world.emit(event, actor)


def best_move(world: buffkit.World, depth: int) -> tuple[float, str]:
    """The best score within `depth` rounds, and the move that leads to it."""
    hero, ogre = world.actors
    if depth == 0 or hero.dead or ogre.dead:
        return hero["health"] - ogre["health"] + 100 * (ogre.dead - hero.dead), ""
    outcomes = []
    for move in (move for move in hero.abilities if hero.can_use(move, ogre)):
        branch = world.fork(seed=depth)  # another seed, so as not to peek at the real rolls
        play_round(branch, move)
        outcomes.append((best_move(branch, depth - 1)[0], move))
    return max(outcomes)


if __name__ == "__main__":
    world = buffkit.World(buffkit.load(CONTENT), seed=1)
    hero = world.spawn(abilities=["strike", "envenom", "defend"])
    ogre = world.spawn(effects=["brute"], stats={"max_health": 40})
    while not (hero.dead or ogre.dead):
        move = best_move(world, depth=4)[1]
        play_round(world, move)
        print(f"{move:8} hero {hero['health']:2.0f}  ogre {ogre['health']:2.0f}")
    print("The ogre wins." if hero.dead else "The hero wins.")
