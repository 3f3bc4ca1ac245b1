# A pool never reads above a maximum that falls all the time.
stats: {max_health: 100, depth: {base: 10, visible: server}}
pools:
  mana: {max: depth, regen: 1}
  heat: {start: 100, regen: -10}
  steam: {max: heat}
effects:
  giant: {duration: 2, modify: {max_health: {add: 100 * (1 - progress)}, depth: {add: 100 * (1 - progress)}}}
abilities:
  surge: {cost: {mana: 84.5}, queue: 1}
scenarios:
  the_cap_is_exact_and_hits_start_from_it:
    actors: {hero: {effects: giant}}
    steps:
      - wait: 0.515
      - expect: {hero.health: 174.25, hero.max_health: 174.25, hero.mana: 84.25, hero.steam: 94.85}
      - {heal: 5, to: hero, as: cure}
      - expect: {cure.amount: 0}
      - {damage: 10, to: hero}
      - expect: {hero.health: 164.25}
      - wait: 0.1
      - expect: {hero.health: 164.25}
  damage_of_all_that_it_reads_kills:
    actors: {hero: {effects: giant}}
    steps:
      - wait: 0.515
      - {damage: hero.health, to: hero}
      - expect: {hero.dead: true}
  a_cost_above_the_cap_cannot_be_paid_or_waited_for:
    actors: {hero: {effects: giant, abilities: surge}}
    steps:
      - wait: 0.515
      - {use: surge, from: hero, refused: cost}
