# Resurrection, known from World of Warcraft: a long cast raises one fallen friend, who is weak for a while. The greater
# spell raises every friend near by.
stats: {power: 20}
effects:
  sickness: {duration: 60, modify: {power: {multiply: 25%}}}
macros:
  raise: {with: {whom: target}, do: [{revive: 35% * whom.max_health, to: whom}, {apply: sickness, to: whom}]}
abilities:
  resurrect: {target: dead_ally, range: 30, cast_time: 10, do: {run: raise}}
  mass_resurrection:
    cast_time: 10
    do: {for: "corpses(caster, 100)", where: "is_ally(it, caster)", do: {run: raise, with: {whom: it}}}

scenarios:
  one_friend_and_then_the_rest:
    actors:
      priest: {team: blue, abilities: [resurrect, mass_resurrection]}
      tank: {team: blue}
      rogue: {team: blue}
      orc: {team: red}
    steps:
      - {damage: 999, to: [tank, rogue, orc]}
      - {use: resurrect, from: priest, to: tank}
      - wait: 10
      - expect: {tank.health: 35, tank.power: 5, rogue.dead: true}
      - {use: mass_resurrection, from: priest}
      - wait: 10
      - expect: {rogue.health: 35, corpses(): "[orc]"}
