"""`buffkit sim`: what it prints and writes, its exit status, and its report."""

import csv
import json
import re
import shutil
import sys

import pytest
from simulating import DUEL

import buffkit
from buffkit import balance

NASTY = "</script><img src=x onerror=alert(1)> $$x$$ {{7*7}} @tip \x1b[2J"


@pytest.fixture
def sim(write, command):
    def sim(*options, text=DUEL):
        return command("sim", write(text, "duel.yaml"), "--workers", 1, *options)

    return sim


def test_with_no_path_it_runs_the_demo_which_either_side_may_win(command):
    result = command("sim", "--runs", 50, "--workers", 2, "--json")
    data = json.loads(result.out)
    assert 0.3 < data["win_rate"]["party"]["mean"] < 0.8 and data["draw_rate"]["mean"] == data["failed"] == 0
    assert list(data["win_rate"]["raiders"]) == ["mean", "low", "high"]
    longest = data["notable"]["longest"]
    assert f"After {longest['fight_length']:g} s" in command("demo", "--seed", longest["seed"]).out
    assert result.code == 0


def test_the_command_and_python_give_the_same(sim, write):
    result = balance.simulate(buffkit.load(write(DUEL)), runs=60, seed=5, vary={"stats.aim": ["min(1, 0.9)", 0.1]})
    printed = sim("--runs", 60, "--seed", 5, "--vary", "stats.aim=min(1, 0.9), 0.1", "--json")
    assert json.loads(printed.out) == result.as_json()


def test_the_first_scenario_with_a_fight_is_the_default(sim):
    text = DUEL.replace("scenarios:", "scenarios:\n  quiet: {steps: [wait: 1]}")
    assert sim("--runs", 1, text=text).out.startswith("duel: 1 run from seed 0")


def test_a_limit_that_is_broken_makes_it_exit_1(sim):
    limits = "    balance: {win_rate.blue: {min: 45%, max: 55%}, fight_length: {max: 5}}\n"
    result = sim("--runs", 800, text=DUEL + limits)
    assert result.code == 1
    assert re.search(r"BROKEN +win_rate.blue +45% to 55%", result.out) and re.search(r"ok +fight_length", result.out)
    assert sim("--runs", 200, text=DUEL + limits.replace("45%", "25%")).code == 0


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("win_rate.bleu: {min: 45%}", "did you mean 'win_rate.blue'?"),
        ("damage.by_ability.shot: {min: 1}", "did you mean 'damage.by_ability.shoot'?"),
        ("win_rate.blue: {min: 45, max: 55}", "write 55% for a percentage"),
        ("win_rate.blue: {min: 55%, max: 45%}", "'min' is above 'max'"),
        ("win_rate.blue: {}", "needs a 'min'"),
        ("win_rate.blue: {min: ann.aim}", "unknown name"),
    ],
)
def test_a_limit_that_could_not_mean_what_it_says_is_refused_at_load(problems, limit, words):
    [problem] = problems(f"{DUEL}    balance: {{{limit}}}\n")
    assert words in problem


def test_a_failed_run_of_a_sweep_is_played_again_as_the_output_says(sim, command, tmp_path):
    change = "abilities.shoot.do.damage=100 / (roll(6) - 1)"
    result = sim("--runs", 30, "--vary", change)
    seed = re.search(r"seed (\d+) +with abilities.shoot.do.damage=.*division by zero", result.out)[1]
    assert result.code == 1 and f"buffkit run {tmp_path / 'duel.yaml'} --scenario duel --seed N" in result.out
    again = command("run", tmp_path / "duel.yaml", "--seed", seed, "--vary", change)
    assert again.code == 1 and "division by zero" in again.out


def test_against_a_dummy_a_sweep_compares_damage(sim):
    text = DUEL.replace("is: gunner, team: red", "team: red, stats: {max_health: 10000}").replace("25%", "1")
    out = sim("--runs", 2, "--vary", "abilities.shoot.cooldown=2", text=text).out
    assert "damage by blue" in out and re.search(r"3,000 +-3,000", out)


def test_against_shows_the_figures_that_differ(sim, write):
    out = sim("--runs", 200, "--against", write(DUEL.replace("25%", "60%"))).out
    assert re.search(r"win_rate.blue .* \+\d\d\.\d% \(\+", out.partition("Figures that differ")[2])


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (["--vary", "stats.aym=1"], 2, "did you mean 'aim'?"),
        (["--vary", "abilities.shoot.cooldwn=1"], 2, "did you mean 'cooldown'?"),
        (["--vary", "abilities.shoot.do.damge=1"], 2, "did you mean 'damage'?"),
        (["--vary", "actors.gunner.plan[3].if=1"], 2, "no item [3]"),
        (["--vary", "abilities.shoot.cooldown.x=1"], 2, "there is no 'x' within 1"),
        (["--vary", "stats.aim"], 2, "takes a field and its values"),
        (["--vary", "stats.aim=1,,2"], 2, "takes a field and its values"),
        (["--vary", "stats.aim=[1"], 2, "not valid YAML"),
        (["--vary", "abilities.shoot.cooldown=1,-1"], 1, "(with abilities.shoot.cooldown = -1)"),
        (["--vary", "abilities.shoot.target=foe"], 1, "abilities.shoot.target: unknown choice"),
        (["--precision", "fine"], 2, "such as 0.01 or 1%"),
        (["--against", "nowhere"], 2, "no such file"),
        (["--report", "nowhere/report.html"], 2, "cannot be written"),
        (["--csv", "duel.yaml"], 2, "would be lost"),
        (["--scenario", "dual"], 2, "did you mean 'duel'?"),
    ],
)
def test_a_wrong_call_is_refused_before_any_run(sim, tmp_path, monkeypatch, options, code, words):
    monkeypatch.chdir(tmp_path)
    result = sim(*options)
    assert (result.code, result.out) == (code, "") and words in result.text


@pytest.mark.parametrize(
    ("module", "library", "options"),
    [("report", "bokeh.embed", ["--report", "r.html"]), ("cluster", "distributed", ["--cluster", "unused"])],
)
def test_a_missing_extra_is_named(sim, monkeypatch, tmp_path, module, library, options):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, f"buffkit.balance.{module}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    result = sim(*options)
    assert result.code == 2 and f'pip install "buffkit[{module}]"' in result.text


def test_names_stay_text_in_the_terminal_and_in_rows(sim, tmp_path):
    text = DUEL.replace("blue", '"=蓝()"').replace("ann", json.dumps(NASTY))
    assert "\x1b" not in sim("--runs", 30, "--csv", tmp_path / "rows.csv", text=text).out
    with open(tmp_path / "rows.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["run"] for row in rows] == [str(run) for run in range(1, 31)]
    assert {row["winner"] for row in rows} == {"'=蓝()", "red"}


def test_the_report_draws_every_chart_offline_and_names_stay_text(write, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    name = json.dumps(NASTY)
    text = DUEL.replace("blue", name).replace("ann: {", f"{name}: {{title: x, effects: [nerves], ")
    text += f"    title: {name}\neffects: {{nerves: {{duration: 5}}}}\n"
    content = buffkit.load(write(text.replace("damage: 100", "damage: 40")))
    vary = {"stats.aim": ["20%", 0.6], "actors.gunner.title": [NASTY, "$$b$$"]}
    result = balance.simulate(content, runs=25, vary=vary, against=content, weights="bob")
    report = tmp_path / "report.html"
    result.write_report(report)

    requests, errors = [], []
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=quiet).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(report.as_uri())
        drawn = "() => Bokeh.documents.length == 10 && Bokeh.documents.every(each => each.is_idle)"
        page.wait_for_function(drawn, timeout=60_000)
        sections = ["Summary", "What if", "Distributions", "Damage and healing", "Buffs and resources", "One fight"]
        assert page.locator("h2").all_inner_texts() == sections
        assert page.locator("h1").text_content() == NASTY
        assert page.locator(".card strong").first.inner_text() == f"{result.win_rate[NASTY].mean:.1%}"
        bars = page.get_by_role("img", name="Damage by actor and source")
        bars.scroll_into_view_if_needed()
        box = bars.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 48, steps=3)
        page.get_by_text(f"{NASTY}: shoot,").wait_for()
        assert page.locator("img").count() == 0
    assert (requests, errors) == ([report.as_uri()], [])


@pytest.mark.parametrize(
    "text",
    ["scenarios: {empty: {}}", DUEL.replace("fight: 60", "rounds: 1"), DUEL.replace("damage: 100", "damage: time / 0")],
    ids=["nobody", "in turns", "failures"],
)
def test_any_result_can_be_reported(write, tmp_path, text):
    result = balance.simulate(buffkit.load(write(text)), runs=1, vary={"stats.max_health": [1]})
    result.write_report(tmp_path / "report.html")
    assert "1 run from seed 0" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_in_a_chart_long_names_keep_what_tells_them_apart_and_no_two_actors_share_a_colour(write, tmp_path):
    def name(team, number):
        return f"the_long_named_champion_of_the_{team}_realm_and_its_number_{number}_of_five_in_all_the_land"

    cast = {name(team, number): {"is": "gunner", "team": team} for team in ("north", "south") for number in range(5)}
    text = DUEL.partition("scenarios:")[0] + f"scenarios: {{war: {{actors: {json.dumps(cast)}, steps: [fight: 9]}}}}"
    balance.simulate(buffkit.load(write(text)), runs=25).write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(set(re.findall(r'background: (#\w+)"></i>the_long', page))) == 10
    labels = set(re.findall(r'"the_long\\u2026the_(north|south)\w*\\u2026ber_(\d)', page))
    # An actor that dealt no damage has no row.
    assert len(labels) >= 8
