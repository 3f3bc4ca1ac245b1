"""Match-ups: who fights whom and where, and what the table says."""

import json

import pytest
from simulating import DUEL, blue_wins, covers

import buffkit
from buffkit import balance

# Each kills its prey at the first blow, and anybody else at the second.
HANDS = """
abilities:
  hit: {target: enemy, cast_time: 1, do: {damage: "100 if caster.prey == target.kind else 60"}}
stats: {kind: 0, prey: 0}
actors:
  rock: {stats: {kind: 1, prey: 3}, abilities: [hit], plan: [hit]}
  paper: {is: rock, stats: {kind: 2, prey: 1}}
  scissors: {is: rock, stats: {kind: 3, prey: 2}}
  wall: {}
"""
# Only the one on the hill, at x = 5, has the reach.
HILL = """
abilities:
  throw: {target: enemy, cooldown: 1, range: 2 * caster.position.x, do: {damage: 50}}
effects:
  hail: {period: 100, on: {period: {damage: 1}}}
actors:
  thrower: {abilities: [throw], plan: [throw]}
  lookout: {is: thrower, position: [5, 0]}
scenarios:
  hill:
    actors:
      low: {is: thrower, team: valley}
      high: {is: lookout, team: hill}
    steps:
      - {apply: hail, to: low}
      - fight: 10
      - expect: {low.dead: true}
"""


@pytest.fixture
def played(write):
    def played(text, runs=16, **options):
        return balance.matchups(buffkit.load(write(text)), runs=runs, **options)

    return played


def test_swapping_sides_takes_away_the_advantage_of_shooting_first(played):
    result = played(DUEL, between=["ann", "bob"], runs=400)
    first, second = blue_wins(0.25, 0.5), 1 - blue_wins(0.5, 0.25)
    assert covers(result.win_rate("ann", "bob"), (first + second) / 2) and not covers(result.win_rate("ann"), first)
    sides = result.as_json()["from_first_side"]
    assert sides["ann"]["bob"]["low"] < first < sides["ann"]["bob"]["high"]
    assert (result.dominant, result.contenders, result.runs) == ("bob", ["bob", "ann"], 400)
    assert "bob beats every other" in str(result) and "Sides matter: whoever has the first" in str(result)


def test_a_circle_has_no_dominant_contender_and_needs_no_scenario(played):
    result = played(HANDS)
    assert result.as_json()["beats"] == {"rock": ["scissors"], "paper": ["rock"], "scissors": ["paper"]}
    assert result.dominant is None and "Nobody beats every other" in str(result)
    assert result.win_rate("rock").mean == 0.5 and result.win_rate("rock", "paper").mean == 0


def test_teams_can_be_made_up_and_may_share_members(played):
    result = played(HANDS, between=["rock", "wall", "pair=rock + rock", "rock+rock+rock"])
    assert result.contenders == ["rock+rock+rock", "pair", "rock", "wall"]
    assert "wall has no plan" in str(result) and "wall loses to every other" in str(result)


def test_the_teams_of_a_scenario_that_has_more_than_two_are_the_default(played):
    cast = "{a: {is: rock, team: x}, b: {is: rock, team: x}, c: {is: rock, team: y}, d: {is: wall}}"
    result = played(HANDS + f"scenarios: {{all: {{actors: {cast}, steps: [rounds: 9]}}}}")
    assert result.contenders == ["x", "y", "d"]


def test_each_contender_stands_in_the_places_of_each_side(played):
    result = played(HILL, between=["valley", "lookout"])
    assert result.passed and result.win_rate("valley").mean == 0.5
    assert "whoever has the second wins 100.0%" in str(result)
    assert result.as_json()["warnings"][0].endswith(".yaml:14:9.")


def test_draws_are_shown_apart(played):
    result = played(HANDS + "  fence: {}", between=["wall", "fence"])
    assert result.as_json()["draw_rate"]["wall"]["fence"]["mean"] == 1 and "Draws" in str(result)


def test_a_function_can_be_the_plan(played):
    assert played(HANDS, between=["rock", "scissors"], plans={"rock": lambda world, me: None}).dominant == "scissors"


def test_ctrl_c_keeps_the_pairs_that_were_finished(played):
    def tire(world, me):
        if any(actor.name == "paper" for actor in world.actors):
            raise KeyboardInterrupt
        return "hit"

    with pytest.raises(balance.Interrupted) as caught:
        played(HANDS, between=["rock", "scissors", "paper"], plans={"rock": tire})
    result = caught.value.result
    assert result.runs == 16 and "PARTIAL" in str(result) and result.as_json()["win_rate"]["paper"] == {}


def test_the_command_gives_the_same_as_python_and_a_heat_map_in_which_names_stay_text(played, write, command, tmp_path):
    between, report = ["<b>=rock", "paper", "scissors"], tmp_path / "report.html"
    options = ("--between", ",".join(between), "--runs", 16, "--workers", 2, "--json", "--report", report)
    result = command("matchups", write(HANDS), *options)
    assert result.code == 0 and json.loads(result.out) == played(HANDS, between=between).as_json()
    assert report.read_text().count('<td class="figure" style="background: #') == 6 and "<b>" not in report.read_text()


def test_a_run_that_fails_is_listed_with_its_pair(played):
    result = played(HANDS.replace("else 60", "else 1 / (target.kind - 2)"), runs=2)
    assert not result.passed and {"rock", "paper"} == set(result.as_json()["failures"][0]["sides"])


@pytest.mark.parametrize(
    ("text", "options", "code", "words"),
    [
        (HANDS, ["--between", "rock"], 2, "at least two"),
        (HANDS, ["--between", "rock,papr"], 2, "did you mean 'paper'?"),
        (HANDS, ["--between", "rock,rock"], 2, "given twice"),
        (HANDS + "scenarios: {calm: {}}", ["--scenario", "calm"], 2, "no 'fight' or 'rounds' step"),
        ("actors: {wall: {}}", [], 2, "fewer than two actors have a plan"),
        (DUEL.replace("team: red", "plan: [{use: shoot, to: ann}]"), [], 1, "(in the match-up of"),
    ],
)
def test_a_wrong_call_is_refused_before_any_run(write, command, text, options, code, words):
    result = command("matchups", write(text), *options)
    assert (result.code, result.out) == (code, "") and words in result.text
