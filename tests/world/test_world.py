import math

import pytest

import buffkit
from buffkit import Events, GameplayTag, World

GAME = """
stats: {power: 10, speed: 100}
pools: {mana: {max: 50}}
events:
  attack.out: {bonus: 0}
  damage: {pierce: 0}
effects:
  ward: {shield: 5, immune: fire}
  dodge: {on: {damage.in: {if: event.pierce == 0, do: cancel}}}
  bless: {on: {attack.out: {add: {event.bonus: 3}}}}
  haste: {duration: 1, modify: {speed: {add: 50}}}
  crit: {on: {turn.end: {cue: crit, with: {roll: random()}, to: owner}}}
  proc: {on: {turn.end: {let: {wasted: random()}}}}
abilities:
  bolt: {target: enemy, cost: {mana: 20}, cooldown: 3, lockout: {gcd: 1}, do: {launch: bolt}}
  chant: {cast_time: 2, channel: {duration: 3}}
  gamble: {requires: chance(50%)}
projectiles:
  bolt: {speed: 10, on: {hit: {damage: 10 * level}}}
areas:
  cone: {radius: 6, arc: 90, duration: 2}
actors:
  mage: {title: Mage, team: blue, position: [-10, 0], stats: {power: 20}, abilities: [bolt, chant, gamble]}
"""


def test_spawn_keywords_go_on_top_of_the_definition(arena):
    world, orc = arena(GAME)
    mage = world.spawn("mage", name="Ann", stats={"speed": 5}, pools={"mana": 7}, tags="undead", abilities={"bolt": 3})
    assert (mage.name, mage.title, mage.team, mage.position, mage.radius) == ("Ann", "Mage", "blue", (-10, 0), 0.5)
    assert (mage["power"], mage["speed"], mage["mana"], mage.has("undead")) == (20, 5, 7, True)
    assert mage.abilities == {"bolt": 3, "chant": 1, "gamble": 1}
    assert world.actors == [orc, mage]
    assert world.actor(mage.id) is mage


def test_use_says_why_it_was_refused_and_can_use_only_asks(arena):
    world, orc = arena(GAME)
    mage = world.spawn("mage")
    assert mage.can_use("bolt", orc)
    assert mage["mana"] == 50
    assert mage.use("bolt").reason == "target"
    assert mage.use("bolt", orc)
    refused = mage.use("bolt", orc)
    assert (bool(refused), refused.reason, orc.use("bolt", mage).reason) == (False, "cooldown", "unknown")
    assert (mage.cooldown("bolt"), mage.charges("bolt"), mage.lockout("bolt"), mage["mana"]) == (3, 0, 1, 30)


def test_can_use_spends_no_roll(arena):
    world, _ = arena(GAME)
    mage = world.spawn("mage")
    answers = [(bool(mage.can_use("gamble")), bool(mage.use("gamble"))) for _ in range(30)]
    assert set(answers) == {(True, True), (False, False)}


def test_a_cast_shows_its_progress(arena):
    world, _ = arena(GAME)
    mage = world.spawn("mage")
    cast = mage.use("chant").cast
    world.tick(0.5)
    assert (mage.casting, cast.target, cast.channelling, cast.duration, cast.remaining) == (cast, mage, False, 2, 1.5)
    world.tick(2.5)
    assert (cast.channelling, cast.duration, cast.remaining) == (True, 3, 2)
    mage.interrupt()
    assert (mage.casting, cast.ended) == (None, True)


def test_damage_and_healing_say_what_happened(arena):
    world, orc = arena(GAME)
    orc.buffs.add("ward")
    assert world.damage(orc, 9, tags=["fire"]).reason == "immune"
    hit = world.damage(orc, 12)
    assert (bool(hit), hit.raw, hit.absorbed, hit.amount, hit.killed) == (True, 12, 5, 7, False)
    healed = world.heal(orc, 10)
    assert (healed.amount, healed.excess) == (7, 3)
    orc.buffs.add("dodge")
    assert world.damage(orc, 1).reason == "cancelled"
    assert world.damage(orc, 1, skip="in").amount == 1
    blow = world.damage(orc, 120, fields={"pierce": 1})
    assert (blow.amount, blow.excess, blow.killed, world.heal(orc, 1).reason) == (99, 21, True, "dead")


def test_the_host_does_what_actions_do(arena):
    world, orc = arena(GAME)
    orc["mana"] = 70
    orc.set_base("power", 3)
    orc.grant("chant", 2)
    assert (orc["mana"], orc["power"], orc.base("power"), orc.abilities) == (50, 3, 3, {"chant": 2})
    orc.revoke("chant")
    orc["health"] = 0
    assert (orc.dead, orc.abilities) == (True, {})
    orc.revive(30)
    mage = world.spawn("mage")
    mage.cast("bolt", orc, level=2)
    mage.use("bolt", orc)
    mage.recharge("bolt", 1)
    assert mage.cooldown("bolt") == 2
    world.tick(1)
    assert orc.dead
    orc.despawn()
    orc.revive(30)
    assert (orc.dead, world.actors) == (True, [mage])


def test_projectiles_and_areas_can_be_made_and_drawn(arena):
    world, orc = arena(GAME)
    mage = world.spawn("mage")
    shot = world.launch("bolt", orc, mage)
    cone = world.place_area("cone", (0, -3), mage, toward=orc)
    world.tick(0.5)
    assert (world.projectiles, shot.position, shot.velocity, shot.target) == ([shot], (-5, 0), (10, 0), orc)
    assert (world.areas, cone.shape, cone.heading, cone.remaining, cone.inside) == ([cone], "cone", 90, 1.5, [orc])
    shot.redirect(mage, caster=orc)
    cone.end()
    world.tick(0.5)
    assert (world.projectiles, world.areas, mage["health"], shot.position) == ([], [], 90, (-9.5, 0))


def test_a_dead_summon_leaves_the_list_and_comes_back_if_revived(arena):
    world, orc = arena(GAME)
    pet = world.spawn(summoner=orc, duration=1)
    other = world.spawn()
    world.tick(1)
    assert (pet.dead, pet.team, world.actors) == (True, "red", [orc, other])
    pet.revive(5)
    assert world.actors == [orc, pet, other]


def test_emit_gives_back_what_the_listeners_made_of_it(arena):
    world, orc = arena(GAME)
    orc.buffs.add("bless")
    assert world.emit("attack.out", world.spawn(), orc, fields={"bonus": 1})["bonus"] == 4
    assert world.emit("attack.out")["bonus"] == 3
    world.emit(Events.TURN_START, orc)
    assert world.acting == orc
    with pytest.raises(buffkit.UsageError, match="cannot be emitted"):
        world.emit("damage.taken", orc)


def test_teams_can_be_asked_and_changed(arena):
    world, orc = arena("teams: {red: {neutral: critters}}")
    hare = world.spawn(team="critters")
    assert (orc.is_ally(hare), orc.is_enemy(hare)) == (False, False)
    hare.team = "red"
    assert orc.is_ally(hare)


def test_watch_reports_a_number_once_for_each_settling(arena):
    world, orc = arena(GAME)
    speeds, healths = [], []
    orc.watch("speed", lambda old, new: speeds.append((old, new)))
    stop = orc.watch("health", lambda old, new: healths.append((old, new)))
    orc.buffs.add("haste")
    world.damage(orc, 5)
    stop()
    world.damage(orc, 5)
    world.tick(2)
    assert (speeds, healths) == ([(100, 150), (150, 100)], [(100, 95)])


@pytest.mark.parametrize("event", [Events.EFFECT_CREATED, "effect.created", "effect", GameplayTag("event.effect")])
def test_a_subscription_takes_a_tag_a_parent_or_a_name(arena, event):
    world, orc = arena(GAME)
    heard = []
    stop = world.subscribe(event, lambda sender, args: heard.append((sender, args.tag, args.target)))
    haste = orc.buffs.add("haste")
    stop()
    stop()
    orc.buffs.add("haste")
    assert heard == [(haste, Events.EFFECT_CREATED, orc)]


def test_every_event_has_a_description_and_typed_arguments(arena):
    tags = [tag for tag in vars(Events).values() if isinstance(tag, GameplayTag)]
    assert all(tag.description and issubclass(tag.args, buffkit.EventArgs) for tag in tags)
    assert Events.EFFECT_STACKS_CHANGED.matches("Event.Effect")
    world, orc = arena("effects: {rage: {merge: {max_stacks: 5}}}")
    heard = []
    world.subscribe(Events.EFFECT_STACKS_CHANGED, lambda sender, args: heard.append((type(args), args.old, args.new)))
    orc.buffs.add("rage")
    orc.buffs.add("rage", stacks=2)
    assert heard == [(buffkit.StackCountChanged, 1, 3)]


def test_a_subscriber_can_change_or_cancel_what_is_pending(arena):
    world, orc = arena(GAME)
    world.subscribe(Events.DAMAGE_IN, lambda sender, args: setattr(args, "amount", args.amount * 2))
    world.subscribe(Events.BUFF_IN, lambda sender, args: args.cancel())
    assert (world.damage(orc, 5).amount, orc.buffs.add("haste")) == (10, None)


def test_a_subscribers_calls_join_the_settling_in_progress(arena):
    world, orc = arena(GAME)
    heard = []

    def retaliate(sender, args):
        world.heal(orc, 1)
        heard.append("called")

    world.subscribe("damage.taken", retaliate)
    world.subscribe("heal.taken", lambda sender, args: heard.append("healed"))
    world.damage(orc, 5)
    assert heard == ["called", "healed"]


def rolls(world, effects):
    actor = world.spawn(effects=effects)
    cues = []
    world.on_cue(cues.append)
    for _ in range(3):
        world.emit("turn.end", actor)
    assert {(cue.name, cue.target, cue.sender.name) for cue in cues} == {("crit", actor, "crit")}
    return [cue.values["roll"] for cue in cues]


def test_one_proc_never_changes_the_rolls_of_another(write):
    content = buffkit.load(write(GAME))
    assert rolls(World(content, 5), ["crit"]) == rolls(World(content, 5), ["proc", "crit"])
    assert rolls(World(content, 5), ["crit"]) != rolls(World(content, 6), ["crit"])
    fresh = World(content)
    assert rolls(fresh, ["crit"]) == rolls(World(content, fresh.seed), ["crit"])


BAD_CALLS = {
    "negative dt": lambda world, orc, alien: world.tick(-1),
    "nan dt": lambda world, orc, alien: world.tick(math.nan),
    "infinite dt": lambda world, orc, alien: world.tick(math.inf),
    "text dt": lambda world, orc, alien: world.tick("1"),
    "negative damage": lambda world, orc, alien: world.damage(orc, -1),
    "infinite healing": lambda world, orc, alien: world.heal(orc, math.inf),
    "nan pool": lambda world, orc, alien: orc.__setitem__("mana", math.nan),
    "nan position": lambda world, orc, alien: setattr(orc, "position", (math.nan, 0)),
    "short position": lambda world, orc, alien: world.spawn(position=(1,)),
    "level 0": lambda world, orc, alien: orc.buffs.add("haste", level=0),
    "no owner": lambda world, orc, alien: world.buffs.commit(None, "haste"),
    "alien owner": lambda world, orc, alien: world.buffs.commit(alien, "haste"),
    "alien caster": lambda world, orc, alien: orc.buffs.add("haste", alien),
    "alien target": lambda world, orc, alien: orc.use("bolt", alien),
    "alien buff": lambda world, orc, alien: orc.buffs.remove(alien.buffs.add("haste")),
    "writing a stat": lambda world, orc, alien: orc.__setitem__("power", 1),
    "unknown stat": lambda world, orc, alien: world.spawn(stats={"powr": 1}),
    "unknown event": lambda world, orc, alien: world.subscribe("damage.takn", print),
    "unknown actor": lambda world, orc, alien: world.actor(99),
}


@pytest.mark.parametrize("call", BAD_CALLS.values(), ids=BAD_CALLS)
def test_a_bad_call_raises_before_anything_changes(arena, call):
    world, orc = arena(GAME)
    with pytest.raises(buffkit.UsageError):
        call(world, orc, World(world.content).spawn())
    assert (world.time, world.actors, orc["health"], orc["mana"], len(orc.buffs)) == (0, [orc], 100, 50, 0)
    assert world.spawn().id == 2


def test_an_interface_can_read_a_pools_maximum_and_a_whole_cooldown(arena):
    world, orc = arena("""
        stats: {wit: 4}
        pools: {mana: {max: 10 * wit}}
        abilities: {zap: {target: self, vars: {rest: caster.wit}, cooldown: "rest + level", do: {cue: zap}}}
    """)
    orc.grant("zap", 2)
    assert (orc.maximum("mana"), orc.full_cooldown("zap"), world.content.info("abilities", "zap").target) == (
        40,
        6,
        "self",
    )
    orc.use("zap")
    orc.set_base("wit", 1)
    world.tick(1)
    assert (orc.maximum("mana"), orc.cooldown("zap"), orc.full_cooldown("zap")) == (10, 5, 5)
