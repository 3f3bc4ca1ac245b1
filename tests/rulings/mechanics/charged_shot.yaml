# A charged shot: hold to draw, and release to shoot wherever you now aim. The power grows for a second, and a stun
# spoils the draw. Figures are illustrative.
abilities:
  bow:
    target: point
    hold: true
    blocked_by: stun
    do: {launch: arrow, with: {power: "min(1, held)"}}
projectiles:
  arrow: {vars: {power: 0}, speed: 20 + 20 * power, range: 20, on: {hit: {damage: 10 + 80 * power}}}
effects:
  stun: {duration: 1}
scenarios:
  half_drawn_and_aimed_again:
    actors: &pair {hero: {team: blue, abilities: bow}, orc: {team: red, position: [0, 10]}}
    steps:
      - {use: bow, from: hero, to: [5, 0]}
      - wait: 0.5
      - {release: bow, from: hero, to: orc}
      - wait: 1
      - expect: {orc.health: 50}
  a_stun_spoils_it:
    actors: *pair
    steps:
      - {use: bow, from: hero, to: orc}
      - {apply: stun, to: hero}
      - {release: bow, from: hero}
      - expect: {len(projectiles()): 0}
