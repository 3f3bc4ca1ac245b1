abilities:
  bow:
    hold: {min: 2, max: 1}  # error: never
