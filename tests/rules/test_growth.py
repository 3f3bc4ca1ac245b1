"""Nothing grows without bound, and large or long-lived worlds give the same results as small ones."""

import copy

import pytest

import buffkit
from buffkit import RunawayError, World

DOUBLING = {
    "plague": "effects: {seed: {duration: 5, period: 1, on: {period: {apply: seed, to: 'allies(owner)'}}}}",
    "copied buffs": """
effects:
  mark: {}
  seed: {period: 1, on: {created: {apply: mark}, period: {for: "buffs(owner, 'mark')", do: {apply: it}}}}
""",
    "forking shot": """
effects: {seed: {do: {launch: fork, to: [1, 0]}}}
projectiles:
  fork: {speed: 1, range: 1, hits: target, on: {destroyed: {for: range(2), do: {launch: fork, to: [1, 0]}}}}
""",
    "spreading fire": """
effects: {seed: {do: {area: fire}}}
areas: {fire: {radius: 1, duration: 5, period: 1, on: {period: {area: fire}}}}
""",
    "slime": """
effects:
  seed: {period: 1, on: {period: {spawn: slime, from: owner}}}
actors: {slime: {effects: [seed]}}
""",
    "summons": """
effects: {seed: {period: 1, on: {period: {for: actors(), do: {spawn: imp, from: it}}}}}
actors: {imp: {}}
""",
    "delays": "effects: {seed: {do: {for: range(2), do: {after: 1, do: {apply: seed}}}}}",
}


@pytest.mark.parametrize("content", DOUBLING.values(), ids=DOUBLING)
def test_content_that_doubles_is_cut(arena, content):
    world, orc = arena(content)
    world.population_limit = 100
    orc.buffs.add("seed")
    errors = []
    worlds = [world.fork(on_error=errors.append), World.restore(world.content, world.save(), on_error=errors.append)]
    for each in worlds:
        each.tick(30)
        assert len(each.save()["senders"]) + len(each.save()["timers"]) < 400
    assert worlds[0].difference(worlds[1]) is None
    assert {type(error) for error in errors} == {RunawayError}
    assert "more than 100 (the world's population_limit)" in str(errors[0])


def test_the_limit_is_exact_and_leaves_the_host_alone(arena):
    world, orc = arena("effects: {mark: {}, marker: {do: {apply: mark}}}")
    assert world.population_limit == 250_000
    world.population_limit = 3
    for _ in range(3):
        orc.buffs.add("marker")
    orc.buffs.add("mark")
    assert len(orc.buffs) == 4
    with pytest.raises(RunawayError, match="the effect 'mark'"):
        orc.buffs.add("marker")
    assert len(orc.buffs) == 0


def test_summons_keep_only_their_nearest_ancestors(arena):
    world, _ = arena("""
effects: {bud: {on: {created: {after: 1, do: {spawn: fire, from: owner, duration: 1.5}}}}}
actors: {fire: {effects: [bud]}}
""")
    world.spawn("fire", duration=1.5)
    world.tick(200.75)
    ancestor, generations = world.actors[-1], 0
    while (ancestor := ancestor.summoner) is not None:
        generations += 1
    assert generations == 8
    assert len(world.save()["actors"]) == 4 + 8


def test_revived_summons_come_back_in_spawn_order(arena):
    world, orc = arena("{}")
    summons = [world.spawn(summoner=orc) for _ in range(6)]
    for summon in summons[:5]:
        summon["health"] = 0
    for index in (3, 0, 4):
        summons[index].revive(1)
    assert world.actors == [orc, *(summons[index] for index in (0, 3, 4, 5))]


def test_a_shot_through_a_crowd_follows_those_who_move(arena):
    world, orc = arena("projectiles: {lance: {speed: 1, radius: 0, range: 100, pierce: 99, on: {hit: {damage: 1}}}}")
    crowd = [world.spawn(position=(2 * step, 0)) for step in range(1, 41)]
    late = world.spawn(position=(0, 9))
    struck = []
    world.subscribe("projectile.hit", lambda sender, args: struck.append(args.target))
    world.launch("lance", (1, 0), orc)
    world.tick(20)
    crowd[12].position = (26, 9)
    world.tick(10)
    late.position = (61, 0)
    crowd[20].despawn()
    world.tick(70)
    assert struck == [*crowd[:12], *crowd[13:20], *crowd[21:30], late, *crowd[30:]]


def test_many_buff_handles_are_copied_with_their_world(arena):
    world, orc = arena("effects: {mark: {}}")
    buffs = [actor.buffs.add("mark") for _ in range(20) for actor in (orc, world.environment)]
    twin, copies = copy.deepcopy((world, buffs))
    assert copies[::2] == list(twin.actor(orc.id).buffs)
    assert copies[1::2] == list(twin.environment.buffs)


def test_a_recording_of_many_launches_takes_fewer_checksums(arena, tmp_path):
    world, orc = arena("projectiles: {dart: {speed: 1, range: 9}}")
    with buffkit.record(world, tmp_path / "game.jsonl"):
        for _ in range(400):
            world.launch("dart", (1, 0), orc)
    assert (tmp_path / "game.jsonl").read_text().count("checksum") < 120
    assert len(buffkit.replay(world.content, tmp_path / "game.jsonl").projectiles) == 400


@pytest.mark.parametrize("is_heard", [False, True])
def test_ticks_stay_exact_for_years(arena, is_heard):
    period = 86_400 + 1 / 705_600_000
    world, orc = arena(
        f"stats: {{max_health: 9000}}\neffects: {{age: {{period: {period!r}, on: {{period: {{damage: 1}}}}}}}}"
    )
    if is_heard:
        world.subscribe("effect.period", lambda sender, args: None)
    orc.buffs.add("age")
    world.tick(1000 * 86_400)
    world.tick(999 / 705_600_000)
    assert orc["health"] == 9000 - 999
    world.tick(1 / 705_600_000)
    assert orc["health"] == 9000 - 1000
