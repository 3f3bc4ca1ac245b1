# In a clock, `owner` is the actor that `of: owner` means, so one `skip_first` serves every kind of sender.
clock: {event: turn.end, skip_first: acting == owner}
effects: {glow: {}}
areas: {lamp: {radius: 2, affects: all, aura: glow, linger: 1}}
actors: {wolf: {}}
abilities:
  bash: {cooldown: 1}
  potion: {lockout: {potions: 1}}
  bomb: {do: {after: 1, do: {damage: 30}}}
scenarios:
  the_turn_in_progress_is_not_counted:
    actors: {hero: {abilities: [bash, potion, bomb]}}
    steps:
      - {emit: turn.start, to: hero}
      - {use: bash, from: hero}
      - {use: potion, from: hero}
      - {use: bomb, from: hero}
      - {emit: turn.end, to: hero}
      - {use: bash, from: hero, refused: cooldown}
      - {use: potion, from: hero, refused: cooldown}
      - expect: {hero.health: 100}
      - {emit: turn.end, to: hero}
      - {use: bash, from: hero}
      - {use: potion, from: hero}
      - expect: {hero.health: 70}
  a_summon_is_the_owner_of_its_duration:
    actors: {hero: {}}
    steps:
      - {emit: turn.start, to: hero}
      - {spawn: wolf, from: hero, duration: 1, as: pet}
      - {emit: turn.end, to: pet}
      - expect: {pet.dead: true}
  the_actor_with_the_aura_is_the_owner_of_a_linger:
    actors: {hero: {}, orc: {}}
    steps:
      - {area: lamp, from: hero, at: hero}
      - {emit: turn.start, to: orc}
      - {move: [9, 0], to: orc}
      - {emit: turn.end, to: orc}
      - expect: {"has(orc, 'glow')": true}
      - {emit: turn.end, to: orc}
      - expect: {"has(orc, 'glow')": false}
