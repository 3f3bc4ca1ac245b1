# The attack roll of D&D 5e, written once for every weapon: advantage and disadvantage cancel, a 1 misses, and a 20 hits
# and doubles the dice. A flame tongue is a longsword whose hit also has a part of fire.
stats: {armour: 15, strength: 3, proficiency: 2}
macros:
  attack_roll:
    do:
      - let:
          edge: has(caster, 'hidden') - has(target, 'dodging')
          d20: max(roll(20), roll(20)) if edge > 0 else min(roll(20), roll(20)) if edge < 0 else roll(20)
          hits: d20 == 20 or (d20 > 1 and d20 + caster.strength + caster.proficiency >= target.armour)
          dice: 2 if d20 == 20 else 1
      - {if: not hits, cue: miss}
effects:
  hidden: {}
  dodging: {}
abilities:
  longsword:
    target: enemy
    range: 5
    do: [{run: attack_roll}, {if: hits, damage: {slashing: "roll(dice, 8) + caster.strength"}}]
  flame_tongue:
    is: longsword
    do: [{run: attack_roll}, {if: hits, damage: {slashing: "roll(dice, 8) + caster.strength", fire: "roll(2 * dice, 6)"}}]

scenarios:
  a_10_hits_and_a_9_misses:
    rolls: [0.45, 0.5, 0.4]
    actors: {hero: {abilities: [longsword]}, orc: {}}
    steps:
      - {use: longsword, from: hero, to: orc}
      - {use: longsword, from: hero, to: orc}
      - expect: {orc.health: 92}
      - expect_cues: [miss]
  advantage_finds_the_20_which_doubles_every_die:
    rolls: [0, 0.99, 0, 0, 0, 0, 0, 0]
    actors: {hero: {abilities: [flame_tongue], effects: [hidden]}, orc: {stats: {armour: 40}}}
    steps:
      - {use: flame_tongue, from: hero, to: orc}
      - expect: {orc.health: 91}
