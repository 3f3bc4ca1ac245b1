# `bound: true`.
pools: {kills: {start: 0}}
effects:
  hunter: {on: {killed: {add: {owner.kills: 1}}}}
actors:
  wolf: {bound: true, team: wild}
  stray: {}
scenarios:
  it_is_always_on_its_summoners_team:
    actors: {druid: {team: blue}}
    steps:
      - {spawn: wolf, from: druid, as: pet}
      - {spawn: stray, from: druid, as: other}
      - set: {druid.team: "'red'"}
      - set: {pet.team: "'green'"}
      - expect: {pet.team: "'red'", other.team: "'blue'"}
  it_goes_when_its_summoner_dies_or_is_despawned:
    actors: {one: {}, two: {}}
    steps:
      - {for: "[one, two]", do: {spawn: wolf, from: it}}
      - {damage: 999, to: one}
      - expect: {len(actors()): 2}
      - {despawn: true, to: two}
      - expect: {len(actors()): 0, corpses(): "[one]"}
  its_summoners_buffs_hear_its_kills:
    actors: {druid: {effects: [hunter]}, a: {}, b: {}}
    steps:
      - {spawn: wolf, from: druid, as: pet}
      - {spawn: stray, from: druid, as: other}
      - {damage: 999, from: pet, to: a}
      - {damage: 999, from: other, to: b}
      - expect: {druid.kills: 1}
