import json
import math
import subprocess
import sys

import pytest
from replicating import Client, Sight, assert_alike, message

import buffkit
from buffkit import UnknownNameError, UsageError
from buffkit.net import LinkError, Replica, Server, WorldView

GAME = """
stats: {speed: 300, luck: {base: 7, visible: server}, greed: {base: 3, visible: owner}}
pools: {mana: {max: 100}, gold: {start: 77, visible: owner}}
effects:
  burn:
    tags: [debuff.fire]
    duration: 4
    merge: {max_stacks: 3}
    modify: {speed: {increase: -10% * stacks}}
  plain: {duration: 1}
  jolt: {do: {damage: 1}}
  hex: {duration: 2, clock: turn.end}
  plot: {visible: owner, tags: [scheming], on: {created: {cue: whisper}}}
  watched: {visible: server, modify: {speed: {add: 1}}}
abilities:
  zap: {target: enemy, range: 10, cost: {mana: 30}, cooldown: 3, charges: 2, do: {damage: 10}}
  meteor: {target: point, cost: {mana: 40}, cast_time: 2, cooldown: 9, lockout: {gcd: 1}}
  drain: {cost: {mana: 5}, channel: {duration: 3}}
  gamble: {requires: caster.luck > 10, cost: {mana: 1}}
  botch: {do: {damage: 1 / (caster.mana - 100)}}
projectiles: {arrow: {speed: 2, range: 100}}
areas: {fog: {radius: 2, duration: 50}, halo: {radius: 20, follows: true, affects: all}}
actors: {mage: {title: Mage, team: blue, meta: {icon: hat}, abilities: [zap, meteor, drain, gamble, botch]}}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    orc.position = (5, 0)
    return world, Server(world), world.spawn("mage"), orc


def test_a_replica_reads_as_the_server_does(game):
    world, server, mage, orc = game
    client = Client(server).sync()
    burn = world.buffs.commit(orc, "burn", caster=mage, level=2, stacks=2)
    seen = client.sync()[orc]
    assert (seen.buffs.ids, seen["speed"], seen.base("speed"), seen.has("debuff")) == (orc.buffs.ids, 240, 300, True)
    (copy,) = client.replica.buffs.query(seen, "burn")
    assert (copy.id, copy.stacks, copy.level, copy.remaining, copy.caster) == (burn.id, 2, 2, 4, client[mage])
    assert (client[mage].title, client[mage].meta) == ("Mage", {"icon": "hat"})
    assert isinstance(world, WorldView) and isinstance(client.replica, WorldView)
    world.tick(4)
    assert client.sync()[orc].buffs.ids == [] and copy.ended and copy.name == "burn"


def test_a_world_in_which_only_time_passes_sends_nothing(game):
    world, server, mage, orc = game
    world.buffs.commit(orc, "burn")
    world.buffs.commit(orc, "hex")
    world.launch("arrow", (0, 50), mage)
    world.place_area("fog", orc, mage)
    mage.use("zap", orc)
    mage.use("meteor", (1, 1))
    client = Client(server, controls=[mage]).sync()
    for _ in range(30):
        world.tick(0.05)
        client.replica.tick(0.05)
        assert client.link.outgoing() == client.replica.outgoing() == []
    assert [buff.remaining for buff in client[orc].buffs] == [2.5, 2]
    assert (client[mage].cooldown("zap"), client[mage].casting.remaining) == (1.5, 0.5)
    assert (client.replica.projectiles[0].position, client.replica.areas[0].remaining) == ((0, 3), 48.5)


def test_nothing_ends_on_a_replica_until_the_server_says_so(game):
    world, server, _, orc = game
    world.buffs.commit(orc, "burn")
    client = Client(server).sync()
    client.replica.tick(60)
    assert [buff.remaining for buff in client[orc].buffs] == [0]


@pytest.mark.parametrize(
    "change",
    [
        lambda replica, actor: replica.buffs.commit(actor, "burn"),
        lambda replica, actor: replica.buffs.commit(actor, "plain"),
        lambda replica, actor: replica.buffs.commit(actor, "jolt"),
        lambda replica, actor: replica.buffs.remove(actor, "burn"),
        lambda replica, actor: replica.damage(actor, 1),
        lambda replica, actor: replica.spawn(),
        lambda replica, actor: actor.buffs.add("burn"),
        lambda replica, actor: next(iter(actor.buffs)).end(),
        lambda replica, actor: setattr(actor, "position", (1, 1)),
        lambda replica, actor: actor.__setitem__("health", 1),
    ],
)
def test_changing_a_replica_is_an_error(game, change):
    world, server, _, orc = game
    world.buffs.commit(orc, "burn")
    client = Client(server).sync()
    sight = Sight({"luck": "server", "greed": "owner", "gold": "owner"})
    with pytest.raises(UsageError, match="replica is read-only"):
        change(client.replica, client[orc])
    assert_alike(sight.of(client.replica), sight.of(world))


def test_on_changed_fires_for_each_settling_even_between_two_messages(game):
    world, server, _, orc = game
    client, calls = Client(server).sync(), []
    client[orc].buffs.on_changed(calls.append)
    client[orc].watch("health", lambda old, new: calls.append((old, new)))
    burn = world.buffs.commit(orc, "burn").effect_id
    world.buffs.commit(orc, "watched")
    world.buffs.commit(orc, "burn")
    world.buffs.remove(orc, "burn")
    world.damage(orc, 5)
    client.sync()
    assert calls == [[burn], [burn], [], (100, 95)]


def test_many_changes_to_one_actor_between_two_messages_cost_no_more_each(game):
    world, server, _, orc = game
    client, there, here = Client(server).sync(), [], []
    orc.buffs.on_changed(there.append)
    client[orc].buffs.on_changed(here.append)
    hexes = [world.buffs.commit(orc, "burn" if turn == 50 else "hex") for turn in range(100)]
    for buff in hexes[::10]:
        buff.end()
    assert len(client.sync().heard[-1]) < 100 * len(there)
    assert here == there


def test_cues_arrive_in_order_and_a_late_joiner_hears_no_old_ones(game):
    world, server, mage, orc = game
    early = Client(server).sync()
    world.cue("old", orc)
    late = Client(server)
    world.tick(1)
    world.cue("new", (1, 2), mage, size=math.inf, of=[orc, "x", True])
    assert [cue.name for cue in early.sync().cues] == ["old", "new"]
    (cue,) = late.sync().cues
    assert (cue.name, cue.time, cue.source, cue.target) == ("new", 1, late[mage], (1, 2))
    assert cue.values == {"size": math.inf, "of": [late[orc], "x", True]}


def test_a_late_joiner_knows_a_caster_that_has_left(game):
    world, server, mage, orc = game
    world.buffs.commit(orc, "burn", caster=mage)
    mage.despawn()
    (burn,) = Client(server).sync()[orc].buffs
    assert (burn.caster.id, burn.caster.title, burn.caster.dead) == (mage.id, "Mage", True)


def test_a_failing_callback_loses_none_of_the_message(game):
    world, server, _, orc = game
    client = Client(server).sync()
    client[orc].buffs.on_changed(lambda ids: 1 / 0)
    world.buffs.commit(orc, "burn")
    world.cue("flash")
    with pytest.raises(buffkit.HandlerError, match="ZeroDivisionError"):
        client.sync()
    assert len(client[orc].buffs) == len(client.cues) == 1 and client.replica.connected


def test_only_its_controllers_see_what_is_an_owners(game):
    world, server, mage, orc = game
    owner, other = Client(server, controls=[mage]).sync(), Client(server, controls=[orc]).sync()
    plot, watched = world.buffs.commit(mage, "plot"), world.buffs.commit(mage, "watched")
    mine, theirs = owner.sync()[mage], other.sync()[mage]
    assert (mine.buffs.ids, mine["gold"], mine["greed"], mine.has("scheming")) == ([plot.effect_id], 77, 3, True)
    assert (theirs.buffs.ids, theirs["speed"], theirs.has("scheming")) == ([], 301, False)
    assert (owner.cues[0].sender.name, other.cues[0].sender) == ("plot", None)
    for actor, name in ((theirs, "gold"), (theirs, "greed"), (mine, "luck")):
        with pytest.raises(UnknownNameError, match="hidden from this client"):
            actor[name]
    for secret in ("plot", plot.effect_id, "watched", watched.effect_id, "luck"):
        assert str(secret).encode() not in other.bytes()
    owner.link.controls, other.link.controls = [], [mage]
    assert (owner.sync()[mage].buffs.ids, other.sync()[mage].buffs.ids) == ([], [plot.effect_id])


def test_a_hidden_change_sends_no_bytes(game):
    world, server, mage, _ = game
    client = Client(server).sync()
    mage["gold"] = 5
    mage.set_base("luck", 1)
    world.buffs.commit(mage, "watched").end()
    assert client.link.outgoing() == []


def test_an_unseen_actor_is_in_no_message(game):
    world, server, mage, orc = game
    for _ in range(4320):
        world.spawn().despawn()
    thief = world.spawn(name="thief", team="guild", position=(1, 1), abilities=["zap"])
    client = Client(server, controls=[mage], sees=[orc]).sync()
    world.buffs.commit(orc, "burn", caster=thief)
    world.launch("arrow", orc, thief)
    world.place_area("halo", thief, thief)
    world.spawn(name="imp", summoner=thief)
    world.emit("turn.start", thief)
    world.cue("stab", orc, thief, by=thief)
    world.cue("sneak", thief)
    client.sync()
    assert next(iter(client[orc].buffs)).caster == client.replica.projectiles[0].caster == client.replica.environment
    assert [(cue.name, cue.values) for cue in client.cues] == [("stab", {"by": None})]
    assert not any(word in client.bytes() for word in (b"thief", b"guild", b"halo", b"imp", b"%d" % thief.id))


def test_the_host_can_change_what_a_client_sees(game):
    world, server, mage, orc = game
    client, calls = Client(server, controls=[mage]).sync(), []
    seen = client[orc]
    seen.buffs.on_changed(calls.append)
    client.link.sees = []
    burn = world.buffs.commit(orc, "burn")
    assert client.sync().replica.actors == [client[mage]] and calls == []
    client.link.sees = [orc]
    assert client.sync().replica.actors == [seen, client[mage]]
    assert calls == [[burn.effect_id]] and not seen.dead and client.link.sees == (orc,)


def test_a_use_is_predicted_at_once_and_charged_once(game):
    _, server, mage, orc = game
    client, manas = Client(server, controls=[mage]).sync(), []
    me = client[mage]
    me.watch("mana", lambda old, new: manas.append(new))
    results = [me.use("zap", client[orc]) for _ in range(3)]
    assert [result.reason for result in results] == [None, None, "cooldown"]
    assert (me["mana"], me.charges("zap"), me.cooldown("zap")) == (40, 0, 3)
    assert (mage["mana"], client[orc]["health"]) == (100, 100)
    client.post()
    for _ in results:
        client.deliver_up(1)
        client.post()
        client.deliver_down()
        assert (me["mana"], me.charges("zap")) == (40, 0)
    assert (manas, mage["mana"], client[orc]["health"]) == ([70, 40], 40, 80)
    assert [(answer.predicted, answer.reason) for answer in client.answers] == [(r, r.reason) for r in results]


@pytest.mark.parametrize(("ability", "mana", "length"), [("meteor", 100, 2), ("drain", 95, 3)])
def test_a_predicted_bar_becomes_the_servers(game, ability, mana, length):
    _, server, mage, orc = game
    client = Client(server, controls=[mage]).sync()
    me = client[mage]
    cast = me.use(ability, client[orc]).cast
    assert (me.casting, cast.remaining, me["mana"], me.can_use("zap", client[orc]).reason) == (
        cast,
        length,
        mana,
        "busy",
    )
    assert me.lockout("meteor") == (ability == "meteor")
    client.sync()
    assert (me.casting, cast.id, cast.ended, me["mana"]) == (cast, mage.casting.id, False, mana)


def test_a_wrong_prediction_is_taken_back_with_the_reason(game):
    _, server, mage, orc = game
    client = Client(server, controls=[mage]).sync()
    orc.position = (50, 0)
    assert client[mage].use("zap", client[orc])
    (answer,) = client.sync().answers
    assert (bool(answer), answer.reason, answer.ability, answer.target) == (False, "range", "zap", client[orc])
    assert (client[mage]["mana"], client[mage].cooldown("zap")) == (100, 0)


def test_a_predicted_refusal_is_asked_all_the_same(game):
    _, server, mage, _ = game
    mage.set_base("luck", 20)
    client = Client(server, controls=[mage]).sync()
    assert client[mage].use("gamble").reason == "requires"
    assert client.sync().answers[0] and client[mage]["mana"] == 99


def test_the_server_checks_control_and_sight_itself(game):
    _, server, mage, orc = game
    link = server.join(controls=[mage], sees=[])
    for actor, ability, target in [(orc.id, "zap", None), (mage.id, "zap", orc.id), (mage.id, "zap", 99)]:
        link.receive(message(type="use", id=1, actor=actor, ability=ability, target=target))
    link.receive(message(type="use", id=1, actor=mage.id, ability="wish"))
    answers = json.loads(link.outgoing()[0])["answers"]
    assert [answer["reason"] for answer in answers] == ["control", "target", "target", "unknown"]
    assert (orc["health"], link.closed) == (100, False)


def test_a_handler_that_fails_in_a_clients_use_is_the_hosts_to_hear_of(game):
    _, server, mage, _ = game
    client = Client(server, controls=[mage]).sync()
    client[mage].use("botch")
    with pytest.raises(buffkit.HandlerError, match="botch"):
        client.sync()
    assert client.sync().answers[0] and not client.link.closed


def test_a_new_snapshot_replaces_all_and_gives_up_what_was_in_flight(game):
    world, server, mage, orc = game
    client = Client(server, controls=[mage]).sync()
    me = client[mage]
    me.use("zap", client[orc])
    orc.despawn()
    world.buffs.commit(mage, "burn")
    client.link = server.join(controls=[mage])
    client.replica.receive(*client.link.outgoing())
    assert (client.replica.actors, me["mana"], len(me.buffs)) == ([me], 100, 1)
    assert [answer.reason for answer in client.answers] == ["disconnected"] and client.replica.outgoing() == []
    client.replica.disconnect()
    assert me.use("drain").reason == "disconnected" and client.replica.outgoing() == []


def test_other_content_is_refused_at_either_end(game, write):
    _, server, _, _ = game
    other = buffkit.load(write("stats: {speed: 1}"))
    link = server.join()
    with pytest.raises(LinkError, match="the server has different content") as caught:
        Replica(other).receive(link.outgoing()[0])
    link.receive(message(type="hello", protocol=1, content=other.digest))
    assert caught.value.code == link.error.code == "content"


def test_another_protocol_is_refused_at_either_end(game):
    world, server, _, _ = game
    link = server.join()
    with pytest.raises(LinkError, match="the server speaks protocol version 2, but the client version 1"):
        Replica(world.content).receive(link.outgoing()[0].replace(b'"protocol":1', b'"protocol":2'))
    link.receive(message(type="hello", protocol=2))
    assert link.error.code == "protocol"


@pytest.mark.parametrize(
    ("messages", "code", "words"),
    [
        ([b"\xff"], "malformed", "not UTF-8 JSON"),
        ([b"[" * 4000], "malformed", "not UTF-8 JSON"),
        ([message(type="damage")], "malformed", "'damage'"),
        ([message(type="use", id=1, ability="zap")], "malformed", "'actor' is missing"),
        ([message(type="use", id=1, actor=2, ability="meteor", target=[1e300, 0])], "malformed", "'target' must be"),
        ([b" " * 5000], "oversized", "4,096"),
        ([message(type="use", id=1, actor=1, ability="zap")] * 500, "flooding", "more than 2 a second"),
    ],
)
def test_bad_messages_close_that_one_link_with_a_reason(game, messages, code, words):
    world, _, mage, orc = game
    server = Server(world, rate=2)
    bad, good = Client(server, controls=[mage]).sync(), Client(server).sync()
    bad.up += messages
    with pytest.raises(LinkError, match=words) as caught:
        bad.sync()
    assert caught.value.code == bad.link.error.code == code and not bad.replica.connected
    world.damage(orc, 1)
    assert (good.sync()[orc]["health"], bad.link.outgoing(), server.links) == (99, [], [good.link])


def test_the_rate_is_no_bar_to_a_world_that_runs_faster_than_real_time(game):
    world, _, mage, _ = game
    client = Client(Server(world, rate=1), controls=[mage]).sync()
    for _ in range(20):
        client[mage].use("gamble")
        client.sync()
        world.tick(1)
    assert len(client.answers) == 20


def test_a_client_that_stops_reading_is_dropped(game):
    world, _, _, orc = game
    server = Server(world, backlog=1000)
    stalled, reading = Client(server).sync(), Client(server)
    for x in range(50):
        orc.position = (x, 0)
        reading.sync()
    assert reading[orc].position == (49, 0)
    with pytest.raises(LinkError, match="more than 1,000 bytes unread"):
        stalled.sync()


def test_it_is_dropped_even_if_nobody_ever_asks_for_messages(game):
    world, _, _, _ = game
    link = Server(world, backlog=1000).join()
    for _ in range(31_000):
        world.cue("drip")
    assert link.error.code == "backlog"


def test_a_reload_of_the_same_content_goes_unnoticed(game, write):
    world, server, mage, orc = game
    client = Client(server, controls=[mage]).sync()
    client[mage].use("zap", client[orc])
    world.cue("before")
    world.reload(buffkit.load(write(f"# Only a comment is new.\n{GAME}")))
    world.buffs.commit(orc, "burn")
    assert (len(client.sync()[orc].buffs), client[orc]["health"], client[mage]["mana"]) == (1, 90, 70)
    assert [cue.name for cue in client.cues] == ["before"] and client.answers[0]


def test_a_reload_of_other_content_closes_replicas_but_not_clients_without_content(game, write):
    world, server, _, orc = game
    burn = world.buffs.commit(orc, "burn")
    client, viewer = Client(server).sync(), server.join()
    viewer.receive(message(type="hello", protocol=1))
    viewer.outgoing()
    world.reload(buffkit.load(write(GAME.replace("-10% * stacks}}", "-50%}}\n    title: Blaze"))))
    with pytest.raises(LinkError, match="reloaded with different content"):
        client.sync()
    update = json.loads(*viewer.outgoing())
    assert update["actors"][str(orc.id)] == {"stats": {"speed": [150, 300]}}
    assert update["effects"][str(burn.effect_id)]["title"] == "Blaze"
    assert Client(server).sync()[orc]["speed"] == 150


def test_a_fork_or_a_save_takes_no_clients_along(game):
    world, server, _, orc = game
    checksum = world.checksum()
    client = Client(server).sync()
    assert world.checksum() == checksum
    for copy in (world.fork(), buffkit.World.restore(world.content, world.save())):
        copy.buffs.commit(copy.actor(orc.id), "burn")
        copy.cue("elsewhere")
        assert client.link.outgoing() == []
        assert len(Client(Server(copy)).sync()[orc].buffs) == 1


def test_a_recording_holds_the_clients_uses(game, tmp_path):
    world, server, mage, orc = game
    client = Client(server, controls=[mage]).sync()
    with buffkit.record(world, tmp_path / "fight.jsonl"):
        client[mage].use("zap", client[orc])
        client[mage].use("meteor", (1, 2))
        client.sync()
    assert orc["health"] == 90 and mage.casting
    assert buffkit.replay(world.content, tmp_path / "fight.jsonl").checksum() == world.checksum()


def test_an_actors_own_title_and_meta_travel(game):
    world, server, _, _ = game
    boss = world.spawn("mage", title="Archmage", meta={"aura": None, "size": [2, 3]})
    seen = Client(server).sync()[boss]
    assert (seen.title, seen.meta) == ("Archmage", {"icon": "hat", "aura": None, "size": [2, 3]})


def test_servers_of_one_world_do_not_disturb_each_other(game):
    world, server, _, orc = game
    first, second = Client(server).sync(), Client(Server(world)).sync()
    server.close()
    world.damage(orc, 1)
    assert first.link.error.code == "shutdown" and second.sync()[orc]["health"] == 99
    second.link.close("bedtime")
    world.damage(orc, 1)
    assert Client(server).sync()[orc]["health"] == 98


def test_wrong_arguments_are_named(game, arena):
    world, server, _, _ = game
    with pytest.raises(UsageError, match="each of controls must be an actor"):
        server.join(controls=[1])
    with pytest.raises(UsageError, match="belongs to another world"):
        server.join(sees=[arena()[1]])
    with pytest.raises(UsageError, match="a replica needs what"):
        Replica(world)


def test_visible_takes_only_its_three_words(problems):
    (problem,) = problems("effects: {a: {visible: owners}}")
    assert "effects.a.visible" in problem and "owner" in problem


def test_replication_needs_no_third_party_package():
    code = "import sys; old = set(sys.modules); import buffkit.net; print(*(set(sys.modules) - old))"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = {name.partition(".")[0] for name in modules} - set(sys.stdlib_module_names)
    assert {name for name in others if not name.endswith("__mypyc")} == {"buffkit"}


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("caster.luck", "10"),
        ("caster.luck + caster.summoner.luck", "?"),
        ("caster.luck + first(enemies(caster)).luck", "?"),
        ("caster.luck + base(caster.summoner, 'luck')", "?"),
        ("caster.luck + caster.summoner.max_health", "110"),
    ],
)
def test_a_tooltip_shows_no_number_that_rests_on_a_hidden_one(formula, shown):
    content = buffkit.load(
        {"stats": {"luck": {"base": 5, "visible": "owner"}}, "abilities": {"gamble": {"description": f"{{{formula}}}"}}}
    )
    world = buffkit.World(content)
    pet = world.spawn(summoner=world.spawn(stats={"luck": 70}), stats={"luck": 10})
    replica = Replica(content)
    for sent in Server(world).join(controls=[pet]).outgoing():
        replica.receive(sent)
    assert replica.tooltip("abilities", "gamble", replica.actor(pet.id)).text == shown
