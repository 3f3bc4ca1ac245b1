"""`tune`, on fights that can be solved on paper."""

import json
import os
import shlex

import pytest
from manual import blocks
from places import ROOT
from simulating import BLOW, DPS, DUEL, covers

import buffkit
from buffkit import balance, limits

SEEDS = range(int(os.environ.get("BUFFKIT_TEST_SEEDS", "25")))
AIM = "scenarios.duel.actors.ann.stats.aim"
POWER = {"stats.power": (0, 100)}


@pytest.fixture
def tuned(write):
    def tuned(text, vary, targets=None, runs=10, **options):
        return balance.tune(buffkit.load(write(text)), vary=vary, targets=targets, runs=runs, **options)

    return tuned


@pytest.fixture
def tune(write, command):
    def tune(*options, text=BLOW):
        return command("tune", write(text, "game.yaml"), "--workers", 1, *options)

    return tune


def hurting(formula):
    return BLOW.replace("dummy.power + 2 * dummy.speed", json.dumps(formula))


def test_the_duel_is_even_at_an_aim_of_a_third(tuned):
    tuning = tuned(DUEL, {AIM: (0, 1)}, {"win_rate.blue": 0.5}, runs=200)
    assert tuning.found and covers(tuning.intervals[AIM], 1 / 3) and tuning.intervals[AIM].margin < 0.12
    [target] = tuning.as_json()["targets"]
    assert target["check"] != target["search"] and target["check"]["low"] < 0.5 < target["check"]["high"]


def test_the_intervals_cover_the_true_value_about_95_times_in_100(write):
    # A blow of 100 lands with the chance (power / 100) ** 2, so the mean is 25 at a power of 50.
    content = buffkit.load(write(hurting("100 * chance((dummy.power / 100) ** 2)")))
    tunings = [balance.tune(content, vary=POWER, targets={"hurt": 25}, runs=100, seed=seed) for seed in SEEDS]
    intervals = [tuning.intervals["stats.power"] for tuning in tunings if tuning.found]
    by_chance = 2.5 * (0.05 * 0.95 * len(SEEDS)) ** 0.5
    assert sum(covers(interval, 50) for interval in intervals) >= 0.95 * len(SEEDS) - by_chance
    # On paper the margin is 1.96 * sqrt(0.25 * 0.75 / 100) * 100, over a slope of 1. A wider one would cover too often.
    assert sum(interval.margin for interval in intervals) / len(intervals) == pytest.approx(8.5, rel=0.25)


def test_a_step_does_not_narrow_the_interval(tuned):
    text = hurting("100 * chance(dummy.power / 100)")
    interval = tuned(text, {"stats.power": (0, 100, 1)}, {"hurt": 40}, runs=100).intervals["stats.power"]
    assert interval.margin == pytest.approx(9.6, rel=0.3) and interval.low.is_integer() and covers(interval, 40)
    exact = tuned(BLOW, {"stats.power": (0, 100, 1)}, {"hurt": 40}).intervals["stats.power"]
    assert (exact.low, exact.high) == (30, 30)


def test_a_figure_of_a_rotation_can_be_the_target(tuned):
    tuning = tuned(DPS, {"stats.power": (1, 100)}, {"dps": 30}, runs=50)
    assert tuning.found and covers(tuning.intervals["stats.power"], 25)


@pytest.mark.parametrize(
    ("formula", "target", "value"),
    [
        ("dummy.power + 10", 47, 37),
        ("dummy.power + 10", 110, 100),
        ("1000 / (1 + dummy.power)", 40, 24),
        # Of the two answers, 20 and 80, the nearer to the present value.
        ("dummy.power * (100 - dummy.power)", 1600, 20),
        # A peak between the values that are tried first.
        ("max(0, 400 - (dummy.power - 55) ** 2)", 396, 53),
    ],
)
def test_with_no_dice_the_answer_is_exact(tuned, formula, target, value):
    tuning = tuned(hurting(formula), POWER, {"hurt": target})
    assert tuning.values == {"stats.power": pytest.approx(value, rel=1e-3)}
    assert covers(tuning.intervals["stats.power"], value)


def test_a_range_as_the_target_takes_the_least_change(tuned):
    assert tuned(BLOW, POWER, {"hurt": (40, 60)}).values == {"stats.power": 30}
    assert tuned(BLOW, POWER, {"hurt": (None, 14)}).values == {"stats.power": 4}
    same = tuned(BLOW, POWER, {"hurt": (15, None)})
    assert same.values == {"stats.power": 10} and "no change is needed" in str(same)


def test_several_fields_take_the_smallest_change(tuned):
    # The shortest way to 50 more damage is along (1, 2).
    tuning = tuned(BLOW, POWER | {"stats.speed": (0, 100), "stats.luck": (0, 9)}, {"hurt": 70})
    assert tuning.found and tuning.values["stats.luck"] == 1
    assert [tuning.values["stats.power"], tuning.values["stats.speed"]] == pytest.approx([20, 25], abs=1.5)


def test_fields_with_steps_change_by_no_step_more_than_they_must(tuned):
    vary = {"stats.power": (1, 100, 1), "stats.speed": (1, 100, 1)}
    values = tuned(hurting("floor(dummy.power / 7) + floor(dummy.speed / 9)"), vary, {"hurt": (6, 7)}).values
    assert values["stats.power"] % 7 == 0 and values["stats.speed"] in (5, 9, 18)


def test_two_targets_settle_two_fields(tuned):
    text = BLOW.replace("{hurt:", "{lead: dummy.power - dummy.speed, hurt:")
    tuning = tuned(text, POWER | {"stats.speed": (0, 100)}, {"hurt": 70, "lead": 10})
    assert tuning.found and list(tuning.values.values()) == pytest.approx([30, 20], rel=1e-3)


def test_the_limits_of_every_scenario_are_the_default_targets(tuned):
    text = BLOW + "    balance: {hurt: {min: 40}}\n"
    text += "  race: {actors: {cat: }, figures: {pace: cat.speed}, balance: {pace: {max: 8}}}\n"
    tuning = tuned(text, POWER | {"stats.speed": (0, 100)})
    assert tuning.found and list(tuning.values.values()) == pytest.approx([24, 8], abs=0.5)
    assert [target["scenario"] for target in tuning.as_json()["targets"]] == ["blow", "race"]
    impossible = tuned(text, {"stats.power": (0, 20), "stats.speed": (0, 100)})
    assert not impossible.found and "no values in these ranges" in str(impossible)


def test_a_limit_is_met_with_room_for_other_seeds(tuned, write):
    text = DUEL + "    balance: {win_rate.blue: {min: 55%}}\n"
    tuning = tuned(text, {AIM: (0, 1)}, runs=200)
    # On paper, 55% takes an aim of 38%.
    assert tuning.found and 0.38 < tuning.values[AIM] < 0.55


def test_an_inherited_field_starts_from_its_parents_value(tuned):
    text = BLOW.replace("[{", "[{apply: blaze, to: dummy}, {wait: 99}, {").replace("{dummy: }", "{dummy: {is: ox}}")
    text += """
effects:
  burn: {duration: 4, period: 1, vars: {heat: 5}, on: {period: {damage: heat}}}
  blaze: {is: burn}
actors: {beast: {stats: {power: 20}}, ox: {is: beast}}
"""
    now = {"effects.blaze.duration": 4, "effects.blaze.vars.heat": 5}
    now |= {"scenarios.blow.actors.dummy.stats.power": 20, "actors.ox.stats.speed": 5}
    assert tuned(text, dict.fromkeys(now, (1, 50)), {"hurt": 50}).values == now
    assert tuned(text, {"effects.blaze.vars.heat": (1, 50)}, {"hurt": 70}).values == {"effects.blaze.vars.heat": 10}
    with pytest.raises(buffkit.UsageError, match=r"vary effects\.burn\.on\.period\.damage, or"):
        tuned(text, {"effects.blaze.on.period.damage": (1, 50)}, {"hurt": 70})


def test_a_count_stays_whole_and_a_step_is_kept(tuned):
    text = hurting("10 * stacks_of(dummy, 'rage')").replace("[{", "[{apply: rage, to: dummy, stacks: 99}, {")
    text += "effects: {rage: {merge: {max_stacks: 2}}}"
    field = "effects.rage.merge.max_stacks"
    assert tuned(text, {field: (1, 20)}, {"hurt": (65, None)}).values == {field: 7}
    whole = BLOW.replace("power: 10", "power: {base: 10, integer: true, round: nearest}")
    assert tuned(whole, POWER, {"hurt": (41.2, None)}).values == {"stats.power": 32}
    assert tuned(BLOW, {"stats.power": (0, 100, 5)}, {"hurt": (42, None)}).values == {"stats.power": 35}


@pytest.mark.parametrize(
    ("formula", "outcome", "words"),
    [
        ("dummy.power / 10", "out of reach", "cannot reach 50 with stats.power from 0 to 100. The closest is 10"),
        ("dummy.speed + roll(6)", "unmoved", "does not move with stats.power"),
        ("100 if dummy.power > 30 else 1", "jump", "jumps from 1.00 to 100 at stats.power=30"),
        ("1 / dummy.power", "failed", "a run failed with stats.power=0, on seed"),
    ],
)
def test_a_target_that_cannot_be_met_gets_a_clear_answer(tuned, formula, outcome, words):
    tuning = tuned(hurting(formula), POWER, {"hurt": 50}, runs=60)
    assert not tuning.found and tuning.as_json()["outcome"] == outcome and words in str(tuning)
    assert outcome == "jump" or tuning.runs <= 9 * 50 + 2 * 60


def test_a_search_ends_at_the_limit_of_trials(tuned, monkeypatch):
    monkeypatch.setattr(limits, "TUNING_TRIALS", 12)
    tuning = tuned(BLOW, POWER | {"stats.speed": (0, 100)}, {"hurt": 71})
    assert not tuning.found and tuning.as_json()["trials"] == 12 and "limit of 12 trials" in str(tuning)


def test_ctrl_c_gives_the_best_so_far(write):
    calls = []

    def tire(world, me):
        calls.append(world.seed)
        if len(calls) > 800:
            raise KeyboardInterrupt
        return "shoot"

    with pytest.raises(balance.Interrupted) as caught:
        balance.tune(buffkit.load(write(DUEL)), vary={AIM: (0, 1)}, targets={"win_rate.blue": 0.5}, plans={"ann": tire})
    tuning = caught.value.result
    assert tuning.partial and not tuning.found and 0 <= tuning.values[AIM] <= 1 and "PARTIAL" in str(tuning)


def test_the_command_prints_the_values_by_field(tune):
    result = tune("--vary", "stats.power=0..100", "--target", "hurt=47", "--runs", 10, "--json")
    data = json.loads(result.out)
    assert (result.code, data["values"], data["before"]) == (0, {"stats.power": 37}, {"stats.power": 10})
    assert tune("--vary", "stats.power=0..20", "--target", "hurt=47", "--runs", 10).code == 1


@pytest.mark.parametrize(
    ("vary", "target", "words"),
    [
        ("stats.power=5", "hurt=1", "takes a range"),
        ("stats.power=9..1", "hurt=1", "from a lower number to a higher one"),
        ("stats.power=10..30%", "hurt=1", "ambiguous"),
        ("stats.powr=1..9", "hurt=1", "did you mean 'power'?"),
        ("scenarios.blow.steps[0].damage=1..9", "hurt=1", "is not a number"),
        ("scenarios.blow.title=1..9", "hurt=1", "is not a number"),
        ("stats.power=1..9", "hurts=1", "did you mean 'hurt'?"),
        ("stats.power=1..9", "hurt>=1", "with '..' for a range"),
        ("stats.power=1..9", "win_rate.dummy=50", "write 50% for a percentage"),
        ("stats.power=1..9", None, "nothing to aim at"),
    ],
)
def test_a_wrong_call_is_refused_before_any_run(tune, vary, target, words):
    result = tune("--vary", vary, *(["--target", target] if target else []))
    assert (result.code, result.out) == (2, "") and words in result.text


def test_the_manuals_walk_through_the_demo_runs(write, command, monkeypatch):
    demo = write((ROOT / "src" / "buffkit" / "samples" / "demo.yaml").read_bytes(), "game/demo.yaml")
    monkeypatch.chdir(demo.parents[1])
    # Every fight is a short one, as only the commands are tested here.
    demo.write_text(demo.read_text().replace("fight: 90", "fight: 0.1"))
    for block in blocks(ROOT / "docs" / "tuning.md", "sh"):
        result = command(*shlex.split(block)[1:], "--runs", 10, "--workers", 1)
        assert result.code in (0, 1) and "from seed 4" in result.out, result.text
