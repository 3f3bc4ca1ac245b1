# An energy shield (Halo): it takes damage before health, and refills after 4 s without a hit. Figures are illustrative.
stats: {recharge_rate: 25}
pools: {energy: {max: 50, regen: recharge_rate}}
effects:
  shielded:
    on:
      damage.absorb:
        - let: {taken: "min(owner.energy, event.amount)"}
        - add: {owner.energy: -taken, event.amount: -taken}
        - apply: under_fire
  under_fire: {duration: 4, merge: true, modify: {recharge_rate: {override: 0}}}
scenarios:
  refills_after_a_pause:
    actors: {chief: {effects: shielded}}
    steps:
      - {damage: 60, to: chief}
      - wait: 5
      - expect: {chief.health: 90, chief.energy: 25}
