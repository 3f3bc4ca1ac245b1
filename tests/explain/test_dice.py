"""Rolls are shown with their dice: in the log, in a hit's explanation, and to a subscriber."""

import pytest

import buffkit
from buffkit.world.internals import state_of

CONTENT = """
stats: {bonus: 5}
effects:
  sneak: {on: {damage.out: {add: {event.amount: "roll(2, 6)"}}}}
abilities:
  sword:
    description: Deals {roll(8) + 2}.
    requires: roll(2) > 0
    do: {if: roll(20) + caster.bonus >= 15, damage: roll(8) + 2}
"""


def loaded(world, *rolls):
    state_of(world).rolls = list(rolls)


def test_the_log_and_a_hits_explanation_show_the_dice(arena):
    world, orc = arena(CONTENT.replace("    requires: roll(2) > 0\n", ""))
    hero = world.spawn(name="hero", abilities="sword", effects="sneak")
    loaded(world, 0.69, 0.5, 0, 0.99)
    log = buffkit.CombatLog(world)
    hero.use("sword", orc)
    assert [entry.text for entry in log if entry.event == "roll"] == [
        "hero's sword rolls d20 (14) + 5 = 19",
        "hero's sword rolls d8 (5) + 2 = 7",
        "hero's sneak rolls 2d6 (1, 6) = 7",
    ]
    steps = ["d8 (5) + 2 = 7", "sneak rolls 2d6 (1, 6) = 7", "sneak adds 7, in damage.out"]
    assert [step.text for step in log[-1].hit.steps] == steps
    log.close()
    loaded(world, 0, 0.99)
    assert [step.text for step in world.damage(orc, 7, hero).steps] == steps[1:]


@pytest.mark.parametrize(
    ("formula", "text", "total"),
    [
        ("roll(6)", "d6 (4)", 4),
        ("(roll(6) + 1) * 2", "(d6 (4) + 1) * 2", 10),
        ("20 - (roll(6) + roll(4))", "20 - (d6 (4) + d4 (3))", 13),
        ("roll(6) + (2 - owner.bonus)", "d6 (4) - 3", 1),
        ("max(roll(6) // 2, 1)", "d6 (4) // 2", 2),
    ],
)
def test_a_subscriber_hears_a_roll_with_the_sum_around_it(arena, formula, text, total):
    world, orc = arena(f"stats: {{bonus: 5}}\neffects: {{zap: {{do: {{damage: '{formula}'}}}}}}")
    heard = []
    world.subscribe("roll", lambda sender, roll: heard.append((sender.name, roll.source, roll.text, roll.total)))
    loaded(world, 0.5, 0.5)
    orc.buffs.add("zap", orc)
    assert (heard, orc["health"]) == ([("zap", orc, text, total)], 100 - total)


def test_rolls_that_are_only_supposed_are_not_told_and_listening_changes_nothing(arena):
    (world, orc), (unheard, other) = arena(CONTENT), arena(CONTENT)
    log, heard = buffkit.CombatLog(world), []
    world.subscribe("roll", lambda sender, roll: heard.append(roll.dice[0][0]))
    orc.grant("sword"), other.grant("sword")
    orc.can_use("sword"), orc.options(), orc.preview("sword"), world.tooltip("abilities", "sword", orc)
    assert (list(log), heard) == ([], [])
    orc.use("sword"), other.use("sword")
    assert 20 in heard and world.difference(unheard) is None


def test_an_event_of_the_contents_own_may_be_called_roll(arena):
    world, orc = arena("events: {roll: {}}\neffects: {dodge: {do: [{damage: roll(6)}, {emit: roll}]}}")
    heard = []
    world.subscribe("roll", lambda sender, args: heard.append(args.name))
    orc.buffs.add("dodge")
    assert heard == ["roll"]
