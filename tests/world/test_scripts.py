from typing import Annotated, ClassVar, Literal

import pytest

import buffkit
from buffkit import Actor, BuffBase, Events, Script, on


def test_a_buff_script_hears_its_whole_life(arena):
    calls = []

    class Rage(BuffBase):
        def on_create(self):
            calls.append(("create", self.buff in self.owner.buffs, self.world.time))

        def on_merge(self, incoming):
            calls.append(("merge", incoming.level, incoming.stacks, incoming.duration, dict(incoming.vars)))

        def on_tick(self, dt):
            calls.append(("tick", dt, self.world.time))

        def on_remove(self, reason):
            calls.append(("remove", reason, len(self.owner.buffs)))

    text = "effects: {rage: {script: rage, duration: 1, vars: {n: level}, merge: {max_stacks: 9}}}"
    world, orc = arena(text, scripts={"rage": Rage})
    orc.buffs.add("rage")
    orc.buffs.add("rage", level=3, stacks=2)
    for _ in range(3):
        world.tick(0.5)
    assert calls == [
        ("create", True, 0),
        ("merge", 3, 2, 1, {"n": 3}),
        ("tick", 0.5, 0.5),
        ("tick", 0.5, 1),
        ("remove", "expired", 0),
    ]


def test_stopped_buffs_end_after_all_have_ticked(arena):
    calls = []

    class Once(BuffBase):
        ticked = False

        def on_tick(self, dt):
            self.ticked = True
            calls.append("tick")

        def should_stop(self):
            return self.ticked

        def on_remove(self, reason):
            calls.append(reason)

    world, orc = arena("effects: {once: {script: once}}", scripts={"once": Once})
    assert orc.buffs.add("once").script is not orc.buffs.add("once").script
    world.tick(1)
    world.tick(1)
    assert calls == ["tick", "tick", "stopped", "stopped"]


SENDERS = """
effects:
  hex: {script: told, on: {created: {cue: data}}}
  talent:
    on:
      effect.created: {hear: owner, do: {cue: buff}}
      ability.cast: {cue: buff}
      projectile.launched: {cue: buff}
      area.created: {cue: buff}
abilities: {hex: {script: told, do: {cue: data}}}
projectiles: {hex: {script: told, speed: 1, on: {launched: {cue: data}}}}
areas: {hex: {script: told, radius: 1, on: {created: {cue: data}}}}
"""


@pytest.mark.parametrize(
    ("event", "make"),
    [
        (Events.EFFECT_CREATED, lambda world, orc: world.buffs.commit(world.spawn(), "hex", orc)),
        (Events.ABILITY_CAST, lambda world, orc: orc.cast("hex")),
        (Events.PROJECTILE_LAUNCHED, lambda world, orc: world.launch("hex", (5, 5), orc)),
        (Events.AREA_CREATED, lambda world, orc: world.place_area("hex", orc, orc)),
    ],
)
def test_one_dispatch_serves_all_four_senders(arena, event, make):
    order = []

    class Told(Script):
        def __init__(self):
            self.event_map[event] = lambda sender, args: order.append(("script", sender == self.sender))

    world, orc = arena(SENDERS, scripts={"told": Told})
    orc.buffs.add("talent")
    world.on_cue(lambda cue: order.append(cue.name))
    world.subscribe(event, lambda sender, args: order.append("subscriber"))
    make(world, orc)
    assert order == [("script", True), "data", "buff", "subscriber"]


def test_a_script_listens_as_content_does_and_never_hears_what_it_caused(arena):
    class Thorns(BuffBase):
        @on(Events.DAMAGE_TAKEN)
        def strike(self, sender, args):
            self.world.damage(args.source, 3, source=self.owner)

    class Blunt(Thorns):
        def strike(self, sender, args):
            self.world.damage(args.source, 1, source=self.owner)

    text = "effects: {thorns: {script: thorns}, blunt: {script: blunt}}"
    world, orc = arena(text, scripts={"thorns": Thorns, "blunt": Blunt})
    knight = world.spawn(effects="blunt")
    orc.buffs.add("thorns")
    world.damage(orc, 10, source=knight)
    assert (orc["health"], knight["health"]) == (89, 97)
    assert list(Thorns.event_map) == [Events.DAMAGE_TAKEN]


def test_an_event_map_can_be_filled_and_emptied_in_code(arena):
    class Guard(BuffBase):
        event_map: ClassVar = {"heal.in": lambda self, sender, args: args.cancel()}

        def on_create(self):
            self.event_map[Events.DAMAGE_IN] = self.block

        def block(self, sender, args):
            args.amount = 0
            del self.event_map[Events.DAMAGE_IN]

    world, orc = arena("effects: {guard: {script: guard}}", scripts={"guard": Guard})
    orc.buffs.add("guard")
    assert [world.damage(orc, 5).amount, world.damage(orc, 5).amount, world.heal(orc, 5).amount] == [0, 5, 0]


def test_a_script_can_hear_everyone_in_an_order_of_its_own(arena):
    class Cap(BuffBase):
        @on("damage.in", hear="all", order=5)
        def cap(self, sender, args):
            args.amount = min(args.amount, 7)

    text = "effects: {cap: {script: cap}, weak: {on: {damage.in: {add: {event.amount: 10}}}}}"
    world, orc = arena(text, scripts={"cap": Cap})
    world.environment.buffs.add("cap")
    orc.buffs.add("weak")
    assert world.damage(orc, 1).amount == 7


def test_a_failing_script_is_reported_and_the_world_goes_on(arena):
    class Faulty(BuffBase):
        def on_create(self):
            raise KeyError("oops")

    text = "effects:\n  odd: {script: faulty, duration: 1, on: {created: {damage: 1}}}"
    world, orc = arena(text, scripts={"faulty": Faulty})
    with pytest.raises(buffkit.HandlerError, match=r":2:3: effects.odd: .*Faulty.on_create raised KeyError") as caught:
        orc.buffs.add("odd")
    assert isinstance(caught.value.__cause__, KeyError)
    world.tick(1)
    assert (orc["health"], len(orc.buffs)) == (99, 0)


def test_scripts_are_checked_at_load(problems):
    class Lost(Script):
        @on("damage.takn")
        def hurt(self, sender, args): ...

    text = "effects: {a: {script: lost}, b: {script: lots}}\nabilities: {c: {script: buff}}"
    found = problems(text, scripts={"lost": Lost, "buff": BuffBase})
    assert ["damage.taken" in found[0], "did you mean 'lost'" in found[1], "only an effect" in found[2]] == [True] * 3
    with pytest.raises(buffkit.UsageError, match="subclass"):
        buffkit.load({}, scripts={"x": dict})


def test_call_runs_a_function_of_the_hosts(arena, problems):
    loot = []

    def drop(context, item, count=1):
        loot.append((context.sender.name, context.event.name, context.recipient, item, count))

    text = "effects: {hoard: {on: {died: {call: drop, to: owner, with: {item: \"'gold'\", count: level * 2}}}}}"
    world, orc = arena(text, calls={"drop": drop})
    orc.buffs.add("hoard")
    world.damage(orc, 100)
    assert loot == [("hoard", "died", orc, "gold", 2)]
    assert "did you mean 'item'" in problems(text.replace("item", "itme"), calls={"drop": drop})[0]
    assert "needs 'item'" in problems("abilities: {a: {do: {call: drop}}}", calls={"drop": drop})[0]


def test_a_host_adds_formula_functions(arena, problems):
    functions = {"soften": lambda armour: 100 / (100 + armour), "id_of": lambda actor: actor.id}
    text = "stats: {armour: 100, taken: soften(armour)}\neffects: {hit: {do: {damage: id_of(owner) * owner.taken}}}"
    _, orc = arena(text, functions=functions)
    orc.buffs.add("hit")
    assert orc["health"] == 99.5
    assert "soften(armour)" in problems("stats: {a: 'soften(1, 2)'}", functions=functions)[0]
    assert "live formula" in problems("stats: {a: id_of(owner)}", functions=functions)[0]


def knockback(
    context, distance: float, axis: Literal["x", "y"] = "x", blame: Annotated[Actor | None, "Who gets it."] = None
):
    """Pushes an actor away."""
    x, y = context.recipient.position
    context.recipient.position = (x + distance, y) if axis == "x" else (x, y + distance)
    context.recipient.user_data = blame


def test_a_host_adds_verbs_that_are_checked_like_any_other(arena, problems):
    verbs = {"knockback": knockback}
    text = "effects: {shove: {do: [{knockback: [2, 5]}, {knockback: level, axis: y, blame: caster, if: level > 1}]}}"
    world, orc = arena(text, verbs=verbs)
    orc.buffs.add("shove", level=2)
    assert (orc.position, orc.user_data) == ((5, 2), world.environment)
    found = problems(
        "effects: {a: {do: [{knockback: levl, axis: z}, {knockback: 1, axsi: x}, {knokback: 1}]}}", verbs=verbs
    )
    for word, problem in zip(["'level'", "x, y", "'axis'", "'knockback'"], found, strict=True):
        assert word in problem
    with pytest.raises(buffkit.UsageError, match="already a verb"):
        buffkit.load({}, verbs={"damage": knockback})
