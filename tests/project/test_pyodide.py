"""buffkit in WebAssembly, as a browser runs it. Pyodide's npm package runs the same build under Node."""

import json
import shutil
import zipfile

import curved_game
import pytest
from javascript import node
from places import ROOT, TESTS

import buffkit

RUNNER = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [folder, program] = process.argv.slice(1);
const pyodide = await loadPyodide();
pyodide.unpackArchive(new Uint8Array(readFileSync(`${folder}/buffkit.zip`)), "wheel");
pyodide.mountNodeFS("/game", folder);
try {
  pyodide.runPython(program);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
"""
PROGRAM = """
import json, os, sys
sys.path += [os.getcwd(), "/game"]
os.chdir("/game")
import buffkit, curved_game

content = buffkit.load("bundle.json")
world = buffkit.World(content, seed=5)
with buffkit.record(world, "browser.jsonl", check_every=50):
    curved_game.play(world)
buffkit.save_file(world, "browser.json")
print(json.dumps([sys.platform, world.checksum(), buffkit.replay(content, "desktop.jsonl").checksum()]))
"""


def test_a_game_plays_and_replays_the_same_under_pyodide(command, write, tmp_path):
    if not (ROOT / "node_modules" / "pyodide").is_dir():
        pytest.skip("Pyodide is not installed: run npm install")
    with zipfile.ZipFile(tmp_path / "buffkit.zip", "w") as archive:
        for file in ROOT.glob("src/buffkit/**/*.py"):
            archive.write(file, file.relative_to(ROOT / "src"))
    shutil.copy(TESTS / "support" / "curved_game.py", tmp_path)
    source = write(json.dumps(curved_game.CONTENT), "game.json")
    assert command("build", source, "-o", tmp_path / "bundle.json").code == 0
    world = buffkit.World(buffkit.load(source), seed=5)
    with buffkit.record(world, tmp_path / "desktop.jsonl", check_every=50):
        curved_game.play(world)

    said = json.loads(node("--input-type=module", "-e", RUNNER, tmp_path, PROGRAM))
    assert said == ["emscripten", world.checksum(), world.checksum()]
    assert buffkit.replay(world.content, tmp_path / "browser.jsonl").checksum() == world.checksum()
    assert buffkit.restore_file(world.content, tmp_path / "browser.json").checksum() == world.checksum()
