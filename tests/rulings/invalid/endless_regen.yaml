pools:
  mana: {max: 10, regen: inf}  # error: finite
