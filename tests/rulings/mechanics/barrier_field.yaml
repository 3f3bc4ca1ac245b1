# Barrier Field (Overwatch): while its key is held, a shield in front of you swallows enemy shots, and turns as you do.
# Figures are illustrative.
abilities:
  barrier: {channel: {}, do: {area: barrier, link: true}}
areas:
  barrier: {radius: 2, arc: 120, follows: true, turns: true, catches: true, on: {caught: {end: event.projectile}}}
projectiles:
  rocket: {speed: 10, on: {hit: {damage: 10}}}
scenarios:
  it_guards_the_side_that_you_face:
    actors: {knight: {team: blue, facing: 90, abilities: [barrier]}, orc: {team: red, position: [0, 10]}}
    steps:
      - {use: barrier, from: knight}
      - {launch: rocket, from: orc, to: knight}
      - wait: 1
      - expect: {knight.health: 100}
      - {set: {knight.facing: 0}}
      - {launch: rocket, from: orc, to: knight}
      - wait: 1
      - expect: {knight.health: 90}
      - {launch: rocket, from: orc, to: knight}
      - wait: 0.7
      - {set: {knight.facing: 80}}
      - wait: 1
      - expect: {knight.health: 90}
