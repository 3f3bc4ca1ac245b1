teams:
  blue:
    alies: [green]  # error: allies
