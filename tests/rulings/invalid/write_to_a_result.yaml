effects:
  tough:
    on:
      damage.taken: {set: {event.amount: 0}}  # error: read-only
