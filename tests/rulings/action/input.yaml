# Holding, recovering, cancelling, queueing, recasting and toggling.
stats: {speed: 5, max_health: 1000}
pools: {mana: {max: 100}}
rules: [reporter]
effects:
  reporter:
    on:
      ability.interrupted:
        - {if: event.reason == 'released', cue: released}
        - {if: event.reason == 'replaced', cue: replaced}
        - {if: event.reason == 'range', cue: range}
        - {if: event.reason == 'cost', cue: cost}
        - {if: event.reason == 'blocked', cue: blocked}
  stun: {duration: 0.1}
  stance: {modify: {speed: {add: level}}}
  sprinting: {modify: {speed: {multiply: 2}}}
abilities:
  bow: {target: enemy, range: 20, cast_time: 0.5, hold: {max: 1}, cost: {mana: 10 + 10 * held}, cooldown: 2, do: {damage: 10 + 20 * held}}
  smash: {target: enemy, hold: {min: 1}, blocked_by: stun, do: {damage: held}}
  slash: {tags: attack, target: enemy, range: 5, cast_time: 0.2, recovery: 0.4, queue: 0.3, do: {damage: 10}}
  jab: {target: enemy, cooldown: 1, queue: 0.5, blocked_by: stun, do: {damage: 1}}
  zap: {target: enemy, cost: {mana: 60}, cast_time: 0.1, queue: 1, do: {damage: 5}}
  dodge: {cancels: [recovery]}
  parry: {cancels: [attack], cost: {mana: 60}}
  wave: {}
  chain: {cancels: [recovery.attack]}
  sip: {queue: 5, lockout: {potions: {time: 1, clock: turn.end}}}
  aim: {hold: {}, do: {cue: loosed}}
  potion: {concurrent: true, cast_time: 1, blocked_by: stun, do: {cue: drunk}}
  sprint: {concurrent: true, channel: {}, do: {apply: sprinting, link: true}}
  drain: {target: enemy, cast_time: 0.1, channel: {range: 20, period: 1}, recovery: 1, on: {finished: {cue: finished}}}
  rush: {target: enemy, cost: {mana: 80}, cooldown: 10, recast: {times: 2, within: 3, gap: 1}, do: {damage: casts}}
  guard: {toggle: stance, cost: {mana: 30}, cooldown: 5, blocked_by: stun, do: {cue: raised}}
actors:
  hero:
    team: blue
    abilities: {bow: 1, smash: 1, slash: 1, jab: 1, zap: 1, dodge: 1, parry: 1, wave: 1, chain: 1, sip: 1, aim: 1, potion: 1, sprint: 1, drain: 1, rush: 1, guard: 2}
scenarios:
  a_hold_is_paid_for_at_its_release:
    actors: &pair {hero: {is: hero}, orc: {team: red, position: [3, 0]}, imp: {team: red, position: [0, 4]}}
    steps:
      - {use: bow, from: hero, to: orc}
      - wait: 1
      - expect: {hero.mana: 100, "cooldown(hero, 'bow')": 0, casting(hero): true}
      - {use: wave, from: hero, refused: busy}
      - {release: bow, from: hero}
      - expect: {orc.health: 980, hero.mana: 85, "cooldown(hero, 'bow')": 2, casting(hero): false}
  a_hold_releases_itself_at_its_maximum:
    actors: *pair
    steps:
      - {use: bow, from: hero, to: orc}
      - wait: 1.499
      - expect: {orc.health: 1000}
      - wait: 0.001
      - expect: {orc.health: 970}
  a_release_may_name_a_new_target:
    actors: *pair
    steps:
      - {use: bow, from: hero, to: orc}
      - wait: 0.5
      - {release: bow, from: hero, to: imp}
      - expect: {orc.health: 1000, imp.health: 990, hero.facing: 90}
  a_release_is_checked_again:
    actors: *pair
    steps:
      - {use: bow, from: hero, to: orc}
      - wait: 0.6
      - {move: [50, 0], to: orc}
      - {release: bow, from: hero}
      - expect_cues: [range]
      - expect: {hero.mana: 100}
  a_release_before_the_minimum_interrupts:
    actors: *pair
    steps:
      - {use: smash, from: hero, to: orc}
      - wait: 0.999
      - {release: smash, from: hero}
      - expect_cues: [released]
      - {use: smash, from: hero, to: orc}
      - wait: 1
      - {release: smash, from: hero}
      - expect: {orc.health: 999}
  a_hold_without_a_maximum_waits_until_it_is_interrupted:
    actors: *pair
    steps:
      - {use: smash, from: hero, to: orc}
      - wait: 1000
      - {apply: stun, to: hero}
      - expect_cues: [blocked]
  a_release_in_the_cast_time_is_kept:
    actors: *pair
    steps:
      - {use: bow, from: hero, to: orc}
      - {release: bow, from: hero}
      - wait: 0.5
      - expect: {orc.health: 990}
  with_nothing_to_release_nothing_happens:
    actors: *pair
    steps:
      - {release: bow, from: hero}
      - {use: slash, from: hero, to: orc}
      - {release: slash, from: hero, to: imp}
      - wait: 0.2
      - expect: {orc.health: 990}
  a_release_finishes_a_channel:
    actors: *pair
    steps:
      - {use: drain, from: hero, to: orc}
      - wait: 3
      - {release: drain, from: hero}
      - expect_cues: [finished]
      - {use: wave, from: hero, refused: busy}
  a_concurrent_cast_runs_beside_another:
    actors: *pair
    steps:
      - {use: potion, from: hero}
      - expect: {casting(hero): false}
      - {use: potion, from: hero, refused: busy}
      - {use: smash, from: hero, to: orc}
      - {use: sprint, from: hero}
      - wait: 1
      - expect_cues: [drunk]
      - expect: {hero.speed: 10}
      - {release: sprint, from: hero}
      - expect: {hero.speed: 5, casting(hero): true}
  a_concurrent_cast_is_blocked_and_interrupted_like_any_other:
    actors: *pair
    steps:
      - {use: potion, from: hero}
      - {apply: stun, to: hero}
      - expect_cues: [blocked]
      - {use: sprint, from: hero}
      - {interrupt: true, to: hero}
      - expect: {hero.speed: 5}
  recovery_keeps_the_caster_busy:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - wait: 0.599
      - {use: wave, from: hero, refused: busy}
      - {use: potion, from: hero}
      - wait: 0.001
      - {use: wave, from: hero}
  an_interrupted_cast_has_no_recovery:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - {interrupt: true, to: hero}
      - {use: wave, from: hero}
  the_word_recovery_cancels_only_a_recovery:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - {use: dodge, from: hero, refused: busy}
      - wait: 0.2
      - {use: dodge, from: hero}
      - {use: wave, from: hero}
  a_tag_cancels_a_cast_unless_the_use_is_refused:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - {use: parry, from: hero}
      - expect_cues: [replaced]
      - {use: slash, from: hero, to: orc}
      - {use: parry, from: hero, refused: cost}
      - wait: 0.2
      - expect: {orc.health: 990}
  a_tag_cancels_a_recovery_only_after_the_word_recovery:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - {use: chain, from: hero, refused: busy}
      - wait: 0.2
      - {use: parry, from: hero, refused: busy}
      - {use: chain, from: hero}
      - {use: drain, from: hero, to: orc}
      - wait: 0.5
      - {release: drain, from: hero}
      - {use: chain, from: hero, refused: busy}
  a_use_waits_for_no_longer_than_its_queue:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - wait: 0.299
      - {use: slash, from: hero, to: orc, refused: busy}
      - wait: 0.001
      - {use: slash, from: hero, to: orc}
      - wait: 0.499
      - expect: {orc.health: 990}
      - wait: 0.001
      - expect: {orc.health: 980}
  a_use_waits_for_a_cooldown:
    actors: *pair
    steps:
      - {use: jab, from: hero, to: orc}
      - {use: jab, from: hero, to: orc, refused: cooldown}
      - wait: 0.5
      - {use: jab, from: hero, to: orc}
      - wait: 0.5
      - expect: {orc.health: 998, "cooldown(hero, 'jab')": 1}
  a_queued_use_starts_sooner_if_it_can:
    actors: *pair
    steps:
      - {use: jab, from: hero, to: orc}
      - wait: 0.6
      - {use: jab, from: hero, to: orc}
      - {recharge: jab, from: hero}
      - expect: {orc.health: 998}
  only_the_newest_use_waits:
    actors: *pair
    steps:
      - {use: slash, from: hero, to: orc}
      - wait: 0.4
      - {use: slash, from: hero, to: orc}
      - {use: jab, from: hero, to: imp}
      - wait: 2
      - expect: {orc.health: 990, imp.health: 999}
  a_queued_use_that_fails_its_checks_is_dropped:
    actors: *pair
    steps:
      - {use: jab, from: hero, to: orc}
      - wait: 0.95
      - {use: jab, from: hero, to: orc}
      - {apply: stun, to: hero}
      - wait: 2
      - expect: {orc.health: 999}
  a_queued_use_waits_for_its_cost_until_its_time_is_up:
    actors: *pair
    steps:
      - {use: zap, from: hero, to: orc}
      - {use: zap, from: hero, to: orc}
      - wait: 0.5
      - {add: {hero.mana: 20}}
      - {use: zap, from: hero, to: orc}
      - wait: 1.1
      - {add: {hero.mana: 100}}
      - wait: 1
      - expect: {orc.health: 990}
  a_use_does_not_wait_for_a_turn:
    actors: *pair
    steps:
      - {use: sip, from: hero}
      - {use: sip, from: hero, refused: cooldown}
  a_hold_needs_no_limits:
    actors: *pair
    steps:
      - {use: aim, from: hero}
      - wait: 9
      - expect_cues: []
      - {release: aim, from: hero}
      - expect_cues: [loosed]
  death_empties_the_queue:
    actors: *pair
    steps:
      - {use: jab, from: hero, to: orc}
      - wait: 0.6
      - {use: jab, from: hero, to: orc}
      - {damage: 1000, to: hero}
      - {revive: 1, to: hero}
      - wait: 1
      - expect: {orc.health: 999}
  recasts_are_free_and_counted:
    actors: *pair
    steps:
      - {use: rush, from: hero, to: orc}
      - {use: rush, from: hero, to: orc, refused: cooldown}
      - wait: 1
      - {use: rush, from: hero, to: orc}
      - wait: 3
      - {use: rush, from: hero, to: orc}
      - wait: 1
      - {use: rush, from: hero, to: orc, refused: cooldown}
      - expect: {orc.health: 994, hero.mana: 20, "cooldown(hero, 'rush')": 5}
  a_series_that_lapses_starts_again:
    actors: *pair
    steps:
      - {use: rush, from: hero, to: orc}
      - wait: 3.001
      - {use: rush, from: hero, to: orc, refused: cooldown}
      - wait: 7
      - {set: {hero.mana: 100}}
      - {use: rush, from: hero, to: orc}
      - expect: {orc.health: 998}
  a_toggle_is_switched_off_unchecked_and_free:
    actors: *pair
    steps:
      - {use: guard, from: hero}
      - expect: {hero.speed: 7, hero.mana: 70}
      - {use: slash, from: hero, to: orc}
      - {apply: stun, to: hero}
      - {use: guard, from: hero}
      - expect: {hero.speed: 5, hero.mana: 70, casting(hero): true}
      - expect_cues: [raised]
      - wait: 1
      - {use: guard, from: hero, refused: cooldown}
  a_channel_breaks_at_the_instant_that_its_target_is_too_far:
    actors: *pair
    steps:
      - {use: drain, from: hero, to: orc}
      - {walk: [1, 0], from: orc}
      - wait: 1
      - {walk: [-1, 0], from: hero}
      - wait: 1.2
      - expect_cues: []
      - wait: 0.000001
      - expect_cues: [range]
  a_move_breaks_it_too:
    actors: *pair
    steps:
      - {use: drain, from: hero, to: orc}
      - wait: 1
      - {move: [20, 0], to: orc}
      - expect_cues: []
      - {move: [-1, 0], to: hero}
      - expect_cues: [range]
