# Blade Fury (Dota 2): spin to hurt those around you. Debuffs still land and count down, but do nothing unless they
# pierce, and are dispelled at the end. Figures are illustrative.
stats: {speed: 10}
abilities:
  blade_fury: {cooldown: 18, do: {apply: spinning}}
effects:
  spinning:
    duration: 5
    period: 0.2
    suppress: debuff.basic
    on:
      period: {damage: 3, to: "enemies(owner, 2.6)"}
      destroyed: {remove: debuff}
  slow: {tags: debuff.basic, duration: 8, modify: {speed: {increase: -50%}}}
  piercing_slow: {tags: debuff.piercing, duration: 8, modify: {speed: {increase: -10%}}}
scenarios:
  spins:
    actors: {hero: {team: blue, abilities: blade_fury}, orc: {team: red, position: [2, 0]}}
    steps:
      - {apply: slow, to: hero, from: orc}
      - {use: blade_fury, from: hero}
      - {apply: piercing_slow, to: hero, from: orc}
      - expect: {hero.speed: 9, "len(buffs(hero, 'debuff'))": 2}
      - wait: 5
      - expect: {orc.health: 25, hero.speed: 10}
