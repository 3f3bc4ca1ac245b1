# The rarer cases of dying, coming back, and areas.
stats: {armour: 0}
effects:
  blessed: {modify: {armour: {add: 1}}, on: {destroyed: [{if: event.reason == 'death', cue: death}, {if: event.reason == 'link', cue: link}]}}
  phoenix: {on: {died: {cooldown: 60, do: {revive: 30}}}}
  sturdy: {modify: {max_health: {add: 50}}}
  scar: {survives_death: true}
  last_stand: {duration: 2, undying: true}
  second_chance: {on: {damage.lethal: [{cue: lethal}, cancel]}}
  trophy: {on: {killed: {if: "has(event, 'axe')", cue: axe_kill}}}
areas:
  shrine:
    radius: 2
    duration: 10
    affects: all
    aura: blessed
    linger: 2
    on: {enter: {cue: enter}, exit: {cue: exit}}
  alarm: {radius: 5, on: {enter: [{cue: who, to: target}, {damage: 1}]}}
  totem: {radius: 1, duration: 2, period: 1, clock: turn.end, on: {period: {cue: pulse}, destroyed: {cue: gone}}}
  watch: {radius: 5, on: {enter: {cue: enter}, exit: {cue: exit}}}
actors:
  imp: {}
scenarios:
  an_aura_lingers_and_a_return_keeps_the_same_buff:
    actors: {monk: {}}
    steps:
      - {area: shrine, at: [0, 0]}
      - let: {held: first(buffs(monk))}
      - {move: [5, 0], to: monk}
      - wait: 1
      - {move: [0, 0], to: monk}
      - wait: 5
      - expect: {first(buffs(monk)): held, len(buffs(monk)): 1}
      - wait: 5.5
      - expect: {monk.armour: 1}
      - wait: 0.5
      - expect_cues: [enter, exit, enter, exit, link]
  an_aura_ends_with_the_other_buffs_of_the_dead:
    actors: {monk: {}}
    steps:
      - {area: shrine, at: [0, 0]}
      - {damage: 100, to: monk}
      - expect_cues: [enter, exit, death]
  one_revived_in_its_death_event_keeps_everything:
    actors: {monk: {effects: [phoenix]}}
    steps:
      - {area: shrine, at: [0, 0]}
      - {damage: 100, to: monk}
      - expect_cues: [enter, exit, enter]
      - expect: {monk.health: 30, len(buffs(monk)): 2}
  reviving_brings_back_only_the_spawn_effects_that_were_lost:
    actors: {monk: {effects: [scar, sturdy]}}
    steps:
      - expect: {monk.health: 150}
      - {damage: 150, to: monk}
      - expect: {len(buffs(monk)): 1}
      - {revive: 140, to: monk}
      - expect: {len(buffs(monk)): 2, monk.health: 140}
  a_crowd_enters_one_by_one_and_is_no_runaway_chain:
    steps:
      - {for: range(60), do: {spawn: imp}}
      - {area: alarm, at: [0, 0]}
      - let: {hurt: 0}
      - {for: actors(), where: it.health == 99, do: {add: {hurt: 1}}}
      - expect: {hurt: 60}
  the_undying_fall_to_the_blow_that_took_them_to_zero:
    actors: {viking: {effects: [last_stand, second_chance]}, foe: {effects: [trophy]}}
    steps:
      - {damage: 200, tags: [axe], from: foe, to: viking}
      - {damage: 5, to: viking}
      - expect: {viking.health: 0, viking.dead: false}
      - wait: 2
      - expect: {viking.dead: true}
      - expect_cues: [axe_kill]
  the_undying_can_be_healed_out_of_it:
    actors: {viking: {effects: [last_stand]}}
    steps:
      - {damage: 200, to: viking}
      - {heal: 5, to: viking}
      - wait: 3
      - expect: {viking.health: 5}
  an_area_on_a_clock_counts_its_casters_turns:
    actors: {shaman: {}, orc: {}}
    steps:
      - {area: totem, from: shaman, at: orc}
      - {emit: turn.end, to: [orc, shaman]}
      - wait: 9
      - expect_cues: [pulse]
      - {emit: turn.end, to: shaman}
      - expect_cues: [pulse, gone]
  areas_follow_a_change_of_sides_at_once:
    actors: {guard: {team: blue}, spy: {team: blue}}
    steps:
      - {area: watch, from: guard, at: guard}
      - do: [{set: {spy.team: "'red'"}}, {cue: next}]
      - set: {guard.team: "'red'"}
      - expect_cues: [enter, next, exit]
