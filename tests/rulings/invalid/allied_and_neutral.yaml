teams:
  blue: {allies: [green]}
  green: {neutral: [blue]}  # error: neutral
