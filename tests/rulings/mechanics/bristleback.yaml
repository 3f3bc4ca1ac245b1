# Bristleback (Dota 2): less damage from the side and the rear, and every 20 taken from the rear fires Quill Spray at
# the level that you have it. Figures are illustrative.
events: {damage: {rear: false}}
abilities:
  quill_spray: {cooldown: 3, do: {damage: [3, 5, 7, 9], to: "enemies(caster, 7)"}}
effects:
  bristleback:
    vars: {stored: 0}
    on:
      damage.in:
        - let: {turn: "bearing(owner, event.source)"}
        - if: turn >= 110
          do: {set: {event.amount: 60% * event.amount, event.rear: true}}
          else: {if: turn >= 70, set: {event.amount: 80% * event.amount}}
      damage.taken:
        if: event.rear
        do:
          - add: {stored: event.amount}
          - {if: stored >= 20, do: [{add: {stored: -20}}, {cast: quill_spray, level: "level_of(owner, 'quill_spray')"}]}
scenarios:
  angles:
    actors:
      hog: {team: blue, effects: bristleback, abilities: {quill_spray: 4}}
      front: {team: red, position: [1, 0]}
      side: {team: red, position: [0, 1]}
      rear: {team: red, position: [-1, 0]}
    steps:
      - {damage: 10, from: front, to: hog}
      - {damage: 10, from: side, to: hog}
      - {damage: 40, from: rear, to: hog}
      - expect: {hog.health: 58, rear.health: 91}
