stats:
  max_health: 100
  speed: {base: 3, min: 0}
  power: 10
  reach: 1.3

pools:
  health: {max: max_health, round: nearest}
  mana: {max: 100, regen: 8}

rules: [numbers]

effects:
  numbers:
    on:
      damage.taken:
        - {cue: number, to: owner, if: event.amount > 0, with: {amount: -event.amount}}
        - {cue: absorbed, to: owner, if: event.absorbed > 0, with: {amount: event.absorbed}}
      heal.taken: {cue: number, to: owner, if: event.amount > 0, with: {amount: event.amount}}

  knocked:
    tags: control
    vars: {far: 3}
    motion: {to: "toward(owner, caster, -far)", speed: 18}
    on: {destroyed: {if: event.reason == 'blocked', damage: caster.power}}

  # The game commits this at level 1, 2, and so on, each time that the field is clear.
  wave:
    meta: {count: 3}
    vars: {grunts: [4, 5, 6], spitters: [0, 2, 3], brutes: [0, 0, 1]}
    do:
      - {heal: 30, to: actors()}
      - {for: range(grunts), do: {spawn: grunt, at: "[pick([1, 29]), 1 + 14 * random()]"}}
      - {for: range(spitters), do: {spawn: spitter, at: "[1 + 28 * random(), pick([1, 15])]"}}
      - {for: range(brutes), do: {spawn: brute, at: [28, 8]}}
