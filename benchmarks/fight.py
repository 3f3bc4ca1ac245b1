"""A fight with ordinary rules, beside the same fight written by hand.

Every hit meets a critical strike, armour, a shield and lifesteal, and burns stack. Time passes in steps of a second,
which suits the hand-written game best, as it then has no idle frames. Both must end with the same numbers.

usage: python benchmarks/fight.py
"""

import math
import statistics
from dataclasses import dataclass, field

from measuring import announce, check, timed

import buffkit

FULL = 1e7
CONTENT = buffkit.load(
    {
        "stats": {"max_health": FULL, "might": 12, "attack": "3 * might", "armour": 25},
        "pools": {"focus": {"max": 1e6}},
        "rules": ["plate", "precision", "thirst"],
        "effects": {
            "plate": {"on": {"damage.in": {"set": {"event.amount": "event.amount * 100 / (100 + owner.armour)"}}}},
            "precision": {
                "vars": {"swings": 0},
                "on": {
                    "damage.out": {
                        "if": "has(event, 'blade')",
                        "do": [
                            {"add": {"swings": 1}},
                            {"if": "mod(swings, 5) == 0", "set": {"event.amount": "event.amount * 1.5"}},
                        ],
                    }
                },
            },
            "thirst": {"on": {"damage.dealt": {"if": "has(event, 'blade')", "heal": "event.amount * 15%"}}},
            "dented": {"duration": 2.5, "merge": {"max_stacks": 4}, "modify": {"armour": {"add": "-4 * stacks"}}},
            "ablaze": {
                "duration": 4,
                "period": 1,
                "merge": {"max_stacks": 3},
                "vars": {"flame": "caster.attack / 6"},
                "on": {"period": {"damage": "flame * stacks"}},
            },
            "roused": {"duration": 1.5, "merge": True, "modify": {"might": {"increase": "25%"}}},
            "barrier": {"duration": 3.5, "shield": "caster.attack"},
        },
        "abilities": {
            "shout": {"cooldown": 4, "cost": {"focus": 15}, "do": [{"apply": "roused"}, {"apply": "barrier"}]},
            "scorch": {"target": "enemy", "cooldown": 2, "cost": {"focus": 5}, "do": {"apply": "ablaze"}},
            "slash": {
                "target": "enemy",
                "cooldown": 1,
                "do": [{"damage": "caster.attack", "tags": "blade"}, {"apply": "dented"}],
            },
        },
    }
)
COSTS_AND_COOLDOWNS = {"shout": (15, 4), "scorch": (5, 2), "slash": (0, 1)}


@dataclass(slots=True)
class Status:
    source: int
    seconds: float
    size: float = 0.0
    stacks: int = 1


@dataclass(slots=True, eq=False)
class Fighter:
    game: "ByHand"
    number: int
    health: float = FULL
    focus: float = 1e6
    swings: int = 0
    statuses: dict = field(default_factory=dict)
    waits: dict = field(default_factory=lambda: dict.fromkeys(COSTS_AND_COOLDOWNS, 0))

    def __getitem__(self, name):
        return getattr(self, name)

    def attack(self):
        return 3 * 12 * (1.25 if "roused" in self.statuses else 1)

    def afflict(self, name, source, seconds, size=0.0, most=1):
        old = self.statuses.get(name)
        if old:
            old.seconds, old.size, old.stacks = seconds, size, min(old.stacks + 1, most)
        else:
            self.statuses[name] = Status(source.number, seconds, size)

    def suffer(self, amount):
        dents = self.statuses.get("dented")
        amount = amount * 100 / (125 - (4 * dents.stacks if dents else 0))
        barrier = self.statuses.get("barrier")
        if barrier:
            taken = min(barrier.size, amount)
            barrier.size -= taken
            amount -= taken
            if barrier.size <= 1e-9:
                del self.statuses["barrier"]
        self.health -= amount
        if self.game.on_hit:
            self.game.on_hit(amount)
        return amount

    def use(self, ability, foe=None):
        cost, cooldown = COSTS_AND_COOLDOWNS[ability]
        if self.waits[ability] > 0 or cost > self.focus:
            return False
        self.waits[ability] = cooldown
        self.focus -= cost
        if ability == "shout":
            self.afflict("roused", self, 1.5)
            self.afflict("barrier", self, 3.5, self.attack())
        elif ability == "scorch":
            foe.afflict("ablaze", self, 4, self.attack() / 6, most=3)
        else:
            self.swings += 1
            dealt = foe.suffer(self.attack() * (1 if self.swings % 5 else 1.5))
            self.health = min(self.health + dealt * 0.15, FULL)
            foe.afflict("dented", self, 2.5, most=4)
        return True


class ByHand:
    def __init__(self, count):
        self.on_hit = None
        self.actors = [Fighter(self, number) for number in range(count)]

    def tick(self, seconds):
        for fighter in self.actors:
            for ability in fighter.waits:
                fighter.waits[ability] -= seconds
            fire = fighter.statuses.get("ablaze")
            if fire:
                fighter.suffer(fire.size * fire.stacks)
            for name, status in list(fighter.statuses.items()):
                status.seconds -= seconds
                if status.seconds <= 0:
                    del fighter.statuses[name]

    def fork(self):
        game = ByHand(0)
        for old in self.actors:
            statuses = {name: Status(it.source, it.seconds, it.size, it.stacks) for name, it in old.statuses.items()}
            game.actors.append(Fighter(game, old.number, old.health, old.focus, old.swings, statuses, dict(old.waits)))
        return game


def with_buffkit(count):
    world = buffkit.World(CONTENT, seed=1)
    for number in range(count):
        world.spawn(team=f"side{number % 2}", abilities=list(COSTS_AND_COOLDOWNS))
    return world


def fight(game, seconds):
    """Gives all the health that has been lost."""
    actors = game.actors
    duels = [*zip(actors[::2], actors[1::2], strict=True), *zip(actors[1::2], actors[::2], strict=True)]
    for _ in range(seconds):
        for actor, foe in duels:
            actor.use("shout")
            actor.use("scorch", foe)
            actor.use("slash", foe)
        game.tick(1)
    return sum(FULL - actor["health"] for actor in actors)


def ten_actors(make):
    game = make(10)
    return lambda: fight(game, 400)


def ten_actors_with_a_subscriber(make):
    game, heard = make(10), []
    if make is ByHand:
        game.on_hit = lambda amount: heard.append(amount)
    else:
        game.subscribe("damage.taken", lambda sender, args: heard.append(args.amount))
    return lambda: fight(game, 400) + len(heard)


def two_thousand_actors(make):
    game = make(2000)
    return lambda: fight(game, 4)


def fork_four_actors_and_play_a_second(make):
    game = make(4)
    fight(game, 5)
    return lambda: sum(fight(game.fork(), 1) for _ in range(1000))


def main():
    announce("A fight: buffkit's time ÷ the hand-written game's")
    for load in (ten_actors, ten_actors_with_a_subscriber, two_thousand_actors, fork_four_actors_and_play_a_second):
        ours, by_hand, ratios = load(with_buffkit), load(ByHand), []
        for _ in range(7):
            (spent, result), (baseline, wanted) = timed(ours), timed(by_hand)
            check(math.isclose(result, wanted, rel_tol=1e-7), f"{result}, but {wanted} by hand")
            ratios.append(spent / baseline)
        print(f"{load.__name__.replace('_', ' ')}: {statistics.median(ratios):.3g}")


if __name__ == "__main__":
    main()
