"""The host's own messages, and hits."""

import json
import math

import pytest
from replicating import Client, message

import buffkit
from buffkit import UsageError
from buffkit.net import LinkError, Server


def test_messages_go_both_ways_in_order_and_to_one_client(arena):
    world, orc = arena()
    server = Server(world)
    client, other, heard = Client(server).sync(), Client(server).sync(), []
    client.link.on_message(lambda data: heard.append(("link", data)))
    server.on_message(lambda link, data: link.send({"echo": data}))
    client.replica.on_message(lambda data: heard.append((client[orc]["health"], data)))
    assert client.replica.send("hi") and client.replica.send([1, None])
    world.damage(orc, 5)
    client.sync()
    assert heard == [("link", "hi"), ("link", [1, None]), (95, {"echo": "hi"}), (95, {"echo": [1, None]})]
    assert b"echo" not in other.sync().bytes()


@pytest.mark.parametrize("data", [object(), math.nan, {"a": {1, 2}}, b"bytes"])
def test_a_message_must_be_json_data(arena, data):
    client = Client(Server(arena()[0])).sync()
    for end in (client.link, client.replica):
        with pytest.raises(UsageError, match="must be JSON data"):
            end.send(data)


def test_messages_are_under_the_links_limits(arena):
    server = Server(arena()[0], rate=5, backlog=100_000)
    chatty, deaf = Client(server).sync(), Client(server).sync()
    with pytest.raises(UsageError, match="limit of 4,096"):
        chatty.replica.send("x" * 5000)
    for _ in range(100):
        chatty.replica.send("spam")
        deaf.link.send("x" * 5000)
    with pytest.raises(LinkError):
        chatty.sync()
    assert (chatty.link.error.code, deaf.link.error.code) == ("flooding", "backlog")
    assert not chatty.replica.send("anyone?")


def test_a_failing_callback_is_the_hosts_error_and_keeps_the_link(arena):
    link = Server(arena()[0]).join()
    link.on_message(lambda data: data["missing"])
    with pytest.raises(buffkit.HandlerError, match="on_message"):
        link.receive(message(type="message", data={}))
    assert not link.closed


HITS = """
events: {damage: {crit: false}}
effects: {venom: {visible: server, do: {damage: 7, tags: [poison], with: {crit: true}}}}
"""


def described(hit):
    return hit.kind, hit.source.id, hit.target.id, hit.amount, hit.excess, hit.tags, dict(hit.fields)


def test_hits_read_alike_on_a_world_and_a_replica(arena):
    world, orc = arena(HITS)
    mage, there, here = world.spawn(), [], []
    client, plain = Client(Server(world, hits=True)).sync(), Client(Server(world)).sync()
    world.on_hit(lambda hit: there.append(described(hit)))
    client.replica.on_hit(lambda hit: here.append(described(hit)))
    world.buffs.commit(orc, "venom", caster=mage)
    world.heal(orc, 10)
    client.sync()
    assert here == there
    assert here == [("damage", mage.id, orc.id, 7, 0, ("poison",), {"crit": True}), ("heal", 0, orc.id, 7, 3, (), {})]
    assert b"venom" not in client.bytes() and b"hits" not in plain.sync().bytes()


def test_hits_obey_the_rules_of_visibility(arena):
    world, orc = arena("pools: {health: {max: 100, visible: owner}}")
    thief, hero, hits = world.spawn(), world.spawn(), []
    client = Client(Server(world, hits=True), controls=[hero], sees=[orc]).sync()
    client.replica.on_hit(hits.append)
    for victim in (orc, thief, hero):
        world.damage(victim, 5, source=thief)
    client.sync()
    assert [(hit.source.id, hit.target.id) for hit in hits] == [(0, hero.id)]


def test_a_client_without_content_gets_effect_ids_that_javascript_can_read(arena):
    world, orc = arena(f"effects: {{a: {{id: {2**60}}}, b: {{id: {2**60 + 1}}}}}")
    link = Server(world).join()
    link.receive(message(type="hello", protocol=1))
    link.outgoing()
    orc.buffs.add("a"), orc.buffs.add("b")
    update = json.loads(*link.outgoing(), parse_int=float)
    about = [update["effects"][f"{buff[0]:.0f}"] for buff in update["actors"][str(orc.id)]["buffs"].values()]
    assert [(effect["name"], effect["id"]) for effect in about] == [("a", str(2**60)), ("b", str(2**60 + 1))]
