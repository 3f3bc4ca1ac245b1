# One hit of several types, `as`, and `skip: immune`.
events: {damage: {crit: false}}
effects:
  fireproof: {immune: [fire]}
  resistant: {on: {damage.in: {if: "has(event, 'fire')", set: {event.amount: event.amount / 2}}}}
  parry: {on: {damage.in: {if: "has(event, 'slashing')", do: cancel}}}
  keen: {on: {damage.out: {if: "has(event, 'slashing')", set: {event.crit: true}}}}
  ward: {shield: 10}
  witness:
    vars: {hits: 0, amount: 0, raw: 0, absorbed: 0, kinds: "[]", crit: false, lethal: 0}
    survives_death: true
    on:
      damage.lethal: {add: {lethal: event.amount}}
      damage.taken:
        - add: {hits: 1}
        - set: {amount: event.amount, raw: event.raw, absorbed: event.absorbed, crit: event.crit}
        - set: {kinds: "[has(event, 'slashing'), has(event, 'fire'), has(event, 'melee')]"}
abilities:
  flame_blade: {do: {damage: {slashing: 8, fire: [6, 12]}, tags: [melee]}}
  drain:
    do:
      - {damage: 20, as: hit, if: target.health < 100}
      - {after: 1, do: {heal: hit.amount, to: caster}}
scenarios:
  each_part_meets_the_defences_and_the_sum_is_taken_once:
    actors: {hero: {effects: [keen]}, orc: {effects: [witness, resistant, ward]}}
    steps:
      - {cast: flame_blade, from: hero, to: orc, level: 2}
      - let: {seen: "buff(orc, 'witness')"}
      - expect: {seen.hits: 1, seen.amount: 4, seen.raw: 20, seen.absorbed: 10, seen.crit: true}
      - expect: {seen.kinds: "[true, true, true]", orc.health: 96}
  a_stopped_part_leaves_no_tag:
    actors: {imp: {effects: [witness, fireproof]}, duelist: {effects: [witness, parry]}}
    steps:
      - {cast: flame_blade, to: [imp, duelist]}
      - expect: {imp.health: 92, "buff(imp, 'witness').kinds": "[true, false, true]"}
      - expect: {duelist.health: 94, "buff(duelist, 'witness').kinds": "[false, true, true]"}
  with_every_part_stopped_nothing_is_taken:
    actors: {orc: {effects: [witness, fireproof, parry]}}
    steps:
      - {cast: flame_blade, to: orc}
      - expect: {"buff(orc, 'witness').hits": 0}
  lethal_comes_once_with_the_sum:
    actors: {orc: {effects: [witness], pools: {health: 7}}}
    steps:
      - {cast: flame_blade, to: orc}
      - expect: {"buff(orc, 'witness').lethal": 14, orc.dead: true}
  as_sums_over_the_recipients:
    actors: {weak: {pools: {health: 5}}, frail: {pools: {health: 1}}, warded: {effects: [ward]}, imp: {effects: [fireproof]}}
    steps:
      - {damage: 12, tags: [fire], to: [weak, frail, warded, imp], as: hit}
      - expect: {hit.amount: 8, hit.absorbed: 10, hit.excess: 18, hit.killed: 2}
      - {damage: {fire: 1, cold: 2}, to: [weak, imp], as: hit}
      - expect: {hit.amount: 2, hit.killed: false}
      - {heal: 5, to: [warded, imp], as: mending}
      - expect: {mending.amount: 4, mending.excess: 6}
  a_hit_that_is_not_made_comes_to_nothing:
    actors: {leech: {pools: {health: 50}}, orc: {}}
    steps:
      - {cast: drain, from: leech, to: orc}
      - {damage: 90, to: orc}
      - {cast: drain, from: leech, to: orc}
      - wait: 1
      - expect: {leech.health: 60}
  immunity_can_be_skipped:
    actors: {imp: {effects: [fireproof]}}
    steps:
      - {damage: 5, tags: [fire], skip: immune, to: imp}
      - {damage: {fire: 1, cold: 2}, skip: [immune], to: imp}
      - expect: {imp.health: 92}
