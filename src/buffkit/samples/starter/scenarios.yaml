# yaml-language-server: $schema=.buffkit/schema.json
# `buffkit test .` runs every scenario, and `buffkit run .` prints the combat log of one.

scenarios:
  a_fireball_hits_and_burns:
    actors:
      mage: {is: mage}
      orc: {is: orc, position: [10, 0]}
    steps:
      - {use: fireball, from: mage, to: orc}
      - {use: fireball, from: mage, to: orc, refused: cooldown}
      - wait: 1
      - expect: {orc.health: 60, orc.speed: 285, mage.mana: 80}
      - wait: 4
      - expect: {orc.health: 40, "has(orc, 'burn')": false}
