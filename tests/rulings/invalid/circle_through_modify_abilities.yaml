abilities:
  fireball: {tags: [spell], cooldown: 1, vars: {count: 1}}
effects:
  gem:
    modify_abilities:
      spell: {level: {add: "level_of(owner, 'fireball')"}}  # error: circle
