# Plans in real time. Every figure can be worked out on paper.

pools:
  mana: {max: 30}

effects:
  stun: {duration: 2.5}
  regrowth: {period: 4, on: {period: {add: {owner.mana: 10}}}}

abilities:
  shoot: {target: enemy, cooldown: 1, blocked_by: stun, do: {damage: 10}}
  swing: {target: enemy, cast_time: 2, do: {damage: 25}}
  heal: {target: ally, cooldown: 10, do: {heal: 40}}
  zap: {target: enemy, cost: {mana: 10}, do: {damage: 5}}
  dart: {target: enemy, cooldown: 100, charges: 3, do: {damage: 1}}
  poke: {target: enemy, do: {damage: 1}}
  jab: {target: enemy, lockout: {global: 1.25}, do: {damage: 10}}
  slay: {target: enemy, cooldown: 100, do: {damage: 1000}}
  bite: {target: enemy, range: 2, cooldown: 100, do: [{damage: 1000}]}
  call: {cooldown: 100, do: {spawn: wolf}}
  gloat: {cooldown: 100, do: {cue: gloat}}

actors:
  dummy: {team: red}
  archer: {team: blue, abilities: [shoot, heal], plan: [{use: shoot, to: first(enemies(caster))}]}
  wolf: {abilities: [shoot], plan: shoot}

teams:
  blue: {allies: [green], neutral: [birds]}
  red: {neutral: [birds]}

scenarios:
  a_fight_ends_when_one_team_is_left:
    actors: {archer: {is: archer}, dummy: {is: dummy}}
    steps:
      - fight: 60
      - expect: {time: 9, dummy.dead: true}
  nobody_acts_once_the_time_is_up_so_two_fights_make_one:
    actors: {archer: {is: archer}, dummy: {is: dummy}}
    steps:
      - fight: 2
      - expect: {time: 2, dummy.health: 80}
      - {fight: 3, step: 0.007}
      - expect: {time: 5, dummy.health: 50}
  plans_rest_in_a_wait:
    actors: {archer: {is: archer}, dummy: {is: dummy}}
    steps:
      - wait: 5
      - expect: {dummy.health: 100}
  the_first_entry_that_is_not_refused_is_used_and_own_entries_come_before_inherited_ones:
    actors:
      archer: {is: archer, pools: {health: 40}, plan: [{use: heal, to: caster, if: caster.health < 30}]}
      ogre: {team: red, abilities: [swing], plan: [swing]}
    steps:
      - fight: 3.5
      - expect: {archer.health: 55, ogre.health: 60}
  those_ready_at_one_instant_act_in_spawn_order:
    actors:
      quick: {team: red, abilities: [slay], plan: slay}
      late: {team: blue, abilities: [slay], plan: slay}
    steps:
      - fight: 5
      - expect: {time: 0, quick.dead: false, late.dead: true}
  ones_deed_frees_an_earlier_actor_at_the_same_instant:
    actors:
      fan: {team: blue, abilities: [gloat], plan: {use: gloat, if: dummy.health < 100}}
      archer: {is: archer}
      dummy: {is: dummy}
    steps:
      - fight: 0.001
      - expect_cues: [gloat]
  what_spends_something_is_used_again_at_once:
    actors:
      mage: {team: blue, abilities: [zap, dart], effects: [regrowth], plan: [zap, dart]}
      dummy: {is: dummy}
    steps:
      - fight: 0.001
      - expect: {dummy.health: 82}
      - fight: 4
      - expect: {dummy.health: 77}
  what_costs_nothing_is_used_once_a_beat:
    actors: {imp: {team: blue, abilities: [poke], plan: poke}, dummy: {is: dummy}}
    steps:
      - fight: 2
      - expect: {dummy.health: 80}
  the_end_of_a_lockout_is_not_missed:
    actors: {monk: {team: blue, abilities: [jab], plan: jab}, dummy: {is: dummy}}
    steps:
      - fight: 60
      - expect: {time: 11.25}
  a_stunned_actor_acts_as_the_stun_ends:
    actors: {archer: {is: archer, effects: [stun]}, dummy: {is: dummy}}
    steps:
      - fight: 60
      - expect: {time: 11.5}
  a_condition_on_time_is_looked_at_each_beat:
    actors: {sniper: {team: blue, abilities: [slay], plan: {use: slay, if: time >= 3.25}}, dummy: {is: dummy}}
    steps:
      - fight: 60
      - expect: {time: 3.3}
  an_entry_chooses_from_a_list:
    actors:
      healer:
        team: blue
        abilities: [heal]
        plan: {use: heal, to: allies(caster), where: it.health > 10, sort: it.health}
      hurt: {team: blue, pools: {health: 50}}
      worse: {team: blue, pools: {health: 20}}
      lost: {team: blue, pools: {health: 5}}
      dummy: {is: dummy}
    steps:
      - fight: 1
      - expect: {hurt.health: 50, worse.health: 60, lost.health: 5}
  an_approach_stops_at_the_plans_range:
    actors:
      dog: {team: blue, abilities: [bite], plan: [bite, {approach: dummy, speed: 3}]}
      dummy: {is: dummy, position: [6, 8]}
    steps:
      - fight: 60
      - expect: {time: 8 / 3, dog.x: 4.8, dog.y: 6.4}
  two_that_approach_meet_in_between:
    actors:
      dog: {team: blue, abilities: [bite], plan: [bite, {approach: enemies(caster), speed: 1}]}
      cat: {team: red, position: [11, 0], plan: {approach: enemies(caster), speed: 3, within: 2}}
    steps:
      - fight: 60
      - expect: {time: 2.25, dog.x: 2.25, cat.x: 4.25}
  a_point_is_reached_exactly:
    actors: {scout: {team: blue, plan: {approach: [3, 4], speed: 2}}, dummy: {is: dummy}}
    steps:
      - fight: 1
      - expect: {scout.x: 1.2}
      - fight: 5
      - expect: {scout.position: [3, 4]}
  a_summon_follows_its_own_plan_at_once:
    actors: {druid: {team: blue, abilities: [call], plan: call}, dummy: {is: dummy}}
    steps:
      - fight: 60
      - expect: {time: 9}
  allies_and_neutrals_do_not_keep_a_fight_going:
    actors: {archer: {is: archer}, dummy: {is: dummy}, crow: {team: birds}}
    steps:
      - fight: 60
      - expect: {time: 9, crow.health: 100}
