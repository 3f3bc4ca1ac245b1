"""The Balance panel."""

from playwright.sync_api import expect
from simulating import DUEL

import buffkit
from buffkit import balance
from buffkit.editor.web import balancing

GAME = (
    DUEL
    + "    balance: {win_rate.blue: {max: 70%}}\n  <i>calm: {actors: {<b>ox: }, steps: [{damage: 7, to: actors()}]}\n"
)


def opened(visit, write, text=GAME, runs="60"):
    me, page = visit(write(text, "game/game.yaml").parent, "#stats/aim")
    me.click("Balance")
    me.fill("Runs", runs)
    me.press("Enter")
    return me, page, page.locator("#balance")


def test_it_shows_what_the_unsaved_edits_change_as_sim_would(visit, write):
    me, page, panel = opened(visit, write)
    expect(page.locator("#trial")).to_be_hidden()
    expect(panel).to_contain_text("Nothing is unsaved")
    for aim in ("90%", "5%"):
        me.fill("base", aim)
        result = balance.simulate(buffkit.load(write(DUEL)), runs=60, vary={"stats.aim": [aim]})
        change = result.difference(f"stats.aim={aim}", "win_rate.blue").mean
        blue = panel.locator('[data-figure="win_rate.blue"]').first
        expect(blue.locator(".unclear b" if aim == "90%" else ".up b")).to_have_text(f"{change:+.1%}")
        expect(panel.locator(".count")).to_contain_text("60 runs,")
        expect(blue.locator(".saved b")).to_have_text(f"{result['win_rate.blue'].mean:.1%}")
        expect(panel).to_contain_text("ok: at most 70%" if aim == "90%" else "broken: at most 70%")

    me.press("Ctrl+s")
    expect(panel).to_contain_text("Nothing is unsaved")
    me.fill("base", "1 +")
    expect(panel).to_contain_text("Fix the errors first")
    me.click("Try it")
    expect(panel).to_be_hidden()


def test_it_follows_the_open_scenario_and_can_be_stopped(visit, write):
    me, page, panel = opened(visit, write, runs="1000000")
    expect(panel).to_contain_text("of 1,000,000 runs")
    me.click("Stop")
    expect(panel.get_by_role("button", name="Run")).to_be_visible()
    page.locator("#browser").get_by_text("<i>calm").click()
    expect(panel).to_contain_text("no 'fight' or 'rounds' step")
    expect(panel.locator('[data-figure="win_rate.<b>ox"] th')).to_have_text("<b>ox wins")


def test_a_run_that_takes_too_long_is_cut(visit, write, monkeypatch):
    monkeypatch.setattr(balancing, "_LONGEST_RUN_SECONDS", 0)
    expect(opened(visit, write)[2]).to_contain_text("One run takes over")
