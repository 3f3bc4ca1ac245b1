import math

import pytest
from replicating import Client

import buffkit
from buffkit.net import Server

SPEEDS = """
    stats:
      agility: 10
      speed: {base: 100 + agility * 2, min: 20, max: 300, round: down}
      secret: {base: 5, visible: server}
    effects:
      boots: {title: Boots, modify: {speed: {add: 30}}}
      haste: {title: Haste, modify: {speed: {increase: 50%}}}
      chill: {title: Chill, strongest: {group: slow, by: 1}, modify: {speed: {multiply: 0.9}}}
      frost: {title: Frost, strongest: {group: slow, by: 2}, modify: {speed: {multiply: 0.75}}}
      panic: {title: Panic, while: owner.health < 30, modify: {speed: {add: 1000}}}
      root: {title: Root, modify: {speed: {override: 0}}}
      curse: {visible: server, modify: {speed: {add: -7}}}
"""


def test_a_stat_names_each_buff_that_counted_and_each_that_did_not(arena):
    world, orc = arena(SPEEDS)
    mage = world.spawn(name="mage")
    for effect in ("haste", "chill", "boots", "frost", "panic"):
        world.buffs.commit(orc, effect, caster=orc if effect == "boots" else mage)
    told = orc.explain("speed")
    assert (told.base, told.modified, told.value, told.inputs) == (120, 168.75, 168, {"agility": 10})
    assert [(part.buff.name, part.caster, part.operation, part.amount) for part in told.modifiers] == [
        ("boots", orc, "add", 30),
        ("haste", mage, "increase", 0.5),
        ("frost", mage, "multiply", 0.75),
    ]
    assert [(part.buff.name, part.reason, part.by and part.by.name) for part in told.ignored] == [
        ("chill", "weaker", "frost"),
        ("panic", "dormant", None),
    ]
    assert told.modifiers[0].place.line == 6
    assert [" ".join(line.split("  [")[0].split()) for line in str(told).splitlines()] == [
        "orc's speed is 168",
        "120 base: 100 + agility * 2, where agility is 10",
        "+30 Boots",
        "+50% Haste from mage",
        "x0.75 Frost from mage",
        "= 168 168.75, rounded down",
        "(x0.9) Chill from mage does not count: it is weaker than Frost from mage, in the group slow",
        "(+1000) Panic from mage does not count: it is dormant unless owner.health < 30",
    ]


def test_an_override_and_the_bounds_are_told(arena):
    world, orc = arena(SPEEDS)
    orc.buffs.add("boots")
    root = orc.buffs.add("root")
    told = orc.explain("speed")
    assert (told.modified, told.min, told.value) == (0, 20, 20)
    assert [(part.reason, part.by) for part in told.ignored] == [("overridden", root)]
    assert ">= 20  its min" in str(told)
    root.end()
    world.damage(orc, 80)
    orc.buffs.add("panic")
    assert "<= 300  its max" in str(orc.explain("speed"))
    assert str(orc.explain("health")) == "orc's health is 20\n  <= 100  its max: max_health"
    with pytest.raises(buffkit.UnknownNameError, match="did you mean 'speed'"):
        orc.explain("sped")


def test_a_dormant_formula_that_would_fail_is_no_error(arena):
    _, orc = arena("""
        stats: {rage: 0, speed: 1}
        effects: {fury: {while: owner.rage > 0, modify: {speed: {add: 1 / owner.rage}}}}
    """)
    orc.buffs.add("fury")
    assert math.isnan(orc.explain("speed").ignored[0].amount)


def test_a_replica_explains_what_it_sees_and_admits_the_rest(arena):
    world, orc = arena(SPEEDS)
    for effect in ("boots", "chill", "frost"):
        orc.buffs.add(effect)
    client = Client(Server(world))
    client.sync()
    seen = client.replica.actor(orc.id)
    # A client is sent the base as a number.
    assert str(seen.explain("speed")) == str(orc.explain("speed")).replace(
        ": 100 + agility * 2, where agility is 10", ""
    )
    orc.buffs.add("curse")
    client.sync()
    assert not seen.explain("speed").complete
    assert "cannot see" in str(seen.explain("speed"))
    with pytest.raises(buffkit.UnknownNameError, match="hidden"):
        seen.explain("secret")


HITS = """
    pools: {health: {max: 100, round: down}}
    events: {damage: {crit: false}}
    effects:
      rage: {title: Rage, on: {damage.out: {set: {event.amount: event.amount * 1.5, event.crit: true}}}}
      mail: {title: Mail, on: {damage.in: {add: {event.amount: -7.5}}}}
      idle: {on: {damage.in: {cue: ouch}}}
      ward: {title: Ward, shield: 30}
      dodge: {title: Dodge, on: {damage.in: cancel}}
      asbestos: {title: Asbestos, immune: fire}
"""


def test_a_hit_tells_each_step_from_raw_to_landed(arena):
    world, orc = arena(HITS)
    mage = world.spawn(name="mage", effects="rage")
    for effect in ("mail", "idle", "ward"):
        orc.buffs.add(effect)
    hit = world.damage(orc, 50, source=mage)
    assert [(step.kind, step.event, step.buff and step.buff.name, step.after) for step in hit.steps] == [
        ("handler", "damage.out", "rage", 75),
        ("handler", "damage.in", "mail", 67.5),
        ("round", None, None, 67),
        ("shield", "damage.absorb", "ward", 37),
    ]
    assert (hit.steps[0].fields, hit.steps[0].place.line) == ({"crit": True}, 4)
    assert str(hit).startswith("37 damage\n    50  raw\n    75  Rage sets crit to true and adds 25, in damage.out")
    assert [step.kind for step in world.damage(orc, 2).steps] == ["handler", "floor"]
    assert str(world.heal(orc, 50)).endswith("37  13 more than there was room for")
    assert str(world.damage(orc, 500)).startswith("100 damage, which kills")
    assert str(world.damage(orc, 5)) == "no damage: the target is dead\n  5  raw"


def test_a_hit_tells_what_stopped_it(arena):
    world, orc = arena(HITS)
    stop = world.subscribe("damage.in", lambda sender, args: args.cancel())
    assert "a subscriber cancels it" in str(world.damage(orc, 5))
    stop()
    dodge, asbestos = orc.buffs.add("dodge"), orc.buffs.add("asbestos")
    assert [(step.buff, step.cancelled) for step in world.damage(orc, 5).steps] == [(dodge, True)]
    (step,) = world.damage(orc, 5, tags="fire.dragon").steps
    assert (step.kind, step.buff, step.text) == ("immunity", asbestos, "Asbestos gives immunity to fire")


ABILITIES = """
    pools: {mana: {max: 50}}
    effects: {stun: {title: Stun, tags: control.hard}}
    abilities:
      nuke: {title: Nuke, cost: {mana: 80}, do: {cue: boom}}
      pact: {cost: {health: 100}, do: {cue: boom}}
      jab: {target: enemy, range: 2, cooldown: 5, blocked_by: control, do: {damage: 1}}
      finish: {target: enemy, requires: target.health < 20, do: {damage: 99}}
      slow: {cast_time: 2, lockout: {global: 3}, do: {cue: boom}}
"""


def test_a_refused_ability_says_why(arena):
    world, orc = arena(ABILITIES)
    mage = world.spawn(name="mage", abilities=["nuke", "pact", "jab", "finish", "slow"], position=(5, 0))

    def told(ability, target=None):
        refusal = mage.can_use(ability, target).refusal
        assert mage.use(ability, target).refusal == refusal
        return refusal.text, refusal.missing

    assert told("nuke") == ("Nuke costs 80 mana, and 30 is missing", 30)
    assert mage.use("nuke").refusal.pool == "mana"
    assert str(mage.use("nuke")) == "refused (cost): Nuke costs 80 mana, and 30 is missing"
    assert told("pact") == ("pact costs 100 health, and that would be the last of it", 0)
    assert told("jab", orc) == ("orc is 5 away, and jab reaches 2", 3)
    assert told("jab") == ("jab needs an enemy as its target", None)
    assert told("jab", (1, 2)) == ("jab needs an enemy as its target, which (1, 2) is not", None)
    assert told("finish", orc) == ("finish requires target.health < 20", None)
    assert str(orc.use("nuke").refusal) == "orc does not have Nuke"
    mage.position = (1, 0)
    assert mage.use("jab", orc).refusal is None
    world.tick(1)
    assert told("jab", orc) == ("jab is ready in 4 s", 4)
    mage.use("slow")
    assert told("nuke") == ("mage is still casting slow", None)
    world.tick(2.5)
    assert told("slow") == ("slow is locked for 0.5 s more, by the lockout global", 0.5)
    stun = mage.buffs.add("stun")
    refusal = mage.use("jab", orc).refusal
    assert (refusal.reason, refusal.buff, refusal.tag) == ("blocked", stun, "control")


def test_a_refused_effect_says_why(arena):
    world, orc = arena("""
        effects:
          burn: {tags: fire, duration: 3, merge: {max_stacks: 1, at_limit: deny}}
          doom: {requires: owner.health < 10}
          zap: {do: {damage: 1}}
          asbestos: {immune: fire}
          charm: {on: {buff.in: {if: "has(event, 'fire')", do: cancel}}}
          haste: {on: {buff.in: {set: {event.duration: 0}}}}
    """)

    def told(effect, **keywords):
        assert world.buffs.commit(orc, effect, **keywords) is None
        result = world.buffs.try_commit(orc, effect, **keywords)
        assert not result
        return result.reason, result.refusal.text, result.refusal.buff

    assert told("doom") == ("requires", "doom requires owner.health < 10", None)
    assert told("burn", stacks=0)[0] == "stacks"
    assert world.buffs.try_commit(orc, "zap")
    assert world.buffs.try_commit(orc, "burn").buff == world.buffs.query(orc, "burn")[0]
    assert told("burn")[0] == "full"
    haste = orc.buffs.add("haste")
    assert told("burn") == ("duration", "haste sets the duration of burn to 0", haste)
    haste.end()
    charm = orc.buffs.add("charm")
    assert told("burn") == ("cancelled", "charm cancels burn, in buff.in", charm)
    asbestos = orc.buffs.add("asbestos")
    assert told("burn") == ("immune", "asbestos makes orc immune to fire", asbestos)
    world.damage(orc, 1000)
    assert told("burn")[:2] == ("dead", "orc is dead")


def test_a_part_that_fails_or_is_hidden_is_not_guessed(arena):
    errors = []
    world, orc = arena(
        """
        stats: {wit: 1, ratio: 10 / wit, speed: 100, power: {base: 10, visible: owner}}
        effects: {drag: {modify: {speed: {add: -caster.power}}}}
        """,
        on_error=errors.append,
    )
    orc.buffs.add("drag", world.spawn(stats={"power": 44}))
    client = Client(Server(world))
    client.sync()
    seen = client.replica.actor(orc.id).explain("speed")
    assert (seen.value, math.isnan(seen.modifiers[0].amount), seen.complete) == (56, True, False)
    orc.set_base("wit", 0)
    assert "?  base: 10 / wit, where wit is 0" in orc.explain("ratio").text
    assert errors[0].place.path.startswith("stats.ratio")


def test_a_number_that_an_answer_hangs_on_is_not_rounded_away(arena):
    world, orc = arena("""
        stats: {wit: {base: 10, round: down}}
        effects: {nudge: {modify: {wit: {add: 0.999}}}}
        abilities: {poke: {range: 4.999, do: {damage: 1}}}
    """)
    orc.buffs.add("nudge")
    assert orc.explain("wit").text.endswith("= 10  10.999, rounded down")
    mage = world.spawn(abilities="poke", position=(5, 0))
    assert mage.use("poke", orc).refusal.text == "orc is 5 away, and poke reaches 4.999"


def test_a_past_hit_stays_as_it_was(arena):
    world, orc = arena("effects: {mail: {merge: {max_stacks: 9}, on: {damage.in: {add: {event.amount: -stacks}}}}}")
    orc.buffs.add("mail", stacks=2)
    hit = world.damage(orc, 10)
    orc.buffs.add("mail", world.spawn(), stacks=5)
    assert hit.steps[0].text == "mail x2 takes off 2, in damage.in"
