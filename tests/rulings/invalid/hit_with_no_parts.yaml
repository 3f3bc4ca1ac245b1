abilities:
  swing: {do: {damage: {}}}  # error: part
