"""The `message` of a `requires`."""

import copy
import pickle

import pytest
from replicating import Client

import buffkit
from buffkit import ContentError
from buffkit.net import Server

WORDS = """
    stats: {strength: 4}
    abilities:
      whirl: {requires: {if: "len(enemies(caster, 2)) > 0", message: No enemy is near}}
      lift:
        target: enemy
        vars: {needed: target.strength * 2}
        requires: {if: caster.strength > 7, message: "{target} is too heavy: {caster.strength} of {needed}"}
      heave: {is: lift, requires: caster.strength > 9}
      plain: {requires: {if: caster.strength > 9}}
    effects:
      axe: {vars: {needed: 5}, requires: {if: owner.strength >= needed, message: "You need {needed} strength"}}
"""


@pytest.fixture
def game(arena):
    world, orc = arena(WORDS)
    return world, world.spawn(abilities=world.content.names("abilities"), position=(9, 0)), orc


def test_a_message_is_the_text_of_the_refusal(game):
    world, hero, orc = game
    results = [hero.use("whirl"), hero.can_use("lift", orc), world.buffs.try_commit(hero, "axe", vars={"needed": 12})]
    assert [(result.reason, str(result.refusal)) for result in results] == [
        ("requires", "No enemy is near"),
        ("requires", "orc is too heavy: 4 of 8"),
        ("requires", "You need 12 strength"),
    ]
    orc.position = (8, 0)
    assert hero.use("whirl")


def test_a_condition_without_a_message_is_spelt_out_and_inherits_none(game):
    _, hero, orc = game
    texts = [hero.use(name, orc).refusal.text for name in ("plain", "heave")]
    assert texts == ["plain requires caster.strength > 9", "heave requires caster.strength > 9"]


def test_the_log_has_the_message(game):
    world, hero, _ = game
    log = buffkit.CombatLog(world)
    hero.use("whirl")
    hero.buffs.add("axe")
    assert [entry.refusal.text for entry in log] == ["No enemy is near", "You need 5 strength"]


def test_a_message_can_be_translated(game):
    world, hero, orc = game
    french = world.content.translate({"abilities": {"lift": {"message": "Il faut {needed} de force"}}})
    refusals = [hero.use("lift", orc).refusal, hero.use("whirl").refusal, orc.use("lift").refusal]
    assert [refusal.translated(french) for refusal in refusals] == [
        "Il faut 8 de force",
        "No enemy is near",
        "orc does not have lift",
    ]
    assert pickle.loads(pickle.dumps(refusals[0])) == copy.deepcopy(refusals[0]) == refusals[0]
    with pytest.raises(ContentError, match=r"abilities\.lift\.message.*neded"):
        world.content.translate({"abilities": {"lift": {"message": "{neded}"}}})


def test_a_replica_has_the_message(game):
    world, hero, _ = game
    client = Client(Server(world), controls=[hero]).sync()
    assert client[hero].can_use("whirl").refusal.text == "No enemy is near"


def test_a_mistake_in_a_requirement_is_found_at_load(problems):
    found = problems("""
        abilities:
          a: {requires: {message: Hm}}
          b: {requires: {if: true, message: "{nothing}"}}
    """)
    assert ("'if' is missing" in found[0], "nothing" in found[1], len(found)) == (True, True, 2)


def test_a_plain_condition_keeps_the_digest_that_saves_hold():
    digests = {
        buffkit.load({"effects": {"a": {"requires": form}}}).digest for form in ("level > 1", {"if": "level > 1"})
    }
    assert digests == {"a1c405937f396f5b"}
