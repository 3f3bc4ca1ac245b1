import inspect
import json

import pytest

import buffkit

FIGHT = """
    effects:
      burn:
        duration: 2
        period: 1
        on:
          period:
            - damage: 60
      thorns:
        on:
          damage.taken:
            - {damage: 3, to: event.source}
          died:
            - {after: 1, do: {cue: ghost}}
      mail: {on: {damage.in: {add: {event.amount: -1}}}}
      asbestos: {immune: burn}
      turned: {duration: 1, clock: turn.end}
    abilities:
      kindle:
        target: enemy
        do:
          - {apply: burn, if: level > 0}
    scenarios:
      duel:
        actors: {mage: {abilities: kindle}, orc: {effects: [thorns, mail]}}
        steps:
          - {use: kindle, from: mage, to: orc}
          - wait: 1
"""


def chain(entry):
    return [(cause.kind, cause.place and cause.place.line) for cause in entry.causes]


def test_a_line_leads_back_to_the_hosts_call_or_a_timer(arena):
    world, orc = arena(FIGHT)
    mage = world.spawn(name="mage", abilities="kindle")
    orc.buffs.add("thorns")
    log = buffkit.CombatLog(world)
    line = inspect.currentframe().f_lineno + 1
    mage.use("kindle", orc)
    gained = log.take()[-1]
    assert chain(gained) == [("action", 21), ("handler", 20), ("event", None), ("call", line)]
    assert (gained.causes[-1].text, gained.causes[-1].place.file) == (
        "the host calls mage.use('kindle', orc)",
        __file__,
    )
    world.tick(1)
    burnt, pricked = log.take()
    assert chain(burnt) == [("action", 7), ("handler", 6), ("timer", 2)]
    assert chain(pricked) == [("action", 11), ("handler", 10), ("event", None), *chain(burnt)]
    assert pricked.causes[2].text == burnt.text
    assert pricked.explain().splitlines()[2].startswith("  because thorns on orc, on damage.taken  [")
    world.tick(2)
    died = next(entry for entry in log if entry.event == "died")
    assert chain(died) == chain(burnt)
    assert chain(log[-1]) == [("action", 13), ("timer", 13)]


def test_clocks_subscribers_and_scripts_are_in_the_chain(arena):
    class Sting(buffkit.BuffBase):
        def on_tick(self, dt):
            self.world.damage(self.owner, 1)

    world, orc = arena("effects: {turned: {duration: 1, clock: turn.end}, sting: {script: s}}", scripts={"s": Sting})
    orc.buffs.add("turned")
    world.subscribe("buff.lost", lambda sender, args: world.heal(orc, 1))
    log = buffkit.CombatLog(world)
    world.emit("turn.end", orc)
    assert [[cause.kind for cause in entry.causes] for entry in log.take()] == [
        ["call"],
        ["event", "call"],
        ["call", "subscriber", "event", "call"],
    ]
    orc.buffs.add("sting")
    world.tick(1)
    assert [cause.text for cause in log[-1].causes] == [
        "the host calls world.damage(orc, 1, the environment)",
        "sting on orc, on script.on_tick",
        "the host calls world.tick(1)",
    ]


def test_what_came_to_nothing_has_a_line_too(arena):
    world, orc = arena(FIGHT)
    orc.buffs.add("asbestos")
    with buffkit.CombatLog(world) as log:
        world.damage(orc, 5, tags="burn")
        orc.buffs.add("burn")
        orc.buffs.add("mail", stacks=0)
        orc.use("kindle")
    assert [entry.event for entry in log] == ["damage.stopped", "buff.refused", "buff.dropped", "refused"]
    assert log[0].hit.steps[0].buff.name == log[1].refusal.buff.name == "asbestos"
    assert "| orc does not have kindle" in log.explain()


def test_a_log_keeps_its_last_lines_and_outlasts_a_reload(arena):
    world, orc = arena(FIGHT)
    first, second = buffkit.CombatLog(world, keep=2), buffkit.CombatLog(world, keep=None)
    for amount in (1, 2, 3):
        world.damage(orc, amount)
    assert [entry.hit.amount for entry in first.take()] == [2, 3]
    assert first.take() == []
    first.close()
    first.close()
    world.reload(world.content)
    world.damage(orc, 4)
    assert (len(first), len(second), second[-1].causes[0].kind) == (2, 4, "call")
    with pytest.raises(buffkit.UsageError, match="keep"):
        buffkit.CombatLog(world, keep=0)


def test_run_prints_the_tree_and_json_carries_it(write, command):
    path = write(FIGHT)
    tree = command("run", path, "--explain").out.replace(str(path), "")
    assert (
        """
   1.00s  timer: burn on orc ticks  [:2:3]
            burn on orc, on effect.period: damage 60  [:7:11]
              orc takes 59 from mage's burn (41/100)
              | 60  raw
              | 59  mail takes off 1, in damage.in  [:14:15]
                thorns on orc, on damage.taken: damage 3  [:11:11]
                  mage takes 3 from orc's thorns (97/100)
"""
        in tree
    )
    report = json.loads(command("run", path, "--json").out)
    causes = {cause["id"]: cause for cause in report["causes"]}
    for entry in report["log"]:
        cause = causes[entry["cause"]]
        while cause["parent"] is not None:
            cause = causes[cause["parent"]]
        assert cause["kind"] in ("step", "timer")
        assert (cause["file"], cause["line"] > 0) == (str(path), True)
    assert report["log"][-2]["steps"][0]["buff"] == "mail"


def test_a_very_long_chain_is_still_told(arena):
    world, orc = arena("effects: {bomb: {on: {died: {damage: 1000, to: 'actors(owner, 1)'}}}}")
    for x in range(1500):
        world.spawn(effects="bomb", position=(x + 1, 0))
    log = buffkit.CombatLog(world, keep=None)
    world.damage(world.actor(orc.id + 1), 1000)
    assert log[-1].causes[-1].kind == "call"
    assert len(log[-1].causes) > 4000
    assert max(map(len, log.explain().splitlines())) < 400


def test_time_on_a_clock_is_told_in_turns(arena):
    world, orc = arena(FIGHT)
    log = buffkit.CombatLog(world)
    orc.buffs.add("turned", duration=2)
    assert log[0].text == "orc gains turned for 2 turns"


def test_the_hosts_call_is_quoted_with_its_arguments_in_their_places(arena):
    world, orc = arena(FIGHT)
    log = buffkit.CombatLog(world)
    orc.buffs.add("mail")
    orc.buffs.remove(tag="mail")
    assert [entry.causes[-1].text for entry in log[-2:]] == [
        "the host calls buffs.commit(orc, 'mail', None, 1, 1)",
        "the host calls buffs.remove(orc, tag='mail', reason='removed')",
    ]


def test_the_end_of_a_fight_has_its_step_as_a_cause(write, command):
    path = write("scenarios: {idle: {actors: {a: , b: }, steps: [{fight: 1}]}}")
    report = json.loads(command("run", path, "--json").out)
    assert [cause["path"] for cause in report["causes"]] == ["scenarios.idle.steps[0]"]
    assert report["log"][-1]["cause"] == report["causes"][0]["id"]
