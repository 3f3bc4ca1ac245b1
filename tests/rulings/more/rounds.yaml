# Plans in turns.

stats: {speed: 1, actions: 1}

effects:
  herald:
    on:
      round.start: {cue: round}
      round.end: {cue: over}
      turn.start: {cue: begin}
      turn.end: {cue: end}
  poison: {clock: turn.end, duration: 2, period: 1, on: {period: {damage: 7}}}
  hasted: {modify: {speed: {add: 10}}}
  burning: {period: 1, on: {period: {damage: 1}}}

abilities:
  hit: {target: enemy, do: [{damage: 10}, {cue: hit}]}
  slam: {target: enemy, cooldown: 2, clock: turn.end, do: {damage: 30}}
  hurry: {cooldown: 100, do: [{apply: hasted}, {cue: hurry}]}
  bolt: {target: enemy, cast_time: 1, do: {launch: bolt}}
  stab: {target: enemy, range: 1, do: {damage: 10}}

projectiles:
  bolt: {speed: 5, on: {hit: {damage: 10}}}

actors:
  brawler: {abilities: [hit], plan: hit}

scenarios:
  a_round_raises_its_events_once_and_each_turn_its_own:
    actors: {a: {is: brawler, team: blue, effects: [herald]}, b: {is: brawler, team: red}}
    steps:
      - rounds: 2
      - expect_cues: [round, begin, hit, end, hit, over, round, begin, hit, end, hit, over]
      - expect: {a.health: 80, b.health: 80, time: 0, acting: none}
  high_initiative_goes_first_and_the_last_turn_is_finished:
    actors: {a: {is: brawler, team: blue}, b: {is: brawler, team: red, stats: {speed: 2}}}
    steps:
      - {rounds: 50, initiative: caster.speed}
      - expect: {a.dead: true, b.health: 10, acting: none}
  initiative_is_judged_each_round:
    actors:
      a: {is: brawler, team: blue, stats: {speed: 2}}
      b: {team: red, abilities: [hurry], effects: [herald], plan: hurry}
    steps:
      - {rounds: 2, initiative: caster.speed}
      - expect_cues: [round, hit, begin, hurry, end, over, round, begin, end, hit, over]
  clocks_count_turns:
    actors:
      a: {is: brawler, team: blue, abilities: [slam], plan: slam}
      b: {team: red, effects: [poison], stats: {max_health: 200}}
    steps:
      - rounds: 4
      - expect: {b.health: 200 - 30 - 10 - 30 - 10 - 14}
  a_turn_may_have_several_actions:
    actors: {a: {is: brawler, team: blue, stats: {actions: 3}}, b: {is: brawler, team: red}}
    steps:
      - {rounds: 2, actions: caster.actions}
      - expect: {a.health: 80, b.health: 40}
  a_turn_waits_for_its_cast_and_its_projectile:
    actors: {a: {team: blue, abilities: [bolt], plan: bolt}, b: {team: red, position: [10.5, 0]}}
    steps:
      - rounds: 2
      - expect: {b.health: 80, time: 6}
  seconds_may_pass_after_each_round:
    actors: {a: {team: blue}, b: {team: red, effects: [burning]}}
    steps:
      - {rounds: 3, seconds: 6}
      - expect: {b.health: 82, time: 18}
  an_approach_is_a_turns_action:
    actors:
      a: {team: blue, abilities: [stab], plan: [stab, {approach: b, speed: 4}]}
      b: {team: red, position: [10, 0]}
    steps:
      - rounds: 4
      - expect: {a.x: 9, b.health: 90}
