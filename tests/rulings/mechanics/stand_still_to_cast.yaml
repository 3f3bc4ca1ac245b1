# Casting on the move (World of Warcraft): walking interrupts a spell that has a cast time, and refuses a new one.
# Figures are illustrative.
stats: {speed: 7}
rules: [moving]
effects:
  moving: {while: walking(owner)}
abilities:
  frostbolt: {target: enemy, cast_time: 2, blocked_by: moving, do: {damage: 30}}
scenarios:
  a_step_spoils_it:
    actors: {mage: {team: blue, abilities: frostbolt}, orc: {team: red}}
    steps:
      - {use: frostbolt, from: mage, to: orc}
      - wait: 1
      - {walk: [1, 0], from: mage}
      - expect: {casting(mage): false}
      - {use: frostbolt, from: mage, to: orc, refused: blocked}
      - {walk: none, from: mage}
      - {use: frostbolt, from: mage, to: orc}
      - wait: 2
      - expect: {orc.health: 70}
