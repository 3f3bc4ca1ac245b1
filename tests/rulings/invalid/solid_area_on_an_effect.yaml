areas:
  ice: {radius: 2, solid: true}
effects:
  frozen:
    area: ice  # error: cannot follow an actor
