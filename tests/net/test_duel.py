"""The duel: its bots without a browser, and two players in Chromium at 200 ms."""

import asyncio
import importlib
import math
import runpy
import shutil

import pytest
from places import ROOT
from playwright.async_api import async_playwright, expect
from waiting import PATIENCE

DUEL = ROOT / "examples" / "duel"
ACTORS = "import('./main.js').then(({game}) => game.told.setup ? game.actors() : [])"


@pytest.fixture
def match(monkeypatch):
    monkeypatch.syspath_prepend(DUEL)
    return importlib.import_module("duel_match").Match(seed=1)


def test_players_take_the_bots_seats_then_new_ones_and_then_watch(match):
    links = [match.join() for _ in range(5)]
    assert [len(link.controls) for link in links] == [1, 1, 1, 1, 0]
    links[0].close()
    match.tick(0.1)
    assert [seat.name for seat in match.seats] == ["Bot", "Player", "Player", "Player"]


def test_a_bot_beats_a_player_who_does_nothing_and_the_match_starts_again(match):
    link, winners = match.join(), []
    while not winners or match.winner:
        assert match.world.time < 600
        match.tick(0.1)
        link.outgoing()
        winners += [match.winner] if match.winner else []
    assert winners[0].name == "Bot" and [seat.kills for seat in match.seats] == [0, 0]


async def until(condition):
    while not (await result if asyncio.iscoroutine(result := condition()) else result):
        await asyncio.sleep(0.02)


async def point_at(page, x, y):
    box = await page.locator("canvas").bounding_box()
    await page.mouse.move(box["x"] + box["width"] * x / 30, box["y"] + box["height"] * y / 16)


async def shows(page, *actors):
    shown = await page.evaluate(ACTORS)
    return len(shown) == len(actors) and all(
        math.dist(seen["position"], actor.position) < 0.01 for seen, actor in zip(shown, actors, strict=True)
    )


async def fight(match, left, right):
    blue, red = (seat.actor for seat in match.seats)
    await left.get_by_label("Your name").fill("<b>Ann</b>")
    await left.keyboard.press("Enter")
    await expect(right.locator(".seat")).to_have_text(["<b>Ann</b> 0/5", "Player 0/5"])
    await until(lambda: shows(left, blue))

    # In one go, so that the server cannot have answered.
    predicted = await left.evaluate("""async () => {
        const {game} = await import('./main.js');
        dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyD'}));
        const {player} = game, [before, after] = [0, 0.1].map((ahead) => player.positionAt(player.time + ahead)[0]);
        return after - before;
    }""")
    assert predicted == pytest.approx(0.55, abs=0.06)
    await until(lambda: blue.position[0] > 6)
    await left.keyboard.up("d")
    await until(lambda: blue.velocity == (0, 0))
    blue.position = (17, 8)
    for page in (left, right):
        await until(lambda page=page: shows(page, blue, red))

    await point_at(right, *blue.position)
    await right.mouse.down(button="right")
    await until(lambda: red.casting and red.casting.held > 0.5)
    await right.mouse.up(button="right")
    await until(lambda: blue["health"] < 100)
    await point_at(left, *red.position)
    await left.mouse.down()
    await expect(right.locator("#banner")).to_have_text("You have fallen")
    await expect(left.locator(".seat")).to_have_text(["<b>Ann</b> 1/5", "Player 0/5"])
    assert int((await left.locator("#status").inner_text()).split()[1]) > 150
    await right.close()
    await expect(left.locator(".seat").last).to_contain_text("Bot")


def test_two_players_fight_in_chromium_at_200_ms(match):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium on the PATH")
    hosting, errors = runpy.run_path(str(DUEL / "play.py"))["hosting"], []
    for seat in match.seats:
        seat.bot.next_thought = math.inf
    expect.set_options(timeout=PATIENCE * 1000)

    async def main():
        async with hosting(match, "127.0.0.1", 0, 0.2) as address, async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium)
            pages = [await browser.new_page(viewport={"width": 700, "height": 530}) for _ in range(2)]
            for page in pages:
                page.on("pageerror", lambda error: errors.append(error.stack))
                await page.goto(address)
                await expect(page.locator("#status")).to_contain_text("ping")
            await asyncio.wait_for(fight(match, *pages), 3 * PATIENCE)
            await browser.close()

    asyncio.run(main())
    assert errors == []
