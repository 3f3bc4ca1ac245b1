# `run` does a macro's actions as if they stood there.
stats: {armour: 12}
pools: {kills: {start: 0}}
macros:
  hurt: {with: {harm: 1, more: harm * 2}, do: {damage: harm + more}}
  twice: {with: {harm: 1}, do: [{run: hurt, with: {harm: harm, more: 0}}, {run: hurt, with: {harm: harm, more: 0}}]}
  work_out: {do: {let: {answer: power + extra}}}
  fuse: {with: {harm: 1}, do: {after: 2, do: {damage: harm}}}
  soften: {do: {set: {event.amount: event.amount / 2}}}
  everyone: {with: {harm: 1}, do: {damage: harm, to: actors()}}
  never_run: {do: {damage: anything.at_all * event.amount, to: whoever}}
effects:
  padded: {on: {damage.in: {run: soften}}}
  hunter: {on: {killed: {if: "has(event.sender, 'plain')", add: {owner.kills: 1}}}}
abilities:
  plain: {target: enemy, do: {run: hurt}}
  given: {target: enemy, do: {run: hurt, with: {harm: 5}}}
  nested: {target: enemy, do: [{let: {harm: 4}}, {run: twice, with: {harm: harm + 1}}, {damage: harm}]}
  reader: {target: enemy, vars: {power: 7}, do: [{run: work_out, with: {extra: 2}}, {damage: answer}]}
  bombs: {target: enemy, do: [{run: fuse, with: {harm: 10}}, {run: fuse, with: {harm: 20}}]}
  guarded: {target: enemy, do: {run: hurt, if: target.armour > 50}}
actors:
  hero: {team: blue, effects: [hunter], abilities: [plain, given, nested, reader, bombs, guarded]}
scenarios:
  defaults_can_read_the_locals_before_them:
    actors: {a: {is: hero}, orc: {}}
    steps:
      - {use: plain, from: a, to: orc}
      - expect: {orc.health: 97}
      - {use: given, from: a, to: orc}
      - expect: {orc.health: 82}
  its_locals_hide_the_callers_only_while_it_runs:
    actors: {a: {is: hero}, orc: {}}
    steps:
      - {use: nested, from: a, to: orc}
      - expect: {orc.health: 86}
  it_reads_the_callers_vars_and_its_let_outlasts_it:
    actors: {a: {is: hero}, orc: {}}
    steps:
      - {use: reader, from: a, to: orc}
      - expect: {orc.health: 91}
  each_delay_keeps_the_locals_of_its_own_run:
    actors: {a: {is: hero}, orc: {}}
    steps:
      - {use: bombs, from: a, to: orc}
      - wait: 1
      - wait: 1
      - expect: {orc.health: 70}
  it_has_the_event_and_the_if_of_where_it_stands:
    actors: {a: {is: hero}, orc: {effects: [padded]}}
    steps:
      - {use: guarded, from: a, to: orc}
      - {damage: 10, to: orc}
      - expect: {orc.health: 95}
  it_can_be_a_step:
    actors: {orc: {}}
    steps:
      - {run: everyone, with: {harm: 4}}
      - expect: {orc.health: 96}
  what_it_does_is_credited_to_the_caller:
    actors: {a: {is: hero}, orc: {pools: {health: 3}}}
    steps:
      - {use: plain, from: a, to: orc}
      - expect: {a.kills: 1}
