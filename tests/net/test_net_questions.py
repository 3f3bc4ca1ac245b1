"""A question reaches only the client that controls its actor, and only that client can answer."""

import json

import pytest
from replicating import Client, Distant, message, wait

import buffkit
from buffkit import UsageError
from buffkit.net import Server

GAME = """
stats: {speed: 5}
pools: {mana: {max: 100}}
effects:
  parry:
    on:
      damage.in:
        - {ask: raise_shield, to: owner, as: wanted}
        - {if: wanted, do: cancel}
  curse: {}
abilities:
  axe: {target: enemy, cost: {mana: 10}, cooldown: 1, do: [{cue: swing}, {damage: 30}, {cue: after}]}
  twice: {target: enemy, do: [{damage: 1}, {damage: 2}]}
  hex: {do: [{ask: victim, to: caster, options: enemies(caster), as: chosen}, {apply: curse, to: chosen}]}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    for ability in ("axe", "twice"):
        orc.grant(ability)
    wizard = world.spawn(name="wizard", team="blue", effects=["parry"], abilities=["hex"], player=True)
    server = Server(world, hits=True)
    return world, server, wizard, orc, Client(server, controls=[wizard]).sync(), Client(server, controls=[orc]).sync()


@pytest.mark.parametrize(("option", "health"), [(True, 100), (False, 70)])
def test_one_client_attacks_and_the_other_answers(game, option, health):
    world, _, wizard, orc, defender, attacker = game
    hits = []
    defender.replica.on_hit(lambda hit: hits.append(hit.amount))
    attacker[orc].use("axe", attacker[wizard])
    assert attacker.sync().answers[0] and attacker[orc]["mana"] == 90
    question = defender.sync().replica.question
    assert (question.name, question.actor, question.options) == ("raise_shield", defender[wizard], [True, False])
    assert (question.default, question.sender) == (True, next(iter(defender[wizard].buffs)))
    assert attacker.replica.question is None and b"raise_shield" not in attacker.bytes()
    with pytest.raises(UsageError, match="is not an answer"):
        defender.replica.answer("maybe")
    defender.replica.answer(option)
    assert defender.replica.question is None and world.question is not None
    for client in (defender.sync(), attacker.sync()):
        assert (client[wizard]["health"], client[orc]["mana"], client[orc].casting) == (health, 90, None)
        assert [cue.name for cue in client.cues] == ["swing", "after"]
    assert world.question is None and hits == ([] if option else [30])


def test_nobody_else_can_answer(game):
    world, _, wizard, orc, defender, attacker = game
    orc.use("axe", wizard)
    defender.sync(), attacker.sync()
    with pytest.raises(UsageError, match="no question"):
        attacker.replica.answer(False)
    for actor in (wizard, orc):
        attacker.link.receive(message(type="answer", id=1, actor=actor.id, question=1, option=1))
    assert [answer["reason"] for answer in json.loads(*attacker.link.outgoing())["answers"]] == ["control", "unknown"]
    defender.link.receive(message(type="answer", id=1, actor=wizard.id, question=1, option=2))
    assert world.question is not None


def test_a_second_click_does_not_answer_the_next_question(game):
    world, _, wizard, orc, defender, _ = game
    orc.use("twice", wizard)
    defender.sync().replica.answer(False)
    (click,) = defender.replica.outgoing()
    defender.up += [click, click]
    assert defender.sync().replica.question is not None and (wizard["health"], bool(world.question)) == (99, True)


def test_an_actor_is_an_option_and_one_that_is_unseen_is_none(game):
    world, _, wizard, orc, client, _ = game
    world.spawn(name="thief", position=(50, 0))
    client.link.sight = 10
    client.sync()[wizard].use("hex")
    assert client.sync().replica.question.options == [client[orc], None] and not client[orc].has("curse")
    client.replica.answer(client[orc])
    assert client.sync()[orc].has("curse")


def test_the_question_follows_control_and_waits_for_a_client_that_joins_a_restored_world(game):
    world, _, wizard, orc, defender, attacker = game
    orc.use("axe", wizard)
    defender.link.controls, attacker.link.controls = [], [wizard]
    assert defender.sync().replica.question is None and attacker.sync().replica.question is not None
    later = buffkit.World.restore(world.content, world.save())
    client = Client(Server(later), controls=[later.actor(wizard.id)]).sync()
    client.replica.answer(False)
    assert client.sync()[wizard]["health"] == 70


def test_while_the_world_waits_a_use_is_refused_and_a_stop_is_kept(game):
    world, server, wizard, orc, defender, _ = game
    client = Distant(server, 0.2, controls=[orc])
    client[orc].walk((1, 0))
    wait(1, world, client)
    orc.use("twice", wizard)
    client.sync().due["down"].clear()
    assert client[orc].use("axe", client[wizard]).reason == "waiting"
    client[orc].walk(None)
    assert client.sync().answers[0].reason == "waiting"
    stood = orc.position
    for _ in range(2):
        defender.sync().replica.answer(True)
    defender.sync()
    wait(1, world, client)
    assert client[orc].position == orc.position == stood


def test_a_held_use_that_asks_loses_none_of_the_frame(game):
    world, _, wizard, orc, _, attacker = game
    orc.use("axe", wizard)
    world.answer(True)
    world.tick(0.95)
    attacker.sync()[orc].use("axe", attacker[wizard])
    attacker.sync()
    world.tick(0.25)
    assert world.question.name == "raise_shield" and attacker.sync().answers[0]
    world.answer(False)
    world.tick(0.3)
    assert (world.time, wizard["health"]) == (1.5, 70)
