# A modifier of `charges` that comes and goes.
effects:
  spare: {duration: 5, modify_abilities: {blink: {charges: {add: 2}}}}
abilities:
  blink: {cooldown: 10}
scenarios:
  they_come_and_go_in_hand:
    actors: {mage: {abilities: [blink]}}
    steps:
      - {use: blink, from: mage}
      - {apply: spare, to: mage}
      - expect: {"charges(mage, 'blink')": 2}
      - wait: 5
      - expect: {"charges(mage, 'blink')": 0, "cooldown(mage, 'blink')": 5}
  spent_ones_leave_no_debt:
    actors: {mage: {abilities: [blink], effects: [spare]}}
    steps:
      - {use: blink, from: mage}
      - {use: blink, from: mage}
      - {use: blink, from: mage}
      - wait: 10
      - expect: {"charges(mage, 'blink')": 1, "cooldown(mage, 'blink')": 0}
