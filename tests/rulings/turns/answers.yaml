# Questions in a scenario, where nobody is a player.
pools: {slots: {max: 2}}
effects:
  shield_spell:
    on:
      damage.in:
        - {ask: cast_shield, to: owner, default: event.amount > 10, as: wanted}
        - {if: wanted, do: [{add: {owner.slots: -1}}, cancel]}
  sword: {tags: [card]}
  bow: {tags: [card]}
abilities:
  discard: {do: [{ask: discard, options: "buffs(caster, 'card')", as: card}, {end: card}]}
  judge:
    do:
      - {ask: whom, options: enemies(caster), as: victim}
      - {ask: how, options: "['fire', 'ice']", as: element}
      - {damage: "5 if element == 'ice' else 1", to: victim}
  spare: {do: [{ask: whom, options: "enemies(caster) + [none]", as: victim}, {damage: 1, to: victim}]}
scenarios:
  the_answers_come_first_and_then_the_default:
    answers: [false]
    actors: {wizard: {effects: [shield_spell]}}
    steps:
      - {damage: 30, to: wizard}
      - {damage: 30, to: wizard}
      - {damage: 5, to: wizard}
      - expect: {wizard.health: 65, wizard.slots: 1}
  a_buff_is_answered_by_name_and_the_default_is_the_first_option:
    answers: [bow]
    actors: {hero: {abilities: [discard], effects: [sword, bow, bow]}}
    steps:
      - {use: discard, from: hero}
      - expect: {"len(buffs(hero, 'bow'))": 1, "has(hero, 'sword')": true}
      - {use: discard, from: hero}
      - expect: {"len(buffs(hero, 'bow'))": 1, "has(hero, 'sword')": false}
  a_question_with_no_options_takes_no_answer:
    answers: [rat, ice]
    actors: {hero: {abilities: [discard, judge]}, orc: {}, rat: {}}
    steps:
      - {use: discard, from: hero}
      - {use: judge, from: hero}
      - expect: {orc.health: 100, rat.health: 95}
  none_and_null_are_answers:
    answers: [null, none]
    actors: {hero: {abilities: [spare]}, orc: {}}
    steps:
      - {use: spare, from: hero}
      - {use: spare, from: hero}
      - expect: {orc.health: 100}
      - {use: spare, from: hero}
      - expect: {orc.health: 99}
