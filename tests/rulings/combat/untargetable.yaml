# `untargetable`.
effects:
  vanish: {untargetable: true, duration: 5}
  cower: {untargetable: true, while: owner.health < 50}
  decoy: {on: {cast.in: {set: {event.target: caster}}}}
abilities:
  poke: {do: {damage: 1}}
  bolt: {target: enemy, cast_time: 2, do: {damage: 10}, on: {interrupted: {if: event.reason == 'target', cue: lost_cast}}}
  mend: {cast_time: 2, do: {heal: 1}}
  bomb: {target: point, do: {area: blast}}
projectiles:
  missile: {speed: 1, homing: true, on: {hit: {damage: 20}, destroyed: {if: event.reason == 'lost', cue: lost_shot}}}
  arrow: {speed: 10, on: {hit: {damage: 2}}}
areas:
  blast: {radius: 1, do: {damage: 5}}
actors:
  fighter: {abilities: [poke, bolt, mend, bomb]}
scenarios:
  only_enemies_lose_sight_of_it_and_areas_still_reach_it:
    actors: {rogue: {team: blue, position: [5, 0], effects: [vanish]}, friend: {is: fighter, team: blue}, orc: {is: fighter}}
    steps:
      - {use: poke, from: orc, to: rogue, refused: target}
      - {use: bolt, from: orc, to: rogue, refused: target}
      - {use: poke, from: friend, to: rogue}
      - {use: bomb, from: orc, to: rogue}
      - {launch: arrow, from: orc, to: rogue, at: [3, 0]}
      - {launch: missile, from: orc, to: rogue}
      - wait: 5
      - expect: {rogue.health: 92}
      - expect_cues: [lost_shot]
      - {use: poke, from: orc, to: rogue}
  casts_and_homing_projectiles_end_as_it_becomes_active:
    actors: {rogue: {team: blue, position: [5, 0], effects: [cower]}, friend: {is: fighter, team: blue}, orc: {is: fighter}}
    steps:
      - {use: bolt, from: orc, to: rogue}
      - {use: mend, from: friend, to: rogue}
      - {launch: missile, from: orc, to: rogue}
      - wait: 1
      - {damage: 60, to: rogue}
      - expect_cues: [lost_cast, lost_shot]
      - wait: 9
      - expect: {rogue.health: 41}
  a_caster_that_becomes_an_enemy_loses_it:
    actors: {rogue: {team: blue, effects: [vanish]}, friend: {is: fighter, team: blue}}
    steps:
      - {use: mend, from: friend, to: rogue}
      - set: {friend.team: "'red'"}
      - expect: {casting(friend): false}
  a_cast_cannot_be_turned_onto_it:
    actors: {rogue: {team: blue, effects: [vanish]}, dummy: {team: blue}, orc: {is: fighter}}
    steps:
      - {apply: decoy, from: rogue, to: dummy}
      - {use: poke, from: orc, to: dummy}
      - expect: {rogue.health: 100, dummy.health: 100}
