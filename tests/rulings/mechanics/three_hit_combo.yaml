# A three-hit combo: each swing has a wind-up and a recovery, an early press is kept, and the third swing knocks back.
# A roll cancels the recovery. Figures are illustrative.
abilities:
  slash:
    cast_time: 0.2
    recovery: 0.3
    queue: 0.3
    recast: {times: 2, within: 0.6}
    do: {area: swing, at: caster, toward: "polar(caster, 1, caster.facing)", with: {is_last: casts == 3}}
  roll: {cancels: recovery, cooldown: 1, do: {apply: rolling}}
areas:
  swing:
    radius: 2
    arc: 120
    vars: {is_last: false}
    do: [{damage: 25 if is_last else 10}, {if: is_last, apply: knocked}]
effects:
  knocked: {motion: {to: "toward(owner, caster, -3)", speed: 15}}
  rolling: {motion: {to: "polar(owner, 4, owner.facing)", speed: 10}, on: {damage.in: cancel}}
scenarios:
  early_presses_chain:
    actors: &pair {hero: {team: blue, abilities: [slash, roll]}, orc: {team: red, position: [1, 0]}}
    steps:
      - &slash {use: slash, from: hero}
      - wait: 0.3
      - *slash
      - wait: 0.5
      - *slash
      - wait: 1
      - expect: {orc.health: 55, orc.x: 4}
  a_roll_cancels_the_recovery:
    actors: *pair
    steps:
      - *slash
      - wait: 0.2
      - {use: roll, from: hero}
      - wait: 0.4
      - expect: {hero.x: 4}
