"""Latency costs no shots, gains none, and never turns the clock back."""

import json
from itertools import pairwise

import pytest
from replicating import Client, Distant, frames, message, wait

import buffkit
from buffkit.net import Server

GAME = """
stats: {speed: 5}
pools: {mana: {max: 100}}
effects:
  sprint: {duration: 2, modify: {speed: {increase: 100%}}}
  lucky: {duration: 2}
abilities:
  shot: {cooldown: 0.5}
  burst: {cooldown: 0.5, charges: 3}
  chain: {lockout: {gcd: 0.5}}
  slow: {cast_time: 0.5}
  both: {cast_time: 0.2, cooldown: 0.3}
  beam: {channel: {duration: 0.5}}
  drain: {channel: {duration: 30}}
  sprint: {cost: {mana: 40}, cooldown: 5, do: [{apply: sprint}, {damage: 1}]}
  gamble: {do: {if: chance(99.99%), apply: lucky}}
actors: {hero: {abilities: [shot, burst, chain, slow, both, beam, drain, sprint, gamble]}}
"""


@pytest.fixture
def game(arena):
    def game(**options):
        world, _ = arena(GAME)
        return world, Server(world, **options), world.spawn("hero")

    return game


def shots(game, ability, ping, jitter=0, frame=0.01):
    world, server, hero = game()
    client = Distant(server, ping, jitter, controls=[hero])
    for _ in frames(20, world, client, frame=frame):
        if client[hero].can_use(ability):
            client[hero].use(ability)
    wait(1, world, client)
    return sum(map(bool, client.answers))


@pytest.mark.parametrize("ability", ["shot", "burst", "chain", "slow", "both", "beam"])
def test_a_player_gets_as_many_shots_at_200_ms_as_at_none(game, ability):
    near = shots(game, ability, 0)
    assert near >= 40
    assert abs(shots(game, ability, 0.2) - near) <= 1
    assert abs(shots(game, ability, 0.16, 0.04, 1 / 60) - near) <= 1


@pytest.mark.parametrize(
    ("grace", "early", "reason"), [(0.1, 0.1, None), (0.1, 0.11, "cooldown"), (0, 0.01, "cooldown")]
)
def test_a_use_that_is_early_by_no_more_than_the_grace_is_held_until_it_is_due(game, grace, early, reason):
    world, server, hero = game(grace=grace)
    client = Client(server, controls=[hero]).sync()
    hero.use("shot")
    world.tick(0.5 - early)
    client.sync()[hero].use("shot")
    assert len(client.sync().answers) == (reason is not None)
    world.tick(early + 0.2)
    assert [answer.reason for answer in client.sync().answers] == [reason]
    assert hero.cooldown("shot") == pytest.approx(0 if reason else 0.3)


def test_a_held_use_is_in_a_recording_at_its_instant(game, tmp_path):
    world, server, hero = game()
    client = Client(server, controls=[hero]).sync()
    with buffkit.record(world, tmp_path / "fight.jsonl"):
        hero.use("shot")
        world.tick(0.45)
        client[hero].use("shot")
        client.sync()
        world.tick(0.3)
    assert hero.cooldown("shot") == pytest.approx(0.25)
    assert buffkit.replay(world.content, tmp_path / "fight.jsonl").checksum() == world.checksum()


def test_a_held_use_is_refused_if_control_is_lost_meanwhile(game):
    world, server, hero = game()
    client = Client(server, controls=[hero]).sync()
    hero.use("shot")
    world.tick(0.45)
    client[hero].use("shot")
    client.sync().link.controls = []
    world.tick(0.1)
    assert [answer.reason for answer in client.sync().answers] == ["control"] and hero.cooldown("shot") == 0


def test_no_flood_of_uses_beats_the_cooldown(game):
    world, server, hero = game()
    link, times = server.join(controls=[hero]), []
    world.subscribe("ability.cast", lambda cast, event: times.append(world.time))
    for number in range(500):
        link.receive(message(type="use", id=number, time=number * 99, actor=hero.id, ability="shot"))
        world.tick(0.01)
    assert len(times) == 11 and min(b - a for a, b in pairwise(times)) > 0.5 - 1e-9
    assert len(json.loads(link.outgoing()[0])["answers"]) == 500


@pytest.mark.parametrize("is_busy", [True, False])
@pytest.mark.parametrize("pace", [0.25, 0.5, 0.9, 1, 2])
def test_the_clock_never_runs_backwards_and_follows_the_servers_pace(game, pace, is_busy):
    world, server, _ = game()
    client, times = Distant(server, 0.2, 0.04), []
    for number in frames(15, world, client, pace=pace):
        if is_busy and number % 10 == 0:
            world.cue("beat")
        times.append(client.replica.time)
    assert times == sorted(times)
    assert client.replica.time == pytest.approx(world.time - 0.1 * pace, abs=0.35)


def test_the_clock_stops_with_a_paused_server_and_goes_on_with_it(game):
    world, server, hero = game()
    client = Distant(server, 0.2)
    hero.use("sprint")
    wait(1, world, client)
    wait(5, world, client, pace=0)
    assert client[hero].cooldown("sprint") == pytest.approx(4, abs=0.2)
    wait(2, world, client)
    assert client.replica.time == pytest.approx(world.time - 0.1, abs=0.05)


def test_an_announced_speed_is_followed_at_once(game):
    _, server, _ = game()
    server.speed = 4
    client = Client(server).sync()
    client.replica.tick(0.1)
    assert client.replica.time == 0.4


def test_a_sprint_is_predicted_and_becomes_the_servers(game):
    world, server, hero = game()
    client, news = Distant(server, 0.2, controls=[hero]), []
    me = client[hero]
    client.replica.on_added(lambda thing: news.append(("added", thing.name)))
    client.replica.on_removed(lambda thing: news.append(("removed", thing.name)))
    me.use("sprint")
    (buff,) = me.buffs
    assert (me["speed"], me["mana"], me["health"], buff.remaining) == (10, 60, 100, 2)
    for _ in frames(1, world, client):
        assert me["speed"] == 10
    assert (buff.id, buff.remaining, me["health"]) == (next(iter(hero.buffs)).id, pytest.approx(1, abs=0.02), 99)
    wait(2, world, client)
    assert news == [("added", "sprint"), ("removed", "sprint")] and me["speed"] == 5


def test_a_sprint_that_the_server_refuses_is_taken_back(game):
    world, server, hero = game()
    client = Distant(server, 0.2, controls=[hero])
    hero["mana"] = 0
    me = client[hero]
    assert me.use("sprint") and me.has("sprint")
    wait(0.3, world, client)
    assert (me.has("sprint"), me["speed"], me.cooldown("sprint"), client.answers[0].reason) == (False, 5, 0, "cost")


def test_what_rests_on_a_roll_is_left_to_the_server(game):
    _, server, hero = game()
    client = Client(server, controls=[hero]).sync()
    assert client[hero].use("gamble") and not client[hero].has("lucky")
    assert client.sync()[hero].has("lucky")


def test_a_client_interrupts_its_own_channel_and_nobody_elses(game):
    world, server, hero = game()
    other = world.spawn("hero")
    hero.use("drain"), other.use("drain")
    client = Client(server, controls=[hero]).sync()
    client[hero].interrupt()
    assert client[hero].casting is None and hero.casting
    with pytest.raises(buffkit.UsageError, match="does not control"):
        client[other].interrupt()
    client.link.receive(message(type="interrupt", id=99, actor=other.id))
    assert client.sync()[hero].casting is None and hero.casting is None and other.casting
