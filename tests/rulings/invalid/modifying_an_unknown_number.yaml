abilities:
  fireball: {tags: [spell], cooldown: 1, vars: {count: 1}}
effects:
  gem:
    modify_abilities:
      spell:
        vars.cuont: {add: 1}  # error: 'vars.count'
