effects:
  fuse:
    duration: 5
    rate: 1 + remaining  # error: circle
