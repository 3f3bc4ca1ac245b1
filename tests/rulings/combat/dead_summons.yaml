# In content that uses `corpses`, a summon leaves one too.
actors:
  rat: {}
  wolf: {bound: true}
scenarios:
  a_mass_resurrection_finds_a_pet:
    actors: {druid: {team: green}}
    steps:
      - {spawn: wolf, from: druid, as: pet}
      - {damage: 999, to: pet}
      - {revive: 30, to: "corpses(druid, 5)"}
      - expect: {pet.health: 30}
      - {damage: 999, to: [pet, druid]}
      - expect: {corpses(): "[druid]"}
  it_is_gone_when_its_time_is_up:
    actors: {druid: {}}
    steps:
      - {spawn: rat, from: druid, duration: 2}
      - {spawn: rat, from: druid, duration: 3, as: slain}
      - {damage: 999, to: slain}
      - wait: 2
      - expect: {corpses(): "[slain]"}
      - wait: 1
      - expect: {len(corpses()): 0}
  so_too_in_turns:
    actors: {druid: {}}
    steps:
      - {spawn: rat, from: druid, duration: 1, clock: turn.end, as: pet}
      - {emit: turn.end, to: pet}
      - expect: {pet.dead: true, len(corpses()): 0}
  only_so_many_are_kept:
    steps:
      - {spawn: rat, as: veteran}
      - {for: range(105), do: [{spawn: rat, as: young}, {damage: 999, to: young}]}
      - {damage: 999, to: veteran}
      - expect: {len(corpses()): 100, first(corpses()): veteran}
