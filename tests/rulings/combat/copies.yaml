# `{apply: it, copy: true}`.
effects:
  barrier: {duration: 10, vars: {power: 1}, shield: 30, merge: {max_stacks: 5}}
  bleed: {duration: 4, merge: {max_stacks: 5, expire: each}}
  fury: {duration: 4, merge: {max_stacks: 5, expire: one}}
  brand: {}
scenarios:
  it_has_the_level_stacks_vars_shield_and_time_left:
    actors: {a: {}, b: {}}
    steps:
      - {apply: barrier, to: a, level: 2, stacks: 3, with: {power: 7}}
      - {damage: 12, to: a}
      - wait: 4
      - {for: buffs(a), do: [{end: it}, {apply: it, copy: true, from: b, to: b}]}
      - let: {twin: "buff(b, 'barrier')"}
      - expect: {twin.level: 2, twin.stacks: 3, twin.power: 7, twin.shield: 18, twin.remaining: 6, twin.caster: b}
  what_the_action_gives_comes_first:
    actors: {a: {}, b: {}}
    steps:
      - {apply: barrier, to: a, level: 2, stacks: 3, with: {power: 7}}
      - {for: buffs(a), do: {apply: it, copy: true, to: b, stacks: 1, duration: 2, with: {shield: 5}}}
      - let: {twin: "buff(b, 'barrier')"}
      - expect: {twin.level: 2, twin.stacks: 1, twin.power: 7, twin.shield: 5, twin.remaining: 2}
  its_stacks_end_as_the_originals_do:
    actors: {a: {effects: [brand]}, b: {}}
    steps:
      - {apply: bleed, to: a}
      - {apply: fury, to: a, stacks: 2}
      - wait: 2
      - {apply: bleed, to: a, stacks: 2}
      - wait: 1
      - {for: buffs(a), do: {apply: it, copy: true, to: b}}
      - wait: 1
      - expect: {"stacks_of(b, 'bleed')": 2, "remaining(b, 'bleed')": 2, "remaining(b, 'fury')": 4}
      - expect: {"remaining(b, 'brand')": inf}
