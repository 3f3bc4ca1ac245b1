"""Saves, recordings and bundles that JavaScript has parsed and written again, as a game's web service would."""

import json
import random
import shutil

import pytest
import stored_game
from javascript import rewrite_json

import buffkit

CHANCE = random.Random(1)
NUMBERS = [4.3e17, 4.3e17 + 64, 2.0**53, 2.0**63, -(2.0**64), 1e21, 1e22, 1.7e308, 1e-7, 1e-6, 5e-324, 4.0, -0.0, 0.1]
NUMBERS += [CHANCE.uniform(-1, 1) * 10.0**power for power in range(-10, 26)]
WHOLES = [2**53 - 1, 2**53 + 1, -(10**20) - 1, 10**30 + 1]


class Hoard(buffkit.Script):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.numbers = [*NUMBERS, *WHOLES]


def hoarder():
    return buffkit.load({"stats": {"gold": 0}, "effects": {"hoard": {"script": "Hoard"}}}, scripts={"Hoard": Hoard})


def play(world):
    for number in NUMBERS:
        world.spawn(stats={"gold": number}, effects=["hoard"])
    world.tick(1e7)
    return world


def test_a_save_opens_with_the_same_numbers(tmp_path):
    world = play(buffkit.World(hoarder(), seed=2**63 + 1))
    buffkit.save_file(world, tmp_path / "save.json")
    rewrite_json(tmp_path / "save.json")
    again = buffkit.restore_file(world.content, tmp_path / "save.json")
    assert [actor["gold"] for actor in again.actors] == NUMBERS
    assert next(iter(again.actors[0].buffs)).script.numbers == [*NUMBERS, *WHOLES]
    assert again.checksum() == world.checksum()


def test_a_changed_large_number_still_breaks_the_seal():
    world = buffkit.World(hoarder())
    world.spawn(stats={"gold": 4.3e17})
    with pytest.raises(buffkit.SaveError, match="has been changed"):
        buffkit.World.restore(
            world.content, json.loads(json.dumps(world.save()).replace("4.3e+17", "430000000000000064"))
        )


def test_a_recording_replays(tmp_path):
    world = play(buffkit.World(hoarder()))
    with buffkit.record(world, tmp_path / "game.jsonl"):
        play(world)
    rewrite_json(tmp_path / "game.jsonl")
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").checksum() == world.checksum()


def test_a_bundle_keeps_its_numbers_and_its_order(command, write, tmp_path):
    data = {
        "stats": {f"s{index}": number for index, number in enumerate(NUMBERS)},
        "curves": {"fall": {"0.5": 1, "10": 2, "2": 3}},
        "effects": {"burn": {"meta": {"numbers": NUMBERS, "wholes": WHOLES}}, "1002": {}, "17": {}},
    }
    source, bundle = write(json.dumps(data), "game.json"), tmp_path / "bundle.json"
    assert command("build", source, "-o", bundle).code == 0
    rewrite_json(bundle)
    parsed = json.loads(bundle.read_text())
    for content in (buffkit.load(bundle), buffkit.load(parsed), buffkit.load(parsed)):
        assert content.names("effects") == ["burn", "1002", "17"]
        assert content.info("effects", "burn").meta == {"numbers": NUMBERS, "wholes": WHOLES}
        assert content.digest == buffkit.load(source).digest


def test_the_releases_files_open(tmp_path):
    for name in ("bundle.json", "save.json", "recording.jsonl"):
        shutil.copy(stored_game.FIXTURES / name, tmp_path)
        rewrite_json(tmp_path / name)
    content = stored_game.load(tmp_path / "bundle.json")
    assert stored_game.finish(buffkit.restore_file(content, tmp_path / "save.json")) == stored_game.OUTCOME
    untouched = buffkit.replay(content, stored_game.FIXTURES / "recording.jsonl")
    assert buffkit.replay(content, tmp_path / "recording.jsonl").checksum() == untouched.checksum()
