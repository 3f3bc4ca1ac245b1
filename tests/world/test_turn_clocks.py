"""Time that is counted in turns, and uses on other terms, as the host sees them. The rules are in `rulings/turns`."""

import json

import pytest

import buffkit
from buffkit import UsageError, World
from buffkit.net import Replica, Server

CONTENT = """
clock: turn.end
pools: {mana: {max: 10}}
effects:
  riposte: {on: {damage.taken: {cooldown: 2, do: {heal: 5}}}}
  doom: {on: {created: {after: 2, do: {damage: 30}}}}
abilities:
  potion: {lockout: {potions: 2}}
  bolt:
    description: Deals {harm}.
    target: enemy
    vars: {harm: 5 * level}
    cost: {mana: level}
    cooldown: 3
    do: {damage: harm}
"""


def test_a_lockout_is_told_in_turns_on_the_server_and_on_a_client(arena):
    world, orc = arena(CONTENT)
    orc.grant("potion")
    link, replica = Server(world).join([orc]), Replica(world.content)
    orc.use("potion")
    for left, words in ((2, "locked for 2 turns more"), (1, "locked for 1 turn more"), (0, "not refused")):
        for message in link.outgoing():
            replica.receive(message)
        for actor in (orc, replica.actor(orc.id)):
            assert actor.lockout("potion") == left and words in str(actor.can_use("potion"))
        world.emit("turn.end", orc)


def test_countdowns_travel_with_their_actor(arena):
    world, orc = arena(CONTENT)
    orc.grant("potion")
    orc.buffs.add("riposte")
    orc.buffs.add("doom")
    orc.use("potion")
    world.damage(orc, 10)
    world.emit("turn.end", orc)
    cave = World(world.content)
    orc = cave.adopt(json.loads(json.dumps(orc.leave())), elapsed=3600)
    cave.damage(orc, 10)
    assert (orc["health"], orc.lockout("potion"), world.save()["timers"]) == (85, 1, [])
    cave.emit("turn.end", orc)
    assert (orc["health"], orc.lockout("potion")) == (60, 0)


def test_a_countdown_outlasts_a_reload_to_seconds(arena, write):
    world, orc = arena(CONTENT)
    orc.buffs.add("doom")
    world.reload(buffkit.load(write(CONTENT.replace("clock: turn.end", ""))))
    for _ in range(2):
        world.emit("turn.end", orc)
    assert orc["health"] == 70


def test_the_default_clock_is_part_of_the_content_and_of_its_tables(write, command, tmp_path):
    texts = [CONTENT, CONTENT.replace("turn.end", "{event: turn.end}"), CONTENT.replace("turn.end", "round.end")]
    short, long, other = (buffkit.load(write(text)).digest for text in texts)
    assert short == long != other
    assert command("export", write(CONTENT), "-o", tmp_path / "book.xlsx").code == 0
    assert buffkit.load(tmp_path / "book.xlsx").digest == short


def test_a_wrong_default_clock_is_refused(problems, write):
    assert "did you mean 'turn.end'" in problems("clock: turn.edn")[0]
    assert "write 'clock: seconds'" in problems("clock: turn.end\neffects: {a: {rate: 2}}")[0]
    with pytest.raises(buffkit.ContentError, match="one default clock"):
        buffkit.load(write("clock: turn.end"), write("clock: round.end"))


def test_an_event_of_the_contents_own_may_be_called_seconds(arena):
    world, orc = arena("events: {seconds: {}}\neffects: {a: {duration: 1, clock: seconds}}")
    buff = orc.buffs.add("a")
    world.tick(5)
    assert not buff.ended
    world.emit("seconds", orc)
    assert buff.ended


def test_rounds_in_which_no_seconds_pass_warn_of_what_counts_them(write):
    text = """
    effects:
      burn: {duration: 2}
      unused: {duration: 2}
      sneak: {on: {damage.out: {cooldown: 1, do: cancel}}}
    abilities: {torch: {do: [{apply: burn}, {apply: sneak, duration: 3}]}}
    scenarios:
      duel: {actors: {a: {abilities: [torch], effects: [sneak]}}, steps: [{rounds: 3}]}
    """
    (warning,) = buffkit.load(write(text)).warnings
    assert (
        "by abilities.torch.do[1].duration, effects.sneak.on.damage.out.cooldown, effects.burn.duration;"
        in warning.message
    )
    for mended in (text.replace("rounds: 3", "rounds: 3, seconds: 6"), text + "clock: turn.end"):
        assert buffkit.load(write(mended)).warnings == []


def test_rounds_in_which_no_seconds_pass_warn_of_a_cost_that_only_regen_brings_back(write):
    text = """
    clock: turn.end
    pools: {mana: {max: 5, regen: 1}, breath: {max: 5, regen: 1}}
    abilities: {bolt: {cost: {mana: 1}}}
    scenarios: {duel: {actors: {a: {abilities: [bolt]}}, steps: [{rounds: 3}]}}
    """
    (warning,) = buffkit.load(write(text)).warnings
    assert "by pools.mana.regen; do that in a handler" in warning.message


def test_a_scroll_is_judged_priced_shown_and_used_on_its_own_terms(arena, tmp_path):
    world, orc = arena(CONTENT)
    hero = world.spawn(name="hero")
    scroll = {"level": 3, "owned": False}
    assert (hero.can_use("bolt", orc, level=3).reason, hero.can_use("bolt", orc, **scroll).reason) == ("unknown", None)
    assert hero.cost("bolt", orc, **scroll) == {"mana": 3}
    assert hero.preview("bolt", orc, **scroll)[orc].damage.mean == 15
    assert hero.preview("bolt", orc, vars={"harm": 2}, **scroll)[orc].damage.mean == 2
    assert world.tooltip("abilities", "bolt", hero, vars={"harm": 2}, **scroll).text == "Deals 2."
    assert hero.tooltip("bolt", orc, **scroll).text == "Deals 15."
    with buffkit.record(world, tmp_path / "game.jsonl"):
        assert hero.use("bolt", orc, **scroll) and hero.use("bolt", orc, vars={"harm": 2}, owned=False)
    assert (orc["health"], hero["mana"], hero.cooldown("bolt")) == (83, 6, 0)
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").difference(world) is None


@pytest.mark.parametrize("terms", [{"level": 9}, {"vars": {"harm": 99}}, {"owned": False}])
def test_a_client_cannot_set_the_terms_of_a_use(arena, terms):
    world, orc = arena(CONTENT)
    link, replica = Server(world).join([orc]), Replica(world.content)
    for message in link.outgoing():
        replica.receive(message)
    with pytest.raises(UsageError, match="a client cannot pass"):
        replica.actor(orc.id).use("bolt", **terms)


def test_a_hosts_verbs_may_have_the_new_names(arena):
    calls = []
    verbs = {name: lambda context, value: calls.append(value) for name in ("ask", "clock", "owned", "options")}
    _, orc = arena("effects: {a: {do: [{ask: 1}, {clock: 2}, {owned: 3}, {options: 4}]}}", verbs=verbs)
    orc.buffs.add("a")
    assert calls == [1, 2, 3, 4]
