# `is` on effects, abilities, projectiles and areas.
stats: {armour: 0, power: 0}
pools: {mana: {max: 100}, rage: {max: 100}}
effects:
  greater_poison: {is: poison, tags: [greater], vars: {dose: 5}, merge: {per: caster}}
  poison:
    tags: [debuff]
    vars: {dose: 2, total: dose * 2}
    duration: 4
    period: 1
    merge: {max_stacks: 3}
    on: {period: {damage: total}, destroyed: {cue: cured}}
  quiet_poison: {is: greater_poison, on: {effect.destroyed: {cue: faded}}}
  plate: {modify: {armour: {add: 10}, power: {add: 1}}, shield: {amount: 10, if: "has(event, 'fire')"}}
  rune_plate: {is: plate, modify: {armour: {multiply: 2}}, shield: 30}
abilities:
  sword: {target: enemy, cost: {mana: 10}, do: {damage: 10}, on: {finished: {cue: swung}}}
  magic_sword: {is: sword, cooldown: 2, cost: {rage: 5}}
  blunt_sword: {is: sword, on: {cast: {damage: 1}}}
  club: {is: blunt_sword, do: {damage: 3}}
projectiles:
  arrow: {speed: 10, on: {hit: {damage: 5}}}
  long_arrow: {is: arrow, pierce: 2, range: 20}
areas:
  puddle: {radius: 1, on: {enter: {damage: 1}}}
  lake: {is: puddle, radius: 10}
scenarios:
  the_parents_formulas_read_the_childs_vars:
    actors: {orc: {}}
    steps:
      - {apply: greater_poison, to: orc}
      - wait: 1
      - expect: {orc.health: 90}
  the_names_of_its_ancestors_are_tags:
    actors: {orc: {}}
    steps:
      - {apply: quiet_poison, to: orc}
      - expect: {"has(orc, 'poison') and has(orc, 'greater_poison') and has(orc, 'debuff') and has(orc, 'greater')": true}
      - {remove: poison, to: orc}
      - expect_cues: [faded]
  a_child_does_not_merge_into_its_parent:
    actors: {orc: {}}
    steps:
      - {apply: poison, to: orc}
      - {apply: greater_poison, to: orc, stacks: 5}
      - expect: {len(buffs(orc)): 2, "stacks_of(orc, 'greater')": 3}
  maps_merge_at_every_depth:
    actors: {orc: {effects: [rune_plate]}}
    steps:
      - {damage: 5, to: orc}
      - {damage: 35, tags: [fire], to: orc, if: orc.armour == 20 and orc.power == 1}
      - expect: {orc.health: 90}
  a_do_or_a_handler_replaces_the_parents:
    actors: {hero: {abilities: [magic_sword, blunt_sword, club]}, orc: {}}
    steps:
      - {use: magic_sword, from: hero, to: orc}
      - {use: magic_sword, from: hero, to: orc, refused: cooldown}
      - expect: {orc.health: 90, hero.mana: 90, hero.rage: 95}
      - {use: blunt_sword, from: hero, to: orc}
      - {use: club, from: hero, to: orc}
      - expect: {orc.health: 86}
      - expect_cues: [swung, swung, swung]
  a_required_field_can_come_from_the_parent:
    actors: {hero: {}, near: {position: [3, 0]}, far: {position: [6, 0]}}
    steps:
      - {launch: long_arrow, from: hero, to: near}
      - {area: lake, from: hero, at: hero}
      - wait: 1
      - expect: {near.health: 94, far.health: 94}
