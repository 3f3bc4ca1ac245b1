effects:
  calm:
    tags: [mood.calm]
    while: len(tags_of(owner, 'mood')) == 0  # error: circle
