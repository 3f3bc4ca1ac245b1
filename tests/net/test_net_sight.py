"""Sight by distance."""

import json

import pytest
from replicating import Client, message

import buffkit
from buffkit.net import Server

GAME = """
stats: {speed: 5}
abilities: {zap: {target: enemy, do: {damage: 1}}}
projectiles: {hook: {speed: 10, range: 40, on: {hit: {damage: 5}}}}
areas: {fog: {radius: 4, duration: 50}, halo: {radius: 30, follows: true}}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    orc.position = (23.5, 0)
    hero = world.spawn(name="hero", team="blue", abilities=["zap"])
    return world, hero, orc, Client(Server(world), controls=[hero], sight=10).sync()


def names(client):
    replica = client.sync().replica
    return [thing.name for thing in (*replica.actors, *replica.projectiles, *replica.areas)]


def test_sight_follows_both_the_watcher_and_the_watched(game):
    _, hero, orc, client = game
    assert names(client) == ["hero"] and b"orc" not in client.bytes()
    hero.position = (13.5, 0)
    assert names(client) == ["orc", "hero"]
    orc.position = (24, 0)
    assert names(client) == ["hero"]
    client.link.sight = 11
    assert names(client) == ["orc", "hero"]


def test_sees_adds_to_sight(game):
    world, _, orc, client = game
    world.spawn(name="far", position=(99, 0))
    client.link.sees = [orc]
    assert names(client) == ["orc", "hero"]
    client.link.sees = client.link.sight = None
    assert names(client) == ["orc", "hero", "far"]


def test_sight_obeys_the_hosts_own_space(game):
    class Screen(buffkit.Space):
        def can_see(self, a, b):
            return (a[0] < 2) == (b[0] < 2)

    world, _, orc, client = game
    orc.position = (5, 0)
    assert names(client) == ["orc", "hero"]
    world.space = Screen()
    assert names(client) == ["hero"]


def test_a_hook_from_the_fog_is_seen_as_it_nears_but_not_where_it_came_from(game):
    world, hero, orc, client = game
    hook = world.launch("hook", hero.position, orc)
    world.tick(1)
    assert names(client) == ["hero"]
    world.tick(0.5)
    assert names(client) == ["hero", "hook"]
    world.tick(0.25), client.replica.tick(0.25)
    (seen,) = client.sync().replica.projectiles
    assert (seen.position, seen.caster) == (hook.position, client.replica.environment)
    assert b"23.5" not in client.bytes()


def test_an_area_is_seen_by_its_edge_unless_it_follows_someone_unseen(game):
    world, _, orc, client = game
    world.place_area("fog", (0, 14.5), orc)
    world.place_area("halo", orc, orc)
    assert names(client) == ["hero"]
    world.place_area("fog", (0, 13.5), orc)
    assert names(client) == ["hero", "fog"]


def test_cues_are_heard_within_sight(game):
    world, hero, orc, client = game
    for name, target in (("near", (9, 0)), ("far", (11, 0)), ("mine", hero), ("theirs", orc)):
        world.cue(name, target, orc)
    assert [cue.name for cue in client.sync().cues] == ["near", "mine"]


def test_what_is_out_of_sight_cannot_be_aimed_at(game):
    _, hero, orc, client = game
    client.link.receive(message(type="use", id=1, actor=hero.id, ability="zap", target=orc.id))
    assert json.loads(*client.link.outgoing())["answers"] == [{"id": 1, "reason": "target"}]


def test_what_happens_out_of_sight_sends_no_bytes(game):
    world, _, orc, client = game
    orc.position = (11, 0)
    world.damage(orc, 5)
    world.launch("hook", (40, 0), orc)
    world.tick(1)
    assert client.link.outgoing() == []
