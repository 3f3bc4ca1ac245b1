macros:
  attack_roll: {do: {damage: 1}}
abilities:
  sword: {do: {run: atack_roll}}  # error: attack_roll
