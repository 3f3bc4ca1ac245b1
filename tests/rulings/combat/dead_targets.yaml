# `target: dead`, `dead_ally` and `dead_enemy`.
abilities:
  loot: {target: dead, do: {cue: looted}}
  raise: {target: dead_ally, cast_time: 2, do: {revive: 35}, on: {interrupted: {if: event.reason == 'target', cue: lost}}}
  devour: {target: dead_enemy, do: {despawn: true}}
actors:
  cleric: {team: blue, abilities: [loot, raise, devour]}
scenarios:
  they_take_only_the_dead_of_their_side:
    actors: {priest: {is: cleric}, friend: {team: blue}, orc: {team: red}}
    steps:
      - {use: loot, from: priest, refused: target}
      - {use: loot, from: priest, to: orc, refused: target}
      - {damage: 999, to: [friend, orc]}
      - {use: raise, from: priest, to: orc, refused: target}
      - {use: devour, from: priest, to: friend, refused: target}
      - {use: loot, from: priest, to: friend}
      - {use: devour, from: priest, to: orc}
      - {use: loot, from: priest, to: orc, refused: target}
      - expect_cues: [looted]
  a_target_that_is_raised_or_gone_meanwhile_interrupts_it:
    actors: {priest: {is: cleric}, a: {team: blue}, b: {team: blue}}
    steps:
      - {damage: 999, to: [a, b]}
      - {use: raise, from: priest, to: a}
      - {revive: 5, to: a}
      - wait: 2
      - {use: raise, from: priest, to: b}
      - {despawn: true, to: b}
      - expect_cues: [lost, lost]
      - expect: {a.health: 5}
  a_plan_finds_the_corpse:
    actors: {priest: {is: cleric, plan: [raise]}, friend: {team: blue, position: [5, 0]}, orc: {team: red}, rat: {team: red}}
    steps:
      - {damage: 999, to: [friend, rat]}
      - fight: 3
      - expect: {friend.health: 35, rat.dead: true}
