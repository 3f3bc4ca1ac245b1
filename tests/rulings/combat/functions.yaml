# The functions about abilities, buffs by caster, corpses and numbers.
stats:
  repertoire: len(abilities(owner))
  skill: level_of(owner, 'smite')
effects:
  bleed: {tags: [wound], merge: {max_stacks: 9, per: caster}}
  scroll: {grants: [smite], while: owner.health > 50}
abilities:
  kick: {}
  smite: {tags: [spell.holy]}
scenarios:
  abilities_and_their_levels_are_live:
    actors: {hero: {abilities: {kick: 2}}}
    steps:
      - expect: {abilities(hero): "['kick']", "level_of(hero, 'kick')": 2, hero.repertoire: 1, hero.skill: 0}
      - {apply: scroll, to: hero, level: 3}
      - expect: {"abilities(hero, 'spell')": "['smite']", hero.repertoire: 2, hero.skill: 3}
      - {damage: 60, to: hero}
      - expect: {hero.repertoire: 1, hero.skill: 0}
  a_caster_narrows_the_buffs:
    actors: {a: {}, b: {}, orc: {}}
    steps:
      - expect: {"remaining(orc, 'wound')": 0}
      - {apply: bleed, from: a, to: orc, stacks: 2, duration: 5}
      - {apply: bleed, from: b, to: orc, stacks: 3, duration: 8}
      - wait: 1
      - expect:
          remaining(orc, 'wound'): 7
          remaining(orc, 'wound', a): 4
          remaining(orc, 'wound', orc): 0
          stacks_of(orc, 'wound'): 5
          stacks_of(orc, 'wound', b): 3
          buff(orc, 'wound', b).caster: b
          len(buffs(orc, 'wound', a)): 1
          len(buffs(orc, a)): 1
          len(buffs(orc, 'wound', none)): 0
  corpses_are_the_dead_who_are_still_there:
    actors: {far: {position: [9, 0]}, near: {position: [1, 0]}, gone: {}, living: {}}
    steps:
      - {damage: 999, to: [far, near, gone]}
      - {despawn: true, to: gone}
      - expect: {corpses(): "[far, near]", corpses(living): "[near, far]", "corpses(living, 5)": "[near]"}
  numbers:
    steps:
      - expect: {"sum([1, 2, 3.5])": 6.5, "sum([])": 0, exp(0): 1, exp(1): 2.7182818, log(1): 0, log(exp(5)): 5}
