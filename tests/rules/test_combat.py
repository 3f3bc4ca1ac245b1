"""The combat rules as a host sees them. The rules themselves are in rulings/combat."""

import json
import math

import pytest
from manual import blocks
from places import ROOT

import buffkit
from buffkit import HandlerError, RunawayError, UnknownNameError, World, balance

GEMS = """
pools: {mana: {max: 100}}
effects:
  cheap:
    description: "{modify_abilities.spell.cost.mana.add} mana"
    modify_abilities: {spell: {cost.mana: {add: -5}}}
  dear: {modify_abilities: {bolt: {cost.mana: {multiply: 8}, vars.harm: {add: 5}, level: {add: 1.5}}}}
  blood: {tags: [magic], modify_abilities: {bolt: {cost.health: {add: 7}, cooldown: {override: 9}}}}
  antimagic: {suppress: [magic]}
abilities:
  bolt:
    description: "{harm} for {cost.mana} at level {level}"
    tags: [spell]
    target: enemy
    cost: {mana: 20}
    cooldown: 2
    vars: {harm: 10}
    do: {damage: harm}
"""


def test_costs_refusals_tooltips_and_previews_have_the_modified_numbers(arena):
    world, orc = arena(GEMS)
    mage = world.spawn(abilities=["bolt"])
    assert mage.cost("bolt") == {"mana": 20}
    cheap = mage.buffs.add("cheap")
    mage.buffs.add("blood")
    assert (mage.cost("bolt"), mage.full_cooldown("bolt")) == ({"mana": 15, "health": 7}, 9)
    assert cheap.tooltip().text == "-5 mana"
    mage.buffs.add("dear")
    assert "costs 120 mana" in str(mage.can_use("bolt", orc).refusal)
    assert world.tooltip("abilities", "bolt", caster=mage).text == "15 for 120 at level 2"
    mage.buffs.add("cheap")
    assert mage.preview("bolt", orc)[orc].damage.mean == 15


def test_a_number_of_an_ability_is_explained(arena):
    world, _ = arena(GEMS)
    mage = world.spawn(name="mage", abilities=["bolt"], effects=["dear", "cheap", "blood", "antimagic"])
    cost = mage.explain("bolt", "cost.mana")
    assert (cost.base, [part.buff.name for part in cost.modifiers], cost.value) == (20, ["cheap", "dear"], 120)
    assert cost.text.startswith("mage's bolt.cost.mana is 120")
    cooldown = mage.explain("bolt", "cooldown")
    assert (cooldown.value, cooldown.ignored[0].reason, cooldown.ignored[0].by.name) == (2, "suppressed", "antimagic")
    assert [mage.explain("bolt", field).value for field in ("level", "vars.harm", "range")] == [2, 15, math.inf]
    with pytest.raises(UnknownNameError, match=r"did you mean 'cost\.mana'"):
        mage.explain("bolt", "cost.manna")


def test_modifiers_are_found_among_many_buffs(arena):
    world, _ = arena(GEMS)
    mage = world.spawn(abilities=["bolt"], effects=["blood"] * 20 + ["cheap"])
    assert mage.cost("bolt") == {"mana": 15, "health": 140}
    mage.buffs.add("antimagic")
    assert mage.cost("bolt") == {"mana": 15}


PARTS = """
effects:
  fireproof: {immune: [fire]}
  ward: {shield: 3}
  sharp: {on: {damage.out: {if: "has(event, 'slashing')", modify: {event.amount: {multiply: 2, add: 1}}}}}
"""


def test_a_hit_in_parts_is_logged_and_explained_part_by_part(arena):
    world, orc = arena(PARTS)
    hero = world.spawn(name="hero", effects=["sharp"])
    orc.buffs.add("fireproof")
    orc.buffs.add("ward")
    log = buffkit.CombatLog(world)
    hit = world.damage(orc, {"fire": 6, "cold": 4, "slashing": 8}, hero)
    assert (hit.raw, hit.absorbed, hit.amount) == (12, 3, 19)
    assert [(step.kind, step.text.partition(":")[0], step.after) for step in hit.steps] == [
        ("shield", "cold", 9),
        ("modifier", "slashing", 10),
        ("modifier", "slashing", 19),
    ]
    assert "orc takes no fire damage from hero (immune)" in str(log)
    assert world.damage(orc, {"fire": 6}).reason == "immune"


@pytest.mark.parametrize("parts", [{}, {"fire": -1}, {"fire..": 1}, {"fire": "much"}])
def test_bad_parts_from_the_host_are_refused(arena, parts):
    world, orc = arena()
    with pytest.raises(buffkit.UsageError):
        world.damage(orc, parts)


def test_subscribers_see_an_event_with_its_modifiers_applied(arena):
    world, orc = arena(PARTS)
    seen = []
    world.subscribe("damage.out", lambda sender, args: seen.append(args.amount))
    world.damage(orc, 4, world.spawn(effects=["sharp"]), "slashing")
    assert seen == [10]


def test_the_tree_of_causes_shows_a_handler_that_was_passed_over(arena):
    world, orc = arena("effects: {echo: {on: {damage.taken: {repeat: 1, do: {damage: 1}}}}}")
    orc.buffs.add("echo")
    log = buffkit.CombatLog(world)
    world.damage(orc, 10)
    assert log.explain().count("passed over: echo on orc, on damage.taken, which caused this itself") == 1
    assert "passed over" not in str(log)


@pytest.mark.parametrize(
    "effect",
    [
        "{on: {created: {heal: 1}, heal.taken: {repeat: inf, do: {heal: 1}}}}",
        "{on: {created: {heal: 1}, heal.taken: {repeat: inf, do: {after: 0, do: {heal: 1}}}}}",
        "{do: {apply: {name: this.name}}}",
        "{team: \"'blue'\", while: owner.team == 'red'}",
        "{area: halo, while: \"not has(owner, 'lit')\"}",
    ],
)
def test_what_would_go_on_for_ever_is_cut_and_reported(arena, effect):
    errors = []
    halo = "areas: {halo: {radius: 1, affects: allies, aura: lit}}"
    _, orc = arena(f"{halo}\neffects: {{lit: {{}}, endless: {effect}}}", on_error=errors.append)
    orc.buffs.add("endless")
    assert [type(error) for error in errors] == [RunawayError]
    assert orc.team == "red"


@pytest.mark.parametrize("action", ["apply", "cast", "launch", "area", "spawn"])
def test_an_unknown_name_from_a_formula_is_a_handlers_error(arena, action):
    _, orc = arena(f"effects: {{try: {{vars: {{what: \"'nonesuch'\"}}, do: {{{action}: {{name: what}}}}}}}}")
    with pytest.raises(HandlerError, match=r"yaml:1:.*unknown \w+ 'nonesuch'"):
        orc.buffs.add("try")


def test_macros_that_multiply_are_refused(problems):
    doubling = "".join(f"  m{n}: {{do: [{{run: m{n + 1}}}, {{run: m{n + 1}}}]}}\n" for n in range(14))
    (problem,) = problems(f"macros:\n{doubling}  m14: {{do: {{cue: hi}}}}\nabilities: {{a: {{do: {{run: m0}}}}}}")
    assert "abilities.a.do" in problem and "limit of 2,000 runs" in problem


def test_a_mistake_is_told_once_however_many_inherit_or_run_it(problems):
    found = problems("""
        macros:
          m: {do: {damage: nonesuch}}
        abilities:
          a: {do: {run: m}, cooldown: nothing}
          b: {is: a}
          c: {do: {run: m}}
    """)
    assert [problem.split(":")[1] for problem in found] == ["2", "4"]


def test_the_new_names_give_way_to_a_hosts_own(arena):
    called = []

    def verb(context, value: float):
        called.append(value)

    _, orc = arena(
        "effects: {e: {vars: {uses: 3}, do: [{run: sum(1)}, {modify: log(uses)}, {copy: 5}, {apply: f}]}, f: {}}",
        verbs={"run": verb, "modify": verb, "copy": verb},
        functions={"sum": lambda x: x + 1, "log": lambda x: x},
    )
    orc.buffs.add("e")
    assert called == [2, 3, 5] and orc.has("f")


WARNED = {
    "tags: [fire]": "effects: {ward: {immune: [fire]}, burn: {tags: [fire.dot], do: {damage: 1}}}",
    "tags: [hit, fire]": """
        effects: {ward: {shield: {amount: 1, if: "has(event, 'fire')"}}}
        abilities: {a: {tags: [fire], do: {damage: 1, tags: [hit]}}}""",
    "to: caster": "abilities: {a: {target: point, do: {damage: 1}}}",
    "{name: element}": "abilities: {a: {vars: {element: \"'fire'\"}, do: {damage: 1, tags: [element]}}}",
    "repeat: 1": "events: {attack: {}}\neffects: {flurry: {on: {attack: {if: chance(20%), emit: attack}}}}",
    "{is: wolf}": "actors: {wolf: {}}\nscenarios: {s: {actors: {wolf: {}}}}",
}
QUIET = [
    "effects: {ward: {immune: [fire]}, burn: {tags: [fire], do: {damage: {fire: 1}}}}",
    "effects: {ward: {immune: [burn]}, burn: {do: {damage: 1}}}",
    "abilities: {a: {target: point, do: [{damage: 1, to: caster}, {cue: hi}, {recharge: a}]}}",
    "effects: {thorns: {on: {damage.taken: {repeat: 0, do: {damage: 1, to: event.source}}}}}",
    "effects: {link: {on: {damage.taken: {if: \"not has(event, 'shared')\", damage: 1, tags: [shared]}}}}",
    "actors: {wolf: {}}\nscenarios: {s: {actors: {wolf: {team: red}}}}",
]


@pytest.mark.parametrize("spelling", WARNED)
def test_a_slip_is_warned_of_with_the_spelling_that_was_meant(write, spelling):
    (warning,) = buffkit.load(write(WARNED[spelling])).warnings
    assert spelling in warning.message and warning.line


def test_good_content_gets_no_warning(write):
    recipes = blocks(ROOT / "docs" / "cookbook.md", "yaml")
    games = [*ROOT.glob("examples/*/content"), ROOT / "src" / "buffkit" / "samples" / "demo.yaml"]
    of_the_dungeon = {"tiles_toward": lambda walker, goal: []}
    contents = [buffkit.load(source, functions=of_the_dungeon) for source in [*map(write, QUIET + recipes), *games]]
    warnings = [warning for content in contents for warning in content.warnings]
    # A recipe may test for a tag that the rest of a game would give.
    assert [str(warning) for warning in warnings if "is tested, but nothing" not in warning.message] == []


CONTROL = """
stats: {armour: 0}
effects:
  charm: {duration: 100, team: caster.team}
  devotion: {area: halo}
  guard: {modify: {armour: {add: 5}}}
  antimagic: {suppress: [magic]}
  item: {}
areas:
  halo: {radius: 3, affects: allies, aura: guard, reoffer: 1}
  song: {radius: 3, aura: charm}
"""


def test_a_charm_and_a_carried_area_travel_but_a_charming_aura_does_not(arena):
    world, orc = arena(CONTROL)
    hero, squire = world.spawn(team="blue", effects=["devotion"]), world.spawn(team="blue", position=(9, 0))
    world.buffs.commit(hero, "charm", caster=orc)
    world.place_area("song", squire, orc)
    assert squire.team == "red"
    cave = World(world.content)
    hero, squire = (cave.adopt(json.loads(json.dumps(each.leave())), elapsed=40) for each in (hero, squire))
    assert [area.name for area in world.areas] == ["song"]
    assert (hero.team, hero["armour"], len(cave.areas), squire.team) == ("red", 5, 1, "blue")
    cave.tick(60)
    assert hero.team == "blue"


def test_a_reload_may_add_and_take_away_control(arena, write):
    world, orc = arena(CONTROL)
    hero = world.spawn(team="blue", effects=["devotion"])
    world.buffs.commit(hero, "charm", caster=orc)
    full = world.content
    world.reload(buffkit.load(write(CONTROL.replace(", team: caster.team", "").replace("{area: halo}", "{}"))))
    assert (hero.team, hero["armour"], len(world.areas)) == ("blue", 0, 0)
    world.reload(full)
    assert (hero.team, hero["armour"], len(world.areas)) == ("red", 5, 1)


def test_an_items_own_tags_are_suppressed_and_a_copy_is_the_same_item(arena):
    steal = "abilities: {steal: {do: {for: \"buff(target, 'magic')\", do: {apply: it, copy: true, to: caster}}}}"
    world, orc = arena(CONTROL + steal)
    thief = world.spawn()
    orc.buffs.add("item", title="Ring", tags=["magic"], modify={"armour": {"add": 2}})
    orc.buffs.add("antimagic")
    thief.cast("steal", orc)
    assert (orc["armour"], thief["armour"], [buff.title for buff in thief.buffs]) == (0, 2, ["Ring"])


def test_exp_and_log_agree_with_the_platforms(arena):
    _, orc = arena("stats: {n: 1, up: exp(n), down: log(n)}")
    for x in (1e-300, 0.001, 0.999999, 1, 1.5, 10, 700):
        orc.set_base("n", x)
        assert (orc["up"], orc["down"]) == pytest.approx((math.exp(x), math.log(x)), rel=1e-15, abs=0)


TABLES = {
    "effects.csv": "name,modify_abilities.spell.fire.cost.mana.multiply,on.damage.out.modify.event.amount.add,is\n"
    "gem,1.5,1,\ngreater_gem,2,,gem\n",
    "macros.csv": "name,with.harm,do.damage.fire,do.damage.cold\nscorch,3,harm,2\n",
    "game.yaml": """
        pools: {mana: {max: 100}}
        abilities: {fireball: {tags: [spell.fire], cooldown: 9, cost: {mana: 10}, do: {run: scorch}}}
        scenarios:
          duel:
            actors: {mage: {abilities: [fireball], effects: [greater_gem]}, orc: {}}
            steps: [{use: fireball, from: mage, to: orc}]
            figures: {harm: 100 - orc.health, paid: 100 - mage.mana}
    """,
}


def test_tables_and_what_ifs_name_keys_that_have_dots(write):
    content = buffkit.load(*[write(text, f"game/{name}") for name, text in TABLES.items()])
    cost, cold = "effects.gem.modify_abilities.spell.fire.cost.mana.add", "macros.scorch.do.damage.cold"
    result = balance.simulate(content, "duel", runs=2, vary={cost: [5], cold: [10]}, progress=False)
    assert (result["figures.harm"].mean, result["figures.paid"].mean) == (7, 20)
    assert result.difference(f"{cost}=5", "figures.paid").mean == 10
    assert result.difference(f"{cold}=10", "figures.harm").mean == 8


def test_a_recast_and_switching_off_cost_nothing(arena):
    world, _ = arena("""
        pools: {mana: {max: 100}}
        effects: {lit: {}}
        abilities:
          dash: {cost: {mana: 5}, recast: {times: 1, within: 3}}
          torch: {cost: {mana: 5}, toggle: lit}
    """)
    hero = world.spawn(abilities=["dash", "torch"])
    for name in hero.abilities:
        assert hero.cost(name) == {"mana": 5}
        hero.use(name)
        assert hero.cost(name) == {}


def test_a_copy_reads_its_own_team_and_places_its_own_area(arena):
    pass_on = "abilities: {pass_on: {do: {for: buffs(caster), do: {apply: it, copy: true, from: target}}}}"
    world, orc = arena(CONTROL.replace("{area: halo}", "{area: halo, team: caster.team}") + pass_on)
    hero = world.spawn(team="blue", position=(9, 0), effects=["devotion"])
    hero.cast("pass_on", orc)
    assert (orc.team, len(world.areas), dict(next(iter(orc.buffs)).vars)) == ("red", 2, {})


RAISING = """
effects: {charm: {duration: 2, team: caster.team}}
abilities:
  shock: {target: dead_ally, do: {if: chance(50%), revive: 35}}
  raise: {target: dead, do: [{revive: 35}, {apply: charm}]}
"""


def test_a_preview_gives_the_chance_of_a_revival(arena):
    world, _ = arena(RAISING)
    priest, friend = world.spawn(team="blue", abilities=["shock"]), world.spawn(name="friend", team="blue")
    world.damage(friend, 999)
    preview = priest.preview("shock", friend)
    assert (preview[friend].revive_chance, str(preview)) == (0.5, "friend: is revived (50%)")
    assert friend.dead


def test_the_log_tells_of_a_revival_and_of_each_change_of_team(arena):
    world, _ = arena(RAISING)
    witch, wolf = world.spawn(team="red", abilities=["raise"]), world.spawn(name="wolf")
    world.damage(wolf, 999)
    with buffkit.CombatLog(world) as log:
        witch.use("raise", wolf)
        world.tick(2)
    told = [entry for entry in log if entry.event in ("revived", "team")]
    assert [entry.text for entry in told] == [
        "wolf is revived",
        "wolf is now on the team red",
        "wolf is now on no team",
    ]
    assert told[0].causes[0].text == "revive 35"
    assert told[1].fields["team"] == "red"
