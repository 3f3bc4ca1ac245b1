"""The example card game, played headless."""

import io
import json
import runpy

import pytest
from places import ROOT

import buffkit

GAME = ROOT / "examples" / "cards"


@pytest.fixture(scope="module")
def game():
    return runpy.run_path(str(GAME / "play.py"))


@pytest.fixture(scope="module")
def content():
    return buffkit.load(GAME / "content")


def sensible_line(game):
    """Play the first card that can be, attacks first, and give the first answer."""
    if game.world.question is not None:
        return "1"
    hand = sorted(enumerate(game.hand, 1), key=lambda pair: pair[1].vars["plays"] == "guard")
    for number, card in hand:
        name = card.vars["plays"]
        target = game.monsters[0] if game.world.content.info("abilities", name).target == "enemy" else None
        if game.hero.can_use(name, target, level=card.level, owned=False):
            return str(number)
    return "e"


def play_through(make_game, content, seed, saving):
    world = buffkit.World(content, seed)
    world.spawn("hero", player=True)
    game, screens, asked = make_game(world), [], set()
    while (ending := game.go_on()) is None:
        screens.append(list(game.screen()))
        asked.add(game.world.question and game.world.question.name)
        if saving:
            game = make_game(buffkit.World.restore(content, json.loads(json.dumps(game.world.save()))))
        assert list(game.obey(sensible_line(game))) == []
    return ending, screens, asked, game.world.checksum()


def test_a_game_that_is_saved_at_every_prompt_goes_as_one_that_never_is(game, content):
    straight = play_through(game["Game"], content, 1, False)
    ending, _, asked, _ = straight
    assert (ending, asked) == ("You have won.", {None, *game["QUESTIONS"]})
    assert play_through(game["Game"], content, 1, True) == straight


def test_every_card_can_be_played_plain_and_upgraded(game, content):
    world = buffkit.World(content, 1)
    hero, golem = world.spawn("hero", pools={"energy": 999}), world.spawn("golem", stats={"max_health": 9999})
    infos = [content.info("abilities", name) for name in content.names("abilities")]
    cards = [info.name for info in infos[: content.names("abilities").index("taunt") + 1] if info.title != info.name]
    for name in cards:
        labels = {game["Game"](world).describe(name, level).replace("+", " ") for level in (1, 2)}
        assert len(labels) == 2 and "?" not in str(labels)
        card = hero.buffs.add("hand", hero, 2, vars={"plays": name})
        before = world.checksum()
        assert game["Game"](world).play(card, golem) is None
        assert card.ended and world.checksum() != before
    assert len(cards) == 21 and len(world.buffs.query(hero, "spent")) == 5


def test_monsters_do_what_they_showed_and_the_terminal_goes_on_from_its_save(game, monkeypatch, capsys, tmp_path):
    def session(lines):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        game["main"](["--seed", "3", "--save", str(tmp_path / "save.json")])
        return capsys.readouterr().out

    first = session("nonsense\n9\ni\n")
    assert first.count("Type a number from 1 to 5.") == 2 and "Hero: Whetstone." in first
    intents = [line.split("intends ")[1].split(":")[0] for line in first.splitlines() if "intends" in line][-2:]
    second = session("e\n")
    assert [line.split()[-3] for line in second.splitlines() if "Rat uses" in line] == intents
    assert session("e\n" * 20).endswith("You have died.\n")
    assert not (tmp_path / "save.json").exists()


def test_sim_plays_the_same_monsters(command):
    report = command("sim", GAME / "content", "--scenario", "rats", "--runs", 20)
    assert "heroes wins" in report.out and "gnaw" in report.out.lower()
