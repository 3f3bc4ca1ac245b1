effects:
  proc: {uses: 1}  # error: modify_abilities
