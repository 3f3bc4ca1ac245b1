# Meat Hook (Dota 2): a skillshot that snags the first unit, friend or foe, and drags it back over any wall. Only foes
# are hurt. Figures are illustrative.
abilities:
  meat_hook: {target: point, cast_time: 0.3, cooldown: 12, blocked_by: stun, do: {launch: hook}}
projectiles:
  hook:
    speed: 16
    range: 13
    radius: 1
    hits: all
    vars: {origin: caster.position}
    on:
      hit:
        - {if: "is_enemy(caster, target)", damage: 36}
        - {apply: dragged, with: {goal: origin}}
effects:
  dragged:
    tags: stun
    vars: {goal: caster.position}
    motion: {to: goal, speed: 16, within: 1, through_walls: true}
scenarios:
  drags_back:
    actors:
      butcher: {team: blue, abilities: meat_hook}
      orc: {team: red, position: [9, 0], radius: 0}
    steps:
      - {use: meat_hook, from: butcher, to: [5, 0]}
      - wait: 0.8
      - expect: {orc.health: 64, orc.x: 9}
      - wait: 0.2
      - expect: {orc.x: 5.8}
      - wait: 0.3
      - expect: {orc.x: 1, "has(orc, 'stun')": false}
