effects:
  dash:
    motion: {to: [1, 0], speed: inf}  # error: finite
