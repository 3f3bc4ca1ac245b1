# The fight that `buffkit demo` plays once and `buffkit sim` a thousand times. Each actor follows its `plan`.

stats:
  power: 10
  armour: 0
  crit: 15%

pools:
  mana: {max: 100}

rules: [combat]

effects:
  combat:
    visible: server
    description: Anyone's blows may be critical, and anyone's armour softens weapons.
    on:
      damage.out:
        if: has(event, 'blow') and chance(owner.crit)
        do: [{set: {event.amount: round(1.5 * event.amount)}}, {cue: critical hit, to: event.target}]
      damage.in:
        if: has(event, 'weapon')
        do: {set: {event.amount: round(event.amount * 100 / (100 + owner.armour))}}
  focus:
    visible: server
    description: Mana comes back slowly.
    period: 2
    on:
      period: {add: {owner.mana: 5}}

  burn:
    title: Burn
    tags: [debuff.fire]
    duration: 4
    period: 2
    merge: {max_stacks: 3}
    vars: {heat: round(0.4 * caster.power)}
    on:
      period: {damage: heat * stacks, tags: [fire]}
  stun:
    title: Stun
    tags: [debuff.control]
    duration: 2
    merge: true
  ward:
    title: Ward
    duration: 6
    merge: true
    shield: 3 * caster.power
  rallied:
    title: Rallied
    modify: {armour: {add: 25}}
  standard_bearer: {visible: server, area: banner}
  thorns:
    title: Spiked Hide
    on:
      damage.taken: {if: "has(event, 'melee')", damage: 3, to: event.source}
  frenzy:
    title: Frenzy
    description: Half as strong again below half health.
    while: owner.health < owner.max_health / 2
    modify: {power: {increase: 50%}}

abilities:
  slash:
    title: Slash
    target: enemy
    range: 2
    lockout: {action: 2}
    blocked_by: stun
    do: {damage: caster.power + roll(6), tags: [blow, weapon, melee]}
  shield_bash:
    title: Shield Bash
    is: slash
    cooldown: 8
    do: [{damage: caster.power, tags: [blow, weapon, melee]}, {apply: stun}]
  fireball:
    title: Fireball
    target: enemy
    cost: {mana: 15}
    cast_time: 2.5
    blocked_by: stun
    do: {launch: fireball}
  meteor: {title: Meteor, target: point, cost: {mana: 40}, cast_time: 1.5, cooldown: 30, do: {area: meteor}}
  mend:
    title: Mend
    target: ally
    cost: {mana: 20}
    cast_time: 1
    lockout: {action: 3}
    blocked_by: stun
    do: {heal: 2 * caster.power + roll(8)}
  ward: {title: Ward, target: ally, cost: {mana: 15}, lockout: {action: 3}, blocked_by: stun, do: {apply: ward}}
  smash:
    title: Smash
    is: slash
    lockout: {action: 2.75}
    do: {damage: "caster.power + roll(2, 6)", tags: [blow, weapon, melee]}
  shoot: {title: Shoot, target: enemy, cooldown: 2.25, blocked_by: stun, do: {launch: arrow}}

projectiles:
  fireball:
    title: Fireball
    speed: 15
    homing: true
    on:
      hit: [{damage: caster.power + roll(8), tags: [blow, fire]}, {apply: burn}]
  arrow:
    title: Arrow
    speed: 25
    on:
      hit: {damage: caster.power + roll(4), tags: [blow, weapon]}

areas:
  banner: {title: Banner, radius: 4, affects: allies, aura: rallied}
  meteor:
    title: Meteor
    radius: 6
    do:
      - {damage: "round(30 - 3 * distance(this, recipient))", tags: [fire]}
      - apply: burn

actors:
  knight:
    title: Knight
    team: party
    position: [2, 0]
    stats: {max_health: 120, power: 12, armour: 25}
    abilities: [slash, shield_bash]
    effects: [standard_bearer]
    plan:
      - shield_bash
      - slash
      - {approach: enemies(caster), speed: 3}
  mage:
    title: Mage
    team: party
    position: [-4, 3]
    stats: {max_health: 60, power: 14}
    abilities: [meteor, fireball]
    effects: [focus]
    plan:
      - meteor
      - {use: fireball, to: pick(enemies(caster))}
  cleric:
    title: Cleric
    team: party
    position: [-1, -2]
    stats: {max_health: 75}
    abilities: [mend, ward]
    effects: [focus]
    plan:
      - {use: mend, to: allies(caster), where: it.health < it.max_health / 2, sort: it.health}
      - {use: ward, to: allies(caster), where: "it.health < it.max_health and not has(it, 'ward')", sort: it.health}
  ogre:
    title: Ogre
    team: raiders
    position: [7, 0]
    stats: {max_health: 340, power: 33}
    abilities: [smash]
    effects: [thorns, frenzy]
    plan:
      - smash
      - {approach: enemies(caster), speed: 2, if: "not has(caster, 'stun')"}
  archer:
    title: Goblin Archer
    team: raiders
    position: [10, 3]
    stats: {max_health: 70, power: 12}
    abilities: [shoot]
    plan:
      - {use: shoot, to: pick(enemies(caster))}

scenarios:
  ambush:
    title: Ambush at the ford
    description: A knight, a mage and a cleric against an ogre and a goblin archer.
    seed: 4
    actors:
      knight: {is: knight}
      mage: {is: mage}
      cleric: {is: cleric}
      ogre: {is: ogre}
      archer: {is: archer}
    steps:
      - fight: 90
    balance:
      fight_length: {min: 12, max: 40}
      uptime.ogre.stun: {max: 35%}
