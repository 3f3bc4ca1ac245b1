# Spellsteal, known from World of Warcraft: the mage takes one magic buff from an enemy as it stands, for at most two
# minutes.
effects:
  barrier: {tags: [magic], duration: 300, shield: 50}
abilities:
  spellsteal:
    target: enemy
    do:
      for: buff(target, 'magic')
      do: [{apply: it, copy: true, to: caster, duration: "min(it.remaining, 120)"}, {end: it, reason: stolen}]

scenarios:
  a_half_spent_shield_changes_hands:
    actors: {mage: {abilities: [spellsteal]}, priest: {effects: [barrier]}}
    steps:
      - {damage: 20, to: priest}
      - {use: spellsteal, from: mage, to: priest}
      - {use: spellsteal, from: mage, to: priest}
      - expect: {len(buffs(priest)): 0, len(buffs(mage)): 1, "buff(mage, 'magic').shield": 30}
      - expect: {"remaining(mage, 'magic')": 120}
