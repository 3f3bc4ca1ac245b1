"""A player's choice in mid-action: the world waits, and goes on as if the answer had been given at once."""

import json
import pickle

import pytest

import buffkit
from buffkit import HandlerError, SaveError, UsageError, World

CONTENT = """
pools: {slots: {max: 2}}
effects:
  shield_spell:
    on:
      damage.in:
        - {ask: cast_shield, default: event.amount > 10, as: wanted}
        - {if: wanted, do: [{add: {owner.slots: -1}}, cancel]}
  poison: {duration: 3, period: 1, on: {period: {damage: 5}}}
  card: {vars: {worth: 1}}
  greeting: {on: {created: [{ask: mood, options: "['glad', 'sad']", as: mood}, {cue: mood, with: {mood: mood}}]}}
abilities:
  axe: {target: enemy, range: 2, cooldown: 5, do: [{cue: swing}, {damage: 20}, {cue: swung}]}
  rummage:
    do:
      - {apply: card, queued: false}
      - {ask: discard, options: "buffs(caster, 'card')", as: chosen}
      - {end: chosen}
  summon: {do: [{spawn: imp, as: imp}, {ask: keep, options: [imp, caster], as: kept}, {damage: 1, to: kept}]}
  vote: {do: [{ask: vote, to: actors(), options: [1, 2, 3], as: votes}, {cue: votes, with: {votes: votes}}]}
  shrug: {do: [{ask: nothing, options: "[]", as: found}, {cue: found, with: {found: found}}]}
actors:
  imp: {}
"""


@pytest.fixture
def duel(arena):
    def duel(more="", **host):
        world, orc = arena(CONTENT.replace("abilities:", more + "\nabilities:"), **host)
        orc.grant("axe")
        abilities = ["rummage", "summon", "vote", "shrug"]
        return world, orc, world.spawn(name="wizard", effects="shield_spell", abilities=abilities, player=True)

    return duel


def cues_of(world):
    heard = []
    world.on_cue(lambda cue: heard.append((cue.name, *cue.values.values()) if cue.values else cue.name))
    return heard


def through_json(world, content=None, **options):
    return World.restore(content or world.content, json.loads(json.dumps(world.save(), allow_nan=False)), **options)


def test_the_world_waits_as_it_stands_and_then_goes_on(duel):
    world, orc, wizard = duel()
    cues = cues_of(world)
    assert orc.use("axe", wizard)
    question = world.question
    assert (question.name, question.actor, question.options) == ("cast_shield", wizard, [True, False])
    assert (question.default, question.sender) == (True, next(iter(wizard.buffs)))
    assert (orc.cooldown("axe"), orc.casting.name, wizard["health"], cues) == (5, "axe", 100, ["swing"])
    assert world.answer(False).cast.ended
    assert (world.question, orc.casting, wizard["health"], cues) == (None, None, 80, ["swing", "swung"])


def test_anyone_else_answers_the_default_at_once(duel):
    world, orc, wizard = duel()
    assert [outcome.pools["slots"].mean for outcome in orc.preview("axe", wizard).outcomes] == [-1]
    fork = world.fork(players=False)
    wizard.player = False
    for each in (world, fork):
        each.actor(orc.id).use("axe", each.actor(wizard.id))
        assert (each.question, each.actor(wizard.id)["slots"], each.actor(wizard.id).player) == (None, 1, False)


def test_a_waiting_world_refuses_every_change_and_every_other_answer(duel):
    world, orc, wizard = duel()
    orc.use("axe", wizard)
    before = world.save()
    changes = [
        *(lambda: world.tick(1), lambda: world.damage(orc, 1), lambda: orc.buffs.add("card"), world.spawn),
        *(lambda: setattr(orc, "position", (1.0, 1.0)), lambda: world.move({orc: (1, 1)}), orc.leave, orc.despawn),
        *(lambda: setattr(wizard, "player", False), lambda: world.reload(world.content), lambda: world.cue("x")),
        *(lambda: world.emit("round.end"), lambda: wizard.use("shrug"), lambda: setattr(world, "space", None)),
    ]
    for change in changes:
        with pytest.raises(UsageError, match="waiting for wizard to answer 'cast_shield'"):
            change()
    for wrong in ("yes", 1, None, orc, {}):
        with pytest.raises(UsageError, match=r"not an answer to 'cast_shield', whose options are \[True, False\]"):
            world.answer(wrong)
    assert world.save() == before
    world.answer(True)
    with pytest.raises(UsageError, match="no question"):
        world.answer(True)


def test_the_rest_of_a_tick_passes_after_the_answers(duel):
    world, _, wizard = duel()
    poison = wizard.buffs.add("poison")
    world.tick(10)
    times = []
    while world.question:
        times.append((world.time, poison.remaining))
        world.answer(world.time == 2)
    assert (times, world.time, wizard["health"], poison.ended) == ([(1, 2), (2, 1), (3, 0)], 10, 90, True)


def test_handles_to_what_the_call_made_stay_good(duel):
    world, _, wizard = duel()
    old = wizard.buffs.add("card")
    wizard.use("rummage")
    _, new = world.question.options
    held, worth, cast = {new: "art"}, new.vars, world.question.sender
    world.answer(old)
    worth["worth"] = 3
    (kept,) = world.buffs.query(wizard, "card")
    assert (old.ended, cast.ended, held[kept], kept.vars["worth"]) == (True, True, "art", 3)

    wizard.use("summon")
    imp, losses = world.question.options[0], []
    imp.user_data = "sprite"
    imp.watch("health", lambda old, new: losses.append(old - new))
    world.answer(imp)
    assert (world.actors[-1] is imp, imp.user_data, imp["health"], losses) == (True, "sprite", 99, [1])


def test_several_are_asked_in_turn_and_nobody_if_there_is_no_option(duel):
    world, _, wizard = duel()
    cues = cues_of(world)
    wizard.use("shrug")
    wizard.use("vote")
    world.answer(3)
    assert cues == [("found", None), ("votes", [1, 3])]


def test_a_spawn_and_an_adoption_can_bring_the_first_player(arena):
    world, _ = arena(CONTENT)
    cues = cues_of(world)
    hero = world.spawn(effects=["greeting", "shield_spell"], player=True)
    assert world.answer("sad") is hero and cues == [("mood", "sad")]
    cave = World(world.content)
    hero = cave.adopt(hero.leave())
    assert cave.damage(hero, 7).reason == "waiting"
    assert cave.answer(False).amount == 7


@pytest.mark.parametrize("copy", [through_json, World.fork, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_of_a_waiting_world_is_answered_apart(duel, copy):
    world, orc, wizard = duel()
    orc.use("axe", wizard)
    other = copy(copy(world))
    cues = cues_of(other)
    assert (other.checksum(), other.question.actor) == (world.checksum(), other.actor(wizard.id))
    other.answer(False)
    assert (cues, other.actor(wizard.id)["health"], wizard["health"]) == (["swung"], 80, 100)
    world.answer(False)
    assert other.difference(world) is None


def test_a_fork_without_players_gives_the_waiting_question_its_default(duel):
    world, _, wizard = duel()
    wizard.buffs.add("poison")
    world.tick(10)
    fork = world.fork(players=False)
    assert (fork.question, fork.time, fork.actor(wizard.id)["health"], world.time) == (None, 10, 85, 1)


def test_a_seed_changes_only_the_rolls_after_the_question(duel):
    world, _, wizard = duel("  gamble: {do: [{damage: roll(40)}, {ask: go_on}, {heal: random()}]}")
    wizard.buffs.remove("shield_spell")
    wizard.buffs.add("gamble")
    forks = [through_json(world.fork(seed)) for seed in range(4)]
    for fork in forks:
        fork.answer(True)
    healed = {fork.actor(wizard.id)["health"] - wizard["health"] for fork in forks}
    assert len(healed) == 4 and all(0 <= amount < 1 for amount in healed)


def test_a_question_outlasts_a_patch_of_the_content(duel, write):
    world, orc, wizard = duel()
    orc.use("axe", wizard)
    patched = buffkit.load(write(CONTENT.replace("damage: 20", "damage: 30").replace("axe", "hatchet")))
    other = through_json(through_json(world, patched, renames={"abilities": {"axe": "hatchet"}}))
    other.answer(False)
    assert other.actor(wizard.id)["health"] == 70

    other = through_json(world, buffkit.load(write(CONTENT.replace("cast_shield", "parry"))))
    other.answer(False)
    assert other.question.name == "parry"
    other.answer(False)
    assert other.actor(wizard.id)["health"] == 80


def test_a_save_without_its_journal_is_refused(duel):
    world, orc, wizard = duel()
    orc.use("axe", wizard)
    save = world.save()
    save["journal"]["calls"] = []
    with pytest.raises(SaveError, match="journal"):
        World.restore(world.content, save)


@pytest.mark.parametrize("copy", [lambda world: world, through_json, World.fork])
def test_the_hosts_code_runs_once_and_what_it_did_stays_done(duel, copy):
    ran = []

    class Thorny(buffkit.BuffBase):
        def on_create(self):
            self.count = 0

        @buffkit.on("damage.out")
        def sharpen(self, sender, args):
            ran.append("script")
            self.count += 1
            args.amount += 1

    def dice():
        ran.append("function")
        return len(ran)

    more = "  thorny: {script: thorny, on: {damage.out: [{call: pay}, {add: {event.amount: dice()}}]}}"
    calls = {"pay": lambda context: (ran.append("call"), context.world.damage(context.source, 0, skip="out"))}
    world, orc, wizard = duel(more, scripts={"thorny": Thorny}, calls=calls, functions={"dice": dice})
    orc.buffs.add("thorny", orc)
    world.subscribe(
        "damage.out", lambda sender, args: (ran.append("subscriber"), args.__setitem__("amount", args.amount * 2))
    )
    world.on_cue(lambda cue: cue.name == "swing" and orc.buffs.add("card"))
    orc.use("axe", wizard)
    world = copy(world)
    world.answer(False)
    thorny, card = world.actor(orc.id).buffs
    assert ran == ["script", "call", "function", "subscriber"]
    assert (world.actor(wizard.id)["health"], thorny.script.count, card.name) == (100 - (20 + 1 + 3) * 2, 1, "card")


def test_after_a_question_from_a_subscribers_call_its_further_calls_are_put_off(duel):
    world, orc, wizard = duel()
    heard = []

    def ambush(sender, args):
        heard.append("ambush")
        world.damage(wizard, 10)
        world.damage(wizard, 20)
        world.damage(orc, 1)

    world.subscribe("round.start", lambda sender, args: heard.append("first"))
    world.subscribe("round.start", ambush)
    world.subscribe("round.start", lambda sender, args: heard.append("last"))
    world.emit("round.start")
    world.answer(False)
    assert (wizard["health"], orc["health"], heard) == (90, 100, ["first", "ambush"])
    world.answer(True)
    assert (wizard["health"], orc["health"], heard) == (90, 99, ["first", "ambush", "last"])


def test_what_a_watcher_did_before_the_question_stays_done(duel):
    world, orc, wizard = duel()
    orc.watch("health", lambda old, new: orc.buffs.add("card"))
    world.on_added(lambda thing: world.heal(orc, 1) if thing.name == "card" else None)
    orc.buffs.add("poison", duration=1)
    world.tick(0.5)
    wizard.buffs.add("poison", duration=1)
    world.tick(2)
    cards = len(orc.buffs)
    world.answer(False)
    assert (len(orc.buffs), orc["health"], wizard["health"]) == (cards, 100, 95)


def test_an_error_before_the_question_is_raised_once(duel):
    world, orc, wizard = duel("  clumsy: {on: {damage.out: {add: {event.amount: 1 / (owner.slots - 2)}}}}")
    orc.buffs.add("clumsy")
    with pytest.raises(HandlerError, match="zero"):
        orc.use("axe", wizard)
    world.answer(False)
    assert wizard["health"] == 80


def test_an_interrupt_on_the_way_to_the_question_leaves_it_waiting(duel):
    class Room(buffkit.Space):
        is_stopped = False

        def distance(self, a, b):
            if self.is_stopped:
                raise KeyboardInterrupt
            return 1

    world, orc, wizard = duel()
    world.space = room = Room()
    orc.use("axe", wizard)
    before, room.is_stopped = world.checksum(), True
    with pytest.raises(KeyboardInterrupt):
        world.answer(False)
    room.is_stopped = False
    assert world.checksum() == before
    world.answer(False)
    assert wizard["health"] == 80


def test_a_recording_holds_the_answers(duel, tmp_path):
    world, orc, wizard = duel()
    world.subscribe("ability.cast", lambda sender, args: orc.buffs.add("card"))
    with buffkit.record(world, tmp_path / "game.jsonl"):
        orc.use("axe", wizard)
        world.answer(False)
        wizard.use("rummage")
        world.answer(world.question.options[0])
        wizard.use("summon")
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").difference(world) is None


def test_a_scenarios_answer_must_be_an_option(write, command):
    scenario = "scenarios: {a: {answers: [maybe], actors: {me: {}}, steps: [{ask: sure, to: me}]}}"
    assert "answers 'maybe' to 'sure', whose options are [true, false]" in command("test", write(scenario)).text


def test_a_call_that_is_broken_off_gives_what_it_has_made(duel):
    world, _, wizard = duel("areas: {trap: {radius: 1, on: {created: {ask: arm}}}}")
    greetings = []
    for _ in range(2):
        greetings.append(wizard.buffs.add("greeting"))
        assert world.question.sender == greetings[-1] == world.answer("sad")
    assert world.buffs.query(wizard, "greeting") == greetings
    trap = world.place_area("trap", wizard, wizard)
    assert [trap] == [world.answer(True)] == list(world.areas)


def test_a_preview_of_a_waiting_world_starts_after_the_default_answer(duel):
    looted = []
    more = "  greed: {on: {ability.cast: {call: loot}, ability.finished: {call: loot}}}"
    world, orc, wizard = duel(more, calls={"loot": lambda context: looted.append(context.world)})
    wizard.buffs.add("greed")
    wizard.use("summon")
    before, calls, (imp, _) = world.checksum(), len(looted), world.question.options
    assert orc.preview("axe", imp)[imp].damage.mean == 20
    assert orc.preview("axe", wizard)[wizard].pools["slots"].mean == -1
    assert (world.checksum(), len(looted)) == (before, calls)
    world.answer(imp)
    assert looted == [world, world]
