"""Pickles and wire messages as the first release wrote them."""

import json
import pickle

import pytest
import stored_game

import buffkit
from buffkit.net import Replica, Server

FIXTURES = stored_game.FIXTURES.parent


@pytest.fixture
def pickled():
    return pickle.loads((FIXTURES / "pickle1" / "world.pickle").read_bytes())


@pytest.fixture
def session():
    return [json.loads(line) for line in (FIXTURES / "wire1" / "session.jsonl").read_text().splitlines()]


def test_a_released_pickle_of_a_world_goes_on(pickled):
    world = pickled["world"]
    assert (type(world), world.chapter, type(world.space)) == (stored_game.Campaign, 2, stored_game.Field)
    assert stored_game.finish(world) == stored_game.OUTCOME


def test_the_handles_in_a_released_pickle_point_into_its_world(pickled):
    world = pickled["world"]
    assert [pickled["mage"], pickled["orc"], pickled["environment"]] == [*world.actors, world.environment]
    assert pickled["manager"].query(pickled["orc"], "venom") == [pickled["buff"]]
    assert (pickled["projectile"], pickled["area"]) == (world.projectiles[0], world.areas[0])
    assert pickled["use"].cast.remaining == 1


def test_the_results_in_a_released_pickle_keep_their_classes_and_values(pickled):
    tag, damage_in, _, info, tooltip, refusal, spread, *_, step = pickled["values"]
    assert (tag, damage_in.args) == (buffkit.GameplayTag("debuff.fire"), buffkit.PendingHit)
    assert (info, tooltip) == (pickled["world"].content.info("effects", "venom"), pickled["buff"].tooltip())
    assert (type(refusal), refusal.reason) == (buffkit.Refusal, "cooldown")
    assert (spread, type(step)) == (buffkit.Spread(low=1, mean=2, high=3), buffkit.HitStep)
    assert pickled["explanation"] == pickled["mage"].explain("power")
    assert pickled["outcome"] == buffkit.Outcome(actor=pickled["orc"])
    assert pickled["cue"].source == pickled["mage"]


def numbers(world):
    return [(actor["health"], actor["mana"], [buff.name for buff in actor.buffs]) for actor in world.actors]


def test_a_released_session_plays_on_a_server_and_on_a_replica(session):
    world = stored_game.begin(buffkit.World(stored_game.load(), 3))
    link = Server(world).join(controls=world.actors[:1])
    replica = Replica(world.content)
    for line in session:
        if "tick" in line:
            world.tick(line["tick"])
        elif "up" in line:
            link.receive(json.dumps(line["up"]).encode())
        else:
            replica.receive(json.dumps(line["down"]).encode())
    assert world.actors[0]["mana"] == 20
    assert numbers(replica) == numbers(world)
