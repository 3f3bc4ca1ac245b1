macros:
  swing: {with: {bonus: 0}, do: {damage: bonus}}
abilities:
  sword: {do: {run: swing, with: {bonsu: 1}}}  # error: 'bonus'
