"""Walking, motions and changing flights, as clients see and predict them."""

import json
import math
from itertools import pairwise

import pytest
from replicating import FRAME, Client, Distant, frames, message, wait

import buffkit
from buffkit.net import Server

GAME = """
stats: {speed: 5}
effects:
  rooted: {modify: {speed: {override: 0}}}
  sprint: {duration: 1, modify: {speed: {increase: 100%}}}
  dash: {motion: {to: "polar(owner, 6, owner.facing)", speed: 20}}
abilities:
  sprint: {do: {apply: sprint}}
  dash: {do: {apply: dash}}
  shot: {target: point, cooldown: 1}
projectiles:
  rocket: {speed: 1, accelerate: 2, max_speed: 4, range: 100}
  moon: {orbit: {radius: 2, period: 3}}
  hammer: {orbit: {radius: 1, period: 3, grow: 2}}
areas:
  beam: {length: 5, width: 1, follows: true, turns: true}
  block: {length: 1, width: 4, solid: true}
  smoke: {radius: 1, grow: 0.5, follows: true}
actors:
  hero: {team: blue, abilities: [sprint, dash, shot]}
  snail: {walk_speed: 1}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    orc.position = (0, -50)
    return world, Server(world), world.spawn("hero")


def steps(client, actor, playing):
    """How far along x the client shows the actor going in each frame."""
    xs = [client[actor].position[0] for _ in playing]
    return [later - x for x, later in pairwise(xs)]


@pytest.mark.parametrize("sight", [None, 1000])
def test_a_straight_walk_sends_no_bytes(game, sight):
    world, server, hero = game
    client = Client(server, controls=[hero], sight=sight).sync()
    client[hero].walk((3, 4))
    client.sync()
    for _ in range(600):
        world.tick(0.05), client.replica.tick(0.05)
        client[hero].walk((3, 4))
        assert client.link.outgoing() == client.replica.outgoing() == []
    assert client[hero].position == pytest.approx(hero.position) and hero.position == pytest.approx((90, 120))
    assert (client[hero].velocity, client[hero].facing) == (hero.velocity, hero.facing)


def test_a_walk_starts_and_stops_at_once_and_needs_no_correction(game):
    world, server, hero = game
    client = Distant(server, 0.2, controls=[hero])
    client[hero].walk((1, 0))
    assert steps(client, hero, frames(1, world, client)) == pytest.approx([5 * FRAME] * 99)
    client[hero].walk(None)
    assert steps(client, hero, frames(1, world, client)) == pytest.approx([0] * 99)
    assert client[hero].position == hero.position == pytest.approx((5, 0))


@pytest.mark.parametrize("sight", [None, 1000])
def test_a_replica_follows_a_spiral_and_an_area_that_turns(game, sight):
    world, server, hero = game
    hammer = world.launch("hammer", hero, hero)
    world.place_area("beam", hero, hero)
    world.tick(0.3)
    client = Client(server, controls=[hero], sight=sight).sync()
    hero.facing = 45
    client.sync()
    world.tick(1), client.replica.tick(1)
    assert client.replica.projectiles[0].position == pytest.approx(hammer.position)
    assert client.replica.areas[0].heading == pytest.approx(world.areas[0].heading) != 0


def test_a_predicted_walk_stops_at_a_solid_area(game):
    world, server, hero = game
    world.place_area("block", (3, 0), hero)
    client = Distant(server, 0.2, controls=[hero])
    client[hero].walk((1, 0))
    assert max(client[hero].position[0] for _ in frames(2, world, client)) == pytest.approx(2.5)


@pytest.mark.parametrize(("ability", "distance"), [("sprint", 15), ("dash", 14.5)])
def test_a_sprint_or_a_dash_moves_its_caster_at_once(game, ability, distance):
    world, server, hero = game
    client = Distant(server, 0.2, controls=[hero])
    client[hero].walk((1, 0))
    client[hero].use(ability)
    moves = steps(client, hero, frames(2 + FRAME, world, client))
    assert sum(moves) == pytest.approx(distance) and moves == sorted(moves, key=lambda move: round(-move, 6))


def test_the_servers_walls_are_predicted(game):
    world, server, hero = game
    client = Distant(server, 0.2, controls=[hero])
    world.space = buffkit.Walls([((3, -50), (3, 50))])
    wait(0.2, world, client)
    client[hero].walk((1, 1))
    assert max(client[hero].position[0] for _ in frames(2, world, client)) == pytest.approx(2.5 + 0.5 - 0.5 / 2**0.5)
    assert client[hero].can_use("shot", (9, 0)).reason == "sight"
    assert client[hero].velocity == pytest.approx(hero.velocity)


def test_an_obstacle_that_only_the_server_knows_holds_the_actor_too(game):
    class Fence(buffkit.Space):
        def obstacle(self, start, end):
            return (3, start[1]) if start[0] < 3 <= end[0] else None

    world, server, hero = game
    world.space = Fence()
    client = Distant(server, 0.2, controls=[hero])
    client[hero].walk((1, 0))
    wait(5, world, client)
    assert client[hero].position == hero.position == pytest.approx((2.5, 0))


def test_a_correction_is_a_glide_and_a_teleport_is_not(game):
    world, server, hero = game
    client = Distant(server, 0.2, controls=[hero])
    client[hero].walk((1, 0))
    wait(1, world, client)
    root = hero.buffs.add("rooted")
    assert max(map(abs, steps(client, hero, frames(1, world, client)))) <= 5.001 * FRAME
    assert client[hero].position == hero.position
    root.end()
    wait(1, world, client)
    hero.position = (hero.position[0] + 4, 0)
    assert max(steps(client, hero, frames(1, world, client))) > 4


def test_a_knock_that_was_not_foreseen_glides_too(game):
    world, server, hero = game
    client = Distant(server, 0.2, controls=[hero])
    client[hero].use("shot", (1, 0))
    wait(1, world, client)
    hero.buffs.add("dash")
    moves = steps(client, hero, frames(1, world, client))
    assert sum(moves) == pytest.approx(6) and 0 <= min(moves) <= max(moves) <= 2 * 20 * FRAME


def test_others_move_smoothly_through_jitter(game):
    world, server, hero = game
    client, xs = Distant(server, 0.16, 0.06), []
    wait(1, world, client)
    for number in frames(6, world, client):
        if number % 37 == 0:
            hero.walk((-1 if number % 2 else 1, 0))
        xs.append(client[hero].position[0])
    assert max(abs(later - x) for x, later in pairwise(xs[100:])) < 3 * 5 * FRAME


def test_the_server_takes_only_a_direction_and_the_speed_from_the_content(game):
    world, server, hero = game
    snail = world.spawn("snail")
    client = Client(server, controls=[snail]).sync()
    for actor in (snail, hero):
        client.link.receive(message(type="walk", id=99, actor=actor.id, direction=[1e9, 0], speed=50, position=[9, 9]))
    world.tick(2)
    assert (snail.position, hero.position) == ((2, 0), (0, 0))
    client.sync()[snail].walk((0, 1))
    assert client[snail].velocity == (0, 1)
    with pytest.raises(buffkit.UsageError, match="does not control"):
        client[hero].walk((1, 0))


def test_an_actor_with_no_speed_cannot_be_made_to_walk(arena):
    world, orc = arena()
    client = Client(Server(world), controls=[orc]).sync()
    with pytest.raises(buffkit.UsageError, match="no speed"):
        client[orc].walk((1, 0))
    client.link.receive(message(type="walk", id=1, actor=orc.id, direction=[1, 0]))
    assert json.loads(*client.link.outgoing())["answers"] == [{"id": 1, "reason": "unknown"}]


def test_a_walk_does_not_wait_behind_a_held_use(game):
    world, server, hero = game
    client = Client(server, controls=[hero]).sync()
    hero.use("shot", (1, 0))
    world.tick(0.95)
    client.sync()[hero].use("shot", (1, 0))
    client[hero].walk((0, 1))
    assert client.sync().answers == [] and hero.velocity == (0, 5)


def test_a_walker_comes_into_sight_without_telling_where_it_set_off(game):
    world, server, hero = game
    scout = world.spawn(position=(31.25, 3))
    client = Client(server, controls=[hero], sight=10).sync()
    scout.walk((-1, 0))
    seen = []
    for _ in range(200):
        world.tick(0.05), client.replica.tick(0.05)
        seen.append(len(client.sync().replica.actors) == 2)
        assert seen[-1] == (math.dist(scout.position, (0, 0)) <= 10)
        assert not seen[-1] or client[scout].position == pytest.approx(scout.position)
    assert any(seen) and b"31.25" not in client.bytes()


def test_flights_and_areas_that_change_need_no_messages(game):
    world, server, hero = game
    hero.walk((0, 1))
    things = [world.launch("rocket", (1, 0), hero), world.launch("moon", (1, 0), hero)]
    things.append(world.place_area("smoke", things[0], hero))
    replica = Client(server).sync().replica
    world.tick(1.2), replica.tick(1.2)
    for seen, real in zip([*replica.projectiles, *replica.areas], things, strict=True):
        assert (*seen.position, seen.radius) == pytest.approx((*real.position, real.radius))


def merged(old, patch):
    if not isinstance(patch, dict):
        return patch
    new = {**(old if isinstance(old, dict) else {}), **patch}
    return {
        key: merged((old or {}).get(key), new[key]) if key in patch else new[key] for key in new if new[key] is not None
    }


def test_a_client_of_the_first_release_is_sent_positions(game):
    world, server, hero = game
    link, known = server.join(), {}
    link.receive(message(type="hello", protocol=1, content=world.content.digest))
    hero.walk((1, 0))
    rocket = world.launch("rocket", (0, 9), hero)
    world.place_area("smoke", rocket, hero)
    for number in range(30):
        world.tick(0.1)
        if number == 20:
            hero.walk(None)
        for sent in link.outgoing():
            known = merged(known, json.loads(sent))
        assert known["actors"][str(hero.id)]["position"] == pytest.approx(hero.position)
        assert known["projectiles"][str(rocket.id)]["start"] == pytest.approx(rocket.position)
        assert known["areas"][str(world.areas[0].id)]["radius"] == pytest.approx(world.areas[0].radius)
    rocket.end()
    link.outgoing()
    world.tick(1)
    assert link.outgoing() == []


@pytest.mark.parametrize("lose", [lambda link: link.close(), lambda link: setattr(link, "controls", [])])
def test_a_walk_stops_when_its_client_can_no_longer_stop_it(game, lose):
    world, server, hero = game
    client = Client(server, controls=[hero]).sync()
    client[hero].walk((1, 0))
    client.sync()
    world.tick(1)
    lose(client.link)
    world.tick(1)
    assert (hero.position, hero.velocity) == ((5, 0), (0, 0))


@pytest.mark.parametrize("heir", ["host", "client"])
def test_a_walk_that_another_has_taken_over_outlasts_its_first_client(game, heir):
    world, server, hero = game
    first, second = (Client(server, controls=[hero]).sync() for _ in range(2))
    first[hero].walk((1, 0))
    first.sync().link.close()
    (hero if heir == "host" else second[hero]).walk((0, 1))
    second.sync()
    world.tick(1)
    assert hero.position == (0, 5)
