# yaml-language-server: $schema=.buffkit/schema.json
# Every .yaml and .json file in this folder is part of one content. `buffkit check .` lists its problems.

stats:
  power: 10
  speed: 300

pools:
  mana: {max: 100}

effects:
  burn:
    title: Burn
    tags: [debuff.fire]
    duration: 4
    period: 1
    merge: {max_stacks: 3}
    vars: {heat: 0.5 * caster.power}       # evaluated once, when it is applied
    modify: {speed: {increase: -5% * stacks}}
    on:
      period: {damage: heat * stacks, tags: [fire]}

abilities:
  fireball:
    title: Fireball
    target: enemy
    cost: {mana: 20}
    cooldown: 3
    do: {launch: fireball}

projectiles:
  fireball:
    title: Fireball
    speed: 20
    on:
      hit:
        - damage: [40, 60, 80]             # by level
        - apply: burn

actors:
  mage: {team: blue, abilities: [fireball]}
  orc: {team: red}
