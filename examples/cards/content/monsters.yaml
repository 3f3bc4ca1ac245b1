# The game shows each monster's `choose()` as its intent, and `buffkit sim` plays the same plans.

actors:
  monster: {team: monsters}
  rat:
    is: monster
    title: Rat
    stats: {max_health: 14}
    abilities: [gnaw, snarl]
    plan: [{use: snarl, if: chance(30%)}, gnaw]
  acolyte:
    is: monster
    title: Acolyte
    stats: {max_health: 30}
    abilities: [chant, gnaw]
    plan: [chant, gnaw]
  toad:
    is: monster
    title: Toad
    stats: {max_health: 22}
    abilities: [spit, gnaw]
    plan: [spit, gnaw]
  golem:
    is: monster
    title: Golem
    stats: {max_health: 85}
    abilities: [harden, crush, pummel]
    plan: [{use: harden, if: chance(50%)}, crush, pummel]

abilities:
  move: {is: attack, cost: {energy: 0}}
  gnaw: {is: move, title: Gnaw, vars: {force: 6}}
  crush: {is: move, title: Crush, cooldown: 3, vars: {force: 18}}
  pummel: {is: move, title: Pummel, description: "Deal {harm}, {times} times.", vars: {force: 4, times: 3}}
  snarl: {title: Snarl, description: Weaken you for a turn., target: enemy, cooldown: 3, do: {apply: weak, duration: 1}}
  spit: {title: Spit, description: Give you 3 poison., target: enemy, cooldown: 3, do: {apply: poison, stacks: 3}}
  chant: {title: Chant, description: Gain 3 strength., cooldown: 3, do: {apply: strong, stacks: 3}}
  harden:
    title: Harden
    description: Gain 12 block and 1 strength.
    cooldown: 3
    do: [{add: {caster.block: 12}}, {apply: strong}]

scenarios:
  rats:
    actors: {hero: {is: hero}, rat: {is: rat}, other_rat: {is: rat}}
    steps: [{rounds: 30}]
    balance: {win_rate.heroes: {min: 95%}}
  acolyte_and_toad:
    actors: {hero: {is: hero}, acolyte: {is: acolyte}, toad: {is: toad}}
    steps: [{rounds: 30}]
  golem:
    actors: {hero: {is: hero}, golem: {is: golem}}
    steps: [{rounds: 30}]
