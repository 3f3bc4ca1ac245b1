projectiles:
  arrow: {range: 5}  # error: speed
