"""Plans and turn order for the host: a game that it drives comes out as the scenario's own steps do."""

import copy
import json
import pickle
import random

import pytest
from generating import ABILITIES, EFFECTS, Author, seeds, skip_a_runaway

import buffkit
from buffkit import HandlerError, RunawayError, Turns, UsageError, World
from buffkit.net import Replica, Server
from buffkit.scenario.runner import ScenarioRun

CONTENT = """
stats: {speed: 1}
pools: {mana: {max: 5}}
effects:
  haste: {modify: {speed: {add: 10}}}
  doom: {on: {turn.start: {damage: 999}}}
  parry: {on: {damage.in: [{ask: parry, as: wanted}, {if: wanted, do: cancel}]}}
abilities:
  claw: {target: enemy, range: 1, do: {damage: 40}}
  roar: {target: self, cost: {mana: 5}, do: {apply: haste}}
  mend: {target: ally, do: {heal: 1}}
  nova: {target: point}
  wave: {}
  shoot: {target: enemy, cast_time: 1, do: {launch: arrow}}
  raise: {cooldown: 100, do: {spawn: archer}}
projectiles:
  arrow: {speed: 1, on: {hit: {damage: 10}}}
actors:
  wolf:
    team: red
    abilities: [claw, roar]
    plan: [{use: roar, if: chance(50%)}, claw, {approach: enemies(caster), speed: 2}]
  archer: {team: red, abilities: [shoot], plan: [shoot]}
  witch: {team: red, abilities: [raise], plan: [raise]}
  hero: {team: blue, stats: {speed: 5}, abilities: [claw, roar, mend, nova, wave]}
"""


@pytest.fixture
def world(write):
    return World(buffkit.load(write(CONTENT)), 1)


def restored(world):
    return World.restore(
        world.content, json.loads(json.dumps(world.save())), space=world.space, on_error=lambda _: None
    )


def test_options_are_every_use_that_would_be_accepted(world):
    hero, near, far = world.spawn("hero"), world.spawn("wolf"), world.spawn("wolf", position=(5, 0))
    assert hero.options() == [
        *[("claw", near), ("roar", None), ("mend", hero), ("nova", near), ("nova", far)],
        *[("wave", None), ("wave", near), ("wave", far)],
    ]
    hero.use("roar")
    assert ("roar", None) not in hero.options()


def test_choose_shows_what_act_will_do_and_changes_nothing(world):
    hero, wolf = world.spawn("hero", stats={"max_health": 1000}), world.spawn("wolf")
    seen = set()
    for _ in range(12):
        wolf["mana"] = 5
        before, (ability, target) = world.checksum(), wolf.choose()
        assert (wolf.choose(), world.checksum()) == ((ability, target), before)
        cast = wolf.act().cast
        assert (cast.name, cast.target) == (ability, target or wolf)
        seen.add((ability, target))
    assert seen == {("roar", None), ("claw", hero)}
    assert (hero.choose(), hero.act()) == (None, None)


def test_act_carries_out_an_approach(world):
    world.spawn("hero", position=(5, 0))
    wolf = world.spawn("wolf", pools={"mana": 0})
    assert wolf.choose() is None
    result = wolf.act()
    assert (bool(result), result.cast, wolf.position) == (True, None, (2, 0))


@pytest.mark.parametrize("initiative", ["speed", "caster.speed", lambda actor: actor["speed"]])
def test_turns_go_by_initiative_which_is_read_in_each_round(world, initiative, tmp_path):
    wolf, hero, doomed = world.spawn("wolf"), world.spawn("hero"), world.spawn("wolf", effects="doom")
    events = []
    for family in ("turn", "round"):
        world.subscribe(family, lambda sender, args: events.append((args.name, args.target.id)))
    with buffkit.record(world, tmp_path / "game.jsonl"):
        turns = Turns(world, initiative=initiative)
        assert (turns.round, turns.order, turns.current, world.acting) == (1, [hero, wolf, doomed], hero, hero)
        turns.end_turn()
        wolf.use("roar")
        turns.end_turn()
        assert (turns.round, turns.order, turns.current, turns.winners) == (2, [wolf, hero], wolf, ())
        world.damage(hero, 999)
        turns.end_turn()
    assert (turns.current, turns.winners, world.acting) == (None, ("red",), None)
    turn = lambda actor: [("turn.start", actor.id), ("turn.end", actor.id)]  # noqa: E731
    first_round = [("round.start", 0), *turn(hero), *turn(wolf), *turn(doomed), ("round.end", 0)]
    assert events == [*first_round, ("round.start", 0), *turn(wolf)]
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").difference(world) is None


def test_a_copy_of_the_world_goes_on_with_its_turns(world):
    wolf, _ = world.spawn("wolf"), world.spawn("hero")
    turns = Turns(world, "speed", seconds=6)
    turns.end_turn()
    wolf.use("roar")
    copies = [Turns(world.fork()), Turns(restored(world)), copy.deepcopy(turns), pickle.loads(pickle.dumps(turns))]
    for other in copies:
        assert (other.round, other.current.id) == (1, wolf.id)
        other.end_turn()
        assert (other.round, other.current.id) == (2, wolf.id)
    turns.end_turn()
    assert world.time == 6


def test_new_enemies_start_a_new_fight(world):
    hero = world.spawn("hero")
    assert Turns(world).current is None
    world.spawn("wolf")
    turns = Turns(world)
    assert (turns.current, turns.round) == (hero, 1)


def test_a_turn_waits_for_its_cast_and_its_projectile_and_for_an_answer(world):
    archer, hero = world.spawn("archer"), world.spawn("hero", position=(3.5, 0), effects="parry", player=True)
    turns = Turns(world, lambda actor: (actor.team == "red" and 1) or 0)
    archer.use("shoot", hero)
    turns.end_turn()
    assert (world.time, turns.current, world.question.name) == (4, archer, "parry")
    with pytest.raises(UsageError, match="waiting"):
        turns.end_turn()
    for each in (restored(world), world):
        each.answer(False)
        assert (Turns(each).current.id, each.actor(hero.id)["health"]) == (hero.id, 90)


def test_wrong_arguments_are_refused(world):
    for initiative, message in (("caster.sped", "did you mean 'speed'"), (3, "a formula or a function")):
        with pytest.raises(UsageError, match=message):
            Turns(world, initiative)
    world.spawn("hero"), world.spawn("wolf")
    with pytest.raises(HandlerError, match="an initiative must be a number"):
        Turns(world, lambda actor: "fast")


def test_autoplay_takes_in_summons_and_can_be_switched_off(world):
    hero, witch = world.spawn("hero", position=(1.5, 0)), world.spawn("witch")
    world.autoplay(witch, True)
    world.tick(3)
    assert hero["health"] == 80
    world.autoplay(world.actors[-1], False)
    world.tick(20)
    assert hero["health"] == 70


def test_autoplay_notices_what_the_host_does(world):
    archer = world.spawn("archer")
    world.autoplay(archer, True)
    world.tick(5)
    hero = world.spawn("hero", position=(1.5, 0))
    world.tick(2)
    assert hero["health"] == 90


def test_a_plan_that_would_never_end_is_switched_off(write):
    text = "abilities: {a: {cooldown: 1, charges: inf}}"
    world = World(buffkit.load(write(text + "\nactors: {imp: {abilities: [a], plan: [a]}}")))
    world.autoplay(world.spawn("imp"), True)
    with pytest.raises(RunawayError, match="would never end"):
        world.tick(1)
    world.tick(1)
    assert world.time == 2


def test_the_hosts_random_numbers_are_saved_forked_and_recorded(world, tmp_path):
    def draws(world):
        cards = list(range(10))
        world.random.shuffle(cards)
        return cards, world.random.random(), world.random.randint(1, 6), world.random.choice("abc")

    with buffkit.record(world, tmp_path / "game.jsonl"):
        first = draws(world)
    copies = [restored(world), world.fork(), buffkit.replay(world.content, tmp_path / "game.jsonl")]
    reseeded, second = draws(world.fork(seed=5)), draws(world)
    assert [draws(other) for other in copies] == [second] * 3
    assert first != second != reseeded and sorted(first[0]) == list(range(10))
    assert {world.random.randint(-1, 1) for _ in range(60)} == {-1, 0, 1}
    for wrong in (lambda: world.random.randint(2, 1), lambda: world.random.choice([]), lambda: world.random.shuffle(3)):
        with pytest.raises(UsageError):
            wrong()


def skirmish(seed, step):
    """Generated content, with four actors that have plans, and a scenario of that one step."""
    data, chance = Author(seed).content(), random.Random(seed)
    plan = [{"use": name, **({"if": "chance(70%)"} if chance.random() < 0.4 else {})} for name in ABILITIES]
    data["abilities"]["a1"]["range"] = 3
    for number, team in enumerate(["red", "blue", "red", "blue"]):
        data["actors"][f"f{number}"] = {
            "team": team,
            "position": [2.5 * number, number % 2],
            "abilities": ABILITIES[:2],
            "effects": chance.sample(EFFECTS, 1),
            "plan": [*chance.sample(plan, 2), {"approach": "enemies(caster)", "speed": 2}],
        }
    actors = {f"f{number}": {"is": f"f{number}"} for number in range(4)}
    content = buffkit.load(data | {"scenarios": {"fight": {"seed": seed, "actors": actors, "steps": [step]}}})
    lines = []

    def note(line):
        lines.append(line)
        skip_a_runaway(lines)

    run = ScenarioRun(content, "fight", note)
    run.play()
    return content, run, [line for line in lines if line.event != "fight.end"]


class Game:
    """The same actors in a world of the host's, which is saved or forked now and then."""

    def __init__(self, content, seed):
        self.chance, self.lines, self.log = random.Random(seed), [], None
        self.follow(World(content, seed, on_error=lambda error: None))
        self.actors = [self.world.spawn(f"f{number}") for number in range(4)]

    def follow(self, world):
        self.lines += self.log.take() if self.log is not None else []
        self.world, self.log = world, buffkit.CombatLog(world, None)

    def copy_now_and_then(self):
        if self.chance.random() < 0.3:
            self.follow(
                restored(self.world) if self.chance.random() < 0.5 else self.world.fork(on_error=lambda _: None)
            )


@pytest.mark.parametrize("seed", seeds(16))
def test_a_game_driven_by_turns_and_act_equals_its_rounds_step(seed):
    initiative, actions, seconds = "caster.power + roll(6)", 1 + seed % 2, seed % 3
    content, run, lines = skirmish(
        seed, {"rounds": 4, "initiative": initiative, "actions": actions, "seconds": seconds}
    )
    game = Game(content, seed)
    turns = Turns(game.world, initiative, seconds=seconds)
    while turns.current is not None and turns.round <= 4:
        for _ in range(actions):
            if turns.winners or not turns.current.act():
                break
        turns.end_turn()
        game.copy_now_and_then()
        turns = Turns(game.world) if turns.current is not None else turns
    game.follow(game.world)
    # The host's game has begun a fifth round, and goes on after an error.
    assert game.lines[: len(lines)] == lines
    if run.outcomes and run.outcomes[0].winners:
        assert (turns.winners, turns.round, game.lines) == (run.outcomes[0].winners, run.outcomes[0].rounds, lines)


@pytest.mark.parametrize("seed", seeds(16))
def test_autoplay_equals_a_fight_step_at_any_frame_length(seed):
    content, run, lines = skirmish(seed, {"fight": 4})
    games = [Game(content, seed), Game(content, seed)]
    for game in games:
        for actor in game.actors:
            game.world.autoplay(actor, True)
    games[0].world.tick(4)
    for frames in [7, 13, 1, 39] * 4:
        games[1].world.tick(frames / 60)
        games[1].copy_now_and_then()
    for game in games:
        game.follow(game.world)
    assert (games[1].lines, games[1].world.difference(games[0].world)) == (games[0].lines, None)
    # A fight stops when it is decided, and takes a last step toward its goal as the time runs out.
    end = run.world.time
    assert [line for line in games[0].lines if line.time < end] == [line for line in lines if line.time < end]


HOST = """
import buffkit

class Corridor(buffkit.Space):
    def distance(self, a, b):
        return 1

space = Corridor()
plans = {"hero": lambda world, actor: "claw"}
"""
DUEL = """
scenarios:
  duel:
    actors: {me: {is: hero, position: [9, 0]}, post: {team: red}}
    steps: [{rounds: 3}, {expect: {post.dead: true}}]
"""


def test_a_host_module_gives_plans_and_a_space(write, command):
    path, host = write(CONTENT + DUEL), write(HOST, "duel_host.py")
    assert command("test", path).code == 1
    assert command("test", "--sync", path, "--host", host).code == 0
    report = command("sim", path, "--host", host, "--runs", 2)
    assert report.code == 0 and "100" in report.out


def test_a_plan_given_to_load_is_the_one_that_acts_and_runs_once_across_a_question(write):
    asked = []

    def plan(world, actor):
        asked.append(actor.name)
        yield "roar"
        yield "claw", world.actor(1)

    world = World(buffkit.load(write(CONTENT), plans={"wolf": plan}))
    hero, wolf = world.spawn("hero", effects="parry", player=True), world.spawn("wolf", pools={"mana": 0})
    assert wolf.choose() == ("claw", hero)
    wolf.act()
    assert world.answer(False).cast.name == "claw"
    assert (hero["health"], asked) == (60, ["wolf", "wolf"])


def test_a_client_can_read_its_options_but_runs_no_plan(world):
    hero, wolf = world.spawn("hero"), world.spawn("wolf", pools={"mana": 0})
    replica = Replica(world.content)
    for message in Server(world).join([hero]).outgoing():
        replica.receive(message)
    me = replica.actor(hero.id)
    assert me.options()[0] == ("claw", replica.actor(wolf.id))
    with pytest.raises(UsageError, match="call choose on the server"):
        me.choose()
    with pytest.raises(UsageError, match="read-only"):
        me.act()
