# Support gems, known from Path of Exile: each gem changes every skill that has its tag, and no skill knows of any gem.
pools: {mana: {max: 100}}
effects:
  multiple_projectiles:
    modify_abilities:
      projectile: {cost.mana: {multiply: 150%}, vars.count: {add: 2}, vars.harm: {multiply: 75%}}
  faster_casting:
    modify_abilities:
      spell: {cost.mana: {multiply: 120%}, cast_time: {increase: [-25%, -50%]}}
abilities:
  spark:
    tags: [spell, projectile]
    target: point
    cost: {mana: 10}
    cast_time: 1
    vars: {count: 1, harm: 20}
    do: {for: range(count), do: {launch: spark, angle: 15 * (it - (count - 1) / 2), with: {harm: harm}}}
projectiles:
  spark: {speed: 20, vars: {harm: 0}, on: {hit: {damage: harm}}}

scenarios:
  two_gems_support_one_skill:
    actors:
      witch: {abilities: [spark], effects: {multiple_projectiles: 1, faster_casting: 2}}
      zombie: {position: [1, 0]}
    steps:
      - {use: spark, from: witch, to: zombie}
      - wait: 0.5
      - expect: {witch.mana: 82, len(projectiles()): 3}
      - wait: 0.1
      - expect: {zombie.health: 55}
