"""Match-ups: every one of a list of actors or teams against every other, from both sides."""
