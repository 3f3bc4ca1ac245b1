# Cooldowns, lockouts, delays and summons that count turns.
pools: {marks: {start: 0}}
effects:
  sneak_attack: {on: {damage.out: {cooldown: 1, clock: turn.end, do: {add: {event.amount: 10}}}}}
  slow_starter:
    on: {damage.out: {cooldown: 1, clock: {event: turn.end, skip_first: true}, do: {add: {event.amount: 10}}}}
  mark: {on: {damage.in: {cooldown: 1, clock: {event: turn.end, of: caster}, do: {add: {event.amount: 10}}}}}
  every_other: {on: {turn.start: {cooldown: 2, clock: turn.start, do: {add: {owner.marks: 1}}}}}
  stun: {duration: 1, clock: {event: turn.end, of: caster}}
  long_stun: {duration: 2, clock: {event: turn.end, of: caster}}
  doom: {duration: 2, clock: turn.end, on: {created: {after: 2, clock: turn.end, link: true, do: {damage: 30}}}}
  omen: {on: {created: {after: 1, clock: {event: turn.end, of: caster}, do: {damage: 30}}}}
abilities:
  potion: {lockout: {potions: {time: 2, clock: turn.end}, gcd: 1}}
  elixir: {lockout: {potions: 0}}
  bomb: {target: enemy, do: {after: 2, clock: turn.end, do: {damage: 30}}}
  call_wolf: {do: {spawn: wolf, duration: 2, clock: turn.end}}
  conjure: {do: {spawn: wolf, duration: 1, clock: {event: turn.end, of: caster}}}
actors:
  wolf: {}
scenarios:
  a_handler_works_once_a_turn_of_its_owner:
    actors: {rogue: {effects: [sneak_attack]}, orc: {}}
    steps:
      - {damage: 1, from: rogue, to: orc}
      - {wait: 100}
      - {emit: turn.end, to: orc}
      - {damage: 1, from: rogue, to: orc}
      - {emit: turn.end, to: rogue}
      - {damage: 1, from: rogue, to: orc}
      - expect: {orc.health: 77}
  a_cooldown_can_skip_its_first_count:
    actors: {rogue: {effects: [slow_starter]}, orc: {}}
    steps:
      - {damage: 1, from: rogue, to: orc}
      - {emit: turn.end, to: rogue}
      - {damage: 1, from: rogue, to: orc}
      - {emit: turn.end, to: rogue}
      - {damage: 1, from: rogue, to: orc}
      - expect: {orc.health: 77}
  a_cooldown_can_count_its_casters_turns:
    actors: {hunter: {}, orc: {}}
    steps:
      - {apply: mark, from: hunter, to: orc}
      - {damage: 1, to: orc}
      - {emit: turn.end, to: orc}
      - {damage: 1, to: orc}
      - {emit: turn.end, to: hunter}
      - {damage: 1, to: orc}
      - expect: {orc.health: 77}
  the_event_that_starts_a_cooldown_counts_toward_it:
    actors: {monk: {effects: [every_other]}}
    steps:
      - {for: range(5), do: {emit: turn.start, to: monk, queued: false}}
      - expect: {monk.marks: 3}
  a_lockout_counts_its_actors_turns:
    actors: {hero: {abilities: [potion, elixir]}, orc: {}}
    steps:
      - {use: potion, from: hero}
      - {wait: 100}
      - {emit: turn.end, to: [hero, orc]}
      - {use: elixir, from: hero, refused: cooldown}
      - {emit: turn.end, to: hero}
      - {use: elixir, from: hero}
      - {use: potion, from: hero}
  a_delay_counts_its_casters_turns:
    actors: {hero: {abilities: [bomb]}, orc: {}}
    steps:
      - {use: bomb, from: hero, to: orc}
      - {emit: turn.end, to: [hero, orc, orc]}
      - {emit: round.end}
      - {emit: round.end}
      - expect: {orc.health: 100}
      - {emit: turn.end, to: hero}
      - expect: {orc.health: 70}
  a_dead_casters_delay_counts_the_rounds_in_which_it_has_no_turn:
    actors: {hero: {abilities: [bomb]}, orc: {}}
    steps:
      - {use: bomb, from: hero, to: orc}
      - {emit: turn.end, to: hero}
      - {despawn: true, to: hero}
      - {emit: round.end}
      - expect: {orc.health: 100}
      - {emit: round.end}
      - expect: {orc.health: 70}
  an_effects_delay_counts_its_owners_turns_and_comes_before_the_expiry:
    actors: {witch: {}, orc: {}}
    steps:
      - {apply: doom, from: witch, to: orc}
      - {emit: turn.end, to: [witch, witch, orc]}
      - expect: {orc.health: 100}
      - {emit: turn.end, to: orc}
      - expect: {orc.health: 70, "has(orc, 'doom')": false}
  a_delay_on_a_dead_casters_clock_counts_its_owners_turns:
    actors: {witch: {}, orc: {}}
    steps:
      - {apply: omen, from: witch, to: orc}
      - {emit: turn.end, to: orc}
      - {damage: 999, to: witch}
      - expect: {orc.health: 100}
      - {emit: turn.end, to: orc}
      - expect: {orc.health: 70}
  a_summon_counts_its_own_turns:
    actors: {druid: {team: blue, abilities: [call_wolf]}}
    steps:
      - {use: call_wolf, from: druid}
      - {emit: turn.end, to: druid}
      - {emit: turn.end, to: allies(druid)}
      - expect: {len(allies(druid)): 2}
      - {emit: turn.end, to: allies(druid)}
      - expect: {len(allies(druid)): 1}
  a_summon_can_count_its_summoners_turns:
    actors: {druid: {team: blue, abilities: [conjure]}}
    steps:
      - {use: conjure, from: druid}
      - {emit: turn.end, to: druid}
      - expect: {len(allies(druid)): 1}
  a_dead_casters_buff_counts_its_owners_turns_from_then_on:
    actors: {monk: {}, ogre: {}}
    steps:
      - {apply: long_stun, from: monk, to: ogre}
      - {emit: turn.end, to: ogre}
      - {damage: 999, to: monk}
      - {emit: turn.end, to: ogre}
      - {revive: 10, to: monk}
      - {emit: turn.end, to: monk}
      - expect: {"buff(ogre, 'long_stun').remaining": 1}
      - {emit: turn.end, to: ogre}
      - expect: {"has(ogre, 'long_stun')": false}
  so_does_one_that_a_gone_caster_applies:
    actors: {monk: {}, ogre: {}}
    steps:
      - {despawn: true, to: monk}
      - {apply: stun, from: monk, to: ogre}
      - {emit: turn.end, to: ogre}
      - expect: {"has(ogre, 'stun')": false}
