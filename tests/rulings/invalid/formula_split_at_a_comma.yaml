abilities:
  strike:
    do: {damage: max(1, level), tags: [melee]}  # error: quote
