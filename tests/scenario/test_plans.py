"""Plans and fights beyond their rulings: outcomes, frame lengths, functions as plans, and mistakes."""

import json
import random
from importlib.resources import files

import pytest
from generating import ABILITIES, Author, seeds
from simulating import DUEL

import buffkit
from buffkit import balance

DEMO = (files("buffkit") / "samples" / "demo.yaml").read_text(encoding="utf-8")
ARMS = """
pools: {mana: {max: 10}, rage: {max: 10, start: 0}}
teams: {blue: {allies: [green], neutral: [birds]}, red: {neutral: [birds]}, green: {neutral: [birds]}}
abilities:
  slay: {target: enemy, cooldown: 100, do: {damage: 1000}}
  doom: {target: enemy, cast_time: 1, do: {damage: 1000, to: actors()}}
  poke: {target: enemy, cooldown: 1, do: {damage: 10}}
  rest: {target: self, cooldown: 1, do: {heal: 5}}
  rouse: {cost: {mana: 10}, do: {add: {caster.rage: 10}}}
  calm: {cost: {rage: 10}, do: {add: {caster.mana: 10}}}
  flicker: {cast_time: 0.00000001}
actors:
  any: {abilities: [slay, doom, poke, rest, rouse, calm, flicker]}
"""


@pytest.fixture
def play(write):
    def play(actors, steps="[fight: 10]", **options):
        text = f"{ARMS}scenarios:\n  it:\n    actors: {{{actors}}}\n    steps: {steps}\n"
        return balance.play(buffkit.load(write(text)), **options)

    return play


@pytest.mark.parametrize(
    ("actors", "winners"),
    [
        ("a: {is: any, team: blue, plan: slay}, b: {team: red}", ("blue",)),
        ("a: {is: any, plan: slay}, b: {}", ("a",)),
        ("a: {team: blue}, b: {team: red}", ()),
        ("a: {is: any, team: blue, plan: doom}, b: {team: red}", ()),
        ("a: {is: any, team: blue, plan: slay}, b: {team: red}, c: {team: birds}", ("blue",)),
        (
            "a: {is: any, team: red, plan: slay}, b: {team: green}, c: {is: any, team: blue, plan: slay}",
            ("blue", "green"),
        ),
    ],
    ids=["a team", "no team", "time up", "all dead", "a bystander", "a fallen ally"],
)
@pytest.mark.parametrize("steps", ["[fight: 10]", "[rounds: 3]"])
def test_who_wins(play, actors, winners, steps):
    run = play(actors, steps)
    assert (run.winners, run.failure) == (winners, None)


def test_the_demo_comes_out_the_same_in_any_frames(write, command):
    def log(step, seed):
        path = write(DEMO.replace("- fight: 90", f"- {{fight: 90{step}}}"))
        data = json.loads(command("run", path, "--seed", seed, "--json").out)
        return [(entry["time"], entry["text"]) for entry in data["log"]], data["actors"]

    for seed in range(2):
        step = random.Random(seed).uniform(0.01, 0.3)
        assert log("", seed) == log(", step: 1 / 60", seed) == log(f", step: {step}", seed)
    assert command("test", "--sync", write(DEMO)).code == 0


@pytest.mark.parametrize("seed", seeds(8))
def test_a_generated_fight_is_the_same_saved_forked_in_uneven_frames_or_measured(write, command, seed):
    dice = random.Random(seed)
    aims = [{}, {"to": "enemies(caster)", "sort": "it.health"}, {"to": "pick(actors())"}, {"if": "chance(0.5)"}]

    def actor(number):
        plan = [{"use": ability, **dice.choice(aims)} for ability in dice.sample(ABILITIES, 2)]
        plan.insert(dice.randrange(3), {"approach": "enemies(caster)", "speed": dice.choice([0.7, 3])})
        team = ["red", "blue", "wild", "red"][number]
        return {"team": team, "position": [3 * number, number % 2], "abilities": ABILITIES, "plan": plan}

    steps = [{"fight": 1.7}, {"rounds": 2, "initiative": "roll(6)", "seconds": 0.5}, {"fight": 2}]
    scenario = {"seed": seed, "actors": {f"x{number}": actor(number) for number in range(4)}, "steps": steps}
    path = write(json.dumps({**Author(seed).content(), "scenarios": {"it": scenario}}), "game.json")
    result = command("test", "--sync", path)
    assert result.code == 0, result.text
    logged = json.loads(command("run", path, "--json").out)["actors"]
    assert [actor["health"] for actor in balance.play(buffkit.load(path)).world.actors] == [a["health"] for a in logged]


@pytest.mark.parametrize(
    ("plan", "steps"),
    [("[rouse, calm]", "[fight: 10]"), ("flicker", "[fight: 10]"), ("[rouse, calm]", "[{rounds: 2, actions: inf}]")],
)
def test_a_plan_that_would_never_end_is_cut_and_reported(play, plan, steps):
    run = play(f"a: {{is: any, team: blue, plan: {plan}}}, b: {{team: red}}", steps)
    assert "scenarios.it.actors.a.plan" in run.failure and "would never end" in run.failure
    assert run.winners == ()


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{use: poke, if: 1 / caster.rage}", "plan.if: division by zero"),
        ("{use: poke, to: caster.mana}", "plan: expected a point"),
        ("{approach: b, speed: 1, within: caster.rage - 1}", "plan: 'within' must be at least 0"),
    ],
)
def test_a_formula_that_fails_in_a_plan_names_its_place(play, entry, words):
    assert words in play(f"a: {{is: any, team: blue, plan: {entry}}}, b: {{team: red}}").failure


def test_an_entry_that_is_not_ready_draws_no_roll(play):
    actors = "a: {is: any, team: blue, plan: {use: poke, if: chance(50%)}}, b: {team: red}"
    run = play(actors, "[fight: 2.05]\n    rolls: [0, 0.9, 0.9, 0, 0, 0]")
    assert run.figures["uses.a.poke"] == 2


@pytest.mark.parametrize(
    "plan",
    [
        lambda world, me: "poke",
        lambda world, me: ("poke", world.actors[1]),
        lambda world, me: [None, ("rest", world.actors[1]), "poke"],
        lambda world, me: (("poke", other) for other in world.actors),
        lambda world, me: (me.use("poke", world.actors[1]) and None) or None,
    ],
    ids=["a name", "a pair", "a list", "a generator", "acts by itself"],
)
@pytest.mark.parametrize("key", ["a", "any"])
def test_a_function_stands_in_for_a_plan(play, plan, key):
    run = play("a: {is: any, team: blue, plan: slay}, b: {team: red}", plans={key: plan})
    assert (run.winners, run.world.time, run.figures["uses.a.poke"]) == (("blue",), 9, 10)


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (lambda world, me: 1 / 0, "the plan of a raised ZeroDivisionError"),
        (lambda world, me: "pokke", "did you mean 'poke'?"),
        (lambda world, me: 7, "a plan gives an ability's name"),
    ],
)
def test_a_function_that_fails_fails_the_run(play, plan, words):
    assert words in play("a: {is: any, team: blue}, b: {team: red}", plans={"a": plan}).failure


def test_a_function_for_nobody_is_refused(play):
    with pytest.raises(buffkit.UnknownNameError, match="did you mean 'any'"):
        play("a: {}", plans={"anny": print})


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ("[{use: pokke}]", "did you mean 'poke'?"),
        ("[{to: caster}]", "either 'use' or 'approach'"),
        ("[{use: poke, approach: caster, speed: 1}]", "either 'use' or 'approach'"),
        ("[{approach: caster}]", "needs a 'speed'"),
        ("[{use: poke, speed: 1}]", "'speed' does not go with 'use'"),
        ("[{use: poke, sort: it.health}]", "needs a 'to'"),
        ("[{use: poke, if: health < 30}]", "as in caster.health"),
        ("[{use: poke, iff: true}]", "did you mean 'if'?"),
        ("[[poke]]", "expected a name"),
    ],
)
def test_a_mistake_in_a_plan_is_refused_at_load(problems, plan, words):
    [problem] = problems(f"{ARMS}  other: {{plan: {plan}}}")
    assert words in problem and ":13:" in problem


def test_a_plan_that_uses_what_the_actor_lacks_is_warned_of(write):
    [warning] = buffkit.load(write(DUEL.replace("abilities: [shoot], ", ""))).warnings
    assert "does not have 'shoot'" in warning.message


def test_a_hosts_verb_or_key_wins_over_the_fight_steps(write):
    heard = []

    def fight(context, whom: str, rounds: int = 1):
        heard.append((whom, rounds))

    path = write("scenarios: {it: {steps: [{rounds: 3, fight: me}]}}")
    assert balance.play(buffkit.load(path, verbs={"fight": fight})).failure is None
    assert heard == [("me", 3)]


def test_the_log_tells_the_outcome_and_traces_a_use_to_its_entry(write, command):
    out = command("run", write(DUEL.replace("25%", "100%")), "--explain").out
    assert "actors.gunner.plan[0]" in out and "The fight is won by blue after 0 s" in out
