areas:
  fog: {radius: 2, reoffer: 1}  # error: aura
