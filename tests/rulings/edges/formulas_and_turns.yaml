# Formulas, locals, live values that read other actors, and whose turn it is.
stats: {def: 3, power: 10, focus: 0}
pools:
  trace: {}
effects:
  bond: {modify: {power: {add: caster.def}}}
  my_turn: {while: acting == owner, modify: {focus: {add: 1}}, on: {turn.end: {set: {owner.trace: owner.focus}}}}
  ranked: {modify: {power: {add: [1, 5, 9]}}}
  shadow:
    vars: {x: 1}
    on:
      created:
        - {if: stacks > 1, let: {x: 7}}
        - set: {owner.trace: x}
  element: {tags: [Type.Fire.Hot, type.ash]}
  stasis: {duration: 1, period: 1, rate: owner.focus, on: {period: [{cue: tick}, {set: {owner.focus: 0}}], destroyed: {cue: gone}}}
abilities:
  spin: {cast_time: 1}
scenarios:
  arithmetic_is_pythons:
    steps:
      - expect:
          -2 ** 2: -4
          2 ** -1: 0.5
          2 ** 3 ** 2: 512
          -7 // 2: -4
          "mod(-7, 3)": 2
          1 < 2 < 2: false
          not 1 == 2: true
          0 or 5: 5
          1 if false else 2 if true else 3: 2
          "3 not in [1, 2] + [4]": true
          "'a' + 'b' == 'ab'": true
          floor(100 * 1.15): 115
          round(-2.5): -2
          12.5% * 8: 1
          "first([]) == none": true
          "point(3, 4).y": 4
          "has(point(3, 4), 'type')": false
  a_modifier_follows_its_caster:
    actors: {knight: {}, squire: {}}
    steps:
      - {apply: bond, from: knight, to: squire}
      - expect: {squire.power: 13}
      - add: {knight.def: 4}
      - expect: {squire.power: 17, "base(knight, 'def')": 7}
      - {despawn: true, to: knight}
      - expect: {squire.power: 17}
  acting_lasts_until_the_turns_end_has_been_heard:
    actors: {knight: {effects: [my_turn]}, orc: {}}
    steps:
      - {emit: turn.start, to: knight}
      - {emit: turn.end, to: [orc, environment]}
      - expect: {acting: knight, knight.focus: 1}
      - set: {knight.trace: 0}
      - {emit: turn.end, to: knight}
      - expect: {acting: none, knight.focus: 0, knight.trace: 1}
  live_formulas_follow_a_written_level:
    actors: {knight: {effects: [ranked]}}
    steps:
      - let: {held: first(buffs(knight))}
      - add: {held.level: 1.9}
      - expect: {knight.power: 15}
      - set: {held.level: -3}
      - expect: {knight.power: 11}
  a_local_hides_a_var_only_once_it_is_set:
    actors: {orc: {}}
    steps:
      - {apply: shadow, to: orc}
      - expect: {orc.trace: 1}
      - {apply: shadow, to: orc, stacks: 2}
      - expect: {orc.trace: 7}
  an_inner_loop_gives_the_item_back:
    actors: {orc: {}}
    steps:
      - for: [1, 2]
        do: [{for: [7], do: {add: {orc.trace: it}}}, {set: {orc.trace: 10 * orc.trace + it}}]
      - expect: {orc.trace: 782}
  tags_of_lists_full_tags:
    actors: {imp: {tags: [type.ash, type], effects: [element]}}
    steps:
      - expect: {"tags_of(imp, 'TYPE')": "['type.ash', 'type.fire.hot']", "tags_of(none, 'type')": "[]"}
  what_is_due_fires_even_at_a_rate_of_zero:
    actors: {orc: {stats: {focus: 1.1}, effects: [stasis]}}
    steps:
      - wait: 1
      - expect_cues: [tick, gone]
