# The fight that `buffkit demo` plays. Nobody is steered from Python: each actor's tactics are a buff that ticks.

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
      killed:
        if: len(enemies(owner)) == 0
        do: {remove: tactics, to: actors()}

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
  standard_bearer:
    visible: server
    on:
      created: {area: banner, at: owner, link: true}
  thorns:
    title: Spiked Hide
    on:
      damage.taken: {if: "has(event, 'melee')", damage: 3, to: event.source}
  frenzy:
    title: Frenzy
    description: Half as strong again below half health.
    while: owner.health < owner.max_health / 2
    modify: {power: {increase: 50%}}

  # Tactics. `cast` is free of cost and cooldown, so a buff's period and its conditions set the pace.
  knight_tactics:
    visible: server
    tags: [tactics]
    period: 2
    while: not has(owner, 'stun')
    vars: {turn: 0}
    on:
      period:
        - add: {turn: 1}
        - if: mod(turn, 3) == 0
          do: {cast: shield_bash, to: first(enemies(owner))}
          else: {cast: slash, to: first(enemies(owner))}
  mage_tactics:
    visible: server
    tags: [tactics]
    period: 2.5
    while: not has(owner, 'stun')
    on:
      period: {if: owner.mana >= 10, do: [{add: {owner.mana: -10}}, {cast: fireball, to: pick(enemies(owner))}]}
  cleric_tactics:
    visible: server
    tags: [tactics]
    period: 3
    while: not has(owner, 'stun')
    on:
      period:
        for: allies(owner)
        where: it.health < it.max_health
        sort: it.health / it.max_health
        take: 1
        do:
          if: it.health < it.max_health / 2
          do: {cast: mend, to: it}
          else: {cast: ward, to: it}
  ogre_tactics:
    visible: server
    tags: [tactics]
    period: 2.75
    while: not has(owner, 'stun')
    on:
      period: {cast: smash, to: first(enemies(owner))}
  archer_tactics:
    visible: server
    tags: [tactics]
    period: 2.25
    while: not has(owner, 'stun')
    on:
      period: {cast: shoot, to: pick(enemies(owner))}

abilities:
  slash: {title: Slash, target: enemy, do: {damage: caster.power + roll(6), tags: [blow, weapon, melee]}}
  shield_bash:
    title: Shield Bash
    target: enemy
    do: [{damage: caster.power, tags: [blow, weapon, melee]}, {apply: stun}]
  fireball: {title: Fireball, target: enemy, do: {launch: fireball}}
  meteor: {title: Meteor, target: point, cost: {mana: 40}, cast_time: 1.5, cooldown: 30, do: {area: meteor}}
  mend: {title: Mend, target: ally, do: {heal: 2 * caster.power + roll(8)}}
  ward: {title: Ward, target: ally, do: {apply: ward}}
  smash: {title: Smash, target: enemy, do: {damage: "caster.power + roll(2, 6)", tags: [blow, weapon, melee]}}
  shoot: {title: Shoot, target: enemy, do: {launch: arrow}}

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
  banner: {title: Banner, radius: 4, affects: allies, follows: true, aura: rallied}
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
    effects: [standard_bearer, knight_tactics]
  mage:
    title: Mage
    team: party
    position: [-4, 3]
    stats: {max_health: 60, power: 14}
    abilities: [meteor]
    effects: [mage_tactics]
  cleric:
    title: Cleric
    team: party
    position: [-1, -2]
    stats: {max_health: 75}
    effects: [cleric_tactics]
  ogre:
    title: Ogre
    team: raiders
    position: [4, 0]
    stats: {max_health: 190, power: 22}
    effects: [thorns, frenzy, ogre_tactics]
  archer:
    title: Goblin Archer
    team: raiders
    position: [8, 3]
    stats: {max_health: 55, power: 11}
    effects: [archer_tactics]

scenarios:
  ambush:
    title: Ambush at the ford
    description: A knight, a mage and a cleric against an ogre and a goblin archer.
    seed: 1
    actors:
      knight: {is: knight}
      mage: {is: mage}
      cleric: {is: cleric}
      ogre: {is: ogre}
      archer: {is: archer}
    steps:
      - {use: meteor, from: mage, to: ogre}
      - wait: 45
