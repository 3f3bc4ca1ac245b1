# Conversion (Path of Exile): a share of physical damage becomes fire. The converted part gets the increases of both
# types, and each part meets its own resistance. Figures are illustrative.
stats: {to_fire: 0, more_physical: 0, more_fire: 0, fire_resistance: 0}
rules: [elements]
macros:
  strike:
    with: {harm: 0}
    do:
      damage: {physical: harm * (1 - caster.to_fire), converted.fire: harm * caster.to_fire}
effects:
  elements:
    on:
      damage.out:
        - {if: "has(event, 'physical') or has(event, 'converted')", modify: {event.amount: {increase: owner.more_physical}}}
        - {if: "has(event, 'converted.fire')", modify: {event.amount: {increase: owner.more_fire}}}
      damage.in: {if: "has(event, 'converted.fire')", modify: {event.amount: {multiply: 1 - owner.fire_resistance}}}
abilities:
  cleave: {target: enemy, do: {run: strike, with: {harm: 40}}}
scenarios:
  converts:
    actors:
      hero: {team: blue, abilities: cleave, stats: {to_fire: 50%, more_physical: 100%, more_fire: 50%}}
      orc: {team: red, stats: {fire_resistance: 75%}}
    steps:
      - {use: cleave, from: hero, to: orc}
      - expect: {orc.health: 100 - 40 - 50 * 25%}
