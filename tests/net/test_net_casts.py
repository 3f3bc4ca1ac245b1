"""Held, concurrent, queued and repeated casts, and modified abilities, on a replica."""

import pytest
from replicating import Client, Distant, frames, wait

from buffkit.net import Server

GAME = """
stats: {speed: 5}
pools: {mana: {max: 100}, focus: {max: 10, start: 0, regen: 2}}
effects:
  stance: {}
  burst: {duration: 2, modify: {speed: {add: 4 * (1 - progress)}}}
  talent: {visible: server, modify_abilities: {nuke: {cost.mana: {add: -30}}}}
  thrift: {modify_abilities: {nuke: {cost.mana: {multiply: 0.5}, cooldown: {add: -1}}}}
  trance: {uses: 1, modify_abilities: {nuke: {cost.mana: {override: 0}}}}
abilities:
  bow: {target: enemy, hold: {min: 0.2, max: 2}, cost: {mana: 10}, cooldown: 1, do: {damage: 10 * held}}
  shout: {concurrent: true, channel: {duration: 5}}
  swing: {cast_time: 0.2, recovery: 0.3}
  jab: {cooldown: 0.5, queue: 0.3}
  combo: {cost: {mana: 20}, cooldown: 5, recast: {times: 2, within: 1, gap: 0.25}}
  spark: {cost: {focus: 1}}
  stance: {toggle: stance}
  nuke: {cast_time: 1, cost: {mana: 40}, cooldown: 3}
actors: {hero: {team: blue, abilities: [bow, shout, swing, jab, combo, spark, stance, nuke]}}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    hero = world.spawn("hero")
    client = Distant(Server(world), 0.2, controls=[hero])
    return world, hero, orc, client, client[hero]


def test_a_hold_is_as_long_on_the_server_as_the_player_held_it(game):
    world, _, orc, client, me = game
    cast = me.use("bow", client[orc]).cast
    wait(1, world, client)
    assert (cast.holding, cast.held, me["mana"]) == (True, pytest.approx(1), 100)
    me.release("bow")
    assert (me.casting, me["mana"], me.cooldown("bow"), orc["health"]) == (None, 90, 1, 100)
    wait(0.5, world, client)
    assert (client[orc]["health"], me["mana"]) == (pytest.approx(90), 90)


@pytest.mark.parametrize(("held", "health"), [(0.2, 98), (0.15, 100)])
def test_a_release_that_the_network_hurried_waits_for_the_least_hold(arena, held, health):
    world, orc = arena(GAME)
    hero = world.spawn("hero")
    client = Client(Server(world), controls=[hero]).sync()
    client[hero].use("bow", client[orc])
    client.sync().replica.tick(held)
    world.tick(0.15)
    client[hero].release("bow")
    client.sync()
    world.tick(0.1)
    assert (orc["health"], hero.casting) == (health, None)


def test_a_release_ends_a_channel_that_runs_beside_another_cast(game):
    world, hero, _, client, me = game
    assert me.use("shout") and me.use("nuke")
    for _ in frames(0.5, world, client):
        assert ([cast.name for cast in me.casts], me.casting.name) == (["shout", "nuke"], "nuke")
    me.release("shout")
    for _ in frames(0.3, world, client):
        assert [cast.name for cast in me.casts] == ["nuke"]
    assert [cast.id for cast in me.casts] == [cast.id for cast in hero.casts]


@pytest.mark.parametrize("ability", ["swing", "jab", "spark"])
def test_recoveries_queues_and_regeneration_cost_no_shots(game, ability):
    world, _, _, client, me = game
    casts = []
    world.subscribe("ability.cast", lambda cast, event: casts.append(cast))
    for _ in frames(10, world, client):
        if me.can_use(ability) and me.queued is None:
            me.use(ability)
    assert len(casts) == 20 and all(client.answers)


def test_a_queued_use_is_predicted(game):
    world, _, _, client, me = game
    me.use("jab")
    wait(0.3, world, client)
    assert me.use("jab").queued and me.queued == "jab"
    wait(0.3, world, client)
    assert (me.queued, me.cooldown("jab")) == (None, pytest.approx(0.4))


def test_recasts_and_toggles_are_predicted(game):
    world, hero, _, client, me = game
    for reason in (None, None, None, "cooldown"):
        was_on = me.has("stance")
        assert me.use("combo").reason == reason and me.use("stance") and me.has("stance") != was_on
        wait(0.3, world, client)
        assert (me["mana"], me.has("stance")) == (hero["mana"], hero.has("stance")) == (80, not was_on)


def test_modified_numbers_are_read_and_predicted(game):
    world, hero, _, client, me = game
    hero.buffs.add("thrift")
    wait(0.2, world, client)
    assert me.cost("nuke") == {"mana": 20} and "thrift" in me.explain("nuke", "cost.mana").text
    me.use("nuke")
    wait(1, world, client)
    assert (me["mana"], me.cooldown("nuke"), hero["mana"]) == (80, 2, 100)


def test_a_hidden_buff_still_changes_the_numbers_of_an_ability(game):
    world, hero, _, client, me = game
    hero.buffs.add("talent"), hero.buffs.add("thrift")
    wait(0.2, world, client)
    assert me.cost("nuke") == hero.cost("nuke") == {"mana": 5} and b"talent" not in client.bytes()


def test_regeneration_and_fading_are_exact_between_messages(arena):
    world, orc = arena(GAME)
    client = Client(Server(world)).sync()
    orc.buffs.add("burst")
    client.sync().replica.tick(1.5)
    assert (client[orc]["focus"], client[orc].regen("focus"), client[orc]["speed"]) == (3, 2, 6)
    world.tick(2)
    client.sync()
    world.tick(9), client.replica.tick(9)
    assert client.link.outgoing() == [] and client[orc]["focus"] == 10


def test_a_cast_keeps_the_modifiers_of_a_buff_that_it_has_spent(game):
    world, hero, _, client, me = game
    hero.buffs.add("trance")
    wait(0.2, world, client)
    assert me.use("nuke") and not me.has("trance")
    for _ in frames(1.5, world, client):
        assert me["mana"] == 100


def test_only_its_controller_is_told_what_an_actor_has_queued(arena):
    world, _ = arena(GAME)
    hero, server = world.spawn("hero"), Server(world)
    hero.use("jab")
    world.tick(0.3)
    hero.use("jab")
    assert [Client(server, controls=own).sync()[hero].queued for own in ([hero], [])] == ["jab", None]
