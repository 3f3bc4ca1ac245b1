"""Over generated content: the parts of each explanation give the real value, and asking changes nothing."""

import math

import pytest
from generating import ABILITIES, COMBAT, EFFECTS, FRAME, NUMBERS, REAL_TIME, STATS, Author, Fight

import buffkit

SEEDS = [REAL_TIME, REAL_TIME + 1, *(seed + COMBAT * (seed % 3 == 1) for seed in range(25))]
ROUND = {
    None: lambda value: value,
    "down": lambda value: math.floor(value + 1e-9),
    "up": lambda value: math.ceil(value - 1e-9),
    "nearest": lambda value: math.floor(value + 0.5 + 1e-9),
}


def described(seed):
    content = Author(seed).content()
    for name in EFFECTS:
        content["effects"][name]["description"] = "{stacks * caster.power} for {duration}, or {roll(6)}"
    content["stats"]["armour"] = {"base": "power / 3", "min": 1, "max": 9, "round": list(ROUND)[seed % 4]}
    return buffkit.load(content)


def value_from_parts(told):
    def amounts(operation):
        return [part.amount for part in told.modifiers if part.operation == operation]

    value = (told.base + sum(amounts("add"))) * max(0, 1 + sum(amounts("increase"))) * math.prod(amounts("multiply"))
    value = (amounts("override") or [value + sum(amounts("add_last"))])[0]
    return min(max(ROUND[told.rounding](value), told.min), told.max)


def moments(fight, moves=25):
    for _ in range(moves):
        fight.world.tick(fight.move() * FRAME)
        yield fight.world


def test_a_stats_parts_give_its_value():
    reasons = set()
    for seed in SEEDS:
        for world in moments(Fight(seed, described(seed), listen=False)):
            for actor, stat in ((actor, stat) for actor in world.actors for stat in STATS):
                told = actor.explain(stat)
                assert value_from_parts(told) == pytest.approx(actor[stat]), (seed, str(told))
                assert told.complete
                assert all(part.buff.active for part in told.modifiers)
                assert all(part.buff.active == (part.reason == "overridden") for part in told.ignored)
                reasons |= {part.reason for part in (*told.modifiers, *told.ignored)}
    assert reasons >= {None, "dormant", "weaker"}


def test_a_hits_steps_lead_to_its_amount_and_every_line_to_a_start():
    kinds = set()
    for seed in SEEDS:
        fight = Fight(seed, listen=False)
        log = buffkit.CombatLog(fight.world, keep=None)
        fight.play()
        for entry in log:
            assert entry.causes[-1].kind in ("call", "timer"), (seed, entry)
            assert all(cause.place.path for cause in entry.causes if cause.kind in ("handler", "action"))
            if entry.hit is not None:
                amount = entry.hit.raw
                for step in entry.hit.steps:
                    assert step.before == amount
                    amount = step.after
                    kinds.add(step.kind)
                assert amount == entry.fields["amount"] if entry.hit else entry.hit.steps[-1].cancelled
        assert len(log.explain().splitlines()) > len(log)
    assert kinds >= {"handler", "shield", "health"}


@pytest.mark.parametrize("seed", range(10))
def test_asking_changes_nothing(seed):
    content = described(seed)
    left_alone, asked = Fight(seed, content), Fight(seed, content)
    buffkit.CombatLog(asked.world)
    for _, world in zip(moments(left_alone), moments(asked), strict=True):
        errors = len(asked.errors)
        actor, other = world.actor(asked.ids[seed % 4]), world.actor(asked.ids[(seed + 1) % 4])
        answers = [actor.explain(name) for name in NUMBERS] + [buff.tooltip() for buff in actor.buffs]
        answers += [world.tooltip("effects", name, actor, target=other) for name in EFFECTS[:2]]
        answers.append(actor.preview(ABILITIES[seed % 2], other, samples=2))
        assert all(map(str, answers))
        del asked.errors[errors:]
    assert (asked.trace, asked.world.checksum()) == (left_alone.trace, left_alone.world.checksum())


def test_a_preview_without_rolls_is_what_then_happens():
    compared = 0
    for seed in range(60):
        fight = Fight(seed, listen=False)
        actor, other = (fight.world.actor(id) for id in fight.ids[:2])
        other.position = (1, 0)
        for world, ability in zip(moments(fight, 4), ABILITIES[:2] * 2, strict=True):
            preview = actor.preview(ability, other, seconds=0, samples=4)
            branch = world.fork(on_error=lambda error: None)
            log = buffkit.CombatLog(branch)
            assert branch.actor(actor.id).use(ability, branch.actor(other.id)).reason == preview.reason
            hits = [entry.fields for entry in log if entry.event == "damage.taken"]
            for anyone in world.actors:
                foreseen = preview[anyone].damage
                if foreseen.low == foreseen.high:
                    taken = sum(hit["amount"] for hit in hits if hit["target"] == anyone.name)
                    assert taken == pytest.approx(foreseen.mean), seed
                    compared += taken > 0
    assert compared > 5
