stats: {speed: 1}
effects:
  fear:
    do: {walk: [inf, 0]}  # error: finite
