# The `use` action, and uses on other terms than the actor's own.
pools: {mana: {max: 10}, marks: {start: 0}}
effects:
  stun: {}
  counter: {on: {damage.taken: [{use: jab, to: event.source, as: used}, {if: not used, add: {owner.marks: 1}}]}}
abilities:
  bolt:
    target: enemy
    vars: {harm: 5 * level}
    cost: {mana: 4}
    cooldown: 10
    blocked_by: stun
    do: {damage: harm}
  jab: {target: enemy, range: 1, cooldown: 5, do: {damage: 3}}
  guard: {target: self, do: {heal: 1}}
  flurry: {target: enemy, do: [{use: jab, owned: false}, {use: jab, owned: false}, {use: guard, owned: false}]}
  frenzy: {target: enemy, do: {use: flurry, owned: false}}
  slow: {target: enemy, cast_time: 2, do: {damage: 7}}
  wind_up: {target: enemy, do: {use: slow, owned: false}}
  scroll: {target: enemy, vars: {spell: "'bolt'"}, do: {use: {name: spell}, owned: false, with: {harm: 1}}}
  smash: {recovery: 2}
  lunge: {recovery: 1, do: {use: smash, owned: false}}
scenarios:
  a_scroll_is_checked_and_paid_but_spends_no_charge:
    actors: {hero: {}, orc: {}}
    steps:
      - {use: bolt, from: hero, to: orc, refused: unknown}
      - {use: bolt, from: hero, to: orc, level: 2, refused: unknown}
      - {use: bolt, from: hero, to: orc, owned: false, level: 2}
      - {use: bolt, from: hero, to: orc, owned: false, with: {harm: 1}}
      - {use: bolt, from: hero, to: orc, owned: false, refused: cost}
      - {apply: stun, to: hero}
      - {use: bolt, from: hero, to: orc, owned: false, refused: blocked}
      - expect: {orc.health: 89, hero.mana: 2, "cooldown(hero, 'bolt')": 0}
  a_scroll_needs_no_charge:
    actors: {hero: {abilities: {bolt: 3}}, orc: {}}
    steps:
      - {use: bolt, from: hero, to: orc, level: 2}
      - {use: bolt, from: hero, to: orc, as: again}
      - {use: bolt, from: hero, to: orc, owned: false}
      - expect: {orc.health: 85, again: false}
  a_refused_action_does_nothing_and_says_so:
    actors: {hero: {abilities: [jab], effects: [counter]}, orc: {}}
    steps:
      - {damage: 1, from: orc, to: hero}
      - {damage: 1, from: orc, to: hero}
      - expect: {orc.health: 97, hero.marks: 1}
  the_casts_whose_handlers_run_it_do_not_make_it_busy:
    actors: {hero: {abilities: [frenzy], pools: {health: 50}}, orc: {}}
    steps:
      - {use: frenzy, from: hero, to: orc}
      - expect: {orc.health: 94, hero.health: 51, casting(hero): false}
  another_cast_does:
    actors: {hero: {abilities: [jab, slow], effects: [counter]}, orc: {}}
    steps:
      - {use: slow, from: hero, to: orc}
      - {damage: 1, from: orc, to: hero}
      - expect: {orc.health: 100, hero.marks: 1}
  a_cast_that_outlasts_the_one_that_used_it_keeps_the_actor_busy:
    actors: {hero: {abilities: [wind_up]}, orc: {}}
    steps:
      - {use: wind_up, from: hero, to: orc}
      - {use: wind_up, from: hero, to: orc, refused: busy}
      - {wait: 2}
      - expect: {orc.health: 93, casting(hero): false}
  the_ability_can_be_named_by_a_formula:
    actors: {hero: {abilities: [scroll]}, orc: {}}
    steps:
      - {use: scroll, from: hero, to: orc}
      - expect: {orc.health: 99, hero.mana: 6}
  the_longer_of_two_recoveries_counts:
    actors: {hero: {abilities: [lunge]}}
    steps:
      - {use: lunge, from: hero}
      - {wait: 1.5}
      - {use: lunge, from: hero, refused: busy}
      - {wait: 0.5}
      - {use: lunge, from: hero}
