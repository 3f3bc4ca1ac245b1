"""A game in which powers, angles and cones decide much. It runs with the standard library alone."""

import buffkit

# C libraries differ on about one value in a thousand. 1.4 ** 10 and the sine of 297 degrees are such values.
CONTENT = {
    "stats": {"max_health": 1e6, "might": 1.4},
    "pools": {"constant": {"start": "1.4 ** 10"}, "live": {"start": "might ** 10"}, "luck": {"start": 0}},
    # `mod` leaves only the last bits of the power.
    "effects": {"fate": {"do": {"add": {"owner.luck": "mod((1 + 9 * random()) ** (3 * random()) * 2 ** 40, 1)"}}}},
    "projectiles": {"dart": {"speed": 10, "range": 20, "radius": 0.5, "on": {"hit": {"damage": "random() ** 1.3"}}}},
    "areas": {"breath": {"radius": 9, "arc": "30 + 300 * random()", "do": {"damage": "1.07 ** level"}}},
    "abilities": {
        "spray": {
            "target": "point",
            "do": [
                {"launch": "dart", "angle": 297},
                {"for": "range(10)", "do": {"launch": "dart", "angle": "720 * random() - 360"}},
                {"area": "breath"},
            ],
        }
    },
}


def play(world):
    hero = world.spawn(team="blue", abilities=["spray"])
    for index in range(8):
        world.spawn(team="red", position=(index - 4, 7 - index % 3 * 6))
    for turn in range(30):
        hero.use("spray", (turn % 7 - 3, turn % 5 - 2))
        for actor in world.actors:
            world.buffs.commit(actor, "fate")
        world.tick(1)
    return world


def outcome(content):
    return play(buffkit.World(content, seed=5)).checksum()
