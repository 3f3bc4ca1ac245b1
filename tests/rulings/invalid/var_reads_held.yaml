abilities:
  bow:
    hold: true
    vars: {power: 2 * held}  # error: starts
