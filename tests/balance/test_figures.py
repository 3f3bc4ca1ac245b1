"""A scenario's own figures, and the detail of a rotation."""

import csv
import json
import random
import re
import shlex
import statistics

import pytest
from simulating import DPS, DUEL, DUMMY, covers

import buffkit
from buffkit import balance
from buffkit.balance import intervals, totals


@pytest.fixture
def load(write):
    return lambda text: buffkit.load(write(text))


@pytest.fixture
def sim(write, command):
    return lambda *options, text=DPS: command("sim", write(text, "game.yaml"), "--workers", 1, *options)


def test_own_figures_read_built_in_figures_earlier_ones_and_the_actors_as_they_end(load):
    figures = """
    figures:
      dps: damage.by_actor.cat / fight_length
      lost: dummy.max_health - dummy.health
      behind: 15 - dps + 0 * figures.lost
      alive: not cat.dead
      spelt: figure('damage.by_team.the raid') + healing.by_actor.cat
    balance: {figures.dps: {min: 9}, behind: {max: -6}}
    """
    content = load(DUMMY.replace("20%", "1").replace("raid", "the raid") + figures.lstrip("\n").rstrip(" "))
    result = balance.simulate(content, runs=3)
    means = {name: figure["mean"] for name, figure in result.as_json()["figures"].items()}
    assert means == {"dps": 20, "lost": 200, "behind": -5, "alive": 1, "spelt": 200}
    assert result["behind"] == result["figures.behind"] == balance.Estimate(-5, -5, -5)
    assert result["alive"].low < 0.5, "a yes or no is a rate, and three runs say little about a rate"
    assert [limit["passed"] for limit in result.as_json()["limits"]] == [True, False]


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ("{dps: damage.by_actor.cot / 2}", "did you mean 'damage.by_actor.cat'?"),
        ("{dps: 1 / fight_lenght}", "did you mean 'fight_length'?"),
        ("{a: figures.b, b: 1}", "only the figures above it"),
        ("{a: cat.powre}", "did you mean 'power'?"),
        ("{a: figure(1)}", "a path in quotes"),
        ("{a: \"'text'\"}", "expected a number"),
        ("{a: fight_remaining}", "only in: plan"),
    ],
)
def test_a_wrong_figure_is_refused_at_load(problems, figures, words):
    [problem] = problems(f"{DUMMY}    figures: {figures}\n")
    assert words in problem


@pytest.mark.parametrize(("formula", "words"), [("1 / fight_length", "division by zero"), ("inf", "infinite")])
def test_a_figure_that_cannot_be_worked_out_fails_its_run(load, formula, words):
    data = balance.simulate(load(f"{DUEL}    figures: {{pace: {formula}}}\n"), runs=20).as_json()
    assert data["failure_rate"]["mean"] == data["failed"] / 20 > 0
    assert "figures.pace" in data["failures"][0]["message"] and words in data["failures"][0]["message"]


def test_precision_runs_until_a_figure_is_known_to_a_share_of_itself(sim, load):
    # One run's dps has a deviation of 10.5% of the mean, so 1.25% takes 273 runs.
    data = json.loads(sim("--precision", "dps=1.25%", "--json").out)
    dps = data["figures"]["dps"]
    assert data["runs"] in (300, 400) and dps["high"] - dps["mean"] <= 0.0125 * dps["mean"]
    assert data["precision"]["reached"] == data["precision"]["figures"]["figures.dps"]["reached"] <= 0.0125
    capped = balance.simulate(load(DPS), precision={"dps": 0.001}, runs=30)
    assert "of figures.dps, not the ±0.10% asked for" in str(capped)
    assert "did you mean 'dps'" in sim("--precision", "dsp=1%").text


def test_against_a_dummy_a_plain_precision_watches_damage(load):
    content = load(DUMMY.replace("caster.power}", "100, if: chance(10%)}").replace("fight: 10", "fight: 3"))
    result = balance.simulate(content, precision=0.15)
    dps = result["damage.per_second.by_team.raid"]
    assert result.runs > 300 and dps.margin <= 0.15 * dps.mean


def test_precision_gives_up_on_a_figure_that_is_0(load, monkeypatch):
    monkeypatch.setattr(buffkit.limits, "RUNS_NEAR_ZERO", 200)
    result = balance.simulate(load(DUEL), precision={"draw_rate": 0.01})
    assert result.runs == 200 and "draw_rate cannot be told from 0" in str(result)


def test_a_share_of_hits_is_pooled_over_the_runs(load):
    # Half of these runs have no hit. A mean of each run's share would be about half of the truth.
    text = DUMMY.replace("caster.power}", "caster.power, if: chance(50%)}").replace("fight: 10", "fight: 1")
    result = balance.simulate(load(text), runs=400, vary={"stats.crit": [0.6]})
    share = "damage.share_with.cat.claw.crit"
    assert covers(result[share], 0.2) and result[share].margin < 0.07
    assert covers(result.difference("stats.crit=0.6", share), 0.4)


def test_the_intervals_of_a_ratio_and_its_change_cover_the_truth_about_95_times_in_100():
    dice, covered = random.Random(1), [0, 0]

    def sums(values):
        return intervals.Sums(sum(values), sum(value * value for value in values))

    def times(left, right):
        return sum(a * b for a, b in zip(left, right, strict=True))

    for _ in range(400):
        rolls = [[dice.random() for _ in range(dice.randrange(6))] for _ in range(100)]
        more = [[*each, dice.random()] for each in rolls]
        tops = [[sum(roll < chance for roll in each) for each in runs] for runs, chance in ((rolls, 0.3), (more, 0.4))]
        bottoms = [list(map(len, runs)) for runs in (rolls, more)]
        parts = [(sums(a), sums(b), sums([y - x for x, y in zip(a, b, strict=True)])) for a, b in (tops, bottoms)]
        products = tuple(times(tops[a], bottoms[b]) for a, b in ((0, 0), (1, 1), (1, 0), (0, 1)))
        covered[0] += covers(intervals.ratio_of(parts[0][0], parts[1][0], products[0], 100), 0.3)
        covered[1] += covers(intervals.change_of_ratio(*parts, products, 100), 0.1)
    assert all(368 <= count <= 392 for count in covered), covered


def test_idle_time_leaves_out_casting_walking_and_the_global_cooldown(load):
    text = """
        abilities:
          bolt: {target: enemy, range: 1, cast_time: 1, cooldown: 100, lockout: {gcd: 0.5}, do: {damage: 1}}
          jab: {target: enemy, range: 1, cooldown: 100, lockout: {gcd: 1.5}, do: {damage: 1}}
          potion: {cooldown: 100, lockout: {potions: 60}}
        scenarios:
          s:
            actors:
              mage: {team: a, abilities: [potion, bolt, jab], plan: [potion, bolt, jab, {approach: post, speed: 1}]}
              post: {team: b, position: [3, 0]}
            steps: [wait: 5, fight: 10]
    """
    assert balance.play(load(text)).figures["idle.mage"] == pytest.approx(10 - 2 - 1 - 1.5)
    in_turns = DUMMY.replace("fight: 10", "rounds: 4")
    assert balance.play(load(in_turns)).figures["idle.cat"] == 3


@pytest.mark.parametrize(
    ("step", "condition", "uses"),
    [
        ("fight: 10", "fight_remaining <= 2.55", 3),
        ("fight: 10", "fight_remaining > 4", 6),
        ("{rounds: 5, seconds: 1}", "fight_remaining <= 2", 2),
    ],
)
def test_a_plan_can_read_how_long_the_fight_has_left(load, step, condition, uses):
    text = DUMMY.replace("plan: [claw]", f"plan: [{{use: claw, if: {condition}}}]")
    assert balance.play(load(text.replace("fight: 10", f"wait: 7, {step}"))).figures["uses.cat.claw"] == uses


def test_a_var_can_still_be_called_fight_remaining(load):
    text = DUMMY.replace("do: {damage: caster.power}", "vars: {fight_remaining: 3}, do: {damage: fight_remaining}")
    assert balance.play(load(text.replace("20%", "0"))).figures["damage.by_actor.cat"] == 30


def test_weights_are_relative_to_the_best_and_columns_of_zeros_are_left_out(load):
    result = balance.simulate(load(DPS), runs=50, weights=["cat", "cat.crit=30%"])
    weights = {variant["stat"]: variant["weight"] for variant in result.as_json()["variants"]}
    assert weights["power"]["figure"] == "figures.dps" and weights["power"]["relative"]["mean"] == 1
    # A point of power gives 1.2 damage a second, and 1% of crit 0.1.
    assert weights["crit"]["relative"]["low"] < 0.1 / 1.2 < weights["crit"]["relative"]["high"]
    text = str(result)
    assert "healing" not in text and "wins" not in text.partition("Stat weights")[2]
    assert re.search(r"Stat weights of cat\n.*\n  power .*\n  crit .*\n  max_health", text)


def test_a_stat_of_0_needs_a_step(sim):
    refused = sim("--weights", "cat.luck")
    assert (refused.code, refused.out) == (2, "") and "Give the step to try, as in cat.luck=1%" in refused.text
    data = json.loads(sim("--runs", 1, "--weights", "cat", "--json").out)
    assert data["unweighed"] == ["cat.luck"] and "luck" not in [variant["stat"] for variant in data["variants"]]


def test_the_fights_to_look_at_are_ranked_by_the_figure_and_can_be_played_again(sim, command, load, tmp_path):
    text = DPS.replace("damage: caster.power", "damage: caster.power + random()")
    options = ("--runs", 31, "--weights", "cat.power", "--csv", tmp_path / "rows.csv")
    data = json.loads(sim(*options, "--json", text=text).out)
    with open(tmp_path / "rows.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    for name, notable in (("baseline", data["notable"]), ("cat.power +1", data["variants"][0]["notable"])):
        by_seed = {int(row["seed"]): float(row["figures.dps"]) for row in rows if row["variant"] == name}
        for rank, choose in (("lowest", min), ("median", statistics.median), ("highest", max)):
            assert by_seed[notable[rank]["seed"]] == choose(by_seed.values()) == pytest.approx(notable[rank]["value"])
    best = data["variants"][0]["notable"]["highest"]
    run = balance.play(load(text), seed=best["seed"], weights="cat.power=1")
    assert run.figures["figures.dps"] == pytest.approx(best["value"])

    printed = sim(*options, text=text).out
    again = shlex.split(re.search(r"again with: buffkit (.*) --seed N", printed)[1])
    more, seed = re.search(r"(--weights \S+) .*\(seed (\d+)\)\n", printed).groups()
    dummy = json.loads(command(*again, *shlex.split(more), "--seed", seed, "--json").out)["actors"][0]
    assert (1e6 - dummy["health"]) / 10 == pytest.approx(best["value"])


def test_the_figure_in_question_can_be_chosen_and_is_damage_against_a_dummy(load):
    assert balance.simulate(load(DUMMY), runs=5).as_json()["figure"] == "damage.per_second.by_team.raid"
    assert balance.simulate(load(DUEL), runs=20).as_json()["figure"] == "fight_length"
    data = balance.simulate(load(DUEL), runs=20, figure="deaths.ann").as_json()
    assert [data["notable"][rank]["value"] for rank in ("lowest", "highest")] == [0, 1]


def test_a_ranking_of_many_values_stays_small_and_near_the_median():
    dice, ranking = random.Random(1), totals.Ranking()
    values = [dice.gauss(4000, 50) for _ in range(10_000)]
    for start in range(0, len(values), 25):
        batch = totals.Ranking()
        for seed in range(start, start + 25):
            batch.add((values[seed], totals.Example(0.0, seed)))
        ranking.merge(batch)
    lowest, median, highest = (values[run.seed] for _, run in ranking.notable())
    assert (lowest, highest) == (min(values), max(values)) and abs(median - statistics.median(values)) <= 1
    assert len(ranking.samples) <= 2000


def test_no_control_character_reaches_the_rows(sim, tmp_path):
    text = DUEL.replace("blue", '"bl\\eue\\a"').replace("ann:", '"a\\u009bn\\nn":')
    sim("--runs", 9, "--csv", tmp_path / "rows.csv", text=text)
    rows = (tmp_path / "rows.csv").read_text(encoding="utf-8")
    assert "bl\\x1bue\\x07" in rows and rows.count("\n") == 10 and rows.replace("\n", "").isprintable()
