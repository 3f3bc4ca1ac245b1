"""Each field of a world's state is declared once, and save, restore, fork, checksum and reload follow from that."""

import shutil
import subprocess
import sys

import pytest
from places import ROOT

TOOL = [sys.executable, ROOT / "tools" / "make_state_code.py"]
LAST_OF_BUFF = "        self.max_stacks: Saved[float] = INF\n"
GAME = """
import sys
sys.path.insert(0, sys.argv[1])
import buffkit

content = buffkit.load({"effects": {"mark": {}}})
world = buffkit.World(content, 1)
buff = world.spawn().buffs.add("mark")
before = world.checksum()
buff._record.charge = 4.0
copies = [world.fork(), buffkit.World.restore(content, world.save())]
world.reload(content)
print(before != world.checksum(), [next(iter(each.actor(1).buffs))._record.charge for each in [world, *copies]])
"""


@pytest.fixture
def source_with(tmp_path):
    def add_to_buffs(line):
        shutil.copytree(ROOT / "src" / "buffkit", tmp_path / "buffkit", ignore=shutil.ignore_patterns("__pycache__"))
        records = tmp_path / "buffkit" / "state" / "records.py"
        text = records.read_text(encoding="utf-8").replace(LAST_OF_BUFF, f"{LAST_OF_BUFF}        {line}\n")
        records.write_text(text, encoding="utf-8")
        return tmp_path

    return add_to_buffs


def run(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_every_field_is_declared_and_the_generated_code_is_current():
    assert run(*TOOL, "--check").stderr == ""


def test_a_field_that_is_not_declared_is_found(source_with):
    assert "BuffState.charge is not declared" in run(*TOOL, "--check", source_with("self.charge = 0.0")).stderr


def test_one_declaration_is_saved_forked_reloaded_and_summed_up(source_with):
    source = source_with("self.charge: Saved[float] = 0.0")
    assert "out of date" in run(*TOOL, "--check", source).stderr
    assert run(*TOOL, source).stderr == ""
    assert run(sys.executable, "-c", GAME, source).stdout == "True [4.0, 4.0, 4.0]\n"
