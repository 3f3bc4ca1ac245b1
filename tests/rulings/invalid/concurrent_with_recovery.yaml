abilities:
  sip:
    concurrent: true
    recovery: 1  # error: concurrent
