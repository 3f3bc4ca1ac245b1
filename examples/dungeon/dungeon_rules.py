"""The map, the turns and the monsters' minds. All of the combat is in `content`."""

import itertools

import buffkit

Point = tuple[float, float]
# An ability and its target.
Move = tuple[str, buffkit.Actor | Point]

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
    world.emit("turn.start", hero_of(world))
    return world


def hero_of(world: buffkit.World) -> buffkit.Actor:
    return next(actor for actor in world.actors if actor.name == "hero")


def living(world: buffkit.World) -> list[buffkit.Actor]:
    return [actor for actor in world.actors if not actor.dead]


def occupant(world: buffkit.World, tile: Point) -> buffkit.Actor | None:
    return next((actor for actor in living(world) if actor.position == tile), None)


def sees(actor: buffkit.Actor, other: buffkit.Actor) -> bool:
    return GRID.can_see(actor.position, other.position)


def end_turn(world: buffkit.World) -> None:
    """The hero's turn ends, each monster has one (idle if out of sight), and the hero's next begins."""
    hero = hero_of(world)
    world.emit("turn.end", hero)
    for monster in living(world):
        if monster != hero and not monster.dead and not hero.dead:
            world.emit("turn.start", monster)
            if sees(hero, monster) and (options := moves(world, monster)):
                monster.use(*max(options, key=lambda move: foresee(world, monster, *move)))
            world.emit("turn.end", monster)
    world.emit("turn.start", hero)


def moves(world: buffkit.World, actor: buffkit.Actor) -> list[Move]:
    x, y = actor.position
    tiles = [(x + dx, y + dy) for dx, dy in NEIGHBOURS]
    options: list[Move] = [("step", tile) for tile in tiles if not is_wall(*tile) and not occupant(world, tile)]
    options += [(ability, other) for ability in actor.abilities if ability != "step" for other in living(world)]
    return [option for option in options if actor.can_use(*option)]


def foresee(world: buffkit.World, monster: buffkit.Actor, ability: str, target: buffkit.Actor | Point) -> float:
    """How well the monsters stand three rounds after a move, if they then only strike, and the hero stands still."""
    # With a seed of its own, the fork does not know the real rolls.
    future = world.fork(seed=0)
    me, hero = future.actor(monster.id), hero_of(future)
    me.use(ability, future.actor(target.id) if isinstance(target, buffkit.Actor) else target)
    future.emit("turn.end", me)
    for actor in living(future) * 3:
        future.emit("turn.start", actor)
        if actor != hero:
            actor.use("strike", hero)
        future.emit("turn.end", actor)
    standing = sum(actor["health"] * (-5 if actor == hero else 1) for actor in future.actors)
    return standing - GRID.distance(me.position, hero.position)
