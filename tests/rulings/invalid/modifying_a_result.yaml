effects:
  late: {on: {damage.taken: {modify: {event.amount: {add: 1}}}}}  # error: read-only
