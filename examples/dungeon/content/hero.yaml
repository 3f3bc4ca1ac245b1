# Time here is counted in turns.
clock: turn.start

stats:
  max_health: 10
  power: 2
  armour: {base: 0, min: 0}

pools:
  health: {max: max_health, round: down}
  mana: {max: 10}

rules: [combat]

actors:
  hero:
    title: Hero
    team: heroes
    stats: {max_health: 70}
    abilities: [step, strike, ember]
    effects: [dagger]
    meta: {glyph: "@"}

abilities:
  step:
    target: point
    range: 1
    requires: not actors(target, 0)
    blocked_by: control
    do: {move: target, to: caster}
  strike:
    title: Strike
    description: "{blow} damage to a neighbour."
    target: enemy
    range: 1
    blocked_by: control
    vars: {blow: caster.power + roll(4)}
    do: {damage: blow, tags: weapon}
  ember:
    title: Ember
    description: >-
      Burns all enemies within {areas.embers.radius} of the target for {effects.burn.heat} a turn,
      for {effects.burn.duration} turns. {cost.mana} mana.
    target: enemy
    range: 5
    cost: {mana: 4}
    blocked_by: control
    do: {area: embers}
  bash:
    title: Bash
    description: "{caster.power} damage, and the target loses a turn. Once in {cooldown} turns."
    target: enemy
    range: 1
    cooldown: 4
    blocked_by: control
    do: [{damage: caster.power, tags: weapon}, {apply: stun}]

effects:
  combat:
    on:
      damage.in: {if: "has(event, 'weapon')", set: {event.amount: "max(1, event.amount - owner.armour)"}}
      turn.start: {add: {owner.mana: 0.5}}
  burn:
    title: Burn
    description: Takes {heat * stacks} at the start of each turn.
    duration: 3
    period: 1
    merge: {max_stacks: 2}
    vars: {heat: 2}
    on: {period: {damage: heat * stacks, tags: fire}}
  stun: {title: Stun, description: Cannot act., tags: control, clock: turn.end, duration: 1, merge: true}

  # A piece of equipment is a permanent effect, tagged with its slot.
  dagger:
    title: Dagger
    description: +{modify.power.add} power.
    tags: gear.weapon
    modify: {power: {add: 1}}
  sword:
    title: Sword
    description: +{modify.power.add} power.
    tags: gear.weapon
    modify: {power: {add: 4}}
  buckler:
    title: Buckler
    description: +{modify.armour.add} armour, and lets you bash.
    tags: gear.shield
    modify: {armour: {add: 2}}
    grants: bash

areas:
  embers: {radius: 1, do: {apply: burn}}

  # What lies on the floor is an area the size of a tile.
  sword:
    meta: {glyph: /}
    radius: 0
    on: {enter: {if: target.name == 'hero', do: [{remove: gear.weapon}, {apply: sword}, {end: this}]}}
  buckler:
    meta: {glyph: "["}
    radius: 0
    on: {enter: {if: target.name == 'hero', do: [{remove: gear.shield}, {apply: buckler}, {end: this}]}}
  potion:
    meta: {glyph: "!"}
    radius: 0
    on: {enter: {if: target.name == 'hero', do: [{heal: 20}, {end: this}]}}
