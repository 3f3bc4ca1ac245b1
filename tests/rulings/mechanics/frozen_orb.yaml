# Frozen Orb (Diablo II): a slow orb hits nobody itself, but sprays bolts in a turning pattern as it flies.
# Figures are illustrative.
abilities:
  frozen_orb: {target: point, sight: false, do: {launch: orb}}
projectiles:
  orb: {speed: 2, range: 4, hits: target, on: {launched: {area: spray}}}
  bolt: {speed: 30, on: {hit: {damage: 5}}}
areas:
  spray:
    radius: 0
    follows: true
    period: 0.25
    vars: {turn: 0}
    on: {period: [{launch: bolt, at: this, to: "polar(this, 12, turn)"}, {add: {turn: 90}}]}
scenarios:
  every_fourth_bolt_flies_ahead:
    actors: {mage: {team: blue, abilities: [frozen_orb]}, orc: {team: red, position: [10, 0]}}
    steps:
      - {use: frozen_orb, from: mage, to: [1, 0]}
      - wait: 3
      - expect: {orc.health: 90, len(areas()): 0}
