# Spirit Rush (League of Legends): three dashes within 15 s of each other, at least 1 s apart, each ending in a blast.
# Only the first costs mana, and the cooldown runs from the first. Figures are illustrative.
pools: {mana: {max: 150}}
abilities:
  spirit_rush:
    target: point
    sight: false
    cooldown: 130
    cost: {mana: 100}
    recast: {times: 2, within: 15, gap: 1}
    do: {apply: dashing, to: caster, with: {goal: "toward(caster, target, 4.5)"}}
effects:
  dashing:
    vars: {goal: owner.position}
    motion: {to: goal, speed: 15}
    on: {destroyed: {for: "enemies(owner, 6)", take: 3, do: {damage: 20, to: it}}}
scenarios:
  three_dashes:
    actors: {fox: {team: blue, abilities: spirit_rush}, orc: {team: red, position: [9, 1]}}
    steps:
      - &rush {use: spirit_rush, from: fox, to: [20, 0]}
      - &refused {use: spirit_rush, from: fox, to: [20, 0], refused: cooldown}
      - wait: 1
      - *rush
      - wait: 1
      - *rush
      - wait: 1
      - *refused
      - expect: {fox.x: 13.5, orc.health: 40, fox.mana: 50}
