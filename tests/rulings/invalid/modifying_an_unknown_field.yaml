effects:
  sharp: {on: {damage.out: {modify: {event.amuont: {add: 1}}}}}  # error: 'amount'
