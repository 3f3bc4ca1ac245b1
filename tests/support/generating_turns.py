"""What the turn seeds add to generated content: clocks wherever seconds are accepted, uses and questions."""

CLOCKS = ["turn.end", "round.end", {"event": "turn.end", "of": "caster"}, {"event": "turn.start", "skip_first": True}]


def count_turns(content, author):
    some, pick, chance = author.some, author.pick, author.random.random
    if chance() < 0.4:
        content["clock"] = pick(CLOCKS)
    for section in ("effects", "abilities", "areas"):
        for definition in content[section].values():
            # Modifiers may give any ability a rate.
            if "rate" in definition or (section == "abilities" and author.has_combat):
                definition["clock"] = "seconds"
            _add_clocks(definition, author)
    for name, effect in content["effects"].items():
        if "on" in effect and "heal.in" not in effect["on"]:
            use = {"use": pick(["a0", "a1"]), "from": "owner", "to": "foe", "owned": chance() < 0.3, "level": 2}
            ask = {"ask": name, "options": "enemies(owner)", "as": "foe"}
            effect["on"] |= some(0.4, **{"heal.in": {"cooldown": 1, "clock": pick(CLOCKS), "do": [ask, use]}})
    for ability in content["abilities"].values():
        ability |= some(0.3, lockout={"potions": {"time": pick([1, 2]), "clock": pick(CLOCKS)}})
    content["abilities"]["a0"]["do"] += [{"use": "a1", "owned": False, "if": "chance(30%)"}]
    return content


def _add_clocks(part, author):
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _add_clocks(inner, author)
    if isinstance(part, dict) and ("after" in part or "spawn" in part or {"cooldown", "do"} == part.keys()):
        part |= author.some(0.5, clock=author.pick(CLOCKS))
