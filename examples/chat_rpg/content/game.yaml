# Food, poison and cooldowns count seconds of the wall clock. In a fight, each command is one turn.

stats:
  max_health: {title: Max health, base: 10, integer: true}
  strength: {title: Strength, base: 1, integer: true}
  armour: {title: Armour, base: 0, integer: true}

pools:
  health: {max: max_health, integer: true}
  rations: {title: rations, start: 1, integer: true}

actors:
  hero:
    team: heroes
    stats: {max_health: 30, strength: 3}
    abilities: [attack, eat, drink, daily]
    effects: [mending, second_wind, parry]
  monster: {team: monsters, abilities: [attack]}
  goblin: {is: monster, title: Goblin, stats: {max_health: 12}}
  spider: {is: monster, title: Spider, stats: {max_health: 9}, effects: [venom]}
  troll: {is: monster, title: Troll, stats: {max_health: 45, strength: 4, armour: 1}}

abilities:
  attack:
    title: Attack
    target: enemy
    do: {damage: "max(1, caster.strength + roll(4) - target.armour)", tags: weapon}
  eat:
    title: Eat
    requires: {if: "not has(caster, 'well_fed')", message: you are still full}
    cost: {rations: 1}
    do: [{heal: 10}, {apply: well_fed}]
  drink: {title: Drink, cooldown: 3600, do: {apply: stoneskin}}
  daily: {title: Daily rations, cooldown: 86400, do: {add: {caster.rations: 3}}}

effects:
  mending: {period: 10, on: {period: {if: owner.health < owner.max_health, heal: 1}}}
  second_wind:
    title: Second wind
    description: Once an hour, a killing blow misses.
    survives_death: true
    on: {damage.lethal: {cooldown: 3600, do: cancel}}
  parry:
    title: Parry
    description: When a heavy blow comes, you may give up a ration to halve it.
    survives_death: true
    on:
      damage.in:
        if: "has(event, 'weapon') and event.amount >= 6 and owner.rations >= 1"
        do:
          - {ask: parry, as: wanted}
          - {if: wanted, do: [{add: {owner.rations: -1}}, {set: {event.amount: event.amount / 2}}]}
  well_fed:
    title: Well fed
    description: +{modify.strength.add} strength. It wears off even while you are away.
    duration: 1800
    modify: {strength: {add: 2}}
  stoneskin:
    title: Stoneskin
    description: +{modify.armour.add} armour. It waits while you are away.
    duration: 600
    offline: pause
    modify: {armour: {add: 2}}
  venom: {on: {damage.dealt: {if: "has(event, 'weapon')", apply: poison, to: event.target}}}
  poison:
    title: Poison
    description: 1 damage every {period} seconds.
    duration: 30
    period: 6
    merge: true
    on: {period: {damage: 1}}

  # The dice are the hero's own, and travel with the hero: logging out and in again changes no loot.
  loot: {do: {cue: loot, with: {kind: roll(3), affix: roll(3), size: roll(3)}}}
  # Each item is a buff of this effect, with a title and modifiers of its own. The best in each slot counts.
  sword: &item
    tags: item
    vars: {quality: 0}
    strongest: {group: hand, by: quality}
    survives_death: true
  mail: {<<: *item, strongest: {group: body, by: quality}}
  ring: {<<: *item, strongest: {group: finger, by: quality}}
