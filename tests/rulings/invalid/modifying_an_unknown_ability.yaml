abilities:
  fireball: {tags: [spell], cooldown: 1, vars: {count: 1}}
effects:
  gem:
    modify_abilities:
      firebal: {cooldown: {add: 1}}  # error: 'fireball'
