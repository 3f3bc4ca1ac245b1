import copy

import pytest
from replicating import Client

import buffkit
from buffkit.net import Server

CONTENT = """
    effects: {glow: {}}
    areas:
      lamp: {radius: 3, affects: all, follows: true, aura: glow, on: {exit: {cue: dark}}}
      breath: {radius: 3, arc: 100, do: {damage: 10}}
      blast: {radius: 1, do: {damage: 7}}
    projectiles:
      bolt:
        speed: 10
        range: 20
        on: {hit: {damage: 10}, destroyed: {cue: gone, with: {why: event.reason, x: this.x}}}
      seeker: {speed: 10, homing: true, on: {hit: {damage: 10}}}
      bomb: {speed: 10, pierce: 2, on: {hit: {damage: 1}, destroyed: {area: blast}}}
    abilities:
      jab: {target: enemy, range: 3, do: {damage: 1}}
      aimed: {target: enemy, cast_time: 1, do: {damage: 1}}
      shout: {do: {damage: "distance(caster, recipient)", to: "enemies(caster, 3)"}}
      pick: {do: {damage: 1, to: first(enemies(caster))}}
"""


class Kings(buffkit.Space):
    def distance(self, a, b):
        return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


class Wall(buffkit.Space):
    """Along x = 2.5, while it is shut."""

    shut = True

    def can_see(self, a, b):
        return not self.shut or (a[0] < 2.5) == (b[0] < 2.5)

    def obstacle(self, start, end):
        if self.can_see(start, end):
            return None
        return 2.5, start[1] + (end[1] - start[1]) * (2.5 - start[0]) / (end[0] - start[0])


class Physics(buffkit.Space):
    reports_hits = True


@pytest.fixture
def scene(write):
    def scene(space, *spots, crowd=0, **keywords):
        world = buffkit.World(buffkit.load(write(CONTENT)), 1, space=space, **keywords)
        for number in range(crowd):
            world.spawn(team="blue", position=(-10 - number / 4, 50))
        hero = world.spawn(name="hero", team="blue", abilities=["jab", "aimed", "shout", "pick"])
        hero.user_data = []
        world.on_cue(lambda cue: hero.user_data.append((cue.name, *cue.values.values())))
        return world, hero, *(world.spawn(name="orc", team="red", position=spot) for spot in spots)

    return scene


@pytest.mark.parametrize("crowd", [0, 60])
def test_range_selection_and_areas_go_by_the_hosts_distance(scene, crowd):
    world, hero, straight, corner, behind, far = scene(Kings(), (2.5, 0), (2, 2), (-3, -3), (4, 0), crowd=crowd)
    hero.use("pick")
    hero.use("shout")
    world.place_area("breath", hero, hero, toward=far)
    assert [100 - orc["health"] for orc in (straight, corner, behind, far)] == [12.5, 13, 3, 0]
    assert (hero.use("jab", behind).reason, hero.use("jab", far).reason) == (None, "range")
    assert world.place_area("lamp", hero, hero).inside == [hero, corner, straight, behind]


@pytest.mark.parametrize("crowd", [0, 60])
def test_what_is_out_of_sight_is_out_of_reach(scene, crowd):
    wall = Wall()
    world, hero, hidden, seen = scene(wall, (2.6, 0), (0, 2.9), crowd=crowd)
    assert str(hero.use("jab", hidden)) == "refused (sight): hero cannot see orc"
    hero.use("pick")
    assert (hidden["health"], seen["health"]) == (100, 99)
    world.place_area("lamp", hero, hero)
    assert (hidden.has("glow"), seen.has("glow")) == (False, True)
    wall.shut = False
    world.space_changed()
    assert hidden.has("glow")
    hero.use("aimed", hidden)
    world.space = Wall()
    world.tick(1)
    assert (hidden.has("glow"), hidden["health"]) == (False, 100)


@pytest.mark.parametrize("frames", [1, 7, 60])
def test_an_obstacle_stops_a_projectile_at_any_frame_rate(scene, frames):
    world, hero, orc = scene(Wall(), (5, 0))
    world.launch("bolt", orc, hero)
    world.launch("seeker", orc, hero)
    for _ in range(frames):
        world.tick(1 / frames)
    ((_, reason, x),) = hero.user_data
    assert (reason, orc["health"], world.projectiles) == ("blocked", 100, [])
    assert 2.4999 < x < 2.5


def test_a_flight_follows_a_change_of_space_a_fork_and_a_save(scene):
    wall = Wall()
    world, hero, orc = scene(wall, (5, 0))
    world.launch("bolt", orc, hero)
    world.tick(0.1)
    copies = [world.fork(), copy.deepcopy(world), buffkit.World.restore(world.content, world.save(), space=wall)]
    for other in copies:
        other.tick(1)
        assert (other.actor(orc.id)["health"], other.checksum()) == (100, copies[0].checksum())
    assert [other.space is wall for other in copies] == [True, False, True]
    world.reload(world.content)
    wall.shut = False
    world.space_changed()
    world.tick(1)
    assert (world.space, orc["health"]) == (wall, 90)


def test_a_host_reports_hits_and_stops_and_they_replay(scene, tmp_path):
    world, hero, near, far = scene(Physics(), (1, 0), (9, 3))
    with buffkit.record(world, tmp_path / "game"):
        bomb = world.launch("bomb", (20, 0), hero)
        world.tick(0.5)
        assert near["health"] == 100
        assert [bomb.hit(actor) for actor in (hero, near, near)] == [False, True, False]
        world.move({far: (9, 4), near: (0, 1)})
        world.space_changed()
        bomb.stop((9, 4.5))
        bomb.stop((0, 1))
    assert (bomb.position, bomb.hit(far), near["health"], far["health"]) == ((9, 4.5), False, 99, 93)
    assert buffkit.replay(world.content, tmp_path / "game", space=Physics()).checksum() == world.checksum()


def test_a_reported_hit_works_on_the_plane_too(scene):
    world, hero, aimed_at, aside = scene(None, (5, 0), (3, 9))
    assert world.launch("bomb", aimed_at, hero).hit(aside)
    world.tick(1)
    assert (aside["health"], aimed_at["health"]) == (99, 92)


def test_actors_that_move_together_stay_together(scene):
    world, hero, orc = scene(None, (1, 0))
    world.place_area("lamp", hero, hero)
    world.move([(hero, (50.0, 0.0)), (orc, [51, 0])])
    assert (hero.user_data, orc.has("glow"), orc.position) == ([], True, (51, 0))
    for wrong in ({hero: (0, 0), orc: (0.0, float("nan"))}, [(hero, (0, 0)), ("orc", (0, 0))], [hero], 5):
        with pytest.raises(buffkit.UsageError):
            world.move(wrong)
    assert hero.position == (50, 0)


def test_a_space_that_fails_is_reported_and_the_world_goes_on(scene):
    class Broken(buffkit.Space):
        def distance(self, a, b):
            return None if b[0] > 1 else 0

    errors = []
    world, hero, orc = scene(Broken(), (1, 0), on_error=errors.append)
    world.place_area("lamp", hero, hero)
    orc.position = (2.0, 0.0)
    assert "the space's distance((0.0, 0.0), (2.0, 0.0))" in str(errors[0])
    assert not orc.has("glow")
    with pytest.raises(buffkit.UsageError, match=r"buffkit\.Space"):
        buffkit.World(world.content, space=Broken)


def test_a_replica_predicts_by_the_same_space(scene):
    world, hero, orc = scene(Wall(), (2.6, 0))
    client = Client(Server(world), controls=[hero])
    client.replica = replica = buffkit.net.Replica(world.content, space=Wall())
    client.sync()
    assert replica.actor(hero.id).can_use("jab", replica.actor(orc.id)).reason == "sight"


def test_a_homing_projectile_arrives_although_the_host_reports_hits(scene):
    world, hero, orc = scene(Physics(), (5, 0))
    world.launch("seeker", orc, hero)
    world.tick(1)
    assert (orc["health"], world.projectiles) == (90, [])
