"""One file under two names. A hard link stands in for `Effects.csv` and `effects.csv` on macOS."""

import pytest

import buffkit

TABLE = "name,duration\nburn,3\n"
FIGHT = "scenarios: {duel: {actors: {a: , b: }, steps: [{wait: 1}]}}"


@pytest.fixture
def game(write):
    write(FIGHT, "game/fight.yaml")
    return write(TABLE, "game/effects.csv").parent


@pytest.mark.parametrize("arguments", [["export", "-o"], ["build", "-o"], ["sim", "--runs", "2", "--csv"]])
def test_no_command_writes_over_the_content(command, game, tmp_path, arguments):
    other_name = tmp_path / "effects.csv"
    other_name.hardlink_to(game / "effects.csv")
    result = command(arguments[0], game, *arguments[1:], other_name)
    assert (result.code, other_name.read_text()) == (2, TABLE)
    assert "part of the content" in " ".join(result.text.split())


@pytest.mark.parametrize("name", ["effects.csv", "fight.yaml"])
def test_a_file_is_loaded_once(game, tmp_path, name):
    (tmp_path / name).hardlink_to(game / name)
    content = buffkit.load(game, tmp_path / name)
    assert (content.names("effects"), content.names("scenarios")) == (["burn"], ["duel"])
