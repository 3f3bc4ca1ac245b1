# The modifiers that handlers give an event are applied together.
events: {attack: {bonus: 0}}
effects:
  sharp: {on: {damage.out: {modify: {event.amount: {add: 10}}}}}
  doubled: {on: {damage.out: {modify: {event.amount: {multiply: 2}}}}}
  angry: {on: {damage.out: {modify: {event.amount: {increase: 25%, add_last: 1}}}}}
  rewritten: {on: {damage.out: {order: 9, do: {set: {event.amount: 0}}}}}
  intangible: {vars: {most: 1}, on: {damage.in: {modify: {event.amount: {override: most}}}}}
  armoured: {on: {damage.in: {modify: {event.amount: {add: -4}}}}}
  tenacious: {on: {buff.in: {modify: {event.duration: {increase: -25%}}}}}
  blessed: {on: {attack: {modify: {event.bonus: {add: 2}}}}}
  stun: {duration: 4}
scenarios:
  the_order_of_arrival_does_not_matter:
    actors: {a: {effects: [sharp, doubled, angry, angry]}, b: {effects: [angry, doubled, angry, sharp]}, x: {}, y: {}}
    steps:
      - {damage: 10, from: a, to: x}
      - {damage: 10, from: b, to: y}
      - expect: {x.health: 38, y.health: 38}
  each_stage_is_an_event_of_its_own:
    actors: {a: {effects: [doubled]}, x: {effects: [armoured]}}
    steps:
      - {damage: 10, from: a, to: x}
      - expect: {x.health: 84}
  the_base_is_what_the_last_handler_left:
    actors: {a: {effects: [sharp, rewritten]}, x: {}}
    steps:
      - {damage: 50, from: a, to: x}
      - expect: {x.health: 90}
  the_last_override_wins:
    actors: {x: {effects: [intangible, armoured]}}
    steps:
      - {apply: intangible, to: x, with: {most: 3}}
      - {damage: 50, to: x}
      - expect: {x.health: 97}
  any_writable_number_can_be_modified:
    actors: {x: {effects: [tenacious, tenacious, blessed, blessed]}}
    steps:
      - {apply: stun, to: x}
      - {emit: attack, to: x, with: {bonus: 1}, queued: false, as: swing}
      - expect: {"remaining(x, 'stun')": 2, swing.bonus: 5}
