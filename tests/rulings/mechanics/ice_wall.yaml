# Crystallize (League of Legends) raises a wall of ice across your aim, and Cataclysm a ring around its target. Nobody
# walks or is knocked through either. Figures are illustrative.
stats: {speed: 5}
abilities:
  crystallize:
    target: point
    do: {area: ice, at: "polar(target, 3, caster.facing - 90)", toward: target}
  cataclysm: {target: enemy, do: {area: ring}}
areas:
  ice: {length: 6, width: 1, duration: 4, solid: true}
  ring: {radius: 3, duration: 4, solid: true}
scenarios:
  the_ice_holds_a_walker_until_it_melts:
    actors: &pair {mage: {team: blue, abilities: [crystallize, cataclysm]}, orc: {team: red, position: [10, 0]}}
    steps:
      - {walk: [-1, 0], from: orc}
      - wait: 0.2
      - {use: crystallize, from: mage, to: [5, 0]}
      - wait: 3.8
      - expect: {orc.x: 6}
      - wait: 1.2
      - expect: {orc.x: 1}
  the_ring_keeps_one_in_and_the_other_out:
    actors: *pair
    steps:
      - {use: cataclysm, from: mage, to: orc}
      - {walk: [1, 0], from: orc}
      - {walk: [1, 0], from: mage}
      - wait: 3
      - expect: {orc.x: 12.5, mage.x: 6.5}
