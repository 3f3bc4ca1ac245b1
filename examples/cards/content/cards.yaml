# Where a list gives a number, the second item is the upgraded card's.

lookups:
  # Where a card goes when it has been played. A spent card is out of the fight.
  piles:
    default: discard_pile
    rows: {rage: spent, briars: spent, plating: spent, bandage: spent, second_wind: spent}

abilities:
  attack:
    description: Deal {harm}.
    target: enemy
    cost: {energy: 1}
    vars: {force: 0, times: 1, harm: "floor((force + caster.strength) * caster.might)"}
    do: {run: hit}
  skill: {target: self, cost: {energy: 1}, vars: {amount: 0}}

  strike: {is: attack, title: Strike, vars: {force: [6, 9]}}
  maul: {is: attack, title: Maul, cost: {energy: 2}, vars: {force: [15, 21]}}
  flurry: {is: attack, title: Flurry, description: "Deal {harm}, {times} times.", vars: {force: 3, times: [3, 4]}}
  shield_slam:
    is: attack
    title: Shield slam
    description: Deal as much as your block ({harm}).
    cost: {energy: [1, 0]}
    vars: {force: caster.block}
  jab:
    is: attack
    title: Jab
    description: Deal {harm}. Draw a card.
    cost: {energy: 0}
    vars: {force: [3, 5]}
    do: [{run: hit}, {run: draw}]
  crack:
    is: attack
    title: Crack
    description: Deal {harm}. Expose for {turns} turns.
    cost: {energy: 2}
    vars: {force: [8, 10], turns: [2, 3]}
    do: [{run: hit}, {apply: exposed, duration: turns}]
  sweep:
    is: attack
    title: Sweep
    description: Deal {harm} to every enemy.
    vars: {force: [6, 9]}
    do: {damage: harm, to: enemies(caster), tags: attack}

  guard:
    is: skill
    title: Guard
    description: Gain {amount} block.
    vars: {amount: [5, 8]}
    do: {add: {caster.block: amount}}
  bulwark: {is: guard, title: Bulwark, cost: {energy: 2}, vars: {amount: [13, 18]}}
  duck:
    is: guard
    title: Duck
    description: Gain {amount} block. Discard a card.
    vars: {amount: [8, 11]}
    do: [{add: {caster.block: amount}}, {run: discard}]
  study:
    is: skill
    title: Study
    description: Draw {amount} cards. Discard a card.
    vars: {amount: [3, 4]}
    do: [{run: draw, with: {count: amount}}, {run: discard}]
  blood_pact:
    is: skill
    title: Blood pact
    description: Pay {cost.health} health. Gain {amount} energy.
    cost: {energy: 0, health: 3}
    vars: {amount: [2, 3]}
    do: {add: {caster.energy: amount}}
  second_wind:
    is: blood_pact
    title: Second wind
    description: Gain {amount} energy. Once a fight.
    cost: {health: 0}
  bandage:
    is: skill
    title: Bandage
    description: Heal {amount}. Once a fight.
    vars: {amount: [6, 10]}
    do: {heal: amount}
  rage:
    is: skill
    title: Rage
    description: Gain {amount} strength for this fight.
    vars: {amount: [2, 3]}
    do: {apply: strong, stacks: amount}
  briars:
    is: skill
    title: Briars
    description: For this fight, attackers take {amount}.
    vars: {amount: [3, 5]}
    do: {apply: spikes, stacks: amount}
  plating:
    is: skill
    title: Plating
    description: For this fight, gain {amount} block each turn.
    vars: {amount: [3, 4]}
    do: {apply: plated, stacks: amount}
  venom:
    is: skill
    title: Venom
    description: Give {amount} poison.
    target: enemy
    vars: {amount: [5, 7]}
    do: {apply: poison, stacks: amount}
  miasma:
    is: skill
    title: Miasma
    description: Give every enemy {amount} poison.
    vars: {amount: [3, 5]}
    do: {apply: poison, stacks: amount, to: enemies(caster)}
  fester:
    is: venom
    title: Fester
    description: Double an enemy's poison.
    cost: {energy: [1, 0]}
    requires: {if: "has(target, 'poison')", message: It is not poisoned}
    do: {apply: poison, stacks: "stacks_of(target, 'poison')"}
  taunt:
    is: venom
    title: Taunt
    description: Weaken for {amount} turns.
    cost: {energy: 0}
    vars: {amount: [2, 3]}
    do: {apply: weak, duration: amount}

macros:
  hit: {do: {for: range(times), do: {damage: harm, tags: attack}}}
