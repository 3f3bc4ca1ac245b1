effects:
  spiral: {duration: 3, rate: 1 + progress}  # error: circle
