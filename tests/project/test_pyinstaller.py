"""A game frozen with PyInstaller, from the build of buffkit that the tests import. `.ci/run` uses the compiled one."""

import json
import os
import subprocess
import sys
from importlib.metadata import entry_points

import curved_game
import pytest
from places import TESTS

import buffkit

GAME = """
import sys
from pathlib import Path

import buffkit
import curved_game

here = Path(__file__).parent
print(sys.frozen, curved_game.outcome(buffkit.load(here / "game.json")), buffkit.load(here / "raw").names("effects"))
"""
# What only workbooks need, and what that would bring with it.
LEFT_OUT = ("openpyxl", "rich", "mypy", "setuptools", "numpy")


def test_a_frozen_game_runs(command, write, tmp_path):
    pytest.importorskip("PyInstaller", reason="PyInstaller is not installed")
    assert any(point.module.startswith("buffkit") for point in entry_points(group="pyinstaller40")), "install again"
    source = write(json.dumps(curved_game.CONTENT), "source.json")
    assert command("build", source, "-o", tmp_path / "game.json").code == 0
    write("effects: {burn: {duration: 3}}", "raw/a.yaml")
    write("name,duration\nchill,2\n", "raw/effects.csv")
    write(GAME, "main.py")

    options = ["--add-data=game.json:.", "--add-data=raw:raw", f"--paths={TESTS / 'support'}", "--log-level=WARN"]
    options += [f"--exclude-module={name}" for name in LEFT_OUT]
    environment = {**os.environ, "PYINSTALLER_CONFIG_DIR": str(tmp_path / "cache")}
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, "main.py"], cwd=tmp_path, env=environment, check=True
    )

    said = subprocess.check_output([tmp_path / "dist" / "main" / "main"], text=True)
    assert said.strip() == f"True {curved_game.outcome(buffkit.load(source))} ['burn', 'chill']"
