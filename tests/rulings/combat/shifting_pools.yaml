# `resize: shift`.
stats: {max_mana: 50}
pools: {health: {resize: shift}, mana: {max: max_mana, resize: shift}}
effects:
  giant: {modify: {max_health: {add: 40}, max_mana: {add: 40}}}
scenarios:
  it_moves_as_much_as_the_maximum:
    actors: {a: {pools: {health: 50, mana: 10}}}
    steps:
      - {apply: giant, to: a}
      - expect: {a.health: 90, a.mana: 50}
      - {remove: giant, to: a}
      - expect: {a.health: 50, a.mana: 10}
  health_never_goes_below_1:
    actors: {a: {effects: [giant], pools: {health: 30, mana: 30}}}
    steps:
      - {remove: giant, to: a}
      - expect: {a.health: 1, a.mana: 0, a.dead: false}
