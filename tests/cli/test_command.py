import json
import re

import jsonschema
import pytest
from places import TESTS
from ruamel.yaml import YAML

FAILING = """
scenarios:
  fine: {steps: [{expect: {1: 1}}]}
  wrong:
    actors: {orc: {}}
    steps:
      - {damage: roll(6) + 10, to: orc}
      - expect:
          orc.health: 50
"""
HOST = """
def shout(context, volume: float):
    '''Makes a noise.'''
    context.world.cue("shout", volume=volume)

verbs = {"shout": shout}
"""


def test_the_demo_shows_all_four_senders_in_a_readable_log(command):
    result = command("demo")
    assert result.code == 0
    for words in ("Mage uses Fireball on", "Fireball hits", "Meteor bursts", "gains Burn for 4 s", "Ogre dies"):
        assert words in result.out
    assert "warning" not in result.text
    assert command("demo").out == result.out != command("demo", "--seed", 2).out


def test_init_writes_content_that_passes_and_never_overwrites(command, tmp_path):
    folder = tmp_path / "new" / "game"
    assert command("init", folder).code == 0
    assert command("test", folder).out.endswith("1 passed, 0 failed\n")
    wired = re.search(r"\$schema=(\S+)", (folder / "game.yaml").read_text())[1]
    assert json.loads((folder / wired).read_text()) == json.loads(command("schema").out)
    (folder / "game.yaml").write_text("mine")
    (folder / "scenarios.yaml").unlink()
    assert command("init", folder).code == 1
    assert ((folder / "game.yaml").read_text(), (folder / "scenarios.yaml").exists()) == ("mine", False)


def test_check_takes_each_path_as_a_content_of_its_own(command, write):
    fine, slip, wrong = write("effects: {a: }"), write("effects: {a: {immune: x}}"), write("effects: {a: 1}")
    warned = command("check", fine, slip)
    assert warned.code == 0
    assert f"{slip}:1:15: warning:" in warned.out
    assert command("check", wrong, fine).code == 1


def test_a_failure_shows_its_line_the_values_and_the_log(command, write):
    path = write(FAILING)
    result = command("test", path)
    assert result.code == 1
    assert re.search(rf"{path}:8:11: .*orc\.health: expected 50, but got 8\d", result.out)
    assert re.search(r"orc takes 1\d from the environment", result.out)
    assert result.out.endswith("1 passed, 1 failed\n")


def test_run_prints_one_scenario_as_json(command, write):
    path = write(FAILING)
    reports = [json.loads(command("run", path, "--scenario", "wrong", "--seed", n, "--json").out) for n in range(5)]
    assert [(report["seed"], report["passed"]) for report in reports] == [(seed, False) for seed in range(5)]
    assert len({report["log"][0]["amount"] for report in reports}) > 1
    assert reports[0]["actors"][0]["health"] == 100 - reports[0]["log"][0]["amount"]
    assert [(roll["before"], roll["total"]) for roll in reports[0]["rolls"]] == [(0, reports[0]["log"][0]["amount"])]
    assert command("run", path).code == 0


def test_a_wrong_call_exits_2(command, write, tmp_path):
    path = write(FAILING)
    for arguments in (
        ["check"],
        ["check", tmp_path / "missing.yaml"],
        ["run", path, "--scenario", "wrnog"],
        ["run", path, "--seed", "x"],
        ["run", write("")],
        ["check", path, "--host", "no_such_module"],
        ["check", path, "--host", write("1 / 0", "broken.py")],
        ["check", path, "--host", write("verbs = {'a': 1}", "odd.py")],
    ):
        assert command(*arguments).code == 2, arguments


def test_host_gives_any_command_the_hosts_additions(command, write, monkeypatch):
    host = write(HOST, "my_host.py")
    path = write("scenarios: {s: {steps: [{shout: 3}, {expect_cues: shout}]}}")
    assert command("check", path).code == 1
    assert command("test", path, "--host", host).code == command("--host", host, "check", path).code == 0
    monkeypatch.chdir(host.parent)
    assert "* shout (volume: 3)" in command("run", path, "--host", "my_host").out
    assert "Makes a noise." in command("schema", "--host", host).out


def test_users_text_stays_text(command, write):
    path = write('scenarios: {s: {title: "[red]a\\e[2J 👨‍🔬", steps: {cue: "b\\nforged"}}}')
    out = command("run", path).out
    assert "[red]a\\x1b[2J 👨‍🔬" in out
    assert "b\\nforged" in out


@pytest.fixture
def validator(command):
    schema = json.loads(command("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_schema_accepts_the_rulings(validator):
    for path in sorted(TESTS.glob("rulings/m*/*.yaml")):
        data = json.loads(json.dumps(YAML(typ="safe").load(path.read_text(encoding="utf-8"))))
        assert validator.is_valid(data), path


def test_the_schema_refuses_mistakes_and_describes_every_field(validator):
    assert not validator.is_valid({"effects": {"burn": {"duraton": 4}}})
    assert not validator.is_valid({"effects": {"burn": {"do": {"damage": 1, "heal": 1}}}})
    records = [record for record in validator.schema["$defs"].values() if "properties" in record]
    assert len(records) > 30
    assert all(field["description"] for record in records for field in record["properties"].values())


COUNTER = """
import itertools, buffkit
ticket = itertools.count()
functions = {"ticket": lambda: next(ticket)}

class Sprite(buffkit.BuffBase):
    def on_create(self):
        self.image = object()

scripts = {"sprite": Sprite}
"""


def test_sync_finds_what_does_not_come_out_the_same(command, write):
    host = write(COUNTER, "counter.py")
    outside = write("scenarios: {s: {actors: {orc: }, steps: {damage: ticket(), to: orc}}}")
    unsavable = write("effects: {e: {script: sprite}}\nscenarios: {s: {actors: {orc: {effects: e}}, steps: {wait: 1}}}")
    for path, words in ((outside, "differently: actors.1(orc).pools.health"), (unsavable, "'image' of the script")):
        assert command("test", path, "--host", host).code == 0
        result = command("test", path, "--sync", "--host", host)
        assert (result.code, words in result.out) == (1, True), result.out
