"""What the real-time seeds add to generated content and fights: movement, input and regeneration."""

import random

import buffkit

WALLS = [((4, -1), (4, 1)), ((-3, 4), (12, 4.5)), ((12, 4.5), (9, -6)), ((-3, 4), (-3, -6))]
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (1, 1), (-2, -1), (0.3, -1), None]


def enliven(content, author):
    some, pick = author.some, author.pick
    content["stats"]["speed"] = "2 * tempo"
    content["pools"]["mana"] |= {"regen": pick([7, "5 * tempo", "(50 - mana) / 2"]), **some(0.3, round="down")}
    content["pools"]["health"] |= some(0.6, regen=pick([2, "armour - 4", "mana / 10 - 9"]))
    for effect in content["effects"].values():
        if "do" in effect:
            continue
        effect |= some(0.25, modify={pick(["tempo", "power", "max_health"]): {"increase": "40% * (1 - progress)"}})
        effect |= some(0.1, until="progress > 0.55")
        goal = pick(["caster", "first(enemies(owner))", "toward(owner, caster, -3)", "polar(owner, 4, owner.facing)"])
        motion = {
            "to": goal,
            "speed": pick([3, 25, "owner.speed"]),
            **some(0.3, within=1, stay=True, through_walls=True),
        }
        effect |= some(0.4, motion=motion)
        effect["on"] |= some(0.15, destroyed={"walk": pick(["[1, -1]", "none"])})
    for ability in content["abilities"].values():
        kinds = [{"hold": {"min": 0.2, "max": pick([0.6, "inf"])}}, {"toggle": pick(list(content["effects"])[:3])}]
        ability |= pick([*kinds, {"recast": {"times": 2, "within": 1.5, "gap": 0.2}}, {}])
        ability |= pick([{"concurrent": True}, {"recovery": 0.4}, {}])
        ability |= some(0.6, queue=pick([0.5, 3])) | some(0.3, cancels=["recovery", "a0"])
        ability |= some(0.3, channel={"range": 4, "period": 0.4})
        ability["do"].append({"damage": "held + casts"})
    for projectile in content["projectiles"].values():
        projectile |= {"duration": 3, **some(0.4, accelerate=pick([-4, 9]), max_speed=20, rehit=0.4)}
        if author.random.random() < 0.3:
            for field in ("speed", "homing", "accelerate", "max_speed"):
                projectile.pop(field, None)
            projectile["orbit"] = {"radius": 2.5, "period": pick([0.7, 2])}
        projectile["on"] |= some(0.2, launched={"area": pick(list(content["areas"])), "at": "this"})
    for area in content["areas"].values():
        area |= some(0.4, grow=pick([-3, 2]), catches=True)
        if area.get("catches"):
            area["on"]["caught"] = pick([{"end": "event.projectile"}, {"set": {"event.projectile.speed": 2}}])
    _reshape(content, author)
    return content


def _reshape(content, author):
    """Spirals, bounces, and areas that turn or are solid."""
    for projectile in content["projectiles"].values():
        if "orbit" in projectile and "range" not in projectile:
            projectile["orbit"] |= author.some(0.5, grow=1.5)
        elif "orbit" not in projectile and not projectile.get("homing"):
            projectile |= author.some(0.5, bounces=2)
    carried = {effect.get("area") for effect in content["effects"].values()}
    for name, area in content["areas"].items():
        is_fixed = name not in carried and not any(area.get(field) for field in ("follows", "grow", "arc", "do"))
        area |= {} if "do" in area else author.some(0.6, **{"solid" if is_fixed else "turns": True})


def space_for(seed):
    return buffkit.Walls(WALLS) if seed % 2 else None


def steer(world, chance: random.Random, actor, other):
    """One more move of the host's."""
    direction, degrees = chance.choice(DIRECTIONS), chance.uniform(-180, 180)
    ability = chance.choice(world.content.names("abilities"))
    chance.choice([lambda: actor.walk(direction)] * 3 + [lambda: setattr(other, "facing", degrees)])()
    for _ in range(2):
        chance.choice([actor.use, actor.use, actor.release])(ability, other)
