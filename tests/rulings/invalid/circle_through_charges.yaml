abilities:
  fireball: {tags: [spell], cooldown: 1, vars: {count: 1}}
effects:
  gem:
    while: charges(owner, 'fireball') < 2  # error: circle
    modify_abilities: {spell: {charges: {add: 1}}}
