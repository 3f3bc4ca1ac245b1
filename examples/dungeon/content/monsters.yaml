# A monster takes the first entry of its plan that is not refused. A definition's entries come before its parent's.

actors:
  monster:
    team: monsters
    abilities: [step, strike]
    plan:
      - strike
      - use: step
        to: tiles_toward(caster, first(enemies(caster)))
  rat:
    is: monster
    title: Rat
    stats: {max_health: 9, power: 1}
    meta: {glyph: r}
  ogre:
    is: monster
    title: Ogre
    stats: {max_health: 30, power: 3, armour: 1}
    abilities: [bash]
    plan: [bash]
    effects: [fury]
    meta: {glyph: O}
  witch:
    is: monster
    title: Witch
    stats: {max_health: 16, power: 0}
    abilities: [ember, hex, mend]
    plan:
      - {use: mend, to: allies(caster), where: it.health <= it.max_health / 2}
      - {use: hex, to: enemies(caster), where: "not has(it, 'hex')"}
      - ember
    meta: {glyph: W}

abilities:
  hex:
    title: Hex
    target: enemy
    range: 5
    cost: {mana: 3}
    blocked_by: control
    do: {apply: hex}
  mend:
    title: Mend
    target: ally
    range: 5
    cost: {mana: 5}
    blocked_by: control
    do: [{heal: 6}, {remove: burn}]

effects:
  fury:
    title: Fury
    description: +{modify.power.increase * 100}% power below half health.
    while: owner.health < owner.max_health / 2
    modify: {power: {increase: 100%}}
  hex:
    title: Hex
    description: "{modify.power.add} power and {modify.armour.add} armour."
    clock: turn.end
    duration: 3
    merge: true
    modify: {power: {add: -2}, armour: {add: -2}}
