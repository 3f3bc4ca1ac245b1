effects:
  poison: {}
  venom: {is: posion}  # error: 'poison'
