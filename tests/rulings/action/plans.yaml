# Plans that hold, recover, recast, toggle, and wait for a pool to fill.
stats: {max_health: 1000}
pools: {energy: {max: 100, start: 0, regen: 7}}
effects:
  stance: {}
  stamp: {vars: {at: time}}
  knocked: {motion: {to: [-10, 0], speed: 10}}
abilities:
  strike: {target: enemy, cost: {energy: 10}, do: {apply: stamp}}
  mark: {target: enemy, cooldown: 99, do: {apply: stamp}}
  poke: {target: enemy, range: 1, cooldown: 99, do: {damage: 1}}
  bow: {target: enemy, hold: {max: 0.75}, do: {damage: 4 * held}}
  slash: {target: enemy, recovery: 0.33, do: {damage: 1}}
  combo: {target: enemy, cooldown: 99, recast: {times: 2, within: 1, gap: 0.25}, do: {damage: casts}}
  chant: {cast_time: 99}
  spark: {target: enemy, concurrent: true, cooldown: 1, do: {damage: 1}}
  guard: {toggle: stance, do: {cue: raised}}
actors:
  hero: {team: blue, abilities: [strike, mark, poke, bow, slash, combo, chant, spark, guard]}
scenarios:
  it_acts_at_the_instant_that_it_can_pay:
    actors: {hero: {is: hero, plan: [{use: strike}]}, orc: &orc {team: red, position: [5, 0]}}
    steps:
      - fight: 2
      - expect: {"buff(orc, 'stamp').at": 10 / 7}
  it_looks_again_at_a_condition_that_rests_on_regen:
    actors: {hero: {is: hero, plan: [{use: mark, if: caster.energy > 10}]}, orc: *orc}
    steps:
      - fight: 2
      - expect: {"buff(orc, 'stamp').at": 1.5}
  it_holds_to_the_maximum:
    actors: {hero: {is: hero, plan: [{use: bow}]}, orc: *orc}
    steps:
      - fight: 2
      - expect: {orc.health: 994}
  it_acts_as_soon_as_it_has_recovered:
    actors: {hero: {is: hero, plan: [{use: slash}]}, orc: *orc}
    steps:
      - fight: 1
      - expect: {orc.health: 996}
  a_turn_waits_for_the_recovery:
    actors: {hero: {is: hero, plan: [{use: slash}]}, orc: *orc}
    steps:
      - rounds: 3
      - expect: {orc.health: 997}
  it_recasts:
    actors: {hero: {is: hero, plan: [{use: combo}]}, orc: *orc}
    steps:
      - fight: 0.51
      - expect: {orc.health: 994}
  it_uses_a_concurrent_ability_while_it_is_busy:
    actors: {hero: {is: hero, plan: [{use: chant}, {use: spark}]}, orc: *orc}
    steps:
      - fight: 2.5
      - expect: {orc.health: 997}
  only_an_entry_with_a_condition_switches_a_toggle_off:
    actors:
      hero: {is: hero, plan: [{use: guard}]}
      orc: {team: red, abilities: guard, plan: [{use: guard, if: "has(caster, 'stance') == (time > 1)"}]}
    steps:
      - fight: 3
      - expect_cues: [raised, raised]
      - expect: {"has(hero, 'stance')": true, "has(orc, 'stance')": false}
  an_approach_stops_at_a_wall:
    walls: [[[3, -5], [3, 5]]]
    actors: {hero: {is: hero, plan: [{use: poke}, {approach: orc, speed: 5}]}, orc: *orc}
    steps:
      - fight: 3
      - expect: {hero.x: 2.5, orc.health: 1000}
  an_approach_waits_for_a_motion:
    actors: {hero: {is: hero, plan: [{approach: orc, speed: 5}]}, orc: *orc}
    steps:
      - {apply: knocked, to: hero}
      - fight: 2
      - expect: {hero.x: -5}
