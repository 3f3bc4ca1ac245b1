areas:
  ice:
    radius: 2
    solid: true
    grow: 1  # error: 'grow' cannot go with 'solid'
