"""What the combat seeds add to generated content: modifiers on abilities, hits in parts, control effects and macros."""

MACROS = {
    "strike": {
        "with": {"whom": None, "harm": 2},
        "do": [
            {"damage": {"fire": "harm", "frost": "roll(3)"}, "to": "whom", "as": "hit"},
            {"after": 0.3, "do": {"heal": "hit.amount / 2", "to": "caster"}},
        ],
    },
    "steal": {
        "with": {"whom": None},
        "do": {"if": "whom", "for": "buffs(whom)", "take": 1, "do": {"apply": "it", "copy": True, "to": "caster"}},
    },
}
MODIFIERS = [
    {"cost.mana": {"multiply": 0.5}, "cooldown": {"add": "0.2 * stacks"}},
    {"cast_time": {"override": 0.25}, "level": {"add": 1}},
    {"charges": {"add": 1}, "rate": {"increase": "owner.tempo"}},
    {"range": {"override": 5}, "cost.health": {"add": 3}, "vars.force": {"multiply": 2}},
]


def sharpen(content, author):
    some, pick = author.some, author.pick
    content["macros"] = MACROS
    content["pools"]["health"] |= some(0.5, resize="shift")
    content["actors"]["imp"] |= some(0.5, bound=True)
    content["effects"]["glow"] = {
        "description": "An aura that merges.",
        "tags": "debuff",
        "merge": {"max_stacks": 2, "per": pick(["owner", "caster"])},
        "modify": {"armour": {"add": 1}},
    }
    lasting = [name for name, effect in content["effects"].items() if "on" in effect]
    for name in lasting:
        _sharpen_effect(content["effects"][name], author, list(content["abilities"]))
    # One that never sleeps, so that suppression makes no circle.
    content["effects"][lasting[0]] = {"duration": 1, "vars": {"n": 0}, "suppress": pick([["debuff"], lasting[1:4]])}
    content["effects"][lasting[-1]] = {"is": lasting[-2], "duration": 2, "vars": {"n": 0.4}}
    for ability in content["abilities"].values():
        ability |= {"tags": ["spell"], "vars": {"force": 2}, **some(0.15, target=pick(["any", "dead"]))}
        ability["do"].append(
            pick(
                [
                    {"run": "strike", "with": {"whom": "target", "harm": "force"}},
                    {"run": "steal", "with": {"whom": "target"}},
                    {"apply": {"name": f"pick({lasting})"}},
                    {"revive": 30, "to": "corpses(caster, 5)"},
                ]
            )
        )
    for area in content["areas"].values():
        area |= some(0.7, reoffer=pick([0.4, 1])) if "aura" in area else {}
    content["areas"]["halo"] = {"radius": 3, "affects": "allies", "aura": "glow", **some(0.5, reoffer=0.7, linger=0.3)}
    return content


def _sharpen_effect(effect, author, abilities):
    some, pick = author.some, author.pick
    effect |= some(0.5, modify_abilities={pick([*abilities, "spell"]): pick(MODIFIERS)})
    effect |= some(0.5, uses=2) if "modify_abilities" in effect else {}
    effect |= some(0.2, untargetable=True, team=pick(["caster.team", "'wild'", "none"]), area="halo")
    effect["on"] |= some(
        0.2,
        **{
            "damage.out": {"modify": {"event.amount": pick([{"add": 1}, {"multiply": 1.3}, {"increase": "n"}])}},
            "heal.taken": {"repeat": 2, "do": {"heal": 1}},
        },
    )
