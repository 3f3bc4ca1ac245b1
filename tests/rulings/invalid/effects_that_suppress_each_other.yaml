effects:
  fire: {suppress: [ice]}  # error: circle
  ice: {suppress: [fire]}  # error: circle
