"""The map. All of the combat, and the monsters' plans, are in `content`."""

import itertools
import math

import buffkit

Point = tuple[float, float]

# Each letter is the `glyph` of an actor or an area.
MAP = """\
##########################
#......#.........#.......#
#.@....#...r.....#...W...#
#..............#.........#
#...r..#..[....#.#..O....#
#./....#.......#!#.......#
##########################""".splitlines()
NEIGHBOURS = [step for step in itertools.product((-1, 0, 1), repeat=2) if step != (0, 0)]


def is_wall(x: float, y: float) -> bool:
    return MAP[round(y)][round(x)] == "#"


class Grid(buffkit.Space):
    """A diagonal step is as long as a straight one, and walls block the view."""

    def distance(self, a: Point, b: Point) -> float:
        return max(abs(a[0] - b[0]), abs(a[1] - b[1]))

    def can_see(self, a: Point, b: Point) -> bool:
        steps = round(self.distance(a, b))
        shares = [step / steps for step in range(1, steps + 1)]
        return not any(is_wall(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share) for share in shares)


GRID = Grid()


def by_glyph(content: buffkit.Content, section: buffkit.Section) -> dict[str, str]:
    return {content.info(section, name).meta.get("glyph"): name for name in content.names(section)}


def new_world(content: buffkit.Content, seed: int | None) -> buffkit.World:
    world = buffkit.World(content, seed, space=GRID)
    actors, areas = by_glyph(content, "actors"), by_glyph(content, "areas")
    for y, row in enumerate(MAP):
        for x, glyph in enumerate(row):
            if glyph in actors:
                world.spawn(actors[glyph], position=(x, y))
            elif glyph in areas:
                world.place_area(areas[glyph], (x, y))
    return world


def hero_of(world: buffkit.World) -> buffkit.Actor:
    return next(actor for actor in world.actors if actor.name == "hero")


def living(world: buffkit.World) -> list[buffkit.Actor]:
    return [actor for actor in world.actors if not actor.dead]


def occupant(world: buffkit.World, tile: Point) -> buffkit.Actor | None:
    return next((actor for actor in living(world) if actor.position == tile), None)


def sees(actor: buffkit.Actor, other: buffkit.Actor) -> bool:
    return GRID.can_see(actor.position, other.position)


def tiles_toward(walker: buffkit.Actor, goal: buffkit.Actor | None) -> list[Point]:
    """For the monsters' plans: the tiles around one, nearest its goal first, or none if it cannot see that."""
    if goal is None or not sees(walker, goal):
        return []
    x, y = walker.position
    return sorted([(x + dx, y + dy) for dx, dy in NEIGHBOURS], key=lambda tile: math.dist(tile, goal.position))


# What the `buffkit` command finds here, given `--host`.
functions = {"tiles_toward": tiles_toward}
space = GRID
