effects: {burn: {}}
abilities:
  spread: {do: {apply: burn, copy: true}}  # error: copy
