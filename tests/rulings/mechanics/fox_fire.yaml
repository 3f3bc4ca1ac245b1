# Fox-Fire (League of Legends): three flames wait up to 2.5 s for foes, with a burst of speed that fades. The cooldown
# runs only once the flames are gone. Figures are illustrative.
stats: {speed: 10}
abilities:
  fox_fire:
    cooldown: 9
    rate: "0 if has(caster, 'flames') else 1"
    do: [{apply: flames, stacks: 3}, {apply: burst}]
effects:
  burst: {duration: 2, modify: {speed: {increase: 40% * (1 - progress)}}}
  flames:
    duration: 2.5
    period: 0.25
    merge: {max_stacks: 3}
    on:
      period: {for: "enemies(owner, 5.5)", take: 1, do: [{launch: flame, to: it}, {add: {stacks: -1}}]}
projectiles:
  flame: {speed: 14, homing: true, on: {hit: {damage: 10}}}
scenarios:
  seeks:
    actors: {fox: {team: blue, abilities: fox_fire}, orc: {team: red, position: [5, 0]}}
    steps:
      - {use: fox_fire, from: fox}
      - wait: 1.01
      - expect: {fox.speed: 11.98, "cooldown(fox, 'fox_fire')": 8.74}
      - wait: 1
      - expect: {orc.health: 70}
