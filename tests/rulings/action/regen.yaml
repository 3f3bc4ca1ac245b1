# Values that change all the time: `regen` and `progress`.
stats: {speed: 10, vigour: 10, healing: 0, max_energy: 100, fury: energy / 10, haste: 1}
pools:
  health: {regen: healing}
  energy: {max: max_energy, start: 0, regen: vigour}
  pips: {max: 5, start: 0, regen: 0.5, round: down}
  heat: {start: 100, regen: -heat}
rules: [reporter]
effects:
  reporter: {on: {damage.taken: {cue: hurt}, heal.taken: {cue: healed}, died: {cue: died}}}
  second_wind: {duration: 1, modify: {vigour: {multiply: 3}}}
  deep: {modify: {max_energy: {add: 100}}}
  rot: {modify: {healing: {add: -25}}}
  mending: {modify: {healing: {add: 5}}}
  last_stand: {duration: 5, undying: true}
  burst: {duration: 2, merge: true, modify: {speed: {increase: 40% * (1 - progress)}}}
  hurried: {duration: 2, rate: 2, modify: {speed: {add: progress}}}
  by_turns: {duration: 4, clock: turn.end, modify: {speed: {add: progress}}}
  fading_heal: {duration: 2, modify: {healing: {add: 20 * (1 - progress)}}}
  fading_haste: {duration: 2, modify: {haste: {add: 1 - progress}}}
  skid: {duration: 1, motion: {to: [100, 0], speed: 20 * (1 - progress)}}
  charged: {while: owner.energy >= 25.5, on: {woke: {cue: woke}}}
  watching: {until: caster.fury > 3}
  sprinting: {until: owner.energy <= 0, modify: {vigour: {override: -30}}}
abilities:
  strike: {target: enemy, cost: {energy: 35}, queue: 1, do: {damage: 1}}
  slow: {cooldown: 10, rate: caster.haste}
scenarios:
  a_read_is_exact_and_it_stops_at_its_bound:
    actors: {hero: {}}
    steps:
      - wait: 0.123
      - expect: {hero.energy: 1.23, hero.fury: 0.123}
      - wait: 1000
      - expect: {hero.energy: 100}
      - {add: {hero.energy: -50}}
      - wait: 1
      - expect: {hero.energy: 60}
  the_amount_is_live:
    actors: {hero: {}}
    steps:
      - wait: 0.55
      - {apply: second_wind, to: hero}
      - wait: 2
      - expect: {hero.energy: 45.5}
  time_spent_full_is_not_made_up_for:
    actors: {hero: {}}
    steps:
      - wait: 50
      - {apply: deep, to: hero}
      - wait: 1
      - expect: {hero.energy: 110}
  it_raises_no_events:
    actors: {hero: {pools: {health: 50}}}
    steps:
      - {apply: mending, to: hero}
      - wait: 2
      - expect: {hero.health: 60}
      - expect_cues: []
  drained_health_kills_at_that_instant:
    actors: {hero: {}}
    steps:
      - {apply: rot, to: hero}
      - wait: 1
      - {damage: 25, to: hero}
      - wait: 1.999999
      - expect_cues: [hurt]
      - wait: 0.000001
      - expect_cues: [died]
  the_undying_outlast_a_drain:
    actors: {hero: {}}
    steps:
      - {apply: rot, to: hero}
      - {apply: last_stand, to: hero}
      - wait: 4.999
      - expect: {hero.health: 0, hero.dead: false}
      - wait: 0.001
      - expect: {hero.dead: true}
  the_undying_may_regenerate_from_nothing:
    actors: {hero: {effects: [mending, last_stand]}}
    steps:
      - {damage: 500, to: hero}
      - wait: 6
      - expect: {hero.health: 30, hero.dead: false}
  it_stops_while_the_actor_is_dead:
    actors: {hero: {stats: {healing: 1}}}
    steps:
      - wait: 1
      - {damage: 100, to: hero}
      - wait: 5
      - expect: {hero.energy: 10, hero.health: 0}
      - {revive: 10, to: hero}
      - wait: 1
      - expect: {hero.energy: 20, hero.health: 11}
  a_rounded_pool_keeps_its_fraction_across_a_write:
    actors: {hero: {}}
    steps:
      - wait: 3
      - expect: {hero.pips: 1}
      - {add: {hero.pips: -1}}
      - wait: 0.999
      - expect: {hero.pips: 0}
      - wait: 0.001
      - expect: {hero.pips: 1}
  regen_that_reads_its_own_pool_goes_in_steps:
    actors: {hero: {}}
    steps:
      - wait: 0.2
      - expect: {hero.heat: 81}
  progress_is_exact_and_starts_again_with_a_refresh:
    actors: {hero: {}}
    steps:
      - {apply: burst, to: hero}
      - expect: {hero.speed: 14}
      - wait: 0.123
      - expect: {hero.speed: 14 - 0.246, "buff(hero, 'burst').progress": 0.0615}
      - {apply: burst, to: hero}
      - wait: 1
      - expect: {hero.speed: 12}
  progress_goes_by_the_buffs_own_time:
    actors: {hero: {}, orc: {}}
    steps:
      - {apply: hurried, to: hero}
      - {apply: by_turns, to: orc}
      - wait: 0.5
      - expect: {hero.speed: 10.5, orc.speed: 10}
      - {emit: turn.end, to: orc}
      - expect: {orc.speed: 10.25}
  what_fades_adds_up_to_its_true_total:
    actors: {hero: {pools: {health: 50}, abilities: slow}, orc: {}}
    steps:
      - wait: 0.037
      - {use: slow, from: hero}
      - {walk: [1, 0], from: hero}
      - {apply: burst, to: hero}
      - {apply: fading_heal, to: hero}
      - {apply: fading_haste, to: hero}
      - {apply: skid, to: orc}
      - wait: 2
      - expect: {hero.x: 24, hero.health: 70, orc.x: 10, "cooldown(hero, 'slow')": 7}
  a_condition_is_judged_every_tenth_of_a_second:
    actors: {hero: {effects: charged}, orc: {}}
    steps:
      - {apply: watching, from: hero, to: orc}
      - wait: 2.549
      - expect_cues: []
      - wait: 0.051
      - expect_cues: [woke]
      - wait: 0.4
      - expect: {"has(orc, 'watching')": true}
      - wait: 0.1
      - expect: {"has(orc, 'watching')": false}
  and_at_the_instant_that_a_pool_runs_out:
    actors: {hero: {pools: {energy: 10}}}
    steps:
      - {apply: sprinting, to: hero}
      - wait: 1 / 3 + 1
      - expect: {hero.energy: 10}
  a_queued_use_starts_at_the_instant_that_it_can_be_paid_for:
    actors: {hero: {team: blue, abilities: strike}, orc: {team: red}}
    steps:
      - {use: strike, from: hero, to: orc, refused: cost}
      - wait: 2.777
      - {use: strike, from: hero, to: orc}
      - wait: 0.722999
      - expect: {orc.health: 100}
      - wait: 0.000001
      - expect: {orc.health: 99, hero.energy: 0}
