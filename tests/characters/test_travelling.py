"""What goes with an actor to another world, and what stays."""

import json

import pytest
from replicating import Client

import buffkit
from buffkit import BuffBase, HandlerError, MissingContentError, UsageError, World
from buffkit.net import Server


def names(actor):
    return [buff.name for buff in actor.buffs]


def listen(world):
    heard = []
    world.subscribe("Event", lambda sender, args: heard.append((args.name, sender and sender.name)))
    return heard


def test_pools_bases_and_abilities_come_along(arena, move):
    world, _ = arena("stats: {power: 1}\npools: {mana: {max: 50}}\nabilities: {bolt: {}}")
    hero = world.spawn(name="ann", title="Ann", meta={"icon": 2}, team="blue", tags="elf", position=(3, 4), radius=2)
    hero.set_base("power", 7)
    hero["mana"] = 20
    hero.grant("bolt", 3)
    cave, hero = move(world, hero)
    assert (hero.name, hero.title, hero.meta, hero.team, hero.has("elf")) == ("ann", "Ann", {"icon": 2}, "blue", True)
    assert (hero["power"], hero["mana"], hero.abilities, hero.position, hero.radius) == (7, 20, {"bolt": 3}, (3, 4), 2)
    assert (cave.actors, hero.id) == ([hero], 2)


def test_charges_cooldowns_and_lockouts_go_on(arena, move):
    world, orc = arena("abilities: {dash: {charges: 3, cooldown: 10}, potion: {lockout: {potions: 60}}}")
    for ability in ("dash", "dash", "potion"):
        orc.grant(ability)
        orc.use(ability)
    world.tick(4)
    cave, orc = move(world, orc)
    assert (orc.charges("dash"), orc.cooldown("dash"), orc.lockout("potion")) == (1, 6, 56)
    cave.tick(6)
    assert (orc.charges("dash"), orc.cooldown("dash"), orc.lockout("potion")) == (2, 10, 50)


def test_the_tick_rhythm_and_each_stacks_timer_go_on(arena, move):
    world, orc = arena("""
        effects:
          poison: {duration: 5, period: 2, merge: {max_stacks: 9, expire: each}, on: {period: {damage: stacks}}}
    """)
    orc.buffs.add("poison")
    world.tick(1.5)
    orc.buffs.add("poison")
    cave, orc = move(world, orc)
    cave.tick(0.5)
    assert orc["health"] == 98
    cave.tick(3)
    assert [(buff.stacks, buff.remaining) for buff in orc.buffs] == [(1, 1.5)]


def test_a_spent_cheat_death_stays_spent(arena, move):
    world, orc = arena("effects: {cheat: {on: {damage.lethal: {cooldown: 60, do: cancel}}}}")
    orc.buffs.add("cheat")
    world.damage(orc, 500)
    cave, orc = move(world, orc, elapsed=59)
    later = cave.fork()
    later.tick(1)
    assert (cave.damage(orc, 500).killed, later.damage(later.actor(orc.id), 500).killed) == (True, False)


def test_moving_raises_no_event_and_applies_no_spawn_effect(arena):
    world, orc = arena("""
        stats: {gold: 0}
        rules: [gift]
        effects: {gift: {on: {created: {add: {owner.gold: 1}}, destroyed: {add: {owner.gold: 10}}}}}
    """)
    cave = World(world.content)
    here, there = listen(world), listen(cave)
    copy = orc.save()
    assert (orc.leave(), world.actors, orc.dead) == (copy, [], True)
    orc = cave.adopt(copy)
    assert (orc["gold"], names(orc), here, there) == (1, ["gift"], [], [])
    cave.damage(orc, 500)
    orc.revive(5)
    assert (orc["gold"], names(orc)) == (12, ["gift"])


def test_each_delay_runs_in_one_world_only(arena):
    world, orc = arena("""
        effects: {echo: {do: {after: 2, do: {cue: echo}}}}
        abilities:
          rest: {do: {after: 3, do: {cue: rest}}}
          bomb: {target: enemy, do: {after: 3, do: [{damage: 30}, {cue: bomb}]}}
    """)
    hero = world.spawn(abilities=["rest", "bomb"])
    hero.buffs.add("echo", orc)
    hero.use("rest")
    hero.use("bomb", orc)
    world.tick(1)
    cave = World(world.content)
    cave.adopt(hero.leave())
    cues = []
    for each in (world, cave):
        each.on_cue(lambda cue, each=each: cues.append((each, cue.name, cue.time)))
        each.tick(9)
    assert (cues, orc["health"]) == ([(world, "bomb", 3), (cave, "echo", 1), (cave, "rest", 2)], 70)


def test_logging_out_rerolls_nothing(arena, move):
    world, orc = arena("effects: {a: {vars: {n: roll(1000)}}, b: {vars: {n: roll(1000)}}}")
    orc.buffs.add("a")
    stayed = world.fork().actor(orc.id)
    cave, orc = move(*move(world, orc))

    def rolls(actor):
        return [actor.buffs.add(name).vars["n"] for name in "abab"]

    reseeded = cave.fork(seed=5).actor(orc.id)
    assert rolls(orc) == rolls(stayed) != rolls(reseeded)


class Tally(BuffBase):
    def on_create(self):
        self.foes = []
        self.seconds = 0

    @buffkit.on("damage.taken")
    def count(self, sender, args):
        self.foes.append(args.source)

    def on_tick(self, dt):
        self.seconds += dt

    def on_remove(self, reason):
        raise AssertionError(reason)


def test_a_script_comes_along(arena, move):
    world, orc = arena("effects: {tally: {script: tally}}", scripts={"tally": Tally})
    orc.buffs.add("tally")
    world.damage(orc, 1, world.spawn(name="elf"))
    cave, orc = move(world, orc, elapsed=30)
    cave.damage(orc, 1, orc)
    cave.tick(1)
    world.tick(1)
    (tally,) = orc.buffs
    assert ([foe.name for foe in tally.script.foes], tally.script.seconds) == (["elf", "orc"], 31)
    assert (tally.script.world, tally.script.foes[1]) == (cave, orc)


TIES = """
    stats: {max_health: 100}
    effects:
      warmth: {modify: {max_health: {add: 50}}}
      bond: {on: {created: {apply: mark, to: caster, link: true}}}
      ward: {on: {created: {apply: mark, link: true}}}
      mark: {}
    abilities: {pray: {cast_time: 5}}
    areas: {fire: {radius: 3, affects: all, aura: warmth}}
"""


def test_casts_auras_and_links_stay_behind_and_end_as_at_a_despawn(arena, move):
    world, orc = arena(TIES)
    hero = world.spawn(abilities="pray", position=(9, 0), effects="ward")
    world.place_area("fire", hero)
    orc.buffs.add("bond", hero)
    hero.buffs.add("bond", orc)
    world.heal(hero, 50)
    hero.use("pray")
    ends = []
    for event in ("effect.destroyed", "ability.interrupted"):
        world.subscribe(event, lambda sender, args: ends.append((sender.name, args.reason)))
    _, hero = move(world, hero)
    assert ends == [("pray", "despawned"), ("mark", "despawned"), ("warmth", "despawned"), ("mark", "link")]
    assert (names(hero), hero.casting, hero["health"], names(orc)) == (["ward", "mark", "bond"], None, 100, ["bond"])
    hero.buffs.remove("ward")
    assert names(hero) == ["bond"]


def test_areas_of_the_new_world_find_the_newcomer(arena):
    world, orc = arena(TIES)
    cave = World(world.content)
    cave.place_area("fire", (20, 0))
    assert names(cave.adopt(orc.save())) == []
    near = cave.adopt(orc.save(), position=(21, 0), team="blue")
    assert (names(near), near.team) == (["warmth"], "blue")


def test_a_change_of_dormancy_on_arrival_is_raised(arena):
    world, orc = arena("""
        effects:
          warmth: {}
          shiver: {while: "not has(owner, 'warmth')", on: {woke: {damage: 5}}}
        areas: {fire: {radius: 3, affects: all, aura: warmth}}
    """)
    world.place_area("fire", orc)
    orc.buffs.add("shiver")
    cave = World(world.content)
    orc = cave.adopt(orc.leave())
    assert (orc["health"], cave.adopt(orc.leave())["health"]) == (95, 95)


CURSE = """
    stats: {power: 10, armour: 0, doom: power * 2}
    effects:
      rage: {tags: angry, modify: {power: {add: 20}}}
      curse:
        period: 1
        modify: {armour: {add: "base(caster, 'power') - caster.doom"}}
        on: {period: [{damage: "caster.health / 10 if has(caster, 'angry') else 0"}, {heal: 5, to: caster}]}
      grip: {until: caster.dead}
"""


@pytest.fixture
def cursed(arena):
    world, orc = arena(CURSE)
    witch = world.spawn(name="witch", title="The Witch", team="blue", tags="human", effects="rage")
    witch["health"] = 70
    orc.buffs.add("curse", witch)
    orc.buffs.add("grip", witch)
    orc.buffs.add("rage", orc)
    return world, orc, witch


def test_references_to_what_stays_behind_remain_readable(arena, move):
    world, orc = arena("""
        effects: {notes: {vars: {shot: none, zone: none}}}
        projectiles: {arrow: {speed: 2, vars: {bite: 4}}}
        areas: {pit: {radius: 1, duration: 9, affects: all}}
    """)
    shot, zone = world.launch("arrow", (0, 50), at=(0, 10)), world.place_area("pit", orc)
    orc.buffs.add("notes", vars={"shot": shot, "zone": zone})
    world.tick(1)
    cave, orc = move(world, orc)
    cave.tick(1)
    shot, zone = next(iter(orc.buffs)).vars.values()
    assert (shot.ended, shot.position, shot.vars["bite"], zone.remaining) == (True, (0, 12), 4, 8)
    assert (cave.projectiles, cave.areas) == ([], [])


def test_the_dead_arrive_dead(arena, move):
    world, orc = arena("effects: {soul: {survives_death: true}}")
    orc.buffs.add("soul")
    world.damage(orc, 500)
    cave, orc = move(world, orc, elapsed=5)
    assert (orc.dead, names(orc), cave.actors) == (True, ["soul"], [orc])
    orc.revive(10)
    assert orc["health"] == 10


def test_changed_content_is_handled_as_in_a_reload(arena):
    world, orc = arena("effects: {burn: {duration: 9}, chill: {}}")
    orc.buffs.add("burn")
    orc.buffs.add("chill")
    world.tick(1)
    blaze = {"period": 1, "vars": {"heat": 3}, "on": {"period": {"damage": "heat"}}}
    cave = World(buffkit.load({"effects": {"blaze": blaze}, "pools": {"mana": {"max": 5}}}))
    before = cave.checksum()
    with pytest.raises(MissingContentError, match="the effect 'chill', used by orc"):
        cave.adopt(orc.save(), renames={"effects": {"burn": "blaze"}})
    assert cave.checksum() == before
    orc = cave.adopt(orc.save(), renames={"effects": {"burn": "blaze"}}, drop=True, elapsed=2)
    assert ([(buff.name, buff.remaining) for buff in orc.buffs], orc["health"], orc["mana"]) == ([("blaze", 6)], 94, 5)


def test_who_cannot_leave(arena):
    world, orc = arena()
    with pytest.raises(UsageError, match="environment"):
        world.environment.leave()
    stop = world.subscribe("damage.taken", lambda sender, args: orc.leave())
    with pytest.raises(HandlerError, match="from inside a handler"):
        world.damage(orc, 1)
    stop()
    orc.leave()
    with pytest.raises(UsageError, match="no longer in this world"):
        orc.leave()


def test_a_handler_that_fails_at_the_leaving_does_not_lose_the_data(arena):
    world, orc = arena("abilities: {pray: {cast_time: 5, on: {interrupted: {damage: caster.summoner.health}}}}")
    orc.grant("pray")
    orc.use("pray")
    data = orc.save()
    with pytest.raises(HandlerError):
        orc.leave()
    assert (world.actors, orc.leave()) == ([], data)


def test_a_subscriber_may_adopt(arena):
    world, orc = arena()
    data = orc.save()
    world.subscribe("died", lambda sender, args: world.adopt(data, elapsed=1))
    world.damage(orc, 500)
    assert [actor["health"] for actor in world.actors] == [0, 100]


def test_a_recording_holds_adoptions_and_departures(cursed, tmp_path):
    world, orc, witch = cursed
    with buffkit.record(world, tmp_path / "game.jsonl"):
        twin = world.adopt(orc.save(), elapsed=3, team="green", position=(1, 2), renames={"effects": {}})
        world.damage(orc, 1, next(iter(twin.buffs)).caster)
        witch.leave()
        world.tick(2)
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").checksum() == world.checksum()
    assert json.dumps(world.save()).count("witch") == 2


def test_what_counted_a_casters_turns_goes_on_by_the_actors_own(arena, move):
    world, orc = arena("""
        effects:
          hex: {duration: 2, clock: {event: turn.end, of: caster}}
          doom: {do: {after: 2, clock: {event: turn.end, of: caster}, do: {damage: 10}}}
    """)
    witch = world.spawn()
    for name in ("hex", "doom"):
        orc.buffs.add(name, witch)
    orc.player = True
    world.emit("turn.end", witch)
    cave, orc = move(world, orc, elapsed=60)
    assert (names(orc), orc["health"], orc.player, world.save()["timers"]) == (["hex"], 100, True, [])
    cave.emit("turn.end", orc)
    assert (names(orc), orc["health"]) == ([], 90)


def test_a_player_who_is_away_answers_with_the_default(arena, move):
    world, orc = arena("effects: {fast: {period: 1, on: {period: [{ask: eat, as: eats}, {if: eats, damage: 1}]}}}")
    orc.buffs.add("fast")
    orc.player = True
    cave, orc = move(world, orc, elapsed=10)
    assert (orc["health"], cave.question) == (90, None)
    cave.tick(1)
    assert cave.question.actor == orc


def test_clients_see_a_spawn_and_a_despawn(cursed):
    world, orc, _ = cursed
    cave = World(world.content)
    client = Client(Server(cave)).sync()
    orc = cave.adopt(orc.leave())
    seen = client.sync()[orc]
    assert (seen["armour"], [buff.caster.title for buff in seen.buffs]) == (-50, ["The Witch", "The Witch", "orc"])
    orc.leave()
    assert client.sync().replica.actors == []


def test_a_caster_that_stays_is_a_stand_in_with_the_numbers_that_it_had(cursed, move):
    world, orc, witch = cursed
    cave, orc = move(world, orc)
    witch.buffs.remove("rage")
    cave.tick(1)
    curse, _grip, rage = orc.buffs
    stand_in = curse.caster
    assert (stand_in.name, stand_in.team, stand_in.has("human"), stand_in["health"]) == ("witch", "blue", True, 70)
    assert (orc["armour"], orc["health"], rage.caster, cave.actors) == (-50, 93, orc, [orc])


def test_the_buffs_that_a_leaver_gave_keep_reading_its_numbers(cursed):
    world, orc, witch = cursed
    witch.leave()
    world.tick(1)
    assert (orc["armour"], orc["health"], names(orc)) == (-50, 93, ["curse", "rage"])
