# The piles, energy and block. A card is a buff of its pile's effect: `plays` names its ability, and level 2 is an upgrade.
clock: turn.end

stats:
  max_health: {base: 10, integer: true}
  strength: {base: 0, integer: true}
  might: 1

pools:
  health: {max: max_health, integer: true}
  energy: {start: 0, integer: true}
  block: {start: 0, integer: true}
  floor: {start: 0, integer: true}

rules: [blocking]

actors:
  hero:
    title: Hero
    team: heroes
    stats: {max_health: 50}
    abilities: [play, play_all, descend]
    effects: [dealer, starter_deck, whetstone]
    plan: [play_all]

macros:
  move_card:
    with: {card: none, pile: "'discard_pile'"}
    do:
      - {apply: {name: pile}, to: card.owner, level: card.level, with: {plays: card.plays}, queued: false}
      - {end: card}
  draw:
    with: {count: 1}
    do:
      for: range(count)
      do:
        - if: not has(caster, 'draw_pile')
          for: buffs(caster, 'discard_pile')
          do: {run: move_card, with: {card: it, pile: "'draw_pile'"}}
        - if: has(caster, 'draw_pile')
          run: move_card
          with: {card: "pick(buffs(caster, 'draw_pile'))", pile: "'hand'"}
  discard:
    do:
      - {ask: discard, to: caster, options: "buffs(caster, 'hand')", as: chosen}
      - {if: chosen, run: move_card, with: {card: chosen}}
  # The card leaves the hand first, so that it cannot discard or draw itself.
  play_card:
    with: {played: none}
    do:
      - {end: played}
      - {use: {name: played.plays}, level: played.level, owned: false, as: used}
      - {let: {after_use: "lookup('piles', played.plays)"}}
      - {run: move_card, with: {card: played, pile: "after_use if used else 'hand'"}}

effects:
  card: {vars: {plays: "'strike'"}}
  draw_pile: {is: card}
  hand: {is: card}
  discard_pile: {is: card}
  spent: {is: card}

  starter_deck:
    do:
      for: "['strike', 'strike', 'strike', 'strike', 'guard', 'guard', 'guard', 'guard', 'crack', 'duck']"
      do: {apply: draw_pile, with: {plays: it}}
  dealer:
    on:
      turn.start: [{set: {owner.energy: 3}}, {run: draw, with: {count: 5}}]
      turn.end: {for: "buffs(owner, 'hand')", do: {run: move_card, with: {card: it}}}
  blocking:
    on:
      turn.start: {order: -1, do: {set: {owner.block: 0}}}
      damage.absorb:
        if: has(event, 'attack')
        do:
          - {let: {stopped: "min(event.amount, owner.block)"}}
          - {add: {event.amount: -stopped, owner.block: -stopped}}

  status: {merge: {refresh: extend}}
  weak: {is: status, title: Weak, description: Deals a quarter less., modify: {might: {multiply: 75%}}}
  exposed:
    is: status
    title: Exposed
    description: Takes half as much again from attacks.
    on: {damage.in: {if: "has(event, 'attack')", set: {event.amount: event.amount * 150%}}}
  counter: {merge: {max_stacks: inf}}
  strong: {is: counter, title: Strong, description: "+{stacks} strength.", modify: {strength: {add: stacks}}}
  poison:
    is: counter
    title: Poison
    description: Loses {stacks} health at the start of its turn, and then one stack.
    on: {turn.start: [{damage: stacks}, {add: {stacks: -1}}]}
  spikes:
    is: counter
    title: Spikes
    description: Attackers take {stacks}.
    on: {damage.taken: {if: "has(event, 'attack')", damage: stacks, to: event.source}}
  plated:
    is: counter
    title: Plated
    description: Gains {stacks} block at the end of each turn.
    on: {turn.end: {add: {owner.block: stacks}}}

  whetstone:
    title: Whetstone
    description: Your first attack of each turn deals 2 more.
    tags: relic
    on: {damage.out: {if: "has(event, 'attack')", cooldown: 1, do: {add: {event.amount: 2}}}}
  hourglass:
    title: Hourglass
    description: Every second turn, draw one more card.
    tags: relic
    on: {turn.start: {cooldown: 2, do: {run: draw}}}
  leech:
    title: Leech
    description: Each kill heals you by 4.
    tags: relic
    on: {killed: {heal: 4}}
  ward_stone:
    title: Ward stone
    description: Once in three turns, you may halve an attack of 10 or more.
    tags: relic
    on:
      damage.in:
        if: has(event, 'attack') and event.amount >= 10 and not has(owner, 'drained')
        do:
          - {ask: ward, as: wanted}
          - {if: wanted, do: [{set: {event.amount: event.amount / 2}}, {apply: drained}]}
  drained: {title: Ward drained, description: The ward stone is resting., tags: status, duration: 3}

abilities:
  play: {vars: {card: none}, do: {run: play_card, with: {played: card}}}
  # What a balance run does in place of a player: it tries its cards from left to right.
  play_all:
    target: enemy
    do:
      for: buffs(caster, 'hand')
      do: {if: not target.dead and it in buffs(caster), run: play_card, with: {played: it}}
  descend:
    title: Descend
    do:
      - {for: "buffs(caster, 'card')", do: {run: move_card, with: {card: it, pile: "'draw_pile'"}}}
      - {remove: status}
      - {remove: counter}
      - if: caster.floor > 0
        do:
          - {heal: 8}
          - ask: card
            options:
              - pick(['flurry', 'sweep', 'maul', 'jab', 'shield_slam', 'blood_pact'])
              - pick(['venom', 'miasma', 'taunt', 'rage', 'fester'])
              - pick(['bulwark', 'study', 'second_wind', 'briars', 'plating', 'bandage'])
            as: prize
          - {apply: draw_pile, with: {plays: prize}, queued: false}
          - {let: {plain: "[]"}}
          - {for: "buffs(caster, 'card')", where: it.level == 1, do: {set: {plain: "plain + [it]"}}}
          - {ask: upgrade, options: plain, as: better}
          - {set: {better.level: 2}}
          - ask: relic
            options: "['hourglass', 'leech'] if caster.floor == 1 else ['ward_stone', 'whetstone']"
            as: relic
          - {apply: {name: relic}}
      - {add: {caster.floor: 1}}
      - for: "['rat', 'rat'] if caster.floor == 1 else ['acolyte', 'toad'] if caster.floor == 2 else ['golem']"
        do: {spawn: {name: it}, from: environment}
