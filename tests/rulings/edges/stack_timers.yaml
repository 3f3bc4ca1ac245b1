# The rarer cases of stacks, timers and ticks.
pools: {trace: {}}
effects:
  each:
    duration: 4
    merge: {max_stacks: 3, expire: each}
    on:
      stacks_changed: {cue: changed}
      stack_overflow: [{cue: overflow}, {set: {owner.trace: event.excess}}]
      destroyed: {set: {owner.trace: stacks}}
  peel:
    duration: 1.5
    period: 1
    partial: true
    merge: {max_stacks: 2, expire: one}
    on: {period: {add: {owner.trace: event.fraction}}}
  tail: {duration: 2.5, period: 1, partial: true, tick_at_start: true, on: {created: &left {set: {owner.trace: 10 * owner.trace + ticks_left}}, period: *left}}
  full:
    duration: 4
    merge: {max_stacks: 2, at_limit: deny}
    on: {merged: {cue: merged}, stack_overflow: {set: {owner.trace: event.excess}}}
  fizzle:
    duration: 4
    merge: {refresh: 0}
    on: {merged: {cue: merged}, destroyed: {if: event.reason == 'expired', cue: expired}}
  quickening: {duration: 7, vars: {gap: 4}, period: gap, on: {period: [{set: {gap: gap / 2}}, {cue: tick}]}}
  restart: {period: stacks, merge: {max_stacks: 2, restart_period: true}, on: {period: {cue: tick}}}
  halves: {duration: 0.5, period: 1, clock: turn.end, merge: {max_stacks: 2, expire: one}, on: {period: {cue: tick}}}
  mark: {limit: 1, on: {destroyed: {if: owner != caster, apply: mark, to: caster, queued: false}}}
  gained: {on: {buff.gained: {cue: gained}}}
scenarios:
  stacks_with_their_own_timers_are_replaced_soonest_first:
    actors: {orc: {}}
    steps:
      - {apply: each, to: orc, stacks: 2}
      - wait: 1
      - {apply: each, to: orc, stacks: 2}
      - expect_cues: [changed, overflow]
      - expect: {orc.trace: 1, "buff(orc, 'each').remaining": 4}
      - wait: 3
      - expect: {"stacks_of(orc, 'each')": 2}
      - wait: 1
      - expect_cues: [changed]
      - expect: {orc.trace: 2, len(buffs(orc)): 0}
  setting_remaining_shifts_every_timer_and_added_stacks_get_a_full_duration:
    actors: {orc: {}}
    steps:
      - {apply: each, to: orc}
      - wait: 1
      - {apply: each, to: orc}
      - let: {held: first(buffs(orc))}
      - set: {held.remaining: 2}
      - add: {held.stacks: 1}
      - wait: 1
      - expect: {held.stacks: 2, held.remaining: 3}
      - wait: 1
      - expect: {held.stacks: 1}
  a_partial_tick_is_paid_only_at_the_final_expiry:
    actors: {orc: {}}
    steps:
      - {apply: peel, to: orc, stacks: 2, duration: 1.25}
      - wait: 1.25
      - expect: {orc.trace: 1, "stacks_of(orc, 'peel')": 1}
      - wait: 5
      - expect: {orc.trace: 2.5}
  ticks_left_counts_the_opening_tick_and_is_one_in_a_partial_one:
    actors: {orc: {}}
    steps:
      - {apply: tail, to: orc}
      - wait: 3
      - expect: {orc.trace: 33211}
  a_denied_merge_only_overflows:
    actors: {orc: {effects: [gained]}}
    steps:
      - {apply: full, to: orc, stacks: 2}
      - wait: 1
      - {apply: full, to: orc, stacks: 3}
      - expect_cues: [gained]
      - expect: {orc.trace: 3, "buff(orc, 'full').remaining": 3}
  a_refresh_to_nothing_is_an_expiry:
    actors: {orc: {}}
    steps:
      - {apply: fizzle, to: [orc, orc]}
      - expect_cues: [expired]
  the_period_is_read_again_after_each_tick:
    actors: {orc: {}}
    steps:
      - {apply: quickening, to: orc}
      - wait: 7
      - expect_cues: [tick, tick, tick]
  a_restarted_period_keeps_its_length:
    actors: {orc: {}}
    steps:
      - {apply: restart, to: [orc, orc]}
      - wait: 1
      - expect_cues: [tick]
  the_last_tick_is_paid_when_two_expiries_fall_in_one_count:
    actors: {orc: {}}
    steps:
      - {apply: halves, to: orc, stacks: 2}
      - {emit: turn.end, to: orc}
      - expect_cues: [tick]
  a_limit_holds_when_an_eviction_makes_another:
    actors: {hunter: {}, orc: {}, imp: {}}
    steps:
      - {apply: mark, from: hunter, to: [orc, imp]}
      - expect: {len(buffs(hunter) + buffs(orc)): 0, len(buffs(imp)): 1}
