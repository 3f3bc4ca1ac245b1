import json

import pytest
from replicating import Client

import buffkit
from buffkit.net import Replica, Server

BURN = """
    stats:
      power: 10
      armor: {base: 25, description: "Stops {armor / (armor + 100) * 100}% of a blow"}
      luck: {base: 3, visible: owner}
    pools: {mana: {max: 100}}
    effects:
      burn:
        title: Burn
        description: Burns for {heat * stacks} a second for {duration} s
        vars: {heat: caster.power / 2 * level}
        duration: [4, 6]
        period: 1
        merge: {max_stacks: 3}
        on: {period: {damage: heat * stacks}}
      frost:
        description: "{{x}} {modify.power.multiply * 100}% for {remaining} s, {ticks_left} ticks, {merge.max_stacks}}"
        duration: 6
        period: 2
        merge: {max_stacks: 2}
        modify: {power: {multiply: 0.75}}
      charm: {description: "{caster.luck} and {owner.luck}, {1 + 1}"}
    abilities:
      fireball:
        description: >-
          {cost.mana} mana, every {cooldown} s: {blast}, then {effects.burn.heat} for {effects.burn.duration} s
        vars: {blast: "roll(2, 6) + level"}
        cost: {mana: [20, 30]}
        cooldown: 3
        do: {apply: burn}
    actors: {troll: {description: "{max_health} health", stats: {max_health: 300}}}
"""


def test_a_live_buff_shows_its_own_numbers(arena):
    world, orc = arena(BURN)
    mage = world.spawn(stats={"power": 15})
    burn = orc.buffs.add("burn", mage, stacks=2)
    mage.set_base("power", 99)
    tooltip = burn.tooltip()
    assert (tooltip.title, tooltip.values) == ("Burn", {"heat * stacks": 15, "duration": 4})
    assert burn.description == str(tooltip) == "Burns for 15 a second for 4 s"
    world.tick(1)
    assert orc["health"] == 85
    frost = orc.buffs.add("frost")
    world.tick(2.5)
    assert frost.description == "{x} 75% for 3.5 s, 2 ticks, 2}"
    assert world.content.info("effects", "burn").description.startswith("Burns for {heat")


def test_a_definition_shows_what_a_caster_would_make_of_it(arena):
    world, orc = arena(BURN)
    mage = world.spawn(stats={"power": 15}, abilities={"fireball": 2})
    before = world.checksum()
    assert str(world.tooltip("effects", "burn", mage, 2, stacks=3)) == "Burns for 45 a second for 6 s"
    assert str(world.tooltip("effects", "frost")) == "{x} 75% for 6 s, 3 ticks, 2}"
    assert str(world.tooltip("abilities", "fireball", mage)) == "30 mana, every 3 s: 4–14, then 15 for 6 s"
    assert world.tooltip("abilities", "fireball", mage, 1).values["blast"] == (3, 13)
    assert str(world.tooltip("stats", "armor", orc)) == "Stops 20% of a blow"
    assert world.checksum() == before
    assert str(world.tooltip("actors", "troll", world.spawn("troll"))) == "300 health"
    assert str(world.tooltip("actors", "troll")) == "? health"
    with pytest.raises(buffkit.UnknownNameError, match="did you mean 'fireball'"):
        world.tooltip("abilities", "firebal")


def test_a_value_that_fails_is_a_question_mark(arena):
    world, _ = arena("""
        effects: {leech: {description: "{share}, {share * 2}, {duration}, {level}", duration: share,
                          vars: {share: caster.summoner.health}}}
    """)
    tooltip = world.tooltip("effects", "leech")
    assert (tooltip.text, len(tooltip.problems), tooltip.values["share"]) == ("?, ?, ?, 1", 3, None)


@pytest.mark.parametrize(
    ("description", "complaint"),
    [
        ("for {duraton} s", "in {duraton}: unknown name 'duraton'; did you mean 'duration'?"),
        ("for {duration s", "the brace in '{duration s' is never closed; write {{ for a brace"),
        ("{}", "write {{ for a brace"),
        ("{period}", "this effect has no 'period'"),
        ("{event.amount}", "it exists only in a handler"),
        ("{effects.bern.duration}", "unknown effect 'bern'; did you mean 'burn'?"),
        ("{merge.max_stack}", "did you mean 'merge.max_stacks'?"),
    ],
)
def test_a_description_is_checked_at_load(problems, description, complaint):
    (problem,) = problems(f"effects:\n  burn:\n    merge: true\n    description: {json.dumps(description)}")
    assert ":4:5: effects.burn.description: " in problem
    assert complaint in problem


def test_translations_are_checked_and_follow_a_reload(arena, write):
    world, orc = arena(BURN)
    burn, frost = orc.buffs.add("burn"), orc.buffs.add("frost")
    texts = world.content.translate({"effects": {"burn": {"title": "灼烧", "description": "{duration}秒内每秒{heat}"}}})
    assert (burn.tooltip(texts).title, burn.tooltip(texts).text) == ("灼烧", "4秒内每秒5")
    assert frost.tooltip(texts) == frost.tooltip()
    world.reload(buffkit.load(write(BURN.replace("power / 2", "power"))))
    assert world.tooltip("effects", "burn", texts=texts).text == "4秒内每秒10"
    world.reload(buffkit.load(write(BURN.replace("heat", "warmth"))), drop=True)
    assert world.tooltip("effects", "burn", texts=texts).text.startswith("Burns")
    with pytest.raises(buffkit.ContentError) as caught:
        world.content.translate({"efects": {}, "effects": {"burn": {"description": "{cold}", "title": 3}, "x": 1}})
    paths = [problem.path for problem in caught.value.problems]
    assert paths == ["efects", "effects.burn.title", "effects.x", "effects.burn.description"]


def test_a_replica_shows_the_same_but_guesses_nothing(arena):
    world, orc = arena(BURN)
    mage = world.spawn(stats={"power": 15, "luck": 8}, abilities="fireball")
    burn, _ = orc.buffs.add("burn", mage, stacks=2), orc.buffs.add("charm", mage)
    client = Client(Server(world), controls=[mage])
    client.sync()
    replica = client.replica
    assert [buff.description for buff in replica.actor(orc.id).buffs] == [burn.description, "8 and ?, 2"]
    orc.buffs.add("frost")
    client.sync()
    assert list(replica.actor(orc.id).buffs)[-1].description == "{x} 75% for 6 s, ? ticks, 2}"
    there = replica.tooltip("abilities", "fireball", replica.actor(mage.id))
    assert there == world.tooltip("abilities", "fireball", mage)


def test_a_client_without_content_is_sent_no_formula(arena):
    world, orc = arena(BURN)
    orc.buffs.add("frost")
    link = Server(world).join()
    link.receive(json.dumps({"type": "hello", "protocol": 1, "content": None}).encode())
    (described,) = json.loads(link.outgoing()[-1])["effects"].values()
    assert described["description"] == "{x} 75% for … s, … ticks, 2}"


def test_a_tooltip_keeps_to_what_the_rules_would_keep(arena):
    world, orc = arena(BURN + "    areas: {ring: {description: '{radius}', radius: caster.power}}")
    assert world.tooltip("effects", "burn", orc, stacks=10).text == "Burns for 15 a second for 4 s"
    ring = world.place_area("ring", orc, orc)
    orc.set_base("power", 20)
    assert (ring.description, world.tooltip("areas", "ring", orc).text) == ("10", "20")


def test_a_buff_that_ended_before_a_reload_reads_nothing_of_the_new_content(arena, write):
    world, orc = arena(BURN)
    charm = orc.buffs.add("charm", orc)
    charm.end()
    assert charm.description == "3 and 3, 2"
    world.reload(buffkit.load(write("stats: {other: 999}")))
    assert charm.description.startswith("? and ?")


def test_a_replica_describes_a_sender_that_ended_before_it_was_sent():
    flash = {"description": "{heat} heat", "vars": {"heat": 1}, "do": {"cue": "flash"}}
    world = buffkit.World(buffkit.load({"effects": {"flash": flash}}))
    orc, link, replica, cues = world.spawn(), Server(world).join(), Replica(world.content), []
    replica.on_cue(cues.append)
    orc.buffs.add("flash")
    for message in link.outgoing():
        replica.receive(message)
    (cue,) = cues
    assert isinstance(cue.sender, buffkit.Sender)
    assert cue.sender.description == "? heat"
