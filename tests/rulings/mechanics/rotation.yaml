# A rogue's rotation, as in World of Warcraft: energy flows back at a pace that haste raises, builders give combo points,
# and a finisher spends them. Figures are illustrative.
stats: {max_health: 1000, haste: 1}
pools:
  energy: {max: 100, regen: 10 * haste}
  combo: {max: 5, start: 0}
effects:
  bloodlust: {duration: 40, modify: {haste: {multiply: 2}}}
abilities:
  shred:
    target: enemy
    cost: {energy: 40}
    lockout: &gcd {gcd: 1}
    do: [{damage: 10}, {add: {caster.combo: 1}}]
  bite: {target: enemy, cost: {energy: 50, combo: 5}, lockout: *gcd, do: {damage: 100}}
actors:
  cat: {team: raid, abilities: [shred, bite], plan: [bite, {use: shred, if: caster.combo < 5}]}
scenarios:
  each_blow_comes_as_soon_as_it_can_be_paid_for:
    actors: {cat: {is: cat}, dummy: {team: boss}}
    steps:
      - fight: 15.5
      - expect: {dummy.health: 850, cat.energy: 5, cat.combo: 0}
  haste_brings_the_energy_back_sooner:
    actors: {cat: {is: cat, effects: [bloodlust]}, dummy: {team: boss}}
    steps:
      - fight: 7.75
      - expect: {dummy.health: 850, cat.energy: 5}
