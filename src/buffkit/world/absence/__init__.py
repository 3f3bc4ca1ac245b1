"""The time for which an actor was in no world: playing it out, and skipping the stretches that only repeat."""
