scenarios:
  maze:
    walls: [[[5, 5], [5, 5]]]  # error: length
    steps: []
