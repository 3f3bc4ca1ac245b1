# `modify_abilities` and `uses`.
stats: {haste: 0}
pools: {mana: {max: 100}}
effects:
  cheap: {modify_abilities: {spell: {cost.mana: {add: -15}}}}
  dear: {modify_abilities: {fireball: {cost.mana: {multiply: 2}}, spell.fire: {cost.mana: {increase: 50%}}}}
  blood_magic: {modify_abilities: {spell: {cost.mana: {override: 0}, cost.health: {add: 10}}}}
  hasted: {modify_abilities: {spell: {cast_time: {multiply: 1 / (1 + owner.haste)}, rate: {add: owner.haste}}}}
  quick: {modify_abilities: {bolt: {cooldown: {add: -3}, cost.mana: {override: 1}}}}
  winded: {modify_abilities: {kick: {cooldown: {add: 2}, range: {override: 1}}}}
  far: {modify_abilities: {fireball: {range: {increase: 100%}}}}
  spare: {modify_abilities: {bolt: {charges: {add: 1}}}}
  mastery: {while: owner.health > 50, modify_abilities: {spell: {level: {add: 2}}}}
  volley: {modify_abilities: {spell: {vars.count: {add: 2}}}}
  surge:
    uses: 2
    merge: true
    modify_abilities: {spell: {vars.count: {multiply: 3}}}
    on: {destroyed: {if: event.reason == 'spent', cue: spent}}
  opening: {uses: 1, modify_abilities: {riposte: {cost.mana: {override: 0}}}}
abilities:
  fireball:
    tags: [spell.fire]
    target: enemy
    range: 5
    cost: {mana: 10}
    vars: {count: 1, total: count * 2}
    do: {damage: total * level}
  bolt: {tags: [spell], target: enemy, cast_time: 2, cooldown: 4, cost: {mana: 20}, do: {damage: 10}}
  kick: {target: enemy, do: {damage: 1}}
  riposte: {target: enemy, cast_time: 1, cost: {mana: 30}, requires: "has(caster, 'opening')", do: {damage: 5}}
  jab: {tags: [spell], vars: {count: 1}, cooldown: 1, queue: 2, do: {damage: count}}
actors:
  caster: {team: blue, abilities: [fireball, bolt, kick, riposte]}
scenarios:
  the_arithmetic_is_that_of_stats_but_a_cost_stays_a_cost:
    actors: {mage: {is: caster, effects: [dear]}, orc: {}}
    steps:
      - {use: fireball, from: mage, to: orc}
      - expect: {mage.mana: 70}
      - {apply: cheap, to: mage}
      - {use: fireball, from: mage, to: orc}
      - expect: {mage.mana: 70}
  a_number_that_the_ability_lacks_starts_from_its_default:
    actors: {mage: {is: caster, effects: [blood_magic, winded]}, orc: {position: [1, 0]}, far: {position: [2, 0]}}
    steps:
      - {use: fireball, from: mage, to: orc}
      - expect: {mage.mana: 100, mage.health: 90}
      - {use: kick, from: mage, to: far, refused: range}
      - {use: kick, from: mage, to: orc}
      - expect: {"cooldown(mage, 'kick')": 2}
      - {use: kick, from: mage, to: orc, refused: cooldown}
  the_numbers_are_live:
    actors: {mage: {is: caster, effects: [hasted], stats: {haste: 1}}, orc: {}}
    steps:
      - {use: bolt, from: mage, to: orc}
      - wait: 1
      - expect: {orc.health: 90}
      - wait: 1
      - expect: {"cooldown(mage, 'bolt')": 2}
      - set: {mage.haste: 0}
      - wait: 1
      - expect: {"cooldown(mage, 'bolt')": 1}
  a_cast_keeps_the_modifiers_of_its_start:
    actors: {mage: {is: caster, effects: [quick]}, orc: {}}
    steps:
      - {use: bolt, from: mage, to: orc}
      - {remove: quick, to: mage}
      - {apply: blood_magic, to: mage}
      - wait: 2
      - expect: {mage.mana: 99, mage.health: 100, "cooldown(mage, 'bolt')": 1}
  range_charges_and_level:
    actors: {mage: {is: caster}, orc: {position: [8, 0]}}
    steps:
      - {use: fireball, from: mage, to: orc, refused: range}
      - {for: "['far', 'spare', 'mastery']", do: {apply: {name: it}, to: mage}}
      - {apply: mastery, to: orc}
      - {use: fireball, from: mage, to: orc}
      - expect: {orc.health: 94, "charges(mage, 'bolt')": 2, "level_of(mage, 'bolt')": 3, "level_of(orc, 'bolt')": 0}
      - {damage: 60, to: mage}
      - expect: {"level_of(mage, 'bolt')": 1}
  later_vars_read_the_modified_ones_and_with_comes_first:
    actors: {mage: {is: caster, effects: [volley]}, orc: {}}
    steps:
      - {use: fireball, from: mage, to: orc}
      - {cast: fireball, from: mage, to: orc}
      - expect: {orc.health: 88}
      - {cast: fireball, from: mage, to: orc, with: {count: 1}}
      - expect: {orc.health: 86}
  only_a_use_that_it_modifies_takes_one:
    actors: {mage: {is: caster, effects: [surge]}, orc: {}}
    steps:
      - {use: kick, from: mage, to: orc}
      - {use: fireball, from: mage, refused: target}
      - {cast: fireball, from: mage, to: orc}
      - expect: {orc.health: 97, "buff(mage, 'surge').uses": 2}
      - {use: fireball, from: mage, to: orc}
      - expect: {"buff(mage, 'surge').uses": 1}
      - {apply: surge, to: mage}
      - {use: fireball, from: mage, to: orc}
      - expect_cues: []
      - {use: fireball, from: mage, to: orc}
      - expect_cues: [spent]
      - {use: fireball, from: mage, to: orc}
      - expect: {orc.health: 77}
  a_queued_use_gets_the_modifiers_of_when_it_starts:
    actors: {mage: {abilities: [jab]}}
    steps:
      - {use: jab, from: mage}
      - {use: jab, from: mage}
      - {apply: volley, to: mage}
      - wait: 1
      - expect: {mage.health: 96}
  uses_is_a_var:
    actors: {mage: {is: caster, effects: [surge]}}
    steps:
      - set: {"buff(mage, 'surge').uses": 0}
      - expect_cues: [spent]
  an_ability_may_require_the_buff_that_it_spends:
    actors: {mage: {is: caster, effects: [opening]}, orc: {}}
    steps:
      - {use: riposte, from: mage, to: orc}
      - expect: {"has(mage, 'opening')": false}
      - wait: 1
      - expect: {orc.health: 95, mage.mana: 100}
      - {use: riposte, from: mage, to: orc, refused: requires}
