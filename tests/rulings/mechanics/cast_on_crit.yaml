# Cast on Critical Strike (Path of Exile): an attack's crit uses a spell, at most every 0.15 s, if you can pay for it.
# Figures are illustrative.
stats: {crit: 50%}
pools: {mana: {max: 25}}
events: {damage: {crit: false}}
abilities:
  nova: {cost: {mana: 10}, do: {damage: 30, to: "enemies(caster, 5)"}}
effects:
  cast_on_crit:
    on:
      damage.out: {if: chance(owner.crit), set: {event.crit: true}}
      damage.dealt:
        if: event.crit and has(event, 'attack')
        cooldown: 0.15
        do: {use: nova, owned: false}
scenarios:
  triggers_until_the_mana_is_gone:
    actors: {hero: {team: blue, effects: cast_on_crit, stats: {crit: 1}}, orc: {team: red}}
    steps:
      - &hit {damage: 1, from: hero, to: orc, tags: attack}
      - *hit
      - wait: 0.2
      - *hit
      - wait: 0.2
      - *hit
      - expect: {orc.health: 36, hero.mana: 5}
