"""Failures while the world runs, and the limits that keep content from hanging or exhausting it."""

import gc
import tracemalloc

import pytest

import buffkit
from buffkit import HandlerError, RunawayError

FAULTY = """
stats: {zero: 0, speed: 1}
effects:
  faulty:
    period: 1
    on:
      period:
        - damage: 1
        - damage: 1 / owner.zero
        - damage: 50
  steady: {period: 1, on: {period: {damage: 10}}}
  unsound: {modify: {speed: {add: 1 / owner.zero}}}
  stillborn: {vars: {v: first(enemies(owner)).health}}
  restless: {period: owner.zero, on: {period: {damage: 1}}}
"""


def test_a_failure_ends_its_list_and_is_raised_once_the_tick_is_done(arena):
    world, orc = arena(FAULTY)
    orc.buffs.add("faulty")
    orc.buffs.add("steady")
    with pytest.raises(HandlerError, match=r":8:11: effects\.faulty\.on\.period\[1\]\.damage: division by zero"):
        world.tick(2.5)
    assert (world.time, orc["health"]) == (2.5, 78)
    world.tick(0.25)


def test_on_error_takes_the_error_instead(arena):
    errors = []
    world, orc = arena(FAULTY, on_error=errors.append)
    assert orc.buffs.add("stillborn") is None
    orc.buffs.add("restless")
    world.tick(1)
    assert [error.message for error in errors] == ["none has no 'health'", "a period must be above 0, but is 0"]
    assert orc["health"] == 100


def test_a_stat_that_fails_recovers_when_its_cause_is_gone(arena):
    _, orc = arena(FAULTY)
    orc.buffs.add("unsound")
    with pytest.raises(HandlerError, match="unsound"):
        orc["speed"]
    orc.set_base("zero", 2)
    assert orc["speed"] == 1.5


def test_a_failing_subscriber_stops_no_other(arena):
    world, orc = arena()
    heard = []
    world.subscribe("damage.taken", lambda sender, args: world.tick(1))
    world.subscribe("damage.taken", lambda sender, args: heard.append(args.amount))
    with pytest.raises(HandlerError, match="tick cannot be called"):
        world.damage(orc, 100)
    assert (heard, orc.dead, world.time) == ([100], True, 0)


def test_the_world_goes_on_after_a_keyboard_interrupt(arena):
    world, orc = arena(FAULTY)

    def interrupt(sender, args):
        stop()
        raise KeyboardInterrupt

    stop = world.subscribe("damage.taken", interrupt)
    orc.buffs.add("steady")
    with pytest.raises(KeyboardInterrupt):
        world.tick(1)
    world.tick(1)
    assert orc["health"] == 80


RUNAWAYS = {
    "queued": "e: {on: {created: {apply: e}}}",
    "at once": "e: {on: {created: {apply: e, queued: false}}}",
    "branching": "e: {until: owner.dead, on: {created: {apply: e, queued: false, to: [owner, owner]}}}",
    "piling up": "e: {until: owner.dead, on: {created: {apply: e, to: [owner, owner]}}}",
    "delays": "e: {do: {after: 0, do: {apply: e}}}",
    "period": "e: {period: 1e-9, on: {period: {heal: 1}}}",
    "duration": "e: {duration: 1e-12, on: {destroyed: {apply: e}}}",
    "flicker": "e: {while: owner.health < 100, on: {created: {damage: 1}, woke: {heal: 1}, slept: {damage: 1}}}",
    "hits": "e: {do: {launch: saw, from: environment}}",
    "loops": "e: {do: {for: range(99999), do: {for: range(99999), take: 0, do: {heal: 1}}}}",
}
SAW = "projectiles: {saw: {speed: 1, pierce: inf, on: {hit: {redirect: this, to: target}}}}"


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_cut_and_reported_and_the_world_goes_on(arena, name):
    errors = []
    world, orc = arena(f"effects: {{{RUNAWAYS[name]}}}\n{SAW}", on_error=errors.append)
    orc.buffs.add("e")
    world.tick(1)
    assert [type(error) for error in errors] == [RunawayError]
    assert ".yaml:" in str(errors[0])
    world.tick(1)
    assert (len(errors), world.time, world.damage(world.spawn(), 1).amount) == (1, 2, 1)


def test_a_chain_of_exactly_the_limit_is_whole(arena):
    world, orc = arena("effects: {e: {do: [{damage: 1}, {if: level < 32, apply: e, level: level + 1}, {cue: c}]}}")
    cues = []
    world.on_cue(cues.append)
    orc.buffs.add("e")
    assert (orc["health"], len(cues)) == (68, 32)


def test_a_subscriber_that_sets_itself_off_is_cut(arena):
    world, orc = arena()
    world.subscribe("heal.taken", lambda sender, args: world.heal(orc, 1))
    with pytest.raises(RunawayError, match="a subscriber -> a subscriber"):
        world.heal(orc, 1)


def test_a_settling_that_fans_out_is_cut(arena):
    world, orc = arena(
        "effects: {e: {on: {turn.end: {hear: all, do: []}}}, storm: {do: {for: range(1001), do: {emit: turn.end}}}}"
    )
    for _ in range(1000):
        orc.buffs.add("e")
    with pytest.raises(RunawayError, match="1,000,000 handlers"):
        world.buffs.commit(orc, "storm")


def test_links_chained_over_time_end_without_recursion(arena):
    world, orc = arena("effects: {e: {on: {created: {after: 1, do: {apply: e, link: true}}}}}")
    root = orc.buffs.add("e")
    world.tick(3000)
    assert len(orc.buffs) == 3001
    root.end()
    assert len(orc.buffs) == 0


ALIASES = "a0: &a0 [x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
TOO_MUCH = {
    "file": (b"#" * (17 * 2**20), "16 MiB"),
    "nesting": ("meta: " + "[" * 5000, "nested deeper"),
    "aliases": (ALIASES, "aliases expand"),
    "alias in itself": ("a: &a [*a]", "its own anchor"),
    "length": ("stats: {a: " + "1 + " * 2000 + "1}", "longer than"),
    "brackets": ("stats: {a: " + "(" * 500 + "1" + ")" * 500 + "}", "nested deeper"),
    "terms": ("stats: {a: " + "1+" * 500 + "1}", "nested deeper"),
    "exponent": ("stats: {a: 9 ** 9 ** 9}", "exponent"),
    "range": ("stats: {a: len(range(1e9))}", "limit of 100,000"),
    "stat chain": ("stats:\n" + "".join(f"  s{n}: s{n + 1}\n" for n in range(200)) + "  s200: 1", "chain longer"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_content_past_a_limit_is_refused(problems, name):
    text, words = TOO_MUCH[name]
    assert words in problems(text)[0]


def test_deep_json_and_dicts_are_refused(problems):
    assert "nested deeper" in problems("[" * 100_000, "deep.json")[0]
    endless = {}
    endless["effects"] = endless
    with pytest.raises(buffkit.ContentError, match="nested deeper"):
        buffkit.load(endless)


@pytest.mark.parametrize(("start", "growth"), [("'[1]'", "v + v"), ("'[1]'", "'[v, v]'"), ("\"'x'\"", "v + v")])
def test_a_value_cannot_grow_without_limit(arena, start, growth):
    world, orc = arena(f"effects: {{e: {{period: 1, vars: {{v: {start}}}, on: {{period: {{set: {{v: {growth}}}}}}}}}}}")
    orc.buffs.add("e")
    with pytest.raises(HandlerError, match="limit"):
        world.tick(20)


CHURN = """
stats: {power: 1}
effects:
  curse: {duration: 1e6, period: 1e5, limit: 3, modify: {power: {add: caster.health}}, on: {died: {hear: all, do: []}}}
  relay: {duration: 1, on: {created: {after: 1, do: {apply: relay}}}}
  warm: {}
abilities:
  raise: {cooldown: 0.5, do: [{spawn: imp, duration: 1, as: imp}, {apply: curse, to: imp}, {launch: dart, to: imp}]}
projectiles: {dart: {speed: 1, range: 2}}
areas: {fire: {radius: 9, affects: all, aura: warm, linger: 1}}
actors: {imp: {abilities: raise}}
"""


def test_memory_does_not_grow_while_things_come_and_go(arena):
    world, orc = arena(CHURN)
    orc.grant("raise")
    orc.buffs.add("relay")
    world.place_area("fire", orc)

    def memory_after(rounds):
        for _ in range(rounds):
            visitor = world.spawn("imp")
            visitor.buffs.add("curse", caster=world.environment)
            orc.use("raise")
            world.tick(1)
            visitor.despawn()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early = max(memory_after(20) for _ in range(8))
        late = memory_after(1000)
    finally:
        tracemalloc.stop()
    assert late < early + 30_000
