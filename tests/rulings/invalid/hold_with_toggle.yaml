effects: {stance: {}}
abilities:
  guard:
    hold: true
    toggle: stance  # error: hold
