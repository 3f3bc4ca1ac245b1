"""The example games, played headless from scripted input."""

import io
import re
import runpy
import shutil

import pytest
from places import ROOT

import buffkit

EXAMPLES = ROOT / "examples"
FRAME = 1 / 30


def import_game(name, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / name)
    return runpy.run_path(str(EXAMPLES / name / "play.py"))


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame = pytest.importorskip("pygame", reason="the arena needs pygame-ce")
    pygame.init()
    yield pygame
    pygame.quit()


@pytest.fixture
def game(pygame, monkeypatch, tmp_path):
    """The arena, on a copy of its content."""
    play = import_game("arena", monkeypatch)
    content = shutil.copytree(play["CONTENT"], tmp_path / "content")
    return play["Arena"](pygame.display.set_mode(play["WINDOW"]), content, seed=1)


def point_at(pygame, x, y):
    return pygame.event.Event(pygame.MOUSEMOTION, pos=(x, y))


def fighting(pygame, game):
    """Hold the buttons, walk in a square, loose a lance at each corner, and aim at the nearest monster."""
    event = pygame.event.Event
    yield [event(pygame.MOUSEBUTTONDOWN, button=button) for button in (1, 3)]
    yield [event(pygame.KEYDOWN, key=key) for key in (pygame.K_q, pygame.K_e, pygame.K_f)]
    for key in [pygame.K_d, pygame.K_s, pygame.K_a, pygame.K_w] * 50:
        yield [event(pygame.KEYDOWN, key=key)]
        for _ in range(30):
            spots = [pygame.Vector2(actor.position) for actor in game.world.actors if actor != game.hero]
            nearest = min(spots, key=lambda spot: spot.distance_to(game.hero.position), default=pygame.Vector2())
            yield [point_at(pygame, *(nearest * 32))]
        yield [event(pygame.KEYUP, key=key), event(pygame.MOUSEBUTTONUP, button=3)]
        yield [event(pygame.MOUSEBUTTONDOWN, button=3)]


def play_out(game, script):
    for events in script:
        game.frame(events, FRAME)
        if game.outcome:
            break
    assert game.error is None
    return game.outcome


def test_the_arena_is_won_by_fighting(pygame, game):
    assert play_out(game, fighting(pygame, game)) == "You have won"
    assert game.wave == 3


def test_a_dash_in_the_arena_ends_at_a_wall(pygame, game):
    game.hero.position = (11, 5)
    play_out(game, [[point_at(pygame, 0, 160), pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE)], *[[]] * 8])
    assert game.hero.position == pytest.approx((8 + game.hero.radius, 5))


def test_the_arena_is_lost_by_standing_still(game):
    assert play_out(game, [[]] * 1000) == "You have fallen"


def test_the_arena_takes_a_saved_change_and_outlives_a_broken_one(pygame, game, tmp_path):
    file = tmp_path / "content" / "hero.yaml"
    text = file.read_text()

    def tooltip_after_saving(text):
        file.write_text(text)
        play_out(game, [[point_at(pygame, 300, 540)]] * 3)
        return game.view.tip[1]

    assert tooltip_after_saving(text).startswith("Bursts for 12 damage")
    assert tooltip_after_saving(text.replace("force: caster.power", "force: caster.powr")).startswith("Bursts for 12")
    assert "did you mean 'power'?" in str(game.reloader.error)
    assert game.view.screen.get_at((2, 2)) == pygame.Color("#8b1e1e")
    assert tooltip_after_saving(text.replace("force: caster.power", "force: 5 * caster.power")).startswith(
        "Bursts for 60"
    )
    assert game.reloader.error is None
    assert game.world.time == pytest.approx(9 * FRAME)

    file.write_text(text.replace("#f4e3b2", "#f4e3b"))
    for _ in range(3):
        game.frame([], FRAME)
    assert (type(game.error), game.world.time) == (ValueError, pytest.approx(12 * FRAME))
    assert tooltip_after_saving(text).startswith("Bursts for 12")


@pytest.fixture
def dungeon(monkeypatch, capsys, tmp_path):
    main = import_game("dungeon", monkeypatch)["main"]

    def dungeon(keys):
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        main(["--seed", "1", "--save", str(tmp_path / "save.json")])
        return capsys.readouterr().out

    return dungeon


WINNING = "d11dddcd11dcaaqaaazzdddeedddddddedc31.131.131"
LOSING = "ddddcdddddddedc" + "." * 30


def last_screen(output):
    return output[output.rindex("\nHero ", 0, output.rindex("wasd")) :]


def test_the_dungeon_is_won_and_lost(dungeon):
    won = dungeon(WINNING)
    assert won.endswith("You have won.\n")
    assert "Buckler, Sword" in last_screen(won)
    assert "Dagger" not in last_screen(won)
    assert dungeon(LOSING).endswith("You have died.\n")


def test_the_dungeon_goes_on_from_its_save_and_asking_costs_no_turn(dungeon, tmp_path):
    straight = dungeon(WINNING)
    half = len(WINNING) // 2
    asked = dungeon("?i".join(WINNING[:half]) + "x")
    assert re.search(r"Hero takes \d+ from Rat's Strike .*\n(  \|.*\n)*  because damage blow  \[.*hero.yaml:\d+", asked)
    assert "> Rat: 4 to 7 (mean 5.5) damage" in asked
    assert (tmp_path / "save.json").exists()
    continued = dungeon(WINNING[half:])
    assert "Welcome back." in continued
    assert last_screen(continued) == last_screen(straight)


@pytest.mark.parametrize("name", ["arena", "cards", "dungeon"])
def test_a_game_uses_only_the_public_interface(name, command):
    code = "".join(file.read_text() for file in (EXAMPLES / name).glob("*.py"))
    assert set(re.findall(r"\bbuffkit\.(\w+)", code)) <= set(buffkit.__all__)
    assert not re.findall(r"\._[a-z]|from buffkit", code)
    host = ["--host", EXAMPLES / name / "dungeon_rules.py"] * (name == "dungeon")
    checked = command("check", EXAMPLES / name / "content", *host)
    assert checked.code == 0 and "warning" not in checked.text.replace("no warning", "")
