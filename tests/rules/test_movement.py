"""Movement through the Python interface. The rules themselves are in `tests/rulings/action`."""

import math
import pickle
import random

import pytest

import buffkit
from buffkit import Events, UsageError, Walls, World

CONTENT = """
    stats: {speed: 5}
    effects:
      dash: {motion: {to: [10, 0], speed: 20}}
      chase: {motion: {to: caster, speed: 4, stay: true}}
      wild: {motion: {to: [10, 0], speed: owner.speed}}
    projectiles:
      arrow: {speed: 10, range: 60, pierce: inf, on: {hit: {damage: 1}}}
    areas:
      field: {radius: 3, catches: true, on: {enter: {damage: 1}}}
"""


def test_a_walkers_position_and_facing_can_be_read_at_any_moment(arena):
    world, orc = arena(CONTENT)
    orc.walk((0, 2))
    world.tick(0.3)
    assert (orc.position, orc.velocity, orc.facing) == ((0, 1.5), (0, 5), 90)
    orc.position, orc.facing = (7, 0), 10
    world.tick(1)
    orc.walk(None)
    assert (orc.position, orc.velocity, orc.facing) == ((7, 5), (0, 0), 10)


@pytest.mark.parametrize("direction", [(math.nan, 0), (0, math.inf), (1, 2, 3), "no", 5])
def test_a_direction_must_be_two_finite_numbers(arena, direction):
    _, orc = arena(CONTENT)
    with pytest.raises(UsageError, match="direction"):
        orc.walk(direction)


def test_walking_needs_a_speed(arena):
    _, orc = arena()
    with pytest.raises(UsageError, match="walk_speed"):
        orc.walk((1, 0))


def test_a_speed_that_is_not_finite_is_reported_and_moves_nobody(arena):
    errors = []
    world, orc = arena(CONTENT, errors.append)
    orc.set_base("speed", 1e300)
    orc.buffs.add("wild")
    world.tick(1)
    assert orc.position == (0, 0)
    assert errors[0].place.path == "effects.wild.motion.speed"


@pytest.mark.parametrize("segments", [[((1, 1), (1, 1))], [((0, 0), (math.inf, 0))], [(1, 2)], 5])
def test_a_wall_must_be_two_different_points(segments):
    with pytest.raises(UsageError, match=r"segments\[0\]|list of walls"):
        Walls(segments)


def test_new_walls_stop_one_who_is_under_way(arena):
    world, orc = arena(CONTENT)
    orc.walk((1, 0))
    world.tick(0.5)
    world.space = pickle.loads(pickle.dumps(Walls([((5, -5), (5, 5))])))
    world.tick(10)
    assert orc.position == (4.5, 0)
    world.space = None
    world.tick(1)
    assert orc.position == (9.5, 0)


def test_an_actor_stops_one_radius_short_of_the_hosts_own_obstacle(arena):
    class Fence(buffkit.Space):
        def obstacle(self, start, end):
            return (3, 0) if start[0] < 3 <= end[0] else None

    world, orc = arena(CONTENT)
    world.space = Fence()
    assert dict(orc.buffs.add("dash").vars) == {}
    world.tick(1)
    assert (orc.position, list(orc.buffs)) == ((2.5, 0), [])


def test_a_ring_of_chasers_comes_to_rest(arena):
    world, _ = arena(CONTENT)
    ring = [world.spawn(position=spot) for spot in [(0, 0), (9, 0), (4, 7)]]
    for chaser, goal in zip(ring, ring[1:] + ring[:1], strict=True):
        chaser.buffs.add("chase", goal)
    world.tick(30)
    assert math.dist(ring[0].position, ring[1].position) < 0.3
    assert math.dist(ring[0].position, (4, 3)) < 2


def test_the_host_hears_a_catch_and_slows_the_projectile(arena):
    world, orc = arena(CONTENT)
    world.place_area("field", (10, 0), world.spawn(team="blue", position=(0, 50)))
    world.subscribe(Events.AREA_CAUGHT, lambda area, args: setattr(args.projectile, "speed", 1))
    arrow = world.launch("arrow", (1, 0), orc)
    world.tick(1.7)
    assert (arrow.position, arrow.velocity) == (pytest.approx((8, 0)), (1, 0))


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_meets_what_each_would_meet_alone(write, seed):
    """A crowd is found through the spatial index, and a lone walker is not."""
    content = buffkit.load(write(CONTENT))

    def play(numbers):
        world, chance = World(content, space=Walls([((10, 5), (20, 25))])), random.Random(seed)
        foe = world.spawn(team="red", position=(-99, 0))

        def spot():
            return chance.uniform(0, 30), chance.uniform(0, 30)

        spots = [spot() for _ in range(40)]
        walkers = {number: world.spawn(team="blue", position=spots[number]) for number in numbers}
        for _ in range(5):
            world.place_area("field", spot(), foe)
            world.launch("arrow", spot(), foe, at=spot())
            for number in range(40):
                x, y = spot()
                if number in walkers:
                    walkers[number].walk((x - 15, y - 15))
            world.tick(2)
        return {number: walker["health"] for number, walker in walkers.items()}

    together = play(range(40))
    assert min(together.values()) < 99
    assert all(play([number])[number] == together[number] for number in range(0, 40, 2))


def test_the_contents_and_the_hosts_own_names_come_before_the_new_ones(arena):
    steps = []
    world, orc = arena(
        """
        stats: {facing: 3, radius: 4}
        effects: {go: {do: {walk: "angle(owner.facing, owner.radius)"}}}
        """,
        verbs={"walk": lambda context, length: steps.append(length)},
        functions={"angle": lambda a, b: a * b},
    )
    world.buffs.commit(orc, "go")
    assert steps == [12]


def test_the_log_can_tell_the_causes_of_all_that_movement_does(arena):
    world, orc = arena(CONTENT)
    log = buffkit.CombatLog(world)
    foe = world.spawn(team="blue", position=(0, 50))
    world.launch("arrow", (9, 0), orc)
    world.place_area("field", (0, 0), foe)
    world.place_area("field", (8, 0), foe)
    orc.buffs.add("dash")
    world.tick(2)
    told = " ".join(cause.text for entry in log for cause in entry.causes)
    assert all(words in told for words in ("orc crosses a border", "arrow crosses", "meets an area", "no further"))


def test_a_preview_waits_for_the_end_of_a_charge(arena):
    world, orc = arena(
        """
        abilities: {charge: {do: {apply: charging}}}
        effects:
          charging:
            motion: {to: "first(enemies(owner))", speed: 5, within: 1}
            on: {destroyed: {damage: 7, to: "enemies(owner, 2)"}}
        """
    )
    hero = world.spawn(position=(6, 0), abilities=["charge"])
    assert hero.preview("charge")[orc].damage.mean == 7


def test_an_actor_that_is_adopted_in_mid_walk_goes_on_from_where_it_is_put(arena):
    world, orc = arena(CONTENT)
    orc.walk((1, 0))
    world.tick(1)
    other = World(world.content, space=Walls([((3, -9), (3, 9))]))
    guest = other.adopt(orc.leave(), position=(0, 2))
    other.tick(1)
    assert (orc.position, guest.position) == ((5, 0), (2.5, 2))


def test_a_reload_that_changes_solid_reaches_a_walker_at_once(write):
    def content(solid):
        return buffkit.load(
            write(f"""
                stats: {{speed: 5}}
                areas: {{pen: {{radius: 2, solid: {solid}}}}}
                effects: {{penned: {{do: {{area: pen}}}}}}
            """)
        )

    world = World(content("false"))
    orc = world.spawn(effects=["penned"])
    orc.walk((1, 0))
    world.tick(0.1)
    world.reload(content("true"))
    world.tick(1)
    assert orc.position == pytest.approx((1.5, 0))
    world.reload(content("false"))
    world.tick(1)
    assert orc.position == pytest.approx((6.5, 0))
