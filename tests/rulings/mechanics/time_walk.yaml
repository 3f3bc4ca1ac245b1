# Time Walk (Dota 2): rush to a point, taking no damage on the way, and undo the damage of the last 2 s.
# Figures are illustrative.
pools: {recent: {start: 0}}
abilities:
  time_walk:
    target: point
    sight: false
    do:
      - {heal: caster.recent, to: caster}
      - {apply: rushing, to: caster, with: {goal: "toward(caster, target, min(8, distance(caster, target)))"}}
effects:
  remember:
    on:
      damage.taken: [{add: {owner.recent: event.amount}}, {after: 2, do: {add: {owner.recent: -event.amount}}}]
  rushing:
    vars: {goal: owner.position}
    motion: {to: goal, speed: 30, through_walls: true}
    on: {damage.in: cancel}
scenarios:
  backtracks:
    walls: [[[5, -5], [5, 5]]]
    actors: {hero: {abilities: time_walk, effects: remember}}
    steps:
      - {damage: 10, to: hero}
      - wait: 1.5
      - {damage: 20, to: hero}
      - wait: 1
      - {use: time_walk, from: hero, to: [20, 0]}
      - wait: 0.1
      - {damage: 5, to: hero}
      - expect: {hero.x: 3, hero.health: 90}
      - wait: 1
      - expect: {hero.x: 8, "has(hero, 'rushing')": false}
