"""Plays an empty seat. It sees only what a player in that seat would see."""

import math
import random

import buffkit

# Seconds between its decisions, and how far off its aim may be.
REACTION = 0.3
SPREAD = 1.6
FAVOURITE_DISTANCE = 7


class Bot:
    def __init__(
        self,
        world: buffkit.World,
        actor: buffkit.Actor,
        walls: buffkit.Walls,
        field: tuple[int, int],
        sight: float,
        chance: random.Random,
    ) -> None:
        self.world, self.actor, self.walls = world, actor, walls
        self.field, self.sight, self.chance = field, sight, chance
        self.next_thought = 0.0
        self.goal = actor.position
        self.side = 1

    def distance(self, other: buffkit.Actor) -> float:
        return math.dist(self.actor.position, other.position)

    def sees(self, other: buffkit.Actor) -> bool:
        return self.distance(other) <= self.sight and self.walls.can_see(self.actor.position, other.position)

    def think(self) -> None:
        if self.actor.dead or self.world.time < self.next_thought:
            return
        self.next_thought = self.world.time + REACTION
        foes = [other for other in self.world.actors if other != self.actor and not other.dead and self.sees(other)]
        if foes:
            self.fight(min(foes, key=self.distance))
        else:
            self.roam()

    def roam(self) -> None:
        here = self.actor.position
        if math.dist(here, self.goal) < 2 or not self.walls.can_see(here, self.goal):
            self.goal = self.chance.uniform(2, self.field[0] - 2), self.chance.uniform(2, self.field[1] - 2)
        self.actor.interrupt()
        self.actor.walk((self.goal[0] - here[0], self.goal[1] - here[1]))

    def fight(self, foe: buffkit.Actor) -> None:
        actor, chance, distance = self.actor, self.chance, self.distance(foe)
        self.goal = x, y = foe.position
        vx, vy = foe.velocity
        dx, dy = x - actor.position[0], y - actor.position[1]
        if chance.random() < 0.25:
            self.side = -self.side
        closing = (distance - FAVOURITE_DISTANCE) / 3
        actor.walk((closing * dx - self.side * dy, closing * dy + self.side * dx))

        ahead = distance / 20
        aim = x + vx * ahead + chance.uniform(-SPREAD, SPREAD), y + vy * ahead + chance.uniform(-SPREAD, SPREAD)
        if actor["health"] < actor.maximum("health") / 2:
            actor.use(chance.choice(["ward", "sprint"]))
        if actor.casting is None:
            actor.use(chance.choice(["firebolt"] * 4 + ["lance", "frost_field"]), aim)
        elif chance.random() < 0.5:
            actor.release("lance", aim)
