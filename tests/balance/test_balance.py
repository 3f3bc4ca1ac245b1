"""The figures of balance runs, against what can be worked out on paper."""

import csv
import gc
import json
import math
import pickle
import random
import statistics
import tracemalloc

import pytest
from places import TESTS
from simulating import BLUE_WINS, DUEL, LENGTH, blue_wins, covers

import buffkit
from buffkit import balance
from buffkit.balance import intervals

CLOCKWORK = """
pools: {mana: {max: 20}}
effects:
  burn: {duration: 3, period: 1, on: {period: {damage: 4}}}
  ward: {duration: 5, shield: 25}
  focus: {period: 2, on: {period: {add: {owner.mana: 15}}}}
  bloodied: {while: owner.health <= 50}
abilities:
  fireball: {target: enemy, cooldown: 4, cost: {mana: 10}, do: {launch: fireball}}
  mend: {target: ally, cooldown: 100, do: {heal: 30}}
  ward: {target: self, cooldown: 100, do: {apply: ward}}
  club: {target: enemy, cooldown: 3, do: {damage: 10}}
projectiles:
  fireball: {speed: 10, on: {hit: {area: blast}}}
areas:
  blast: {radius: 1, do: [{damage: 30}, {apply: burn}]}
scenarios:
  real:
    actors:
      mage:
        team: blue
        pools: {health: 90}
        abilities: [fireball, mend, ward]
        effects: [focus]
        plan: [mend, ward, fireball]
      orc: {team: red, position: [10.5, 0], abilities: [club], effects: [bloodied], plan: club}
    steps: [wait: 0.5, fight: 60]
"""
TURNS = """
effects:
  poison: {clock: turn.end, duration: 1}
abilities:
  sting: {target: enemy, cooldown: 100, do: {apply: poison}}
  hit: {target: enemy, do: {damage: 50, if: chance(50%)}}
scenarios:
  turns:
    actors:
      wasp: {team: blue, abilities: [sting], plan: sting}
      ox: {team: red, abilities: [hit], plan: hit}
    steps: [rounds: 200]
"""


@pytest.fixture
def duel(write):
    return buffkit.load(write(DUEL))


def test_every_figure_of_a_fight_with_no_dice(write):
    # Fireballs leave at 0, 4 and 8 s and land a second later; the third finds the orc with 16 health.
    result = balance.simulate(buffkit.load(write(CLOCKWORK)), runs=3)
    expected = {
        "fight_length": 9,
        "damage.by_actor.mage": 100,
        "damage.by_team.blue": 100,
        "damage.by_ability.fireball": 76,
        "damage.by_effect.burn": 24,
        "damage.breakdown.mage.burn": 24,
        "damage.by_ability.club": 10,
        "damage.taken.mage": 10,
        "damage.absorbed.mage": 20,
        "healing.by_ability.mend": 10,
        "healing.by_effect.burn": 0,
        "uses.mage.fireball": 3,
        "uses.orc.club": 3,
        "damage.per_second.by_actor.mage": 100 / 9,
        "healing.per_second.by_team.blue": 10 / 9,
        "damage.hits.mage.fireball": 3,
        "damage.ticks.mage.fireball": 0,
        "damage.ticks.mage.burn": 6,
        "spent.mage.fireball.mana": 30,
        # The burn counts for the fireball that applied it.
        "damage.per_use.mage.fireball": 100 / 3,
        "damage.per_cost.mage.fireball.mana": 100 / 30,
        "healing.per_use.mage.mend": 10,
        "uptime.orc.burn": 6 / 9,
        "uptime.mage.ward": 5 / 9,
        "uptime.orc.bloodied": 4 / 9,
        "wasted.overkill.mage": 14,
        "wasted.overheal.mage": 20,
        "wasted.shields.mage": 5,
        "wasted.pools.mage.mana": 5 + 15 + 5 + 15,
    }
    for figure, value in expected.items():
        estimate = result[figure]
        assert (estimate.low, estimate.mean, estimate.high) == pytest.approx((value,) * 3), figure
    assert (result["deaths.orc"].mean, result["deaths.mage"].mean, result.win_rate["red"].mean) == (1, 0, 0)
    assert result.win_rate["blue"] == balance.Estimate(1, pytest.approx(3 / (3 + 1.96**2), abs=1e-4), 1)
    with pytest.raises(buffkit.UnknownNameError, match=r"did you mean 'deaths\.orc'"):
        result["deaths.ork"]


def test_a_duel_comes_out_as_on_paper(duel):
    result = balance.simulate(duel, runs=3000)
    assert covers(result.win_rate["blue"], BLUE_WINS) and covers(result["deaths.ann"], 1 - BLUE_WINS)
    assert covers(result["fight_length"], LENGTH) and covers(result["damage.by_actor.ann"], 100 * BLUE_WINS)
    assert result.win_rate["blue"].margin == pytest.approx(1.96 * math.sqrt(0.4 * 0.6 / 3000), rel=0.02)
    assert result["fight_length"].margin == pytest.approx(1.96 * math.sqrt(0.375 / 0.625**2 / 3000), rel=0.1)


def test_a_fight_in_turns_is_measured_in_turns(write):
    content = buffkit.load(write(TURNS))
    assert covers(balance.simulate(content, runs=400)["rounds"], 4)
    figures = balance.play(content).figures
    assert figures["uptime.ox.poison"] == pytest.approx(2 / (2 * figures["rounds"]))


def test_the_intervals_of_real_runs_cover_the_truth_about_95_times_in_100(duel):
    results = [balance.simulate(duel, runs=40, seed=seed) for seed in range(200)]
    for figure, truth in (("win_rate.blue", BLUE_WINS), ("damage.by_actor.bob", 60)):
        assert 180 <= sum(covers(result[figure], truth) for result in results) <= 198


def sums_of(values):
    sums = intervals.Sums()
    for value in values:
        sums.add(intervals.counted(value))
    return sums


def sums_of_changes(up, down):
    return intervals.Sums((up - down) * intervals.UNIT, (up + down) * intervals.UNIT**2)


@pytest.mark.parametrize("truth", [0.02, 0.1, 0.5, 0.97])
def test_a_rates_interval_has_its_exact_coverage_near_95_in_100(truth):
    runs = 200
    chances = [math.comb(runs, wins) * truth**wins * (1 - truth) ** (runs - wins) for wins in range(runs + 1)]
    covered = [covers(intervals.rate_of(sums_of_changes(wins, 0), runs), truth) for wins in range(runs + 1)]
    assert 0.93 < sum(chance for chance, does in zip(chances, covered, strict=True) if does) < 0.97


@pytest.mark.parametrize(("up", "down"), [(0.01, 0.0), (0.1, 0.05), (0.3, 0.3)])
def test_a_paired_change_is_covered_at_least_about_95_times_in_100(up, down):
    dice = random.Random(1)
    covered = 0
    for _ in range(2000):
        changes = dice.choices([1, -1, 0], [up, down, 1 - up - down], k=100)
        estimate = intervals.change_of_rate(sums_of_changes(changes.count(1), changes.count(-1)), 100)
        covered += covers(estimate, up - down)
    assert 0.935 < covered / 2000 <= (0.97 if down else 1)


def test_a_mean_takes_students_interval_and_loses_no_digit_to_a_large_offset():
    values = [1e9 + 0.25 * step for step in range(11)]
    estimate = intervals.mean_of(sums_of(values), 11)
    assert estimate.mean == 1e9 + 1.25
    assert estimate.margin == pytest.approx(2.228139 * statistics.stdev(values) / math.sqrt(11), rel=1e-4)


@pytest.mark.parametrize("truth", [0.03, 0.1, 0.3, 0.5])
def test_stopping_at_a_precision_keeps_the_coverage(truth):
    # The exact chance of each count of wins among the studies that are still going, one look after another.
    batch = [math.comb(100, wins) * truth**wins * (1 - truth) ** (100 - wins) for wins in range(101)]
    going, runs, covered = {0: 1.0}, 0, 0.0
    while going:
        runs += 100
        reached = {}
        for wins, chance in going.items():
            for more, further in enumerate(batch):
                reached[wins + more] = reached.get(wins + more, 0) + chance * further
        going = {}
        for wins, chance in reached.items():
            sums = sums_of_changes(wins, 0)
            if intervals.likely_margin_of_rate(sums, runs) > 0.04:
                going[wins] = chance
            else:
                assert intervals.rate_of(sums, runs).margin <= 0.04
                covered += chance * covers(intervals.rate_of(sums, runs), truth)
    assert 0.935 < covered < 0.975


def test_precision_runs_until_the_interval_is_narrow_enough(duel):
    result = balance.simulate(duel, precision=0.04)
    assert 0.035 < result.win_rate["blue"].margin <= 0.04 and result.runs == 600
    capped = balance.simulate(duel, precision=0.01, runs=150)
    assert capped.runs == 150 and "not the ±1.00% asked for" in str(capped)


def test_what_ifs_are_paired_on_the_same_seeds(duel, write):
    other = buffkit.load(write(DUEL.replace("25%", "30%")))
    vary = {"scenarios.duel.actors.ann.stats.aim": ["25%", 0.3]}
    result = balance.simulate(duel, runs=600, vary=vary, against=other, weights="ann.aim=5%")
    same, *better = (result.difference(name, "win_rate.blue") for name in result.variants)
    assert same.mean == 0 and result.difference(result.variants[0], "fight_length") == balance.Estimate(0, 0, 0)
    assert better[0] == better[1] == better[2] and covers(better[0], blue_wins(0.3, 0.5) - BLUE_WINS)
    assert better[0].low > 0 and better[0].margin < result.win_rate["blue"].margin * 0.6
    weight = result.as_json()["variants"][-1]
    assert weight["per_point"]["win_rate"]["blue"]["mean"] == pytest.approx(better[0].mean / 0.05)


def test_weights_try_each_stat_and_pools_start_full(write):
    result = balance.simulate(buffkit.load(write("stats: {crit: 15%, power: 3}" + CLOCKWORK)), runs=2, weights="red")
    assert result.variants == ["red.crit +0.015", "red.power +1", "red.max_health +10"]
    assert [result.difference(name, "damage.taken.orc").mean for name in result.variants] == [0, 0, 10]


@pytest.mark.parametrize(
    ("field", "value", "figure", "change"),
    [
        ("effects.burn.duration", 1, "damage.by_effect.burn", -14),
        ("effects.burn.on.period.damage", "2 * 1", "damage.by_effect.burn", -12),
        ("effects.burn.on.period[0].damage", [2, 9], "damage.by_effect.burn", -12),
        ("effects.burn.tick_at_start", True, "damage.by_effect.burn", 8),
        ("effects.burn.merge.max_stacks", 2, "damage.by_effect.burn", 0),
        ("effects.ward.shield.amount", 35, "wasted.shields.mage", 10),
        ("effects.focus.on.period.add.owner.mana", 10, "wasted.pools.mage.mana", -20),
        ("areas.blast.do.0.damage", 31, "wasted.overkill.mage", 3),
        ("stats.max_health", 110, "damage.taken.orc", 10),
        ("scenarios.real.actors.orc.stats.max_health", 110, "damage.taken.orc", 10),
        ("scenarios.real.actors.orc.position[0]", 5.5, "fight_length", -0.5),
        ("scenarios.real.actors.mage.plan[0].if", False, "healing.by_actor.mage", -10),
        ("scenarios.real.actors.orc.plan.if", False, "uses.orc.club", -3),
        ("scenarios.real.actors.orc.abilities.club", 2, "uses.orc.club", 0),
        ("scenarios.real.steps[1].fight", 2, "draw_rate", 1),
    ],
)
def test_any_field_can_be_varied(write, field, value, figure, change):
    content = buffkit.load(write(CLOCKWORK))
    before = pickle.dumps(content)
    result = balance.simulate(content, runs=1, vary={field: [value]})
    assert result.difference(result.variants[0], figure).mean == pytest.approx(change)
    assert pickle.dumps(content) == before


def test_varying_a_value_leaves_its_yaml_aliases_alone(write):
    text = DUEL.replace("{aim: 25%}", "&same {aim: 0}").replace("team: red", "team: red, stats: *same")
    result = balance.simulate(buffkit.load(write(text)), runs=2, vary={"scenarios.duel.actors.bob.stats.aim": [1]})
    assert result.difference(result.variants[0], "win_rate.red").mean == 1


def test_a_run_that_fails_is_counted_and_can_be_played_again(write, tmp_path):
    content = buffkit.load(write(DUEL.replace("damage: 100", "damage: 100 / (roll(10) - 1) * 10")))
    result = balance.simulate(content, runs=200, csv=tmp_path / "rows.csv")
    data = result.as_json()
    assert not result.passed and data["runs"] == 200 and 5 < data["failed"] == len(data["failures"]) < 40
    shares = [data["win_rate"]["blue"], data["win_rate"]["red"], data["draw_rate"], data["failure_rate"]]
    assert sum(share["mean"] for share in shares) == pytest.approx(1)
    for failure in data["failures"]:
        assert "division by zero" in failure["message"] == balance.play(content, seed=failure["seed"]).failure
    with open(tmp_path / "rows.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["seed"]) for row in rows if row["failure"]] == [failure["seed"] for failure in data["failures"]]
    assert statistics.fmean(float(row["fight_length"]) for row in rows) == pytest.approx(result["fight_length"].mean)


def test_endless_amounts_and_a_single_run_still_give_strict_json(write):
    result = balance.simulate(buffkit.load(write(DUEL.replace("damage: 100", "damage: inf"))), runs=1)
    data = json.loads(json.dumps(result.as_json(), allow_nan=False))
    assert (data["fight_length"]["high"], data["wasted"]["overkill"]) == (None, {})
    assert "inf" not in str(result) and "nan" not in str(result)


def test_a_scenario_with_no_fight_step_is_judged_at_its_end(write):
    text = DUEL.replace("[fight: 60]", "[wait: 2, {damage: 100, to: bob}]")
    result = balance.simulate(buffkit.load(write(text)), runs=2)
    assert [result[name].mean for name in ("win_rate.blue", "fight_length", "damage.by_other.scenario")] == [1, 2, 100]
    assert "no 'fight' or 'rounds' step" in str(result)


def test_memory_does_not_grow_with_the_runs(duel):
    def kept(runs):
        tracemalloc.start()
        result = balance.simulate(duel, runs=runs)
        gc.collect()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert result.runs == runs
        return size

    kept(25)
    assert kept(600) < kept(100) + 4000


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"runs": 0}, "from 1 up"),
        ({"workers": 1.5}, "from 1 up"),
        ({"precision": 5}, "such as 0.01"),
        ({"scenario": "dual"}, "did you mean 'duel'"),
        ({"against": "old/"}, "what buffkit.load returns"),
        ({"vary": {"stats.aim": "12"}}, "needs a list"),
        ({"vary": {"stats.aim": [object()]}}, "plain data"),
        ({"weights": "ann.aym"}, "did you mean 'aim'"),
        ({"weights": "anne"}, "did you mean 'ann'"),
        ({"weights": "ann.aim=0"}, "other than 0"),
        ({"workers": 2, "plans": {"ann": lambda world, me: None}}, "top level of a module"),
    ],
)
def test_a_wrong_call_is_refused(duel, options, words):
    with pytest.raises(buffkit.UsageError, match=words):
        balance.simulate(duel, **options)


def test_what_a_delay_makes_is_credited_to_the_sender_that_set_it(write):
    content = """
        effects:
          # The bomb's delay is set in a chain that this buff began, but it is the bomb's.
          trigger: {on: {created: {cast: bomb}}}
          mine: {duration: 9, on: {created: {after: 2, do: {area: blast, at: "[0, 0]", with: {force: 5}}}}}
        abilities: {bomb: {do: {after: 1, do: {area: blast, with: {force: 30}}}}}
        areas: {blast: {radius: 1, vars: {force: 0}, do: {damage: force}}}
        scenarios:
          ambush:
            actors: {sapper: {team: blue, effects: [trigger, mine]}, orc: {team: red}}
            steps: [fight: 5]
    """
    figures = balance.play(buffkit.load(write(content))).figures
    credited = {name: value for name, value in figures.items() if name.split(".")[-1] in ("bomb", "mine", "trigger")}
    assert {name: value for name, value in credited.items() if name.startswith("damage.by_")} == {
        "damage.by_ability.bomb": 30,
        "damage.by_effect.mine": 5,
    }


def test_results_and_runs_that_the_first_release_pickled_still_work(tmp_path):
    stored = pickle.loads((TESTS / "fixtures" / "pickle1" / "balance.pickle").read_bytes())
    result, then = stored["result"], stored["json"]
    now = result.as_json()
    for key in ("runs", "precision", "win_rate", "fight_length", "uses", "limits"):
        assert now[key] == then[key], key
    assert all(now["notable"][name].items() >= run.items() for name, run in then["notable"].items())
    assert now["variants"][1]["per_point"]["win_rate"] == then["variants"][1]["per_point"]["win_rate"]
    assert result["fight_length"] == stored["estimate"] and "ann.aim" in result.variants[1]
    assert stored["run"].figures["fight_length"] == stored["run"].world.time
    assert "Stat weights" in str(result)
    result.write_report(tmp_path / "report.html")
