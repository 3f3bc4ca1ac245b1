effects:
  slow: {}
  chill:
    is: slow
    strongest: {by: 1}  # error: group
