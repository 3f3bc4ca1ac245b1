# `suppress`.
stats: {power: 0}
effects:
  might: {tags: [magic], duration: 10, modify: {power: {add: 5}}, on: {slept: {cue: slept}, woke: {cue: woke}}}
  great_might: {tags: [magic], strongest: {group: g, by: 9}, modify: {power: {add: 9}}}
  training: {strongest: {group: g, by: 1}, modify: {power: {add: 1}}}
  antimagic: {tags: [magic, field], duration: 3, suppress: [magic]}
  grounded: {suppress: [field]}
scenarios:
  the_others_sleep_and_their_time_runs_on:
    actors: {a: {effects: [might]}}
    steps:
      - {apply: antimagic, to: a}
      - expect: {a.power: 0, "has(a, 'might')": false, "has(a, 'antimagic')": true}
      - wait: 3
      - expect: {a.power: 5, "remaining(a, 'might')": 7}
      - expect_cues: [slept, woke]
  a_buff_that_comes_later_is_suppressed_too:
    actors: {a: {effects: [antimagic, antimagic, might]}}
    steps:
      - expect: {a.power: 0, "has(a, 'antimagic')": true}
  a_suppressed_buff_suppresses_nothing:
    actors: {a: {effects: [might, antimagic, grounded]}}
    steps:
      - expect: {a.power: 5}
  a_suppressed_buff_does_not_compete_in_its_group:
    actors: {a: {effects: [great_might, training, antimagic]}}
    steps:
      - expect: {a.power: 1}
