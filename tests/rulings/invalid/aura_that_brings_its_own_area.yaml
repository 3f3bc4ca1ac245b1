effects:
  plague: {area: miasma}  # error: circle
areas:
  miasma: {radius: 2, aura: plague}
