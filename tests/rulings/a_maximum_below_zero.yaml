stats: {size: 100}
pools:
  mana: {max: size, resize: ratio}
  mood: {min: -50, max: size, resize: ratio}
effects:
  drained: {duration: 1, modify: {size: -110}}
scenarios:
  a pool stays within its minimum and does not come back full:
    actors: {mage: {pools: {mana: 50, mood: 50}}}
    steps:
      - {apply: drained, to: mage}
      - expect: {mage.mana: 0, mage.mood: -10}
      - wait: 1
      - expect: {mage.mana: 0, mage.mood: -10}
