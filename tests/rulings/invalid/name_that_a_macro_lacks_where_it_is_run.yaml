macros:
  mend: {do: {heal: 5, to: owner}}  # error: abilities.pray
abilities:
  pray: {do: {run: mend}}
