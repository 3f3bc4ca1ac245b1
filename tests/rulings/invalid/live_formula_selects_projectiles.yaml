effects:
  nervous:
    while: len(projectiles()) > 0  # error: projectiles
