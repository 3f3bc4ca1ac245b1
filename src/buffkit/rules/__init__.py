"""The rules of the game, as functions over state. They raise events, and never know what the handlers do."""
