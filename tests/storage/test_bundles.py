import json
import subprocess
import sys

import pytest
import stored_game
from generating import mutations
from stored_game import FIXTURES, begin, finish

import buffkit

GAME = "stats: {zero: 0, reach: .inf}\neffects:\n  odd: {do: {damage: 1 / owner.zero}}\n"


@pytest.fixture
def bundle(command, write, tmp_path):
    write(GAME, "game/effects/odd.yaml")
    assert command("build", tmp_path / "game", "-o", tmp_path / "game" / "game.json").code == 0
    return tmp_path / "game" / "game.json"


def test_a_bundle_is_the_same_content_and_still_names_its_lines(bundle):
    assert str(bundle.parent) not in bundle.read_text()
    data = json.loads(bundle.read_text(), parse_constant=pytest.fail)
    for content in (buffkit.load(bundle), buffkit.load(data)):
        assert content.digest == buffkit.load(bundle.parent).digest
        with pytest.raises(buffkit.HandlerError, match=r"^effects/odd\.yaml:3:14: "):
            buffkit.World(content).spawn(effects="odd")


def test_importing_buffkit_and_loading_a_bundle_need_only_the_standard_library(bundle):
    program = (
        "import sys; before = set(sys.modules); import buffkit; buffkit.World(buffkit.load(sys.argv[1])).spawn(); "
        "print({name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, bundle], text=True).strip() == "{'buffkit'}"


def test_stored_files_in_a_content_folder_are_skipped(bundle):
    folder = bundle.parent
    world = buffkit.World(buffkit.load(folder))
    buffkit.save_file(world, folder / "slot.json")
    buffkit.record(world, folder / "recording.json").close()
    (folder / "sorted.json").write_text(json.dumps(world.save(), sort_keys=True, indent=1), encoding="utf-16")
    (folder / "cut.json").write_text(bundle.read_text()[:60])
    assert buffkit.load(folder).digest == world.content.digest
    with pytest.raises(buffkit.ContentError, match="a buffkit save, not content"):
        buffkit.load(folder / "slot.json")


def test_build_writes_nothing_for_bad_content_and_never_over_its_source(command, write, bundle):
    before = bundle.read_bytes()
    source = write('{"stats": {"a": 1}}', "source.json")
    assert command("build", write("effects: 1"), "-o", bundle).code == 1
    assert command("build", source, "-o", source).code == 2
    assert command("build", source, "-o", bundle.parent / "no" / "such.json").code == 1
    assert (bundle.read_bytes(), source.read_text()) == (before, '{"stats": {"a": 1}}')


def test_a_bundle_needs_the_verbs_that_it_was_built_with(command, write, tmp_path):
    host = write("verbs = {'shout': lambda context, volume: None}", "host.py")
    assert (
        command("build", write("effects: {e: {do: {shout: 1}}}"), "-o", tmp_path / "b.json", "--host", host).code == 0
    )
    with pytest.raises(buffkit.ContentError, match="verbs= that it was built with"):
        buffkit.load(tmp_path / "b.json")


def test_a_damaged_bundle_is_refused_with_its_place(bundle):
    text = bundle.read_text()
    for damaged, words in [
        (text[:-20], r"game\.json:1:\d+: not valid JSON"),
        (text.replace('"zero":0', '"zero":1'), r"documents\[0\]: .*effects/odd\.yaml has been changed"),
        (text.replace('"format":1', '"format":2'), "needs a newer buffkit"),
    ]:
        bundle.write_text(damaged)
        with pytest.raises(buffkit.ContentError, match=words):
            buffkit.load(bundle)


def test_no_mutated_bundle_loads(bundle):
    data = json.loads(bundle.read_text())
    mutants = [mutant for mutant in mutations(data, [None, -1, "x", [], {"x": 1}]) if isinstance(mutant, dict)]
    for mutant in (mutant for mutant in mutants if mutant != data):
        with pytest.raises(buffkit.ContentError):
            buffkit.load(mutant)


def test_a_bundle_of_format_1_keeps_loading():
    assert finish(begin(buffkit.World(stored_game.load(FIXTURES / "bundle.json"), seed=3))) == stored_game.OUTCOME
