lookups:
  chart: {rows: {fire: 2}}
abilities:
  strike:
    do:
      - damage: lookup('chrat', 'fire')  # error: chart
