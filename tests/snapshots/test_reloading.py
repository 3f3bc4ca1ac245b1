"""Changed content: reloading a world and restoring a save follow one rule, so each test runs both ways."""

import pytest

import buffkit
from buffkit import MissingContentError, World

OLD = """
stats: {power: 10, speed: 100}
pools: {mana: {max: 50}}
effects:
  burn:
    duration: 10
    period: 2
    merge: {max_stacks: 5}
    vars: {heat: 3}
    modify: {speed: {add: -stacks}}
    on:
      created: [{let: {blast: 7}}, {after: 5, do: {damage: blast}}, {apply: smoke, link: true}]
      period: {damage: heat}
  smoke: {}
abilities: {roar: {cooldown: 8}}
actors: {orc: {stats: {power: 20, speed: 90}, abilities: roar}}
"""


def reload(world, content, **options):
    world.reload(content, **options)
    return world


def restore(world, content, **options):
    return World.restore(content, world.save(), **options)


@pytest.fixture(params=[reload, restore])
def patch(request, write):
    """Play for three seconds, change the content, and give the orc under the new one."""
    world = World(buffkit.load(write(OLD)), seed=1)
    orc = world.spawn("orc", stats={"speed": 80})
    orc.buffs.add("burn", stacks=2)
    orc.use("roar")
    orc["mana"] = 20
    world.tick(3)

    def patch(*changes, **options):
        text = OLD
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        patched = request.param(world, buffkit.load(write(text)), **options)
        return patched, patched.actor(orc.id)

    patch.world = world
    return patch


def test_living_things_keep_their_state_and_take_the_new_formulas(patch):
    world, orc = patch(("heat: 3", "heat: 9"), ("damage: heat", "damage: heat * 10"), ("-stacks", "-10 * stacks"))
    burn = world.buffs.query(orc, "burn")[0]
    assert (burn.stacks, burn.remaining, burn.vars, orc["speed"], orc.cooldown("roar")) == (2, 7, {"heat": 3}, 60, 5)
    world.tick(1)
    assert orc["health"] == 100 - 3 - 30


def test_new_stats_pools_and_vars_take_their_defaults_wherever_they_are_written(patch):
    world, orc = patch(
        ("{power: 10", "{luck: 4, power: 10"),
        ("{mana:", "{rage: {max: 9}, mana:"),
        ("{heat", "{first: level + 1, heat"),
    )
    assert (orc["luck"], orc["power"], orc["rage"], orc["mana"]) == (4, 20, 9, 20)
    assert world.buffs.query(orc, "burn")[0].vars == {"first": 2, "heat": 3}


def test_a_base_follows_the_definition_that_gave_it_but_not_over_the_hosts_own(patch):
    _, orc = patch(("power: 20, speed: 90", "power: 25, speed: 95"))
    assert (orc["power"], orc.base("speed")) == (25, 80)


def test_a_pending_after_is_found_though_it_has_moved_or_been_edited(patch):
    world, orc = patch(
        ("[{let: {blast: 7}}", "[{let: {other: 1, blast: 7}}, {cue: lit}"), ("damage: blast", "damage: 2 * blast")
    )
    world.tick(2)
    assert orc["health"] == 100 - 6 - 14


def test_a_pending_after_is_told_from_a_new_one_by_its_actions(patch):
    world, orc = patch(("{after: 5", "{after: 1, do: {heal: 50}}, {after: 5"))
    world.tick(2)
    assert orc["health"] == 100 - 6 - 7


def test_timers_follow_a_change_of_clock_or_period(patch):
    world, orc = patch(
        ("    period: 2\n", "    clock: turn.end\n"), ("smoke: {}", "smoke: {period: 4, on: {period: {heal: 1}}}")
    )
    world.tick(4)
    world.emit("turn.end", orc)
    assert (world.buffs.query(orc, "burn")[0].remaining, orc["health"]) == (6, 100 - 3 - 7 + 1)


def test_what_the_new_content_implies_happens_at_once(patch):
    _, orc = patch(("max: 50", "max: 15"), ("    duration: 10\n", "    until: owner.health < 100\n"))
    assert (orc["mana"], len(orc.buffs)) == (15, 0)


def test_everything_that_is_gone_is_listed_and_nothing_changes(patch):
    before = patch.world.checksum()
    with pytest.raises(MissingContentError) as caught:
        patch(("smoke", "fog"), ("roar", "howl"), ("mana", "rage"), ("{after: 5, do: {damage: blast}}, ", ""))
    assert [line.partition(",")[0] for line in caught.value.missing] == [
        "an 'after' in effect.created of the effect 'burn'",
        "the ability 'roar'",
        "the effect 'smoke'",
        "the pool 'mana'",
    ]
    assert "used by orc (actor 1)" in str(caught.value)
    assert patch.world.checksum() == before


def test_renames_carry_things_over(patch):
    renames = {"effects": {"burn": "blaze"}, "abilities": {"roar": "howl"}, "pools": {"mana": "rage"}}
    world, orc = patch(("burn", "blaze"), ("roar", "howl"), ("mana", "rage"), renames=renames)
    assert (world.buffs.query(orc, "blaze")[0].stacks, orc.cooldown("howl"), orc["rage"]) == (2, 5, 20)
    with pytest.raises(buffkit.UnknownNameError, match="did you mean 'burn'"):
        patch(renames={"effects": {"blaze": "brun"}})


def test_drop_lets_go_of_what_is_gone_and_of_what_was_linked_to_it(patch):
    world, orc = patch(("burn", "blaze"), ("roar", "howl"), drop=True)
    world.tick(10)
    assert (len(orc.buffs), orc["health"], orc["speed"], orc.abilities) == (0, 97, 80, {})


def test_handles_subscriptions_and_scripts_outlive_a_reload(arena, write):
    class Sprite(buffkit.BuffBase):
        def on_create(self):
            self.image = object()

        @buffkit.on("damage.taken")
        def flash(self, sender, args):
            heard.append("script")

    text = "stats: {a: 1}\neffects: {glow: {script: sprite, duration: 2, vars: {v: 1}}, spark: {}}"
    world, orc = arena(text, scripts={"sprite": Sprite})
    ghost = world.spawn(stats={"a": 5})
    glow, spark = orc.buffs.add("glow"), orc.buffs.add("spark", caster=ghost)
    ghost.despawn()
    heard, image = [], glow.script.image
    stop = world.subscribe("damage.taken", lambda sender, args: heard.append("subscriber"))
    orc.buffs.on_changed(lambda ids: heard.append(len(ids)))
    orc.watch("a", lambda old, new: heard.append((old, new)))
    orc.user_data = "mine"
    new = "stats: {b: 2, a: 3}\nevents: {x: {}}\neffects: {glow: {script: sprite, title: Glow, vars: {w: 2, v: 9}}}"
    world.reload(buffkit.load(write(new), scripts={"sprite": Sprite}), drop=True)
    world.damage(orc, 1)
    stop()
    world.damage(orc, 1)
    assert heard == [1, (1, 3), "script", "subscriber", "script"]
    assert (list(orc.buffs), glow.title, glow.vars, glow.script.image) == ([glow], "Glow", {"w": 2, "v": 1}, image)
    assert (spark.ended, ghost["a"], ghost["b"], world.actor(orc.id).user_data) == (True, 5, 2, "mine")


def test_a_reloader_follows_the_files_and_keeps_the_world_through_errors(write):
    file = write("stats: {power: 2}\neffects: {mark: {modify: {power: {add: twice(1)}}}}", "game/rules.yaml")
    world = buffkit.World(buffkit.load(file.parent, {"stats": {"luck": 1}}, functions={"twice": lambda x: 2 * x}))
    orc = world.spawn(effects="mark")
    reloader = buffkit.Reloader(world, file.parent, {"stats": {"luck": 1}})

    def polls():
        return [reloader.poll() for _ in range(3)]

    assert polls() == [False, False, False]
    text = file.read_text()
    file.write_text(text.replace("(1)", "(10)"))
    assert (polls(), orc["power"], orc["luck"]) == ([False, True, False], 22, 1)
    broken = write("effects: {oops: {duraton: 1}}", "game/more.yaml")
    assert (any(polls()), type(reloader.error)) == (False, buffkit.ContentError)
    broken.unlink()
    file.unlink()
    assert (any(polls()), type(reloader.error), orc["power"]) == (False, buffkit.MissingContentError, 22)
    file.write_text(text)
    assert (any(polls()), reloader.error, orc["power"]) == (True, None, 4)
