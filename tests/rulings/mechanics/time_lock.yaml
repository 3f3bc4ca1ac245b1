# Time Lock (Dota 2): an attack may stun and strike again 0.4 s later, and that strike may do the same.
# Figures are illustrative.
effects:
  stun: {duration: 0.5, merge: true}
  time_lock:
    on:
      damage.dealt:
        if: has(event, 'attack') and chance(24%)
        repeat: inf
        do:
          - {apply: stun, to: event.target}
          - {damage: 3, to: event.target}
          - {after: 0.4, do: {damage: 10, to: event.target, tags: attack}}
scenarios:
  chains:
    rolls: [0, 0, 0.9]
    actors: {hero: {team: blue, effects: time_lock}, orc: {team: red}}
    steps:
      - {damage: 10, from: hero, to: orc, tags: attack}
      - wait: 2
      - expect: {orc.health: 100 - 30 - 6}
