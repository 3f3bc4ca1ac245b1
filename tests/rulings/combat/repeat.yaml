# `repeat: n` lets a handler hear what it caused, n times over.
effects:
  echo: {on: {damage.taken: {repeat: 2, do: {damage: 1}}}}
  slow_echo: {merge: {max_stacks: 9}, on: {damage.taken: {repeat: stacks, do: {after: 1, do: {damage: 1}}}}}
  endless: {on: {damage.taken: {repeat: inf, do: {after: 1, do: {damage: 1}}}}}
  once: {on: {damage.taken: {repeat: 0, do: {damage: 1}}}}
scenarios:
  it_runs_once_and_then_n_times_more:
    actors: {a: {effects: [echo]}, b: {effects: [once]}}
    steps:
      - {damage: 10, to: [a, b]}
      - expect: {a.health: 87, b.health: 89}
      - {damage: 10, to: a}
      - expect: {a.health: 74}
  the_count_goes_through_delays:
    actors: {a: {}, b: {effects: [endless]}}
    steps:
      - {apply: slow_echo, to: a, stacks: 3}
      - {damage: 10, to: [a, b]}
      - wait: 2
      - wait: 48
      - expect: {a.health: 86, b.health: 40}
