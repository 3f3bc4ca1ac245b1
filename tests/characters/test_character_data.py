"""The stored form of an actor: the released sample, bad data, and what passing actors leave behind."""

import gc
import json
import os
import random
from types import MappingProxyType

import pytest
from generating import mutations
from places import ROOT

import buffkit
from buffkit import BuffkitError, SaveError, World
from buffkit.snapshots.stored import seal

FIXTURE = ROOT / "tests" / "fixtures" / "character1"
TEXT = (FIXTURE / "character.json").read_text()
JUNK = [None, True, -1, 0, 2, 0.5, 1e308, 10**400, "", "x", "nan", "-inf", [], [[]], {}, {"actor": 9}, {"sender": 4}]
FUZZ = 12 * int(os.environ.get("BUFFKIT_TEST_SEEDS", "25"))


@pytest.fixture
def world():
    world = World(buffkit.load(FIXTURE / "content.yaml"), on_error=lambda error: None)
    world.spawn("hero").buffs.add("poison")
    return world


def test_the_first_format_still_opens(world):
    ann = world.adopt(json.loads(TEXT))
    assert (ann.name, ann["strength"], ann["mana"], ann.charges("dash"), ann.lockout("dash")) == ("ann", 17, 45, 2, 2.5)
    assert [buff.title for buff in ann.buffs] == ["cheat", "frenzy", "echo", "poison", "flask", "Flaming Sword"]
    assert (list(ann.buffs)[5].meta, world.actors[-1].summoner) == ({"icon": "sword.png"}, ann)
    world.tick(10)
    assert (ann["health"], ann.buffs.add("flask").vars["luck"], ann.charges("dash")) == (76, 18, 3)
    assert world.damage(ann, 500).killed


def test_a_database_may_sort_keys_drop_decimal_points_and_give_read_only_maps(world):
    text = json.dumps(json.loads(TEXT, parse_float=lambda digits: int(float(digits))), sort_keys=True)
    assert world.adopt(json.loads(text, object_hook=MappingProxyType))["health"] == 90


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: TEXT[:-200], "json.loads"),
        (lambda data: None, "not a buffkit character"),
        (lambda data: {"name": "ann"}, "not a buffkit character"),
        (lambda data: data | {"buffkit": "save"}, "not a buffkit character, but a save"),
        (lambda data: data | {"format": 2}, "needs a newer buffkit"),
        (lambda data: dict(list(data.items())[:5]), "senders: this is missing"),
        (lambda data: json.loads(TEXT.replace("45.0", "50.0")), "has been changed"),
        (lambda data: json.loads(TEXT.replace("45.0", '"full"')), "actors.1.pools.mana.stored: expected a number"),
        (lambda data: json.loads(TEXT.replace('"summoner": 1', '"summoner": 2')), "among its own summoners"),
        (lambda data: data | {"events": {1, 2}}, "not plain JSON"),
    ],
)
def test_bad_data_is_explained_and_changes_nothing(world, change, words):
    before = world.checksum()
    with pytest.raises(SaveError, match=words):
        world.adopt(change(json.loads(TEXT)))
    assert world.checksum() == before


def test_a_row_of_another_game_names_what_is_missing():
    with pytest.raises(buffkit.MissingContentError, match="the effect 'poison', used by ann"):
        World(buffkit.load({})).adopt(json.loads(TEXT))


def test_any_change_is_refused(world):
    data = json.loads(TEXT)
    before = world.checksum()
    for changed in random.Random(1).sample(list(mutations(data, JUNK)), 200):
        if json.dumps(changed).replace(".0", "") != json.dumps(data).replace(".0", ""):
            with pytest.raises(SaveError):
                world.adopt(changed)
    assert world.checksum() == before


def test_nonsense_with_a_good_seal_is_refused_or_harmless(world):
    data = json.loads(TEXT)
    del data["seal"]
    changes = [changed for changed in mutations(data, JUNK) if isinstance(changed, dict)]
    chance = random.Random(1)
    before = world.checksum()
    for changed in chance.sample(changes, min(len(changes), FUZZ)):
        cave = world.fork(on_error=lambda error: None)
        try:
            cave.adopt(changed | {"seal": seal(changed)}, elapsed=chance.choice([0, 3]))
        except BuffkitError:
            assert cave.checksum() == before
        else:
            cave.tick(40)
            assert World.restore(cave.content, cave.save()).checksum() == cave.checksum()


def test_a_world_does_not_grow_as_characters_pass_through(world):
    resident = world.actors[0]

    def objects_after(count):
        for _ in range(count):
            ann = world.adopt(json.loads(TEXT))
            resident.buffs.add("poison", ann)
            world.damage(resident, 0, ann)
            world.heal(resident, 100)
            ann.leave()
            world.tick(1)
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(100)
    assert objects_after(300) - before < 100
    assert world.actors == [resident]
