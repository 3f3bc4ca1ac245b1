effects:
  poison:
    clock: turn.end
    rate: 2  # error: clock
