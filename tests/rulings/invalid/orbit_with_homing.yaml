projectiles:
  blade:
    orbit: {radius: 2, period: 1}
    homing: true  # error: orbit
