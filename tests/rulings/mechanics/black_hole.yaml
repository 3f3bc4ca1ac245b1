# Black Hole (Dota 2): while you channel, enemies in the area are stunned and drawn to its centre. Figures are illustrative.
abilities:
  black_hole: {target: point, channel: {duration: 4}, blocked_by: stun, do: {area: black_hole, link: true}}
areas:
  black_hole:
    radius: 4
    on: {enter: {apply: pulled, link: true, with: {centre: this.position}}}
effects:
  pulled:
    tags: stun
    vars: {centre: owner.position}
    motion: {to: centre, speed: 1, stay: true}
scenarios:
  pulls_until_it_is_interrupted:
    actors: {mage: {team: blue, abilities: black_hole}, orc: {team: red, position: [8, 0]}}
    steps:
      - {use: black_hole, from: mage, to: [5, 0]}
      - wait: 2
      - {interrupt: true, to: mage}
      - wait: 1
      - expect: {orc.x: 6, "has(orc, 'stun')": false}
