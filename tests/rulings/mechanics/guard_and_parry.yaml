# A guard, as in Sekiro: hold it to block the front 120 degrees. Its first 0.15 s parries, and later hits fill your
# posture, which breaks at 100. Figures are illustrative.
pools: {posture: {max: 100, start: 0}}
abilities:
  guard: {channel: {}, blocked_by: stun, do: {apply: guarding, link: true}}
effects:
  stun: {duration: 2}
  guarding:
    vars: {since: time}
    on:
      damage.in:
        if: bearing(owner, event.source) <= 60
        do:
          - if: time - since <= 0.15
            do: {apply: stun, to: event.source}
            else: [{add: {owner.posture: event.amount}}, {if: owner.posture >= 100, apply: stun}]
          - cancel
scenarios:
  guards:
    actors:
      hero: {team: blue, abilities: guard}
      front: {team: red, position: [1, 0]}
      back: {team: red, position: [-1, 0]}
    steps:
      - {use: guard, from: hero}
      - &blow {damage: 60, from: front, to: hero}
      - expect: {"has(front, 'stun')": true, hero.posture: 0}
      - wait: 1
      - {damage: 10, from: back, to: hero}
      - *blow
      - *blow
      - expect: {hero.health: 90, "has(hero, 'stun')": true, casting(hero): false}
